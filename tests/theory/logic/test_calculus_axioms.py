"""No finite model has an integral, so these axioms are tried on explicit functions."""

import math
from fractions import Fraction
from itertools import product

import pytest

from tests.support.real_line import RealLine
from tests.theory.logic.test_axioms import ON_THE_REAL_LINE, drop, swap
from theory.logic.axioms import AXIOMS
from theory.logic.axioms.calculus import k, x
from theory.logic.kernel import rules
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda

HALF = Fraction(1, 2)


def bell(x):
    return math.exp(-x * x)


def peak(x):
    return 1 / (1 + x**4)


def one(_):
    return 1


def logistic(x):
    return (1 + math.tanh(x / 2)) / 2


def logistic_slope(x):
    return logistic(x) * logistic(-x)


def shared_laws(name, sets):
    some = dict(
        A=sets,
        f=[bell, peak, one, lambda x: 3 * bell(x)],
        g=[peak, lambda x: 2 * bell(x), one],
        c=[2],
    )
    return {
        f"{name}-linear": (some, drop(0)),
        f"{name}-monotone": (some, drop(0)),
        f"{name}-congruence": (some, drop(0)),
        f"{name}-comparison": (some, drop(1)),
        f"{name}-of-means": (
            dict(
                A=sets[:1],
                mu=[[(0, Fraction(1, 3)), (1, Fraction(2, 3))]],
                H=[lambda w: lambda t: (3 * w - 1) * bell(t), lambda w: one],
                g=[lambda t: 2 * bell(t)],
            ),
            drop(0),
        ),
    }


SIGMOID = dict(F=[logistic], f=[logistic_slope, bell], a=[0, 2], b=[1])
SIGMOID |= dict(low=[0, HALF, logistic(2)], high=[1, logistic(1)])

# The values to try for each variable, and how to falsify the axiom.
CASES = {
    "derivative-value": (dict(f=[bell, abs], x=[0, 1], c=[0, 1]), drop(0)),
    **shared_laws("integral", [lambda x: x > 0, lambda x: -1 < x < 2]),
    **shared_laws("series", [lambda i: i == int(i) and i >= 0]),
    "fundamental-interval": (SIGMOID, drop(3)),
    "fundamental-right-half-line": (SIGMOID, drop(2)),
    "fundamental-left-half-line": (SIGMOID, drop(0)),
    "fundamental-line": (SIGMOID, drop(1)),
    "integral-empty": (dict(A=[lambda x: False, lambda x: x > 0], f=[bell]), drop(0)),
    "integral-split": (
        dict(
            A=[lambda x: 0 < x < 1],
            B=[lambda x: x > 1, lambda x: x > 0],
            C=[lambda x: x > 0],
            c=[1],
            f=[bell, one],
        ),
        drop(0),
    ),
    "gaussian-integral": (dict(a=[HALF, 2], b=[0, 1]), swap(L.PI, 2 * L.PI)),
    "series-telescopes": (
        dict(
            a=[0, 2],
            f=[lambda i: 2.0**-i],
            F=[lambda i: 2.0 ** (1 - i), lambda i: 1 + 2.0 ** (1 - i)],
        ),
        drop(1),
    ),
    "series-split": (dict(a=[0, 1], k=[0, 1, 3], f=[bell, one]), swap(k - 1, k)),
    "exponential-series": (dict(x=[-2, 0, HALF, 3]), swap(L.exp(x), L.exp(x) - 1)),
    "logarithmic-series": (dict(x=[-HALF, 0, HALF, 2]), drop(1)),
    "basel-series": ({}, swap(6, 8)),
    "tail-formula": (
        dict(
            mu=[[(0, Fraction(1, 3)), (1, Fraction(2, 3))]],
            X=[lambda w: 1 + w],
            T=[lambda w: lambda t: t < 1 + w, lambda w: lambda t: t <= 1 + w],
            A=[lambda t: t > 0, lambda t: 0 < t < 2, lambda t: 0 < t < 1],
            F=[lambda t: t * t + 1],
            f=[lambda t: 2 * t, lambda t: t],
        ),
        drop(1),
    ),
}


def models(name):
    options = CASES[name][0]
    return (RealLine(dict(zip(options, row, strict=True))) for row in product(*options.values()))


@pytest.mark.parametrize("name", ON_THE_REAL_LINE)
def test_no_explicit_function_breaks_the_axiom(name):
    axiom = AXIOMS[name]
    meeting = [model for model in models(name) if all(map(model, axiom.premises))]
    assert meeting
    assert all(model(axiom.conclusion) for model in meeting)


@pytest.mark.parametrize("name", ON_THE_REAL_LINE)
def test_an_explicit_function_breaks_a_false_copy(name):
    false = CASES[name][1](AXIOMS[name])
    assert not all(model(false.formula) for model in models(name))


@pytest.mark.parametrize(
    "body", [L.sqrt(x * x), x**x / (1 - x), L.ln(1 + L.exp(-x)), (x * x) ** HALF + x**3]
)
def test_the_kernel_differentiates_only_where_there_is_a_derivative(body):
    assert RealLine({})(rules.differentiate(Lambda(x, body)).claim)
