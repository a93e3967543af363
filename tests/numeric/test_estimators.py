import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import (
    LogisticRegression,
    PoissonRegressor,
    Ridge,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    PolynomialFeatures,
    RobustScaler,
    StandardScaler,
)
from sklearn.svm import SVC, SVR, LinearSVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

from numeric import margin_bound
from theory import InputError

random = np.random.default_rng(0)
X, OTHER_ROWS = random.normal(size=(2, 120, 3))
y = (X[:, 0] + random.normal(size=120) / 2 > 0.4).astype(int)
SAME_DATA = "same data.*fixed before the data are seen"


def terms(result):
    return result.empirical, result.complexity, result.confidence, result.auc


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearSVC(),
        LinearSVC(fit_intercept=False),
        SGDClassifier(random_state=0),
        RidgeClassifier(),
        Ridge(),
        LinearDiscriminantAnalysis(),
        SVC(kernel="linear"),
    ],
    ids=str,
)
def test_a_linear_model_is_its_weights_and_a_constant_feature(model):
    weights = np.ravel(model.fit(X, y).coef_)
    assert margin_bound(X, y, model=model) == margin_bound(X, y, weights=weights)
    table = X
    if getattr(model, "fit_intercept", True):
        table, weights = np.column_stack((X, np.ones(120))), np.append(weights, model.intercept_)
    for radius in (None, 100):
        given = {"task": "classification", "radius": radius}
        expected = margin_bound(table, y, weights=weights, **given)
        assert terms(margin_bound(X, y, model=model, **given)) == pytest.approx(terms(expected))


@pytest.mark.parametrize(
    "model",
    [
        SVC(gamma=0.5),
        SVC(gamma="auto"),
        NuSVC(gamma=2),
        SVC(kernel="poly", gamma=0.5, coef0=1),
        SVR(gamma=1),
    ],
    ids=str,
)
def test_a_machine_is_judged_by_its_own_scores(model):
    scores = getattr(model.fit(X, y), "decision_function", model.predict)(X)
    ranking = margin_bound(X, y, model=model, radius=50)
    assert ranking.auc == pytest.approx(roc_auc_score(y, scores))
    assert ranking.empirical == pytest.approx(
        np.clip(1 - scores[y == 1, None] + scores[y == 0], 0, 1).mean()
    )
    classification = margin_bound(X, y, model=model, radius=50, task="classification")
    assert classification.empirical == pytest.approx(np.clip(1 - (2 * y - 1) * scores, 0, 1).mean())


def test_an_intercept_counts_in_the_norm_and_the_kernel():
    model = SVC(gamma=0.5).fit(X, y)
    (dual,), (offset,) = model.dual_coef_, model.intercept_
    norm = math.sqrt(dual @ rbf_kernel(model.support_vectors_, gamma=0.5) @ dual)
    margin_bound(X, y, model=model, radius=norm)
    with pytest.raises(InputError, match="counting its intercept"):
        margin_bound(X, y, model=model, radius=norm, task="classification")
    radius = math.hypot(norm, offset)
    result = margin_bound(X, y, model=model, radius=radius, task="classification")
    assert result.complexity == pytest.approx(2 * radius * math.sqrt(2 / 120))


def test_one_machine_in_many_forms():
    expected, gram = margin_bound(X, y, model=SVC(gamma=0.5).fit(X, y)), rbf_kernel(X, gamma=0.5)
    frames = [
        frame({"a": X[:, 0], "b": X[:, 1], "c": X[:, 2]}) for frame in (pd.DataFrame, pl.DataFrame)
    ]
    for table, model in (
        (gram, SVC(kernel="precomputed")),
        *((table, SVC(gamma=0.5)) for table in (*frames, scipy.sparse.csr_matrix(X))),
    ):
        assert terms(margin_bound(table, y, model=model.fit(table, y))) == pytest.approx(
            terms(expected), rel=1e-6
        )


@pytest.mark.parametrize("task", ["ranking", "classification"])
def test_a_classifier_knows_its_classes(task):
    words = np.where(y, "late", "on time")
    model = LogisticRegression().fit(X, words)
    expected = margin_bound(X, y, model=LogisticRegression().fit(X, y), task=task)
    late, default = (
        margin_bound(X, words, model=model, positive=label, task=task) for label in ("late", None)
    )
    assert terms(late) == pytest.approx(terms(expected)) == terms(default)
    assert (late.n_positive, default.n_positive) == (y.sum(), 120 - y.sum())


