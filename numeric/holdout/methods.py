"""The three held-out bounds, as `theory` states them, and DeLong's approximation."""

from fractions import Fraction
from statistics import NormalDist
from typing import Any

import numpy as np

import theory
from numeric.evaluation.evaluator import Evaluator
from numeric.holdout.results import AucBound, HoldoutBound
from theory.bounds.results.values import exact
from theory.errors import InputError

THEOREMS = {"tail-mean": "tail-mean", "kl": "holdout-kl", "hoeffding": "holdout-hoeffding"}
SMALLEST_DELTA = 1e-100  # Binomial tails keep their digits well beyond this.


def checked_method(method: object) -> str:
    """A method goes by its own name or by its theorem's id."""
    for name, id in THEOREMS.items():
        if method in (name, id):
            return name
    raise InputError(f"method must be tail-mean, kl or hoeffding, not {method!r}")


def checked_delta(delta: object) -> float:
    if not 0 < (value := exact("delta", delta)) < 1 or float(value) == 1:
        raise InputError(f"delta = {delta} is out of range: the result needs 0 < δ < 1")
    if float(value) < SMALLEST_DELTA:
        raise InputError(
            f"delta = {delta} is out of range: the least that is computed is {SMALLEST_DELTA}"
        )
    return float(value)


def risk_bound(
    method: str, empirical: Any, examples: float, chi: Fraction | int, delta: float
) -> Any:
    """For one mean loss or an array of them. For `tail-mean`, every class must have N/χ members."""
    result = theory.theorem(THEOREMS[method])
    known = {"r_hat": empirical, "N": examples, "chi": chi, "m": examples / chi, "delta": delta}
    values = {symbol: np.float64(known[name]) for name, symbol in result.symbols.items()}
    return Evaluator(values).each(result.bound)


def normal_margin(variance: Any, tail: float) -> Any:
    """How far a normal estimate overshoots with probability `tail`."""
    return -NormalDist().inv_cdf(tail) * variance**0.5


def side_by_side(result: HoldoutBound) -> dict[str, float]:
    """The bound of each method that is known to apply.

    They are nested, so looking at all costs nothing.
    """
    is_even = result.method == "tail-mean" or (
        isinstance(result, AucBound) and result.groups is None
    )
    methods = [name for name in THEOREMS if is_even or name != "tail-mean"]
    return {
        name: float(risk_bound(name, result.empirical, result.examples, result.chi, result.delta))
        for name in methods
    }
