"""The scorer inside a fitted scikit-learn model.

Whatever was fitted to the data, other than weights, is refused.

scikit-learn is optional, so it is imported only once a model has been given.
"""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.inputs.columns import as_array
from numeric.inputs.features import Features, require_same_length
from numeric.inputs.labels import positives
from numeric.kernels.blocked import WHY_FIXED, Precomputed, kernel_named
from numeric.training.scorers import Scorer
from theory.errors import InputError

_KERNEL_PARAMETERS = {"kernel", "gamma", "degree", "coef0", "fit_intercept"}
_KERNELS = {"rbf": ("gamma",), "poly": ("gamma", "degree", "coef0"), "precomputed": ()}
# Fitting these looks at nothing but the number of columns.
_BLIND = {
    "PolynomialFeatures",
    "Normalizer",
    "Binarizer",
    "RBFSampler",
    "SkewedChi2Sampler",
    "AdditiveChi2Sampler",
}
_SPOT_CHECKS = 50


def read_model(model: Any, X: Any, y: Any, positive: object) -> tuple[Scorer, NDArray[np.bool_]]:
    """The score for the positive class, on X as the last step sees it; and the positive rows."""
    if not hasattr(model, "get_params") or isinstance(model, type):
        raise InputError(
            f"model must be a fitted scikit-learn estimator, not {type(model).__name__}"
        )
    model, X = _last_step(model, X, y)
    features = Features(X)
    is_positive, direction = _labels(model, y, positive)
    require_same_length(features, is_positive)
    scorer = _scorer(model, features, direction)
    _require_same_scores(model, scorer, direction)
    return scorer, is_positive


def _name(estimator: Any) -> str:
    return type(estimator).__name__


def _last_step(model: Any, X: Any, y: Any) -> tuple[Any, Any]:
    if _name(model) == "FrozenEstimator":
        return _last_step(model.estimator, X, y)
    if hasattr(model, "best_estimator_"):
        _require_search_over_weights(model)
        return _last_step(model.best_estimator_, X, y)
    if _name(model) != "Pipeline":
        return model, X
    for _, step in model.steps[:-1]:
        X = _transformed(step, X, y)
    return _last_step(model.steps[-1][1], X, y)


def _require_search_over_weights(search: Any) -> None:
    """A penalty only picks a scorer from the ball. Anything else that was tuned picks the ball."""
    last, prefix = search.best_estimator_, ""
    while _name(last) == "Pipeline":
        prefix, last = f"{prefix}{last.steps[-1][0]}__", last.steps[-1][1]
    tried = search.cv_results_["params"]
    for key in sorted({key for candidate in tried for key in candidate}):
        own = key.removeprefix(prefix)
        if not key.startswith(prefix) or own in _KERNEL_PARAMETERS or "__" in own:
            if len({repr(candidate.get(key)) for candidate in tried}) > 1:
                raise InputError(
                    f"{_name(search)} chose {key} on the same data. "
                    f"{WHY_FIXED} If its {len(tried)} candidates were "
                    f"listed in advance, pass best_estimator_ with delta divided by {len(tried)}."
                )


def _transformed(step: Any, X: Any, y: Any) -> Any:
    if step is None or (isinstance(step, str) and step == "passthrough"):
        return X
    if _name(step) == "Pipeline":
        for _, part in step.steps:
            X = _transformed(part, X, y)
        return X
    is_frozen = _name(step) == "FrozenEstimator"
    inner = step.estimator if is_frozen else step
    is_blind = _name(inner) in _BLIND and not isinstance(getattr(inner, "gamma", None), str)
    if _name(step) == "FunctionTransformer":
        raise InputError(
            f"a FunctionTransformer may hold numbers taken from the same data. {WHY_FIXED} "
            "If it holds none, wrap it in sklearn.frozen.FrozenEstimator."
        )
    if not (is_blind or is_frozen):
        raise InputError(
            f"the pipeline's {_name(step)} is fitted along with the model, to the same data. "
            f"{WHY_FIXED} "
            "Fit it on other rows, and wrap it in sklearn.frozen.FrozenEstimator."
        )
    try:
        result = step.transform(X)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"the pipeline's {_name(inner)} cannot transform X: {error}") from None
    if not is_blind and not _is_row_by_row(step, X, result):
        raise InputError(
            f"what the {_name(inner)} makes of a row depends on other rows of the same data. "
            f"{WHY_FIXED}"
        )
    if not is_blind and _was_fitted_on(inner, X, y, result):
        raise InputError(
            f"the frozen {_name(inner)} was fitted to the same data. "
            f"{WHY_FIXED} Fit it on other rows."
        )
    return result


