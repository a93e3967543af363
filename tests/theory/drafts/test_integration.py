"""Settings, the formats for CI, `--since`, and `theory.check_file`."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import theory
from tests.support.cli import fracbound
from tests.support.documents import PATIENT

SLIP = "\\[ r := \\sqrt{\\ln(2/delta)} . \\]\n"
OPEN = "\\[ y := (a + b . \\]\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")


def write(**files):
    for name, text in files.items():
        path = Path(name.replace("__", "/").replace("_", "."))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


def found(*arguments):
    run = fracbound("check", *arguments, "--json", "--timeout", PATIENT)
    assert run.status != 2, run.err
    return [(one["file"], one["line"], one["rule"]) for one in run.json["findings"]]


def test_each_file_has_its_nearest_settings():
    write(fracbound_toml="ignore = ['lost-backslash']", a__x_tex=SLIP, b__x_tex=SLIP + OPEN)
    write(b__fracbound_toml="ignore = 'unbalanced-bracket'")
    assert found("a/x.tex", "b", "--quick") == [("b/x.tex", 1, "lost-backslash")]
    assert found("b", "--quick", "--ignore", "lost-backslash") == []


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_settings_give_macros_and_assumptions(encoding, ending):
    write(a_tex=r"\[ \twice{x} > x \]", m__own_sty=r"\newcommand{\twice}[1]{2#1}")
    lines = ["# Réglages", "macros = ['m/own.sty']", "assume = ['x > 0']", f"timeout = {PATIENT}"]
    Path("fracbound.toml").write_bytes(ending.join(lines).encode(encoding))
    assert [step.verdict for step in theory.check_file("a.tex").steps] == ["proved"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("macros = ['../secret.sty']", "lies outside"),
        ("macros = ['link.sty']", "lies outside"),
        ("macros = ['absent.sty']", "no file absent.sty"),
        ("report = 'page.html'", "no setting 'report'"),
        ("ignore = ['lost-backslsh']", "did you mean lost-backslash"),
        ("ignore = [1]", "list of strings"),
        (r'assume = ["x \ne 0"]', "single quotes"),
        (r'assume = ["x \le 0"]', "single quotes"),
        ("timeout = nan", "timeout must"),
        ("timeout = true", "timeout must"),
        ("timeout =", "Invalid value"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(tmp_path, settings, cause):
    (tmp_path / "secret.sty").touch()
    Path("link.sty").symlink_to(tmp_path / "secret.sty")
    write(a_tex=SLIP, fracbound_toml=settings)
    run = fracbound("check", "a.tex", "--quick")
    assert (run.status, "fracbound.toml: " in run.err, cause in run.err) == (2, True, True)


def test_a_chapter_is_reported_once_beside_its_root_and_under_two_roots():
    root = r"\documentclass{book}\begin{document}\input{a}\end{document}"
    write(main_tex=root, other_tex=root, a_tex="% assume: nothing\n\\[ 2 < 1 \\]")
    for names, steps in [(["a.tex", "main.tex"], "1 step:"), (["."], "2 steps:")]:
        printed = fracbound("check", *names, "--timeout", PATIENT).out
        assert (printed.count("[false-step]"), steps in printed) == (1, True)


def test_sarif_gives_places_and_fixes_that_apply():
    Path("é 1.tex").write_text("𝑥 " + SLIP + "\\input{absent}", encoding="utf-8")
    log = fracbound("check", Path("é 1.tex").absolute(), "--quick", "--format", "sarif").json
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "%C3%A9%201.tex"}
    (change,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    start, end = (change["deletedRegion"][key] - 1 for key in ("startColumn", "endColumn"))
    line = "𝑥 " + SLIP
    assert r"(2/\delta)" in line[:start] + change["insertedContent"]["text"] + line[end:]
    assert "absent" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_drafts_text_cannot_start_an_annotation():
    name = "a,b%0A\n::error::c.tex"
    Path(name).write_text(OPEN + "\\input{absent}")
    run = fracbound("check", name, "--quick", "--format", "github")
    finding, notice, _ = run.out.splitlines()
    assert finding.startswith("::warning file=a%2Cb%250A%0A%3A%3Aerror%3A%3Ac.tex,line=1,")
    assert (notice.startswith("::notice file="), run.err, run.status) == (True, "", 0)


def test_only_one_format_is_printed():
    write(a_tex=SLIP)
    assert fracbound("check", "a.tex", "--json", "--format", "sarif").status == 2


@pytest.fixture
def git(program):
    def run(*arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run([program("git"), *who, *arguments], check=True, capture_output=True)

    run("init")
    return run


def commit(git):
    git("add", ".")
    git("commit", "--no-gpg-sign", "--no-verify", "-m", "Draft")


def test_since_leaves_out_findings_that_only_moved(git):
    write(s__a_tex=OPEN + "Text.\n")
    commit(git)
    write(s__a_tex="New.\n\n" + OPEN + "Text.\n" + OPEN, s__b_tex=OPEN)
    assert [place[:2] for place in found("s", "--quick", "--since", "HEAD")] == [
        ("s/a.tex", 5),
        ("s/b.tex", 1),
    ]
    assert fracbound("check", "s", "--quick", "--since", "HEAD").out.count(": warning:") == 2


def test_since_reports_a_step_that_a_change_elsewhere_breaks(git):
    steps = "\\input{m}\n% assume: nothing\n\\[ \\c > 1 \\]\n% assume: nothing\n\\[ 5 < 4 \\]\n"
    write(a_tex=steps, m_tex=r"\def\c{2}")
    commit(git)
    assert fracbound("check", "a.tex", "--since", "HEAD", "--strict").status == 0
    write(m_tex=r"\def\c{0}")
    checked = fracbound("check", "a.tex", "--since", "HEAD", "--json").json
    assert [[one["line"] for one in checked[key]] for key in ("findings", "steps")] == [[3], [3]]


def test_since_runs_nothing_that_the_repository_names(git):
    write(a_tex=SLIP, _gitattributes="*.tex diff=own filter=own")
    commit(git)
    for key in ("core.fsmonitor", "diff.external", "diff.own.textconv", "filter.own.clean"):
        git("config", key, "touch ran")
    write(a_tex=SLIP + OPEN)
    assert len(found("a.tex", "--quick", "--since", "HEAD")) == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize("revision", ["absent", "--output=x"])
def test_since_names_a_revision_that_is_none(git, revision):
    write(a_tex=SLIP)
    run = fracbound("check", "a.tex", f"--since={revision}")
    assert (run.status, "no such commit" in run.err) == (2, True)


def test_check_file_gives_what_the_command_gives():
    write(a_tex=SLIP + "% assume: nothing\n\\[ 2 < 1 \\] \\input{<b>}")
    report = theory.check_file("a.tex", timeout=PATIENT)
    printed = fracbound("check", "a.tex", "--json").json
    assert json.loads(json.dumps(report.as_dict())) == printed
    assert all(hasattr(report, key) for key in printed)
    assert all(hasattr(report.findings[0], key) for key in printed["findings"][0])
    assert [finding.rule for finding in report.findings] == ["lost-backslash", "false-step"]
    assert "1 error, 1 warning" in repr(report)
    shown = report._repr_html_()
    assert (shown.count("<"), "false-step" in shown) == (2, True)
    assert theory.check_file("a.tex", quick=True, ignore="lost-backslash").findings == []


def in_manual(language):
    manual = (Path(__file__).parents[3] / "docs" / "editors.md").read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", manual, re.S)[-1]


def test_the_manuals_settings_and_problem_matcher_work():
    write(a_tex=SLIP + OPEN, fracbound_toml=in_manual("toml"), style__notation_sty="")
    pattern = json.loads(in_manual("json"))["tasks"][0]["problemMatcher"]["pattern"]
    printed = fracbound("check", "a.tex", "--quick").out
    keys = ("file", "line", "severity", "code")
    assert [
        match.group(*map(pattern.get, keys))
        for match in re.finditer(pattern["regexp"], printed, re.M)
    ] == [
        ("a.tex", "1", "warning", "lost-backslash"),
        ("a.tex", "2", "warning", "unbalanced-bracket"),
    ]
