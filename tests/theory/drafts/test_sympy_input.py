"""A SymPy relation is checked with the meaning that SymPy gives it."""

from fractions import Fraction

import pytest
import sympy
from sympy import Abs, Eq, Function, Ge, Gt, IndexedBase, Ne, Product, Sum, Symbol

import theory
from theory.drafts.deciding.sympy_input import as_latex
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.bridge.properties import properties
from theory.logic.bridge.ranges import ranged_symbols
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.kernel.evaluation import World, program
from theory.logic.terms.core import Number, Var
from theory.logic.terms.language import natural, sqrt

x, i, j = sympy.symbols("x i j")
n = Symbol("n", integer=True)
count = Symbol("n", integer=True, positive=True)


def verdict(relation, sides, *assume):
    return theory.check(relation(*sides, evaluate=False), assume).verdict


def test_symbols_that_do_not_commute_are_not_numbers():
    A, B = sympy.symbols("A B", commutative=False)
    step = theory.check(Eq(A * B, B * A))
    assert step.verdict == "unread"
    assert "noncommutative" in step.reason


@pytest.mark.parametrize(
    "assumptions",
    [
        {"complex": True},
        {"imaginary": True},
        {"algebraic": True},
        {"real": False},
        {"extended_real": True},
        {"finite": False},
    ],
    ids=str,
)
def test_what_may_not_be_real_is_not_taken_for_real(assumptions):
    values = [
        Symbol("z", **assumptions),
        IndexedBase("z", **assumptions)[1],
        Function("z", **assumptions)(x),
    ]
    for z in values:
        assert verdict(Eq, (Abs(z, evaluate=False) ** 2, z**2)) == "unread"
        assert verdict(Ge, (z**2, 0)) == "unread"


def test_a_symbol_with_no_assumptions_is_real():
    assert verdict(Eq, (Abs(x) ** 2, x**2)) == "proved"


def test_functions_and_families_keep_their_assumptions():
    f = Function("f", positive=True)
    ell = Symbol("ell", integer=True, positive=True)
    assert verdict(Gt, (f(x), 0)) == "proved"
    assert verdict(Gt, (f(x, ell) + f(ell, x), 0)) == "proved"
    assert verdict(Gt, (IndexedBase("w", positive=True)[ell, ell + 1], 0)) == "proved"
    assert verdict(Gt, (Function("f")(x), 0)) == "refuted"


@pytest.mark.parametrize(
    ("assumptions", "excluded"),
    [
        ({"irrational": True}, 1),
        ({"irrational": True}, sympy.Rational(1, 2)),
        ({"transcendental": True, "real": True}, 1),
        ({"noninteger": True}, 1),
        ({"prime": True}, 4),
        ({"composite": True}, 5),
        ({"odd": True}, 2),
        ({"zero": False}, 0),
        ({"positive": False}, 1),
    ],
    ids=str,
)
def test_no_counterexample_breaks_an_assumption(assumptions, excluded):
    assert verdict(Ne, (Symbol("r", **assumptions), excluded)) in ("proved", "open")


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "integer",
        "zero",
        "nonzero",
        "positive",
        "negative",
        "nonnegative",
        "nonpositive",
        "even",
        "odd",
        "prime",
        "composite",
    ],
)
def test_each_property_means_what_it_does_in_sympy(name, truth):
    assumptions = Symbol("r", **{name: truth}).assumptions0
    for value in (Fraction(halves, 2) for halves in range(-6, 20)):
        formulas = properties(assumptions, Number(value))
        holds = all(program(formula)(World()) for formula in formulas)
        assert holds == (getattr(sympy.Rational(value), f"is_{name}") is truth), value


@pytest.mark.parametrize(
    "assumptions", [{"even": True}, {"prime": True}, {"integer": True, "prime": False}], ids=str
)
def test_a_value_that_meets_the_assumptions_still_refutes(assumptions):
    assert verdict(Ge, (2, Symbol("r", **assumptions))) == "refuted"


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        ((Sum(i, (i, 3, 1)), 0), "refuted"),
        ((Sum(i, (i, 3, 1)), -2), "proved"),
        ((Sum(i, (i, 3, 2)), 0), "proved"),
        ((Product(i, (i, 4, 1)), sympy.Rational(1, 6)), "proved"),
        ((Sum(1, (i, 1, n)), n), "proved"),
        ((Sum(1, (i, 1, n)), sympy.Max(n, 0)), "refuted"),
        ((Sum(1, (j, 3, i), (i, 1, 1)), -1), "proved"),
    ],
    ids=str,
)
def test_sums_and_products_are_oriented(sides, expected):
    assert verdict(Eq, sides) == expected


def test_limits_in_order_are_left_as_they_are():
    text, _ = as_latex(Ge(Sum(j, (j, 1, i), (i, 1, count)), 0, evaluate=False))
    assert text == r"\sum_{i=1}^{n} \sum_{j=1}^{i} j \ge 0"


def test_an_assumption_can_put_the_limits_in_order():
    assert verdict(Eq, (Sum(i, (i, 1, n)), n * (n + 1) / 2), n >= 1) == "proved"


def test_a_limit_that_is_no_integer_is_refused():
    with pytest.raises(theory.InputError, match="limits must be integers"):
        verdict(Eq, (Sum(i, (i, sympy.Rational(1, 2), 2)), 3))


def test_a_float_keeps_all_its_digits():
    assert verdict(Eq, (1.0000000000000002 * x, x)) == "refuted"
    assert verdict(Eq, (0.1 * x, x / 10)) == "proved"
    for value in (0.0, -0.3, 1 / 3, 0.1 + 0.2, 1e-300, 2.0**70):
        assert from_sympy(sympy.Float(value)) == Number(Fraction(repr(value)))
    long = "1." + "0" * 40 + "1"
    assert from_sympy(sympy.Float(long)) == Number(Fraction(long))


def test_a_symbol_with_a_range_brings_it_along():
    M, chi, N = map(Var, ["M", "chi", "N"])
    symbols = ranged_symbols([M > 0, chi >= 1, natural(N)])
    bound = to_sympy(M * sqrt(chi / N), symbols)
    assert str(bound) == "M*sqrt(chi/N)"
    assert bound.subs({"M": 2, Symbol("chi"): 25, symbols[N]: 100}) == 1
    assert theory.check(bound <= to_sympy(M * sqrt(2 * chi / N), symbols)).verdict == "proved"
    assert theory.check(bound <= to_sympy(M * sqrt(2 * chi / N))).verdict == "proved"
    plain = to_sympy(M * sqrt(chi / N) <= M * sqrt(2 * chi / N))
    assert theory.check(plain).verdict == "refuted"


def test_a_result_keeps_its_signs_and_its_hypotheses_can_be_read_back():
    result = theory.theorem("thm6.2")
    M, chi, N = (result.symbols[name] for name in ("M", "chi", "N"))
    claim = result.bound <= M * sympy.sqrt(2 * chi / N)
    assert theory.check(claim).verdict == "proved"
    assert theory.check(claim, assume=result.hypotheses).verdict == "proved"
    assert theory.check(M <= 1).verdict == "refuted"
    assert theory.check(M <= 1, assume=result.hypotheses[-2:]).verdict == "open"
