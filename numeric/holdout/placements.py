"""The AUC and DeLong's variance, from one sort of the scores with their labels.

A positive's placement is the number of negatives below it, and a negative's the number of positives
above it. Long columns are dealt into bands of scores, each of which is then sorted and counted
within the processor's cache.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.arrays.sorting import RUN, in_order

_Keys = NDArray[np.int64]
_BAND = 40_000
_MEAN_BUCKET = 40
_CELLS = 1 << 16  # A float's cell is its leading 16 bits.


class Concordance(NamedTuple):
    auc: float
    """A tie counts one half."""
    variance: float | None
    """DeLong's estimate. None if a class has one example."""


def concordance(scores: Floats, is_positive: NDArray[np.bool_]) -> Concordance:
    ones = int(np.count_nonzero(is_positive))
    others, ones_above, others_below = len(scores) - ones, ones, 0
    total = one_squares = other_squares = 0.0
    for band, negatives in _bands(scores, is_positive):
        keys = _keys(band, negatives)
        keys = _bucket_sorted(keys, band) if len(scores) > 2 * _BAND else np.sort(keys)
        within, squares_of_ones, squares_of_others = _placements(keys)
        positives = len(band) - negatives
        ones_above -= positives
        total += within + positives * others_below
        one_squares += squares_of_ones + others_below * (2 * within + positives * others_below)
        other_squares += squares_of_others + ones_above * (2 * within + negatives * ones_above)
        others_below += negatives
    auc = total / (ones * others)
    if min(ones, others) == 1:
        return Concordance(auc, None)
    return Concordance(auc, float(delong_variance(auc, ones, others, one_squares, other_squares)))


def delong_variance(auc: Any, ones: int, others: int, one_squares: Any, other_squares: Any) -> Any:
    """From the sums of the squared placements of the positives and of the negatives."""
    one_spread, other_spread = (
        one_squares / ones / others**2 - auc**2,
        other_squares / others / ones**2 - auc**2,
    )
    return np.maximum(one_spread / (ones - 1) + other_spread / (others - 1), 0.0)


def _bands(scores: Floats, is_positive: NDArray[np.bool_]) -> Iterator[tuple[Floats, int]]:
    """Ranges of scores from low to high.

    Each has its negatives first, and comes with their number.
    """
    if len(scores) <= 2 * _BAND:
        yield (
            np.concatenate((scores[~is_positive], scores[is_positive])),
            int(np.count_nonzero(~is_positive)),
        )
        return
    cells, stride = np.ascontiguousarray(scores, "<f8").view("<u2")[3::4], _BAND // 200
    counts = np.bincount(cells[::stride], minlength=_CELLS).astype(np.int32)
    # The cells of negative numbers come last and run backwards, and −0 must go with 0.
    half = _CELLS // 2
    below_zero = counts[half:].sum()
    earlier = np.concatenate(
        (below_zero + counts[:half].cumsum() - counts[:half], below_zero - counts[half:].cumsum())
    )
    earlier[0] = earlier[half]
    band_of = (2 * (earlier * stride // _BAND)).astype(np.int32)
    groups = np.empty(len(scores), dtype=np.int32)
    for start in range(0, len(scores), _BAND):
        part = slice(start, start + _BAND)
        np.add(band_of.take(cells[part]), is_positive[part], out=groups[part])
    dealt, edges = _dealt(scores, groups, int(band_of.max()) + 2)
    for start, middle, end in zip(
        edges[:-1:2].tolist(), edges[1::2].tolist(), edges[2::2].tolist(), strict=True
    ):
        if start < end:
            yield dealt[start:end], middle - start


def _dealt(
    values: NDArray[Any], groups: NDArray[np.int32], count: int
) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The values by group, and where each group starts.

    Regrouping a sparse column by rows is a counting sort.
    """
    from scipy.sparse import csc_array

    rows = csc_array(
        (values, groups, np.array([0, len(values)], dtype=np.int32)), shape=(count, 1)
    ).tocsr()
    return rows.data, rows.indptr


def _keys(scores: Floats, negatives: int) -> _Keys:
    """Integers in the order of the scores, with the label as the last bit."""
    keys = scores.view(np.int64)
    if (least := int(keys.min())) >= 0 or keys.max() < 0:
        # With one sign throughout, the sign bit is spare.
        keys = keys - (1 << 62) if least >= 0 else ~keys - (1 << 62)
    elif (largest := max(scores.max(), -scores.min())) < 2:
        # Below 2 in size, the first bit of the exponent is.
        signs = keys >> 63
        keys = ((keys & (1 << 62) - 1) ^ signs) - signs
    else:
        unit = math.ldexp(1, -math.frexp(largest)[1])
        exact = (scores * unit / unit == scores).all()
        return _keys(
            scores * unit if exact else np.unique(scores, return_inverse=True)[1].astype(float),
            negatives,
        )
    keys <<= 1
    keys[negatives:] += 1
    return keys


def _bucket_sorted(keys: _Keys, scores: Floats) -> _Keys:
    """On AMD's Zen 4, NumPy's sort is five times as slow as elsewhere, except on short runs."""
    count, sample = len(keys) // _MEAN_BUCKET, scores[:: RUN // 2]
    low, high = float(sample.min()), float(sample.max())
    if not (low < high and 0 < (scale := count / (high - low)) < math.inf):
        return np.sort(keys, kind="stable" if low == high else None)
    scaled = scores.clip(low, high)
    scaled -= low
    scaled *= scale
    keys, edges = _dealt(keys, scaled.astype(np.int32), count + 1)
    if in_order(keys):  # Equal scores arrive in order, as their negatives come first.
        return keys
    crowded = np.flatnonzero(edges[1:] - edges[:-1] > RUN // 2)
    for start, end in zip(edges[crowded].tolist(), edges[crowded + 1].tolist(), strict=True):
        if not in_order(keys[start:end]):
            keys[start:end].sort()
    # Any other bucket lies whole within a run of one of these two tilings.
    for start in (0, RUN // 2):
        end = max(start, len(keys) - (len(keys) - start) % RUN)
        keys[start:end].reshape(-1, RUN).sort()
        keys[end:].sort()
    return keys


def _placements(keys: _Keys) -> tuple[float, float, float]:
    """Their sum, which both classes share, and the sums of squares for positives and negatives."""
    positions = np.flatnonzero((keys.astype(np.uint8) & 1).view(bool))
    ones, earlier = len(positions), np.arange(len(positions), dtype=float)
    below = positions - earlier
    total, one_squares = float(below.sum()), _dot(below, below)
    other_squares = (2 * ones - 1) * total - 2 * _dot(below, earlier)
    # So far a tie has gone to the positive, as it does in the order of the keys.
    if len(middle := np.flatnonzero(keys[1:] ^ keys[:-1] == 1) + 1):
        negatives = middle - keys.searchsorted(keys[middle - 1])
        positives = keys.searchsorted(keys[middle], "right") - middle
        before, tied = positions.searchsorted(middle), negatives * positives
        total -= int(tied.sum()) / 2
        one_squares -= _dot(tied, middle - before - negatives / 4)
        other_squares -= _dot(tied, ones - before - positives / 4)
    return total, one_squares, other_squares


def _dot(a: NDArray[Any], b: NDArray[Any]) -> float:
    return float(np.einsum("i,i", a, b))  # Unlike `@`, it wakes no threads.
