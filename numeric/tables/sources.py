"""Columns by name, from a file, a data frame or a mapping alike. Only a file needs polars."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from numeric.inputs import columns
from numeric.inputs.alignment import require_aligned
from numeric.inputs.identifiers import identifiers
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
        self._frame = columns.collected(frame)
        self.names = list(getattr(self._frame, "columns", self._frame))

    def identifiers(self, name: str) -> pl.Series:
        return identifiers(str(name), self._column(name))

    def labels(self, name: str, positive: object = None) -> NDArray[np.bool_]:
        return positives(self._column(name), positive)

    def values(self, name: str) -> NDArray[np.float64]:
        return columns.numbers(repr(name), self._column(name))

    def scores(self, name: str) -> NDArray[np.float64]:
        return columns.scores(repr(name), self._column(name))

    def _column(self, name: str) -> Any:
        if name not in self.names:
            raise InputError(f"the table has no column {name!r}: its columns are {self.names[:20]}")
        return self._frame[name]


def is_frame(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(type(value), "columns")


def opened(table: Any, given: Mapping[str, Any], sheet: str | None = None) -> Frame | Table:
    """`given` has arguments by name. Each holds columns itself, or names those of the table."""
    names = [name for key, value in given.items() for name in _names(key, value, table)]
    used = {n: table[n] for n in names if n in table} if isinstance(table, Mapping) else table
    require_aligned({**given, "table": used if names else None})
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


def _names(argument: str, value: Any, table: Any) -> list[str]:
    if argument == "dependent_by":
        return names_in(value, table is not None)
    return [value] if isinstance(value, str) else []


def names_in(dependent_by: Any, has_table: bool = True) -> list[str]:
    """The columns that it names.

    There are none if it holds the columns themselves, as a list does without a table.
    """
    is_names = isinstance(dependent_by, str) or (
        has_table and isinstance(dependent_by, list | tuple)
    )
    return [name for kind in kinds_in(dependent_by) for name in kind] if is_names else []


def kinds_in(dependent_by: Sequence[str] | str) -> list[list[str]]:
    """The columns for each kind of thing: `home=away` says that both name teams."""
    entries = dependent_by.split(",") if isinstance(dependent_by, str) else dependent_by
    if not all(isinstance(entry, str) for entry in entries):
        raise InputError(f"dependent_by must list names of columns, not {dependent_by!r:.60}")
    kinds = [[name.strip() for name in entry.split("=")] for entry in entries]
    names = [name for kind in kinds for name in kind]
    if not names or not all(names) or len(set(names)) < len(names):
        raise InputError(
            f"--dependent-by {','.join(entries)!r} must name each column once, "
            "as in user,item or home=away"
        )
    return kinds
