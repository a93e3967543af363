"""Statistics of all positive-negative pairs of scores, in O(n log n) time, without forming the pairs."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_BLOCK = 1 << 14  # Scores at a time: few enough for the processor's cache.
_RUN = 256  # NumPy sorts this many in registers.
_BUCKETS = 1 << 16


def ascending(scores: Floats) -> Floats:
    """The scores in order; the same array if they already are.

    On AMD's Zen 4, NumPy's sort is five times as slow as elsewhere, except on short runs. So long arrays are
    dealt into buckets by a radix sort, put right in overlapping runs, and merged wherever that was not enough.
    """
    if _in_order(scores):
        return scores
    if len(scores) < _BLOCK:
        return np.sort(scores)
    low, high = np.sort(scores[:: len(scores) // 1000])[[1, -2]]
    with np.errstate(all="ignore"):
        per_unit = (_BUCKETS - 1) / (high - low)
        buckets = [((block.clip(low, high) - low) * per_unit).astype(np.uint16) for block in _blocks(scores)]
    dealt = scores.take(np.concatenate(buckets).argsort(kind="stable"))
    for start in (0, _RUN // 2):
        dealt[start : len(dealt) - (len(dealt) - start) % _RUN].reshape(-1, _RUN).sort()
    dealt.sort(kind="stable")
    return dealt


def _in_order(scores: Floats) -> bool:
    return bool((scores[1:] >= scores[:-1]).all())


def ranks(among: Floats, keys: Floats, side: Literal["left", "right"]) -> Indices:
    """`np.searchsorted` for keys that are in order too, which a merge does in half the time."""
    first, last = among.searchsorted(keys[[0, -1]], side)
    near = among[first:last]
    if not 1000 < len(near) < 4 * len(keys):
        return np.asarray(near.searchsorted(keys, side) + first)
    if side == "left":
        is_key = np.concatenate((keys, near)).argsort(kind="stable") < len(keys)
    else:
        is_key = np.concatenate((near, keys)).argsort(kind="stable") >= len(near)
    return np.flatnonzero(is_key) - np.arange(-first, len(keys) - first)


def _blocks(scores: Floats) -> Iterator[Floats]:
    return (scores[start : start + _BLOCK] for start in range(0, len(scores), _BLOCK))


def ramp_total(positives: Floats, negatives: Floats) -> float:
    """The sum over all pairs (a, b) of 1 − (a − b), clipped to [0, 1]."""
    b, total = ascending(negatives), 0.0
    # Adding up only fractional parts keeps one huge score from swamping the prefix sums.
    fractions = np.zeros(len(b) + 1)
    np.subtract(b, np.floor(b, out=fractions[1:]), out=fractions[1:])
    fractions.cumsum(out=fractions)
    for a in _blocks(ascending(positives)):
        end = ranks(b, a, "left")  # From here on b ≥ a, and the loss is 1.
        start = np.minimum(ranks(b, a - 1, "right"), end)
        # Between them b shares a's integer part, or from `start` to `middle` has the one before.
        whole = np.floor(a)
        middle = np.maximum(ranks(b, whole, "left") if whole[0] < whole[-1] else b.searchsorted(whole[0]), start)
        sloped = (fractions.take(end) - fractions.take(start)).sum() - np.einsum("i,i", end - start, a - whole)
        total += len(a) * len(b) - int(middle.sum()) + float(sloped)
    return total


def auc(positives: Floats, negatives: Floats) -> float:
    """The share of pairs in the right order. A tie counts one half."""
    b, doubled = ascending(negatives), 0
    for a in _blocks(ascending(positives)):
        below = ranks(b, a, "left")
        has_ties = (b.take(below, mode="clip") == a).any()
        doubled += int(below.sum()) + int((ranks(b, a, "right") if has_ties else below).sum())
    return doubled / (2 * len(positives) * len(b))
