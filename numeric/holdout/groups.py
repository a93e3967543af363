"""The pairs of an AUC, when the rows come in independent groups such as a patient's visits.

A pair within one group says nothing about two strangers, and is left out. Each of the others reads
two groups, so the bounds that rest on Finner's inequality apply, with the most pairs at one group.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices
from numeric.arrays.pairs import auc
from numeric.holdout.evidence import Design
from theory.errors import InputError


def design_across(groups: Indices, is_positive: NDArray[np.bool_]) -> Design:
    """The groups are numbered from 0."""
    ones, others = _counts(groups, is_positive)
    as_positive = ones * (others.sum() - others)
    as_negative = others * (ones.sum() - ones)
    if not (examples := int(as_positive.sum())):
        raise InputError("all rows are in one group, so no two of them are independent")
    return Design(examples, Fraction(int((as_positive + as_negative).max())), read_k=True)


def auc_across(groups: Indices, scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    ones, others = _counts(groups, is_positive)
    every = int(ones.sum() * others.sum())
    ordered = every * auc(scores[is_positive], scores[~is_positive])
    ordered -= _ordered_within(groups, scores, is_positive)
    return min(max(ordered / (every - int(ones @ others)), 0.0), 1.0)


def _counts(groups: Indices, is_positive: NDArray[np.bool_]) -> list[Indices]:
    """The positives of each group, and the negatives."""
    count = groups.max() + 1
    return [np.bincount(groups[side], minlength=count) for side in (is_positive, ~is_positive)]


def _ordered_within(groups: Indices, scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    """The pairs within a group that are in the right order. A tie counts one half."""
    starts = groups * len(scores)
    keys = starts + np.unique(scores, return_inverse=True)[1]
    negatives, positives = np.sort(keys[~is_positive]), keys[is_positive]
    doubled = (
        negatives.searchsorted(positives).sum() + negatives.searchsorted(positives, "right").sum()
    )
    return float(doubled / 2 - negatives.searchsorted(starts[is_positive]).sum())
