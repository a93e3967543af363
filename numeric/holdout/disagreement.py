"""How differently two scorers rank the positive-negative pairs, without forming the pairs."""

import math

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices


def disagreement(
    first: Floats, second: Floats, is_positive: NDArray[np.bool_], groups: Indices | None
) -> float:
    """The sum of the sizes of the differences of a pair's two losses. A tie has the loss ½.

    Pairs within a group are left out.
    """
    one, other = (np.unique(scores, return_inverse=True)[1] for scores in (first, second))
    total = _across_labels(one, other, is_positive)
    if groups is not None:
        # With the groups set far apart, only the pairs within one can be ranked differently.
        starts = groups * len(groups)
        total -= _across_labels(starts + one, starts + other, is_positive)
    return total


def _across_labels(one: Indices, other: Indices, is_positive: NDArray[np.bool_]) -> float:
    alike = sum(_distance(one[side], other[side]) for side in (is_positive, ~is_positive))
    return _distance(one, other) - alike


def _distance(one: Indices, other: Indices) -> float:
    """Kendall's: the pairs in opposite orders, and half of those that are tied on one side only."""
    from scipy.stats import kendalltau

    joint = np.unique(one, return_inverse=True)[1] * (int(other.max()) + 1) + other
    untied_one, untied_other, untied_either = map(_untied, (one, other, joint))
    surplus = 0  # Of the pairs in the same order over those in opposite orders.
    if untied_one and untied_other:
        # The exact p-value, which is not wanted, is slow; the other needs three rows.
        tau = kendalltau(one, other, method="asymptotic" if len(one) > 2 else "exact").statistic
        surplus = round(tau * math.sqrt(untied_one) * math.sqrt(untied_other))
    return (untied_either - surplus) / 2


def _untied(keys: Indices) -> int:
    counts = np.unique(keys, return_counts=True)[1]
    return (len(keys) ** 2 - int(counts @ counts)) // 2
