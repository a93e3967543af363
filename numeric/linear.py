"""Points in Euclidean space, with the linear scorers and kernel that can take many of them at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from numeric.pairs import Floats

_BLOCK_NUMBERS = 1 << 16  # Small enough for the processor's cache.


@dataclass(frozen=True, eq=False)
class Points:
    """Some rows of a matrix, seen from `origin`. They are never copied all at once."""

    matrix: Floats
    rows: NDArray[np.intp]
    origin: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: int) -> Floats:
        return np.asarray(self.matrix[self.rows[position]] - self.origin)

    def blocks(self) -> Iterator[Floats]:
        step = max(1, _BLOCK_NUMBERS // self.matrix.shape[1])
        for start in range(0, len(self), step):
            yield self.matrix[self.rows[start : start + step]] - self.origin

    @cached_property
    def spread(self) -> tuple[Floats, float]:
        """The mean, and the sum of squared distances from it, merged block by block as in Chan's method."""
        count, mean, scatter = 0, np.zeros(self.matrix.shape[1]), 0.0
        for block in self.blocks():
            centre = block.mean(axis=0)
            block -= centre
            shift, total = centre - mean, count + len(block)
            scatter += float(np.vdot(block, block)) + float(shift @ shift) * count * len(block) / total
            count, mean = total, mean + shift * len(block) / total
        return mean, scatter


@dataclass(frozen=True, eq=False)
class LinearScorer:
    weights: Floats

    def __call__(self, point: Floats) -> float:
        return float(self.weights @ point)

    def of_all(self, points: Points) -> Floats:
        return np.concatenate([block @ self.weights for block in points.blocks()])


class LinearKernel:
    def __call__(self, one: Floats, other: Floats) -> float:
        return float(one @ other)

    def diagonal(self, points: Points) -> Floats:
        return np.concatenate([np.einsum("ij,ij->i", block, block) for block in points.blocks()])

    def squared_distances(self, ones: Points, others: Points) -> float:
        """The sum over all pairs of ‖x − x'‖², from each side's mean and scatter."""
        (mean, scatter), (other_mean, other_scatter) = ones.spread, others.spread
        apart = float((mean - other_mean) @ (mean - other_mean))
        return len(others) * scatter + len(ones) * other_scatter + len(ones) * len(others) * apart