def _is_row_by_row(step: Any, X: Any, result: Any) -> bool:
    from sklearn.utils import _safe_indexing

    some = np.arange(min(_SPOT_CHECKS, np.shape(result)[0] // 2 + 1))
    return np.allclose(
        Features(step.transform(_safe_indexing(X, some)))[:],
        Features(_safe_indexing(result, some))[:],
        equal_nan=True,
    )


def _was_fitted_on(step: Any, X: Any, y: Any, result: Any) -> bool:
    """Whether a fit to these rows gives the same transformation, and a fit to half does not."""
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing

    expected = Features(result)
    spots = np.linspace(0, len(expected) - 1, _SPOT_CHECKS).astype(int)

    def agrees(rows: Any) -> bool:
        try:
            refitted = clone(step).fit(_safe_indexing(X, rows), as_array("the labels", y)[rows])
            again = Features(refitted.transform(_safe_indexing(X, spots)))[:]
        except (ValueError, IndexError):
            return False
        return again.shape[1] == expected.width and np.allclose(
            again, expected[spots], rtol=1e-9, atol=1e-12
        )

    rows = np.arange(len(expected))
    has_seen_as_many = np.max(getattr(step, "n_samples_seen_", len(rows))) == len(rows)
    return has_seen_as_many and agrees(rows) and not (agrees(rows[::2]) and agrees(rows[1::2]))


def _labels(model: Any, y: Any, positive: object) -> tuple[NDArray[np.bool_], int]:
    """Which rows are positive, and -1 if the model's decision function is for the other class."""
    classes = getattr(model, "classes_", None)
    if classes is None:
        return positives(y, positive), 1
    if len(classes) != 2:
        raise InputError(f"the model must tell two classes apart, not {len(classes)}")
    first, second = np.asarray(classes).tolist()
    try:
        is_second = positives(y, second)
        if (positives(y, first) == is_second).any():
            raise InputError("the labels have a third class, or those two are one label")
    except InputError as error:
        raise InputError(f"the model's classes are {first!r} and {second!r}, but {error}") from None
    is_positive = is_second if positive is None else positives(y, positive)
    return is_positive, 1 if is_positive[0] == is_second[0] else -1


def _scorer(model: Any, features: Features, direction: int) -> Scorer:
    kernel = _kernel_of(model)
    if not hasattr(model, "n_features_in_"):
        raise InputError(f"the {_name(model)} is not fitted")
    if not (hasattr(model, "coef_") if kernel is None else hasattr(model, "support_")):
        raise InputError(
            f"the model must be linear or a support vector machine, and a {_name(model)} is neither"
        )
    if model.n_features_in_ != features.width:
        raise InputError(
            f"the model was fitted on {model.n_features_in_} columns, but X has {features.width}"
        )
    fitted_names = list(getattr(model, "feature_names_in_", []))
    if features.names and fitted_names and fitted_names != features.names:
        raise InputError(
            f"the model was fitted on the columns {fitted_names[:20]}, "
            f"but X has {features.names[:20]}"
        )
    weights = direction * _dense(model.coef_ if kernel is None else model.dual_coef_).ravel()
    if kernel is None and len(weights) != features.width:
        raise InputError(f"the model must have one output, not {len(weights) // features.width}")
    offset = direction * float(np.ravel(getattr(model, "intercept_", 0))[0])
    intercept = offset if getattr(model, "fit_intercept", True) else None
    if kernel is None:
        return Scorer(features, weights, intercept=intercept)
    on_rows = kernel_named(features, **kernel)
    centres = model.support_ if isinstance(on_rows, Precomputed) else _dense(model.support_vectors_)
    return Scorer(features, weights, on_rows, centres, intercept)


def _kernel_of(model: Any) -> Mapping[str, Any] | None:
    """The arguments of `kernel_named`, unless the model is linear."""
    name = getattr(model, "kernel", "linear") if hasattr(model, "support_") else "linear"
    if callable(name):
        raise InputError(
            "the model's kernel is a function: "
            'fit it on the matrix of values, with kernel="precomputed"'
        )
    if name == "linear":
        return None
    if name not in _KERNELS:
        raise InputError(
            f"the {name} kernel is not positive semidefinite, so the theorems do not hold for it"
        )
    given = {
        key: getattr(model, key) if key in _KERNELS[name] else None
        for key in ("gamma", "degree", "coef0")
    }
    return {"name": name, **given}


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=float)


def _require_same_scores(model: Any, scorer: Scorer, direction: int) -> None:
    """Coefficients do not make a model linear, and its parameters may have changed since."""
    rows = np.linspace(0, len(scorer.features) - 1, _SPOT_CHECKS).astype(int)
    some = scorer.features[rows]
    if not np.isfinite(some).all():
        scorer.features.require_finite()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About the names of the columns, which have been compared.
        theirs = direction * np.ravel(getattr(model, "decision_function", model.predict)(some))
    ours = scorer.expanded(rows)
    if not np.allclose(
        ours + (scorer.intercept or 0), theirs, rtol=1e-6, atol=1e-6 * abs(ours).max()
    ):
        raise InputError(
            f"the scores of this {_name(model)} are not those that its coefficients and kernel give"
        )
