"""All that a held-out bound needs to know of a sample, from which each method gives its limit."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

import theory
from numeric.evaluation.evaluator import Evaluator
from numeric.evaluation.statements import value_of
from numeric.holdout.methods import THEOREMS
from theory.bounds.extensions import sharing
from theory.bounds.paper import setting

_PAIRED_KL_GAIN = 4  # About what kl gains, in rows, where two models mostly agree.


@dataclass(frozen=True)
class Design:
    """How the examples depend on each other. It says nothing of their losses."""

    examples: int
    chi: Fraction
    even: bool = False
    """Whether a cover of this weight is known whose classes all have one size."""
    squares: int | None = None
    """The sum of the squared sizes, for clusters whose sizes differ."""
    read_k: bool = False
    """Whether `chi` is no cover's weight, but the most examples that share one input."""

    @property
    def methods(self) -> list[str]:
        return [method for method in THEOREMS if self.even or method != "tail-mean"]

    def theorem(self, method: str) -> str:
        if self.read_k:
            return f"read-k-{method}"
        if method == "hoeffding" and self.squares is not None:
            return "holdout-clusters"
        return THEOREMS[method]

    def limit(self, method: str, mean: Any, delta: float) -> Any:
        """On the risk of a loss in [0, 1], for one mean loss or an array of them."""
        result = theory.theorem(self.theorem(method))
        known = {
            "r_hat": mean,
            "N": self.examples,
            "chi": self.chi,
            "m": self.examples / self.chi,
            "V": self.squares,
            "delta": delta,
        }
        values = {symbol: np.float64(known[name]) for name, symbol in result.symbols.items()}
        return Evaluator(values).each(result.bound)

    def resized(self, effective_size: int) -> "Design":
        """With so many times χ examples, in clusters like these."""
        examples = effective_size * self.chi.numerator
        squares = self.squares and round(Fraction(self.squares * examples, self.examples))
        return replace(self, examples=examples, chi=Fraction(self.chi.numerator), squares=squares)


@dataclass(frozen=True)
class MeanLoss:
    """Of a loss in [low, high]. A theorem is applied to the loss in units of that range."""

    design: Design
    mean: float
    low: float = 0.0
    high: float = 1.0

    def limit(self, method: str, delta: float) -> float:
        width = self.high - self.low
        share = min(max((self.mean - self.low) / width, 0.0), 1.0)
        limit = float(self.design.limit(method, share, delta))
        return self.low + width * limit if limit < 1 else self.high + width * (limit - 1)

    def default(self, delta: float) -> str:
        """The tighter of kl and hoeffding.

        Both grow with the one mean loss, so where the larger fails the lesser does too, and the
        choice costs nothing.
        """
        if self.design.squares is None:
            return "kl"
        return min(("kl", "hoeffding"), key=lambda method: self.limit(method, delta))


@dataclass(frozen=True)
class Difference:
    """Of two losses in a range of this width: the means of its positive and negative parts."""

    design: Design
    worse: float
    better: float
    width: float = 1.0

    @property
    def mean(self) -> float:
        return self.worse - self.better

    @property
    def low(self) -> float:
        return -self.width

    @property
    def high(self) -> float:
        return self.width

    def limit(self, method: str, delta: float) -> float:
        if method == "hoeffding":  # It gains nothing from parts that are near 0.
            return MeanLoss(self.design, self.mean, self.low, self.high).limit(method, delta)
        each = float(value_of(sharing.for_a_side, {setting.delta: delta}))
        limits = {
            side(setting.S): MeanLoss(self.design, mean).limit(method, each)
            for side, mean in (
                (sharing.U, self.worse / self.width),
                (sharing.V, 1 - self.better / self.width),
            )
        }
        return self.width * float(value_of(sharing.paired.inequality.operands[1], limits))

    def default(self, delta: float) -> str:
        """The methods read different statistics here, so only the design may choose one."""
        design = self.design
        if design.squares and _PAIRED_KL_GAIN * design.squares < design.examples * design.chi:
            return "hoeffding"
        return "kl"
