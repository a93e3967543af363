"""The AUC and DeLong's variance, from one sort of the scores with their labels."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.pairs import Floats

_Keys = NDArray[np.int64]
_BLOCK = 1 << 15  # Scores at a time: few enough for the processor's cache.
_RUN = 256  # NumPy sorts this many in registers.
_DEALT_FROM = 50_000
_MEAN_BUCKET = 16


class Concordance(NamedTuple):
    auc: float
    """A tie counts one half."""
    variance: float | None
    """DeLong's estimate. None if a class has one example."""


def concordance(scores: Floats, is_positive: NDArray[np.bool_]) -> Concordance:
    """A positive's placement is the number of negatives below it, and a negative's that of positives above it."""
    ones = int(np.count_nonzero(is_positive))
    others, keys = len(scores) - ones, _sorted_keys(scores, is_positive)
    doubled, one_squares, other_squares, seen = 0, 0.0, 0.0, 0
    for start in range(0, len(keys), _BLOCK):
        block = keys[start : start + _BLOCK + 1]
        labels = (block.astype(np.uint8) & 1).view(bool)
        # At first a tie goes to the positive, as it does in the order of the keys.
        positions = np.flatnonzero(labels[:_BLOCK])
        earlier = np.arange(seen, seen + len(positions), dtype=float)
        below = positions + (start - earlier)
        doubled += 2 * int(total := below.sum())
        one_squares += _dot(below, below)
        other_squares += (2 * ones - 1) * float(total) - 2 * _dot(below, earlier)
        if len(last_negatives := np.flatnonzero(block[1:] ^ block[:-1] == 1)):
            level, middle = block[last_negatives], start + last_negatives + 1
            negatives, positives = middle - keys.searchsorted(level), keys.searchsorted(level + 1, "right") - middle
            before = seen + positions.searchsorted(last_negatives)
            tied = negatives * positives
            doubled -= int(tied.sum())
            one_squares -= _dot(tied, middle - before - negatives / 4)
            other_squares -= _dot(tied, ones - before - positives / 4)
        seen += len(positions)
    auc = doubled / (2 * ones * others)
    if min(ones, others) == 1:
        return Concordance(auc, None)
    return Concordance(auc, float(delong_variance(auc, ones, others, one_squares, other_squares)))


def delong_variance(auc: Any, ones: int, others: int, one_squares: Any, other_squares: Any) -> Any:
    """From the sums of the squared placements of the positives and of the negatives."""
    one_spread, other_spread = one_squares / ones / others**2 - auc**2, other_squares / others / ones**2 - auc**2
    return np.maximum(one_spread / (ones - 1) + other_spread / (others - 1), 0.0)


def _dot(a: NDArray[Any], b: NDArray[Any]) -> float:
    return float(np.einsum("i,i", a, b))  # Unlike `@`, it wakes no threads.


def _sorted_keys(scores: Floats, is_positive: NDArray[np.bool_]) -> _Keys:
    """Integers in the order of the scores, with the label as the last bit.

    Below 2 in size, a float's exponent starts with a 0, and leaving that out makes room for the label.
    """
    unit = math.ldexp(1, min(0, 1 - math.frexp(max(scores.max(), -scores.min()))[1]))
    keys = np.empty(len(scores), dtype=np.int64)
    for start in range(0, len(scores), _BLOCK):
        block = keys[start : start + _BLOCK]
        scaled = np.multiply(scores[start : start + _BLOCK], unit, out=block.view(float))
        if (scaled * (1 / unit) != scores[start : start + _BLOCK]).any():
            # The scores span too many powers of two, but only their order matters.
            return _sorted_keys(np.unique(scores, return_inverse=True)[1].astype(float), is_positive)
        signs = block >> 63
        block <<= 1
        block ^= signs
        block -= signs
        block += is_positive[start : start + _BLOCK]
    return np.sort(keys) if len(keys) < _DEALT_FROM else _bucket_sorted(keys, scores, is_positive)


def _bucket_sorted(keys: _Keys, scores: Floats, is_positive: NDArray[np.bool_]) -> _Keys:
    """On AMD's Zen 4, NumPy's sort is five times as slow as elsewhere, except on short runs."""
    from scipy.sparse import csc_array

    count = len(keys) // _MEAN_BUCKET
    low, high = map(float, np.sort(scores[:: len(scores) // 2000])[[0, -1]])
    scale = count / (high - low) if high > low else 0.0
    if not 0 < scale < math.inf:
        return np.sort(keys)
    buckets = np.empty(len(keys), dtype=np.int32)
    for start in range(0, len(keys), _BLOCK):
        part = slice(start, start + _BLOCK)
        scaled = scores[part].clip(low, high)
        scaled -= low
        scaled *= scale
        buckets[part] = scaled
        buckets[part] <<= 1
        buckets[part] += is_positive[part]
    # Regrouping a sparse column by rows is a counting sort.
    ends = np.array([0, len(keys)], dtype=np.int32)
    dealt = csc_array((keys, buckets, ends), shape=(2 * count + 2, 1)).tocsr()
    keys, edges = dealt.data, dealt.indptr[::2]
    crowded = np.flatnonzero(np.diff(edges) > _RUN // 2)
    # Any other bucket lies whole within a run of one of these two tilings.
    for start in (0, _RUN // 2):
        end = len(keys) - (len(keys) - start) % _RUN
        keys[start:end].reshape(-1, _RUN).sort()
        keys[end:].sort()
    for start, end in zip(edges[crowded].tolist(), edges[crowded + 1].tolist(), strict=True):
        keys[start:end].sort()
    return keys
