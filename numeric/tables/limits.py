"""How large a table may be.

Native readers abort when memory runs out, so the size is found before they start.
"""

import io
import zipfile
import zlib
from pathlib import Path

import polars as pl

from numeric.inputs.files import require_bytes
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


def require_small_sheets(path: Path, content: bytes) -> None:
    """A sheet is read as the rectangle up to its last filled cell, however empty that is."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            require_bytes(f"{path}, unpacked,", sum(part.file_size for part in archive.infolist()))
            for name in archive.namelist():
                if "sheet" in name and name.endswith(".xml"):
                    letters, row = _corner(archive.read(name).decode(errors="ignore"))
                    width = sum(
                        (ord(letter) - ord("@")) * 26**at for at, letter in enumerate(letters[::-1])
                    )
                    require_shape(
                        f"a sheet of {path}, with cells as far out as {letters}{row},", row, width
                    )
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}") from None


def _corner(sheet: str) -> tuple[str, int]:
    """The last column and the last row that have a filled cell."""
    cells = pl.Series([sheet]).str.extract_all(_FILLED_CELL)[0]
    letters = cells.str.extract(r"""\sr=["']([A-Za-z]{1,4})""").unique().str.to_uppercase()
    rows = cells.str.extract(r"""\sr=["'][A-Za-z]+([0-9]{1,18})""").cast(int)
    return max(letters, key=lambda column: (len(column), column), default=""), rows.max() or 0
