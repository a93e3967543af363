"""Rules of logic, derived from the kernel's."""

from collections.abc import Mapping, Sequence
from functools import cache

from theory.errors import ProofError
from theory.logic.axioms import basics
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms.core import App, Const, Lambda, Term, Var, as_term, resort_variable
from theory.logic.terms.sorts import BOOL, Sort

_p, _q = Var("p", BOOL), Var("q", BOOL)


def instance(theorem: Theorem, values: Mapping[Var, Term]) -> Theorem:
    """Put terms for variables, with whatever sorts that takes."""
    sorts: dict[Sort, Sort] = {}
    for variable, value in values.items():
        variable.sort.match(value.sort, sorts)
    if any(old != new for old, new in sorts.items()):
        theorem = _at_sorts(theorem, tuple(sorts.items()))
    return rules.instantiate(
        theorem, {resort_variable(v, sorts): value for v, value in values.items()}
    )


@cache
def _at_sorts(theorem: Theorem, sorts: tuple[tuple[Sort, Sort], ...]) -> Theorem:
    return rules.instantiate_sorts(theorem, dict(sorts))


@cache
def _tautology(claim: Term) -> Theorem:
    return rules.arithmetic(claim)


def _by_tautology(schema: Term, p: Term, q: Term, *premises: Theorem) -> Theorem:
    return detach(rules.instantiate(_tautology(schema), {_p: p, _q: q}), *premises)


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    """From p → q → r, p and q conclude r."""
    for premise in premises:
        implication = rules.modus_ponens(implication, premise)
    return implication


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """Replace a hypothesis by its proof."""
    return rules.modus_ponens(rules.discharge(lemma.claim, theorem), lemma)


def close(givens: Sequence[Term], theorem: Theorem) -> Theorem:
    """Generalize the variables and discharge the assumptions among `givens`."""
    for given in reversed(givens):
        theorem = (
            rules.generalize(given, theorem)
            if isinstance(given, Var)
            else rules.discharge(given, theorem)
        )
    return theorem


def both(left: Theorem, right: Theorem) -> Theorem:
    return _by_tautology(_p.implies(_q.implies(_p & _q)), left.claim, right.claim, left, right)


def conjuncts(theorem: Theorem) -> tuple[Theorem, Theorem]:
    p, q = theorem.claim.operands
    return _by_tautology((_p & _q).implies(_p), p, q, theorem), _by_tautology(
        (_p & _q).implies(_q), p, q, theorem
    )


def by_cases(if_so: Theorem, if_not: Theorem) -> Theorem:
    """From p → q and ¬p → q conclude q."""
    p, q = if_so.claim.operands
    return _by_tautology(_p.implies(_q).implies((~_p).implies(_q).implies(_q)), p, q, if_so, if_not)


def hole(sort: Sort) -> Var:
    """A variable that occurs in no theorem, to mark the place of a rewrite."""
    return Var("□", sort)


def symmetric(equation: Theorem) -> Theorem:
    left = equation.claim.operands[0]
    return rules.rewrite(
        equation, Lambda(hole(left.sort), hole(left.sort).eq(left)), rules.reflexivity(left)
    )


def replace_right(relation: Theorem, equation: Theorem) -> Theorem:
    """From a R b and b = c conclude a R c."""
    claim = relation.claim
    if not isinstance(claim, App):
        raise ProofError(f"{claim} is not a relation")
    return rules.rewrite(equation, claim.head(claim.arguments[0]), relation)


def transport(equivalence: Theorem, premise: Theorem) -> Theorem:
    """From p = q and p conclude q."""
    return rules.rewrite(equivalence, Lambda(_p, _p), premise)


def congruence(head: Term, equations: Sequence[Theorem]) -> Theorem:
    """From a = a', b = b', ... conclude head(a, b, ...) = head(a', b', ...)."""
    arguments = [equation.claim.operands[0] for equation in equations]
    start = head(*arguments)
    result = rules.reflexivity(start)
    for position, equation in enumerate(equations):
        old, new = equation.claim.operands
        if old != new:
            arguments[position] = place = hole(old.sort)
            result = rules.rewrite(equation, Lambda(place, start.eq(head(*arguments))), result)
            arguments[position] = new
    return result


def abstraction(variable: Var, equation: Theorem) -> Theorem:
    """From a = b conclude (x ↦ a) = (x ↦ b)."""
    left, right = (Lambda(variable, side) for side in equation.claim.operands)
    law = instance(_extensionality(), {basics.f: left, basics.g: right})
    return detach(law, rules.generalize(variable, equation))


@cache
def _extensionality() -> Theorem:
    return rules.axiom(basics.extensionality.name)


def unfolding(term: Term) -> Theorem:
    """⊢ c(a, b) = the definition of c at a and b."""
    head = term.head if isinstance(term, App) else term
    if not isinstance(head, Const):
        raise ProofError(f"{term} does not start with a defined constant")
    place = hole(head.sort)
    pattern = Lambda(place, term.eq(place(*term.operands)))
    return rules.rewrite(rules.definition(head), pattern, rules.reflexivity(term))


def unfolded(theorem: Theorem) -> Theorem:
    return transport(unfolding(theorem.claim), theorem)


def folded(claim: Term, theorem: Theorem) -> Theorem:
    return transport(symmetric(unfolding(claim)), theorem)


def exists_introduction(claim: Term, witness: Term | int, premise: Theorem) -> Theorem:
    """From p(t) conclude ∃x. p(x)."""
    (never,) = unfolding(claim).claim.operands[1].operands
    refutation = rules.discharge(never, rules.specialize(rules.assume(never), as_term(witness)))
    schema = _p.implies(~_q).implies(_q.implies(~_p))
    return folded(claim, _by_tautology(schema, never, premise.claim, refutation, premise))


def exists_elimination(existence: Theorem, variable: Var, premise: Theorem) -> Theorem:
    """From ∃x. p(x) and p(y) ⊢ q conclude q, if nothing else mentions y."""
    chosen, goal = existence.claim.operands[0](variable), premise.claim
    schema = _p.implies(_q).implies((~_q).implies(~_p))
    fails = _by_tautology(
        schema, chosen, goal, rules.discharge(chosen, premise), rules.assume(~goal)
    )
    never = rules.generalize(variable, fails)
    schema = (~_q).implies(_p).implies((~_p).implies(_q))
    return _by_tautology(
        schema, never.claim, goal, rules.discharge(~goal, never), unfolded(existence)
    )


def with_hole(term: Term, part: Term) -> Term:
    """The function that gives the term back when applied to the part."""
    place = hole(part.sort)

    def visit(term: Term, depth: int) -> Term:
        if term == part or not part.free <= term.free:
            return place if term == part else term
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§h{depth}")
            return Lambda(variable, visit(term(variable), depth + 1))
        return head_of(term)(*(visit(operand, depth) for operand in term.operands))

    return Lambda(place, visit(term, 0))


def replacing(term: Term, equation: Theorem) -> Theorem:
    """From a = b conclude term = the term with b for every a."""
    pattern, place = (
        with_hole(term, equation.claim.operands[0]),
        hole(equation.claim.operands[0].sort),
    )
    return rules.rewrite(equation, Lambda(place, term.eq(pattern(place))), rules.reflexivity(term))
