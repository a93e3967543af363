import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import fracbound

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if ">>>" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run_as_shown(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")


def test_the_readmes_check_prints_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    command, output = re.search(
        r"```console\n\$ fracbound (.*?)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S
    ).groups()
    assert fracbound(*shlex.split(command)).out == output
