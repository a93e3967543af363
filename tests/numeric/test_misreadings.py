"""Input that could be misread into a wrong certificate gives the right one, or names the cause."""

import io
import re
import zipfile
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import typer.main
import xlsxwriter

import numeric
from numeric.cli.main import app
from tests.support.cli import fracbound
from theory import InputError


def workbook(path, rows, edits=(), hidden=None):
    """The rows from B2 on, with each pattern of `edits` replaced in the XML."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet("shown")
        for at, row in enumerate(rows):
            sheet.write_row(at + 1, 1, row)
        if hidden:
            sheet = book.add_worksheet("old")
            sheet.write_column(0, 0, hidden)
            sheet.hide()
    with zipfile.ZipFile(content) as source, zipfile.ZipFile(path, "w") as edited:
        for name in source.namelist():
            text = source.read(name).decode()
            for pattern, replacement in edits:
                text = re.sub(pattern, replacement, text)
            edited.writestr(name, text)
    return path


CALCULATED = (' fullCalcOnLoad="1"', "")
FORMULAS = [["y", "p", "loss"], *([1, 0, f"=ABS(B{r}-C{r})"] for r in range(3, 103))]


def test_formulas_count_only_once_they_are_calculated(tmp_path):
    path = workbook(tmp_path / "t.xlsx", FORMULAS)
    with pytest.raises(InputError, match=r"'loss' in row 3 .* never calculated"):
        numeric.loss_bound("loss", table=path)
    assert numeric.loss_bound("y", table=path).empirical == 1
    workbook(path, FORMULAS, [CALCULATED, ("</f><v>0", "</f><v>1")])
    assert numeric.loss_bound("loss", table=path).empirical == 1


def test_an_array_formula_fills_its_other_columns_too(tmp_path):
    rows = [["a", "b"], ["{=1}", 0], [0, 0]]
    path = workbook(tmp_path / "t.xlsx", rows, [('t="array" ref="B3"', 't="array" ref="B3:C4"')])
    with pytest.raises(InputError, match=r"'b' in row 3 .* never calculated"):
        numeric.loss_bound("b", table=path)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (' t="e"><v>#N/A</v>', "is the error '#N/A'"),
        (' t="e"><f>1/0</f><v>#DIV/0!</v>', "is the error '#DIV/0!'"),
        ("><f>1+1</f>", "never calculated"),
        ("><f>1+1</f><v/>", "never calculated"),
    ],
)
def test_rows_with_no_values_are_not_skipped(tmp_path, cell, reason):
    rows = [["y", "loss"], *[[1, 0]] * 6, *[[77, 77]] * 4]
    path = workbook(tmp_path / "t.xlsx", rows, [CALCULATED, ("><v>77</v>", cell)])
    with pytest.raises(InputError, match=f"'loss' in row 9 .*{reason}"):
        numeric.loss_bound("loss", table=path)


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["y"], [1]], hidden=["loss", 0, 1])
    assert "hidden sheet 'old'" in fracbound("bound", path, "--loss", "loss").err
    run = fracbound("bound", path, "--loss", "loss", "--sheet", "old", "--json")
    assert run.json["empirical"] == 0.5


def test_other_workbooks_than_xlsx_are_refused(tmp_path):
    (path := tmp_path / "t.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    with pytest.raises(InputError, match="Save it as xlsx or CSV"):
        numeric.loss_bound("loss", table=path)


@pytest.mark.parametrize(
    ("a", "b", "chi"),
    [
        ("1 2 3", "2.00 3.00 1.00", 3),
        ("1 2 3", "2,0 3,0 1,0", 3),
        ("1 2 3", "2.000 3.000 1.000", 3),
        ("1 2 3", "2.0e+00 3.0E+00 +1", 3),
        ("01 02 03", "2 3 1", 3),
        ("1000 2000 100000", "2,000 1e+05 1’000", 3),
        ("1.5 2.5 -3", "2,50 −3.0 1.50", 3),
        ("+1 +2 +3", "+2 +3 x", 2),
        ("007 7", "1 2", 1),
        ("1e3 2", "3 1000", 1),
    ],
)
def test_an_identifier_is_the_same_however_its_number_is_written(tmp_path, a, b, chi):
    rows = "".join(f"{one};{other}\n" for one, other in zip(a.split(), b.split(), strict=True))
    (path := tmp_path / "t.csv").write_text("a;b\n" + rows, "utf-8")
    assert numeric.cover(path, dependent_by="a=b").chi == chi


def test_identifiers_of_other_types(tmp_path):
    b = pl.Series([Decimal(2), Decimal(3), Decimal(1)], dtype=pl.Decimal(10, 3))
    pl.DataFrame({"a": [1, 2, 3], "b": b}).write_parquet(path := tmp_path / "t.parquet")
    assert numeric.cover(path, dependent_by="a=b").chi == 3
    assert numeric.cover(dependent_by=["2", "2.00", "+2", "2,0", "2.000", "x"]).chi == 5
    assert numeric.cover(dependent_by=["1", "1.000", "1.001"]).chi == 1


@pytest.mark.parametrize(
    ("b", "message"),
    [
        (["1.000", "7"], "may be 1 or 1000"),
        (["1.15292E+18", "7"], "lost its last digits"),
        ([2.0**60, 7.0], "lost its last digits"),
        (["#REF!", "7"], "missing"),
    ],
)
def test_identifiers_in_doubt_are_refused(b, message):
    with pytest.raises(InputError, match=message):
        numeric.cover({"a": [1, 1000], "b": b}, dependent_by="a=b")


def test_a_vertex_is_the_same_however_its_number_is_written(tmp_path):
    (path := tmp_path / "edges.csv").write_text("1,2.0\n2,３\n3,1.0\n", "utf-8")
    assert numeric.cover(path).chi == 3
    path.write_text("1,2\n2,NaN\n")
    with pytest.raises(InputError, match="'NaN' where a vertex is missing"):
        numeric.cover(path)
    path.write_text("1,2\n2,2.0\n")
    with pytest.raises(InputError, match="self-loop at '2'"):
        numeric.cover(path)


BIG = [2**60, 2**60 + 1]


@pytest.mark.parametrize(
    "scores",
    [
        np.array(BIG),
        np.array([2**64 - 2, 2**64 - 1], dtype=np.uint64),
        [2.0**60, 2**60 + 1],
        [10**30, 10**30 + 1],
        pd.Series(BIG, dtype="Int64"),
        pl.Series(BIG),
        [Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**30)],
        [Decimal("0.1"), Decimal("0.10000000000000000001")],
        np.array([1, 1 + np.finfo(np.longdouble).eps], dtype=np.longdouble),
        list(map(str, BIG)),
    ],
)
def test_scores_keep_their_order_beyond_floating_point(scores):
    assert numeric.auc_bound([0, 1], scores).auc == 1
    assert numeric.auc_bound([1, 0], scores, dependent_by=[1, 2]).auc == 0


def test_scores_in_a_file_keep_their_order(tmp_path):
    pl.DataFrame({"y": [0, 1], "s": BIG}).write_csv(path := tmp_path / "t")
    assert numeric.auc_bound("y", "s", table=path).auc == 1
    path.write_text("y;s\n0;0,1\n1;0,10000000000000000001\n1;0,10\n")
    assert numeric.auc_bound("y", "s", table=path).auc == 0.75


Y = pd.Series([0, 1, 0, 1], index=list("abcd"))
X = pd.DataFrame({"u": [0.1, 0.9, 0.2, 0.8], "v": [1, 0, 2, 3]}, index=Y.index)


@pytest.mark.parametrize(
    "call",
    [
        lambda: numeric.auc_bound(Y, X.u[::-1]),
        lambda: numeric.auc_bound(Y, X.u, dependent_by=X.v[::-1]),
        lambda: numeric.auc_bound(Y[::-1], "u", table=X),
        lambda: numeric.auc_bound("y", "s", table={"y": Y, "s": X.u[::-1]}),
        lambda: numeric.loss_bound(X.u, dependent_by={"g": Y[::-1]}),
        lambda: numeric.cover(dependent_by={"a": Y, "b": X.v[::-1]}),
        lambda: numeric.fit_ranker(X, Y[::-1]),
        lambda: numeric.margin_bound(X, Y[::-1], weights=[1, 0]),
        lambda: numeric.margin_bound(X, Y, weights=pd.Series({"v": 0, "u": 1})),
        lambda: numeric.complexity(X, Y[::-1], radius=1),
    ],
)
def test_the_same_labels_in_another_order_are_refused(call):
    with pytest.raises(InputError, match="same labels in another order"):
        call()


def test_other_labels_are_paired_by_position():
    assert numeric.auc_bound(Y, X.u.reset_index(drop=True)).auc == 1


def test_a_lazy_frame_is_collected():
    frame = pl.DataFrame({"loss": [0.0, 0.5, 1.0, 0.0], "g": [1, 1, 2, 2]})
    expected = numeric.loss_bound("loss", dependent_by="g", table=frame)
    assert numeric.loss_bound("loss", dependent_by="g", table=frame.lazy()) == expected
    assert numeric.loss_bound(frame["loss"], dependent_by=frame.lazy().select("g")) == expected
    assert numeric.fit_ranker(frame.lazy(), Y) == numeric.fit_ranker(frame, Y)


def test_no_command_takes_a_single_option_twice():
    tried = 0
    for name, command in typer.main.get_command(app).commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.count):
                given = option.opts[:1] if option.is_flag else [option.opts[0], "1"]
                run = fracbound(name, *given, *given)
                assert (run.status, run.out) == (2, "")
                assert "is given 2 times" in run.err
                tried += 1
    assert tried > 50


def test_the_output_names_its_column(tmp_path):
    (path := tmp_path / "t.csv").write_text("y,a,b\n0,0,1\n1,1,1\n")
    assert "for 'b'" in fracbound("bound", path, "--loss", "b").out
    assert "for 'a'" in fracbound("bound", path, "--label", "y", "--score", "a").out
    assert fracbound("bound", path, "--loss", "b", "--json").json["column"] == "b"
