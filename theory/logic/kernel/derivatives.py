"""The derivatives of elementary functions, where they have one, and the mean value theorem."""

from functools import reduce
from typing import NamedTuple

from theory.errors import ProofError
from theory.logic.kernel.arithmetic import rational
from theory.logic.terms.analysis import HasDerivative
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
    apply,
)
from theory.logic.terms.language import TRUE, Exists, ForAll, exp, implication, ln, sqrt

ZERO, ONE = Number(0), Number(1)


class Derivative(NamedTuple):
    value: Term
    continuous: list[Term]  # Where these hold throughout an interval, the term is continuous on it;
    smooth: list[Term]  # and where these hold too, it has this derivative.


def _times(a: Term, b: Term) -> Term:
    if ZERO in (a, b):
        return ZERO
    if a == ONE:
        return b
    return a if b == ONE else a * b


def _plus(a: Term, b: Term) -> Term:
    if a == ZERO:
        return b
    return a if b == ZERO else a + b


def derivative(term: Term, x: Var) -> Derivative:
    by_x = _Differentiator(x)
    return Derivative(by_x.d(term), by_x.continuous, by_x.smooth)


class _Differentiator:
    """Differentiates by x, and gathers the conditions on the way."""

    def __init__(self, x: Var) -> None:
        self.x = x
        self.continuous: list[Term] = []
        self.smooth: list[Term] = []

    def d(self, term: Term) -> Term:
        if self.x not in term.free:
            return ZERO
        if term == self.x:
            return ONE
        if term.operator in (NEGATE, exp, ln, sqrt):
            return self._of_function(term)
        if term.operator in (ADD, SUBTRACT, MULTIPLY, DIVIDE):
            return self._of_operation(term)
        if term.operator is POWER:
            return self._of_power(term)
        raise ProofError(f"{term} is not an elementary function of {self.x}")

    def _of_function(self, term: Term) -> Term:
        (u,) = term.operands
        if term.operator is NEGATE:
            return -self.d(u)
        if term.operator is exp:
            return _times(self.d(u), term)
        if term.operator is ln:
            self.continuous.append(u > 0)
            return self.d(u) / u
        self.continuous.append(u >= 0)
        self.smooth.append(u > 0)
        return self.d(u) / (2 * term)

    def _of_operation(self, term: Term) -> Term:
        u, v = term.operands
        if term.operator is ADD:
            return _plus(self.d(u), self.d(v))
        if term.operator is SUBTRACT:
            return _plus(self.d(u), self.d(-v))
        if term.operator is MULTIPLY:
            return _plus(_times(self.d(u), v), _times(u, self.d(v)))
        self.continuous.append(v.ne(0))
        return _plus(_times(self.d(u), 1 / v), _times(-u / v**2, self.d(v)))

    def _of_power(self, term: Term) -> Term:
        u, v = term.operands
        count = rational(v)
        if count is not None and count.denominator == 1 and count >= 1:
            return _times(_times(v, u ** Number(count - 1)), self.d(u))
        self.continuous.append(u > 0 if self.x in v.free else (u > 0) | ((u >= 0) & (v > 0)))
        self.smooth.append(u > 0)
        return _times(term, _plus(_times(self.d(v), ln(u)), _times(v / u, self.d(u))))


def _all_of(conditions: list[Term]) -> Term:
    return reduce(Term.__and__, conditions) if conditions else TRUE


def derivative_formula(function: Term) -> Term:
    """∀x. conditions → f has the derivative f'(x) at x.

    Together the conditions are strict, so they hold near x too.
    """
    x = Var("x§d")
    if x in function.free:
        raise ProofError(f"{function} uses a reserved name")
    slope, continuous, smooth = derivative(apply(function, x), x)
    return ForAll(x, _all_of([*continuous, *smooth]).implies(HasDerivative(function, x, slope)))


def mean_value_formula(function: Term) -> Term:
    """∀a, b. a < b → conditions → ∃x in (a, b). f(b) − f(a) = f'(x)(b − a).

    The conditions are that f is continuous on [a, b] and smooth on (a, b).
    """
    a, b, x = (Var(name + "§d") for name in "abx")
    if {a, b, x} & function.free:
        raise ProofError(f"{function} uses a reserved name")
    slope, continuous, smooth = derivative(apply(function, x), x)
    inside = (a < x) & (x < b)
    premises = [
        a < b,
        ForAll(x, ((a <= x) & (x <= b)).implies(_all_of(continuous))),
        ForAll(x, inside.implies(_all_of(smooth))),
    ]
    rise = apply(function, b) - apply(function, a)
    conclusion = Exists(x, inside & rise.eq(slope * (b - a)))
    return ForAll(a, ForAll(b, implication(premises, conclusion)))
