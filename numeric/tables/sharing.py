"""`dependent_by`: the columns in which dependent rows share a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from numeric.inputs.columns import Place
from numeric.inputs.identifiers import alike
from numeric.tables.sources import Frame, is_frame, kinds_in, names_in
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


def shared(dependent_by: Any, table: Frame | Table | None = None) -> Shared:
    """From names of the table's columns, or from a column, a data frame or a mapping."""
    if isinstance(dependent_by, Shared):
        return dependent_by
    if table is not None and table.names and names_in(dependent_by):
        kinds = kinds_in(dependent_by)
    elif isinstance(dependent_by, str):
        raise InputError(
            f"dependent_by must hold the columns themselves, as table[{dependent_by!r}] does"
        )
    else:
        table = Frame(dependent_by if is_frame(dependent_by) else {"dependent_by": dependent_by})
        if not (kinds := [[name] for name in table.names]):
            raise InputError("dependent_by holds no columns")
    return Shared(
        [alike(list(map(table.identifiers, kind))) for kind in kinds], table.place, table.first_row
    )
