"""Theorem 7 and its uniform version, from scores and a kernel; and the choice of a radius."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import sympy

import theory
from numeric.arrays import Floats
from numeric.arrays.pairs import ramp_total
from numeric.evaluation.api import finite, unchecked
from numeric.evaluation.evaluator import Scaling
from numeric.evaluation.statements import value_of
from theory.bounds.extensions import thm7_uniform
from theory.bounds.paper import setting

# Fixed once and for all, since a grid fitted to the data would void the theorem. Starting this low
# suits features in any usual unit, and costs little: the confidence term grows like √(ln k).
GRID = {"B_0": 2.0**-20, "a": 2.0}
_GRID_POINTS = 100
_QUANTILES = 4096
_SIZES = ("n", "n_plus", "n_minus")


class Terms(NamedTuple):
    empirical: float
    complexity: float
    confidence: float


def _sums(method: str) -> tuple[Any, Any]:
    """The statement's sum of ramp losses, and its sum of kernel values."""
    (losses,), (kernel_values,) = (
        term.atoms(sympy.Sum) for term in theory.theorem(method).terms[:2]
    )
    return losses, kernel_values


@dataclass(frozen=True)
class Certificate:
    """The values of a statement's plain symbols, and of its two sums."""

    method: str
    numbers: Mapping[str, float]
    kernel_sum: float
    loss_sum: float = 0.0

    @classmethod
    def on(
        cls, method: str, numbers: Mapping[str, float], kernel: Any, points: Mapping[str, Any]
    ) -> "Certificate":
        total = unchecked(method, {**numbers, **points, "K": kernel})(_sums(method)[1])
        return cls(method, numbers, finite(method, total))

    def at(self, **numbers: float) -> "Certificate":
        return replace(self, numbers={**self.numbers, **numbers})

    def scored(self, scores: Mapping[str, Floats], factor: float = 1.0) -> "Certificate":
        """For the scorer that has `factor` times these scores."""
        value = unchecked(self.method, {**self.numbers, **scores, "h": Scaling(factor)})
        return replace(self, loss_sum=value(_sums(self.method)[0]))

    def enlarged(self, factor: float) -> "Certificate":
        """With `factor` times the rows, and the same means."""
        sizes = {name: size * factor for name, size in self.numbers.items() if name in _SIZES}
        growth = factor ** len(sizes)
        return Certificate(
            self.method, {**self.numbers, **sizes}, self.kernel_sum * growth, self.loss_sum * growth
        )

    @property
    def terms(self) -> Terms:
        return Terms(*map(self._value, theory.theorem(self.method).terms))

    @property
    def bound(self) -> float:
        return finite(self.method, self._value(theory.theorem(self.method).bound))

    def _value(self, expression: Any) -> float:
        sums = dict(zip(_sums(self.method), (self.loss_sum, self.kernel_sum), strict=True))
        return unchecked(self.method, self.numbers, sums)(expression)


@cache
def radius_at(k: int) -> float:
    grid = {thm7_uniform.smallest: GRID["B_0"], thm7_uniform.a: GRID["a"], setting.k: k}
    return float(value_of(thm7_uniform.radius, grid))


class Radii:
    """Finds the best point of the grid for a scorer.

    The theorem holds at every point, so any search is sound.
    """

    def __init__(self, unscored: Certificate) -> None:
        self.price = cache(lambda k: unscored.at(k=k).bound)
        """The bound at a point, but for the loss."""
        # No scorer can make up for a price that is higher by 1.
        self.useful = bisect_left(range(_GRID_POINTS), self.price(0) + 1, lo=1, key=self.price)

    def best(self, ones: Floats, others: Floats) -> tuple[float, int]:
        """The least bound, nearly, and its k.

        The scores are in order, and those of a scorer of norm 1.

        For classification, `ones` are the margins, and `others` is a single 0.
        """
        ones, others = _thinned(ones), _thinned(others)
        best = (float("inf"), 0)
        for k in reversed(range(self.useful)):
            loss = ramp_total(radius_at(k) * ones, radius_at(k) * others) / (
                len(ones) * len(others)
            )
            best = min(best, (loss + self.price(k), k))
            if loss + self.price(0) > best[0]:  # A smaller radius cannot have a smaller loss.
                break
        return best


def _thinned(scores: Floats) -> Floats:
    step = max(1, len(scores) // _QUANTILES)
    return scores[step // 2 :: step]
