"""`auc_bound` and `loss_bound`."""

from typing import Any

import numpy as np

import theory
from numeric.arrays import Floats, Indices
from numeric.holdout.dependence import of_columns, of_structure
from numeric.holdout.groups import Pairs, pairs_across
from numeric.holdout.methods import (
    THEOREMS,
    checked_delta,
    checked_method,
    normal_margin,
    risk_bound,
)
from numeric.holdout.placements import concordance
from numeric.holdout.results import AucBound, LossBound
from numeric.inputs import columns
from numeric.inputs.arguments import TIMEOUT, checked_timeout
from numeric.inputs.labels import positives
from numeric.inputs.structures import require_one_dependence
from numeric.tables.sharing import Shared, shared
from numeric.tables.sources import opened
from theory.errors import InputError

_UNEVEN = (
    "tail-mean needs a cover whose classes all have one size, and none is known for these rows. "
    "On clusters of unequal sizes it fails more often than δ: use kl"
)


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
    default = "tail-mean" if dependent_by is None else "kl"
    method, delta = checked_method(default if method is None else method), checked_delta(delta)
    rows = opened(table, {"y_true": y_true, "y_score": y_score, "dependent_by": dependent_by})
    is_positive = (
        rows.labels(y_true, positive) if isinstance(y_true, str) else positives(y_true, positive)
    )
    scores = (
        rows.scores(y_score) if isinstance(y_score, str) else columns.scores("the score", y_score)
    )
    if len(scores) != len(is_positive):
        raise InputError(f"there are {len(scores)} scores but {len(is_positive)} labels")
    ones = int(np.count_nonzero(is_positive))
    others = len(scores) - ones
    if dependent_by is None:
        auc, variance = concordance(scores, is_positive)
        bipartite = theory.structure(f"bipartite:{ones},{others}")
        pairs, groups = Pairs(bipartite.examples, bipartite.chi, auc), None
    else:
        if method == "tail-mean":
            raise InputError(_UNEVEN)
        numbers = _groups(shared(dependent_by, rows).require_rows(len(scores), "scores"))
        pairs, groups, variance = (
            pairs_across(numbers, scores, is_positive),
            int(numbers.max()) + 1,
            None,
        )
    auc, margin = pairs.auc, None if variance is None else normal_margin(variance, delta / 2)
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
        groups=groups,
        column=_name(y_score),
        auc=auc,
        delong_interval=None
        if margin is None
        else (max(auc - margin, 0.0), min(auc + margin, 1.0)),
    )


def _name(column: Any) -> str | None:
    return column if isinstance(column, str) else None


def _groups(sharing: Shared) -> Indices:
    if (column := sharing.only_column) is None:
        raise InputError("an AUC's rows may be dependent by one column only, such as the patient")
    return column.rank("dense").to_numpy().astype(np.intp) - 1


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

    The rows are independent, unless `structure` names their dependence, as in `"windows:1000,24"`,
    or `dependent_by` holds the columns in which dependent rows share a value: one column, a data
    frame, or a dict of columns. Given a `table`, which is a file, a data frame or a mapping,
    `losses` and `dependent_by` may name its columns. With three columns or more, the search for a
    cover stops after `timeout` seconds.

    >>> round(loss_bound([0, 0, 0, 0, 1] * 100, structure="multiclass:100,6").risk_bound, 4)
    0.3086
    """
    method, delta, timeout = checked_method(method), checked_delta(delta), checked_timeout(timeout)
    require_one_dependence(structure, dependent_by)
    rows = opened(table, {"losses": losses, "dependent_by": dependent_by})
    if isinstance(losses, str):
        values = _checked_losses(rows.values(losses), rows.place)
    else:
        values = _checked_losses(columns.numbers("the loss", losses), columns.row_number)
    if dependent_by is None:
        dependence = of_structure(len(values), structure)
    else:
        dependence = of_columns(
            shared(dependent_by, rows).require_rows(len(values), "losses"), timeout
        )
    if method == "tail-mean" and not dependence.even():
        raise InputError(_UNEVEN)
    empirical = min(float(values.mean()), 1.0)
    return LossBound(
        method=method,
        theorem=THEOREMS[method],
        delta=delta,
        examples=len(values),
        chi=dependence.chi,
        optimal=dependence.optimal,
        column=_name(losses),
        empirical=empirical,
        risk_bound=float(risk_bound(method, empirical, len(values), dependence.chi, delta)),
    )


def _checked_losses(losses: Floats, place: columns.Place) -> Floats:
    if (outside := (losses < 0) | (losses > 1)).any():
        position = int(outside.argmax())
        raise InputError(
            f"the loss is {losses[position]} in {place(position)}, outside [0, 1]: "
            "divide the losses by a limit that was fixed in advance"
        )
    return losses
