"""A table gives the same values however it was saved, or a message that names the cause."""

import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from numeric.tables.table import Table
from theory import InputError

NAMES = ["site", "größe", "late"]
ROWS = [
    ["Zürich", 0.25, "yes"],
    ["Genève", -1250.5, "no"],
    ["Zürich", 1.2345678901234e-7, "no"],
    ["Bern", 3, "yes"],
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in [NAMES, *ROWS])
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def workbook(**sheets):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 1, row)
    return content.getvalue()


def parquet(rows):
    pl.DataFrame(rows, schema=NAMES, orient="row").write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def table(tmp_path):
    def read(content, wanted=NAMES, **options):
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return Table(tmp_path / "t", wanted, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "grouped digits": GERMAN.replace("1250", "1.250"),
    "spaced digits": GERMAN.replace("-1250", "−1\u202f250"),
    "quoted groups": CLEAN.replace("-1250.5", '"-1,250.5"'),
    "per cent": CLEAN.replace("0.25", "25%"),
    "separator hint": "sep=;\n" + GERMAN,
    **{
        name: GERMAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "windows-1252")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "titles": "Flights, by site, 2013, all, final\nlate\n\n" + GERMAN,
    "empty rows": "\n" + CLEAN.replace("no\n", "no\n,,\n \n") + "\n\n",
    "spaces and case": CLEAN.replace(",", " , ")
    .replace("late", "LATE")
    .replace("yes", "Yes\xa0", 1)
    .replace("Zü", "zü", 1),
    "quotes after spaces": CLEAN.replace("Bern", ' "Bern, BE"'),
    "line break in a cell": CLEAN.replace("Bern", '"Bern\nBE"'),
    "inch marks": CLEAN.replace("Genève", '5" a').replace("Bern", '7" b'),
    "trailing separators": CLEAN.replace("yes\n", "yes,,\n"),
    "xlsx": workbook(
        notes=[["About"]], data=[[], ["Flights"], [], NAMES, *ROWS[:2], [], *ROWS[2:]]
    ),
    "parquet": parquet(ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_values_however_saved(table, name):
    read = table(SAVED[name])
    assert read.numbers(["größe"])[:, 0].tolist() == [row[1] for row in ROWS]
    assert read.labels("late", "YES").tolist() == [True, False, False, True]
    sites = read.identifiers("site").to_list()
    assert [sites.index(site) for site in sites] == [0, 1, 0, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\n" + CLEAN.replace("Bern,3", "\nBern,"), "'größe' is missing in row 8"),
        (CLEAN.replace("Bern", "NA"), "'site' is missing in row 5"),
        (CLEAN.replace("Bern,3,yes", "Bern,3"), "label is missing in row 5"),
        (CLEAN.replace("0.25", "0,25"), "line 2 has 4 cells"),
        (CLEAN.replace("0.25", "#DIV/0!"), "'#DIV/0!', not a finite number, in row 2"),
        (GERMAN.replace("0,25", "0.25"), "another decimal mark than expected, in row 2"),
        (CLEAN.replace("Bern", '"Bern'), "quotation mark is out of place in line 5"),
        (CLEAN + CLEAN, "row 6 .* repeats the header"),
        (CLEAN + "Total,7,yes\n", "row 6 .* looks like a summary"),
        (GERMAN.replace("late", "lat"), "no column 'late': did you mean 'lat'"),
        (CLEAN.replace("late", "Late,LATE"), "2 columns named 'late'"),
        (workbook(a=[[], NAMES, ROWS[0], ["Bern", None, "no"]]), "'größe' is missing in row 4"),
        (workbook(a=[NAMES, *ROWS], b=[NAMES, *ROWS]), "several sheets"),
        (
            workbook(a=[NAMES, ["a", "0,5", "yes"], ["b", 1.234, "no"]]),
            "row 3 .* store the column as numbers",
        ),
        (workbook(a=[]), "is empty"),
        (workbook(a=[NAMES, *ROWS])[:200], "not a readable workbook"),
        (parquet([*ROWS, [None] * 3]), "'größe' is missing in row 5"),
        (parquet(ROWS)[:100], "damaged Parquet"),
        (b"\x89PNG\0\0\x01\xff\xfe", "not a text file"),
        ("x" * 300_000, "no header"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "bytes",
)
def test_faults_are_named(table, content, message):
    with pytest.raises(InputError, match=message):
        read = table(content)
        read.numbers(["größe"]), read.labels("late", "yes"), read.identifiers("site")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\n1.234,x\n", 1.234),
        ("a;b\n1.234;0.5\n", 1.234),
        ("a;b\n1.234;0,5\n", 1234),
        ("a;b\n1,234;0,5\n", 1.234),
        ('a,b\n"1,234",0.5\n', 1234),
        ("a\n0,5\n1,5\n", 0.5),
        ("a;b\n1.234;x\n", None),
        ("a;b\n1,234;x\n", None),
        ("a\tb\n1.234\t0,5\n", None),
    ],
)
def test_a_mark_that_may_group_digits_is_never_guessed(table, content, expected):
    if expected is not None:
        assert table(content, ["a"]).numbers(["a"])[0, 0] == expected
        return
    with pytest.raises(InputError, match=r"row 2 .* --decimal"):
        table(content, ["a"]).numbers(["a"])
    assert {table(content, ["a"], decimal=mark).numbers(["a"])[0, 0] for mark in ".,"} == {
        1.234,
        1234,
    }


def test_an_empty_row_of_a_single_column_is_a_missing_value(table):
    assert len(table("loss\n0.5\n1\n\n\n", ["loss"])) == 2
    for content, row in (("loss\n0.5\n\n1\n", 3), ("loss\n\n1\n", 2)):
        with pytest.raises(InputError, match=f"missing in row {row}"):
            table(content, ["loss"]).numbers(["loss"])


def test_a_sheet_can_be_chosen(table):
    content = workbook(Train=[NAMES, *ROWS], Test=[NAMES, *ROWS[:2]])
    assert len(table(content, sheet="test")) == 2
    with pytest.raises(InputError, match="its sheets are"):
        table(content, sheet="other")


def test_a_late_fraction_is_not_rounded(table):
    assert table("a,b\n" + "1,x\n" * 5000 + "0.5,x\n", ["a"]).numbers(["a"]).sum() == np.float64(
        5000.5
    )


def test_identifiers(table):
    read = table("a,b\n7,007\n 7 ,7\n8.0,7\n", ["a", "b"])
    assert (read.identifiers("a").to_list(), read.identifiers("b").n_unique()) == ([7, 7, 8], 2)
