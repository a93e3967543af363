"""Bounds that `derive` puts together: proved, printed, and checked against textbooks and data."""

from functools import cache
from math import e, log, sqrt

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import rel_entr

import numeric
import theory
from tests.support.cli import fracbound
from tests.theory.printing.test_latex import overfull
from theory.bounds.derived import targets
from theory.bounds.derived.recipe import CLASSES, Recipe, derived
from theory.bounds.results.result import Result
from theory.errors import ProofError
from theory.logic.axioms import AXIOMS

PARTS = [(name, inequality) for name in CLASSES for inequality in CLASSES[name].bounds]
BOUNDS = [
    *((*parts, shape) for parts in PARTS for shape in ("upper", "two-sided")),
    *((name, "hoeffding", "margin") for name in CLASSES if CLASSES[name].has_margins),
]
each_bound = pytest.mark.parametrize("bound", BOUNDS, ids="-".join)


@cache
def result(bound, **request):
    """For a loss in [a, b], unless it is a margin bound."""
    name, inequality, shape = bound
    loss = {"margin": True} if shape == "margin" else {"range": "a,b"}
    return theory.derive(
        name, inequality=inequality, two_sided=shape == "two-sided", **loss, **request
    )


def value(derived_bound, **values):
    return numeric.evaluate(derived_bound, **{name: values[name] for name in derived_bound.symbols})


SPECIAL = [
    (("fixed", "bernstein", "upper"), {"structure": "windows:T,w,s", "solve_for": "n"}),
    (("finite", "hoeffding", "two-sided"), {"structure": "clusters", "solve_for": "delta"}),
    (("vc", "hoeffding", "upper"), {"structure": "iid"}),
    (("linear", "hoeffding", "margin"), {"structure": "bipartite", "solve_for": "n"}),
    (("l1", "hoeffding", "two-sided"), {"structure": "u-statistic:n,3"}),
    (("pac-bayes", "kl", "two-sided"), {"structure": "windows:T,w"}),
]


def test_each_is_a_theorem_and_compiles_in_one_and_two_columns(program, tmp_path):
    results = [*map(result, BOUNDS), *(result(bound, **request) for bound, request in SPECIAL)]
    assert len(results) >= 30
    for found in results:
        assert found.verdict == "proved" and set(found.axioms) <= set(AXIOMS)
    texts = [found.latex(proof=True) for found in results]
    assert "§" not in "".join(texts)
    assert not overfull(program, tmp_path, texts, columns=1)
    assert not overfull(program, tmp_path, texts, columns=2)


def kl_inverse(mean, budget):
    def excess(p):
        return rel_entr(mean, p) + rel_entr(1 - mean, 1 - p) - budget

    return 1 if excess(1 - 1e-13) <= 0 else brentq(excess, mean, 1 - 1e-13, xtol=1e-14)


def textbook(bound, *, n, delta, a, b, r_hat, M, V, d, L, B, X, rho, KL, **_):
    """The bound for n i.i.d. examples: on the risk, or for two sides on its distance from r̂."""
    name, inequality, shape = bound
    if shape == "margin":
        a, b, L = 0, 1, 1 / rho
    if shape == "two-sided":
        delta /= 2
    cost = log(1 / delta) + {"finite": log(M), "pac-bayes": KL + log(n + 1)}.get(name, 0)
    if inequality == "kl":
        return a + (b - a) * kl_inverse((r_hat - a) / (b - a), cost / n)
    complexity = {
        "vc": (b - a) * sqrt(2 * d * log(e * n / d) / n),
        "linear": 2 * L * B * X / sqrt(n),
        "l1": 2 * L * B * X * sqrt(2 * log(2 * d) / n),
        "rademacher": L * M / sqrt(n),
    }.get(name, 0)
    if inequality == "bernstein":
        confidence = sqrt(2 * V * cost / n) + (b - a) * cost / (3 * n)
    else:
        confidence = (b - a) * sqrt(cost / (2 * n))
    return (0 if shape == "two-sided" else r_hat) + complexity + confidence


