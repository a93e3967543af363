"""Other ranges, unequal clusters, two models, many classes, and the sentence for a paper."""

import math
import subprocess
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import numeric
from tests.support.cli import fracbound
from theory import InputError

SIZES = np.array([30] + [1] * 150 + [2] * 60)
PATIENTS = np.arange(len(SIZES)).repeat(SIZES)


def kl_limit(mean, budget):
    def excess(p):
        return special.rel_entr(mean, p) + special.rel_entr(1 - mean, 1 - p) - budget

    return 1 if mean > 1 - 1e-9 else optimize.brentq(excess, max(mean, 1e-15), 1 - 1e-15)


@pytest.fixture
def file(tmp_path):
    random = np.random.default_rng(0)
    grade = random.choice(["low", "mid", "high"], 300)
    columns = {
        "grade": grade,
        "patient": PATIENTS,
        "new": (grade == "high") + random.uniform(0, 1.1, 300),
        "old_$%\\{x}~": (grade == "high") / 4 + random.uniform(1, 2, 300),
    }
    pl.DataFrame(columns).write_csv(tmp_path / "t.csv")
    return tmp_path / "t.csv"


@pytest.mark.parametrize("method", ["tail-mean", "kl", "hoeffding"])
def test_a_range_is_a_change_of_units(method):
    losses = np.linspace(0, 0.6, 200)
    unit = numeric.loss_bound(losses, method=method)
    wide = numeric.loss_bound(5 * losses - 2, method=method, range=(-2, 3))
    assert wide.risk_bound == pytest.approx(5 * unit.risk_bound - 2)
    assert (wide.empirical, wide.vacuous) == (pytest.approx(-0.5), False)
    assert numeric.loss_bound([0.3, 0.3], method=method, range="0.1,0.3").vacuous


@pytest.mark.parametrize(
    ("range", "message"),
    [
        ("0,2", r"3.0 in row 1.*\[0, 2\]"),
        ("5,0", "lower end"),
        ("5", "two ends"),
        ("0,inf", "finite"),
    ],
)
def test_bad_ranges(range, message):
    with pytest.raises(InputError, match=message):
        numeric.loss_bound([1, 3], range=range)


def test_unequal_clusters_cost_their_squared_sizes():
    losses = np.arange(300) % 4 == 0
    expected = 0.25 + math.sqrt(SIZES @ SIZES * math.log(20) / 2) / 300
    for dependence in (
        dict(dependent_by=PATIENTS),
        dict(dependent_by={"visit": np.arange(300), "patient": PATIENTS}),
        dict(structure="clusters:" + ",".join(map(str, SIZES))),
    ):
        result = numeric.loss_bound(losses, **dependence)
        assert (result.method, result.theorem, result.chi) == ("hoeffding", "holdout-clusters", 30)
        assert result.risk_bound == pytest.approx(expected)
    by_kl = numeric.loss_bound(losses, dependent_by=PATIENTS, method="kl")
    assert by_kl.risk_bound == pytest.approx(kl_limit(0.25, math.log(20) / 10))
    assert numeric.loss_bound([0] * 300, dependent_by=np.arange(300) // 7).method == "kl"
    crossed = {"a": PATIENTS, "b": np.arange(300) // 2 % 50}
    assert numeric.loss_bound(losses, dependent_by=crossed).theorem == "holdout-kl"


def test_the_lesser_of_the_two_cluster_bounds_holds_exactly():
    """Every outcome of one cluster of 4 and twelve of 1, whose rows are copies of one loss."""
    groups = np.arange(13).repeat([4] + [1] * 12)
    bounds = np.array(
        [
            numeric.loss_bound(np.arange(16) < total, dependent_by=groups, delta=0.3).risk_bound
            for total in range(17)
        ]
    )
    worst = 0
    for p, q in product(np.linspace(0, 1, 41), repeat=2):
        law = np.convolve([1 - p, 0, 0, 0, p], stats.binom.pmf(np.arange(13), 12, q))
        worst = max(worst, law[bounds < (4 * p + 12 * q) / 16].sum())
    assert 0.1 < worst <= 0.3


def test_a_comparison_of_losses():
    new = np.arange(1000) < 110
    old = (10 <= np.arange(1000)) & (np.arange(1000) < 160)
    result = numeric.compare(new, old)
    budget = math.log(40) / 1000
    assert result.risk_bound == pytest.approx(kl_limit(0.01, budget) + kl_limit(0.95, budget) - 1)
    assert (result.value, result.value_against, result.beats_other) == (0.11, 0.15, True)
    assert not numeric.compare(old, new).beats_other
    plain = numeric.compare(3 * new, 3 * old, range=(0, 3), method="hoeffding")
    assert plain.risk_bound == pytest.approx(3 * (-0.04 + 2 * math.sqrt(math.log(20) / 2000)))


@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.booleans(), st.integers(0, 3), st.integers(0, 3)),
        min_size=2,
        max_size=25,
    ),
    st.booleans(),
)
def test_a_comparison_of_scores_equals_that_of_the_listed_pairs(rows, grouped):
    pairs = [
        (p, q) for p, q in product(rows, rows) if p[1] > q[1] and not (grouped and p[0] == q[0])
    ]
    assume(pairs)
    gaps = np.array([np.sign(p[3] - q[3]) - np.sign(p[2] - q[2]) for p, q in pairs]) / 2
    groups, labels, new, old = map(list, zip(*rows, strict=True))
    result = numeric.compare(
        new, old, labels=labels, dependent_by=groups if grouped else None, method="kl", delta=0.9
    )
    budget = math.log(2 / 0.9) / result.effective_size
    sides = (gaps.clip(0).mean(), 1 + gaps.clip(None, 0).mean())
    assert result.empirical == pytest.approx(gaps.mean())
    assert result.risk_bound == pytest.approx(sum(kl_limit(s, budget) for s in sides) - 1, abs=1e-6)


