"""Rigorous values of integrals, series and derivatives in a trial world."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from types import MappingProxyType
from typing import Any, NamedTuple

from flint import arb, fmpq

from theory.drafts.families.calculus.evaluating import OPERATORS, facts_about, value_in
from theory.drafts.families.calculus.methods import SEARCH
from theory.drafts.reading.family import EXAMPLE
from theory.drafts.refuting.worlds import Routine, Trial
from theory.errors import ProofError
from theory.logic.kernel.derivatives import derivative
from theory.logic.kernel.enclosures import Real, Undecided, checked
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.proof.occurrences import needed, occurrences
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search import prover
from theory.logic.search.methods import Search
from theory.logic.search.polynomials import gap
from theory.logic.search.scope import Budget, Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import DERIVATIVE, INTEGRAL, Above, Anywhere, Below, Between, From
from theory.logic.terms.core import LE, LT, Lambda, Number, Term, Var, contract, subterms
from theory.logic.terms.sorts import REAL, function

ENCLOSED = Var(EXAMPLE + "enclosed", function(REAL, REAL, REAL))
QUADRATURE = Var(EXAMPLE + "quadrature", function(REAL, REAL, function(REAL, REAL), REAL))
STEP = Var(EXAMPLE + "step", function(REAL, REAL))
_NO_VALUE = Number(1) / 0
_PIECES, _WORK = 96, 60


def enclosed(_trial: Trial, least: Real, most: Real) -> Real:
    return arb(least).union(arb(most))


def step(_trial: Trial, gap: Real) -> Real:
    """Holds the indicator of gap > 0, and that of gap ≥ 0."""
    return fmpq(1) if gap > 0 else fmpq(0) if gap < 0 else arb(0).union(arb(1))


def _with_steps(term: Term, depth: int = 0) -> Term:
    """The term with indicators that have a value even on a piece that holds their jump."""
    if isinstance(term, Lambda):
        variable = bound_variable(term, f"§j{depth}")
        return Lambda(variable, _with_steps(term(variable), depth + 1))
    if term.operator is L.indicator and oriented(term.operands[0]).operator in (LE, LT):
        return STEP(gap(term.operands[0]))
    return head_of(term)(*(_with_steps(operand, depth) for operand in term.operands))


def quadrature(trial: Trial, low: Real, high: Real, integrand: Any) -> Real:
    """Each piece adds its width times a ball that holds all the values on it."""
    if not low <= high:
        raise Undecided
    width = (high - low) / _PIECES
    total = fmpq(0)
    for at in range(_PIECES):
        piece = arb(low + at * width).union(arb(low + (at + 1) * width))
        total += width * trial.value(integrand, (piece,))
    return checked(total)


class Proved(NamedTuple):
    """The kernel shows a part to equal the value, or to lie in it, whatever the variables are."""

    part: Term
    variables: frozenset[Var]
    value: Term


def proved_values(formulas: Sequence[Term], hypotheses: Sequence[Term]) -> Iterator[Proved]:
    """Assumptions about such parts are not used, as a world can check them only by these values."""
    context = Context(EVERYTHING).assuming(*hypotheses)
    for part, givens in (found for formula in formulas for found in occurrences(formula)):
        if part.operator not in OPERATORS:
            continue
        own = needed(givens, part)
        guards = [given for given in own if not isinstance(given, Var)]
        facts = facts_about(context.assuming(*guards), part)
        bounds = [fact.claim.operands for fact in facts if fact.claim.operator is LE]
        lows = [low for low, high in bounds if high == part]
        highs = [high for low, high in bounds if low == part]
        if same := value_in(facts):
            value = same.claim.operands[1]
        elif lows and highs:
            value = ENCLOSED(reduce(L.Max, lows), reduce(L.Min, highs))
        else:
            continue
        variables = frozenset(given for given in own if isinstance(given, Var))
        if variables <= part.free:
            yield Proved(part, variables, provided(guards, value))


def provided(conditions: Sequence[Term], value: Term) -> Term:
    return reduce(lambda inner, condition: L.If(condition, inner, _NO_VALUE), conditions, value)


def is_over_numbers(formula: Term) -> bool:
    """Whether it speaks of a whole interval, or of all the terms of a series."""
    return any(
        part.operator in (Between, Above, Below, Anywhere, From) for part in subterms(formula)
    )


@lru_cache(maxsize=500)
def follows(formula: Term, hypotheses: tuple[Term, ...]) -> bool:
    search = Search(prover.search.strategy, [*prover.FAMILIES, SEARCH])
    scope = Scope(Context(EVERYTHING).assuming(*hypotheses), [], Budget(_WORK), search)
    return prover.deepening(scope, formula) is not None


def computed(part: Term) -> Term | None:
    """A term with the value of a derivative or of a proper integral, where that is certain."""
    if part.operator is INTEGRAL and contract(part.operands[0]).operator is Between:
        integrand = unfolded_throughout(part.operands[1], (L.PROBABILITY,)).claim.operands[1]
        return QUADRATURE(*contract(part.operands[0]).operands, _with_steps(integrand))
    if part.operator is not DERIVATIVE:
        return None
    x = Var("x§slope")
    body = unfolded_throughout(part.operands[0](x), (L.sinh, L.cosh, L.tanh)).claim.operands[1]
    try:
        slope, continuous, smooth = derivative(body, x)
    except ProofError:
        return None
    return Lambda(x, provided([*smooth, *continuous], slope))(part.operands[1])


ROUTINES: Mapping[Var, Routine] = MappingProxyType(
    {ENCLOSED: enclosed, QUADRATURE: quadrature, STEP: step}
)


def coefficients(symbol: Var) -> list[Var]:
    return [Var(f"{EXAMPLE}{symbol.name}{degree}") for degree in range(3)]


def quadratic(symbol: Var) -> Term:
    """An example for a function of which nothing is assumed."""
    x = Var("x")
    constant, linear, square = coefficients(symbol)
    return Lambda(x, constant + x * (linear + x * square))


def steady(sequence: Var) -> Term:
    """An example for the terms of a series: all alike."""
    return Lambda(Var("i"), level(sequence))


def level(sequence: Var) -> Var:
    return Var(sequence.name + "§level", sequence.sort.parts[1], sequence.subscripts - 1)
