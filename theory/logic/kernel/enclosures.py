"""Rigorous real numbers: an exact rational if there is one, else a ball that holds the value."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

Real: TypeAlias = Any  # fmpq or arb.
_EXACT_BITS = 20_000  # A longer rational becomes a ball.


class Undefined(Exception):
    """The value certainly does not exist."""


class Undecided(Exception):
    """The balls are too wide to tell, or the value cannot be computed."""


def exact(value: int | Fraction) -> Real:
    return fmpq(value.numerator, value.denominator)


def checked(value: Real) -> Real:
    if isinstance(value, fmpq):
        return value if value.height_bits() <= _EXACT_BITS else arb(value)
    if not value.is_finite():
        raise Undecided
    return value


def sign_of(value: Real) -> int:
    """arb's comparisons are False both ways when they cannot tell, so all three are asked."""
    for sign, is_so in ((1, value > 0), (-1, value < 0), (0, value == 0)):
        if is_so:
            return sign
    raise Undecided


def at_least_zero(value: Real) -> bool:
    return bool(value >= 0) or sign_of(value) > 0


def divide(above: Real, below: Real) -> Real:
    if not sign_of(below):
        raise Undefined
    return above / below


def exp(value: Real) -> Real:
    return fmpq(1) if value == 0 else arb(value).exp()


def ln(value: Real) -> Real:
    if at_least_zero(-value):
        raise Undefined
    return fmpq(0) if value == 1 else arb(value).log()


def floor(value: Real) -> Real:
    if isinstance(value, fmpq):
        return fmpq(value.floor())
    if not abs(value) < 2**1000 or (whole := value.floor().unique_fmpz()) is None:
        raise Undecided
    return fmpq(whole)


def power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, fmpq) and exponent.q == 1 and abs(exponent) < 2**64:
        return _whole_power(base if exponent >= 0 else divide(fmpq(1), base), abs(int(exponent.p)))
    sign = sign_of(base)
    if sign < 0 and (not isinstance(exponent, fmpq) or exponent.q == 1):
        raise Undecided
    if sign < 0 or (sign == 0 and sign_of(exponent) < 0):
        raise Undefined
    if sign == 0:
        return fmpq(0 if sign_of(exponent) else 1)
    if (
        isinstance(base, fmpq)
        and isinstance(exponent, fmpq)
        and exponent.q < 64
        and abs(exponent) < 2**32
    ):
        candidate = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if candidate ** int(exponent.q) == base:
            return power(candidate, fmpq(exponent.p))
    return arb(base).sqrt() if exponent == fmpq(1, 2) else exp(exponent * ln(base))


def _whole_power(base: Real, count: int) -> Real:
    """By squaring, since arb's own power of a ball around 0 is not a number."""
    if isinstance(base, fmpq) and base.height_bits() > 1:
        if base.height_bits() * count <= _EXACT_BITS:
            return base**count
        base = arb(base)
    result = fmpq(1)
    for bit in bin(count)[2:]:
        result = checked(result * result * base if bit == "1" else result * result)
    return result


def _extreme(
    of_rationals: Callable[..., Real], of_balls: Callable[..., Real]
) -> Callable[[Real, Real], Real]:
    return lambda a, b: of_rationals(a, b) if a <= b or b <= a else of_balls(arb(a), arb(b))


maximum = _extreme(lambda a, b: b if a <= b else a, arb.max)
minimum = _extreme(lambda a, b: a if a <= b else b, arb.min)
