"""Sets of functions, and their supremum of Σ σᵢ q(zᵢ), for many signs and classes at once.

Each family subtracts from its suprema a term that has mean exactly 0 and most of their variance.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.evaluation.statements import value_of
from numeric.inputs.features import Features
from numeric.kernels.blocked import Kernel, pieces
from numeric.rademacher.classes import Members
from theory.bounds.extensions import massart

Signs: TypeAlias = NDArray[np.int8]

# Work is counted in multiplications within a matrix product. These are the measured costs of other
# operations.
_FETCH, _REDUCE, _KERNEL_VALUE, _CALL = 60, 100, 150, 10**7
_BATCH_NUMBERS = 1 << 18


class Family(ABC):
    @abstractmethod
    def suprema(self, members: Members, signs: Signs, flips: Signs | None) -> Floats:
        """Entry (t, c) is for class c, whose example i has the sign `signs[t, i] * flips[i, c]`.

        There are no flips when the signs are being enumerated, and then the result must be exact.
        """

    @abstractmethod
    def work(self, sizes: Any, draws: Any) -> Any:
        """For a class of each size."""

    @abstractmethod
    def batch(self, size: int, draws: int) -> int:
        """How many classes to take at once."""


@dataclass(frozen=True, eq=False)
class _Tabulated(Family):
    """A family that sees each example as a vector: its row, or the difference of a pair's rows."""

    table: Features
    of_pairs: bool

    def work(self, sizes: Any, draws: Any) -> Any:
        return self.table.width * (sizes * (draws / 2 + _FETCH) + _REDUCE * draws)

    def batch(self, size: int, draws: int) -> int:
        return max(1, min(_BATCH_NUMBERS // (self.table.width * max(draws, min(size, 256))), 4096))

    def rows(self, block: Floats) -> Floats:
        """What the family makes of some rows, before any are paired."""
        return block

    def vectors(self, members: Members, flips: Signs | None) -> tuple[NDArray[Any], float]:
        """Each example's vector, times its flip; and the unit that they are in."""
        if flips is None:
            one, *other = (
                self.rows(self.table[rows.ravel()]).reshape(*rows.shape, -1) for rows in members
            )
            return one - other[0] if other else one, 1.0
        rounded, unit = self._single_precision
        if not self.of_pairs:
            return rounded.take(members[0], axis=0) * flips[:, :, None], unit
        swap = (members[1] - members[0]) * (flips < 0)
        vectors = rounded.take(members[0] + swap, axis=0)
        vectors -= rounded.take(members[1] - swap, axis=0)
        return vectors, unit

    @cached_property
    def _single_precision(self) -> tuple[NDArray[np.float32], float]:
        """It doubles the speed of random draws, and its rounding is far below their error."""
        origin = self.table.origin() if self.of_pairs else 0
        unit = max(abs(self.rows(block - origin)).max() for _, block in self.table.blocks()) or 1.0
        rounded = np.empty((len(self.table), self.table.width), np.float32)
        for some, block in self.table.blocks():
            rounded[some] = self.rows(block - origin) / unit
        return rounded, float(unit)

    def signed_sums(
        self, members: Members, signs: Signs, flips: Signs | None
    ) -> tuple[Floats, Floats]:
        """Σ σᵢ zᵢ for each draw and class, and Σ ‖zᵢ‖² for each class."""
        count, width = max(rows.shape[1] for rows in members), self.table.width
        sums, squares = np.zeros((len(signs), count * width)), np.zeros(count)
        for some in pieces(
            signs.shape[1], max(1, _BATCH_NUMBERS // max(count * width, len(signs)))
        ):
            vectors, unit = self.vectors(
                tuple(rows[some] for rows in members), None if flips is None else flips[some]
            )
            flat = vectors.reshape(len(vectors), -1)
            squares += (
                np.einsum("ij,ij->j", flat, flat).reshape(count, width).sum(axis=1, dtype=float)
            )
            sums += signs[:, some].astype(flat.dtype) @ flat
        sums *= unit
        return sums.reshape(len(signs), count, width), squares * unit * unit


def _norms(squared: Floats, traces: Floats) -> Floats:
    """Less a multiple of `squared − traces`, whose mean is 0.

    What is left never exceeds the root of the trace.
    """
    roots = np.sqrt(np.maximum(traces, 0))
    return np.asarray(
        roots
        - (np.sqrt(np.maximum(squared, 0)) - roots) ** 2 / np.where(roots > 0, 2 * roots, np.inf)
    )


class LinearBall(_Tabulated):
    """Of radius 1."""

    def suprema(self, members: Members, signs: Signs, flips: Signs | None) -> Floats:
        sums, traces = self.signed_sums(members, signs, flips)
        return _norms(np.einsum("tcd,tcd->tc", sums, sums), traces)


def _ramp(margins: Floats) -> Floats:
    return np.clip(1 - margins, 0, 1)


@dataclass(frozen=True, eq=False)
class Finite(_Tabulated):
    """The table has a column for each function."""

    ramp: bool

    def rows(self, block: Floats) -> Floats:
        if self.ramp and self.of_pairs:
            return block
        values = _ramp(block) if self.ramp else block
        return np.asarray(values - values.mean(axis=1, keepdims=True))

    def vectors(self, members: Members, flips: Signs | None) -> tuple[NDArray[Any], float]:
        if not (self.ramp and self.of_pairs):
            return super().vectors(members, flips)
        losses = _ramp(super().vectors(members, None)[0])
        return losses if flips is None else losses * flips[:, :, None], 1.0

    def suprema(self, members: Members, signs: Signs, flips: Signs | None) -> Floats:
        sums, _ = self.signed_sums(members, signs, flips)
        return np.asarray(sums.max(axis=2) - sums.mean(axis=2))

    def massart(self, is_positive: NDArray[np.bool_] | None) -> float:
        """An M for Theorem 6.2, by Massart's lemma, from the widest range at an example."""
        if is_positive is None:
            widest = max(np.ptp(self.rows(block), axis=1).max() for _, block in self.table.blocks())
        else:
            # A pair's range is at most those of its two rows, whatever constant is taken from each
            # function.
            typical = np.median(self.table[:: max(1, len(self.table) // 1000)], axis=0)
            ranges = np.concatenate(
                [np.ptp(block - typical, axis=1) for _, block in self.table.blocks()]
            )
            widest = min(
                ranges[is_positive].max() + ranges[~is_positive].max(), 1 if self.ramp else math.inf
            )
        return float(value_of(massart.rate, {massart.b: widest, massart.members: self.table.width}))


@dataclass(frozen=True, eq=False)
class KernelBall(Family):
    """Of radius 1."""

    kernel: Kernel
    of_pairs: bool

    def work(self, sizes: Any, draws: Any) -> Any:
        a_value = (4 if self.of_pairs else 1) * (
            _KERNEL_VALUE + min(self.kernel.features.width, 1000)
        )
        return _CALL + _REDUCE * sizes * draws + sizes**2 * (a_value + draws) / 2

    def batch(self, size: int, draws: int) -> int:
        return 1

    def suprema(self, members: Members, signs: Signs, flips: Signs | None) -> Floats:
        # A class comes alone, with signs of its own, so flips would change nothing.
        squared, trace = np.zeros(len(signs)), 0.0
        for i in pieces(signs.shape[1]):
            mine, my_signs = self._points(members, i), signs[:, i].astype(float)
            block = self._gram(mine, mine)
            trace += block.trace()
            pulled = my_signs @ block
            for j in pieces(i.start):  # The blocks past the diagonal mirror these.
                pulled += (2.0 * signs[:, j]) @ self._gram(self._points(members, j), mine)
            squared += np.einsum("ti,ti->t", pulled, my_signs)
        return _norms(squared[:, None], np.array([trace]))

    def _points(self, members: Members, some: slice) -> list[Any]:
        return [self.kernel.at(rows[some, 0]) for rows in members]

    def _gram(self, these: list[Any], those: list[Any]) -> Floats:
        if not self.of_pairs:
            return self.kernel.gram(*these, *those)
        # ⟨Φx − Φx', Φu − Φu'⟩, from distances, which keep their digits under a wide Gaussian
        # kernel.
        (x, x_), (u, u_), apart = these, those, self.kernel.distances
        return (apart(x, u_) + apart(x_, u) - apart(x, u) - apart(x_, u_)) / 2
