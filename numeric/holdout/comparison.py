"""`compare`: whether one model beats another, from rows on which both were tried."""

from typing import Any

import numpy as np

from numeric.arrays.pairs import auc
from numeric.holdout import samples
from numeric.holdout.disagreement import disagreement
from numeric.holdout.evidence import Difference
from numeric.holdout.groups import auc_across
from numeric.holdout.methods import checked_delta, checked_method
from numeric.holdout.results import Comparison, certified
from numeric.inputs.arguments import TIMEOUT, checked_timeout
from numeric.tables.sources import opened
from theory.errors import InputError


def compare(
    model: Any,
    against: Any,
    *,
    labels: Any = None,
    positive: object = None,
    range: Any = None,
    structure: Any = None,
    dependent_by: Any = None,
    table: Any = None,
    delta: float = 0.05,
    method: str | None = None,
    timeout: float = TIMEOUT,
) -> Comparison:
    """A lower bound on how much better one fixed model is than another, on the same held-out rows.

    `model` and `against` are their losses or, with `labels`, their scores, whose AUCs are compared.
    Say which is which before you see the rows. The rest is as for `loss_bound` and `auc_bound`.

    >>> compare([0] * 100, [0, 1] * 50).beats_other
    True
    """
    method = None if method is None else checked_method(method)
    delta = checked_delta(delta)
    given = {"model": model, "against": against, "labels": labels, "dependent_by": dependent_by}
    rows = opened(table, given)
    if labels is None:
        if positive is not None:
            raise InputError("positive names a label, but there are no labels")
        low, high = samples.checked_range(range)
        first, second = (samples.losses(rows, column, low, high) for column in (model, against))
        if len(first) != len(second):
            raise InputError(f"one model has {len(first)} losses, but the other has {len(second)}")
        seconds = checked_timeout(timeout)
        design, _ = samples.dependence(rows, len(first), structure, dependent_by, seconds, method)
        worse = float(np.maximum(first - second, 0).mean())
        better = float(np.maximum(second - first, 0).mean())
        difference = Difference(design, worse, better, high - low)
        values = [float(first.mean()), float(second.mean())]
    else:
        if range is not None or structure is not None:
            raise InputError("a range and a structure go with losses, not with scores and labels")
        ranking = samples.ranking(rows, labels, positive, dependent_by)
        difference, values = _of_scores(rows, model, against, ranking)
        method = method or ranking.design.methods[0]
    return Comparison(
        **certified(difference, method, delta),
        column=samples.name(model),
        against=samples.name(against),
        measure="loss" if labels is None else "auc",
        value=values[0],
        value_against=values[1],
    )


def _of_scores(
    rows: Any, model: Any, against: Any, ranking: samples.Ranking
) -> tuple[Difference, list[float]]:
    """The difference of the pairs' losses, and the two AUCs."""
    is_positive, groups, design = ranking
    first, second = (samples.scores(rows, column, len(is_positive)) for column in (model, against))
    if groups is None:
        aucs = [auc(scores[is_positive], scores[~is_positive]) for scores in (first, second)]
    else:
        aucs = [auc_across(groups, scores, is_positive) for scores in (first, second)]
    apart = disagreement(first, second, is_positive, groups) / design.examples
    gain = aucs[0] - aucs[1]
    return Difference(design, max(apart - gain, 0) / 2, max(apart + gain, 0) / 2), aucs
