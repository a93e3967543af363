"""Single numbers that several functions take."""

import math
from numbers import Integral, Real

from theory.errors import InputError

TIMEOUT = 10.0  # For a cover that a bound needs. Any cover gives a valid bound.


def whole(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def checked_seed(seed: object) -> int:
    return whole("seed", seed, 0, 2**128)


def checked_timeout(timeout: object) -> float:
    if not (isinstance(timeout, Real) and 0 < float(timeout) < math.inf):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)
