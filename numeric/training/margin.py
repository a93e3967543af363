"""Theorem 7 on the rows that a scorer was trained on."""

import math
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.arrays.pairs import auc
from numeric.arrays.sorting import ascending
from numeric.arrays.threads import one_thread
from numeric.evaluation.api import finite, require_in_range
from numeric.inputs.alignment import has_index, require_aligned, require_same_order
from numeric.inputs.features import Features, require_same_length
from numeric.inputs.labels import positives
from numeric.kernels.blocked import (
    KernelName,
    Precomputed,
    checked_radius,
    kernel_named,
    require_affordable,
)
from numeric.kernels.linear import LinearKernel, survey
from numeric.training.certificates import GRID, Certificate, Radii, radius_at
from numeric.training.estimators import read_model
from numeric.training.result import PRINTED, UNIFORM, MarginBound, task_of
from numeric.training.scorers import Scorer, doubts, weighted
from theory.bounds.results.values import exact
from theory.errors import InputError

_ROUNDING = 1e-10  # Weights such as (0.6, 0.8) have norm 1 only nearly.


def margin_bound(
    X: Any,
    y: Any,
    *,
    weights: Any = None,
    model: Any = None,
    radius: float | None = None,
    kernel: KernelName | None = None,
    gamma: float | None = None,
    degree: int | None = None,
    coef0: float | None = None,
    task: Literal["ranking", "classification"] = "ranking",
    delta: float = 0.05,
    positive: object = None,
) -> MarginBound:
    """Bounds the risk of a scorer that may have been trained on the rows of X, with the labels y.

    The scorer is a fitted scikit-learn `model`; or ⟨weights, x⟩; or with a `kernel`, Σᵢ weightsᵢ
    K(Xᵢ, x). The rows must be i.i.d., and the features and the kernel fixed before they were seen.
    So must `radius`, a limit on the scorer's norm. Without one, the best is chosen, and the
    theorem's uniform version pays for that.
    """
    if not isinstance(task, str) or task not in PRINTED:
        raise InputError(f"task must be ranking or classification, not {task!r}")
    method = (UNIFORM if radius is None else PRINTED)[task]
    numbers = {"delta": checked_delta(method, delta)} | (
        GRID if radius is None else {"B": checked_radius(radius)}
    )
    if (weights is None) == (model is None):
        raise InputError("give either weights or a fitted model; fit_ranker trains one")
    require_aligned({"X": X, "y": y})
    _require_same_labels(X, weights, kernel)
    if model is None:
        features, is_positive = Features(X), positives(y, positive)
        scorer = weighted(features, weights, kernel_named(features, kernel, gamma, degree, coef0))
    elif any(value is not None for value in (kernel, gamma, degree, coef0)):
        raise InputError("a model brings its own kernel: leave out kernel, gamma, degree and coef0")
    else:
        scorer, is_positive = read_model(model, X, y, positive)
    require_same_length(scorer.features, is_positive)
    with nullcontext() if scorer.kernel is None else one_thread():
        return certify(method, numbers, scorer, is_positive)


def _require_same_labels(X: Any, weights: Any, kernel: KernelName | None) -> None:
    """Weights go with the features, or with the rows; a kernel's matrix has the rows both ways."""
    if kernel not in (None, "linear"):
        require_aligned({"X": X, "weights": weights})
    elif has_index(weights) and (has_index(X) or hasattr(X, "get_columns")):
        names = getattr(X, "columns", ())
        require_same_order("the columns of X and the index of weights", names, weights.index)
    if kernel == "precomputed" and has_index(X):
        require_same_order("the rows and columns of X", X.index, getattr(X, "columns", ()))


def checked_delta(method: str, delta: float) -> float:
    require_in_range(method, "delta", value := exact("delta", delta))
    return float(value)


@np.errstate(all="ignore")
def certify(
    method: str, numbers: dict[str, float], scorer: Scorer, is_positive: NDArray[np.bool_]
) -> MarginBound:
    ranks, count = task_of(method) == "ranking", int(np.count_nonzero(is_positive))
    intercept = None if ranks else scorer.intercept  # It cancels in a pair.
    if scorer.centres is not None:
        rows, centres = len(is_positive), len(scorer.centres)
        require_affordable(centres * (rows + centres) + ranks * count * (rows - count))
    scores, kernel, points, warnings = _measured(scorer, is_positive, ranks)
    norm = finite(method, math.hypot(scorer.norm(), intercept or 0))
    if norm > numbers.get("B", math.inf) * (1 + _ROUNDING):
        counting = ", counting its intercept" if intercept else ""
        raise InputError(
            f"the scorer has norm {norm:.12g}{counting}, "
            f"which exceeds the radius B = {numbers['B']:.12g}"
        )
    finite(method, scores.max() - scores.min())
    ones, others = (ascending(scores.compress(side)) for side in (is_positive, ~is_positive))
    if ranks:
        del scores
        sizes, observed = (
            {"n_plus": count, "n_minus": len(others)},
            {"x_plus": ones, "x_minus": others},
        )
    else:
        scores += intercept or 0
        sizes, observed = {"n": len(scores)}, {"x": scores, "y": np.where(is_positive, 1.0, -1.0)}
    certificate = Certificate.on(
        method, numbers | sizes, kernel if intercept is None else _PlusOne(kernel), points
    )
    if "B" in numbers:
        radius, factor = numbers["B"], 1.0
    else:
        sides = (ones, others) if ranks else (ascending(observed["x"] * observed["y"]), np.zeros(1))
        _, k = Radii(certificate).best(*(side / (norm or 1) for side in sides))
        certificate, radius, factor = certificate.at(k=k), radius_at(k), radius_at(k) / (norm or 1)
    certificate = certificate.scored(observed, factor)
    return MarginBound(
        method=method,
        delta=numbers["delta"],
        n_positive=len(ones),
        n_negative=len(others),
        auc=auc(ones, others),
        **certificate.terms._asdict(),
        risk_bound=certificate.bound,
        radius=radius,
        weights=tuple((factor * scorer.weights).tolist()) if scorer.kernel is None else None,
        warnings=warnings,
        _certificate=certificate,
    )


def _measured(
    scorer: Scorer, is_positive: NDArray[np.bool_], ranks: bool
) -> tuple[Floats, Any, dict[str, Any], tuple[str, ...]]:
    """The scores, the kernel, the points in the form that it takes, and the warnings."""
    features, kernel = scorer.features, scorer.kernel
    if kernel is None:
        origin = features.origin() if ranks else np.zeros(features.width)
        seen = survey(features, is_positive, origin, scorer.weights)
        moments = (
            {"x_plus": seen.ones, "x_minus": seen.others}
            if ranks
            else {"x": seen.ones + seen.others}
        )
        return seen.scores, LinearKernel(), moments, doubts(scorer, seen)
    surveyed = (
        None
        if isinstance(kernel, Precomputed)
        else survey(features, is_positive, features.origin())
    )
    rows = np.arange(len(features))
    points = {"x_plus": rows[is_positive], "x_minus": rows[~is_positive]} if ranks else {"x": rows}
    return scorer.expanded(rows), kernel, points, doubts(scorer, surveyed)


@dataclass(frozen=True)
class _PlusOne:
    """The kernel K + 1, in whose space h + b has the squared norm ‖h‖² + b²."""

    kernel: Any

    def trace(self, points: Any) -> float:
        return float(self.kernel.trace(points)) + len(points)
