import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import numeric
import theory
from numeric.evaluation.api import evaluator
from numeric.evaluation.evaluator import Evaluator
from theory.bounds.results.catalogue import STATEMENTS

VALUES = {
    "n": 3,
    "N": 3,
    "n_plus": 2,
    "n_minus": 3,
    "kappa": 2,
    "chi": 2,
    "delta": 0.05,
    "epsilon": 0.5,
    "complexity": 0.25,
    "B_0": 0.25,
    "a": 1.5,
    "k": 3,
    "r_hat": 0.1,
    "V": 5,
    "B": 2,
    "L": 3,
    "M": 1.5,
    "beta": [1, 0.5, 2],
    "t": [4, -1, 2],
    "w": [1, 0.5],
    "C": [{1, 3}, {2}],
    "x": [1, -2, 0.5],
    "y": [1, -1, -1],
    "z": [0.5, 1, 0],
    "x_plus": [2, 0.5],
    "x_minus": [0, 1, -3],
    "h": lambda x: x / 2,
    "q": lambda z: z**2,
    "K": lambda a, b: (1 + a * b) ** 2,
}


def by_plain_sympy(result, values):
    """No code of `numeric` takes part: SymPy expands the sums and substitutes."""
    symbols, bound = result.symbols, result.bound
    if "complexity" in symbols:
        bound = bound.subs(symbols["complexity"], values["complexity"])
    bound = bound.subs(
        {
            symbol: values[name]
            for name, symbol in symbols.items()
            if isinstance(symbol, sympy.Symbol)
        }
    )
    entries = {
        symbol[at]: sympy.FiniteSet(*entry) if isinstance(entry, set) else entry
        for name, symbol in symbols.items()
        if isinstance(symbol, sympy.IndexedBase)
        for at, entry in enumerate(values[name], 1)
    }
    bound = bound.doit().xreplace(entries).doit().xreplace(entries)
    for name, symbol in symbols.items():
        bound = bound.replace(symbol, values[name]) if callable(values[name]) else bound
    return float(bound)


# The bounds that are suprema have no closed form to compare with.
@pytest.mark.parametrize("id", [id for id in STATEMENTS if not id.endswith(("kl", "tail-mean"))])
def test_evaluate_equals_plain_sympy(id):
    result = theory.theorem(id)
    values = {name: VALUES[name] for name in result.symbols}
    assert numeric.evaluate(id, **values) == pytest.approx(
        by_plain_sympy(result, values), rel=1e-12
    )


# Halves make ties and differences of exactly 1 common; the huge values would swamp naive prefix
# sums.
coordinates = st.one_of(
    st.integers(-6, 6).map(lambda k: k / 2), st.floats(-3, 3), st.sampled_from([1e9, -1e15, 1e18])
)
tables = st.lists(st.tuples(coordinates, st.floats(-3, 3)), min_size=1, max_size=7).map(np.array)


@settings(max_examples=60)
@given(ones=tables, others=tables, weight=st.sampled_from([0.0, 0.5, -1.0]))
def test_the_fast_statistics_equal_the_plain_sums(ones, others, weight):
    weights, X, y = (
        np.array([1, weight]),
        np.vstack((ones, others)),
        np.repeat([1, -1], [len(ones), len(others)]),
    )
    common = {"h": lambda x: weights @ x, "K": np.dot, "B": 2, "delta": 0.1}
    ranking = {"n_plus": len(ones), "n_minus": len(others), "x_plus": ones, "x_minus": others}
    for task, data in (("ranking", ranking), ("classification", {"n": len(X), "x": X, "y": y})):
        fast = numeric.margin_bound(X, y, weights=weights, radius=2, task=task, delta=0.1)
        plain = Evaluator(evaluator(fast.method, common | data).values, fast=False)
        ramp, complexity, _ = theory.theorem(fast.method).terms
        # In floating point the plain sums lose their own digits at the huge values.
        size = abs(X).max()
        squared = pytest.approx(fast.complexity**2, rel=1e-9, abs=1e-12 * (1 + size**2))
        assert plain(complexity**2) == squared
        if (abs(X) > 10).any(axis=1).sum() < 2 < len(X):
            assert fast.empirical == pytest.approx(plain(ramp), abs=1e-9)


def test_ranking_never_visits_a_pair():
    class AllAtOnce:
        def __call__(self, one, other):
            raise AssertionError("a pair was formed")

        def squared_distances(self, ones, others):
            return 1.0

    calls, matrix = [], np.arange(100.0).reshape(50, 2)
    values = {
        "n_plus": 50,
        "n_minus": 50,
        "x_plus": matrix,
        "x_minus": -matrix,
        "B": 1,
        "delta": 0.1,
    }
    numeric.evaluate("thm7b", h=lambda x: calls.append(x) or x[0], K=AllAtOnce(), **values)
    assert len(calls) == 100


@pytest.mark.parametrize(
    ("id", "change", "message"),
    [
        ("thm4a", {"delta": 0}, "delta = 0 is out of range"),
        ("thm4a", {"delta": float("nan")}, "delta must be a finite number"),
        ("thm4a", {"chi": 0.5}, "chi = 0.5 is out of range"),
        ("thm4a", {"N": 2.5}, "N = 2.5 is out of range"),
        ("thm4a", {"gamma": 1}, "has no symbol gamma"),
        ("thm2", {"epsilon": -2}, "epsilon = -2 is out of range"),
        ("thm2", {"beta": [1, 1]}, "beta must have 3 entries, not 2"),
        ("thm2", {"beta": 1}, "beta must be a sequence"),
        ("thm2", {"beta": [1, float("nan"), 1]}, "beta_2"),
        ("thm2", {"beta": [1, float("inf"), 1]}, "beta_2"),
        ("thm2", {"beta": [0, 0, 0]}, "divides by zero"),
        ("thm7a", {"h": 3}, "h must be a function"),
        ("thm7a", {"y": [1, 0, 1]}, "y_2"),
        ("thm7b", {"h": lambda x: float("nan")}, "h gives"),
        ("thm7b-uniform", {"k": 0.5}, "k = 0.5 is out of range"),
        ("thm7a-uniform", {"k": -1}, "k = -1 is out of range"),
        ("thm7b-uniform", {"a": 1}, "a = 1 is out of range"),
        ("eq2", {"C": [{0}, {2}]}, "no entry 0"),
    ],
)
def test_bad_values_are_refused(id, change, message):
    values = {name: VALUES[name] for name in theory.theorem(id).symbols}
    with pytest.raises(theory.InputError, match=message):
        numeric.evaluate(id, **values | change)


def test_a_missing_value_is_named():
    with pytest.raises(theory.InputError, match="needs a value for N"):
        numeric.evaluate("thm6.2", M=1, chi=1)
