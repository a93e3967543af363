"""`auc_bound` and `loss_bound`."""

from typing import Any

import numpy as np

from numeric.holdout import samples
from numeric.holdout.evidence import MeanLoss
from numeric.holdout.groups import auc_across
from numeric.holdout.methods import checked_delta, checked_method, normal_margin
from numeric.holdout.placements import concordance
from numeric.holdout.results import AucBound, LossBound, certified
from numeric.inputs.arguments import TIMEOUT, checked_timeout
from numeric.tables.sources import opened


def auc_bound(
    y_true: Any,
    y_score: Any,
    *,
    dependent_by: Any = None,
    table: Any = None,
    delta: float = 0.05,
    method: str | None = None,
    positive: object = None,
) -> AucBound:
    """A lower bound on the AUC of a scorer, from examples that played no part in choosing it.

    Positives are meant to score higher; the direction is never flipped. The rows are independent,
    unless `dependent_by` is a column that groups them, as by patient. `method` is by default
    `tail-mean`, or `kl` for groups. Given a `table`, which is a file, a data frame or a mapping,
    the three columns may be given by name.

    >>> round(auc_bound([0, 1] * 100, [0, 1] * 100).auc_lower_bound, 4)
    0.9705
    """
    method = None if method is None else checked_method(method)
    delta = checked_delta(delta)
    rows = opened(table, {"y_true": y_true, "y_score": y_score, "dependent_by": dependent_by})
    is_positive, groups, design = samples.ranking(rows, y_true, positive, dependent_by)
    scores = samples.scores(rows, y_score, len(is_positive))
    interval = None
    if groups is None:
        auc, variance = concordance(scores, is_positive)
        if variance is not None:
            margin = normal_margin(variance, delta / 2)
            interval = (max(auc - margin, 0.0), min(auc + margin, 1.0))
    else:
        auc = auc_across(groups, scores, is_positive)
    ones = int(np.count_nonzero(is_positive))
    return AucBound(
        **certified(MeanLoss(design, 1 - auc), method or design.methods[0], delta),
        column=samples.name(y_score),
        n_positive=ones,
        n_negative=len(scores) - ones,
        groups=None if groups is None else int(groups.max()) + 1,
        auc=auc,
        delong_interval=interval,
    )


def loss_bound(
    losses: Any,
    *,
    structure: Any = None,
    dependent_by: Any = None,
    table: Any = None,
    delta: float = 0.05,
    method: str | None = None,
    timeout: float = TIMEOUT,
    range: Any = None,
) -> LossBound:
    """An upper bound on the expected loss of a fixed model, from one loss for each row.

    The losses lie in `range`, two numbers that were fixed in advance, or else in [0, 1]. `method`
    is by default `kl`, or `hoeffding` where clusters of unequal sizes make that the tighter.

    The rows are independent, unless `structure` names their dependence, as in `"windows:1000,24"`,
    or `dependent_by` holds the columns in which dependent rows share a value: one column, a data
    frame, or a dict of columns. Given a `table`, which is a file, a data frame or a mapping,
    `losses` and `dependent_by` may name its columns. With three columns or more, the search for a
    cover stops after `timeout` seconds.

    >>> round(loss_bound([0, 0, 0, 0, 1] * 100, structure="multiclass:100,6").risk_bound, 4)
    0.3086
    """
    method = None if method is None else checked_method(method)
    delta = checked_delta(delta)
    timeout = checked_timeout(timeout)
    low, high = samples.checked_range(range)
    rows = opened(table, {"losses": losses, "dependent_by": dependent_by})
    values = samples.losses(rows, losses, low, high)
    design, optimal = samples.dependence(
        rows, len(values), structure, dependent_by, timeout, method
    )
    mean = MeanLoss(design, min(max(float(values.mean()), low), high), low, high)
    return LossBound(
        **certified(mean, method, delta),
        column=samples.name(losses),
        optimal=optimal,
        range=(low, high),
    )
