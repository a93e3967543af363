"""The weights with the best certificate that we can find.

It holds for all weights at once, so the search is free.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from numeric.arrays import Floats, Indices
from numeric.arrays.pairs import ramp_total
from numeric.arrays.sorting import ascending
from numeric.inputs.features import Features
from numeric.kernels.linear import LinearKernel, survey
from numeric.training.certificates import GRID, Certificate, Radii, radius_at
from numeric.training.margin import certify
from numeric.training.result import UNIFORM, MarginBound
from numeric.training.scorers import Scorer
from numeric.training.svm import ranking_svm

METHOD = UNIFORM["ranking"]
_PENALTIES = 10.0 ** -np.arange(
    0, 13
)  # Against the mean loss, in units of a pair's mean squared length.
_LEAST_ROWS = 20_000
_ROWS_A_FEATURE = 100
_POLISHING_STEPS = 40


def fitted(features: Features, is_positive: NDArray[np.bool_], delta: float) -> MarginBound:
    numbers = {"delta": delta, **GRID}
    seen = survey(features, is_positive, features.origin())
    sizes = {"n_plus": len(seen.ones), "n_minus": len(seen.others)}
    unscored = Certificate.on(
        METHOD, numbers | sizes, LinearKernel(), {"x_plus": seen.ones, "x_minus": seen.others}
    )
    # More rows than this would hardly turn the weights. The certificate is taken on all of them.
    enough = max(_LEAST_ROWS, _ROWS_A_FEATURE * features.width)
    rows = (np.flatnonzero(side) for side in (is_positive, ~is_positive))
    ones, others = (features[sampled(side, enough)] - seen.origin for side in rows)
    mean_square = unscored.kernel_sum / (len(seen.ones) * len(seen.others))
    direction = _best_direction(ones, others, Radii(unscored), mean_square)
    return certify(METHOD, numbers, Scorer(features, direction), is_positive)


def sampled(rows: Indices, most: int) -> Indices:
    return (
        rows
        if len(rows) <= most
        else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    )


def _best_direction(ones: Floats, others: Floats, radii: Radii, mean_square: float) -> Floats:
    """Ranking SVMs give the starts.

    Their loss is convex but minds outliers, which the ramp does not.
    """

    def rated(weights: Floats) -> tuple[float, int, Floats]:
        direction = weights / np.linalg.norm(weights)
        return *radii.best(ascending(ones @ direction), ascending(others @ direction)), direction

    # Medians differ in the right direction even where a few wild rows mislead every convex loss.
    starts = [np.median(ones, axis=0) - np.median(others, axis=0)]
    weights = np.zeros(ones.shape[1])
    for penalty in _PENALTIES * mean_square if mean_square > 1e-200 else ():
        earlier, weights = (
            weights,
            ranking_svm(ones, others, 1 / (penalty * len(ones) * len(others)), weights),
        )
        starts.append(weights)
        length = np.linalg.norm(weights)
        if length > radius_at(radii.useful) or np.linalg.norm(weights - earlier) <= 1e-3 * length:
            break
    found = [rated(start) for start in starts if 0 < np.linalg.norm(start) < np.inf]
    if not found:
        return np.zeros(ones.shape[1])
    _, k, direction = best = min(found, key=lambda entry: entry[0])
    polished = [
        rated(_polished(ones, others, direction, radius_at(near)))
        for near in (k, k + 1, max(k - 1, 0))
    ]
    return min([best, *polished], key=lambda entry: entry[0])[2]


def _polished(ones: Floats, others: Floats, direction: Floats, radius: float) -> Floats:
    """A local minimum of the ramp loss on the sphere of this radius."""
    pairs = len(ones) * len(others)
    units = 1 / np.sqrt(
        1 + radius**2 * (ones.var(axis=0) + others.var(axis=0))
    )  # In which the curvatures are alike.

    def loss(point: Floats) -> tuple[float, Floats]:
        length = np.linalg.norm(point * units)
        unit = point * units / length
        a, b = ones @ (radius * unit), others @ (radius * unit)
        a_order, b_order = a.argsort(), b.argsort()
        a, b = a[a_order], b[b_order]
        # How many of each point's pairs are on the slope of the ramp.
        a_pairs, b_pairs = np.empty(len(a)), np.empty(len(b))
        a_pairs[a_order] = b.searchsorted(a) - b.searchsorted(a - 1)
        b_pairs[b_order] = a.searchsorted(b + 1, "right") - a.searchsorted(b, "right")
        slope = (b_pairs @ others - a_pairs @ ones) * radius / pairs
        return ramp_total(a, b) / pairs, (slope - unit * (unit @ slope)) * units / length

    options = {"maxiter": _POLISHING_STEPS, "maxfun": 2 * _POLISHING_STEPS, "ftol": 1e-6}
    return np.asarray(
        minimize(loss, direction / units, jac=True, method="L-BFGS-B", options=options).x * units
    )
