"""Evaluates a SymPy expression on data. A sum is computed plainly unless a faster way is known for it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from numeric.arrays.pairs import ramp_total
from theory.errors import InputError
from theory.logic.bridge.nodes import SetSum

_ELEMENTWISE: dict[type, Callable[..., Any]] = {
    sympy.Add: np.add,
    sympy.Mul: np.multiply,
    sympy.Pow: np.power,
    sympy.Min: np.minimum,
    sympy.Max: np.maximum,
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.Abs: np.abs,
}
_ALL = object()  # The value of an index that runs over a whole sequence at once.


@dataclass(frozen=True)
class Scaling:
    """Multiplication, for when the points are their own scores. It takes all of them at once."""

    factor: float = 1.0

    def __call__(self, scores: Any) -> Any:
        return scores if self.factor == 1 else self.factor * scores


class Evaluator:
    """`values` gives a number for each Symbol, a sequence for each IndexedBase and a callable for each Function.

    It may also give the value of a whole Sum. A kernel with the methods `trace(points)` and
    `squared_distances(ones, others)` is asked for those two sums, and its points need only have a length.
    """

    def __init__(self, values: Mapping[Any, Any], fast: bool = True) -> None:
        self.values, self.fast = values, fast
        self._sums: dict[Any, float] = {}

    def __call__(self, expression: Any) -> float:
        with np.errstate(all="ignore"):
            return float(self._value(expression, {}))

    def _value(self, node: Any, indices: Mapping[Any, Any]) -> Any:
        if node in indices:
            return indices[node]
        if node in self.values:
            return self.values[node]
        if node.is_Number or node.is_NumberSymbol:
            return float(node)
        if isinstance(node, sympy.Indexed):
            return self._element(node, indices[node.indices[0]])
        if isinstance(node, sympy.Sum):
            if indices and node.free_symbols & indices.keys():
                return self._sum(node.function, node.limits, indices)
            if node not in self._sums:
                self._sums[node] = self._sum(node.function, node.limits, {})
            return self._sums[node]
        if isinstance(node, SetSum):
            members, term = self._value(node.args[0], indices), node.args[1]
            return math.fsum(
                self._value(term.expr, {**indices, term.variables[0]: m}) for m in set(members)
            )
        arguments = [self._value(argument, indices) for argument in node.args]
        if isinstance(node, AppliedUndef):
            at_once = any(indices[index] is _ALL for index in node.free_symbols & indices.keys())
            function = self.values[node.func]
            result = _at_each(function, arguments) if at_once else function(*arguments)
            if not np.isfinite(result).all():
                raise InputError(f"{node.func} gives a value that is not a finite number")
            return result
        operation = _ELEMENTWISE[type(node)]
        numbers = [np.asarray(argument, dtype=float) for argument in arguments]
        if node.is_Pow and np.any((numbers[0] == 0) & (numbers[1] < 0)):
            raise InputError(f"the bound divides by zero: {node.base} is 0")
        return reduce(operation, numbers) if len(numbers) > 1 else operation(*numbers)

    def _element(self, node: Any, index: Any) -> Any:
        sequence = self.values[node.base]
        if index is _ALL:
            return sequence
        if index not in range(1, len(sequence) + 1):
            raise InputError(
                f"{node.base} has {len(sequence)} entries, counted from 1, so it has no entry {index}"
            )
        return sequence[int(index) - 1]

    def _sum(self, term: Any, limits: Sequence[Any], indices: Mapping[Any, Any]) -> float:
        counts = {index: int(self._value(high, indices)) for index, _, high in limits}
        for element in term.atoms(sympy.Indexed):
            count, given = counts.get(element.indices[0]), len(self.values[element.base])
            if count not in (None, given):
                raise InputError(f"{element.base} must have {count} entries, not {given}")
        if self.fast and not indices and all(low == 1 for _, low, _ in limits):
            total = self._fast_sum(term, counts)
            if total is not None:
                return total
        *inner, (index, low, _) = limits
        return math.fsum(
            self._sum(term, inner, {**indices, index: at})
            if inner
            else self._value(term, {**indices, index: at})
            for at in range(int(low), counts[index] + 1)
        )

    def _fast_sum(self, term: Any, counts: Mapping[Any, int]) -> float | None:
        def column(part: Any, index: Any) -> Any:
            return np.broadcast_to(
                np.asarray(self._value(part, {index: _ALL}), dtype=float), counts[index]
            )

        if len(counts) == 1:
            if (diagonal := _diagonal(term)) and hasattr(
                kernel := self.values[diagonal[0]], "trace"
            ):
                return float(kernel.trace(self.values[diagonal[1]]))
            return None if term.has(SetSum, sympy.Sum) else float(column(term, *counts).sum())
        if ramp := _ramp_of_difference(term, *counts):
            return ramp_total(*(column(part, index) for part, index in ramp))
        if distance := _squared_distance(term):
            kernel, ones, others = (self.values[part] for part in distance)
            if hasattr(kernel, "squared_distances"):
                return float(kernel.squared_distances(ones, others))
        return None


def _at_each(function: Any, columns: Sequence[Any]) -> Any:
    if isinstance(function, Scaling):
        return function(*columns)
    return np.array(
        [function(*(column[at] for column in columns)) for at in range(len(columns[0]))],
        dtype=float,
    )


@cache
def _ramp_of_difference(term: Any, *indices: Any) -> tuple[tuple[Any, Any], tuple[Any, Any]] | None:
    """(a, i) and (b, j), if the term is min(1, max(0, 1 − (a − b))) where a has only i and b only j."""
    clipped = [part for part in term.args if part != 1]
    if len(indices) != 2 or not (isinstance(term, sympy.Min) and len(clipped) == 1):
        return None
    line = [part for part in clipped[0].args if part != 0]
    if not (isinstance(clipped[0], sympy.Max) and len(line) == 1):
        return None
    j, i = indices
    b, minus_a = (line[0] - 1).as_independent(i, as_Add=True)
    return None if minus_a.has(j) else ((-minus_a, i), (b, j))


@cache
def _squared_distance(term: Any) -> tuple[Any, Any, Any] | None:
    """K, x and y, if the term is K(xᵢ, xᵢ) + K(yⱼ, yⱼ) − 2K(xᵢ, yⱼ)."""
    for call in term.atoms(AppliedUndef):
        if len(call.args) == 2 and all(
            isinstance(argument, sympy.Indexed) for argument in call.args
        ):
            kernel, (x, y) = call.func, call.args
            if x.indices != y.indices and term == kernel(x, x) + kernel(y, y) - 2 * call:
                return kernel, x.base, y.base
    return None


def _diagonal(term: Any) -> tuple[Any, Any] | None:
    """K and x, if the term is K(xᵢ, xᵢ)."""
    if (
        isinstance(term, AppliedUndef)
        and len(term.args) == 2
        and isinstance(term.args[0], sympy.Indexed)
    ):
        return (term.func, term.args[0].base) if term.args[0] == term.args[1] else None
    return None
