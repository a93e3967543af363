"""`auc_bound` and `loss_bound`."""

from collections.abc import Callable
from typing import Any

import numpy as np

import theory
from numeric.arrays import Floats
from numeric.holdout.dependence import TIMEOUT, Dependence, dependence_of, named
from numeric.holdout.methods import THEOREMS, checked_delta, checked_method, normal_margin, risk_bound
from numeric.holdout.placements import concordance
from numeric.holdout.results import AucBound, LossBound
from numeric.inputs import columns
from numeric.inputs.columns import row_number
from numeric.inputs.labels import positives
from theory.errors import InputError


def auc_bound(
    y_true: Any, y_score: Any, *, delta: float = 0.05, method: str = "tail-mean", positive: object = None
) -> AucBound:
    """A lower bound on the AUC of a scorer, from independent examples that played no part in choosing it.

    Positives are meant to score higher; the direction is never flipped.

    >>> round(auc_bound([0, 1] * 100, [0, 1] * 100).auc_lower_bound, 4)
    0.9705
    """
    method, delta = checked_method(method), checked_delta(delta)
    is_positive, scores = positives(y_true, positive), columns.numbers("the score", y_score)
    if len(scores) != len(is_positive):
        raise InputError(f"there are {len(scores)} scores but {len(is_positive)} labels")
    ones = int(np.count_nonzero(is_positive))
    others = len(scores) - ones
    auc, variance = concordance(scores, is_positive)
    pairs = theory.structure(f"bipartite:{ones},{others}")
    margin = None if variance is None else normal_margin(variance, delta / 2)
    return AucBound(
        method=method,
        theorem=THEOREMS[method],
        delta=delta,
        examples=pairs.examples,
        chi=pairs.chi,
        empirical=1 - auc,
        risk_bound=float(risk_bound(method, 1 - auc, pairs.examples, pairs.chi, delta)),
        n_positive=ones,
        n_negative=others,
        auc=auc,
        delong_interval=None if margin is None else (max(auc - margin, 0.0), min(auc + margin, 1.0)),
    )


def loss_bound(
    losses: Any,
    *,
    structure: Any = None,
    dependent_by: Any = None,
    table: Any = None,
    delta: float = 0.05,
    method: str = "kl",
    timeout: float = TIMEOUT,
) -> LossBound:
    """An upper bound on the expected loss of a fixed model, from one loss in [0, 1] for each row.

    The rows are independent, unless `structure` names their dependence, as in `"windows:1000,24"`, or `dependent_by`
    holds the columns in which dependent rows share a value: one column, a data frame, or a dict of columns.
    Given a `table`, both `losses` and `dependent_by` may name its columns, as they do for `cover`.
    With three columns or more, the search for a cover stops after `timeout` seconds.

    >>> round(loss_bound([0, 0, 0, 0, 1] * 100, structure="multiclass:100,6").risk_bound, 4)
    0.3086
    """
    method, delta = checked_method(method), checked_delta(delta)
    values = checked_losses(columns.numbers("the loss", named(table, losses) if isinstance(losses, str) else losses))
    return certified_loss(values, dependence_of(len(values), structure, dependent_by, table, timeout), method, delta)


def checked_losses(losses: Floats, place: Callable[[int], str] = row_number) -> Floats:
    if (outside := (losses < 0) | (losses > 1)).any():
        position = int(outside.argmax())
        raise InputError(
            f"the loss is {losses[position]} in {place(position)}, outside [0, 1]: "
            "divide the losses by a limit that was fixed in advance"
        )
    return losses


def certified_loss(losses: Floats, dependence: Dependence, method: str, delta: float) -> LossBound:
    if method == "tail-mean" and not dependence.even():
        raise InputError(
            "tail-mean needs a cover whose classes all have one size, and none is known for these rows. "
            "On clusters of unequal sizes it fails more often than δ: use kl"
        )
    empirical = min(float(losses.mean()), 1.0)
    return LossBound(
        method=method,
        theorem=THEOREMS[method],
        delta=delta,
        examples=len(losses),
        chi=dependence.chi,
        optimal=dependence.optimal,
        empirical=empirical,
        risk_bound=float(risk_bound(method, empirical, len(losses), dependence.chi, delta)),
    )
