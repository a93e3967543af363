"""How large a table may be.

Native readers abort when memory runs out, so the size is found before they start.
"""

from pathlib import Path

import polars as pl

from theory.errors import InputError

MOST_COLUMNS = 16_384  # As in a spreadsheet.
MOST_CELLS = 10**8
_FILLED_CELL = r"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["'][A-Za-z]+[0-9]+["'](?:[^<>]*[^/<>])?>"""


def require_shape(what: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"{what} has {columns:,} columns; the limit is {MOST_COLUMNS:,}")
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{what} has {rows:,} rows of {columns:,} columns; the limit is {MOST_CELLS:,} cells"
        )


def require_small_sheet(path: Path, sheet: str) -> None:
    """A sheet is read as the rectangle up to its last filled cell, however empty that is."""
    letters, row = _corner(sheet)
    what = f"a sheet of {path}, with cells as far out as {letters}{row},"
    require_shape(what, row, column_number(letters))


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("@")
    return number


def _corner(sheet: str) -> tuple[str, int]:
    """The last column and the last row that have a filled cell."""
    cells = pl.Series([sheet]).str.extract_all(_FILLED_CELL)[0]
    letters = cells.str.extract(r"""\sr=["']([A-Za-z]{1,4})""").unique().str.to_uppercase()
    rows = cells.str.extract(r"""\sr=["'][A-Za-z]+([0-9]{1,18})""").cast(int)
    return max(letters, key=lambda column: (len(column), column), default=""), rows.max() or 0
