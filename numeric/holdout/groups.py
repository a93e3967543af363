"""The pairs of an AUC, when the rows come in independent groups such as a patient's visits.

A pair within one group says nothing about two strangers, and is left out. The others are the edges
of a multigraph on the groups, and pairs that share no group are independent. So a colouring of its
edges is a cover.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices
from numeric.arrays.pairs import auc
from theory.errors import InputError


class Pairs(NamedTuple):
    examples: int
    chi: Fraction
    auc: float


def pairs_across(groups: Indices, scores: Floats, is_positive: NDArray[np.bool_]) -> Pairs:
    """The groups are numbered from 0."""
    ones, others = (
        np.bincount(groups[side], minlength=groups.max() + 1)
        for side in (is_positive, ~is_positive)
    )
    every, within = int(ones.sum() * others.sum()), int(ones @ others)
    if not (examples := every - within):
        raise InputError("all rows are in one group, so no two of them are independent")
    degree = int((ones * (others.sum() - others) + others * (ones.sum() - ones)).max())
    # If each group has one label the multigraph is bipartite, and by König's theorem the degree is
    # χ.
    # Otherwise Vizing's theorem adds the most edges that can join two groups.
    colours = min(degree + 2 * int(ones.max() * others.max()), examples) if within else degree
    ordered = every * auc(scores[is_positive], scores[~is_positive]) - _ordered_within(
        groups, scores, is_positive
    )
    return Pairs(examples, Fraction(colours), min(max(ordered / examples, 0.0), 1.0))


def _ordered_within(groups: Indices, scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    """The pairs within a group that are in the right order. A tie counts one half."""
    starts = groups * len(scores)
    keys = starts + np.unique(scores, return_inverse=True)[1]
    negatives, positives = np.sort(keys[~is_positive]), keys[is_positive]
    doubled = (
        negatives.searchsorted(positives).sum() + negatives.searchsorted(positives, "right").sum()
    )
    return float(doubled / 2 - negatives.searchsorted(starts[is_positive]).sum())
