"""Columns by name, from a file, a data frame or a mapping alike. Only a file needs polars."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from numeric.inputs import columns
from numeric.inputs.labels import positives
from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from numeric.tables.table import Table


class Frame:
    """A data frame or a mapping of columns, with the methods of a `Table`."""

    first_row = 0
    place = staticmethod(columns.row_number)

    def __init__(self, frame: Any) -> None:
        self._frame, self.names = frame, list(getattr(frame, "columns", frame))

    def identifiers(self, name: str) -> pl.Series:
        return columns.identifiers(str(name), self._column(name))

    def labels(self, name: str, positive: object = None) -> NDArray[np.bool_]:
        return positives(self._column(name), positive)

    def values(self, name: str) -> NDArray[np.float64]:
        return columns.numbers(repr(name), self._column(name))

    def _column(self, name: str) -> Any:
        if name not in self.names:
            raise InputError(f"the table has no column {name!r}: its columns are {self.names[:20]}")
        return self._frame[name]


def is_frame(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(type(value), "columns")


def opened(table: Any, wanted: Sequence[Any], sheet: str | None = None) -> Frame | Table:
    """Those of `wanted` that are text name its columns; the others hold a column themselves."""
    names = [name for name in wanted if isinstance(name, str)]
    if table is None and names:
        raise InputError(
            f"{names[0]!r} names a column: give table= too, or pass the columns themselves"
        )
    if table is None or is_frame(table):
        return Frame({} if table is None else table)
    from numeric.tables.table import Table

    if isinstance(table, str | os.PathLike):
        return Table(Path(table), names, sheet=sheet)
    if not isinstance(table, Table):
        raise InputError(
            f"the table must be a file, a data frame or a mapping, not a {type(table).__name__}"
        )
    return table
