"""Theorem 7 on data, for a linear scorer."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

import theory
from numeric.evaluation import evaluator, finite
from numeric.labels import positives, row_number
from numeric.linear import LinearKernel, LinearScorer, Points
from numeric.pairs import Floats, auc
from theory.errors import InputError
from theory.results.values import exact

_METHODS = {"ranking": "thm7b", "classification": "thm7a"}
_ROUNDING = 1e-12  # Weights such as (0.6, 0.8) have norm 1 only up to this.


@dataclass(frozen=True, kw_only=True)
class MarginBound:
    """An upper bound on risk that holds with probability at least ``1 - delta``. It is never clipped."""

    method: str
    """The id of the result that was evaluated."""
    delta: float
    n_positive: int
    n_negative: int
    auc: float
    """Of the scores on this sample. A tie counts one half here, but is a full error in the risk."""
    empirical: float
    """The mean ramp loss."""
    complexity: float
    confidence: float
    risk_bound: float
    """On the chance of misranking a fresh pair, or of misclassifying a fresh example."""

    @property
    def vacuous(self) -> bool:
        """Whether a loss in [0, 1] would satisfy the bound anyway."""
        return self.risk_bound >= 1

    @property
    def auc_lower_bound(self) -> float | None:
        """On the population's AUC. None for classification."""
        return 1 - self.risk_bound if self.method == _METHODS["ranking"] else None

    @property
    def beats_chance(self) -> bool | None:
        """Whether the AUC is certified to exceed ½. None for classification."""
        return None if self.auc_lower_bound is None else self.auc_lower_bound > 0.5

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound bound --json` prints."""
        derived = {name: getattr(self, name) for name in ("vacuous", "auc_lower_bound", "beats_chance")}
        return asdict(self) | {name: value for name, value in derived.items() if value is not None}


def margin_bound(
    X: Any,
    y: Any,
    *,
    weights: Any,
    radius: float,
    task: Literal["ranking", "classification"] = "ranking",
    delta: float = 0.05,
    positive: object = None,
) -> MarginBound:
    """Theorem 7 for the scorer x ↦ ⟨weights, x⟩, on the rows of X with the labels y.

    The rows must be i.i.d., and the radius and the features fixed before they were seen. The weights may
    depend on them. Ranking takes O(n log n) time and O(n) memory.
    """
    if task not in _METHODS:
        raise InputError(f"task must be ranking or classification, not {task!r}")
    method, matrix, is_positive = _METHODS[task], _features(X), positives(y, positive)
    if len(matrix) != len(is_positive):
        raise InputError(f"there are {len(matrix)} rows of features but {len(is_positive)} labels")
    scorer = LinearScorer(_weights(weights, matrix.shape[1], radius))
    # Ranking sees only differences. Measuring from a typical row keeps their digits at any offset.
    typical = np.quantile(matrix[:: max(1, len(matrix) // 1000)], 0.5, axis=0, method="lower")
    ones, others = (Points(matrix, np.flatnonzero(side), typical) for side in (is_positive, ~is_positive))
    if task == "ranking":
        data = {"n_plus": len(ones), "n_minus": len(others), "x_plus": ones, "x_minus": others}
    else:
        everything = Points(matrix, np.arange(len(matrix)), np.zeros_like(typical))
        data = {"n": len(matrix), "x": everything, "y": np.where(is_positive, 1.0, -1.0)}
    value = evaluator(method, data | {"h": scorer, "K": LinearKernel(), "B": radius, "delta": delta})
    result = theory.theorem(method)
    risk_bound = finite(method, value(result.bound))
    empirical, complexity, confidence = map(value, result.terms)
    return MarginBound(
        method=method,
        delta=float(exact("delta", delta)),
        n_positive=len(ones),
        n_negative=len(others),
        auc=auc(scorer.of_all(ones), scorer.of_all(others)),
        empirical=empirical,
        complexity=complexity,
        confidence=confidence,
        risk_bound=risk_bound,
    )


def _numbers(name: str, values: Any) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise ValueError("some are complex")
        return np.asarray(np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} must be real numbers: {error}") from None


def _features(values: Any) -> Floats:
    matrix = _numbers("features", values)
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"the features must be a non-empty table, not an array of shape {matrix.shape}")
    if not (np.isfinite(matrix.min()) and np.isfinite(matrix.max())):
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(f"feature {column} is missing or not finite in {row_number(row)}")
    return matrix


def _weights(values: Any, count: int, radius: float) -> Floats:
    weights, limit = np.atleast_1d(_numbers("weights", values)), float(exact("radius", radius))
    if weights.shape != (count,):
        raise InputError(f"there must be one weight for each of the {count} features, not shape {weights.shape}")
    if not np.isfinite(weights).all():
        raise InputError(f"the weights must be finite, not {weights.tolist()}")
    if limit <= 0:
        raise InputError(f"the radius must be positive, not {radius}")
    if (norm := math.hypot(*weights)) > limit * (1 + _ROUNDING):
        raise InputError(f"the weights have norm {norm:.12g}, which exceeds the radius B = {radius}")
    return weights
