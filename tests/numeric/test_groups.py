"""The AUC of rows that come in groups, and the ways to name the groups."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import numeric
from tests.support.cli import fracbound
from theory import InputError

VISITS = pd.DataFrame(
    {
        "patient": list("aabbbcde"),
        "ward": list("xyyyyyyz"),
        "ill": ["Yes"] * 2 + ["No"] * 4 + ["Yes", "No"],
    }
).assign(risk=[0.9, 0.4, 0.1, 0.5, 0.4, 0.2, 0.8, 0.3])


@pytest.fixture
def file(tmp_path):
    VISITS.to_csv(tmp_path / "visits.csv", sep=";", decimal=",", index=False)
    return tmp_path / "visits.csv"


@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.booleans(), st.integers(0, 3)), min_size=2, max_size=10
    ),
    st.booleans(),
)
def test_the_pairs_and_their_most_at_a_group_equal_the_listed_ones(rows, one_label_each):
    rows = [(group, group < 2 if one_label_each else label, score) for group, label, score in rows]
    pairs = [(p, q) for p, q in product(rows, rows) if p[1] and not q[1] and p[0] != q[0]]
    assume(pairs)
    groups, labels, scores = map(list, zip(*rows, strict=True))
    result = numeric.auc_bound(labels, scores, dependent_by=groups)
    assert (result.examples, result.groups) == (len(pairs), len(set(groups)))
    assert result.auc == pytest.approx(
        np.mean([(p[2] > q[2]) + (p[2] == q[2]) / 2 for p, q in pairs])
    )
    assert result.chi == max(Counter(row[0] for pair in pairs for row in pair).values())
    if one_label_each:
        assert result.chi == numeric.cover(structure=[(p[0], q[0]) for p, q in pairs]).chi


def test_copies_of_a_row_add_nothing():
    labels, scores = np.arange(60) % 3 == 0, np.arange(60) % 7 - 3.0 * (np.arange(60) % 3)
    copied = numeric.auc_bound(
        labels.repeat(5), scores.repeat(5), dependent_by=np.arange(60).repeat(5)
    )
    assert copied.risk_bound == pytest.approx(
        numeric.auc_bound(labels, scores, method="kl").risk_bound
    )
    assert (copied.method, copied.delong_interval) == ("kl", None)


def test_the_bound_holds_where_ignoring_the_groups_fails():
    random, patients, failures = np.random.default_rng(0), np.arange(40).repeat(20), np.zeros(2)
    ill, truth = patients < 20, stats.norm.cdf(2**-0.5)
    for _ in range(40):
        scores = ill + random.normal(size=40)[patients]
        failures += [
            numeric.auc_bound(ill, scores, dependent_by=by).auc_lower_bound > truth
            for by in (patients, None)
        ]
    assert failures[0] <= 2 < failures[1]


def test_columns_may_be_named_or_passed(file):
    expected = numeric.auc_bound(
        VISITS.ill, VISITS.risk, dependent_by=VISITS.patient, positive="Yes"
    )
    for table in (VISITS, VISITS.to_dict("list"), file):
        assert (
            numeric.auc_bound("ill", "risk", dependent_by="patient", table=table, positive="Yes")
            == expected
        )
        assert numeric.loss_bound("risk", dependent_by="patient", table=table).chi == 3
        assert numeric.cover(table, dependent_by=VISITS.patient).chi == 3
    assert numeric.cover(dependent_by=VISITS[["patient", "ward"]]).chi == 6
    assert "auc_lower_bound=" in repr(expected)
    arguments = [
        "bound",
        file,
        "--label",
        "ill",
        "--positive",
        "Yes",
        "--score",
        "risk",
        "--dependent-by",
        "patient",
    ]
    assert fracbound(*arguments, "--json").json == expected.as_dict() | {"column": "risk"}
    assert "tail-mean" not in fracbound(*arguments).out


@pytest.mark.parametrize("command", ["cover", "bound --loss risk", "complexity --values risk"])
def test_a_repeated_option_adds_columns(file, command):
    run = fracbound(
        *command.split(), file, "--dependent-by", "ward", "--dependent-by", "patient", "--json"
    )
    assert run.json["chi"] == "6"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(positive=None), "the labels are 'No', 'Yes'"),
        (dict(method="tail-mean"), "use kl"),
        (dict(dependent_by=np.zeros(8)), "one group"),
        (dict(dependent_by=np.zeros(7)), "8 scores but 7 values"),
        (dict(table=None), "give table="),
        (dict(table=3), "must be a file"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        numeric.auc_bound(
            "ill", "risk", **dict(table=VISITS, dependent_by="patient", positive="Yes") | change
        )
