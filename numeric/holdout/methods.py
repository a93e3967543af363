"""The names of the held-out bounds, and DeLong's approximation."""

from statistics import NormalDist
from typing import Any

from theory.bounds.results.values import exact
from theory.errors import InputError

THEOREMS = {"tail-mean": "tail-mean", "kl": "holdout-kl", "hoeffding": "holdout-hoeffding"}
SMALLEST_DELTA = 1e-100  # Binomial tails keep their digits well beyond this.


def checked_method(method: object) -> str:
    """A method goes by its own name or by its theorem's id."""
    for name, id in THEOREMS.items():
        if method in (name, id):
            return name
    if method == "pac-bayes":
        raise InputError("pac-bayes is for training rows: it goes with --fit, or with fit_ranker")
    raise InputError(f"method must be tail-mean, kl or hoeffding, not {method!r}")


def checked_delta(delta: object) -> float:
    if not 0 < (value := exact("delta", delta)) < 1 or float(value) == 1:
        raise InputError(f"delta = {delta} is out of range: the result needs 0 < δ < 1")
    if float(value) < SMALLEST_DELTA:
        raise InputError(
            f"delta = {delta} is out of range: the least that is computed is {SMALLEST_DELTA}"
        )
    return float(value)


def normal_margin(variance: Any, tail: float) -> Any:
    """How far a normal estimate overshoots with probability `tail`."""
    return -NormalDist().inv_cdf(tail) * variance**0.5
