"""The mean value theorem for elementary functions: their derivatives, and where they have one."""

from functools import reduce
from typing import NamedTuple

from theory.errors import ProofError
from theory.logic.kernel.arithmetic import rational
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    Number,
    Term,
    Var,
)
from theory.logic.terms.language import TRUE, Exists, ForAll, exp, implication, ln, sqrt

ZERO, ONE = Number(0), Number(1)


class Derivative(NamedTuple):
    value: Term
    continuous: list[Term]  # Where these hold throughout an interval, the term is continuous on it;
    smooth: list[Term]  # and where these hold too, it has this derivative.


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a == ONE else a if b == ONE else a * b


def _plus(a: Term, b: Term) -> Term:
    return b if a == ZERO else a if b == ZERO else a + b


def derivative(term: Term, x: Var) -> Derivative:
    continuous, smooth = list[Term](), list[Term]()

    def d(term: Term) -> Term:
        if x not in term.free or term == x:
            return ONE if term == x else ZERO
        operator, (u, v) = term.operator, (*term.operands, ZERO, ZERO)[:2]
        if operator is ADD:
            return _plus(d(u), d(v))
        if operator is SUBTRACT:
            return _plus(d(u), d(-v))
        if operator is NEGATE:
            return -d(u)
        if operator is MULTIPLY:
            return _plus(_times(d(u), v), _times(u, d(v)))
        if operator is DIVIDE:
            continuous.append(v.ne(0))
            return _plus(_times(d(u), 1 / v), _times(-u / v**2, d(v)))
        if operator is exp:
            return _times(d(u), term)
        if operator is ln:
            continuous.append(u > 0)
            return d(u) / u
        if operator is sqrt:
            continuous.append(u >= 0)
            smooth.append(u > 0)
            return d(u) / (2 * term)
        if operator is not POWER:
            raise ProofError(f"{term} is not an elementary function of {x}")
        count = rational(v)
        if count is not None and count.denominator == 1 and count >= 1:
            return _times(_times(v, u ** Number(count - 1)), d(u))
        continuous.append(u > 0 if x in v.free else (u > 0) | ((u >= 0) & (v > 0)))
        smooth.append(u > 0)
        return _times(term, _plus(_times(d(v), ln(u)), _times(v / u, d(u))))

    return Derivative(d(term), continuous, smooth)


def _all_of(conditions: list[Term]) -> Term:
    return reduce(Term.__and__, conditions) if conditions else TRUE


def mean_value_formula(function: Term) -> Term:
    """∀a, b. a < b → continuous on [a, b] → smooth on (a, b) → ∃x in (a, b). f(b) − f(a) = f'(x)(b − a)."""
    a, b, x = (Var(name + "§d") for name in "abx")
    if {a, b, x} & function.free:
        raise ProofError(f"{function} uses a reserved name")
    slope, continuous, smooth = derivative(function(x), x)
    inside = (a < x) & (x < b)
    premises = [
        a < b,
        ForAll(x, ((a <= x) & (x <= b)).implies(_all_of(continuous))),
        ForAll(x, inside.implies(_all_of(smooth))),
    ]
    return ForAll(
        a,
        ForAll(
            b,
            implication(
                premises, Exists(x, inside & (function(b) - function(a)).eq(slope * (b - a)))
            ),
        ),
    )
