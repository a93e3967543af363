"""Recognises the sums that can be computed without visiting each term."""

from functools import cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef


@cache
def ramp_of_difference(term: Any, *indices: Any) -> tuple[tuple[Any, Any], tuple[Any, Any]] | None:
    """(a, i) and (b, j), if the term is min(1, max(0, 1 − (aᵢ − bⱼ)))."""
    clipped = [part for part in term.args if part != 1]
    if len(indices) != 2 or not (isinstance(term, sympy.Min) and len(clipped) == 1):
        return None
    line = [part for part in clipped[0].args if part != 0]
    if not (isinstance(clipped[0], sympy.Max) and len(line) == 1):
        return None
    j, i = indices
    b, minus_a = (line[0] - 1).as_independent(i, as_Add=True)
    return None if minus_a.has(j) else ((-minus_a, i), (b, j))


@cache
def squared_distance(term: Any) -> tuple[Any, Any, Any] | None:
    """K, x and y, if the term is K(xᵢ, xᵢ) + K(yⱼ, yⱼ) − 2K(xᵢ, yⱼ)."""
    for call in term.atoms(AppliedUndef):
        if len(call.args) == 2 and all(
            isinstance(argument, sympy.Indexed) for argument in call.args
        ):
            kernel, (x, y) = call.func, call.args
            if x.indices != y.indices and term == kernel(x, x) + kernel(y, y) - 2 * call:
                return kernel, x.base, y.base
    return None


def diagonal(term: Any) -> tuple[Any, Any] | None:
    """K and x, if the term is K(xᵢ, xᵢ)."""
    if (
        isinstance(term, AppliedUndef)
        and len(term.args) == 2
        and isinstance(term.args[0], sympy.Indexed)
    ):
        return (term.func, term.args[0].base) if term.args[0] == term.args[1] else None
    return None
