"""A linear ranker, trained without forming the pairs, and certified on the rows that trained it."""

from typing import Any, overload

import numpy as np

from numeric.arrays.threads import one_thread
from numeric.inputs.alignment import require_aligned
from numeric.inputs.features import Features, require_same_length
from numeric.inputs.labels import positives
from numeric.training.margin import checked_delta
from numeric.training.pac_bayes import PacBayesBound, fitted_by_pac_bayes
from numeric.training.result import MarginBound
from numeric.training.scaling import fitted_with_scales
from numeric.training.search import METHOD, fitted
from theory.errors import InputError


@overload
def fit_ranker(
    X: Any,
    y: Any,
    *,
    delta: float = ...,
    positive: object = ...,
    rescale: bool = ...,
    method: None = ...,
) -> MarginBound: ...
@overload
def fit_ranker(
    X: Any, y: Any, *, delta: float = ..., positive: object = ..., rescale: bool = ..., method: str
) -> PacBayesBound: ...
def fit_ranker(
    X: Any,
    y: Any,
    *,
    delta: float = 0.05,
    positive: object = None,
    rescale: bool = False,
    method: str | None = None,
) -> MarginBound | PacBayesBound:
    """Trains x ↦ ⟨weights, x⟩ to rank the positives first, and bounds its risk by `thm7b-uniform`.

    The rows must be i.i.d., and the features, with any scaling of them, fixed before the rows were
    seen. With `rescale`, features are also chosen and scaled to suit the rows, and the bound pays
    for that choice. `method="pac-bayes"` takes the PAC-Bayes theorem instead, which is far tighter
    where few features matter, and always chooses them and their scales.
    """
    if method not in (None, "pac-bayes"):
        raise InputError(
            f"on training rows the method is pac-bayes, or none for Theorem 7, not {method!r:.60}"
        )
    if method and rescale:
        raise InputError(
            "pac-bayes chooses the features and their scales anyway: leave out rescale"
        )
    delta = checked_delta(METHOD, delta)
    require_aligned({"X": X, "y": y})
    features, is_positive = Features(X), positives(y, positive)
    require_same_length(features, is_positive)
    with one_thread(), np.errstate(all="ignore"):
        if method:
            return fitted_by_pac_bayes(features, is_positive, delta)
        if rescale:
            return fitted_with_scales(features, is_positive, delta)
        return fitted(features, is_positive, delta)
