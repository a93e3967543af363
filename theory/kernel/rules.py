"""`Theorem` and the inference rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, NoReturn, final
from weakref import WeakKeyDictionary

from theory.axioms import AXIOMS
from theory.errors import ProofError
from theory.kernel.arithmetic import Effort, entails
from theory.terms.core import EQ, IMPLIES, Const, Term, Var, resort, substitute
from theory.terms.language import FORALL, ForAll
from theory.terms.sorts import BOOL, Sort


class _Sequent(NamedTuple):
    hypotheses: frozenset[Term]
    claim: Term
    axioms: frozenset[str]


@final
class Theorem:
    """The claim follows from the hypotheses and the named axioms.

    The object is only a handle on the kernel's own record, so one that was made some other way
    (by `object.__new__`, copying or unpickling) says nothing and no rule accepts it.
    """

    __slots__ = ("__weakref__",)

    def __new__(cls, *_: object, **__: object) -> Theorem:
        raise ProofError("only the kernel's rules make a Theorem")

    def __init_subclass__(cls) -> NoReturn:
        raise ProofError("Theorem cannot be subclassed")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise ProofError("a Theorem cannot be copied or pickled; derive it again")

    @property
    def hypotheses(self) -> frozenset[Term]:
        return _read(self).hypotheses

    @property
    def claim(self) -> Term:
        return _read(self).claim

    @property
    def axioms(self) -> frozenset[str]:
        return _read(self).axioms

    def __repr__(self) -> str:
        return f"{', '.join(map(repr, self.hypotheses))} ⊢ {self.claim}"


_RECORDS: WeakKeyDictionary[Theorem, _Sequent] = WeakKeyDictionary()


def _read(theorem: Theorem) -> _Sequent:
    if type(theorem) is not Theorem or theorem not in _RECORDS:
        raise ProofError("this object is not a theorem of the kernel")
    return _RECORDS[theorem]


def _record(hypotheses: Iterable[Term], claim: Term, axioms: Iterable[str] = ()) -> Theorem:
    if not isinstance(claim, Term) or claim.sort != BOOL or claim.loose:
        raise ProofError(f"{claim} is not a formula")
    theorem = object.__new__(Theorem)
    _RECORDS[theorem] = _Sequent(frozenset(hypotheses), claim, frozenset(axioms))
    return theorem


def _derive(claim: Term, *premises: Theorem) -> Theorem:
    records = [_read(premise) for premise in premises]
    hypotheses = frozenset[Term]().union(*[record.hypotheses for record in records])
    return _record(hypotheses, claim, frozenset[str]().union(*[record.axioms for record in records]))


def _operands(theorem: Theorem, operator: Const) -> tuple[Term, ...]:
    claim = _read(theorem).claim
    if claim.operator is not operator:
        raise ProofError(f"expected a theorem of the form {operator}(...), not {claim}")
    return claim.operands


def axiom(name: str) -> Theorem:
    """⊢ the axiom of this name."""
    if name not in AXIOMS:
        raise ProofError(f"there is no axiom {name!r}")
    return _record((), AXIOMS[name].formula, [name])


def assume(claim: Term) -> Theorem:
    """p ⊢ p."""
    return _record([claim], claim)


def definition(constant: Const) -> Theorem:
    """⊢ c = t, for a constant c that was defined as t."""
    if not isinstance(constant, Const) or constant.definition is None:
        raise ProofError(f"{constant} has no definition")
    return _derive(constant.eq(constant.definition))


def discharge(hypothesis: Term, premise: Theorem) -> Theorem:
    """From Γ, p ⊢ q conclude Γ ⊢ p → q."""
    hypotheses, claim, axioms = _read(premise)
    return _record(hypotheses - {hypothesis}, IMPLIES(hypothesis, claim), axioms)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From p → q and p conclude q."""
    needed, conclusion = _operands(implication, IMPLIES)
    if needed != _read(premise).claim:
        raise ProofError(f"the implication needs {needed}, not {premise.claim}")
    return _derive(conclusion, implication, premise)


def generalize(variable: Var, premise: Theorem) -> Theorem:
    """From Γ ⊢ p conclude Γ ⊢ ∀x. p, provided Γ does not mention x."""
    hypotheses, claim, _ = _read(premise)
    for hypothesis in hypotheses:
        if variable in hypothesis.free:
            raise ProofError(f"cannot generalize {variable}: {hypothesis} constrains it")
    return _derive(ForAll(variable, claim), premise)


def specialize(premise: Theorem, value: Term) -> Theorem:
    """From ∀x. p(x) conclude p(t)."""
    (predicate,) = _operands(premise, FORALL)
    return _derive(predicate(value), premise)


def instantiate(premise: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """From Γ ⊢ p conclude the same with terms put for free variables, in Γ too."""
    (hypotheses, claim, axioms), fixed = _read(premise), dict(values)
    changed = [h if h.free.isdisjoint(fixed) else substitute(h, fixed) for h in hypotheses]
    return _record(changed, substitute(claim, fixed), axioms)


def instantiate_sorts(premise: Theorem, sorts: Mapping[Sort, Sort]) -> Theorem:
    """From Γ ⊢ p conclude the same with sorts put for sort variables, in Γ too."""
    (hypotheses, claim, axioms), fixed = _read(premise), dict(sorts)
    return _record([resort(h, fixed) for h in hypotheses], resort(claim, fixed), axioms)


def reflexivity(term: Term) -> Theorem:
    """⊢ t = t."""
    return _derive(EQ(term, term))


def rewrite(equation: Theorem, predicate: Term, premise: Theorem) -> Theorem:
    """From a = b and p(a) conclude p(b)."""
    left, right = _operands(equation, EQ)
    if not isinstance(predicate, Term) or predicate(left) != _read(premise).claim:
        raise ProofError(f"{premise.claim} is not {predicate} at {left}")
    return _derive(predicate(right), equation, premise)


def arithmetic(claim: Term, *premises: Theorem, effort: Effort = Effort.NORMAL) -> Theorem:
    """Conclude what follows from the premises by propositional logic and real and integer arithmetic."""
    conclusion = _derive(claim, *premises)
    if not entails([_read(premise).claim for premise in premises], claim, effort):
        raise ProofError(f"arithmetic does not give {claim}")
    return conclusion
