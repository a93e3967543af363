"""From the bytes of a text file, a workbook or a Parquet file to the cells below its header."""

import csv
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from numeric.inputs.files import read_bytes
from numeric.tables.header import SEARCHED_ROWS, find_header, folded
from numeric.tables.limits import require_shape
from numeric.tables.parquet import read_parquet
from numeric.tables.workbooks import Fault, Workbook
from theory.errors import InputError
from theory.files import decoded

_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD = 1 << 20  # The characters within which the header must end.


@dataclass(frozen=True)
class Grid:
    names: list[str]
    cells: pl.DataFrame
    header_row: int
    """Counted from 1.

    It is 0 where the names are no row, and an empty row is no matter of layout.
    """
    separator: str | None = None
    faults: Mapping[int, Fault] = field(default_factory=dict)
    """For the position of a column, its first cell with no value that can be trusted."""


def read_grid(path: Path, wanted: Sequence[str], sheet: str | None) -> Grid:
    content = read_bytes(path)
    if content.startswith(_WORKBOOKS):
        return _workbook(path, content, wanted, sheet)
    if sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    if content.startswith(b"PAR1") and b"\0" in content:
        cells = read_parquet(path, content)
        return Grid([name.strip() for name in cells.columns], cells, 0)
    text = decoded(content, str(path))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _delimited(path, text, wanted)


def _workbook(path: Path, content: bytes, wanted: Sequence[str], sheet: str | None) -> Grid:
    import fastexcel

    workbook = Workbook(path, content)
    try:
        book = fastexcel.read_excel(content)
        names = [
            name for name in book.sheet_names if sheet is None or folded(name) == folded(sheet)
        ]
        if not names:
            raise InputError(f"{path} has no sheet {sheet!r}: its sheets are {book.sheet_names}")
        texts = {
            n: book.load_sheet(n, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for n in names
        }
        headers = {
            n: find_header(texts[n].head(SEARCHED_ROWS).fill_null("").rows(), wanted) for n in names
        }
        name = max(names, key=lambda n: (headers[n][1][0], n not in workbook.hidden, headers[n][1]))
        header, (found, filled) = headers[name]
        if not filled:
            raise InputError(f"{path} is empty")
        if sheet is None and name in workbook.hidden:
            raise InputError(
                f"the table of {path} is on the hidden sheet {name!r}: "
                "if that is the one you mean, name it with --sheet"
            )
        rivals = [n for n in names if headers[n][1][0] == found and headers[n][1][1]]
        if len(rivals) > 1 and found == len(set(map(folded, wanted))):
            raise InputError(
                f"{path} has the table on several sheets, {rivals}: choose one with --sheet"
            )
        numeric = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float")
        numbers = numeric.to_polars()
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{path} is not a readable workbook: {str(error).splitlines()[0]}"
        ) from None
    # As text, a number comes rounded to nine places.
    cells = pl.select(
        pl.when(text.cast(pl.Float64, strict=False) != number)
        .then(number.cast(str))
        .otherwise(text)
        .alias(text.name)
        for text, number in zip(texts[name], numbers, strict=True)
    )
    # Empty columns on the left are not among those read.
    first = numeric.selected_columns[0].absolute_index + 1
    faults = {at - first: fault for at, fault in workbook.faults(name, header + 1).items()}
    titles = [(cell or "").strip() for cell in cells.row(header)]
    return Grid(titles, cells[header + 1 :], header + 1, faults=faults)


def _delimited(path: Path, text: str, wanted: Sequence[str]) -> Grid:
    lines = list(islice(io.StringIO(text[:_HEAD]), SEARCHED_ROWS))
    content = text.encode()
    candidates = []
    for separator in _SEPARATORS:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(row, reader.line_num) for row in reader]
        except csv.Error:
            continue
        header, fit = find_header([row for row, _ in rows], wanted)
        if fit[1]:
            # Decimal commas split the data but not its header, so the earlier header is the
            # likelier.
            candidates.append(
                ((fit[0], fit[1] > 1, -header, fit[1]), separator, header, *rows[header])
            )
    if not candidates:
        blank = not content.strip(_SEPARATORS.encode() + b' \n"')
        raise InputError(
            f"{path} is empty"
            if blank
            else f"{path} has no header in its first {SEARCHED_ROWS} lines"
        )
    _, separator, header, names, header_lines = max(candidates, key=lambda candidate: candidate[0])
    if len(names) == 1 and header + 1 < len(lines):
        # One column has no separator, so its commas belong to its numbers.
        separator = "\t"
    count = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))) + (
        not content.endswith(b"\n")
    )
    require_shape(str(path), count - header_lines, len(names))
    cells = _quick_cells(content, header_lines, separator, len(names))
    if (
        cells is None or len(cells) != count - header_lines
    ):  # A stray quotation mark makes polars join rows.
        body = list(_careful_rows(path, text, header_lines, separator, len(names)))
        cells = pl.DataFrame(body, schema=_schema(len(names)), orient="row")
    return Grid([name.strip() for name in names], cells, header + 1, separator)


def _schema(width: int) -> dict[str, type[pl.String]]:
    return {f"column_{at + 1}": pl.String for at in range(width)}


def _quick_cells(content: bytes, skipped: int, separator: str, width: int) -> pl.DataFrame | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return pl.read_csv(
                content,
                has_header=False,
                skip_lines=skipped,
                separator=separator,
                schema=_schema(width),
            )
    except (
        pl.exceptions.PolarsError,
        OSError,
    ):  # It takes a file that begins with x^ to be compressed.
        return None


def _careful_rows(
    path: Path, text: str, skipped: int, separator: str, width: int
) -> Iterator[list[str]]:
    lines = islice(io.StringIO(text), skipped, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            if any(map(str.strip, row[width:])):
                raise InputError(
                    f"line {line} has {len(row)} cells, but the header of {path} has {width}"
                )
            yield row[:width] + [""] * (width - len(row))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a quotation mark is out of place in line {line} of {path}: {error}"
        ) from None
