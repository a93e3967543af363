"""The cache saves time, and whatever befalls it changes no result."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import theory
from tests.support.cli import fracbound
from tests.support.documents import PATIENT
from theory.drafts import cache, steps
from theory.drafts.cache import Cache
from theory.drafts.formulas.formula import Formula
from theory.drafts.tasks import Aim, Edit, Outcome, Result, Splice, Task

ROOT = Path(__file__).parents[3]
DRAFT = "% assume: x > 0\n\\[ 2x > x \\]\n% assume: nothing\n\\[ (a+b)^2 = a^2 - 2ab + b^2 \\]\n"
OUTCOME = Outcome(result=Result.COUNTEREXAMPLE, edits=[Edit("sign", [Splice(1, 2, "−")])])


def task(number=0):
    return Task(Formula.of(f"x < {number}"), Aim.CLOSED)


def kept(number=0):
    with closing(Cache()) as opened:
        return opened.get(task(number))


def keep(number=0, outcome=OUTCOME):
    with closing(Cache()) as opened:
        opened.put(task(number), outcome)
    return opened.path


@pytest.fixture
def asked(monkeypatch):
    """The tasks that reach a worker."""
    tasks = []
    decide = steps.outcomes_of
    monkeypatch.setattr(steps, "outcomes_of", lambda *a: tasks.extend(a[0]) or decide(*a))
    return tasks


def test_only_an_edited_step_is_decided_again_and_the_json_is_the_same(tmp_path, asked):
    path = tmp_path / "a.tex"

    def run(text, *flags):
        asked.clear()
        path.write_text(text)
        return fracbound("check", path, "--json", "--timeout", PATIENT, *flags).json, len(asked)

    first, count = run(DRAFT)
    assert (count, [step["verdict"] for step in first["steps"]]) == (2, ["proved", "refuted"])
    assert run(DRAFT) == (first, 0)
    edited = "Moved down.\n\n" + DRAFT.replace("2x", "3x")
    second, count = run(edited)
    assert (count, second["findings"][0]["line"]) == (1, 6)
    assert run(edited, "--no-cache") == (second, 2)


def test_single_steps_and_no_cache_leave_no_file(tmp_path, cache_home):
    (tmp_path / "a.tex").write_text(r"\[ 1 < 2 \]")
    assert theory.check("1 < 2", timeout=PATIENT).verdict == "proved"
    assert fracbound("check", tmp_path / "a.tex", "--no-cache").status == 0
    assert not cache_home.exists()


def test_an_outcome_is_kept_for_its_task_and_checker_unless_it_is_late(monkeypatch):
    keep(0)
    keep(1, replace(OUTCOME, is_late=True))
    assert [kept(0), kept(1), kept(2)] == [OUTCOME, None, None]
    monkeypatch.setattr(cache, "checker_version", lambda: b"another")
    assert kept(0) is None


def test_the_version_follows_the_source_and_the_solvers(tmp_path, monkeypatch):
    (tmp_path / "drafts").mkdir()
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "drafts" / "cache.py"))
    versions = set()
    for name, text in [("a.py", "1"), ("a.py", "2"), ("drafts/b.lark", "")]:
        (tmp_path / name).write_text(text)
        versions.add(cache.checker_version.__wrapped__())
    monkeypatch.setattr(cache, "version", lambda name: "0")
    assert len({*versions, cache.checker_version.__wrapped__()}) == 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"no database" * 500,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"counterexample", b"contradiction ", 1),
        lambda content: content.replace(b'"is_verified": false', b'"is_verified": true '),
        lambda content: content.replace(b"seal BLOB", b"sail BLOB"),
    ],
)
def test_a_damaged_cache_is_empty_and_heals(damage):
    path = keep()
    path.write_bytes(damage(path.read_bytes()))
    assert kept() is None
    keep()
    assert kept() == OUTCOME


def test_no_flipped_byte_gives_another_outcome():
    path = keep()
    content = path.read_bytes()
    used = [at for at, byte in enumerate(content) if byte]
    for at in random.Random(0).sample(used, 200):
        path.write_bytes(content[:at] + bytes([content[at] ^ 0x91]) + content[at + 1 :])
        assert kept() in (OUTCOME, None)
        keep(1)


def test_a_cache_that_cannot_be_written_is_passed_over(cache_home, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_PATIENCE", 0)
    with closing(sqlite3.connect(keep(0), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        keep(1)
    assert [kept(0), kept(1)] == [OUTCOME, None]
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    keep()
    assert kept() is None


def test_a_read_only_cache_is_still_read():
    path = keep(0)
    content = path.read_bytes()
    # Permissions would not stop root, whereas SQLite never writes a file of a later format.
    path.write_bytes(content[:18] + b"\3" + content[19:])
    keep(1)
    assert [kept(0), kept(1)] == [OUTCOME, None]


def test_a_relative_cache_folder_is_not_sought_in_the_drafts(tmp_path, monkeypatch):
    (tmp_path / "draft").mkdir()
    monkeypatch.chdir(tmp_path / "draft")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", ".")
    keep()
    assert list(Path().iterdir()) == []


def test_the_cache_is_bounded_and_keeps_the_newest(monkeypatch):
    monkeypatch.setattr(cache, "LARGEST", 50_000)
    with closing(Cache()) as opened:
        for number in range(400):
            opened.put(task(number), OUTCOME)
    assert opened.path.stat().st_size < 70_000
    assert [kept(0), kept(399)] == [None, OUTCOME]


WRITER = """
import itertools
from theory.drafts.cache import Cache
from theory.drafts.formulas.formula import Formula
from theory.drafts.tasks import Aim, Outcome, Result, Task
cache = Cache()
for number in itertools.count():
    cache.put(Task(Formula.of(f"x < {number}"), Aim.CLOSED), Outcome(result=Result.PROOF))
    print(number, flush=True)
"""


def test_two_runs_that_are_killed_as_they_write_leave_a_usable_cache():
    command = [sys.executable, "-c", WRITER]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) for _ in range(2)]
    for writer in writers:
        with writer:
            lines = [writer.stdout.readline() for _ in range(50)]
            writer.kill()
        assert lines[-1].strip() == b"49"
    assert {kept(number).result for number in range(50)} == {Result.PROOF}
    keep(-1)
    assert kept(-1) == OUTCOME


# A worker notes that it is there, and never ends the step about z.
STUCK = """
import json, os, sys, time
if "theory.drafts.deciding.worker" in sys.orig_argv:
    open(f"worker-{os.getpid()}", "w").close()
    loads = json.loads
    json.loads = lambda text, **more: time.sleep(999) if '"z"' in str(text) else loads(text, **more)
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a group of processes")
def test_ctrl_c_ends_every_worker_and_keeps_what_was_decided(tmp_path, asked):
    (tmp_path / "sitecustomize.py").write_text(STUCK)
    decided = "% assume: nothing\n\\[ 2 < 1 \\]\n"
    (tmp_path / "a.tex").write_text(decided + "% assume: nothing\n\\[ z < 1 \\]\n")
    program = [sys.executable, "-c", "from numeric.cli.main import main; main()"]
    with subprocess.Popen(
        [*program, "check", "a.tex", "--timeout", str(PATIENT)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, ROOT]))},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert b"refuted" in run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        assert (run.communicate()[1].strip(), run.returncode) == (b"", 130)
    workers = [int(path.name.partition("-")[2]) for path in tmp_path.glob("worker-*")]
    assert workers
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)
    (tmp_path / "a.tex").write_text(decided)
    assert (fracbound("check", tmp_path / "a.tex").status, asked) == (1, [])