def test_equal_models_seldom_win_unless_their_groups_are_ignored():
    random = np.random.default_rng(0)
    patients = np.arange(20).repeat(30)
    wins = np.zeros(2)
    for _ in range(25):
        new, old = random.integers(0, 2, (2, 20))[:, patients]
        wins += [numeric.compare(new, old, dependent_by=by).beats_other for by in (patients, None)]
    assert wins[0] <= 1 < wins[1]


def test_one_class_against_the_rest():
    labels = np.arange(600) % 200
    assert numeric.auc_bound(labels, labels == 7, positive=7.0) == numeric.auc_bound(
        labels == 7, labels == 7
    )


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        (["a", "b", "c"], None, "against the rest, name it"),
        (["a", "b", "c"], "d", "does not occur"),
        ([*range(60), None], 1, "missing in row 60"),
        (["malignant", "benign", "malignat"], "malignant", "'malignat' in row 2 .* spelling"),
        (["1", "0", "TRUE"], 1, "'TRUE' in row 2 .* spelling"),
    ],
)
def test_the_rest_hides_no_slip(labels, positive, message):
    with pytest.raises(InputError, match=message):
        numeric.auc_bound(labels, np.arange(len(labels)), positive=positive)


OLD = "old_$%\\{x}~"
SCORES = ["--label", "grade", "--positive", "high", "--score", "new"]
LOSSES = ["--loss", "new", "--range", "-1,3"]


def test_the_command(file):
    run = fracbound("bound", file, *SCORES, "--against", OLD, "--plot", file.with_suffix(".png"))
    assert "'high' is set against the rest: 'low', 'mid'" in run.out
    assert "So 'new' beats" in run.out
    found = fracbound("bound", file, *LOSSES, "--against", OLD, "--json", "--latex").json
    assert (found["beats_other"], found["against"]) == (True, OLD)
    assert (
        f"at least ${math.floor(found['advantage_lower_bound'] * 1e4) / 1e4:.4f}$ below"
        in found["latex"]
    )
    assert (
        "does not show"
        in fracbound("bound", file, "--loss", OLD, "--against", "new", "--range", "0,3").out
    )
    for options, message in [
        ([*SCORES, "--range", "0,1"], "does not take --range"),
        ([*LOSSES, "--against", "NEW"], "with itself"),
        ([*SCORES, "--against", "grade"], "is the label"),
    ]:
        assert message in fracbound("bound", file, *options).err


def test_the_sentences_compile(file, program):
    training = [*SCORES[:4], "--features", "new"]
    modes = [
        SCORES,
        [*SCORES, "--dependent-by", "patient", "--against", OLD],
        ["--loss", OLD, "--range", "0,1e15", "--dependent-by", "patient", "--delta", "1e-12"],
        [*training, "--fit"],
        [*training, "--weights", "1", "--task", "classification"],
    ]
    runs = [fracbound("bound", file, *mode, "--latex") for mode in modes]
    assert all("With probability at least" in run.out for run in runs)
    body = "\n".join(run.out for run in runs)
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (file.parent / "t.tex").write_text(source, "utf-8")
    command = [program("pdflatex"), "-halt-on-error", "t.tex"]
    subprocess.run(command, cwd=file.parent, check=True, capture_output=True, timeout=60)
