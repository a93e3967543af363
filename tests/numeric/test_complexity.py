import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

import numeric
import theory
from numeric import complexity
from numeric.rademacher import averaging
from tests.support.cli import fracbound

X, y = np.array([(2, 0), (1, 1), (0, 0), (-1, 1), (1, 0)]), [1, 1, 0, 0, 0]
# Pairs are numbered row by row. The default cover is {0, 4}, {1, 5}, {2, 3}.
OTHER_COVER = theory.structure("bipartite:2,3", cover=[(1, [0, 5]), (1, [1, 3]), (1, [2, 4])])
GAUSSIAN = {"kernel": "gaussian", "gamma": math.log(2), "radius": 1.5}
FOUR_SCORERS = {"values": np.hstack((X, -X)) / 2, "ramp": True}
KERNELS = [
    ({}, {"metric": "linear"}),
    ({"kernel": "gaussian", "gamma": 0.3}, {"metric": "rbf", "gamma": 0.3}),
    (
        {"kernel": "polynomial", "degree": 2},
        {"metric": "poly", "degree": 2, "gamma": 1, "coef0": 1},
    ),
]


def by_definition(cover, count, supremum):
    means = (
        weight
        * np.mean(
            [
                supremum(list(members), np.array(s))
                for s in itertools.product((-1, 1), repeat=len(members))
            ]
        )
        for weight, members in cover
    )
    return 2 / count * sum(means)


def of_ball(gram):
    return lambda members, signs: math.sqrt(max(signs @ gram[np.ix_(members, members)] @ signs, 0))


@pytest.mark.parametrize(
    ("family", "default", "other", "bound"),
    [
        ({"X": X, "radius": 0.5}, 1.153468271, 1.275046923, 1.354006401),
        ({"X": X, **GAUSSIAN}, 2.616320449, 2.622788820, 2.633635350),
        (FOUR_SCORERS, 1 / 2, 7 / 12, math.sqrt(math.log(4))),
    ],
)
def test_the_worked_example(family, default, other, bound):
    for structure, expected in ((None, default), (OTHER_COVER, other)):
        result = complexity(y=y, structure=structure, **family)
        assert (result.complexity, result.bound) == pytest.approx((expected, bound), abs=1e-9)
        assert (result.exact, result.standard_error, result.examples, result.chi) == (True, 0, 6, 3)


def test_an_optimal_cover_need_not_give_the_least_complexity():
    path = [(0, 1), (1, 2), (2, 3), (3, 4)]
    for cover, expected in (([[0, 2], [1, 3]], 1), ([[0, 3], [1], [2]], 0.5)):
        structure = theory.structure(path, cover=[(1, members) for members in cover])
        assert complexity([1, 0, 0, 1], radius=1, structure=structure).complexity == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    "name", ["iid:7", "pairs:5", "cyclic-windows:7,3", "clusters:3,1,2,2", "multipartite:1,1,3"]
)
def test_structures_give_the_definition(name):
    structure = theory.structure(name)
    count = structure.examples
    rows = np.random.default_rng(0).normal(size=(count, 3))
    cover = (
        structure.cover()
        if structure.kind.cover
        else numeric.cover(structure=name, certificate=True).cover
    )
    for ours, theirs in KERNELS:
        gram = pairwise_kernels(rows, **theirs)
        expected = by_definition(cover, count, of_ball(gram))
        for given in ({"X": rows, **ours}, {"X": gram, "kernel": "precomputed"}):
            result = complexity(radius=2, structure=name, **given)
            assert result.complexity == pytest.approx(2 * expected, rel=1e-9)
            assert (
                result.complexity
                <= result.bound
                == pytest.approx(4 * math.sqrt(structure.chi * gram.trace()) / count)
            )
    finite = complexity(values=rows, structure=name)
    assert finite.complexity == pytest.approx(
        by_definition(cover, count, lambda at, signs: max(signs @ rows[at]))
    )
    assert finite.complexity <= finite.bound


