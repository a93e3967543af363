"""Models on the real line, with limits, integrals and series by floating-point numerics."""

import math
import warnings
from fractions import Fraction
from itertools import pairwise

from scipy.integrate import IntegrationWarning, quad

from tests.support.models import JUNK, Model
from theory.logic.terms import analysis as A
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.sorts import REAL

POINTS = [Fraction(n, 4) for n in range(-8, 17)]
_CUTS = [-math.inf, *(n / 2 for n in range(-6, 11)), math.inf]
_CLOSE = 1e-4


def close(a, b):
    return abs(a - b) <= _CLOSE * (1 + abs(b))


def integral(within, f):
    """None if it diverges. The function may jump at multiples of a half."""
    total = 0
    with warnings.catch_warnings():
        warnings.simplefilter("error", IntegrationWarning)
        for low, high in pairwise(_CUTS):
            if within(max(low, min(high, 0) - 1) / 2 + min(high, max(low, 0) + 1) / 2):
                try:
                    total += quad(f, low, high)[0]
                except (IntegrationWarning, OverflowError):
                    return None
    return total


def series(within, f):
    """None if it diverges. One step of Richardson's method removes a tail of order 1/n."""

    def partial(end):
        return math.fsum(f(i) for i in range(-6, end + 1) if within(i))

    try:
        short, middle, long = partial(40), partial(80), partial(160)
    except OverflowError:
        return None
    return 2 * long - middle if abs(2 * long - 3 * middle + short) < 1e-3 else None


def tends(f, limit):
    try:
        return all(close(f(s), limit) for s in (1e6, 3e6))
    except OverflowError:
        return False


def slope(f, x):
    return (f(x + 1e-6) - f(x - 1e-6)) / 2e-6


def or_junk(total):
    return lambda *given: JUNK if (value := total(*given)) is None else value


MEANINGS = {
    A.INTEGRAL: or_junk(integral),
    A.SERIES: or_junk(series),
    A.Integrable: lambda *given: integral(*given) is not None,
    A.Summable: lambda *given: series(*given) is not None,
    A.Tends: tends,
    A.DiesOut: lambda f: tends(lambda s: f(round(s)), 0),
    A.DERIVATIVE: slope,
    L.PI: lambda: math.pi,
    L.factorial: math.factorial,
}


class RealLine(Model):
    """A quantifier over the numbers runs over `POINTS`."""

    def __init__(self, values):
        super().__init__(values, {REAL: POINTS})

    def equal(self, a, b, sort):
        return close(a, b) if sort == REAL else super().equal(a, b, sort)

    def _constant(self, term, bound):
        if term.operator in MEANINGS and not term.sort.is_function:
            return MEANINGS[term.operator](*(self(operand, bound) for operand in term.operands))
        if term.operator is core.POWER:
            base, exponent = (self(operand, bound) for operand in term.operands)
            return float(base) ** float(exponent)
        if term.operator in (core.LT, core.GT):  # With no tolerance, for the sake of the limits.
            low, high = (self(operand, bound) for operand in term.operands)
            return low < high if term.operator is core.LT else high < low
        return super()._constant(term, bound)
