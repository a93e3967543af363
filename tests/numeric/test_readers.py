"""Whatever a file holds, its reader gives a result or an `InputError`.

Set FUZZ_EXAMPLES for a longer run.
"""

import io
import json
import os
import zipfile
from contextlib import suppress

import networkx as nx
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import numeric
from numeric.inputs import files
from numeric.tables import limits
from numeric.tables.table import Table
from theory import InputError

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "50")))
WORDS = [
    "y",
    "s",
    "0",
    "1",
    "2",
    "-1",
    "1,5",
    "1.234",
    "1e999",
    "9" * 5000,
    "nan",
    "5%",
    "é",
    "²",
    "total",
    "e",
    "p",
]
MARKS = [*",;\t| \n\r\"'{}<>#\0\ufeff", "\r\n", "p edge 3 1\n", "source,target\n", "^.*$"]
PIECES = st.sampled_from([piece.encode() for piece in WORDS + MARKS]) | st.binary(max_size=3)
COLUMNS = {"y": [0, 1, 1], "s": [0.5, 1.5, 2.0]}
PENTAGON = nx.cycle_graph(5)


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 4))):
        start, piece = draw(st.sampled_from(range(len(content) + 1))), draw(PIECES)
        content = (
            content[:start] + piece + content[start + draw(st.sampled_from([0, len(piece), 9])) :]
        )
    return content


def workbook(*far_cells):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, (name, values) in enumerate(COLUMNS.items()):
            sheet.write_column(0, at, [name, *values])
        sheet.write_blank(
            "XFD1048575", None, book.add_format({"bold": True})
        )  # A format fills no cell.
        for cell in far_cells:
            sheet.write(cell, "x")
    return content.getvalue()


def parquet():
    pl.DataFrame(COLUMNS).write_parquet(content := io.BytesIO())
    return content.getvalue()


WORKBOOK, PARQUET = workbook(), parquet()


@st.composite
def workbooks_with_a_damaged_part(draw):
    target = draw(
        st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"])
    )
    with (
        zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old,
        zipfile.ZipFile(content := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, draw(damaged(old.read(name))) if name == target else old.read(name))
    return content.getvalue()


def texts(*valid):
    return st.lists(PIECES, max_size=30).map(b"".join) | st.sampled_from(valid).flatmap(damaged)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("readers") / "input"

    def save(content):
        path.write_bytes(content)
        return path

    return save


@fuzz
@given(
    texts(
        b"c five\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n",
        b"from,to\na,b\nb,c\n",
        b"1 2 0.5\n2 3 1\n",
    )
)
def test_graphs(saved, content):
    with suppress(InputError):
        result = numeric.cover(saved(content), timeout=5)
        assert 1 <= result.lower_bound <= result.chi <= result.examples


@pytest.mark.parametrize(
    "contents",
    [
        texts(
            b"y,s\n0,0.5\n1,1.5\n1,2\n",
            b'Title;\ny;s\n0;"0,5"\n1;1.234,5\n',
            "y\ts\n0\t1\n1\t2\n".encode("utf-16"),
        ),
        damaged(WORKBOOK) | workbooks_with_a_damaged_part(),
    ],
    ids=["text", "xlsx"],
)
@fuzz
@given(data=st.data())
def test_tables(saved, contents, data):
    read_all(saved(data.draw(contents)))


@settings(max_examples=fuzz.max_examples // 15)  # Each starts a process.
@given(damaged(PARQUET))
def test_parquet(saved, content):
    read_all(saved(content))


def test_a_parquet_reader_that_aborts_is_an_error(saved, monkeypatch):
    monkeypatch.setattr("numeric.tables.parquet._READER", "import os; os._exit(134)")
    with pytest.raises(InputError, match="damaged Parquet file"):
        Table(saved(PARQUET))


def test_text_that_begins_like_a_compressed_file(saved):
    assert Table(saved(b"x^2,y\n4,0\n9,1\n"), ["y"]).values("x^2").tolist() == [4, 9]


def read_all(path):
    with suppress(InputError):
        table = Table(path, ["y", "s"])
        for read, name in ((table.values, "s"), (table.labels, "y"), (table.identifiers, "s")):
            with suppress(InputError):
                assert len(read(name)) == len(table) > 0


CERTIFICATE = numeric.cover(PENTAGON, certificate=True).as_dict()
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 5)
    | st.floats()
    | st.sampled_from([*WORDS, "1/0", "1/2", "5/2"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["weight", "members", "0"]), inner)
    ),
    max_leaves=6,
)
CHANGES = st.dictionaries(
    st.sampled_from([*CERTIFICATE, "cliques"]), VALUES, min_size=1, max_size=2
)


@fuzz
@given(
    damaged(json.dumps(CERTIFICATE).encode())
    | CHANGES.map(lambda new: json.dumps(CERTIFICATE | new).encode())
)
def test_certificates(saved, content):
    with suppress(InputError):
        result = numeric.verify_cover(saved(content), PENTAGON)
        assert result.lower_bound <= 2.5 <= result.chi


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook("XFD1048576"), "as far out as XFD1048576, has 1,048,576 rows of 16,384 columns"),
        (workbook("ZZ1", "A1000000"), "as far out as ZZ1000000"),
        (b"y,s" + b",a" * 20_000 + b"\n1,2\n", "20,002 columns; the limit is 16,384"),
        (b"y,s" + b",a" * 10_000 + b"\n1,2" * 10_000, "the limit is 100,000,000 cells"),
    ],
    ids=["corner", "edges", "wide", "sparse"],
)
def test_a_small_file_of_a_huge_table_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        Table(saved(content), ["y", "s"])


def test_the_other_limits(saved, monkeypatch):
    assert len(Table(saved(WORKBOOK), ["y"])) == 3
    monkeypatch.setattr(limits, "MOST_CELLS", 5)
    with pytest.raises(InputError, match="3 rows of 2 columns"):
        Table(saved(PARQUET))
    monkeypatch.setattr(files, "MOST_BYTES", len(WORKBOOK))
    with pytest.raises(InputError, match="unpacked, is too large"):
        Table(saved(WORKBOOK))
    with pytest.raises(InputError, match="is too large"):
        numeric.cover(saved(b"1 2\n" * len(WORKBOOK)))
