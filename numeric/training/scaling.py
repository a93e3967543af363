"""Choosing and scaling features on the training rows, and paying for it.

Each choice is a kernel. All of them are listed in advance, with shares of δ that add up to 1, so by
the union bound the theorem holds for all at once. A choice is a set of features, and a power of 2
for each but the first, whose scale the radius absorbs.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices
from numeric.evaluation.statements import value_of
from numeric.inputs.features import Features
from numeric.kernels.linear import survey
from numeric.training.result import MarginBound
from numeric.training.scorers import Scorer, doubts
from numeric.training.search import fitted
from theory.bounds.extensions import sharing
from theory.bounds.paper import setting

EXPONENTS = range(-32, 32)
_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_REWEIGHTINGS = 3
_SCOUTED_ROWS = 20_000


def share(chosen: int, width: int) -> float:
    """Of δ, for one choice of `chosen` out of `width` features. It favours few."""
    choices = math.comb(width, chosen) * len(EXPONENTS) ** (chosen - 1)
    parts = {
        setting.delta: 1,
        sharing.d: width,
        setting.k: chosen,
        sharing.count(setting.k): choices,
    }
    return float(value_of(sharing.for_a_choice, parts))


def fitted_with_scales(
    features: Features, is_positive: NDArray[np.bool_], delta: float
) -> MarginBound:
    seen = survey(features, is_positive, features.origin())
    ideal, ranking = _scouted(features, is_positive, delta)
    found: list[MarginBound] = []
    for count in sorted({min(count, len(ranking)) for count in _COUNTS}):
        columns = np.sort(ranking[:count])
        scales = np.zeros(features.width)
        exponents = np.nan_to_num(np.log2(ideal[columns] / ideal[columns[0]]))
        scales[columns] = 2 ** exponents.round().clip(EXPONENTS[0], EXPONENTS[-1])
        scaled = np.vstack([block[:, columns] * scales[columns] for _, block in features.blocks()])
        result = fitted(Features(scaled), is_positive, delta * share(count, features.width))
        weights = scales.copy()
        weights[columns] *= np.array(result.weights)
        note = (
            "To pay for the choice of features and scales, "
            f"the theorem was applied at delta = {result.delta:.3g}."
        )
        warnings = (*doubts(Scorer(features, weights), seen), note)
        found.append(
            replace(
                result,
                delta=delta,
                weights=tuple(weights.tolist()),
                scales=tuple(scales.tolist()),
                warnings=warnings,
            )
        )
        best = min(found, key=lambda bound: bound.risk_bound)
        if result.confidence > best.risk_bound or best not in found[-3:]:
            break
    return best


def _scouted(
    features: Features, is_positive: NDArray[np.bool_], delta: float
) -> tuple[Floats, Indices]:
    """A good scale for each feature, and the useful features, best first.

    For given weights w the complexity is least at the scales √(|w| / spread), where it grows with Σ
    |w| spread. Alternating between weights and scales therefore acts like a lasso.
    """
    sides = (np.flatnonzero(side) for side in (is_positive, ~is_positive))
    rows = np.concatenate([side[:: 1 + len(side) // _SCOUTED_ROWS] for side in sides])
    table = features[rows] - features.origin()
    spreads = np.nan_to_num(table.std(axis=0), nan=np.inf)
    scales = np.where(spreads > 0, 1 / spreads, 0)
    for _ in range(_REWEIGHTINGS):
        weights = (
            abs(np.array(fitted(Features(table * scales), is_positive[rows], delta).weights))
            * scales
        )
        importance = np.nan_to_num(weights * spreads)
        scales = np.where(importance > 0, np.sqrt(importance / importance.max()) / spreads, 0)
    return scales, np.argsort(-importance, kind="stable")[: max(1, np.count_nonzero(importance))]
