"""The value of any result's bound."""

import math
from collections.abc import Mapping, Sized
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
import sympy

import theory
from numeric.evaluation.evaluator import Evaluator
from numeric.inputs.alignment import require_aligned
from theory.bounds.results.catalogue import STATEMENTS, find
from theory.bounds.results.result import Result
from theory.bounds.results.values import exact
from theory.errors import InputError


@runtime_checkable
class Bound(Protocol):
    """A result or a chain."""

    @property
    def id(self) -> str: ...

    @property
    def bound(self) -> Any: ...

    @property
    def symbols(self) -> dict[str, Any]: ...

    def require(self, numbers: Mapping[str, object]) -> None: ...


def evaluate(id: str | Bound, /, **values: Any) -> float:
    """The right side of a result, for the values of its `symbols`.

    The result is given by its id, or is what `theory.theorem`, `theory.derive` or `theory.chain`
    returned. A number stands for a plain symbol, a complexity, r̂ or KL; a sequence for an indexed
    symbol (entry 0 is its x₁); and a callable for a function.

    >>> round(evaluate("thm6.2", M=2, chi=9, N=100), 6)
    0.6
    """
    if not isinstance(id, str | Bound):
        raise InputError(
            f"evaluate takes a result, or its id such as 'thm2', not a {type(id).__name__}"
        )
    result = _result(id)
    return finite(result.id, evaluator(result, values)(result.bound))


def _result(source: str | Bound) -> Bound:
    return theory.theorem(source) if isinstance(source, str) else source


def evaluator(source: str | Bound, values: Mapping[str, Any]) -> Evaluator:
    """Checks the values against those of the result's hypotheses that are about numbers."""
    result = _result(source)
    symbols = result.symbols
    for problem, names in (
        ("has no symbol", values.keys() - symbols),
        ("needs a value for", symbols.keys() - values),
    ):
        if names:
            raise InputError(
                f"the bound of {result.id} {problem} {', '.join(sorted(names))}; "
                f"it takes {', '.join(symbols)}"
            )
    # Positives and negatives are not paired, nor are the classes of a cover and the examples.
    for together in (("x", "y", "z", "t", "beta"), ("w", "C")):
        require_aligned({name: values.get(name) for name in together})
    numbers = {name: values[name] for name in symbols if _is_number(symbols[name])}
    result.require(numbers)
    # The statement binds it, so no hypothesis speaks of it.
    if result.id in STATEMENTS and (point := find(result.id).uniform_in) is not None:
        if (k := exact(point.name, numbers.get(point.name, 0))) < 0 or k.denominator != 1:
            raise InputError(
                f"{point.name} = {values[point.name]} is out of range: "
                "the grid's points are 0, 1, 2, ..."
            )
    # A chain's y need not be labels, nor its sums have the shapes that are computed quickly.
    is_ours = isinstance(result, Result)
    labels = "y" if is_ours else None
    return Evaluator(
        {
            symbols[name]: _checked(name, symbols[name], x, name == labels)
            for name, x in values.items()
        },
        fast=is_ours,
    )


@lru_cache(maxsize=256)
def require_in_range(id: str, name: str, value: Fraction) -> None:
    """Checks one number against the result's hypotheses."""
    theory.theorem(id).require({name: value})


def unchecked(
    id: str, values: Mapping[str, Any], sums: Mapping[Any, float] | None = None
) -> Evaluator:
    """For values that are known to be in range.

    Those that occur only in the given `sums` may be left out.
    """
    symbols = theory.theorem(id).symbols
    return Evaluator({**{symbols[name]: value for name, value in values.items()}, **(sums or {})})


def _is_number(symbol: Any) -> bool:
    return not isinstance(symbol, sympy.IndexedBase | sympy.FunctionClass)


def _checked(name: str, symbol: Any, value: Any, is_label: bool) -> Any:
    if isinstance(symbol, sympy.IndexedBase):
        if not isinstance(value, Sized) or isinstance(value, str | Mapping | set):
            raise InputError(f"{name} must be a sequence, not {value!r}")
        sequence = value.to_numpy() if hasattr(value, "to_numpy") else value
        return _checked_entries(name, sequence, is_label)
    if isinstance(symbol, sympy.FunctionClass):
        if not callable(value):
            raise InputError(f"{name} must be a function, not {value!r}")
        return value
    return float(exact(name, value))


def _checked_entries(name: str, sequence: Any, is_label: bool) -> Any:
    """A sequence of other than numbers holds points, which only the user's functions read."""
    if all(isinstance(entry, Real) for entry in sequence[:1]):
        numbers = (
            np.array([x if isinstance(x, Real) else np.nan for x in sequence])
            if not isinstance(sequence, np.ndarray)
            else sequence.astype(float)
        )
        usable = np.abs(numbers) == 1 if is_label else np.isfinite(numbers)
        if not usable.all():
            at = int(usable.argmin())
            raise InputError(
                f"{name}_{at + 1} must be {'1 or -1' if is_label else 'a finite number'}, "
                f"not {sequence[at]}"
            )
    return sequence


def finite(id: str, value: float) -> float:
    if not math.isfinite(value):
        raise InputError(
            f"the bound of {id} is not a finite number at these values: one is missing or too large"
        )
    return value
