"""Derivatives, integrals and series. Each premise or conclusion says which of them exist."""

from theory.logic.axioms.axiom import Axiom, a, b, c, i, k, t
from theory.logic.terms.analysis import (
    DERIVATIVE,
    EXISTENCE,
    INTEGRAL,
    SERIES,
    Above,
    Anywhere,
    Below,
    Between,
    DiesOut,
    From,
    HasDerivative,
    Integrable,
    Summable,
    Tends,
    has_value,
)
from theory.logic.terms.core import Const, Lambda, Number, Term, Var
from theory.logic.terms.language import (
    PI,
    Abs,
    Bounded,
    E,
    ForAll,
    Range,
    Sum,
    exp,
    factorial,
    indicator,
    integer,
    ln,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, function, law_of, set_of

x, s, low, high = (Var(name) for name in ("x", "s", "low", "high"))
f, g, F = (Var(name, function(REAL, REAL)) for name in "fgF")
A, B, C = (Var(name, set_of(REAL)) for name in "ABC")

derivative_value = Axiom(
    "derivative-value",
    "The derivative is the limit of the difference quotients.",
    (HasDerivative(f, x, c),),
    DERIVATIVE(f, x).eq(c),
)


def _laws(total: Const, name: str) -> tuple[Axiom, ...]:
    """What integrals and series have in common."""
    exists = EXISTENCE[total]
    both = (exists(A, f), exists(A, g))
    return (
        Axiom(
            f"{total.name}-linear",
            f"{name} is linear.",
            both,
            has_value(total(A, Lambda(x, c * f(x) + g(x))), c * total(A, f) + total(A, g)),
        ),
        Axiom(
            f"{total.name}-monotone",
            f"{name} is monotone.",
            (ForAll(x, f(x) <= g(x), within=A), *both),
            total(A, f) <= total(A, g),
        ),
        Axiom(
            f"{total.name}-congruence",
            f"{name} depends only on the values in its range.",
            (ForAll(x, f(x).eq(g(x)), within=A), exists(A, g)),
            has_value(total(A, f), total(A, g)),
        ),
        Axiom(
            f"{total.name}-comparison",
            f"{name} exists if one that dominates it does.",
            (ForAll(x, Abs(f(x)) <= g(x), within=A), exists(A, g)),
            exists(A, f),
        ),
    )


integral_linear, integral_monotone, integral_congruence, integral_comparison = _laws(
    INTEGRAL, "An integral"
)
series_linear, series_monotone, series_congruence, series_comparison = _laws(SERIES, "A series")


def _fundamental(name: str, interval: Term, start: Term, end: Term, *premises: Term) -> Axiom:
    """`start` and `end` tend to the ends of the interval as s grows."""
    return Axiom(
        "fundamental-" + name.replace(" ", "-"),
        f"The fundamental theorem of calculus on the {name}, with limits at the ends.",
        (
            ForAll(x, HasDerivative(F, x, f(x)), within=interval),
            Tends(Lambda(s, F(start)), low),
            Tends(Lambda(s, F(end)), high),
            *premises,
        ),
        has_value(INTEGRAL(interval, f), high - low),
    )


fundamental_interval = _fundamental("interval", Between(a, b), a + 1 / s, b - 1 / s, a < b)
fundamental_right = _fundamental("right half-line", Above(a), a + 1 / s, s)
fundamental_left = _fundamental("left half-line", Below(b), -s, b - 1 / s)
fundamental_line = _fundamental("line", Anywhere, -s, s)

integral_empty = Axiom(
    "integral-empty",
    "An integral over no points is 0.",
    (ForAll(x, ~A(x)),),
    has_value(INTEGRAL(A, f), Number(0)),
)
integral_split = Axiom(
    "integral-split",
    "An integral can be split at a point.",
    (
        ForAll(x, A(x).eq(C(x) & (x < c)) & B(x).eq(C(x) & (x > c))),
        Integrable(A, f),
        Integrable(B, f),
    ),
    has_value(INTEGRAL(C, f), INTEGRAL(A, f) + INTEGRAL(B, f)),
)
_bell = Lambda(x, exp(-(a * (x - b) ** 2)))
gaussian_integral = Axiom(
    "gaussian-integral",
    "The Gaussian integral, on the line and on half of it.",
    (a > 0,),
    has_value(INTEGRAL(Anywhere, _bell), sqrt(PI / a))
    & has_value(INTEGRAL(Above(b), _bell), sqrt(PI / a) / 2),
)

series_telescopes = Axiom(
    "series-telescopes",
    "A telescoping series whose remainder tends to 0 sums to its first remainder.",
    (ForAll(i, f(i).eq(F(i) - F(i + 1)), within=From(a)), DiesOut(F), integer(a)),
    has_value(SERIES(From(a), f), F(a)),
)
series_split = Axiom(
    "series-split",
    "A series is its first terms and the rest, and converges if the rest does.",
    (integer(k), a <= k, Summable(From(a), f) | Summable(From(k), f)),
    Summable(From(k), f)
    & has_value(SERIES(From(a), f), Sum(i, Range(a, k - 1), f(i)) + SERIES(From(k), f)),
)
exponential_series = Axiom(
    "exponential-series",
    "The power series of exp.",
    (),
    has_value(SERIES(From(0), Lambda(i, x**i / factorial(i))), exp(x)),
)
logarithmic_series = Axiom(
    "logarithmic-series",
    "The power series of ln.",
    (x >= -1, x < 1),
    has_value(SERIES(From(1), Lambda(i, x**i / i)), -ln(1 - x)),
)
basel_series = Axiom(
    "basel-series",
    "Euler's sum of the inverse squares.",
    (),
    has_value(SERIES(From(1), Lambda(i, 1 / i**2)), PI**2 / 6),
)

omega, mu = Var("omega", ALPHA), Var("mu", law_of(ALPHA))
X, H = Var("X", function(ALPHA, REAL)), Var("H", function(ALPHA, REAL, REAL))
exceeds = Var("T", function(ALPHA, REAL, BOOL))
_level = X(omega)
tail_formula = Axiom(
    "tail-formula",
    "The mean of an increasing function of a bounded variable is an integral of its tail.",
    (
        ForAll(
            omega,
            ForAll(
                t,
                (t < _level).implies(exceeds(omega, t)) & exceeds(omega, t).implies(t <= _level),
                within=A,
            ),
        ),
        ForAll(omega, ForAll(t, Between(0, _level, t).implies(A(t)) & A(t).implies(t > 0))),
        ForAll(t, HasDerivative(F, t, f(t)) & (f(t) >= 0), within=Above(0)),
        Tends(Lambda(s, F(0 + 1 / s)), F(0)),
        ForAll(omega, _level >= 0),
        Bounded(X),
    ),
    has_value(
        INTEGRAL(A, Lambda(t, f(t) * E(omega, mu, indicator(exceeds(omega, t))))),
        E(omega, mu, F(_level)) - F(0),
    ),
)


def _exchange(total: Const, name: str) -> Axiom:
    return Axiom(
        f"{total.name}-of-means",
        f"Fubini's theorem: {name} commutes with E, under a bound that does not depend on the "
        "outcome.",
        (ForAll(omega, ForAll(t, Abs(H(omega, t)) <= g(t), within=A)), EXISTENCE[total](A, g)),
        has_value(total(A, Lambda(t, E(omega, mu, H(omega, t)))), E(omega, mu, total(A, H(omega))))
        & Bounded(Lambda(omega, total(A, H(omega)))),
    )


integral_of_means = _exchange(INTEGRAL, "an integral")
series_of_means = _exchange(SERIES, "a series")
