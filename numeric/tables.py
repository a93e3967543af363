"""Columns of a CSV file. Nothing is guessed or dropped: a cell that cannot be used is named by its row."""

import csv
import io
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from theory.errors import InputError


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        cells = _cells(path).with_row_index("row", offset=1)
        cells = cells.filter(pl.any_horizontal(pl.exclude("row") != ""))
        if len(cells) < 2:
            raise InputError(f"{path} has no rows below its header")
        self.names: list[str] = list(cells.drop("row").row(0))
        self._rows, self._cells = cells["row"][1:], cells.drop("row")[1:]

    def place(self, position: int) -> str:
        """Rows are numbered as in a spreadsheet."""
        return f"row {self._rows[position]} of {self.path} (the header is row 1)"

    def text(self, name: str) -> pl.Series:
        if self.names.count(name) > 1:
            raise InputError(f"{self.path} has {self.names.count(name)} columns named {name!r}")
        if name not in self.names:
            nearest = "".join(f"did you mean {close!r}? " for close in get_close_matches(name, self.names, n=1))
            raise InputError(f"{self.path} has no column {name!r}: {nearest}its columns are {self.names[:20]}")
        return self._cells[:, self.names.index(name)]

    def numbers(self, names: Sequence[str]) -> NDArray[np.float64]:
        columns = []
        for name in names:
            text = self.text(name)
            columns.append(text.cast(pl.Float64, strict=False).to_numpy())
            if not (usable := np.isfinite(columns[-1])).all():
                position = int(usable.argmin())
                found = f"is {text[position]!r}, not a finite number," if text[position] else "is missing"
                raise InputError(f"{name!r} {found} in {self.place(position)}")
        return np.column_stack(columns)


def _cells(path: Path) -> pl.DataFrame:
    try:
        content = path.read_bytes()
        content.decode("utf-8")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path} is not UTF-8 text (line {line}); save it as CSV in UTF-8") from None
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    if b"\0" in content:
        raise InputError(f"{path} is not a text file in UTF-8; save it as CSV in UTF-8")
    try:
        cells = pl.read_csv(io.BytesIO(content), has_header=False, infer_schema=False)
    except pl.exceptions.NoDataError:
        raise InputError(f"{path} is empty") from None
    except pl.exceptions.PolarsError:
        raise InputError(f"{path} is not a comma-separated table: {_fault(content.decode('utf-8'))}") from None
    return cells.select(pl.all().str.strip_chars().fill_null(""))


def _fault(text: str) -> str:
    """Where a file that polars refuses goes wrong, which polars does not say."""
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        width = len(next(reader))
        for cells in reader:
            if len(cells) > width:
                return f"line {reader.line_num} has {len(cells)} cells, but the first line has {width}"
    except csv.Error as error:
        return f"{error} at line {reader.line_num}"
    return "a quotation mark is out of place"
