import math
from importlib import resources

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.svm import LinearSVC

from numeric import fit_ranker, margin_bound
from numeric.training import scaling, svm
from theory import InputError


@pytest.fixture(scope="module")
def flights():
    with resources.as_file(resources.files("numeric") / "data" / "flights.csv") as path:
        return pl.read_csv(path)


def noisy(count, scales, seed=0):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, len(scales)))
    return rows * scales, rows[:, 0] + rows[:, 1] + random.normal(size=count) / 2 > 0


@pytest.mark.parametrize("C", [1e-4, 0.1, 10])
@pytest.mark.parametrize("widest_hessian", [0, 300])
def test_the_ranking_svm_is_linearsvc_on_the_pairs(C, widest_hessian, monkeypatch):
    monkeypatch.setattr(svm, "_WIDEST_HESSIAN", widest_hessian)
    X, y = noisy(70, [1, 2, 0.1, 5])
    X = X.round()  # For ties.
    pairs = (X[y, None] - X[~y]).reshape(-1, 4)
    signs = np.resize([1, -1], len(pairs))
    model = LinearSVC(C=C, fit_intercept=False, dual=False, tol=1e-12).fit(
        pairs * signs[:, None], signs
    )
    assert svm.ranking_svm(X[y], X[~y], C) == pytest.approx(model.coef_[0], abs=1e-4)


def test_the_flights(flights):
    result = fit_ranker(flights["delay"], flights["late"])
    assert (result.method, result.weights, result.radius) == ("thm7b-uniform", (1 / 16,), 1 / 16)
    assert result.risk_bound == pytest.approx(0.3421387255, abs=1e-9)
    assert fit_ranker(-flights["delay"], flights["late"]).weights == (-1 / 16,)


@pytest.mark.parametrize("wild", [0, 20])
def test_no_direction_has_a_much_better_certificate(wild):
    X, y = noisy(2000, [1, 3])
    X[:wild] *= [-15, 1]
    result = fit_ranker(X, y)
    angles = np.linspace(0, math.pi / 2, 40)
    best = min(margin_bound(X, y, weights=[math.cos(a), math.sin(a)]).risk_bound for a in angles)
    assert result.risk_bound < best + 1e-4 < 0.8
    assert margin_bound(X, y, weights=result.weights).risk_bound == pytest.approx(
        result.risk_bound, abs=1e-12
    )


def test_offsets_frames_and_repeated_columns_change_nothing():
    X, y = noisy(1000, [1, 1, 1])
    expected = fit_ranker(X, y).risk_bound
    for table in (
        X + 1e9,
        pd.DataFrame(X),
        pl.DataFrame(X),
        np.tile(X, 4) / 2,
        np.column_stack((X, np.ones(1000))),
    ):
        assert fit_ranker(table, y).risk_bound == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("rescale", [False, True])
@pytest.mark.parametrize(
    "X", [np.ones((4, 2)), np.eye(4), np.eye(4) * 1e-200, np.eye(4) * 1e100, np.eye(4, 400)]
)
def test_hopeless_data_gives_a_vacuous_bound(X, rescale):
    assert fit_ranker(X, [0, 1, 0, 1], rescale=rescale).vacuous


def test_rescaling_rescues_features_in_unlike_units(flights):
    assert not fit_ranker(flights["delay", "distance"], flights["late"]).beats_chance
    result = fit_ranker(flights["delay", "distance"], flights["late"], rescale=True)
    assert (result.weights, result.scales, result.beats_chance) == ((1 / 16, 0), (1, 0), True)


def test_rescaling_is_the_theorem_at_a_share_of_delta():
    X, y = noisy(6000, [1e-3, 1e3, 1e5])
    result = fit_ranker(X, y, rescale=True, delta=0.1)
    (first, second, noise), weights = result.scales, np.array(result.weights[:2])
    assert (first, noise, math.log2(second) in scaling.EXPONENTS) == (1, 0, True)
    share = (4 / 3) * (1 / 6) / 3 / 64
    again = margin_bound(
        X[:, :2] * [1, second], y, weights=weights / [1, second], delta=0.1 * share
    )
    assert (result.risk_bound, result.delta) == (pytest.approx(again.risk_bound), 0.1)
    assert result.risk_bound < 0.4
    assert "applied at delta = 0.000116" in result.warnings[0]


@pytest.mark.parametrize("width", [1, 2, 7, 40])
def test_the_shares_of_all_choices_add_up_to_one(width):
    choices = {
        r: math.comb(width, r) * len(scaling.EXPONENTS) ** (r - 1) for r in range(1, width + 1)
    }
    assert sum(count * scaling.share(r, width) for r, count in choices.items()) == pytest.approx(1)


@pytest.mark.parametrize("rescale", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 0}, "delta = 0 is out of range"),
        ({"y": [1, 1, 1]}, "one class only"),
        ({"y": [1, 0]}, "3 rows of features but 2 labels"),
        ({"X": [1, None, 3]}, "missing in row 1"),
        ({"X": [1e200, 0, -1e200]}, "too large"),
    ],
)
def test_bad_input_is_refused(change, message, rescale):
    with pytest.raises(InputError, match=message):
        fit_ranker(**{"X": [1, 2, 3], "y": [0, 1, 1]} | change, rescale=rescale)
