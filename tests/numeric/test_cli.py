import subprocess
import sys

import pytest

from tests.support.cli import fracbound

TABLE = "a,b,y\n2,0,1\n1,1,1\n0,0,0\n-1,1,0\n1,0,0\n"
SCORER = ["--label", "y", "--features", "a,b", "--weights", "0.5,0", "--radius", "0.5"]


@pytest.fixture
def bound(tmp_path):
    def run(content=TABLE, *options):
        (tmp_path / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return fracbound("bound", tmp_path / "table.csv", *SCORER, *options)

    return run


def test_demo():
    run = fracbound("demo")
    assert run.status == 0
    assert run.out.count("  proved ") == 14
    assert r"3\sqrt{\frac{\ln(2/\delta)}{2n}}" in run.out
    assert "the true AUC is at least 0.6541" in run.out
    assert fracbound("demo", "--json").json["bound"]["risk_bound"] == pytest.approx(0.3458764557, abs=1e-10)


def test_prove():
    results = fracbound("prove", "--json").json["results"]
    assert [result["verdict"] for result in results] == ["proved"] * 14
    assert set(results[1]) == {"id", "verdict", "hypotheses", "axioms"}
    assert "14 of 14 proved" in fracbound("prove", "--steps").out
    assert "[Jensen's inequality: the square root is concave]" in fracbound("prove", "thm6.2", "--steps").out
    assert "Markov's inequality" in [
        s["reason"] for s in fracbound("prove", "thm2", "--steps", "--json").json["results"][0]["steps"]
    ]


def test_errata():
    entries = fracbound("errata", "--json").json["errata"]
    assert [set(entry) for entry in entries] == [{"id", "printed", "corrected", "evidence"}] * 13
    assert fracbound("errata").out.count("  corrected  ") == 13


def test_latex():
    arguments = ["latex", "thm7a", "--set", "n=1000", "--rename", r"delta=\eta"]
    assert r"\ln(2/\eta)}{2000}" in fracbound(*arguments).out
    assert fracbound(*arguments, "--json").json["latex"] + "\n" == fracbound(*arguments).out


def test_bound(bound):
    assert set(bound(TABLE, "--json").json) == {
        "method", "delta", "n_positive", "n_negative", "auc", "empirical", "risk_bound", "vacuous", "complexity",
        "confidence", "auc_lower_bound", "beats_chance",
    }  # fmt: skip
    assert bound(TABLE, "--task", "classification", "--json").json["risk_bound"] == pytest.approx(3.022084386)
    text = bound().out
    for expected in ("0.3333333", "1.3540064", "2.8809684", "4.5683081", "tells you nothing"):
        assert expected in text


def test_a_bound_that_does_not_beat_chance_says_so(bound):
    text = bound("a,b,y\n" + "1,0,1\n0,0,0\n" * 400).out
    assert "better than a coin toss" in text
    assert "nothing" not in text


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + TABLE,
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE + "\n\n",
        TABLE.replace(",", " , "),
        TABLE.replace("2,", '"2",'),
    ],
)
def test_harmless_differences_in_a_file(bound, content):
    assert bound(content, "--json").json == bound(TABLE, "--json").json


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TABLE, ["--delta", "1.5"], "delta = 1.5 is out of range"),
        (TABLE, ["--delta", "nan"], "delta must be a finite number"),
        (TABLE, ["--radius", "0.4"], "exceeds the radius"),
        (TABLE, ["--weights", "1;2"], "--weights must be numbers"),
        (TABLE, ["--label", "Y2"], "no column 'Y2'"),
        ("a,b,y\n1,1,1\n2,2,1\n", [], "one class only"),
        (TABLE.replace("-1,1", ",1"), [], "'a' is missing in row 5"),
        (TABLE.replace("-1,1", "\n-1,inf"), [], "'b' is 'inf', not a finite number, in row 6"),
        (TABLE.replace("-1,1,0", "-1,1"), [], "label is missing in row 5"),
        (TABLE.replace("-1,1,0", "-1,1,0,9"), [], "line 5 has 4 cells"),
        (TABLE.replace("-1,1", "\x1b[2J,1"), [], r"\x1b[2J"),
        (TABLE.replace("a,b", "a,a"), [], "2 columns named 'a'"),
        ("", [], "is empty"),
        ("a,b,y\n", [], "no rows"),
        (b"\xff\xfe\x00", [], "UTF-8"),
    ],
)
def test_bad_tables_and_options(bound, content, options, message):
    run = bound(content, *options, "--json")
    assert (run.status, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "thm2", "thm9"], "did you mean"),
        (["latex", "thm7a", "--set", "n"], "SYMBOL=VALUE"),
        (["bound", "absent.csv", *SCORER], "cannot read absent.csv"),
        (["bound", ".", *SCORER], "cannot read"),
    ],
)
def test_bad_arguments(arguments, message):
    run = fracbound(*arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_help_imports_no_heavy_library():
    code = "import sys, numeric.cli.main; print([m for m in ('sympy', 'numpy', 'z3', 'polars') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
