"""Columns whose values name things, such as patients.

Taking two spellings for one thing can only join rows, which keeps every bound valid. Taking one
thing for two makes χ too small. So letter case, spaces and the way a number is written do not
count. 007 is a code, and differs from 7.
"""

from __future__ import annotations

import re
import string
from typing import TYPE_CHECKING, Any

from numeric.inputs.columns import PADDING, UNKNOWN, Place, as_array, row_number
from numeric.inputs.numerals import plainly, readings
from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_SIGNS = ".,+-−'’ "
_NUMERAL = r"^[-+−]?[0-9.,'’ ]+(e[-+]?[0-9]+)?$"
_PLAIN = r"^(-?[1-9][0-9]*|[0-9]+(e[0-9]+)?)$"  # 12e3 is more often a hash than a number.
_TWO_WAYS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"
_PADDED = r"^0[0-9]+$"
_EXACT = 2**53  # From here on, floating point skips whole numbers.


def identifiers(name: str, values: Any, place: Place = row_number) -> pl.Series:
    """Integers if all are whole numbers, and else text with one spelling for each thing."""
    import polars as pl

    column = _series(name, values)
    if column.dtype.is_float():
        _require_digits(name, column, column.is_finite() & (column.abs() >= _EXACT), place)
    is_numeric = column.dtype.is_numeric()
    if not column.dtype.is_integer():
        column = column.cast(pl.String)
    if (whole := _whole(column)) is not None:
        return whole.alias(name)
    text = column.cast(pl.String).fill_null("")
    # Looking at all cells as one string is far quicker than tidying each, which few columns need.
    joined = text.str.join("").item()
    text = _tidied(text, joined)
    if len(absent := text.is_in(list(UNKNOWN)).arg_true()):
        raise InputError(f"{name!r} is missing in {place(absent[0])}")
    if is_numeric:
        text = text.str.replace(r"\.0+$|(\.[0-9]*[1-9])0+$", "$1")
    if not joined.isascii() or any(sign in joined for sign in _SIGNS):
        text = _by_value(name, text, place)
    whole = _whole(text)
    return (text if whole is None else whole).alias(name)


def alike(columns: list[pl.Series]) -> list[pl.Series]:
    """Columns of identifiers that name one kind of thing, with one spelling among them all.

    1.000 may be 1 or 1000, and another program may have saved 007 as 7. The other values decide.
    """
    import polars as pl

    if all(column.dtype == pl.Int64 for column in columns):
        return columns
    texts = [column.cast(pl.String) for column in columns]
    doubtful = f"{_TWO_WAYS}|{_PADDED}" if len(texts) > 1 else _TWO_WAYS
    cells = {cell for text in texts for cell in text.filter(text.str.contains(doubtful)).unique()}
    if not cells:
        return texts
    present = [set(text.unique().to_list()) for text in texts]
    # Where all end in .000 the mark is no sign of thousands, so 2.000 and 2 are one in any column.
    round_only = all(cell.endswith(".000") for cell in cells if "." in cell)
    meant: dict[str, str] = {}
    for cell in sorted(cells):
        others = {plainly(value) for value in readings(cell)} - {cell}
        if not (round_only and "." in cell):
            others = {other for other in others if not any({other, cell} <= own for own in present)}
        found = sorted(other for other in others if any(other in own for own in present))
        if len(found) > 1:
            names = " and ".join(repr(column.name) for column in columns)
            raise InputError(
                f"{cell} in {names} may be {found[0]} or {found[1]}, and both occur: "
                "write the identifiers without separators"
            )
        meant[cell] = found[0] if found else cell
    return [text.replace(meant) for text in texts]


def _series(name: str, values: Any) -> pl.Series:
    import polars as pl

    if isinstance(values, pl.Series) and not (
        values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary, pl.Duration)
    ):
        return values
    if (array := as_array(repr(name), values)).dtype.kind in "biuf":
        return pl.Series(array)
    cells = [None if value is None else str(value) for value in array.tolist()]
    return pl.Series(cells, dtype=pl.String)


def _tidied(text: pl.Series, joined: str) -> pl.Series:
    if any(character in joined for character in PADDING):
        text = text.str.strip_chars(PADDING)
    if not joined.isascii() or "  " in joined:
        text = text.str.normalize("NFKC").str.replace_all(r"\s+", " ")
    return text if joined == joined.lower() else text.str.to_lowercase()


def _by_value(name: str, text: pl.Series, place: Place) -> pl.Series:
    # Every numeral starts with a digit or a sign.
    if (text.str.strip_chars_start(_SIGNS + string.digits) == text).all():
        return text
    if (bare := _whole(text.str.strip_suffix(".0"))) is not None:
        return bare.cast(str)
    text = text.str.replace(r"^\+?(-?[1-9][0-9]*)([.,]00?)?$", "$1")
    numerals = text.filter(text.str.contains(_NUMERAL) & ~text.str.contains(_PLAIN)).unique()
    spellings: dict[str, str] = {}
    for cell in numerals:
        values = readings(cell)
        if len(values) > 1:
            spellings[cell] = cell.replace(",", ".").replace("−", "-").removeprefix("+")
        elif values and not re.fullmatch(r"[-+]0[0-9]+", cell):
            (value,) = values
            if "e" in cell and abs(value) >= _EXACT:
                _require_digits(name, text, text == cell, place)
            spellings[cell] = plainly(value)
    return text.replace(spellings) if spellings else text


def _require_digits(name: str, column: pl.Series, rounded: pl.Series, place: Place) -> None:
    if len(rows := rounded.arg_true()):
        raise InputError(
            f"{name!r} is {column[rows[0]]} in {place(rows[0])}, a number that has lost its last "
            "digits: store the identifiers as text or as integers"
        )


def _whole(column: pl.Series) -> pl.Series | None:
    # The first few cells settle it for most columns of text.
    if column.head(10).cast(int, strict=False).has_nulls():
        return None
    if not column.dtype.is_integer() and column.str.contains("^[-+]?0.").any():
        return None
    whole = column.cast(int, strict=False)
    return None if whole.has_nulls() else whole
