"""Bounds of the form sup{p : condition}, and the binomial tail mean that one of them uses.

All of it works on arrays, so that a simulation gets the bounds of all its samples at once.
"""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
import sympy

from theory.errors import InputError
from theory.logic.bridge.nodes import Node, Supremum
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.lemmas.binomial import TailMean

_Values = Mapping[Any, Any]
_EMPIRICAL = sympy.Symbol("r_hat")
_HALVINGS = 50


def _product(a: Any, b: Any) -> Any:
    """0 ln 0 is 0."""
    return np.where((a == 0) | (b == 0), 0.0, a * b)


_OPERATIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: np.add,
    sympy.Mul: _product,
    sympy.Pow: np.power,
    sympy.log: np.log,
    sympy.And: np.logical_and,
    sympy.Le: np.less_equal,
    sympy.Lt: np.less,
}


def upper_limit(bound: Any, values: _Values) -> Any:
    """The value of a held-out bound. `values` has a number or an array for each of its symbols."""
    numbers = {symbol: np.asarray(values[symbol], dtype=float)[()] for symbol in bound.free_symbols}
    if not np.all((0 <= numbers[_EMPIRICAL]) & (numbers[_EMPIRICAL] <= 1)):
        raise InputError(
            f"r_hat = {values[_EMPIRICAL]} is out of range: a mean loss lies in [0, 1]"
        )
    with np.errstate(all="ignore"):
        return _compiled(bound)(numbers)


@cache
def _compiled(node: Any) -> Callable[[_Values], Any]:
    """The expression as a function, since a bisection asks for it fifty times."""
    if node.is_Symbol:
        return lambda values: values[node]
    if node.is_Number:
        number = np.float64(node)
        return lambda values: number
    if isinstance(node, Supremum):
        (variable,), condition = node.args[0].args
        return lambda values: _largest(
            lambda p: _compiled(condition)({**values, variable: p}), values[_EMPIRICAL]
        )
    if (
        isinstance(node, Node)
        and node.constant is not TailMean
        and node.constant.definition is not None
    ):
        return _compiled(reduce(lambda f, x: f(x), node.args, to_sympy(node.constant.definition)))
    parts = [_compiled(argument) for argument in node.args]
    operation: Callable[..., Any] = tail_mean if isinstance(node, Node) else _OPERATIONS[type(node)]
    if isinstance(node, Node) or len(parts) == 1:
        return lambda values: operation(*[part(values) for part in parts])
    return lambda values: reduce(operation, [part(values) for part in parts])


def _largest(holds: Callable[[Any], Any], low: Any) -> Any:
    """The end of an interval that starts at or below `low` and ends by 1, rounded up."""
    width = 1 - low
    for _ in range(_HALVINGS):
        width = width / 2
        low = low + width * holds(low + width)
    return np.minimum(low + 2 * width, 1.0)


def tail_mean(m: Any, p: Any, delta: Any) -> Any:
    """The mean of the lowest δ-fraction of Bin(m, p)/m.

    Its definition is a maximum over k, which the δ-quantile attains. Any other k gives less, and so a larger bound.
    """
    from scipy.special import ndtri

    z, mean = ndtri(delta), m * p
    # Cornish and Fisher's expansion nearly always hits the quantile.
    guess = np.ceil(mean + z * np.sqrt(mean * (1 - p)) + (z * z - 1) * (1 - 2 * p) / 6 - 0.5)
    k = np.array(np.minimum(np.maximum(guess, 0), m))
    before = _at_most(k - 1, m, p)
    if (missed := (delta <= before) | (_at_most(k, m, p) < delta)).any():
        k[missed] = _quantile(m, np.asarray(p)[missed], delta)
        before = _at_most(k - 1, m, p)
    shortfall = k * before - mean * _at_most(k - 2, m - 1, p)
    return (k - shortfall / delta) / m


def _quantile(m: Any, p: Any, delta: Any) -> Any:
    below, k = np.full_like(p, -1), np.full_like(p, m)
    for _ in range(int(m + 1).bit_length()):
        middle = np.ceil((below + k) / 2)
        reached = _at_most(middle, m, p) >= delta
        below, k = np.where(reached, below, middle), np.where(reached, middle, k)
    return k


def _at_most(k: Any, m: Any, p: Any) -> Any:
    """P(Bin(m, p) ≤ k)."""
    from scipy.special import betainc

    return np.where((0 <= k) & (k < m), betainc(m - k, k + 1, 1 - p), k >= m)
