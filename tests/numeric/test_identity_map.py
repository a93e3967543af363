"""At the identity map the paper's bounds are the classical ones, written out again here."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import sympy
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import numeric
import theory
from tests.support.variants import with_bound
from theory.bounds.results.catalogue import STATEMENTS

positive = st.floats(0.1, 5)


@st.composite
def samples(draw):
    n = draw(st.integers(1, 8))

    def column(values):
        return np.array(draw(st.lists(values, min_size=n, max_size=n)))

    return SimpleNamespace(
        n=n,
        x=column(st.floats(-3, 3)),
        y=column(st.sampled_from([-1, 1])),
        beta=column(positive),
        delta=draw(st.floats(0.001, 0.999)),
        epsilon=draw(positive),
        B=draw(positive),
        R=draw(positive),
        slope=draw(st.floats(-1, 1)),
    )


def mcdiarmid(d):
    return math.exp(-2 * d.epsilon**2 / sum(d.beta**2))


def hoeffding(d):
    """For the mean of n variables in [0, 1]."""
    return math.exp(-2 * d.n * d.epsilon**2)


def rademacher_bound(d):
    return d.R + math.sqrt(math.log(1 / d.delta) / (2 * d.n))


def data_dependent_bound(d):
    return d.R + 3 * math.sqrt(math.log(2 / d.delta) / (2 * d.n))


def kernel_complexity(d):
    return 2 * d.B * math.sqrt(d.x @ d.x) / d.n


def mean_slack(d):
    return np.clip(1 - d.y * d.B * d.slope * d.x, 0, 1).mean()


def squashed(x):
    return abs(x) / 3


def linear(d):
    return {"h": lambda x: d.B * d.slope * x, "x": d.x, "y": d.y, "delta": d.delta}


def product(a, b):
    return a * b


# The result, its values at the identity map (N = n and χ = 1), and the classical bound.
REDUCTIONS = [
    ("thm2", lambda d: dict(N=d.n, chi=1, beta=d.beta, epsilon=d.epsilon), mcdiarmid),
    ("thm2-mcdiarmid", lambda d: dict(n=d.n, beta=d.beta, epsilon=d.epsilon), mcdiarmid),
    (
        "thm2-janson",
        lambda d: dict(N=d.n, chi=1, beta=[1 / d.n] * d.n, epsilon=d.epsilon),
        hoeffding,
    ),
    (
        "eq4",
        lambda d: dict(N=d.n, q=squashed, z=d.x, complexity=d.R, delta=d.delta),
        lambda d: squashed(d.x).mean() + rademacher_bound(d),
    ),
    ("thm4a", lambda d: dict(N=d.n, chi=1, complexity=d.R, delta=d.delta), rademacher_bound),
    ("thm4b", lambda d: dict(N=d.n, chi=1, complexity=d.R, delta=d.delta), data_dependent_bound),
    ("thm6.1", lambda d: dict(L=d.B, complexity=d.R), lambda d: d.B * d.R),
    ("thm6.2", lambda d: dict(N=d.n, chi=1, M=d.B), lambda d: d.B / math.sqrt(d.n)),
    ("thm6.3", lambda d: dict(N=d.n, chi=1, B=d.B, K=product, z=d.x), kernel_complexity),
    (
        "eq8",
        lambda d: dict(N=d.n, chi=1, complexity=d.R, **linear(d)),
        lambda d: mean_slack(d) + data_dependent_bound(d),
    ),
    (
        "thm7a",
        lambda d: dict(n=d.n, B=d.B, K=product, **linear(d)),
        lambda d: mean_slack(d) + kernel_complexity(d) + data_dependent_bound(d) - d.R,
    ),
]
reductions = pytest.mark.parametrize(
    ("id", "values", "classical"), REDUCTIONS, ids=[row[0] for row in REDUCTIONS]
)


def agrees(id, values, classical, data):
    return math.isclose(
        numeric.evaluate(id, **values(data)), classical(data), rel_tol=1e-9, abs_tol=1e-12
    )


@reductions
@given(data=samples())
def test_the_identity_map_gives_the_classical_bound(id, values, classical, data):
    assert agrees(id, values, classical, data)


@pytest.fixture
def falsified(id, monkeypatch):
    monkeypatch.setitem(STATEMENTS, id, with_bound(STATEMENTS[id], lambda side: side * 99 / 100))


@reductions
def test_the_comparison_notices_a_false_statement(id, values, classical, falsified):
    data = find(
        samples(),
        lambda data: not agrees(id, values, classical, data),
        settings=settings(phases=[Phase.generate]),
    )
    assert numeric.evaluate(id, **values(data)) < classical(data)


def test_the_reductions_hold_symbolically():
    n, N, chi, delta, epsilon, B, L, M, R, i = sympy.symbols("n N chi delta epsilon B L M R i")
    beta, x, y, z = (sympy.IndexedBase(name) for name in ("beta", "x", "y", "z"))
    h, K, q = sympy.symbols("h K q", cls=sympy.Function)

    def total(term):
        return sympy.Sum(term, (i, 1, n))

    def at_identity(id):
        result = theory.theorem(id)
        bound = result.bound.subs(result.symbols.get("complexity", R), R)
        plain = bound.xreplace({s: sympy.Symbol(s.name) for s in bound.atoms(sympy.Symbol)})
        return plain.subs({chi: 1, N: n})

    tail = sympy.exp(-2 * epsilon**2 / total(beta[i] ** 2))
    once, twice = (
        sympy.sqrt(sympy.log(1 / delta) / (2 * n)),
        3 * sympy.sqrt(sympy.log(2 / delta) / (2 * n)),
    )
    slack = total(sympy.Min(1, sympy.Max(0, 1 - y[i] * h(x[i])))) / n
    classical = {
        "thm2": tail,
        "thm2-mcdiarmid": tail,
        "eq4": total(q(z[i])) / n + R + once,
        "thm4a": R + once,
        "thm4b": R + twice,
        "thm6.1": L * R,
        "thm6.2": M * sympy.sqrt(1 / n),
        "thm6.3": 2 * B / n * sympy.sqrt(total(K(z[i], z[i]))),
        "eq8": slack + R + twice,
        "thm7a": slack + 2 * B / n * sympy.sqrt(total(K(x[i], x[i]))) + twice,
    }
    for id, expected in classical.items():
        assert at_identity(id) == expected, id
    assert at_identity("thm2-janson").replace(beta[i], 1 / n).doit() == sympy.exp(
        -2 * n * epsilon**2
    )
