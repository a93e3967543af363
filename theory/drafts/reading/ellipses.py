"""Dots that stand for a run of terms: x₁, …, xₙ and x₁ + ⋯ + xₙ."""

from collections.abc import Sequence
from typing import NamedTuple

from theory.logic.proof.matching import head_of
from theory.logic.terms.core import Lambda, Number, Term, Var

_INDEX = Var("i§run")


class Run(NamedTuple):
    family: Term
    low: Term
    high: Term
    before: int  # How many of the terms before the dots belong to it.


def run_of(before: Sequence[Term], last: Term) -> Run | None:
    """The terms on the two sides of the dots must differ in one subscript and in nothing else."""
    ends: set[tuple[Term, Term]] = set()
    pattern = _common(before[-1], last, ends, is_subscript=False) if before else None
    if pattern is None or len(ends) != 1:
        return None
    (low, high), family, count = ends.pop(), Lambda(_INDEX, pattern), 1
    while (
        count < len(before)
        and isinstance(low, Number)
        and family(Number(low.value - 1)) == before[-count - 1]
    ):
        low, count = Number(low.value - 1), count + 1
    skips = (
        count < len(before)
        and _common(before[-count - 1], last, set(), is_subscript=False) == pattern
    )
    return (
        None
        if skips
        or (isinstance(high, Number) and not (isinstance(low, Number) and low.value < high.value))
        else Run(family, low, high, count)
    )


def _common(
    one: Term, other: Term, ends: set[tuple[Term, Term]], is_subscript: bool
) -> Term | None:
    if one == other:
        return one
    if is_subscript and one.sort == other.sort == _INDEX.sort:
        ends.add((one, other))
        return _INDEX
    head = head_of(one)
    if not one.operands or head != head_of(other) or len(one.operands) != len(other.operands):
        return None
    count = head.subscripts if isinstance(head, Var) else 0
    parts = [
        _common(a, b, ends, at < count)
        for at, (a, b) in enumerate(zip(one.operands, other.operands, strict=True))
    ]
    found = [part for part in parts if part is not None]
    return head(*found) if len(found) == len(parts) else None
