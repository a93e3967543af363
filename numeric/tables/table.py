"""The columns of a file, by name."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from numeric.inputs import columns
from numeric.inputs.columns import MISSING
from numeric.inputs.identifiers import identifiers
from numeric.inputs.labels import positives, rest
from numeric.tables.files import read_grid
from numeric.tables.header import folded, matches
from numeric.tables.numerals import MARKS, evident_marks, parsed
from theory.errors import InputError

_SUMMARIES = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})
_SAMPLED_ROWS = 1000
_SAFE_DIGITS = 15  # Numbers with no more than these differ in floating point too.


class Table:
    """`wanted` names the columns that will be used, which tells the header from a title."""

    first_row = 1

    def __init__(
        self,
        path: Path,
        wanted: Sequence[str] = (),
        *,
        sheet: str | None = None,
        decimal: str | None = None,
    ) -> None:
        if decimal not in (None, *MARKS):
            raise InputError(f"--decimal must be '.' or ',', not {decimal!r}")
        self.path, self._decimal = path, decimal
        self._grid = read_grid(path, wanted, sheet)
        self.names, self._cells = self._grid.names, self._grid.cells
        self._kept: NDArray[np.intp] | None = None
        for name in wanted:
            self._column(name)
        if self._grid.header_row:
            self._skip_empty_rows()
        if not len(self):
            raise InputError(f"{path} has no rows below its header")
        if self._grid.header_row:
            self._refuse_other_rows()

    def __len__(self) -> int:
        return len(self._cells)

    def place(self, position: int) -> str:
        """Rows are numbered as in a spreadsheet."""
        below = position if self._kept is None else int(self._kept[position])
        return f"row {self._grid.header_row + 1 + below} of {self.path}"

    def _text(self, name: str) -> pl.Series:
        return _stripped(self._column(name).cast(pl.String))

    def identifiers(self, name: str) -> pl.Series:
        """Equal where two rows name the same thing."""
        return identifiers(name, self._column(name), self.place)

    def labels(self, name: str, positive: object = None) -> NDArray[np.bool_]:
        """True for each positive label."""
        return positives(self._column(name), positive, self.place)

    def rest(self, name: str, positive: object) -> list[str]:
        """The classes other than the positive one."""
        return rest(self._column(name).unique(maintain_order=True), positive)

    def values(self, name: str) -> NDArray[np.float64]:
        """The numbers of one column."""
        column = self._column(name)
        if column.dtype.is_numeric() or column.dtype == pl.Boolean:
            return columns.numbers(repr(name), column.cast(pl.Float64), self.place)
        values = self._written_numbers(name, column.cast(pl.String))
        if not (usable := np.isfinite(numbers := values.to_numpy())).all():
            position = int(usable.argmin())
            cell = self._text(name)[position]
            absent = cell.lower() in MISSING
            found = "is missing" if absent else f"is {cell[:40]!r}, not a finite number,"
            if not absent and evident_marks(pl.Series([cell])):
                found = f"is {cell[:40]!r}, with another decimal mark than expected,"
            raise InputError(f"{name!r} {found} in {self.place(position)}")
        return numbers

    def scores(self, name: str) -> NDArray[np.float64]:
        """Numbers that are in the order of the column's, even where those have more digits."""
        values = self.values(name)
        column = self._column(name)
        if column.dtype == pl.String:
            longest = column.str.len_bytes().to_numpy().max()
            if longest <= _SAFE_DIGITS:
                return values
            distinct = pl.Series(values).n_unique()
            if distinct == len(values) or distinct == column.n_unique():
                return values
            column = _stripped(column)
        return columns.in_order(column, values)

    def numbers(self, names: Sequence[str]) -> NDArray[np.float64]:
        """A row for each row, and a column for each name."""
        return np.column_stack([self.values(name) for name in names])

    def frame(self, names: Sequence[str]) -> pl.DataFrame:
        """The same numbers under their names, for messages that name a column."""
        if len({self.position(name) for name in names}) < len(names):
            raise InputError(f"a column is named twice in {','.join(names)!r}")
        return pl.DataFrame({name: self.values(name) for name in names})

    def position(self, name: str) -> int:
        """Of the column that a name means."""
        found = matches(self.names, name)
        if len(found) > 1:
            raise InputError(f"{self.path} has {len(found)} columns named {name!r}")
        if not found:
            nearest = "".join(
                f"did you mean {close!r}? " for close in get_close_matches(name, self.names, n=1)
            )
            listed = [known[:40] for known in self.names[:20]]
            raise InputError(
                f"{self.path} has no column {name!r}: {nearest}its columns are {listed}"
            )
        return found[0]

    def _column(self, name: str) -> pl.Series:
        position = self.position(name)
        if fault := self._grid.faults.get(position):
            raise InputError(f"{name!r} in row {fault.row} of {self.path} {fault.reason}")
        column = self._cells.to_series(position)
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
            raise InputError(
                f"{name!r} of {self.path} holds {column.dtype}, not one number or word a row"
            )
        return column

    def _skip_empty_rows(self) -> None:
        empty = np.arange(len(self))
        for column in self._cells:
            if len(empty):
                cells = column if len(empty) == len(self) else column.gather(empty)
                empty = empty[(_stripped(cells) == "").arg_true().to_numpy()]
        if len(empty):
            kept = np.delete(np.arange(len(self)), empty)
            if sum(map(bool, self.names)) == 1 and len(kept):
                # Within a single column, an empty row is how a missing value looks.
                kept = np.arange(kept[-1] + 1)
            self._kept, self._cells = kept, self._cells[kept]

    def _refuse_other_rows(self) -> None:
        """A repeated header or a row of totals could pass for an example."""
        named = [
            (column, name) for column, name in zip(self._cells, self.names, strict=True) if name
        ]
        for position in (named[0][0] == named[0][1]).arg_true()[:100]:
            if len(named) > 1 and all(
                (column[position] or "").strip() == name for column, name in named
            ):
                raise InputError(f"{self.place(position)} repeats the header; delete it")
        last = [folded(cell or "").rstrip(":") for cell in self._cells.row(-1)]
        for column, word in zip(self._cells, last, strict=True):
            if word in _SUMMARIES and (column == column[-1]).sum() == 1:
                raise InputError(
                    f"{self.place(len(self) - 1)} looks like a summary ({column[-1]!r}); delete it"
                )

    def _written_numbers(self, name: str, text: pl.Series) -> pl.Series:
        plain = text.cast(pl.Float64, strict=False)
        has_own_numbers = self._grid.separator is None
        if not plain.has_nulls() and (has_own_numbers or self._decimal != ","):
            if (
                evident_marks(text.head(_SAMPLED_ROWS))
                or not text.str.contains(".", literal=True).any()
            ):
                return plain
        values = self._with_decimal_mark(name, _stripped(text))
        # A workbook's own 1.234 arrives like the text 1.234, and is no 1234 whatever mark its text
        # cells use.
        if has_own_numbers and len(doubtful := ((values != plain) & plain.is_finite()).arg_true()):
            raise InputError(
                f"{name!r} is {text[doubtful[0]]} in {self.place(doubtful[0])}, "
                "which may be a number or text with "
                "a decimal comma: store the column as numbers"
            )
        return values

    def _with_decimal_mark(self, name: str, text: pl.Series) -> pl.Series:
        if self._decimal:
            return parsed(text, self._decimal)
        if text.str.to_lowercase().is_in(["true", "false", ""]).all():
            return text.str.to_lowercase().replace_strict({"true": 1.0, "false": 0.0, "": None})
        point, comma = (parsed(text, mark) for mark in MARKS)
        if point.null_count() != comma.null_count():
            return min(point, comma, key=pl.Series.null_count)
        if not len(doubtful := (point != comma).arg_true()) or point.has_nulls():
            return point
        # Every cell is like 1.234 or 1,234. The other columns may show which mark is the decimal
        # one.
        cell, separator = text[doubtful[0]], self._grid.separator
        others = [column for column in self._cells.head(_SAMPLED_ROWS) if column.dtype == pl.String]
        marks = evident_marks(_stripped(pl.concat(others))) if others else set()
        if marks == {"."} or (not marks and "," not in cell and separator != ";"):
            return point
        if marks == {","} and ("," in cell or separator == ";"):
            return comma
        raise InputError(
            f"{name!r} is {cell!r} in {self.place(doubtful[0])}, "
            f"which may be {point[doubtful[0]]:.12g} or "
            f"{comma[doubtful[0]]:.12g}: give the decimal mark, with --decimal . or --decimal ,"
        )


def _stripped(text: pl.Series) -> pl.Series:
    return text.str.strip_chars(columns.PADDING).fill_null("")
