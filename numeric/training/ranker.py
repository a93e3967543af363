"""A linear ranker, trained without forming the pairs, and certified on the rows that trained it."""

from typing import Any

import numpy as np

from numeric.arrays.threads import one_thread
from numeric.inputs.alignment import require_aligned
from numeric.inputs.features import Features, require_same_length
from numeric.inputs.labels import positives
from numeric.training.margin import checked_delta
from numeric.training.result import MarginBound
from numeric.training.scaling import fitted_with_scales
from numeric.training.search import METHOD, fitted


@one_thread()
@np.errstate(all="ignore")
def fit_ranker(
    X: Any, y: Any, *, delta: float = 0.05, positive: object = None, rescale: bool = False
) -> MarginBound:
    """Trains x ↦ ⟨weights, x⟩ to rank the positives first, and bounds its risk by `thm7b-uniform`.

    The rows must be i.i.d., and the features, with any scaling of them, fixed before the rows were
    seen. With `rescale`, features are also chosen and scaled to suit the rows, and the bound pays
    for that choice.
    """
    delta = checked_delta(METHOD, delta)
    require_aligned({"X": X, "y": y})
    features, is_positive = Features(X), positives(y, positive)
    require_same_length(features, is_positive)
    return (fitted_with_scales if rescale else fitted)(features, is_positive, delta)
