"""Ways to look at a formula."""

from functools import lru_cache

from theory.logic.kernel.arithmetic import is_atom
from theory.logic.terms.core import AND, EQ, GE, GT, LE, LT, MULTIPLY, Term

RELATIONS = (EQ, LE, LT, GE, GT)


@lru_cache(maxsize=50_000)
def atoms(term: Term) -> tuple[Term, ...]:
    """The parts that arithmetic treats as unknowns, from left to right."""
    if is_atom(term):
        return (term,)
    return tuple(dict.fromkeys(atom for operand in term.operands for atom in atoms(operand)))


def conjuncts(claim: Term) -> list[Term]:
    return (
        [part for side in claim.operands for part in conjuncts(side)]
        if claim.operator is AND
        else [claim]
    )


def factors(term: Term) -> list[Term]:
    return (
        [part for side in term.operands for part in factors(side)]
        if term.operator is MULTIPLY
        else [term]
    )


def oriented(claim: Term) -> Term:
    """b ≤ a for a ≥ b, and b < a for a > b."""
    if claim.operator is GE or claim.operator is GT:
        left, right = claim.operands
        return right <= left if claim.operator is GE else right < left
    return claim