def hundredths(low, high):
    return st.integers(round(100 * low), round(100 * high)).map(lambda number: number / 100)


VALUES = st.fixed_dictionaries(
    {
        "n": st.integers(20, 10**6),
        "delta": hundredths(0.01, 0.99),
        "a": hundredths(-3, 0),
        "b": hundredths(1, 5),
        "r_hat": hundredths(0.01, 0.99),
        "M": st.integers(1, 1000),
        "d": st.integers(1, 20),
        **dict.fromkeys(["V", "L", "B", "X", "rho", "KL"], hundredths(0.01, 9)),
    }
)


@settings(max_examples=6)
@given(VALUES)
def test_under_the_identity_map_each_is_the_textbook_bound(values):
    for bound in BOUNDS:
        expected = pytest.approx(textbook(bound, **values), abs=1e-9)
        assert value(result(bound), N=values["n"], chi=1, **values) == expected, bound
    bound = ("vc", "hoeffding", "upper")
    assert value(result(bound, structure="iid"), **values) == pytest.approx(
        textbook(bound, **values)
    )


CLUSTERS, COPIES, DELTA = 20, 1000, 0.1


@each_bound
def test_on_dependent_data_it_fails_rarely_and_without_chi_often(bound):
    """Each cluster is copies of one fair sign z. The predictors are ±z, and the better one is kept.

    The loss falls linearly from b at the prediction −1 to a at +1, so each risk is halfway.
    """
    name, inequality, shape = bound
    a, b = (0, 1) if shape == "margin" else (-1, 4)
    wrong = np.random.default_rng(0).binomial(CLUSTERS, 0.5, size=20_000)
    wrong = wrong if name == "fixed" else np.minimum(wrong, CLUSTERS - wrong)
    counts, times = np.unique(wrong, return_counts=True)
    risk, half = (a + b) / 2, (b - a) / 2
    known = {"a": a, "b": b, "M": 2, "V": half**2, "L": half, "KL": log(2), "delta": DELTA}
    known |= dict.fromkeys(["d", "B", "X", "rho"], 1) | {"N": CLUSTERS * COPIES}

    def failures(chi):
        failed = []
        for r_hat in a + (b - a) * counts / CLUSTERS:
            limit = value(result(bound), r_hat=r_hat, chi=chi, **known)
            is_distance = shape == "two-sided" and inequality != "kl"
            failed.append((abs(risk - r_hat) if is_distance else risk) > limit)
        return np.average(failed, weights=times)

    assert failures(chi=COPIES) <= DELTA
    assert failures(chi=1) > 2 * DELTA


def test_the_lower_side_of_the_kl_form_mirrors_the_upper():
    text = theory.derive(inequality="kl", two_sided=True).text()
    assert "r ≤ kl⁻¹(r̂, (χ ln(2/δ))/N)\n  r ≥ 1 - kl⁻¹(1 - r̂, (χ ln(2/δ))/N)" in text


KNOWN = {"a": -1, "b": 2, "M": 50, "V": 0.3, "d": 7, "L": 2, "B": 3, "X": 1.5, "KL": 4, "r_hat": 0}


def threshold(solved, **values):
    least = solved.solution.rhs.replace(lambda part: "Entropy" in type(part).__name__, lambda _: 4)
    return float(least.subs({sympy.Symbol(name): x for name, x in (KNOWN | values).items()}))


@pytest.mark.parametrize(
    ("name", "inequality", "slack"),
    [
        ("finite", "hoeffding", 1.001),
        ("fixed", "bernstein", 1.1),
        ("l1", "hoeffding", 1.001),
        ("vc", "hoeffding", 2),
        ("pac-bayes", "hoeffding", 2),
    ],
)
def test_a_solution_brings_the_whole_bound_within_epsilon(name, inequality, slack):
    bound, epsilon = (name, inequality, "upper"), 0.2
    N = int(threshold(result(bound, solve_for="n"), chi=5, delta=0.05, epsilon=epsilon)) + 1
    assert epsilon / slack <= value(result(bound), N=N, chi=5, delta=0.05, **KNOWN) <= epsilon
    delta = threshold(result(bound, solve_for="delta"), N=N, chi=5, epsilon=epsilon)
    width = value(result(bound), N=N, chi=5, delta=delta, **KNOWN)
    assert epsilon / 1.1 <= width <= epsilon + 1e-9


