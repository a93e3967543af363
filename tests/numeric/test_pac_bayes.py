"""The PAC-Bayes certificate of a fitted ranker."""

import math
from importlib import resources

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

import numeric
from numeric.training import pac_bayes
from tests.support.cli import fracbound
from theory import InputError


def fitted(X, y, **options):
    return numeric.fit_ranker(X, y, method="pac-bayes", **options)


def test_the_flights(tmp_path):
    flights = resources.files("numeric") / "data" / "flights.csv"
    command = ["bound", flights, "--label", "late", "--features", "delay", "--fit"]
    command += ["--method", "pac-bayes"]
    found = fracbound(*command, "--json", "--latex", "--plot", tmp_path / "p.svg").json
    assert (found["weights"], found["ranker"]) == ([1], "deterministic")
    assert found["auc_lower_bound"] > 0.86
    assert "PAC-Bayes" in found["latex"]
    assert "about this very ranker" in " ".join(fracbound(*command).out.split())


@pytest.mark.parametrize("width", [1, 3, 40])
def test_the_prior_has_mass_one(width):
    mass = sum(
        math.comb(width, used)
        * form.values**used
        * math.exp(-pac_bayes.divergence(width, used, form))
        for used in range(1, width + 1)
        for form in pac_bayes.FORMATS
    )
    assert mass == pytest.approx(1)


def test_the_bound_is_the_theorem_for_a_ranker_that_the_prior_can_draw():
    random = np.random.default_rng(0)
    y = np.arange(3000) < 1000
    X = (random.normal(size=(3000, 4)) + np.outer(y, [1, -1, 0, 0])) * [1, 1e6, 1, 0]
    result = fitted(X, y, delta=0.1)
    weights = np.array(result.weights)
    assert np.sign(weights).tolist() == [1, -1, 0, 0]
    assert result.auc == pytest.approx(roc_auc_score(y, X @ weights))
    assert result.auc == pytest.approx(stats.norm.cdf(1), abs=0.01)
    forms = [f for f in pac_bayes.FORMATS if pac_bayes.divergence(4, 2, f) == result.divergence]
    sizes = [set(2 ** -(np.arange(form.values // 2) / form.steps)) for form in forms]
    assert any(set(abs(weights[:2])) <= drawn for drawn in sizes)
    q, p = result.empirical, result.risk_bound
    assert special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p) == pytest.approx(
        (result.divergence + math.log(1001 / 0.1)) / 1000
    )


def test_it_holds_where_a_held_out_bound_on_the_same_rows_fails():
    random = np.random.default_rng(0)
    y = np.arange(60) < 30
    X = random.normal(size=(60, 60))
    X[y, 0] += 1
    result = fitted(X, y, delta=0.5)
    weights = np.array(result.weights)
    truth = stats.norm.cdf(weights[0] / np.linalg.norm(weights) / 2**0.5)
    assert result.auc_lower_bound < truth
    overfit = np.linalg.lstsq(X, y - 0.5)[0]
    assert numeric.auc_bound(y, X @ overfit).auc_lower_bound > stats.norm.cdf(2**-0.5)


@pytest.mark.parametrize("X", [np.zeros((4, 2)), [[1e300, 1], [-1e300, 1], [1e-300, 2], [0, 3]]])
def test_degenerate_features_certify_nothing(X):
    assert not fitted(X, [1, 0, 1, 0]).beats_chance


def test_options_that_do_not_go_with_it():
    with pytest.raises(InputError, match="leave out rescale"):
        fitted([1, 2], [0, 1], rescale=True)
    with pytest.raises(InputError, match="method is pac-bayes"):
        numeric.fit_ranker([1, 2], [0, 1], method="kl")
    with pytest.raises(InputError, match="goes with --fit"):
        numeric.auc_bound([0, 1], [1, 2], method="pac-bayes")
