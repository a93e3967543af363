"""Sorting scores, and finding their ranks among others."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices

_BLOCK = 1 << 14  # Scores at a time: few enough for the processor's cache.
RUN = 256  # NumPy sorts this many in registers.
_BUCKETS = 1 << 16


def ascending(scores: Floats) -> Floats:
    """The scores in order; the same array if they already are.

    On AMD's Zen 4, NumPy's sort is five times as slow as elsewhere, except on short runs. So long
    arrays are dealt into buckets by a radix sort, put right in overlapping runs, and merged
    wherever that was not enough.
    """
    if in_order(scores):
        return scores
    if len(scores) < _BLOCK:
        return np.sort(scores)
    low, high = np.sort(scores[:: len(scores) // 1000])[[1, -2]]
    with np.errstate(all="ignore"):
        per_unit = (_BUCKETS - 1) / (high - low)
        buckets = [
            ((block.clip(low, high) - low) * per_unit).astype(np.uint16) for block in blocks(scores)
        ]
    dealt = scores.take(np.concatenate(buckets).argsort(kind="stable"))
    for start in (0, RUN // 2):
        dealt[start : len(dealt) - (len(dealt) - start) % RUN].reshape(-1, RUN).sort()
    dealt.sort(kind="stable")
    return dealt


def in_order(scores: NDArray[Any]) -> bool:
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


def blocks(scores: Floats) -> Iterator[Floats]:
    return (scores[start : start + _BLOCK] for start in range(0, len(scores), _BLOCK))
