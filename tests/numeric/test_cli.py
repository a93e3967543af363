import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import pytest

import numeric
from tests.support.cli import fracbound
from theory.bounds.results.catalogue import STATEMENTS

TABLE = "a,b,y\n2,0,1\n1,1,1\n0,0,0\n-1,1,0\n1,0,0\n"
SCORER = ["--label", "y", "--features", "a,b", "--weights", "0.5,0", "--radius", "0.5"]


@pytest.fixture
def bound(tmp_path):
    def run(content=TABLE, *options):
        (tmp_path / "table.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        pairs = zip(SCORER[::2], SCORER[1::2], strict=True)
        usual = [word for pair in pairs if pair[0] not in options for word in pair]
        return fracbound("bound", tmp_path / "table.csv", *usual, *options)

    return run


def test_demo():
    run = fracbound("demo")
    assert run.status == 0
    assert run.out.count("  proved ") == len(STATEMENTS)
    assert r"3\sqrt{\frac{\ln(2/\delta)}{2n}}" in run.out
    assert "the true AUC is at least 0.6541" in run.out
    assert "the true AUC is at least 0.8870" in run.out
    assert fracbound("demo", "--json").json["bound"]["risk_bound"] == pytest.approx(
        0.3458764557, abs=1e-10
    )


def test_prove():
    results = fracbound("prove", "--json").json["results"]
    assert [result["verdict"] for result in results] == ["proved"] * len(STATEMENTS)
    assert set(results[1]) == {"id", "verdict", "hypotheses", "axioms"}
    assert f"{len(STATEMENTS)} of {len(STATEMENTS)} proved" in fracbound("prove", "--steps").out
    assert (
        "[Jensen's inequality: the square root is concave]"
        in fracbound("prove", "thm6.2", "--steps").out
    )
    assert "Markov's inequality" in [
        s["reason"]
        for s in fracbound("prove", "thm2", "--steps", "--json").json["results"][0]["steps"]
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
        "method", "delta", "n_positive", "n_negative", "auc", "empirical", "risk_bound", "vacuous",
        "complexity", "confidence", "auc_lower_bound", "beats_chance", "theorem",
    }  # fmt: skip
    assert bound(TABLE, "--task", "classification", "--json").json["risk_bound"] == pytest.approx(
        3.022084386
    )
    text = bound().out
    for expected in ("0.3333333", "1.3540064", "2.8809684", "4.5683081", "tells you nothing"):
        assert expected in text


def test_a_bound_that_does_not_beat_chance_says_so(bound):
    text = bound("a,b,y\n" + "1,0,1\n0,0,0\n" * 400).out
    assert "better than a coin toss" in text
    assert "nothing" not in text


ROWS = "y;s;user;loss\n" + "".join(
    f"{i % 2};{i % 2 + i % 3 / 2};u{i // 4};{i % 5 / 8}\n" for i in range(400)
).replace(".", ",")
SCORES, LOSSES = ["--label", "y", "--score", "s"], ["--loss", "loss", "--dependent-by", "user"]
FIT = ["--label", "y", "--features", "s,loss", "--fit"]


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return tmp_path / "rows.csv"


def test_held_out_scores(rows):
    labels, scores = [i % 2 for i in range(400)], [i % 2 + i % 3 / 2 for i in range(400)]
    for options, method in (([], "tail-mean"), (["--method", "kl"], "kl")):
        found, expected = (
            fracbound("bound", rows, *SCORES, *options, "--json").json,
            numeric.auc_bound(labels, scores, method=method),
        )
        for key in ("method", "delta", "n_positive", "n_negative", "auc", "empirical", "risk_bound",
                    "vacuous", "auc_lower_bound", "beats_chance"):  # fmt: skip
            assert found[key] == getattr(expected, key)
    assert "approximate, and no guarantee" in fracbound("bound", rows, *SCORES).out
    assert "negate the scores" in " ".join(
        fracbound("bound", rows, *SCORES, "--positive", "0").out.split()
    )


def test_held_out_losses(rows):
    found = fracbound("bound", rows, *LOSSES, "--json").json
    assert (found["method"], found["chi"], found["effective_size"], found["empirical"]) == (
        "kl",
        "4",
        100,
        0.25,
    )
    assert (
        found
        == fracbound(
            "bound", rows, "--loss", "loss", "--structure", "multiclass:100,5", "--json"
        ).json
    )
    assert "same expected loss" in fracbound("bound", rows, *LOSSES, "--method", "tail-mean").out


def test_fitted_weights_can_be_given_back(rows):
    fitted = fracbound("bound", rows, *FIT, "--json").json
    weights = ",".join(map(str, fitted["weights"]))
    again = fracbound("bound", rows, *FIT[:-1], "--weights", weights, "--json").json
    assert (fitted["method"], fitted["risk_bound"]) == (
        "thm7b-uniform",
        pytest.approx(again["risk_bound"]),
    )
    assert "The weights, scaled" in fracbound("bound", rows, *FIT).out


def test_a_warning_is_printed(bound):
    standardised = "a,b,y\n" + "0.5,0,1\n" * 4 + "-2,0,0\n"
    assert "Warning: On these rows feature 'a'" in bound(standardised).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "say what to bound"),
        (["--score", "s"], "--score needs --label"),
        ([*SCORES, "--fit"], "--score and --fit cannot"),
        ([*FIT, "--dependent-by", "user"], "only --loss and --score take dependent"),
        ([*SCORES, "--dependent-by", "user,loss"], "one column only"),
        ([*FIT, "--radius", "1"], "--fit does not take --radius"),
        ([*FIT, "--task", "classification"], "--fit does not take --task"),
        (["--label", "y", "--score", "Y"], "is the label"),
        (["--label", "y", "--features", "s,S", "--fit"], "named twice"),
        (["--loss", "s"], "1.5 in row 3 of"),
        ([*LOSSES, "--structure", "iid"], "cannot be used together"),
        ([*LOSSES, "--timeout", "nan"], "timeout must"),
        ([*SCORES, "--plot", "a.bmp"], ".png, .svg or .pdf"),
        ([*SCORES, "--plot", "absent/a.png"], "no folder absent"),
    ],
)
def test_options_that_do_not_fit(rows, options, message):
    run = fracbound("bound", rows, *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_simulate(tmp_path):
    arguments = ["simulate", "--structure", "clusters:9,9,9,9,9,9,5", "--trials", "300"]
    run = fracbound(*arguments, "--plot", tmp_path / "a.svg")
    assert ("fails too often" in run.out, "tail-mean does not apply" in run.out, run.err) == (
        True,
        True,
        "",
    )
    assert "How often it fails" in (tmp_path / "a.svg").read_text("utf-8")
    methods = [outcome["method"] for outcome in fracbound(*arguments, "--json").json["methods"]]
    assert methods == ["kl", "hoeffding", "iid-kl", "iid-hoeffding"]


def test_a_plot_is_written_but_never_over_the_input(rows):
    assert fracbound("bound", rows, *FIT, "--plot", rows.with_suffix(".png"), "--json").json[
        "method"
    ]
    assert rows.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    oddly_named = rows.rename(rows.with_suffix(".svg"))
    assert (
        "never overwritten" in fracbound("bound", oddly_named, *LOSSES, "--plot", oddly_named).err
    )
    assert oddly_named.read_text() == ROWS


def test_a_plot_shows_the_results_own_numbers():
    result = numeric.auc_bound([0, 1] * 100, [0, 1, 2, 3] * 50)
    curves, bars = numeric.plot(result).axes
    assert [bar.get_width() for bar in bars.patches][::3] == [
        result.risk_bound,
        1 - result.delong_interval[0],
    ]
    sizes, bounds = curves.lines[0].get_data()
    assert bounds[sizes > 200].max() < result.risk_bound < bounds[sizes < 200].min()


def test_plots_without_matplotlib(rows, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert (
        "fracbound[plots]"
        in fracbound("bound", rows, *SCORES, "--plot", rows.with_suffix(".png")).err
    )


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
    heavy = ("sympy", "numpy", "z3", "polars")
    code = f"import sys, numeric.cli.main; print([m for m in {heavy} if m in sys.modules])"
    assert (
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout
        == "[]\n"
    )


def test_version():
    assert fracbound("--version").out == f"fracbound {version('fracbound')}\n"


def test_shell_completion(monkeypatch):
    for name, value in dict(
        _FRACBOUND_COMPLETE="complete_bash", COMP_WORDS="fracbound sim", COMP_CWORD="1"
    ).items():
        monkeypatch.setenv(name, value)
    assert fracbound().out == "simulate\n"


def test_ctrl_c_ends_quietly(monkeypatch):
    monkeypatch.setattr("numeric.simulation.simulate", mock.Mock(side_effect=KeyboardInterrupt))
    assert fracbound("simulate", "--structure", "iid:5") == (130, "", "")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from numeric.cli.main import main; main()", "--help"]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_the_flights_give_what_the_manual_says():
    root = Path(__file__).parents[2]
    lines = re.findall(
        r"\| `(--[^`]*)` \| (0\.\d+) \|", (root / "docs" / "choosing.md").read_text("utf-8")
    )
    assert len(lines) == 8
    for options, figure in lines:
        run = fracbound(
            "bound", root / "numeric" / "data" / "flights.csv", "--label", "late", *options.split()
        )
        assert f"the true AUC is at least {figure}." in run.out
