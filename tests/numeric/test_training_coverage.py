"""No training-set certificate fails more often than δ.

Every bound here is below 1, so any could fail; and each test shows that a bound with a term missing
does.
"""

import math

import numpy as np
import pytest
from scipy.stats import binom, norm
from sklearn.svm import SVC

from numeric import fit_ranker, margin_bound

DELTA = 0.2


@pytest.mark.parametrize("radius", [1, None])
@pytest.mark.parametrize("task", ["ranking", "classification"])
def test_every_sample_of_a_small_case(task, radius):
    """A positive is at 1 or, with chance `risk`, at 0; a negative is at 0 (ranking) or is a
    positive's mirror image.
    """
    count, labels = 100, np.arange(200 if task == "ranking" else 100) % 2
    results = []
    for errors in range(count + 1):
        is_right = np.arange(count) >= errors
        x = np.repeat(is_right, 2) * labels if task == "ranking" else is_right * (2 * labels - 1)
        results.append(margin_bound(x, labels, weights=1, radius=radius, task=task, delta=DELTA))
    bounds, bare = np.array([(result.risk_bound, result.empirical) for result in results]).T
    for risk in np.linspace(0.02, 0.98, 49):
        chances = binom.pmf(np.arange(count + 1), count, risk)
        assert chances @ (bounds < risk) <= DELTA
        if risk < 0.25:
            assert chances @ (bounds < 1) > 0.99
            assert chances @ (bare < risk) > DELTA


def assert_covers(results, risks):
    bounds = np.array([result.risk_bound for result in results])
    assert (bounds < 1).all()
    assert np.mean(bounds < risks) <= DELTA
    assert (
        np.mean([1 - result.auc < risk for result, risk in zip(results, risks, strict=True)])
        > 2 * DELTA
    )


@pytest.mark.parametrize("rescale", [False, True])
def test_a_fitted_ranker(rescale):
    random, labels, shift = (
        np.random.default_rng(0),
        np.arange(1200) % 2,
        np.append([2, 1], np.zeros(18)),
    )
    samples = (
        random.normal(size=(1200, 20)) + np.outer(labels, shift)
        for _ in range(6 if rescale else 25)
    )
    results = [fit_ranker(X, labels, delta=DELTA, rescale=rescale) for X in samples]
    risks = [
        norm.sf(shift @ result.weights / math.sqrt(2) / math.hypot(*result.weights))
        for result in results
    ]
    assert_covers(results, risks)


def test_a_fitted_machine():
    """The classes are spread over 40 points, so the true risk is a finite sum."""
    random, points = np.random.default_rng(0), np.linspace(-3, 3, 40)[:, None]
    ones, others = (
        weights / weights.sum()
        for weights in (np.exp(sign * 2 * np.cos(points[:, 0])) for sign in (1, -1))
    )
    labels, results, risks = np.repeat([1, 0], 500), [], []
    for _ in range(20):
        X = np.vstack([random.choice(points, 500, p=chances) for chances in (ones, others)])
        model = SVC(gamma=0.5).fit(X, labels)
        scores = model.decision_function(points)
        results.append(margin_bound(X, labels, model=model, delta=DELTA))
        risks.append(ones @ (scores[:, None] <= scores) @ others)
    assert_covers(results, risks)


def test_the_complexity_term_is_needed():
    """A kernel that tells all points apart ranks any sample perfectly, and ties all fresh pairs:
    the risk is 1.
    """
    labels = np.arange(400) % 2
    result = margin_bound(
        np.arange(400), labels, weights=2 * labels - 1, radius=20, kernel="gaussian", gamma=1e3
    )
    assert result.empirical + result.confidence < 0.3
    assert result.vacuous


def test_a_kernel_chosen_after_the_data_gives_a_false_certificate():
    """This is why they are refused. The kernel is 0 off the sample, so the true risk is 1."""
    labels = np.repeat([1, -1], 100)
    result = margin_bound(
        np.outer(labels, labels), labels, weights=labels / 400, radius=0.5, kernel="precomputed"
    )
    assert result.risk_bound == pytest.approx(0.607, abs=5e-4)
    assert "only if the precomputed kernel was fixed before" in result.warnings[0]
