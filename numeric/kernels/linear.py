"""The linear kernel, whose sums over points and pairs need only one pass over the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.inputs.features import Features


@dataclass(frozen=True, eq=False)
class Moments:
    """All that the linear kernel needs to know of some points."""

    count: int
    total: Floats
    squares: Floats
    """The sum of squares of each coordinate."""

    def __len__(self) -> int:
        return self.count

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )


class LinearKernel:
    def trace(self, points: Moments) -> float:
        return float(points.squares.sum())

    def squared_distances(self, ones: Moments, others: Moments) -> float:
        """The sum over all pairs of ‖x − x'‖², to all digits if the origin is among them."""
        lengths = len(others) * self.trace(ones) + len(ones) * self.trace(others)
        return float(np.maximum(lengths - 2 * ones.total @ others.total, 0))


@dataclass(frozen=True, eq=False)
class Survey:
    """The rows as seen from `origin`."""

    origin: Floats
    ones: Moments
    others: Moments
    scores: Floats
    """Empty if there were no weights."""


@np.errstate(all="ignore")
def survey(
    features: Features,
    is_positive: NDArray[np.bool_],
    origin: Floats,
    weights: Floats | None = None,
) -> Survey:
    """Each class's moments and each row's score, in one pass that also finds missing values."""
    scores = np.empty(0 if weights is None else len(features))
    totals, squares = np.zeros((2, 2, features.width))
    # Laid out like the rows, so that subtracting it is one long loop and not many short ones.
    origins = np.empty_like(features[: features.block_rows])
    origins[:] = origin
    scratch, sides, is_shifted = (
        np.empty_like(origins),
        np.empty((2, features.block_rows)),
        origin.any(),
    )
    for rows, block in features.blocks():
        spare, side = scratch[: len(block)], sides[:, : len(block)]
        seen = np.subtract(block, origins[: len(block)], out=spare) if is_shifted else block
        if weights is not None:
            # Unlike BLAS, einsum rounds every row alike, so equal rows stay tied.
            np.einsum("ij,j->i", seen, weights, out=scores[rows])
        side[0] = is_positive[rows]
        np.subtract(1, side[0], out=side[1])
        totals += side @ seen
        squares += side @ np.square(seen, out=spare)
    if not np.isfinite(squares).all():
        features.require_finite()
    count = int(np.count_nonzero(is_positive))
    ones, others = (
        Moments(count, totals[0], squares[0]),
        Moments(len(features) - count, totals[1], squares[1]),
    )
    return Survey(origin, ones, others, scores)
