import math
import pickle
import tracemalloc
from importlib import resources

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from numeric import margin_bound
from numeric.arrays.pairs import auc, ramp_total
from numeric.arrays.sorting import ascending
from numeric.training.result import terms_at
from tests.support.variants import with_bound
from theory import InputError
from theory.bounds.paper.setting import delta
from theory.bounds.results.catalogue import STATEMENTS
from theory.logic.terms.core import substitute

X, y = np.array([(2, 0), (1, 1), (0, 0), (-1, 1), (1, 0)]), [1, 1, 0, 0, 0]
SCORER = {"weights": [0.5, 0], "radius": 0.5}


def terms(result):
    return result.empirical, result.complexity, result.confidence, result.risk_bound


def test_the_worked_example():
    ranking, classification = (
        margin_bound(X, y, **SCORER),
        margin_bound(X, y, **SCORER, task="classification"),
    )
    assert terms(ranking) == pytest.approx((1 / 3, 1.354006401, 2.880968374, 4.568308108), abs=1e-9)
    assert terms(classification) == pytest.approx(
        (3 / 5, 3 / 5, 1.822084386, 3.022084386), abs=1e-9
    )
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
    near, far = (
        margin_bound(features, labels, **scorer),
        margin_bound(features + 1e9, labels, **scorer),
    )
    assert (*terms(far), far.auc) == pytest.approx((*terms(near), near.auc), abs=1e-9)


def test_blocks_of_rows_add_up():
    features = np.random.default_rng(0).normal(size=(3000, 100))
    ones, others = features[::2], features[1::2]
    squares = (ones**2).sum(1)[:, None] + (others**2).sum(1) - 2 * ones @ others.T
    result = margin_bound(features, np.arange(3000) % 2 == 0, weights=np.zeros(100), radius=1)
    assert result.complexity == pytest.approx(2 * math.sqrt(squares.mean() / 1500), rel=1e-12)


scores = st.lists(
    st.one_of(st.integers(-4, 4).map(lambda k: k / 2), st.floats(-1e18, 1e18)),
    min_size=1,
    max_size=8,
)


@given(ones=scores, others=scores)
def test_pair_statistics_equal_their_definitions(ones, others):
    gaps = np.subtract.outer(ones, others)
    assert ramp_total(np.array(ones), np.array(others)) == pytest.approx(
        np.clip(1 - gaps, 0, 1).sum(), abs=1e-9
    )
    assert auc(np.array(ones), np.array(others)) == pytest.approx((np.sign(gaps).mean() + 1) / 2)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, n: random.normal(size=n),
        lambda random, n: random.integers(-6, 6, n) / 2,
        lambda random, n: random.standard_cauchy(n) ** 3,
        lambda random, n: random.normal(size=n) * (random.random(n) < 0.0005),
    ],
)
def test_pair_statistics_of_many_scores(draw):
    random = np.random.default_rng(0)
    many, few = draw(random, 40_000), draw(random, 50)
    assert np.array_equal(ascending(many), np.sort(many))
    # With each of the few repeated, both sides are long, and the pairs can still be counted.
    for ones, others, gaps in (
        (many, np.tile(few, 700), np.subtract.outer(many, few)),
        (np.tile(few, 700), many, np.subtract.outer(few, many)),
    ):
        assert ramp_total(ones, others) == pytest.approx(
            700 * np.clip(1 - gaps, 0, 1).sum(), rel=1e-12
        )
        assert auc(ones, others) == pytest.approx((np.sign(gaps).mean() + 1) / 2, rel=1e-12)


def test_equal_rows_stay_tied():
    row = np.random.default_rng(0).normal(size=37)
    assert (
        margin_bound(
            np.tile(row, (23, 1)), np.arange(23) < 20, weights=row, task="classification"
        ).auc
        == 0.5
    )


@pytest.mark.parametrize("task", ["ranking", "classification"])
def test_without_a_radius_the_best_of_the_grid_is_taken(task):
    random = np.random.default_rng(1)
    features = random.normal(size=(300, 2)) * 50
    signs = np.sign(features[:, 0] + 10 * random.normal(size=300))
    scores, ones, others = features[:, 0], features[signs > 0], features[signs < 0]
    if task == "ranking":
        margins, m = np.subtract.outer(ones[:, 0], others[:, 0]), min(len(ones), len(others))
        length = math.sqrt(((ones[:, None] - others) ** 2).sum(axis=2).mean())
    else:
        margins, m, length = signs * scores, 300, math.sqrt((features**2).sum(axis=1).mean())

    def at(k):
        radius, share = 2.0 ** (k - 20), 0.05 / ((k + 1) * (k + 2))
        slack = np.clip(1 - radius * margins, 0, 1).mean()
        return slack + 2 * radius * length / math.sqrt(m) + 2 * math.sqrt(
            math.log(1 / share) / (2 * m)
        ), radius

    best, radius = min(map(at, range(40)))
    for weight in (1e-7, 3, 1e9):
        result = margin_bound(features, signs, weights=[weight, 0], task=task)
        assert (result.risk_bound, result.radius, *result.weights) == pytest.approx(
            (best, radius, radius, 0)
        )
    assert result.method == {"ranking": "thm7b-uniform", "classification": "thm7a-uniform"}[task]
    assert result.as_dict()["radius"] == radius
    assert not result.vacuous
    assert margin_bound(features, signs, weights=[0, 0], task=task).empirical == 1