@pytest.mark.parametrize(("ones", "others"), [(3, 5), (5, 3), (4, 4), (1, 3)])
@pytest.mark.parametrize(("ours", "theirs"), KERNELS)
def test_pairs_use_the_cover_of_the_bipartite_structure(ones, others, ours, theirs):
    rows = np.random.default_rng(1).normal(size=(ones + others, 2))
    structure = theory.structure(f"bipartite:{ones},{others}")
    difference = np.array(
        [np.eye(len(rows))[i] - np.eye(len(rows))[j] for i, j in structure.supports()]
    )
    gram = difference @ pairwise_kernels(rows, **theirs) @ difference.T
    result = complexity(rows, np.arange(len(rows)) < ones, radius=1, **ours)
    assert result.complexity == pytest.approx(
        by_definition(structure.cover(), len(gram), of_ball(gram)), rel=1e-9
    )


def test_massarts_bound_on_pairs_ignores_each_scorers_offset():
    scores, labels = np.random.default_rng(2).normal(size=(14, 5)), np.arange(14) % 2
    plain, shifted = (
        complexity(values=scores + offsets, y=labels) for offsets in (0, 100 * np.arange(5))
    )
    assert (shifted.complexity, shifted.bound) == pytest.approx((plain.complexity, plain.bound))
    assert 0 < plain.complexity < plain.bound
    assert complexity(values=scores[:, 0]).complexity == complexity(values=scores[:, 0]).bound == 0


def standardised_errors(truth, **given):
    results = [complexity(seed=seed, **given) for seed in range(150)]
    assert not any(result.exact for result in results)
    values, errors = np.array([(result.complexity, result.standard_error) for result in results]).T
    return (values - truth) / np.sqrt(np.mean(errors**2))


@pytest.mark.parametrize("family", ["linear", "gaussian", "finite", "some classes"])
def test_monte_carlo_is_unbiased_and_knows_its_error(family, monkeypatch):
    count = 200 if family == "some classes" else 16
    rows, labels = np.random.default_rng(3).normal(size=(count, 2)), np.arange(count) < 7
    given = {"finite": {"values": rows}, "gaussian": {"X": rows, **GAUSSIAN}}.get(
        family, {"X": rows, "radius": 1}
    )
    truth = complexity(y=labels, **given)
    assert truth.exact
    if family == "some classes":
        monkeypatch.setattr(averaging, "_PATIENT", 1)
        assert complexity(y=labels, draws=20, **given).classes_drawn == 30
    errors = standardised_errors(truth.complexity, y=labels, draws=20, **given)
    assert abs(errors.mean()) < 3 / math.sqrt(len(errors))
    assert 0.8 < errors.std() < 1.2


def test_classes_are_drawn_by_their_weight(monkeypatch):
    # Every example is alone in 1 class of weight 1/10, and the rest of its weight is in 1 of 10
    # large classes.
    cover = [(Fraction(1, 10), [i]) for i in range(60)] + [
        (Fraction(9, 10), range(i, 60, 10)) for i in range(10)
    ]
    given = {"X": np.arange(60), "radius": 1, "structure": theory.structure("iid:60", cover=cover)}
    truth = complexity(**given).complexity
    monkeypatch.setattr(averaging, "_PATIENT", 1)
    assert abs(standardised_errors(truth, draws=20, **given).mean()) < 0.25


