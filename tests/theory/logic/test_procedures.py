"""The kernel's procedures for identities, intervals and derivatives."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from theory.errors import ProofError
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.kernel import rules
from theory.logic.kernel.derivatives import derivative
from theory.logic.terms.core import Lambda, Number, Term, Var, substitute
from theory.logic.terms.language import PI, Abs, Range, Sum, Sup, exp, floor, implication, ln, sqrt

x, y, i = Var("x"), Var("y"), Var("i")
UNIT, AROUND_ZERO = {x: (Fraction(0), Fraction(1))}, {x: (Fraction(-1), Fraction(1))}


def test_an_identity_keeps_every_divisor_as_a_condition():
    assert rules.field((x**2 - 1) / (x - 1), x + 1).claim.operands[0] == (x - 1).ne(0)
    left = 1 / (1 / x) + y**-1 * y
    assert rules.field(left, x + 1).claim == implication(
        [x.ne(0), (1 / x).ne(0), y.ne(0)], left.eq(x + 1)
    )


@pytest.mark.parametrize(
    ("left", "right"), [((x + y) ** 2, x**2 + y**2), (x / (x - x), Number(0)), (sqrt(x) ** 2, x)]
)
def test_false_identities_are_refused(left, right):
    with pytest.raises(ProofError):
        rules.field(left, right)


@pytest.mark.parametrize(
    ("claim", "box"),
    [
        (exp(x) < 3, UNIT),
        (x**2 < 2, AROUND_ZERO),
        (PI > Fraction(314, 100), {}),
        (Sum(i, Range(5, 2), i).eq(0), {}),
    ],
)
def test_intervals_prove(claim, box):
    assert rules.intervals(claim, box).hypotheses == frozenset()


@pytest.mark.parametrize(
    ("claim", "box"),
    [
        (exp(x) < Fraction(2718, 1000), UNIT),
        (x > 0, UNIT),
        (x.ne(Fraction(1, 3)), UNIT),
        (0 * (1 / x) < 1, AROUND_ZERO),
        (sqrt(x) < 2, AROUND_ZERO),
        (ln(x) < 1, UNIT),
        (x ** Fraction(1, 3) < 2, AROUND_ZERO),
        (floor(x).eq(0), UNIT),
        (y < 1, UNIT),
        (ln(1 + Fraction(1, 10**30)) <= 0, {}),
        ((sqrt(2) ** 2).ne(2), {}),
        (Sup(i, Range(2, 1), i) < 9, {}),
        (Sup(i, Lambda(i, i > 0), i) < 9, {}),
    ],
)
def test_intervals_do_not_prove(claim, box):
    with pytest.raises(ProofError):
        rules.intervals(claim, box)


def compound(parts):
    one = st.sampled_from(
        [
            Term.__neg__,
            exp,
            ln,
            sqrt,
            lambda u: u**3,
            lambda u: u**-2,
            lambda u: u ** Fraction(2, 3),
        ]
    )
    two = st.sampled_from(
        [Term.__add__, Term.__sub__, Term.__mul__, Term.__truediv__, Term.__pow__]
    )
    return st.builds(lambda f, u: f(u), one, parts) | st.builds(
        lambda f, u, v: f(u, v), two, parts, parts
    )


@settings(max_examples=150)
@given(st.recursive(st.sampled_from([x, x, y, Number(2)]), compound, max_leaves=4))
def test_derivatives_agree_with_sympy_wherever_their_conditions_hold(term):
    slope, continuous, smooth = derivative(term, x)
    point = {x: Number(Fraction(7, 10)), y: Number(Fraction(3, 2))}
    try:
        for condition in (*continuous, *smooth, term < 10**6):
            rules.intervals(substitute(condition, point))
    except ProofError:
        return
    expected = sympy.diff(to_sympy(term), to_sympy(x)).subs({"x": 0.7, "y": 1.5})
    assert complex(to_sympy(substitute(slope, point))) == pytest.approx(complex(expected), abs=1e-9)


@pytest.mark.parametrize(
    ("term", "continuous", "smooth"),
    [
        (1 / x, [x.ne(0)], []),
        (ln(x), [x > 0], []),
        (sqrt(x), [x >= 0], [x > 0]),
        (x**x, [x > 0], [x > 0]),
        (x**3, [], []),
    ],
)
def test_the_conditions_of_the_mean_value_theorem(term, continuous, smooth):
    assert derivative(term, x)[1:] == (continuous, smooth)


@pytest.mark.parametrize("term", [Abs(x), floor(x), Sum(i, Range(1, x), i)])
def test_other_functions_have_no_mean_value_theorem(term):
    with pytest.raises(ProofError):
        rules.mean_value(Lambda(x, term))


@pytest.mark.parametrize(
    "claim",
    [
        (x ** Fraction(1, 2)) >= 0,
        (x ** Fraction(2, 3)) >= 0,
        (x**-2) >= 0,
        ((x ** Fraction(1, 3)) ** 3).eq(x),
    ],
)
def test_arithmetic_knows_nothing_of_a_power_outside_its_domain(claim):
    assert rules.arithmetic(claim, rules.assume(x > 0)).claim == claim
    with pytest.raises(ProofError):
        rules.arithmetic(claim)
