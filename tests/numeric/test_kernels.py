import math
import tracemalloc

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from numeric import margin_bound
from numeric.kernels import blocked
from theory import InputError

X, y = np.array([(2, 0), (1, 1), (0, 0), (-1, 1), (1, 0)]), [1, 1, 0, 0, 0]
SCORER = {"weights": [1, 0, -1, 0, 0], "radius": 1.5}
GAUSSIAN = {"kernel": "gaussian", "gamma": math.log(2)}
GRAM = 0.5 ** ((X[:, None] - X) ** 2).sum(axis=2)


def terms(result):
    return result.empirical, result.complexity, result.confidence, result.risk_bound


@pytest.mark.parametrize(
    "given",
    [{"X": X, **GAUSSIAN}, {"X": X + 1e9, **GAUSSIAN}, {"X": GRAM, "kernel": "precomputed"}],
)
def test_the_worked_example(given):
    ranking, classification = (
        margin_bound(y=y, **given, **SCORER, task=t) for t in ("ranking", "classification")
    )
    assert terms(ranking) == pytest.approx(
        (1921 / 6144, 2.633635350, 2.880968374, 5.827266484), abs=1e-9
    )
    assert terms(classification) == pytest.approx(
        (589 / 1024, 1.341640786, 1.822084386, 3.738920485), abs=1e-9
    )
    assert ranking.auc == 11 / 12
    with pytest.raises(InputError, match=f"norm {math.sqrt(15 / 8):.12g}, which exceeds"):
        margin_bound(y=y, **given, **SCORER | {"radius": 1.369})


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "rbf", "gamma": 0.2}, {"metric": "rbf", "gamma": 0.2}),
        ({"kernel": "gaussian", "gamma": "auto"}, {"metric": "rbf"}),
        (
            {"kernel": "polynomial", "degree": 3, "gamma": 0.5, "coef0": 2},
            {"metric": "poly", "gamma": 0.5, "coef0": 2},
        ),
        ({"kernel": "precomputed"}, {"metric": "laplacian"}),
    ],
)
def test_blocks_of_kernel_values_add_up(ours, theirs):
    random = np.random.default_rng(0)
    rows, labels, weights = (
        random.normal(size=(900, 3)),
        np.arange(900) % 2 == 0,
        random.normal(size=900) / 100,
    )
    gram = pairwise_kernels(rows, **theirs)
    scores, norm = gram @ weights, math.sqrt(weights @ gram @ weights)
    squares = gram.diagonal()[::2, None] + gram.diagonal()[1::2] - 2 * gram[::2, 1::2]
    table = gram if ours["kernel"] == "precomputed" else rows
    result = margin_bound(table, labels, weights=weights, **ours)
    gaps = np.subtract.outer(scores[::2], scores[1::2]) * result.radius / norm
    assert result.empirical == pytest.approx(np.clip(1 - gaps, 0, 1).mean(), rel=1e-9)
    assert result.complexity == pytest.approx(
        2 * result.radius * math.sqrt(squares.mean() / 450), rel=1e-9
    )
    result = margin_bound(
        table, labels, weights=weights, radius=norm, task="classification", **ours
    )
    assert result.complexity == pytest.approx(2 * norm * math.sqrt(gram.trace()) / 900, rel=1e-9)


def test_the_polynomial_kernel_measures_distance_in_its_own_space():
    result = margin_bound(
        [11, 10], [1, 0], weights=[0, 0], radius=1, kernel="polynomial", degree=2, coef0=0
    )
    assert result.complexity == 42


def test_gaussian_kernels_keep_their_digits_at_extreme_widths():
    wide = margin_bound(X, y, weights=np.zeros(5), radius=1e10, kernel="gaussian", gamma=0.5e-20)
    assert wide.complexity == pytest.approx(margin_bound(X, y, weights=[0, 0], radius=1).complexity)
    far = np.vstack((X, [1e9, 1e9]))
    narrow = margin_bound(
        far, [*y, 0], weights=[1, 0, -1, 0, 0, 0], radius=1.5, task="classification", **GAUSSIAN
    )
    assert narrow.empirical == pytest.approx((5 * 589 / 1024 + 1) / 6)


def test_cancellation_never_hides_a_norm():
    # The true norm is 1.4, but the kernel's values all round to 1.
    with pytest.raises(InputError, match="exceeds the radius"):
        margin_bound(
            [0, 1e-10], [1, 0], weights=[1e10, -1e10], radius=1, kernel="gaussian", gamma=1
        )


def test_the_matrix_is_never_formed():
    rows = np.random.default_rng(0).normal(size=(3000, 3))
    margin_bound(X, y, **GAUSSIAN, **SCORER)
    tracemalloc.start()
    margin_bound(rows, rows[:, 0] > 0, weights=rows[:, 0], **GAUSSIAN)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 10


def test_a_negative_eigenvalue_is_found_beyond_the_blocks_that_are_factorised(monkeypatch):
    monkeypatch.setattr(blocked, "FULLY_CHECKED", 50)
    rows = np.random.default_rng(0).normal(size=(200, 3))
    gram, given = (
        pairwise_kernels(rows, metric="rbf"),
        {"weights": np.zeros(200), "kernel": "precomputed"},
    )
    assert (
        "fixed before" in margin_bound(gram.astype(np.float32), rows[:, 0] > 0, **given).warnings[0]
    )
    gram[:50, 150:] = gram[150:, :50] = -0.5
    with pytest.raises(InputError, match="negative eigenvalue"):
        margin_bound(gram, rows[:, 0] > 0, **given)


def test_a_gamma_computed_from_these_rows_is_reported():
    (warning,) = margin_bound(X, y, **SCORER, kernel="gaussian", gamma=1 / (2 * X.var())).warnings
    assert 'gamma="scale"' in warning
    assert margin_bound(X, y, **SCORER, **GAUSSIAN).warnings == ()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"gamma": "scale"}, "fits the kernel to the same data.*true risk is 1"),
        ({"gamma": None}, "needs gamma"),
        ({"gamma": -1}, "gamma must be positive"),
        ({"gamma": "wide"}, "gamma must be a finite number"),
        ({"degree": 2}, "gaussian kernel takes no degree"),
        ({"kernel": None}, "linear kernel takes no gamma"),
        ({"kernel": "sigmoid"}, "must be one of"),
        ({"kernel": np.dot}, "must be one of"),
        ({"kernel": "polynomial"}, "needs a whole degree"),
        ({"kernel": "polynomial", "degree": 1.5}, "needs a whole degree"),
        ({"kernel": "polynomial", "degree": 2, "coef0": -1}, "not positive semidefinite"),
        ({"kernel": "polynomial", "degree": 100, "X": X * 1e9}, "not a finite number"),
        ({"weights": [1, 0]}, "each of the 5 rows"),
        ({"X": np.where(X == -1, np.nan, X)}, "feature 0 .* row 3"),
        (
            {"X": np.ones(200_000), "y": np.arange(200_000) % 2, "weights": np.ones(200_000)},
            "the limit is",
        ),
    ],
)
def test_bad_kernels_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        margin_bound(**{"X": X, "y": y, **GAUSSIAN, **SCORER} | change)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (X, "square matrix, not 5 × 2"),
        (np.triu(GRAM), r"not symmetric: see entry \(0, 1\)"),
        (1 - GRAM, r"not positive semidefinite: see entry \(0, 1\)"),
        (-np.eye(5), "negative eigenvalue"),
        (1.5 * np.eye(5) - 0.5, "negative eigenvalue"),
    ],
)
def test_bad_matrices_are_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        margin_bound(matrix, y, kernel="precomputed", **SCORER)