@pytest.mark.parametrize(
    "step",
    [
        PolynomialFeatures(),
        RBFSampler(gamma=0.5, random_state=0),
        FrozenEstimator(FunctionTransformer(np.tanh)),
        FrozenEstimator(StandardScaler().fit(OTHER_ROWS)),
        FrozenEstimator(PCA(2).fit(OTHER_ROWS)),
    ],
    ids=str,
)
def test_steps_that_never_saw_these_rows_are_accepted(step):
    pipeline = make_pipeline(step, "passthrough", LogisticRegression()).fit(X, y)
    assert margin_bound(X, y, model=pipeline) == margin_bound(
        step.transform(X), y, model=pipeline[-1]
    )


def test_a_search_may_choose_a_penalty():
    search = GridSearchCV(
        make_pipeline(PolynomialFeatures(), SVC()), {"svc__C": [1, 9], "svc__gamma": [0.5]}, cv=2
    )
    assert margin_bound(X, y, model=search.fit(X, y)) == margin_bound(
        X, y, model=search.best_estimator_
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SVC(), SAME_DATA),
        (SVC(kernel="poly"), SAME_DATA),
        (make_pipeline(StandardScaler(), LinearSVC()), "StandardScaler .*" + SAME_DATA),
        (make_pipeline(make_pipeline(MinMaxScaler()), SVC(gamma=1)), SAME_DATA),
        (make_pipeline(PolynomialFeatures(), make_pipeline(PCA(), LinearSVC())), SAME_DATA),
        (make_pipeline(RBFSampler(gamma="scale"), LinearSVC()), SAME_DATA),
        (
            make_pipeline(FunctionTransformer(lambda X: X / X.std(axis=0)), LinearSVC()),
            "FunctionTransformer",
        ),
        (
            make_pipeline(
                FrozenEstimator(FunctionTransformer(lambda X: X / X.std(axis=0))), LinearSVC()
            ),
            "other rows",
        ),
        (make_pipeline(FrozenEstimator(StandardScaler().fit(X)), LinearSVC()), SAME_DATA),
        (make_pipeline(FrozenEstimator(MinMaxScaler().fit(X[::-1])), LinearSVC()), SAME_DATA),
        (make_pipeline(FrozenEstimator(RobustScaler().fit(X)), LinearSVC()), SAME_DATA),
        (FrozenEstimator(make_pipeline(StandardScaler(), LinearSVC()).fit(X, y)), SAME_DATA),
        (GridSearchCV(SVC(), {"gamma": [0.1, 1]}, cv=2), "chose gamma .*divided by 2"),
        (
            GridSearchCV(
                make_pipeline(PolynomialFeatures(), LinearSVC()),
                {"polynomialfeatures__degree": [1, 2]},
                cv=2,
            ),
            SAME_DATA,
        ),
        (SVC(kernel="sigmoid", gamma=1), "not positive semidefinite"),
        (SVC(kernel="poly", gamma=1, coef0=-1), "not positive semidefinite"),
        (SVC(kernel=rbf_kernel), "precomputed"),
        (DecisionTreeClassifier(), "DecisionTreeClassifier is neither"),
        (PoissonRegressor(), "not those that its coefficients"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_models_outside_the_theorem_are_refused_with_the_reason(model, message):
    with pytest.raises(InputError, match=message):
        margin_bound(X, y, model=model.fit(X, y))


FRAME = pd.DataFrame(X, columns=list("abc"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": LinearSVC()}, "not fitted"),
        ({"model": GridSearchCV(LinearSVC(), {})}, "not fitted"),
        ({"model": LinearSVC}, "must be a fitted"),
        ({"model": [1, 2, 3]}, "must be a fitted"),
        ({"model": None, "weights": LinearSVC()}, "as model="),
        ({"model": LinearSVC().fit(X, np.arange(120) % 3)}, "two classes apart, not 3"),
        ({"model": Ridge().fit(X, X)}, "one output"),
        ({"model": SVC().fit(X, y).set_params(gamma=5)}, "not those that its coefficients"),
        ({"gamma": 1}, "brings its own kernel"),
        ({"X": X[:, :2]}, "fitted on 3 columns, but X has 2"),
        ({"X": FRAME[["c", "b", "a"]]}, "fitted on the columns"),
        ({"X": np.where(X > 2, np.nan, X)}, "missing"),
        ({"y": y + 1}, "model's classes are 0 and 1"),
        ({"y": y[:9]}, "120 rows of features but 9 labels"),
    ],
)
def test_a_model_that_does_not_match_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        margin_bound(**{"X": FRAME, "y": y, "model": LinearSVC().fit(FRAME, y)} | change)
