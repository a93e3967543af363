"""Statistics of all positive-negative pairs of scores, in O(n log n) time."""

import numpy as np

from numeric.arrays import Floats
from numeric.arrays.sorting import ascending, blocks, ranks


def ramp_total(positives: Floats, negatives: Floats) -> float:
    """The sum over all pairs (a, b) of 1 − (a − b), clipped to [0, 1]."""
    b, total = ascending(negatives), 0.0
    # Adding up only fractional parts keeps one huge score from swamping the prefix sums.
    fractions = np.zeros(len(b) + 1)
    np.subtract(b, np.floor(b, out=fractions[1:]), out=fractions[1:])
    fractions.cumsum(out=fractions)
    for a in blocks(ascending(positives)):
        end = ranks(b, a, "left")  # From here on b ≥ a, and the loss is 1.
        start = np.minimum(ranks(b, a - 1, "right"), end)
        # Between them b shares a's integer part, or from `start` to `middle` has the one before.
        whole = np.floor(a)
        middle = np.maximum(
            ranks(b, whole, "left") if whole[0] < whole[-1] else b.searchsorted(whole[0]), start
        )
        sloped = (fractions.take(end) - fractions.take(start)).sum() - np.einsum(
            "i,i", end - start, a - whole
        )
        total += len(a) * len(b) - int(middle.sum()) + float(sloped)
    return total


def auc(positives: Floats, negatives: Floats) -> float:
    """The share of pairs in the right order. A tie counts one half."""
    b, doubled = ascending(negatives), 0
    for a in blocks(ascending(positives)):
        below = ranks(b, a, "left")
        has_ties = (b.take(below, mode="clip") == a).any()
        doubled += int(below.sum()) + int((ranks(b, a, "right") if has_ties else below).sum())
    return doubled / (2 * len(positives) * len(b))
