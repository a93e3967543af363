"""`dependent_by`: the columns in which dependent rows share a value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from numeric.inputs.columns import Place
from numeric.tables.sources import Frame, is_frame
from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from numeric.tables.table import Table


class Shared(NamedTuple):
    kinds: list[list[pl.Series]]
    """For each kind of thing, the columns of identifiers that name it."""
    place: Place
    first_row: int

    @property
    def only_column(self) -> pl.Series | None:
        first, *others = (column for kind in self.kinds for column in kind)
        return None if others else first

    def require_rows(self, rows: int, noun: str) -> Shared:
        for kind in self.kinds:
            for column in kind:
                if len(column) != rows:
                    raise InputError(
                        f"there are {rows:,} {noun} but {len(column):,} values in {column.name!r}"
                    )
        return self


def names_in(dependent_by: Any, has_table: bool = True) -> list[str]:
    """The columns that it names.

    There are none if it holds the columns themselves, as a list does without a table.
    """
    is_names = isinstance(dependent_by, str) or (
        has_table and isinstance(dependent_by, list | tuple)
    )
    return [name for kind in _kinds(dependent_by) for name in kind] if is_names else []


def shared(dependent_by: Any, table: Frame | Table | None = None) -> Shared:
    """From names of the table's columns, or from a column, a data frame or a mapping."""
    if isinstance(dependent_by, Shared):
        return dependent_by
    if table is not None and table.names and names_in(dependent_by):
        kinds = _kinds(dependent_by)
    elif isinstance(dependent_by, str):
        raise InputError(
            f"dependent_by must hold the columns themselves, as table[{dependent_by!r}] does"
        )
    else:
        table = Frame(dependent_by if is_frame(dependent_by) else {"dependent_by": dependent_by})
        if not (kinds := [[name] for name in table.names]):
            raise InputError("dependent_by holds no columns")
    return Shared(
        [list(map(table.identifiers, kind)) for kind in kinds], table.place, table.first_row
    )


def _kinds(dependent_by: Sequence[str] | str) -> list[list[str]]:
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