def test_windows_with_a_stride_are_solved_for_their_inputs():
    values = {"delta": 0.05, "epsilon": 0.1}
    # 600 windows give 4 ln(20)/(2·600) ≤ 0.01, and 599 do not.
    for solved in (
        theory.derive(structure="windows:T,10,3", solve_for="n", set=values),
        theory.theorem("holdout-hoeffding", structure="windows:T,10,3", solve_for="T", set=values),
    ):
        assert f"T ≥ {10 + 3 * 599} is enough" in solved.text()


def test_the_kernel_refuses_a_sample_size_for_the_confidence_term_alone(monkeypatch):
    monkeypatch.setattr(targets, "_total", lambda terms: terms[-1])
    too_small = targets.within_epsilon.__wrapped__(derived(Recipe(class_="linear")), "n")
    with pytest.raises(ProofError):
        Result(too_small)


def test_a_proof_in_steps_keeps_the_symbols_that_later_steps_change():
    text = theory.derive("finite", set={"M": 10, "delta": 0.05}).text(proof=True)
    claim, _, proof = text.partition("Proof:")
    assert "ln(10/0.05)" in claim and "0.05" not in proof and "all values of M, δ" in proof


def test_our_letters_give_way_to_a_range_and_to_new_names():
    found = theory.derive("finite", range="0,M", rename={"r": "t"})
    assert sorted(found.symbols) == ["M", "N", "chi", "delta", "m", "r_hat"]
    assert "t(h) ≤ t̂(h) + M √((χ ln(m/δ))/(2N))" in found.text()
    assert "Put s = 4√" in found.text(proof=True)


@pytest.mark.parametrize("typed", ["-1,4", "[-1, 4]", "−1 , 4.0", (-1, 4), np.array([-1.0, 4.0])])
def test_a_range_is_read_as_people_write_it(typed):
    assert "-1 ≤ ℓ(z) ≤ 4" in theory.derive(range=typed).text()


def test_an_observed_mean_may_be_anywhere_in_the_range():
    assert "r ≤ 3 + 5" in theory.derive(range="-1,4", set={"r_hat": 3}).text()


def test_the_command_prints_what_python_gives():
    run = fracbound("derive", "--class", "kernel", "--margin", "--json")
    found = result(("linear", "hoeffding", "margin"))
    assert run.json == {"latex": found.latex(), **found.as_dict()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "--class vc --inequality bernstein",
            "only the range. The nearest are the inequality hoeff",
        ),
        ("--class pac-bayes --inequality bernstein", "bernstein for the class fixed or finite"),
        ("--class finite --margin", "the class linear or l1 or rademacher"),
        ("--class l1 --margin --two-sided", "one side and the range 0,1"),
        ("--class finit", "did you mean finite"),
        ("--inequality bernstien", "did you mean bernstein"),
        ("--inequality kl --solve-for n", "The nearest is the inequality hoeffding"),
        ("--solve-for chi", "the choices are epsilon, delta, N"),
        ("--structure iid:100 --solve-for n", "sample size is fixed"),
        ("--range 1", "two ends"),
        ("--range 0,0,5", "two ends"),
        ("--range 2,1", "lower end first"),
        ("--range c,c", "lower end first"),
        ("--range 0,inf", "finite number"),
        (r"--range 0,\input{x}", "finite number"),
        ("--range a,b --set a=2 --set b=1", "needs a < b"),
        ("--class finite --set M=0.5", "out of range"),
        ("--range=-1,4 --set r_hat=5", "out of range"),
        ("--columns 3", "1 or 2 columns"),
    ],
)
def test_what_has_no_theorem_is_refused_with_the_reason(arguments, message):
    run = fracbound("derive", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
