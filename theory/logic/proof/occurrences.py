"""The parts of a term, each with the binders and the conditions that it stands under."""

from collections.abc import Iterator, Sequence

from theory.logic.proof.matching import bound_variable
from theory.logic.terms import language as L
from theory.logic.terms.analysis import DERIVATIVE, EXISTENCE
from theory.logic.terms.core import AND, IMPLIES, Lambda, Term, Var, contract

OVER_SETS = (L.SUM, L.PRODUCT, L.SUP, L.INF)
# Like those, each takes a set and a function on it. Their sets need not be finite.
OVER_NUMBERS = (*EXISTENCE, *EXISTENCE.values())
OVER_OUTCOMES = (L.EXPECTATION, L.PROBABILITY, L.VARIANCE, L.COVARIANCE)
BINDERS = frozenset({*OVER_SETS, *OVER_NUMBERS, *OVER_OUTCOMES, L.FORALL, L.EXISTS})


def occurrences(
    term: Term, givens: tuple[Term, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Inner parts come first. The givens are variables and formulas, as for `Proof.given`."""
    operator, operands = term.operator, term.operands
    if operator in BINDERS:
        functions = operands if operator in (L.FORALL, L.EXISTS) else operands[1:]
        for function in functions:
            variable = bound_variable(function, f"§o{len(givens)}")
            inside, body = (*givens, variable), function(variable)
            if operator in (*OVER_SETS, *OVER_NUMBERS):
                yield from occurrences(operands[0](variable), inside)
                inside = (*inside, operands[0](variable))
            elif (
                body.operator is (IMPLIES if operator is L.FORALL else AND)
                and operator not in OVER_OUTCOMES
            ):
                yield from occurrences(body.operands[0], inside)
                inside, body = (*inside, body.operands[0]), body.operands[1]
            yield from occurrences(body, inside)
    elif operator is DERIVATIVE and len(operands) == 2:
        yield from occurrences(operands[0](operands[1]), givens)
    elif operator is L.If:
        yield from occurrences(operands[0], givens)
        yield from occurrences(operands[1], (*givens, operands[0]))
        yield from occurrences(operands[2], (*givens, ~operands[0]))
    else:
        for operand in operands:
            if not isinstance(contract(operand), Lambda):
                yield from occurrences(contract(operand), givens)
    yield term, givens


def closed_over(givens: Sequence[Term], claim: Term) -> Term:
    """The claim for all values of the given variables that meet the given conditions."""
    for given in reversed(givens):
        claim = L.ForAll(given, claim) if isinstance(given, Var) else given.implies(claim)
    return claim


def needed(givens: Sequence[Term], term: Term) -> tuple[Term, ...]:
    """Just the given variables that the term depends on, with the conditions on those."""
    variables = {given for given in givens if isinstance(given, Var)}
    used = set(term.free)
    for position in reversed(range(len(givens) - 1)):
        if givens[position] in used and not isinstance(givens[position + 1], Var):
            used |= givens[position + 1].free
    is_guard = [
        at > 0 and isinstance(givens[at - 1], Var) and givens[at - 1] in g.free
        for at, g in enumerate(givens)
    ]
    return tuple(
        g
        for at, g in enumerate(givens)
        if (g in used if g in variables else is_guard[at] and givens[at - 1] in used)
    )
