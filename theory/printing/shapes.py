"""Shapes of term that have a notation of their own."""

from theory.logic.proof.matching import head_of
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var, contract
from theory.logic.terms.sorts import BOOL


def is_first_n(term: Term) -> bool:
    return contract(term).operator is L.Range and contract(term).operands[0] == Number(1)


def coordinate(sequence: Var, index: Var) -> Term | None:
    """S ↦ Sᵢ, of which the identity map on samples is made."""
    fits = sequence.sort.is_function and sequence.sort.parts[0] == index.sort and sequence != index
    return Lambda(sequence, sequence(index)) if fits else None


def is_sign(term: Term) -> bool:
    """Whether a truth value is a label or a Rademacher sign, and not a formula."""
    head = head_of(term)
    is_family = isinstance(head, Var) and len(term.operands) <= head.subscripts
    return term.sort == BOOL and (is_family or term.operator in (L.first, L.second))


def alternatives(guard: Term, variable: Var) -> list[Term]:
    """[a, b], if the guard is x = a or x = b."""
    if guard.operator is core.OR:
        left, right = (alternatives(part, variable) for part in guard.operands)
        return left + right if left and right else []
    return (
        [guard.operands[1]] if guard.operator is core.EQ and guard.operands[0] == variable else []
    )


def is_membership(claim: Term, variable: Var) -> bool:
    if claim.operator is core.AND and claim.operands[0].operator is L.integer:
        return claim == (L.integer(variable) & (variable >= 0))
    is_set = claim.operator in (None, L.Range, L.Image) and claim.operands[-1:] == (variable,)
    return (
        is_set
        and not is_sign(claim)
        and not any(variable in part.free for part in claim.operands[:-1])
    )


def chained(term: Term) -> list[Term]:
    """[a, b, c] for f(f(a, b), c)."""
    left, right = term.operands
    return [*(chained(left) if left.operator is term.operator else [left]), right]
