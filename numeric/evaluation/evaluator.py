"""Evaluates a SymPy expression on data. A sum is computed plainly unless a faster way is known."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from numeric.arrays.pairs import ramp_total
from numeric.evaluation import sums
from numeric.evaluation.binomial import tail_mean
from theory.errors import InputError
from theory.logic.bridge.nodes import Node, SetSum, Supremum
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.lemmas.binomial import TailMean
from theory.logic.lemmas.divergence import kl

_Variables = Mapping[Any, Any]
_ALL = object()  # The value of an index that runs over a whole sequence at once.
_HALVINGS = 50


def _product(a: Any, b: Any) -> Any:
    """0 ln 0 is 0."""
    product = a * b
    if np.isnan(product).any():
        return np.where((a == 0) | (b == 0), 0.0, product)
    return product


_OPERATIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: np.add,
    sympy.Mul: _product,
    sympy.Pow: np.power,
    sympy.Min: np.minimum,
    sympy.Max: np.maximum,
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.Abs: np.abs,
    sympy.floor: np.floor,
    sympy.ceiling: np.ceil,
    sympy.And: np.logical_and,
    sympy.Le: np.less_equal,
    sympy.Lt: np.less,
}


@dataclass(frozen=True)
class Scaling:
    """Multiplication, for when the points are their own scores. It takes all of them at once."""

    factor: float = 1.0

    def __call__(self, scores: Any) -> Any:
        return scores if self.factor == 1 else self.factor * scores


class Evaluator:
    """`values` has a number for a Symbol, a sequence for an IndexedBase, a callable for a Function.

    It may also give the value of a whole Sum. A kernel with the methods `trace(points)` and
    `squared_distances(ones, others)` is asked for those two sums, and its points need only have a
    length.
    """

    def __init__(self, values: Mapping[Any, Any], fast: bool = True) -> None:
        self.values = values
        self.fast = fast
        self._sums: dict[Any, float] = {}
        self._searching = False

    def __call__(self, expression: Any) -> float:
        return float(self.each(expression))

    def each(self, expression: Any) -> Any:
        """An array of values, where a Symbol is given an array, as in a simulation."""
        with np.errstate(all="ignore"):
            return self._value(expression, {})

    def _value(self, node: Any, variables: _Variables) -> Any:
        if node in variables:
            return variables[node]
        if node in self.values:
            return self.values[node]
        if type(node) in _OPERATIONS:
            return self._operation(node, variables)
        if node.is_Number or node.is_NumberSymbol:
            return _number(node)
        if isinstance(node, sympy.Indexed):
            return self._element(node, self._value(node.indices[0], variables))
        if isinstance(node, sympy.Sum):
            return self._remembered_sum(node, variables)
        if isinstance(node, AppliedUndef):
            return self._call(node, variables)
        return self._notion(node, variables)

    def _operation(self, node: Any, variables: _Variables) -> Any:
        numbers = [np.asarray(self._value(part, variables), dtype=float)[()] for part in node.args]
        # A search may try an end of its interval, which the condition itself rules out.
        if node.is_Pow and not self._searching and np.any((numbers[0] == 0) & (numbers[1] < 0)):
            raise InputError(f"the bound divides by zero: {node.base} is 0")
        operation = _OPERATIONS[type(node)]
        return reduce(operation, numbers) if len(numbers) > 1 else operation(*numbers)

    def _call(self, node: Any, variables: _Variables) -> Any:
        arguments = [self._value(argument, variables) for argument in node.args]
        at_once = any(variables[index] is _ALL for index in node.free_symbols & variables.keys())
        function = self.values[node.func]
        result = _at_each(function, arguments) if at_once else function(*arguments)
        if not np.isfinite(result).all():
            raise InputError(f"{node.func} gives a value that is not a finite number")
        return result

    def _notion(self, node: Any, variables: _Variables) -> Any:
        """The value of one of the kernel's constants that SymPy lacks."""
        if isinstance(node, SetSum):
            members, term = node.args
            return math.fsum(
                self._value(term.expr, {**variables, term.variables[0]: member})
                for member in set(self._value(members, variables))
            )
        if isinstance(node, Supremum) and (start := _start(node)) is not None:
            return self._supremum(node.args[0], self._value(start, variables), variables)
        constant = getattr(node, "constant", None)
        if constant is TailMean:
            return tail_mean(*(self._value(argument, variables) for argument in node.args))
        if constant is None or constant.definition is None:
            raise InputError(f"{node} has no value that can be computed from numbers")
        return self._value(_unfolded(node), variables)

    def _supremum(self, members: Any, low: Any, variables: _Variables) -> Any:
        """The end of an interval that starts at or below `low` and ends by 1, rounded up."""
        if not np.all((0 <= low) & (low <= 1)):
            raise InputError(f"a mean loss of {low} is out of range: it must lie in [0, 1]")
        (variable,), condition = members.args
        fixed = {side: self._value(side, variables) for side in _fixed_sides(members)}
        width = 1 - low
        self._searching = True
        try:
            for _ in range(_HALVINGS):
                width = width / 2
                holds = self._value(condition, {**variables, **fixed, variable: low + width})
                low = low + width * holds
        finally:
            self._searching = False
        return np.minimum(low + 2 * width, 1.0)

    def _element(self, node: Any, index: Any) -> Any:
        if len(node.indices) > 1:
            raise InputError(f"{node} cannot be computed: a sequence may have only one index")
        sequence = self.values[node.base]
        if index is _ALL:
            return sequence
        if index not in range(1, len(sequence) + 1):
            raise InputError(
                f"{node.base} has {len(sequence)} entries, counted from 1, "
                f"so it has no entry {index}"
            )
        return sequence[int(index) - 1]

    def _remembered_sum(self, node: Any, variables: _Variables) -> float:
        if variables and node.free_symbols & variables.keys():
            return self._sum(node.function, node.limits, variables)
        if node not in self._sums:
            self._sums[node] = self._sum(node.function, node.limits, {})
        return self._sums[node]

    def _sum(self, term: Any, limits: Sequence[Any], variables: _Variables) -> float:
        counts = {index: int(self._value(high, variables)) for index, _, high in limits}
        for element in term.atoms(sympy.Indexed):
            given = len(self.values[element.base])
            if (count := counts.get(element.indices[0], given)) != given:
                raise InputError(f"{element.base} must have {count} entries, not {given}")
        if self.fast and not variables and all(low == 1 for _, low, _ in limits):
            total = self._fast_sum(term, counts)
            if total is not None:
                return total
        *inner, (index, low, _) = limits
        scopes = ({**variables, index: at} for at in range(int(low), counts[index] + 1))
        if inner:
            return math.fsum(self._sum(term, inner, scope) for scope in scopes)
        return math.fsum(self._value(term, scope) for scope in scopes)

    def _fast_sum(self, term: Any, counts: Mapping[Any, int]) -> float | None:
        def column(part: Any, index: Any) -> Any:
            entries = np.asarray(self._value(part, {index: _ALL}), dtype=float)
            return np.broadcast_to(entries, counts[index])

        if len(counts) == 1:
            if diagonal := sums.diagonal(term):
                kernel, points = (self.values[part] for part in diagonal)
                if hasattr(kernel, "trace"):
                    return float(kernel.trace(points))
            return None if term.has(SetSum, sympy.Sum) else float(column(term, *counts).sum())
        if ramp := sums.ramp_of_difference(term, *counts):
            return ramp_total(*(column(part, index) for part, index in ramp))
        if distance := sums.squared_distance(term):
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


@lru_cache(maxsize=1024)
def _number(node: Any) -> np.float64:
    return np.float64(node)


@lru_cache(maxsize=256)
def _unfolded(node: Any) -> Any:
    return reduce(lambda f, x: f(x), node.args, to_sympy(node.constant.definition))


@lru_cache(maxsize=256)
def _fixed_sides(members: Any) -> list[Any]:
    """The sides of a set's conditions that are the same for every member."""
    sides = (side for relation in members.expr.atoms(sympy.Rel) for side in relation.args)
    return [side for side in sides if not side.has(*members.variables)]


@lru_cache(maxsize=256)
def _start(supremum: Any) -> Any:
    """q, for sup{p : kl(q‖p) ≤ c} and sup{p : tail mean at p ≤ q}. Both intervals reach it."""
    members, term = supremum.args
    if not isinstance(members, sympy.Lambda) or term != sympy.S.IdentityFunction:
        return None
    for relation in members.expr.atoms(sympy.Le):
        measure = relation.lhs
        if isinstance(measure, Node) and measure.args[1:2] == members.variables:
            if measure.constant is TailMean:
                return relation.rhs
            if measure.constant is kl:
                return measure.args[0]
    return None
