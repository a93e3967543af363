"""Limits, derivatives, integrals and series.

The integral is the gauge integral, which agrees with Lebesgue's and with the improper Riemann
integral wherever one of those exists.
"""

from theory.logic.terms.core import Const, Lambda, Term, Var
from theory.logic.terms.language import TRUE, Abs, Exists, ForAll, define, integer
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, function, law_of, set_of

_a, _b, _d, _s, _x = (Var(name) for name in "abdsx")
_epsilon, _L, _N = Var("epsilon"), Var("L"), Var("N")
_f, _P = Var("f", function(REAL, REAL)), Var("P", set_of(REAL))

# For all large enough numbers.
Eventually = define("eventually", [_P], Exists(_N, ForAll(_s, (_N <= _s).implies(_P(_s)))))


def near(value: Term, limit: Term, tolerance: Term) -> Term:
    return Abs(value - limit) <= tolerance


def for_any_tolerance(tolerance: Var, variable: Var, claim: Term) -> Term:
    return ForAll(tolerance, (tolerance > 0).implies(Eventually(Lambda(variable, claim))))


# f(s) → L as s → ∞. Any other limit is one of these along a path, such as a + 1/s.
Tends = define("tends", [_f, _L], for_any_tolerance(_epsilon, _s, near(_f(_s), _L, _epsilon)))
# f(s) → 0 along the integers.
DiesOut = define(
    "dies_out", [_f], for_any_tolerance(_epsilon, _s, integer(_s).implies(Abs(_f(_s)) <= _epsilon))
)
HasDerivative = define(
    "has_derivative",
    [_f, _x, _d],
    Tends(Lambda(_s, (_f(_x + 1 / _s) - _f(_x)) * _s), _d)
    & Tends(Lambda(_s, (_f(_x) - _f(_x - 1 / _s)) * _s), _d),
)
Differentiable = define("differentiable", [_f, _x], Exists(_d, HasDerivative(_f, _x, _d)))
DERIVATIVE = Const("derivative", function(_f.sort, REAL, REAL))

# The open intervals, and the integers from one on.
Between = define("between", [_a, _b, _x], (_a < _x) & (_x < _b))
Above = define("above", [_a, _x], _a < _x)
Below = define("below", [_b, _x], _x < _b)
Anywhere = define("anywhere", [_x], TRUE)
From = define("from", [_a, _x], integer(_x) & (_a <= _x))

INTEGRAL = Const("integral", function(_P.sort, _f.sort, REAL))
Integrable = Const("integrable", function(_P.sort, _f.sort, BOOL))
# The limit, as s → ∞, of the sum over the members between −s and s.
SERIES = Const("series", INTEGRAL.sort)
Summable = Const("summable", Integrable.sort)
EXISTENCE = {INTEGRAL: Integrable, SERIES: Summable}

# E|f| is finite.
HasMean = Const("has_mean", function(law_of(ALPHA), function(ALPHA, REAL), BOOL))


def has_value(total: Term, value: Term) -> Term:
    """That an integral or a series exists, and is this."""
    assert total.operator is not None
    return EXISTENCE[total.operator](*total.operands) & total.eq(value)