@pytest.mark.parametrize("task", ["ranking", "classification"])
def test_terms_at_another_size_are_those_of_repeated_rows(task):
    repeated = margin_bound(np.tile(X, (9, 1)), y * 9, **SCORER, task=task)
    assert terms_at(margin_bound(X, y, **SCORER, task=task), 9) == pytest.approx(
        terms(repeated)[:3]
    )


@pytest.mark.parametrize("radius", [0.5, None])
def test_the_bound_is_the_statements_own(radius, monkeypatch):
    true = margin_bound(X, y, weights=[0.5, 0], radius=radius)
    changed = with_bound(STATEMENTS[true.method], lambda side: substitute(side, {delta: delta / 2}))
    expected = margin_bound(X, y, weights=[0.5, 0], radius=radius, delta=0.025).risk_bound
    monkeypatch.setitem(STATEMENTS, true.method, changed)
    assert (
        true.risk_bound
        < margin_bound(X, y, weights=[0.5, 0], radius=radius).risk_bound
        == pytest.approx(expected)
    )


def test_a_result_shows_as_mathematics_and_crosses_processes():
    result = margin_bound(X, y, **SCORER)
    assert r"\underbrace{1.3540}_{\text{complexity}}" in result._repr_latex_()
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    "table",
    [
        X.tolist(),
        np.asfortranarray(X, dtype=np.float32),
        scipy.sparse.csr_array(X),
        pd.DataFrame(X, index=[9, 3, 7, 1, 0]).astype({0: "Int64", 1: float}),
        pl.DataFrame({"a": X[:, 0], "b": X[:, 1] == 1}),
    ],
    ids=type,
)
@pytest.mark.parametrize(
    "column", [np.array, pl.Series, lambda values: pd.Series(values, index=[4, 3, 2, 1, 0])]
)
def test_kinds_of_table(table, column):
    assert margin_bound(
        table, column(y), weights=column([0.5, 0.0, 0, 0, 0])[:2], radius=0.5
    ) == margin_bound(X, y, **SCORER)
    gaussian = {"kernel": "gaussian", "gamma": 1}
    dual = [1, 0, -1, 0, 0]
    assert margin_bound(table, column(y), weights=column(dual), **gaussian) == margin_bound(
        X, y, weights=dual, **gaussian
    )


@pytest.mark.parametrize("convert", [np.asarray, np.float32, pd.DataFrame, pl.DataFrame])
def test_a_table_is_neither_copied_nor_changed(convert):
    features = np.random.default_rng(0).normal(size=(20_000, 100)).round(2) + 1000
    table = convert(features.copy())
    margin_bound(X, y, **SCORER)
    tracemalloc.start()
    margin_bound(table, np.arange(20_000) % 2, weights=np.zeros(100), radius=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < features.nbytes / 4
    assert np.allclose(table, features)


def test_features_that_look_standardised_on_these_rows_are_reported():
    raw = np.random.default_rng(0).normal(size=(200, 2))
    labels = np.arange(200) % 2

    def warnings(features):
        return margin_bound(
            pd.DataFrame(features, columns=["age", "dose"]), labels, **SCORER
        ).warnings

    for ddof in (0, 1):
        (warning,) = warnings(((raw - raw.mean(axis=0)) / raw.std(axis=0, ddof=ddof)).round(6))
        assert "'age' has mean 0 and variance 1" in warning
    assert warnings(raw) == warnings((raw - raw[:50].mean(axis=0)) / raw[:50].std(axis=0)) == ()
    assert warnings(np.column_stack((2 * labels - 1, raw[:, 0]))) == ()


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
        ({"weights": None}, "either weights or a fitted model"),
        ({"X": pl.DataFrame({"a": [1, 2, None, 4, 5], "b": y})}, "feature 'a' .* row 2"),
        ({"X": pd.DataFrame({"a": y, "b": pd.array([1, 2, 3, None, 5])})}, "feature 'b' .* row 3"),
        ({"X": pd.DataFrame({"a": y, "b": list("12x45")})}, "feature 'b' is 'x'.* row 2"),
        ({"X": pd.DataFrame({"a": [], "b": []})}, "non-empty table"),
        ({"X": X * 1j}, "real numbers"),
        ({"X": [[1, 2], [3]]}, "rows of one length"),
        ({"radius": 0}, "positive"),
        ({"task": "regression"}, "ranking or classification"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        margin_bound(**{"X": X, "y": y, **SCORER} | change)
