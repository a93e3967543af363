"""`Theorem` and the inference rules."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, NoReturn, final
from weakref import WeakKeyDictionary

from theory.errors import ProofError, TooHard
from theory.logic.axioms import AXIOMS
from theory.logic.kernel.arithmetic import Effort, entails
from theory.logic.kernel.derivatives import derivative_formula, mean_value_formula
from theory.logic.kernel.fractions import identity_conditions
from theory.logic.kernel.intervals import holds_on
from theory.logic.kernel.sorting import check_formula
from theory.logic.terms.core import EQ, IMPLIES, Const, Number, Term, Var, apply, resort, substitute
from theory.logic.terms.language import FORALL, ForAll, implication
from theory.logic.terms.sorts import Sort, checked_sort


class _Sequent(NamedTuple):
    hypotheses: frozenset[Term]
    claim: Term
    axioms: frozenset[str]
    lemmas: frozenset[str]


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

    @property
    def lemmas(self) -> frozenset[str]:
        """The names that `cite` gave to theorems on the way here. They are only for the reader."""
        return _read(self).lemmas

    def __repr__(self) -> str:
        return f"{', '.join(map(repr, self.hypotheses))} ⊢ {self.claim}"


_RECORDS: WeakKeyDictionary[Theorem, _Sequent] = WeakKeyDictionary()
# A copy, since a frozen dataclass can still be edited.
_FORMULAS = {name: entry.formula for name, entry in AXIOMS.items()}


def _read(theorem: Theorem) -> _Sequent:
    if type(theorem) is not Theorem or (record := _RECORDS.get(theorem)) is None:
        raise ProofError("this object is not a theorem of the kernel")
    return record


def _derive(
    claim: Term,
    *premises: Theorem,
    hypotheses: frozenset[Term] | None = None,
    axioms: frozenset[str] = frozenset(),
    lemmas: frozenset[str] | None = None,
) -> Theorem:
    """A theorem that rests on all that its premises rest on, and on the `axioms`.

    Any `hypotheses` or `lemmas` stand in place of those of the premises.
    """
    check_formula(claim)
    assumed: frozenset[Term] = frozenset()
    cited: frozenset[str] = frozenset()
    for record in map(_read, premises):
        assumed |= record.hypotheses
        axioms |= record.axioms
        cited |= record.lemmas
    if hypotheses is not None:
        assumed = hypotheses
        for hypothesis in hypotheses:
            check_formula(hypothesis)
    theorem = object.__new__(Theorem)
    _RECORDS[theorem] = _Sequent(assumed, claim, axioms, cited if lemmas is None else lemmas)
    return theorem


def _operands(theorem: Theorem, operator: Const) -> tuple[Term, ...]:
    claim = _read(theorem).claim
    if claim.operator is not operator:
        raise ProofError(f"expected a theorem of the form {operator}(...), not {claim}")
    return claim.operands


def axiom(name: str) -> Theorem:
    """⊢ the axiom of this name."""
    if name not in _FORMULAS:
        raise ProofError(f"there is no axiom {name!r}")
    return _derive(_FORMULAS[name], axioms=frozenset([name]))


def assume(claim: Term) -> Theorem:
    """p ⊢ p."""
    return _derive(claim, hypotheses=frozenset([claim]))


def definition(constant: Const) -> Theorem:
    """⊢ c = t, for a constant c that was defined as t."""
    if not isinstance(constant, Const) or constant.definition is None:
        raise ProofError(f"{constant} has no definition")
    return _derive(constant.eq(constant.definition))


def discharge(hypothesis: Term, premise: Theorem) -> Theorem:
    """From Γ, p ⊢ q conclude Γ ⊢ p → q."""
    hypotheses, claim, *_ = _read(premise)
    return _derive(IMPLIES(hypothesis, claim), premise, hypotheses=hypotheses - {hypothesis})


def modus_ponens(conditional: Theorem, premise: Theorem) -> Theorem:
    """From p → q and p conclude q."""
    needed, conclusion = _operands(conditional, IMPLIES)
    if needed != _read(premise).claim:
        raise ProofError(f"the implication needs {needed}, not {premise.claim}")
    return _derive(conclusion, conditional, premise)


def generalize(variable: Var, premise: Theorem) -> Theorem:
    """From Γ ⊢ p conclude Γ ⊢ ∀x. p, provided Γ does not mention x."""
    hypotheses, claim, *_ = _read(premise)
    for hypothesis in hypotheses:
        if variable in hypothesis.free:
            raise ProofError(f"cannot generalize {variable}: {hypothesis} constrains it")
    return _derive(ForAll(variable, claim), premise)


def specialize(premise: Theorem, value: Term) -> Theorem:
    """From ∀x. p(x) conclude p(t)."""
    (predicate,) = _operands(premise, FORALL)
    return _derive(apply(predicate, value), premise)


def instantiate(premise: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """From Γ ⊢ p conclude the same with terms put for free variables, in Γ too."""
    hypotheses, claim, *_ = _read(premise)
    fixed = dict(values)
    changed = [h if h.free.isdisjoint(fixed) else substitute(h, fixed) for h in hypotheses]
    return _derive(substitute(claim, fixed), premise, hypotheses=frozenset(changed))


def instantiate_sorts(premise: Theorem, sorts: Mapping[Sort, Sort]) -> Theorem:
    """From Γ ⊢ p conclude the same with sorts put for sort variables, in Γ too."""
    hypotheses, claim, *_ = _read(premise)
    fixed = {checked_sort(old): checked_sort(new) for old, new in sorts.items()}
    return _derive(
        resort(claim, fixed), premise, hypotheses=frozenset(resort(h, fixed) for h in hypotheses)
    )


def reflexivity(term: Term) -> Theorem:
    """⊢ t = t."""
    return _derive(EQ(term, term))


def rewrite(equation: Theorem, predicate: Term, premise: Theorem) -> Theorem:
    """From a = b and p(a) conclude p(b)."""
    left, right = _operands(equation, EQ)
    if apply(predicate, left) != _read(premise).claim:
        raise ProofError(f"{premise.claim} is not {predicate} at {left}")
    return _derive(apply(predicate, right), equation, premise)


def arithmetic(claim: Term, *premises: Theorem, effort: Effort = Effort.NORMAL) -> Theorem:
    """Conclude what follows by propositional logic and real and integer arithmetic."""
    conclusion = _derive(claim, *premises)
    answer = entails([_read(premise).claim for premise in premises], claim, effort)
    if answer is not True:
        raise (ProofError if answer is False else TooHard)("arithmetic does not give the claim")
    return conclusion


def field(left: Term, right: Term) -> Theorem:
    """⊢ d ≠ 0 → ... → left = right, for two forms of one rational function, with divisors d."""
    return _derive(
        implication([divisor.ne(0) for divisor in identity_conditions(left, right)], left.eq(right))
    )


def intervals(claim: Term, box: Mapping[Var, tuple[Fraction, Fraction]] | None = None) -> Theorem:
    """⊢ a ≤ x → x ≤ b → ... → claim, where rigorous evaluation confirms it all over the box."""
    sides = {variable: (Number(low), Number(high)) for variable, (low, high) in (box or {}).items()}
    conclusion = _derive(
        implication([p for x, (a, b) in sides.items() for p in (a <= x, x <= b)], claim)
    )
    if not holds_on(claim, {x: (a.value, b.value) for x, (a, b) in sides.items()}):
        raise ProofError(f"interval arithmetic does not give {claim}")
    return conclusion


def differentiate(function: Term) -> Theorem:
    """⊢ the derivative of this elementary function, wherever it is smooth."""
    return _derive(derivative_formula(function))


def mean_value(function: Term) -> Theorem:
    """⊢ the mean value theorem for this elementary function, with its derivative worked out."""
    return _derive(mean_value_formula(function))


def cite(name: str, premise: Theorem) -> Theorem:
    """The same theorem, under a name that stands for all the lemmas that it used."""
    return _derive(_read(premise).claim, premise, lemmas=frozenset([name]))
