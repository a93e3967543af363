"""Sets of functions, and their supremum of Σ σᵢ q(zᵢ) over a class of examples, for many signs and classes at once.

Each family subtracts from its suprema a term that has mean exactly 0 and most of their variance.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.features import Features
from numeric.kernels import Kernel, pieces
from numeric.pairs import Floats
from numeric.rademacher.classes import Members

Signs: TypeAlias = NDArray[np.int8]

# Work is counted in multiplications within a matrix product. These are the measured costs of other operations.
_FETCH, _REDUCE, _KERNEL_VALUE, _CALL = 200, 100, 150, 10**7
_BATCH_NUMBERS = 1 << 19


class Family(ABC):
    @abstractmethod
    def suprema(self, members: Members, signs: Signs, flips: Signs) -> Floats:
        """Entry (t, c) is for class c, whose example i has the sign `signs[t, i] * flips[i, c]`."""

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

    def work(self, sizes: Any, draws: Any) -> Any:
        return self.table.width * (sizes * (draws + _FETCH) + _REDUCE * draws)

    def batch(self, size: int, draws: int) -> int:
        return max(1, min(_BATCH_NUMBERS // (self.table.width * max(draws, min(size, 512))), 4096))

    def vectors(self, members: Members) -> Floats:
        one, *other = (self.table[rows.ravel()].reshape(*rows.shape, -1) for rows in members)
        return one - other[0] if other else one

    def signed_sums(self, members: Members, signs: Signs, flips: Signs) -> tuple[Floats, Floats]:
        """Σ σᵢ zᵢ for each draw and class, and Σ ‖zᵢ‖² for each class."""
        (size, count), width = flips.shape, self.table.width
        sums, squares = np.zeros((len(signs), count * width)), np.zeros(count)
        for some in pieces(size, max(1, _BATCH_NUMBERS // max(count * width, len(signs)))):
            vectors = self.vectors(tuple(rows[some] for rows in members))
            vectors *= flips[some, :, None]
            squares += np.einsum("icd,icd->c", vectors, vectors)
            sums += signs[:, some].astype(float) @ vectors.reshape(len(vectors), -1)
        return sums.reshape(len(signs), count, width), squares


def _norms(squared: Floats, traces: Floats) -> Floats:
    """Less a multiple of `squared − traces`, whose mean is 0. What is left never exceeds the root of the trace."""
    roots = np.sqrt(np.maximum(traces, 0))
    return np.asarray(roots - (np.sqrt(np.maximum(squared, 0)) - roots) ** 2 / np.where(roots > 0, 2 * roots, np.inf))


class LinearBall(_Tabulated):
    """Of radius 1."""

    def suprema(self, members: Members, signs: Signs, flips: Signs) -> Floats:
        sums, traces = self.signed_sums(members, signs, flips)
        return _norms(np.einsum("tcd,tcd->tc", sums, sums), traces)


@dataclass(frozen=True, eq=False)
class Finite(_Tabulated):
    """The table has a column for each function."""

    ramp: bool

    def vectors(self, members: Members) -> Floats:
        values = super().vectors(members)
        return np.clip(1 - values, 0, 1) if self.ramp else values

    def suprema(self, members: Members, signs: Signs, flips: Signs) -> Floats:
        sums, _ = self.signed_sums(members, signs, flips)
        return np.asarray(sums.max(axis=2) - sums.mean(axis=2))

    def massart(self, is_positive: NDArray[np.bool_] | None) -> float:
        """An M for Theorem 6.2, by Massart's lemma: √(2 ln |Q|) times the widest range of values at an example."""
        if is_positive is None:
            blocks = (np.clip(1 - block, 0, 1) if self.ramp else block for _, block in self.table.blocks())
            widest = max(np.ptp(block, axis=1).max() for block in blocks)
        else:
            # A pair's range is at most those of its two rows, whatever constant is taken from each function.
            typical = np.median(self.table[:: max(1, len(self.table) // 1000)], axis=0)
            ranges = np.concatenate([np.ptp(block - typical, axis=1) for _, block in self.table.blocks()])
            widest = min(ranges[is_positive].max() + ranges[~is_positive].max(), 1 if self.ramp else math.inf)
        return float(widest) * math.sqrt(2 * math.log(self.table.width))


@dataclass(frozen=True, eq=False)
class KernelBall(Family):
    """Of radius 1."""

    kernel: Kernel
    of_pairs: bool

    def work(self, sizes: Any, draws: Any) -> Any:
        a_value = (4 if self.of_pairs else 1) * (_KERNEL_VALUE + min(self.kernel.features.width, 1000))
        return _CALL + _REDUCE * sizes * draws + sizes**2 * (a_value + draws) / 2

    def batch(self, size: int, draws: int) -> int:
        return 1

    def suprema(self, members: Members, signs: Signs, flips: Signs) -> Floats:
        squared, trace = np.zeros(len(signs)), 0.0
        for i in pieces(len(flips)):
            mine, my_signs = self._points(members, i), (signs[:, i] * flips[i, 0]).astype(float)
            block = self._gram(mine, mine)
            trace += block.trace()
            pulled = my_signs @ block
            for j in pieces(i.start):  # The blocks past the diagonal mirror these.
                pulled += (2 * signs[:, j] * flips[j, 0]).astype(float) @ self._gram(self._points(members, j), mine)
            squared += np.einsum("ti,ti->t", pulled, my_signs)
        return _norms(squared[:, None], np.array([trace]))

    def _points(self, members: Members, some: slice) -> list[Any]:
        return [self.kernel.at(rows[some, 0]) for rows in members]

    def _gram(self, these: list[Any], those: list[Any]) -> Floats:
        if not self.of_pairs:
            return self.kernel.gram(*these, *those)
        # ⟨Φx − Φx', Φu − Φu'⟩, from distances, which keep their digits under a wide Gaussian kernel.
        (x, x_), (u, u_), apart = these, those, self.kernel.distances
        return (apart(x, u_) + apart(x_, u) - apart(x, u) - apart(x_, u_)) / 2
