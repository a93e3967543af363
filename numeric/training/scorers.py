"""The function that a margin bound is about, and signs that its features were fitted too."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from numeric.arrays import Floats, Indices
from numeric.inputs.features import Features
from numeric.kernels.blocked import (
    FULLY_CHECKED,
    WHY_FIXED,
    Gaussian,
    Kernel,
    Points,
    Polynomial,
    Precomputed,
    pieces,
)
from numeric.kernels.linear import Survey
from theory.errors import InputError

_COINCIDENCE = 1e-6  # A sample's mean and variance both come this close to 0 and 1 only by design.


@dataclass(frozen=True, eq=False)
class Scorer:
    """⟨weights, x⟩ if there is no kernel, and otherwise Σₐ weightsₐ K(centresₐ, x)."""

    features: Features
    weights: Floats
    kernel: Kernel | None = None
    centres: Points | None = None
    intercept: float | None = None
    """None if the class of scorers has none."""

    def expanded(self, rows: Indices) -> Floats:
        """The scores of some rows, without the intercept."""
        if self.kernel is None or self.centres is None:
            return self.features[rows] @ self.weights
        points = (self.kernel.at(rows[piece]) for piece in pieces(len(rows)))
        return np.concatenate(
            [self.kernel.expansion(some, self.centres, self.weights) for some in points]
        )

    def norm(self) -> float:
        """Without the intercept.

        A kernel's is rounded up by as much as cancellation can have hidden.
        """
        if self.kernel is None or self.centres is None:
            return math.hypot(*self.weights)
        largest = abs(self.weights) @ np.sqrt(abs(self.kernel.diagonal(self.centres)))
        squared = self.weights @ self.kernel.expansion(self.centres, self.centres, self.weights)
        squared += 4 * np.finfo(float).eps * largest**2
        if squared < 0:
            raise InputError(
                "the kernel is not positive semidefinite: the scorer's squared norm is negative"
            )
        return math.sqrt(squared)


def weighted(features: Features, values: Any, kernel: Kernel | None) -> Scorer:
    """A weight for each feature, or with a kernel for each row."""
    if hasattr(values, "get_params"):
        raise InputError("the weights must be numbers: pass a scikit-learn estimator as model=")
    count, each = (
        (features.width, "features")
        if kernel is None
        else (len(features), "rows, as there is a kernel")
    )
    try:
        if np.iscomplexobj(values) or np.ma.is_masked(values):
            raise ValueError("some are complex or missing")
        weights = np.atleast_1d(np.squeeze(np.asarray(values, dtype=float)))
    except (TypeError, ValueError) as error:
        raise InputError(f"the weights must be real numbers: {error}") from None
    if weights.shape != (count,):
        raise InputError(
            f"there must be one weight for each of the {count} {each}, not shape {weights.shape}"
        )
    if not (usable := np.isfinite(weights)).all():
        raise InputError(
            "the weights must be finite, "
            f"but weight {usable.argmin()} is {weights[usable.argmin()]}"
        )
    if kernel is None:
        return Scorer(features, weights)
    centres = np.flatnonzero(weights)
    return Scorer(features, weights[centres], kernel, kernel.at(centres))


@np.errstate(all="ignore")
def doubts(scorer: Scorer, seen: Survey | None) -> tuple[str, ...]:
    """Numbers do not tell how they were made, so what only looks fitted is not refused."""
    features, kernel, count = scorer.features, scorer.kernel, len(scorer.features)
    if isinstance(kernel, Precomputed) or seen is None:
        fixed = (
            "The bound holds only if the precomputed kernel was fixed before these rows were seen."
        )
        partly = (
            f"Past {FULLY_CHECKED:,} rows, "
            "the check that it is positive semidefinite can miss a fault."
        )
        return (fixed, partly) if count > FULLY_CHECKED else (fixed,)
    moments = seen.ones + seen.others
    means, variances = (
        seen.origin + moments.total / count,
        moments.squares / count - (moments.total / count) ** 2,
    )
    is_unit = (
        np.minimum(abs(variances - 1), abs(variances * count / (count - 1) - 1)) < _COINCIDENCE
    )
    # A balanced column of ±1 has these moments by nature.
    is_standard = is_unit & (abs(means) < _COINCIDENCE) & (features[:100] % 1 != 0).any(axis=0)
    found = []
    if is_standard.any():
        name = features.name(int(is_standard.argmax()))
        found.append(
            f"On these rows {name} has mean 0 and variance 1, "
            "so it seems to be standardised on them."
        )
    if isinstance(kernel, Gaussian | Polynomial) and not found:
        if abs(kernel.gamma * features.width * (variances.mean() + means.var()) - 1) < 1e-12:
            found.append('gamma is the very number that gamma="scale" gives on these rows.')
    return tuple(
        f"{sign} If it was fitted to them, this bound does not hold. {WHY_FIXED}" for sign in found
    )
