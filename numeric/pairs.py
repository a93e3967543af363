"""Statistics of all positive-negative pairs of scores, in O(n log n) time, without forming the pairs."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


def ramp_total(positives: Floats, negatives: Floats) -> float:
    """The sum over all pairs (a, b) of 1 − (a − b), clipped to [0, 1]."""
    a, b = np.sort(positives), np.sort(negatives)
    end = np.searchsorted(b, a, side="left")  # From here on b ≥ a, and the loss is 1.
    start = np.minimum(np.searchsorted(b, a - 1, side="right"), end)
    # Between them b shares a's integer part, or from `start` to `middle` has the one before. Adding up
    # only fractional parts keeps one huge score from swamping the prefix sums.
    whole = np.floor(a)
    middle = np.clip(np.searchsorted(b, whole, side="left"), start, end)
    fractions = np.concatenate(([0.0], np.cumsum(b - np.floor(b))))
    sloped = fractions[end] - fractions[start] - (end - start) * (a - whole) + (end - middle)
    return float(int((len(b) - end).sum()) + sloped.sum())


def auc(positives: Floats, negatives: Floats) -> float:
    """The share of pairs in the right order. A tie counts one half."""
    a, b = np.sort(positives), np.sort(negatives)
    doubled = int(np.searchsorted(b, a, side="left").sum()) + int(np.searchsorted(b, a, side="right").sum())
    return doubled / (2 * len(a) * len(b))
