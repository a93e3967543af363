"""One column of a user's data, from a list, NumPy, pandas or polars."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

Place = Callable[[int], str]
"""Words the position of a row, for a message."""
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "<na>", r"\n"})
PADDING = ' \t\n"\u00a0\u200b\u202f\ufeff'


def row_number(position: int) -> str:
    return f"row {position} (counted from 0)"


def as_array(name: str, values: Any) -> NDArray[Any]:
    """A column, by position.

    A table of one column counts as one, and a masked entry becomes None.
    """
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


def identifiers(name: str, values: Any, place: Place = row_number) -> pl.Series:
    """Integers if all are whole numbers, and else text in lower case, without stray spaces.

    Taking P1 for p1 can only join rows, which keeps every bound valid. 007 is a code, and differs
    from 7.
    """
    import polars as pl

    if isinstance(values, pl.Series) and not (
        values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary, pl.Duration)
    ):
        column = values
    elif (array := as_array(repr(name), values)).dtype.kind in "biuf":
        column = pl.Series(array)
    else:
        column = pl.Series(
            [None if value is None else str(value) for value in array.tolist()], dtype=pl.String
        )
    if not column.dtype.is_integer():
        column = column.cast(pl.String)
    if (whole := _whole(column)) is not None:
        return whole.alias(name)
    text = column.cast(pl.String).fill_null("")
    # Looking at all cells as one string is far quicker than tidying each, which few columns need.
    joined = text.str.join("").item()
    if any(character in joined for character in PADDING):
        text = text.str.strip_chars(PADDING)
    if not joined.isascii() or "  " in joined:
        text = text.str.normalize("NFKC").str.replace_all(r"\s+", " ")
    if joined != joined.lower():
        text = text.str.to_lowercase()
    if len(absent := text.is_in(list(MISSING)).arg_true()):
        raise InputError(f"{name!r} is missing in {place(absent[0])}")
    if "." in joined:
        text = text.str.replace(r"^(-?[0-9]+)\.0$", "$1")
    whole = _whole(text)
    return (text if whole is None else whole).alias(name)


def _whole(column: pl.Series) -> pl.Series | None:
    # The first few cells settle it for most columns of text.
    if column.head(10).cast(int, strict=False).has_nulls():
        return None
    if not column.dtype.is_integer() and (column.filter(column.str.starts_with("0")) != "0").any():
        return None
    whole = column.cast(int, strict=False)
    return None if whole.has_nulls() else whole
