import math
from importlib import resources

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric import margin_bound
from numeric.pairs import auc, ramp_total
from theory import InputError

X, y = np.array([(2, 0), (1, 1), (0, 0), (-1, 1), (1, 0)]), [1, 1, 0, 0, 0]
SCORER = {"weights": [0.5, 0], "radius": 0.5}


def terms(result):
    return result.empirical, result.complexity, result.confidence, result.risk_bound


def test_the_worked_example():
    ranking, classification = margin_bound(X, y, **SCORER), margin_bound(X, y, **SCORER, task="classification")
    assert terms(ranking) == pytest.approx((1 / 3, 1.354006401, 2.880968374, 4.568308108), abs=1e-9)
    assert terms(classification) == pytest.approx((3 / 5, 3 / 5, 1.822084386, 3.022084386), abs=1e-9)
    assert (ranking.auc, ranking.n_positive, ranking.n_negative) == (11 / 12, 2, 3)
    assert ranking.vacuous
    assert ranking.beats_chance is False
    assert "auc_lower_bound" not in classification.as_dict()


def test_the_flights():
    with resources.as_file(resources.files("numeric") / "data" / "flights.csv") as path:
        delay, _, late = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    result = margin_bound(delay, late, weights=0.08, radius=0.08)
    assert result.risk_bound == pytest.approx(0.3458764557, abs=1e-10)
    assert result.beats_chance
    assert not result.vacuous


@given(seed=st.integers(0, 2**32))
def test_ranking_is_unchanged_by_a_huge_offset(seed):
    random = np.random.default_rng(seed)
    features, labels = random.integers(-20, 20, (60, 3)), np.arange(60) % 3 == 0
    scorer = {"weights": random.uniform(-0.1, 0.1, 3), "radius": 0.2}
    near, far = margin_bound(features, labels, **scorer), margin_bound(features + 1e9, labels, **scorer)
    assert (*terms(far), far.auc) == pytest.approx((*terms(near), near.auc), abs=1e-9)


def test_blocks_of_rows_add_up():
    features = np.random.default_rng(0).normal(size=(3000, 100))
    ones, others = features[::2], features[1::2]
    squares = (ones**2).sum(1)[:, None] + (others**2).sum(1) - 2 * ones @ others.T
    result = margin_bound(features, np.arange(3000) % 2 == 0, weights=np.zeros(100), radius=1)
    assert result.complexity == pytest.approx(2 * math.sqrt(squares.mean() / 1500), rel=1e-12)


scores = st.lists(st.one_of(st.integers(-4, 4).map(lambda k: k / 2), st.floats(-1e18, 1e18)), min_size=1, max_size=8)


@given(ones=scores, others=scores)
def test_pair_statistics_equal_their_definitions(ones, others):
    gaps = np.subtract.outer(ones, others)
    assert ramp_total(np.array(ones), np.array(others)) == pytest.approx(np.clip(1 - gaps, 0, 1).sum(), abs=1e-9)
    assert auc(np.array(ones), np.array(others)) == pytest.approx((np.sign(gaps).mean() + 1) / 2)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([1, 1, -1, -1, -1], None),
        ([True, True, False, False, False], None),
        ([1.0, 1.0, 0.0, 0.0, 0.0], None),
        (["TRUE", "true ", "False", "false", "false"], None),
        (["late", "Late", "early", "early", "early"], "late"),
        ([2, 2, 5, 5, 5], 2),
    ],
)
def test_spellings_of_labels(labels, positive):
    assert margin_bound(X, labels, **SCORER, positive=positive) == margin_bound(X, y, **SCORER)


def test_weights_on_the_sphere_are_inside_the_ball():
    assert margin_bound(X, y, weights=[0.06, 0.08], radius=0.1).n_positive == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 1}, "delta = 1 is out of range"),
        ({"y": [1] * 5}, "one class only"),
        ({"y": [1, 1, 0, None, 0]}, "missing in row 3"),
        ({"y": [1, 1, 0, 0, math.nan]}, "missing in row 4"),
        ({"y": [1, 1, 0, 0, 2]}, "two values.*row 4"),
        ({"y": [1, 1, 2, 2, 2]}, "say which is positive"),
        ({"positive": "yes"}, "does not occur"),
        ({"y": [1, 0]}, "5 rows of features but 2 labels"),
        ({"X": np.where(X == -1, np.inf, X)}, "feature 0 .* row 3"),
        ({"X": np.ma.masked_equal(X, -1)}, "feature 0 .* row 3"),
        ({"X": X * 1e200}, "not a finite number|gives"),
        ({"X": [["a", "b"]] * 5}, "feature 0 is 'a', not a finite number, in row 0"),
        ({"weights": [0.5, 0.001]}, "exceeds the radius"),
        ({"weights": [0.5]}, "one weight for each"),
        ({"weights": [math.nan, 0]}, "finite"),
        ({"radius": 0}, "positive"),
        ({"task": "regression"}, "ranking or classification"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        margin_bound(**{"X": X, "y": y, **SCORER} | change)
