"""What `theory.derive` returns, evaluated and compared."""

from math import log, sqrt

import pytest

import numeric
import theory
from tests.support.cli import fracbound
from theory import InputError

SIZES = dict(N=1000, chi=4, delta=0.05)


def test_a_derived_bound_is_evaluated():
    finite = theory.derive("finite", range="0,c")
    assert numeric.evaluate(finite, r_hat=3, c=5, M=20, **SIZES) == pytest.approx(
        3 + 5 * sqrt(log(400) / 500)
    )
    by_kl = numeric.evaluate(theory.derive(inequality="kl", range=(1, 3)), r_hat=1, **SIZES)
    assert by_kl == pytest.approx(1 + 2 * (1 - 0.05 ** (1 / 250)))
    windows = theory.theorem("holdout-hoeffding", structure="windows:T,w", set={"delta": 0.05})
    assert numeric.evaluate(windows, r_hat=0, T=109, w=10) == pytest.approx(sqrt(log(20) / 20))
    with pytest.raises(InputError, match="out of range"):
        numeric.evaluate(windows, r_hat=0, T=5, w=10)


@pytest.mark.parametrize(
    ("class_", "values"),
    [
        ("finite", dict(r_hat=1.5, M=2)),
        ("finite", dict(r_hat=0, M=0.5)),
        ("pac-bayes", dict(r_hat=0, KL=-1)),
    ],
)
def test_impossible_values_are_refused(class_, values):
    with pytest.raises(InputError, match="out of range"):
        numeric.evaluate(theory.derive(class_), **values, **SIZES)


def test_compare(tmp_path):
    command = ["derive", "--compare", "--structure", "windows:1009,w", "--set", "w=10"]
    command += ["--set", "r_hat=0.1"]
    found = fracbound(*command, "--json", "--plot", tmp_path / "a.svg").json
    at = found["n"].index(1009)
    assert (found["examples"][at], found["chi"][at], found["needs"]) == (
        1000,
        "10",
        {"bernstein": ["V"]},
    )
    assert found["bounds"]["hoeffding"][at] == pytest.approx(0.1 + sqrt(log(20) / 200))
    assert found["bounds"]["kl"][at] == pytest.approx(0.1888, abs=1e-4)
    assert (tmp_path / "a.svg").stat().st_size
    table = fracbound(*command, "--two-sided", "--set", "V=0.09").out
    assert f"{0.1001 + sqrt(log(40) / 200) - 5e-5:.4f}" in table
    assert "bernstein" in table.splitlines()[1]


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ("--structure bipartite:100,900", (10, 9, "9")),
        ("--structure clusters:1,2,3", (1, 6, "3")),
        ("--structure pairs", (100, 4950, "99")),
        ("--set chi=4 --set N=100", (5, 5, "4")),
    ],
)
def test_what_grows(options, first):
    found = fracbound("derive", "--compare", *options.split(), "--json").json
    assert (found["n"][0], found["examples"][0], found["chi"][0]) == first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--compare", "needs sizes"),
        ("--compare --structure windows", "needs the size m"),
        ("--compare --structure clusters", "needs numbers"),
        ("--compare --structure iid --class finite", "--set M="),
        ("--compare --structure iid --set chi=2", "cannot set chi"),
        ("--compare --structure iid --set delta=2", "out of range"),
        ("--compare --structure iid --proof", "none of the options for LaTeX"),
        ("--plot a.png", "goes with --compare"),
    ],
)
def test_what_compare_refuses(options, message):
    run = fracbound("derive", *options.split())
    assert (run.status, message in run.err) == (2, True)
