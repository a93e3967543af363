"""Estimates suprema over the real line. They only pick the edits that the kernel is asked about."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb

from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Cell, Trial
from theory.logic.kernel.enclosures import exact
from theory.logic.proof import logic
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import Number, Term, Var
from theory.logic.terms.sorts import REAL

_GRID = sorted([0.0, *(sign * 3.0**power for power in range(-12, 13) for sign in (1, -1))])
_GOLDEN = (math.sqrt(5) - 1) / 2
_ROUNDS = 42
_POINT = Var("§estimate")


class Estimates:
    def __init__(self, hunt: Hunt) -> None:
        self.hunt = hunt
        self.known: dict[tuple[Term, Trial], float | None] = {}

    def value(self, trial: Trial, term: Term) -> Any:
        """The term's value, with each supremum and infimum in it estimated; or None."""
        for part in extrema_in(term):
            if (part, trial) not in self.known:
                self.known[part, trial] = self._extremum(trial, part)
            if (estimate := self.known[part, trial]) is None:
                return None
            term = logic.with_hole(term, part)(Number(Fraction(estimate)))
        return self.hunt.evaluate(trial, term)

    def _extremum(self, trial: Trial, part: Term) -> float | None:
        domain, function = part.operands
        sign = 1 if part.operator is L.SUP else -1

        def height(x: float) -> float:
            trial.cells[Cell(_POINT)] = exact(Fraction(x))
            is_inside = self.hunt.evaluate(trial, domain(_POINT))
            value = self.hunt.evaluate(trial, function(_POINT)) if is_inside else None
            return -math.inf if value is None else sign * float(arb(value))

        peak = _peak(height)
        return sign * peak if math.isfinite(peak) else None


def extrema_in(term: Term) -> list[Term]:
    """Those over numbers that stand under no other operator."""
    return [
        part
        for part, givens in occurrences(term)
        if part.operator in (L.SUP, L.INF) and not givens and part.operands[1].sort.parts[0] == REAL
    ]


def _peak(height: Callable[[float], float]) -> float:
    """The largest value near the best point of a grid, by golden sections."""
    heights = [height(x) for x in _GRID]
    best = heights.index(max(heights))
    if best in (0, len(_GRID) - 1):
        return math.inf
    low, high = _GRID[best - 1], _GRID[best + 1]
    for _ in range(_ROUNDS):
        left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
        low, high = (left, high) if height(left) < height(right) else (low, right)
    return max(heights[best], height(low), height(high))