@pytest.mark.parametrize("kernel", [{}, {"kernel": "polynomial", "degree": 1, "coef0": 0}])
def test_a_large_class_has_the_mean_distance_of_a_random_walk(kernel):
    steps = 1000
    result = complexity(np.ones(steps), radius=1, draws=5000, **kernel)
    exact = 2 * math.comb(steps, steps // 2) / 2**steps
    assert abs(result.complexity - exact) < 4 * result.standard_error < 0.03 * exact


def test_draws_made_in_several_rounds_are_pooled(monkeypatch):
    rows, shares = np.random.default_rng(5).normal(size=(40, 3)), []
    at_once = complexity(values=rows, draws=4000)
    monkeypatch.setattr(averaging, "_DRAWS_AT_ONCE", 3)
    pooled = complexity(values=rows, draws=4000, progress=shares.append)
    assert pooled.standard_error == pytest.approx(at_once.standard_error, rel=0.05)
    assert abs(pooled.complexity - at_once.complexity) < 5 * pooled.standard_error
    assert (len(shares), shares[-1]) == (1334, pytest.approx(1))


@pytest.mark.parametrize("unit", [1e-100, 1e100])
@pytest.mark.parametrize("family", ["X", "values"])
def test_estimates_survive_any_unit_and_offset(family, unit):
    rows, given = (
        np.random.default_rng(6).normal(size=(60, 3)),
        {"radius": 1} if family == "X" else {},
    )
    plain, moved = (
        complexity(**{family: z}, y=np.arange(60) % 2, draws=50, **given)
        for z in (rows, (rows + 1e9) * unit)
    )
    assert moved.complexity / unit == pytest.approx(plain.complexity, rel=1e-5)


def test_the_seed_fixes_the_estimate():
    rows = np.random.default_rng(4).normal(size=(50, 3))
    first, again, other = (complexity(rows, radius=1, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert r"\pm" in first._repr_latex_()


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_columns_make_rows_dependent(frame):
    rows, users = [1.0, 2.0, 4.0, 3.0, 5.0], ["a", "a", "a", "b", "c"]
    expected = complexity(rows, radius=1, structure="clusters:3,1,1")
    assert complexity(rows, radius=1, dependent_by=frame({"user": users})) == expected
    assert complexity(rows, radius=1, dependent_by=users) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"radius": None}, "needs a radius"),
        ({"radius": -1}, "radius must be positive"),
        ({"values": X}, "either features"),
        ({"X": None, "values": X}, "no radius or kernel"),
        ({"ramp": True}, "ramp goes with a finite class"),
        ({"kernel": "gaussian", "gamma": "scale"}, "fits the kernel to the same data"),
        ({"structure": "pairs:4"}, "6 examples, but there are 5 rows"),
        ({"structure": "pairs"}, "needs numbers"),
        ({"structure": "iid", "dependent_by": y}, "not both"),
        ({"structure": numeric.cover(structure="iid:5")}, "certificate=True"),
        ({"dependent_by": "user"}, "the columns themselves"),
        ({"dependent_by": [1, 2]}, "5 rows but 2 values"),
        ({"y": y, "structure": "bipartite:3,2"}, "the structure is bipartite:2,3"),
        ({"y": y, "structure": theory.structure("iid:6", cover=[(1, range(6))])}, "share an input"),
        ({"y": y, "dependent_by": y}, "rows must be independent"),
        ({"positive": 1}, "no labels"),
        ({"draws": 1}, "draws must be a whole number"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"X": X * 1e200}, "not a finite number"),
        ({"X": [1, math.nan]}, "feature 0 is missing .* row 1"),
        ({"X": np.ones(100_000), "draws": 10**7}, "limit on work"),
        ({"X": np.ones(300_000), **GAUSSIAN}, "limit on work"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(theory.InputError, match=message):
        complexity(**{"X": X, "radius": 1} | change)


@pytest.fixture
def command(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b,y,home,away\n2,0,1,p,q\n1,1,1,q,r\n0,0,0,r,s\n-1,1,0,s,t\n1,0,0,t,p\n")
    return lambda arguments: fracbound("complexity", path, *arguments.split())


def test_the_command(command):
    ball = "--features a,b --label y --radius"
    assert command(f"{ball} 0.5 --json").json == complexity(X, y, radius=0.5).as_dict()
    gaussian = command(f"{ball} 1.5 --kernel gaussian --gamma {math.log(2)} --json").json
    assert gaussian["complexity"] == pytest.approx(2.616320449, abs=1e-9)
    assert all(
        part in command(f"{ball} 0.5").out for part in ("6 pairs", "1.153468  (exact)", "1.354006")
    )
    assert command("--values a,b --dependent-by home=away --json").json["chi"] == "5/2"
    assert "Massart" in command("--values a,b --structure windows:6,2").out
    assert "no guarantee" in command("--values a,b --draws 10").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--radius 1", "either --features"),
        ("--features a", "needs a radius"),
        ("--features a,c --radius 1", "no column 'c'"),
        (
            "--features a --radius 1 --kernel gaussian --gamma scale",
            "fixed before the data are seen",
        ),
        ("--values a --label y --dependent-by home", "neither --label"),
        ("--values a --dependent-by a=b", "row 3 of"),
        ("--values a --dependent-by home --timeout nan", "positive number of seconds"),
        ("--values a --positive 1", "goes with --label"),
    ],
)
def test_the_command_refuses_bad_input(command, arguments, message):
    run = command(arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
