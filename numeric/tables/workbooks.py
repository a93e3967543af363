"""What an xlsx file says beside its values: hidden sheets, errors, and formulas never calculated.

The library that reads the values gives such a cell as empty, or as the 0 that its writer put there.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from numeric.inputs.files import require_bytes
from numeric.tables.limits import MOST_COLUMNS, column_number, require_small_sheet
from theory.errors import InputError
from theory.files import decoded

_BOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_SUSPECT = re.compile(r"""<(\w+:)?f[\s>/]|\st\s*=\s*["']e["']""")
_UNCALCULATED = (
    "is a formula that was never calculated: "
    "recalculate the workbook in a spreadsheet program and save it, or store values"
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


class Fault(NamedTuple):
    """A cell with no value that can be trusted."""

    row: int
    reason: str


class Workbook:
    def __init__(self, path: Path, content: bytes) -> None:
        self._path = path
        with self._reading():
            self._archive = self._opened(content)
            book = ElementTree.fromstring(self._text(_BOOK))
            links = ElementTree.fromstring(self._text(_LINKS))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        sheets = {sheet.get("name"): sheet for sheet in book.iterfind(".//{*}sheets/{*}sheet")}
        self.hidden = {
            name for name, sheet in sheets.items() if sheet.get("state", "visible") != "visible"
        }
        self._parts = {
            name: "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
            for name, sheet in sheets.items()
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        self._stale = any(map(_awaits_calculation, book.iterfind("{*}calcPr")))

    def faults(self, sheet: str, header_row: int) -> dict[int, Fault]:
        """The first below the header in each column. Rows and columns count from 1."""
        found: dict[int, Fault] = {}
        with self._reading():
            text = self._text(self._parts[sheet])
            if not _SUSPECT.search(text):
                return found
            for row, column, cell in _cells(text):
                if reason := self._reason(cell):
                    last_row, last_column = _reach(cell) or (row, column)
                    if last_row > header_row:
                        fault = Fault(max(row, header_row + 1), reason)
                        for filled in range(column, min(last_column, MOST_COLUMNS) + 1):
                            found.setdefault(filled, fault)
        return found

    def _reason(self, cell: ElementTree.Element) -> str | None:
        parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
        # A formula may well give the empty text.
        has_value = parts.get("v") or ("v" in parts and cell.get("t") == "str") or "is" in parts
        if "f" in parts and (self._stale or not has_value):
            return _UNCALCULATED
        return f"is the error {parts.get('v')!r:.20}" if cell.get("t") == "e" else None

    def _opened(self, content: bytes) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive is None or _BOOK not in archive.namelist():
            raise InputError(
                f"{self._path} is not a readable workbook: it is encrypted, or in another format "
                "than xlsx. Save it as xlsx or CSV"
            )
        size = sum(part.file_size for part in archive.infolist())
        require_bytes(f"{self._path}, unpacked,", size)
        for name in archive.namelist():
            if "sheet" in name and name.endswith(".xml"):
                require_small_sheet(self._path, decoded(archive.read(name), str(self._path)))
        return archive

    def _text(self, part: str) -> str:
        return decoded(self._archive.read(part), f"{part} of {self._path}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{self._path} is not a readable workbook: {error}") from None


def _awaits_calculation(settings: ElementTree.Element) -> bool:
    return (
        settings.get("fullCalcOnLoad") in ("1", "true")
        or settings.get("calcCompleted") in ("0", "false")
        or (settings.get("calcMode") == "manual" and settings.get("calcOnSave") in ("0", "false"))
    )


def _cells(sheet: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Each cell with its row and column. One that does not say where it is follows the last."""
    row = 0
    for _, element in ElementTree.iterparse(io.StringIO(sheet)):
        if element.tag.rpartition("}")[2] == "row":
            row = int(element.get("r", row + 1))
            column = 0
            for cell in element:
                column = _address(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                yield row, column, cell
            element.clear()


def _reach(cell: ElementTree.Element) -> tuple[int, int] | None:
    """The last cell that an array formula fills. Only the first of them holds the formula."""
    formula = cell.find("{*}f[@ref]")
    if formula is None or formula.get("t") == "shared":
        return None
    return _address(formula.attrib["ref"].rpartition(":")[2])


def _address(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), column_number(letters.upper())
