"""Every example of the README and the manual runs as it is shown."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.cli import fracbound

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8")
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text.replace("\\\n", ""), re.S)


def commands(text):
    """Each command with the output that is shown, if any, in the order of the page."""
    for found in re.finditer(
        r"```(sh|console)\n(.*?)```|^\| `(fracbound [^`]*)` \|",
        text.replace(" \\\n", " "),
        re.S | re.M,
    ):
        if found[1] == "console":
            yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", found[2], re.M)
        else:
            yield from (
                (line, None)
                for line in (found[3] or found[2]).splitlines()
                if line.startswith("fracbound ")
            )


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The files that the examples read, in a folder where they may also write."""
    for folder in ("docs/examples", "numeric/data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")


def pages(has_examples):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if has_examples(PAGES[p])], ids=lambda page: page.name
    )


@pages(lambda text: ">>>" in text)
def test_the_python_examples_run_as_shown(page, checkout):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
    assert all(">>>" in block for block in blocks(PAGES[page], "python"))


@pages(lambda text: list(commands(text)))
def test_the_commands_run_as_shown(page, checkout):
    for command, shown in commands(PAGES[page]):
        command, _, target = (
            re.sub(r"\s+# .*", "", command).partition(" > ")
            if "'" not in command.rpartition(" > ")[2]
            else (command, "", "")
        )
        run = fracbound(*shlex.split(command, comments=True)[1:])
        assert run.status == ("refuted:" in run.out or run.out.startswith("--- ")), (
            command,
            run.err,
        )
        assert shown is None or doctest.OutputChecker().check_output(
            shown, run.out, doctest.ELLIPSIS
        ), run.out
        if target:
            Path(target.strip()).write_text(run.out, encoding="utf-8")


@pages(lambda text: "](" in text)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+\.\w+)[#)]", PAGES[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in PAGES[ROOT / "README.md"].splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
