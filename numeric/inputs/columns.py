"""One column of a user's data, from a list, NumPy, pandas or polars."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.inputs.numerals import readings
from theory.errors import InputError

Place = Callable[[int], str]
"""Words the position of a row, for a message."""
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "<na>", r"\n"})
UNKNOWN = MISSING | {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#spill!", "#value!"}
"""No name of a thing or a class: a missing value, or a spreadsheet's error."""
PADDING = ' \t\n"\u00a0\u200b\u202f\ufeff'


def row_number(position: int) -> str:
    return f"row {position} (counted from 0)"


def as_array(name: str, values: Any) -> NDArray[Any]:
    """A column, by position.

    A table of one column counts as one, and a masked entry becomes None.
    """
    values = collected(values)
    try:
        column = (
            np.where(np.ma.getmaskarray(values), np.array(None), values)
            if np.ma.is_masked(values)
            else values
        )
        column = np.asarray(column)
    except ValueError:
        raise InputError(f"{name} must be one column, with one value a row") from None
    column = column[:, 0] if column.shape[1:] == (1,) else column
    if column.ndim != 1 or not len(column):
        raise InputError(
            f"{name} must be one non-empty column, not an array of shape {column.shape}"
        )
    return np.asarray(column)


def numbers(name: str, values: Any, place: Place = row_number) -> NDArray[np.float64]:
    """Finite numbers. `place` words the position of one that is not."""
    column = as_array(name, values)
    if column.dtype.kind in "OUS":
        result = np.array([_number(value) for value in column])
    elif column.dtype.kind in "biuf":
        result = column.astype(float, copy=False)
    else:
        raise InputError(f"{name} must be real numbers, not {column.dtype}")
    if not (usable := np.isfinite(result)).all():
        position = int(usable.argmin())
        cell = str(column[position])
        absent = column[position] is None or cell.strip().lower() in MISSING
        found = "is missing" if absent else f"is {cell[:40]!r}, not a finite number,"
        raise InputError(f"{name} {found} in {place(position)}")
    return result


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def scores(name: str, values: Any) -> NDArray[np.float64]:
    """Finite numbers that are in the order of the column's, even where those have more digits."""
    values = collected(values)
    return in_order(values, numbers(name, values))


def in_order(values: Any, rounded: NDArray[np.float64]) -> NDArray[np.float64]:
    """`rounded` has the values in floating point. If that may tie unequal ones, their ranks."""
    column = as_array("the scores", values)
    if column.dtype.kind in "biuf" and np.can_cast(column.dtype, float):
        is_exact = column.dtype.kind == "f" and not isinstance(values, list | tuple)
        if is_exact or max(rounded.max(), -rounded.min()) < 2**53:
            return rounded
        if column.dtype.kind == "f":  # NumPy has rounded a list's integers already.
            column = as_array("the scores", np.array(values, dtype=object))
    if column.dtype.kind in "OUS":
        column = np.array(list(map(_exact, column.tolist(), rounded.tolist())), dtype=object)
    return np.unique(column, return_inverse=True)[1].astype(float)


def _exact(value: Any, rounded: float) -> Any:
    if isinstance(value, str):
        return next((exact for exact in readings(value) if float(exact) == rounded), rounded)
    if isinstance(value, Integral):
        return int(value)
    return value if isinstance(value, Decimal | Fraction) else rounded


def collected(values: Any) -> Any:
    """A lazy frame's result, or else the values themselves."""
    return values.collect() if hasattr(type(values), "collect") else values
