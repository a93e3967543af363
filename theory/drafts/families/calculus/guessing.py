"""SymPy's guesses at antiderivatives and remainders. The kernel confirms each before it is used."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.polys.polyerrors import BasePolynomialError

from theory.errors import InputError
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.matching import head_of
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import Term, Var, substitute, subterms

_ELEMENTARY = (
    *(core.ADD, core.SUBTRACT, core.MULTIPLY, core.DIVIDE, core.NEGATE, core.POWER),
    *(L.exp, L.ln, L.sqrt, L.factorial, L.PI),
)
_MOST_PARTS, _HIGHEST_POWER, _MOST_CALLS = 80, 12, 1_500_000
_X = Var("x")


class Antiderivative(NamedTuple):
    """f = F' + weight·exp(−rate·(x − centre)²), where the last part may be absent."""

    function: Term
    bell: tuple[Term, Term, Term] | None  # The weight, the rate and the centre.


class _TooLong(BaseException):
    """No handler in SymPy catches this."""


def _briefly(question: Callable[[], Any]) -> Any:
    """The answer, or None if it takes too many calls or SymPy has none."""
    left = _MOST_CALLS

    def count(*_: object) -> None:
        nonlocal left
        left -= 1
        if left < 0:
            raise _TooLong

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        return question()
    except (_TooLong, InputError, BasePolynomialError):
        return None
    except (ArithmeticError, AttributeError, NotImplementedError, TypeError, ValueError):
        return None  # How SymPy declines.
    finally:
        sys.settrace(earlier)


class _Disguise:
    """A function in SymPy, under made-up names, so that no text of the user's reaches it."""

    def __init__(self, function: Term) -> None:
        self.names: dict[Term, Var] = {}
        self.point = Var("§guess")
        self.body = self._hidden(function(self.point))
        self.x = sympy.Symbol(_X.name, positive=True)

    def _hidden(self, term: Term) -> Term:
        if term == self.point:
            return _X
        if rational(term) is not None or term.operator in _ELEMENTARY:
            count = rational(term.operands[1]) if term.operator is core.POWER else None
            if count is not None and max(abs(count.numerator), count.denominator) > _HIGHEST_POWER:
                raise InputError("the power is too high")
            return head_of(term)(*map(self._hidden, term.operands))
        if self.point in term.free:
            raise InputError("the function is not elementary")
        return self.names.setdefault(term, Var(f"c{len(self.names)}"))

    @property
    def expression(self) -> Any:
        plain = to_sympy(self.body)
        return plain.xreplace({s: sympy.Symbol(s.name, positive=True) for s in plain.free_symbols})

    def term(self, expression: Any) -> Term:
        values = {name: term for term, name in self.names.items()} | {_X: self.point}
        return substitute(from_sympy(expression), values)

    def function(self, expression: Any) -> Term:
        return core.Lambda(self.point, self.term(expression))


def _asked(question: Callable[[_Disguise], Any], function: Term) -> Any:
    is_small = sum(1 for _ in subterms(function)) <= _MOST_PARTS
    return _briefly(lambda: question(_Disguise(function))) if is_small else None


def _general_case(cases: Any) -> Any:
    return next((c.expr for c in cases.args if c.cond.has(sympy.Ne)), cases.args[-1].expr)


def _antiderivative(disguise: _Disguise) -> Antiderivative:
    x = disguise.x
    if (gaussian := _of_gaussian(disguise)) is not None:
        return gaussian
    integrand = sympy.expand(disguise.expression, power_exp=False, power_base=False, log=False)
    found = sympy.integrate(integrand, x, meijerg=False, manual=False)
    found = found.replace(lambda node: isinstance(node, sympy.Piecewise), _general_case)
    return Antiderivative(disguise.function(found), None)


def _of_gaussian(disguise: _Disguise) -> Antiderivative | None:
    """Integrates a polynomial times exp of a quadratic by parts, down to a plain bell."""
    x = disguise.x
    factors = sympy.Mul.make_args(disguise.expression)
    curves = [factor for factor in factors if isinstance(factor, sympy.exp) and factor.has(x)]
    exponent = sympy.Add(*(curve.args[0] for curve in curves))
    rest = sympy.Mul(*(factor for factor in factors if factor not in curves))
    if not (exponent.is_polynomial(x) and rest.is_polynomial(x)) or sympy.degree(exponent, x) != 2:
        return None
    square, linear, constant = sympy.Poly(exponent, x).all_coeffs()
    slope, rest, multiple = sympy.diff(exponent, x), sympy.expand(rest), sympy.Integer(0)
    for degree in range(sympy.degree(rest, x), 0, -1):
        term = rest.coeff(x, degree) / (2 * square) * x ** (degree - 1)
        multiple += term
        rest = sympy.expand(rest - sympy.diff(term, x) - term * slope)
    weight = sympy.factor(rest) * sympy.exp(sympy.expand(constant - linear**2 / (4 * square)))
    bell = (weight, -square, sympy.cancel(-linear / (2 * square)))
    function = disguise.function(multiple * sympy.exp(exponent))
    weight, rate, centre = map(disguise.term, bell)
    return Antiderivative(function, None if rest == 0 else (weight, rate, centre))


@lru_cache(maxsize=500)
def antiderivative(function: Term) -> Antiderivative | None:
    return _asked(_antiderivative, function)  # type: ignore[no-any-return]


def _remainder(disguise: _Disguise) -> Term | None:
    share = gosper_term(disguise.expression, disguise.x)
    if share is None:
        return None
    return disguise.function(sympy.factor(-share * disguise.expression))


@lru_cache(maxsize=500)
def remainder(function: Term) -> Term | None:
    """F with f(i) = F(i) − F(i + 1), by Gosper's algorithm."""
    return _asked(_remainder, function)  # type: ignore[no-any-return]


def _ratio(disguise: _Disguise) -> Term | None:
    ratio = sympy.hypersimp(disguise.expression, disguise.x)
    return None if ratio is None else disguise.function(ratio)


@lru_cache(maxsize=500)
def ratio(function: Term) -> Term | None:
    """f(i + 1)/f(i), if it is a rational function."""
    return _asked(_ratio, function)  # type: ignore[no-any-return]
