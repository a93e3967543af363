"""The held-out bounds against plain computations, and against published values."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.metrics import roc_auc_score

import numeric
import theory
from numeric.evaluation.binomial import tail_mean
from numeric.holdout.evidence import Design
from numeric.holdout.methods import THEOREMS
from numeric.holdout.placements import concordance
from theory import InputError


def lowest_fraction_mean(m, p, delta):
    outcomes = np.arange(m + 1)
    shares = np.diff(np.minimum(stats.binom.cdf(outcomes, m, p), delta), prepend=0)
    return shares @ outcomes / m / delta


def plain_bound(method, r, m, delta):
    if method == "hoeffding":
        return r + math.sqrt(-math.log(delta) / 2 / m)
    if r in (0, 1):
        return 1 if r else 1 - delta ** (1 / m)
    excess = {
        "kl": lambda p: stats.entropy([r, 1 - r], [p, 1 - p]) + math.log(delta) / m,
        "tail-mean": lambda p: lowest_fraction_mean(m, p, delta) - r,
    }[method]
    return optimize.brentq(excess, r, 1 - 1e-15, xtol=1e-13) if excess(1 - 1e-15) > 0 else 1


@pytest.mark.parametrize(
    ("r", "expected"),
    [(0, (0.029513050, 0.029513050, 0.122387342)), (0.1, (0.174295810, 0.188829338, 0.222387342))],
)
def test_reference_values(r, expected):
    for (method, id), value in zip(THEOREMS.items(), expected, strict=True):
        assert numeric.loss_bound([r] * 100, method=method).risk_bound == pytest.approx(
            value, abs=1e-9
        )
        sizes = dict(m=100) if method == "tail-mean" else dict(N=300, chi=3)
        assert numeric.evaluate(id, r_hat=r, delta=0.05, **sizes) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize(
    "values", [dict(r_hat=1.5, m=10), dict(r_hat=0.5, m=2.5), dict(r_hat=0.5, m=0)]
)
def test_evaluate_refuses_values_out_of_range(values):
    with pytest.raises(InputError, match="out of range"):
        numeric.evaluate("tail-mean", delta=0.05, **values)


@given(
    st.lists(st.integers(0, 6), min_size=1, max_size=30),
    st.lists(st.integers(-2, 4), min_size=1, max_size=30),
    st.sampled_from([0.9, 0.5, 0.05, 1e-6]),
)
def test_auc_bounds_equal_the_plain_ones_and_are_nested(ones, others, delta):
    losses = [Fraction(1 + (a < b) - (a > b), 2) for a in ones for b in others]
    r, m, bounds = float(sum(losses) / len(losses)), min(len(ones), len(others)), []
    for method in THEOREMS:
        result = numeric.auc_bound(
            [1] * len(ones) + [0] * len(others), ones + others, method=method, delta=delta
        )
        assert (result.empirical, result.effective_size) == (pytest.approx(r, abs=1e-15), m)
        assert result.risk_bound == pytest.approx(plain_bound(method, r, m, delta), abs=1e-9)
        bounds.append(result.risk_bound)
    assert np.diff(bounds).min() >= -1e-12


@pytest.mark.parametrize(
    ("r", "m", "delta"), [(0.3, 50_000, 0.05), (1e-4, 50_000, 1e-12), (0.999, 3000, 1e-100)]
)
def test_tail_mean_at_large_sizes(r, m, delta):
    assert Design(m, 1).limit("tail-mean", r, delta) == pytest.approx(
        plain_bound("tail-mean", r, m, delta), abs=1e-10
    )


@given(st.integers(1, 25), st.floats(0, 1), st.sampled_from([0.99, 0.5, 0.05, 1e-9]))
def test_the_fast_tail_mean_is_the_maximum_that_defines_it(m, p, delta):
    mass = [math.comb(m, s) * p**s * (1 - p) ** (m - s) for s in range(m + 1)]
    defined = max(k - sum(mass[s] * (k - s) for s in range(k)) / delta for k in range(m + 1)) / m
    assert tail_mean(m, p, delta) == pytest.approx(defined, abs=1e-6)


def by_ranks(scores, labels):
    ranks = stats.rankdata(scores)
    one, other = (
        (ranks[side] - stats.rankdata(scores[side])) / (~side).sum() for side in (labels, ~labels)
    )
    return one.mean(), one.var(ddof=1) / len(one) + other.var(ddof=1) / len(other)


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=10),
    st.randoms(),
)
def test_any_floats_are_ranked_exactly(values, random):
    near = [*values, *(math.nextafter(value, 0) for value in values), 0.0, -0.0]
    scores, labels = np.array(random.choices(near, k=30)), np.arange(30) % 3 == 0
    assert concordance(scores, labels) == pytest.approx(by_ranks(scores, labels), abs=1e-13)


@pytest.mark.parametrize(
    "shape",
    [
        lambda s: s,
        lambda s: s.round(3),
        lambda s: s.round(),
        lambda s: 0 * s,
        lambda s: np.exp(9 * s),
        lambda s: 1e15 + s,
        lambda s: -np.exp(s),
        lambda s: (s / 9).round(),
        lambda s: 1 + (s > 3) * s,
        lambda s: s * 2e307,
        lambda s: s * 1e-320,
        lambda s: np.where(s > 0, s * 1e300, s * 1e-300),
    ],
)
def test_long_columns_are_ranked_exactly(shape):
    random = np.random.default_rng(0)
    labels = random.random(125_001) < 0.3
    scores = shape(random.normal(size=len(labels)) + labels)
    assert concordance(scores, labels) == pytest.approx(
        by_ranks(scores, labels), rel=1e-10, abs=1e-18
    )


def test_delongs_interval_by_hand():
    # The placements are (1, 5/6) and (1, 1, 3/4), so the variance is 1/144 + 1/144.
    result = numeric.auc_bound([1, 1, 0, 0, 0], [1, 0.5, 0, -0.5, 0.5])
    assert (
        result.auc
        == pytest.approx(11 / 12)
        == roc_auc_score([1, 1, 0, 0, 0], [1, 0.5, 0, -0.5, 0.5])
    )
    assert result.delong_interval == pytest.approx((11 / 12 - 1.959963985 / 72**0.5, 1))
    assert numeric.auc_bound([1, 0, 0], [3, 2, 1]).delong_interval is None


def test_the_direction_is_never_flipped():
    result = numeric.auc_bound([0, 1] * 50, [1, 0] * 50)
    assert (result.auc, result.risk_bound, result.vacuous, result.beats_chance) == (
        0,
        1,
        True,
        False,
    )


LABELS, SCORES = [1, 0, 1, 0, 0, 1], [0.5, 0.25, 0.75, 0.5, 0.0, 1.0]
WORDS = [" Yes" if label else "no" for label in LABELS]


@pytest.mark.parametrize(
    ("labels", "scores", "positive"),
    [
        (np.array(LABELS, bool), np.array(SCORES, np.float32)[:, None], None),
        (2 * np.array(LABELS) - 1, [Fraction(score) for score in SCORES], None),
        (pd.Series(LABELS, index=range(9, 3, -1)), pd.Series(SCORES), None),
        (pd.Series(LABELS, dtype="boolean"), pd.Series(SCORES, dtype="Float64"), None),
        (pd.Series(WORDS, dtype="category"), pd.DataFrame({"s": SCORES}), "yes"),
        (pl.Series(LABELS), pl.Series(SCORES), None),
        (pl.Series(WORDS, dtype=pl.Categorical), pl.Series(SCORES).cast(pl.Decimal(5, 2)), "YES"),
        (["+" if label else "-" for label in LABELS], SCORES, "+"),
    ],
)
def test_columns_of_any_library(labels, scores, positive):
    assert numeric.auc_bound(labels, scores, positive=positive) == numeric.auc_bound(LABELS, SCORES)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(y_score=[0, 1, None, 1, 1, 1]), "score is missing in row 2"),
        (dict(y_score=pl.Series([0, 1, None, 1, 1, 1])), "score is missing in row 2"),
        (
            dict(y_score=pd.Series([0, 1, None, 1, 1, 1], dtype="Int64")),
            "score is missing in row 2",
        ),
        (dict(y_score=np.ma.masked_equal(SCORES, 0.75)), "score is missing in row 2"),
        (dict(y_score=[0, 1, math.inf, 1, 1, 1]), "not a finite number, in row 2"),
        (dict(y_score=np.ones((6, 2))), r"one non-empty column.*\(6, 2\)"),
        (dict(y_score=np.ones(6) * 1j), "real numbers"),
        (dict(y_score=[1, 2]), "2 scores but 6 labels"),
        (
            dict(y_true=pd.Series([1, 0, 1, None, 0, 1], dtype="boolean")),
            "label is missing in row 3",
        ),
        (dict(y_true=pl.Series([1, 0, 1, None, 0, 1])), "label is missing in row 3"),
        (dict(y_true=[1, 0, 1, math.nan, 0, 1]), "label is missing in row 3"),
        (dict(y_true=[1, 2] * 3), "say which is positive"),
        (dict(y_true=np.arange(100), y_score=np.arange(100)), "two values"),
        (dict(delta=0), "out of range"),
        (dict(delta=1e-200), "the least"),
        (dict(method="delong"), "method must be"),
    ],
)
def test_bad_input_to_auc_bound(arguments, message):
    with pytest.raises(InputError, match=message):
        numeric.auc_bound(**dict(y_true=LABELS, y_score=SCORES) | arguments)


RATINGS = dict(
    user=list("aaabbc") * 10, item=[1, 2, 3, 1, 2, 1] * 10, loss=[0.0, 0.5, 0, 0, 0.25, 0] * 10
)


@pytest.mark.parametrize(
    ("arguments", "chi"),
    [
        (dict(), 1),
        (dict(structure="iid"), 1),
        (dict(structure="cyclic-windows:60,7"), Fraction(15, 2)),
        (dict(structure=theory.structure("bipartite:6,10")), 10),
        (dict(dependent_by=np.arange(60) // 4), 4),
        (dict(dependent_by=pd.DataFrame(RATINGS)[["user", "item"]]), 30),
        (dict(dependent_by=pl.DataFrame(RATINGS)[["user"]]), 30),
        (dict(dependent_by=["user", "item"], table=RATINGS, losses="loss"), 30),
        (dict(dependent_by="a=b", table=dict(a=[1, 2, 3] * 20, b=[2, 3, 1] * 20)), 60),
    ],
)
def test_dependent_losses_count_as_n_over_chi(arguments, chi):
    result = numeric.loss_bound(**dict(losses=RATINGS["loss"]) | arguments)
    assert (result.method, result.chi, result.examples) == ("kl", chi, 60)
    assert result.risk_bound == pytest.approx(
        plain_bound("kl", 0.125, float(60 / chi), 0.05), abs=1e-9
    )


@pytest.mark.parametrize(
    "rows",
    [
        dict(structure="clusters:2,2,2"),
        dict(structure="pairs:4"),
        dict(dependent_by=list("aabbcc")),
    ],
)
def test_tail_mean_on_even_covers(rows):
    result = numeric.loss_bound([0, 0, 0, 0, 0, 0.6], method="tail-mean", **rows)
    assert result.risk_bound == pytest.approx(
        plain_bound("tail-mean", 0.1, int(result.effective_size), 0.05)
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(structure="clusters:2,1", method="tail-mean"), "one size"),
        (dict(dependent_by=list("aab"), method="tail-mean"), "one size"),
        (dict(losses=[0] * 6, structure="clusters:2,1,2,1", method="tail-mean"), "one size"),
        (dict(losses=[0, 1.5, 0]), r"1.5 in row 1 .* outside \[0, 1\]"),
        (dict(structure="pairs:4"), "6 examples, but there are 3"),
        (dict(structure="pairs"), "needs numbers"),
        (dict(structure="iid", dependent_by=[1, 2, 3]), "not both"),
        (dict(dependent_by="user,item"), "table="),
        (dict(dependent_by=dict(user=[1, 2])), "3 losses but 2 values"),
        (dict(dependent_by=["a", None, "b"]), "missing in row 1"),
        (dict(dependent_by=[1, math.nan, 2]), "missing in row 1"),
        (dict(dependent_by=[1, 2, 3], timeout=-1), "timeout"),
        (dict(dependent_by="use", table=RATINGS), "no column 'use'"),
    ],
)
def test_bad_input_to_loss_bound(arguments, message):
    with pytest.raises(InputError, match=message):
        numeric.loss_bound(**dict(losses=[0, 1, 0]) | arguments)


def test_results_show_as_mathematics_rounded_to_the_safe_side():
    assert (
        r"\mathrm{AUC} \ge 0.9704" in numeric.auc_bound([0, 1] * 100, [0, 1] * 100)._repr_latex_()
    )
    assert r"\le 0.0296" in numeric.loss_bound([0] * 100)._repr_latex_()
