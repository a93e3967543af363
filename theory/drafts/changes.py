"""What a check finds now, less what it finds in a git revision of the same files."""

import os
import re
import subprocess
from collections.abc import Hashable, Iterable
from difflib import SequenceMatcher
from pathlib import Path

from theory.drafts.findings import Finding
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Source, Span
from theory.drafts.results import Checked
from theory.drafts.verdict import Verdict
from theory.errors import InputError
from theory.files import decoded

_SECONDS = 60


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """A repository's configuration can name programs, which `diff` and `status` would run.

    So only stored objects are asked for, and none may be fetched.
    """
    try:
        return subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            env=_environment() | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise InputError(f"--since needs git, which failed: {error}") from None


def _environment() -> dict[str, str]:
    # In a hook, these would make git take each folder for the top of the repository.
    return {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}


def commit_of(revision: str, path: Path) -> str:
    """The commit that a revision names, in the repository of a file or a folder."""
    folder = path if path.is_dir() else path.parent
    name = f"{revision}^{{commit}}"
    run = _git(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
    if run.returncode:
        why = run.stderr.decode(errors="replace").strip().partition("\n")[0]
        why = why or "there is no such commit; in a shallow clone, fetch it first"
        raise InputError(f"--since {revision}, for {path}: {why}")
    return run.stdout.decode().strip()


def texts_at(commit: str, files: Iterable[Path]) -> dict[Path, str]:
    """The text of each of these files that the commit has."""
    texts = {}
    for file in dict.fromkeys(files):
        real = Sources().identify(file)
        run = _git(real.parent, "cat-file", "blob", f"{commit}:./{real.name}")
        if not run.returncode:
            texts[file] = decoded(run.stdout, f"{file} at {commit[:8]}")
    return texts


class Baseline:
    """Tells what is new from what was found before, on a line that has at most moved."""

    def __init__(self) -> None:
        self._texts: dict[str | None, str] = {}
        self._found: set[Hashable] = set()
        self._lines: dict[Source, dict[int, int]] = {}

    def add(self, texts: dict[Path, str], old: Checked) -> None:
        self._texts |= {str(file): text for file, text in texts.items()}
        self._found |= {_finding_key(finding, finding.line) for finding in old.findings}
        self._found |= {_step_key(step, step.line) for step in old.steps}

    def is_new(self, finding: Finding) -> bool:
        return _finding_key(finding, self._old_line(finding.span)) not in self._found

    def subtract_from(self, checked: Checked) -> None:
        checked.findings = list(filter(self.is_new, checked.findings))
        pairs = list(zip(checked.steps, checked.claims, strict=True))
        checked.steps = []
        checked.claims = []
        for step, claim in pairs:
            if _step_key(step, self._old_line(claim.span)) in self._found:
                checked.left_out.append(step)
            else:
                checked.steps.append(step)
                checked.claims.append(claim)

    def _old_line(self, span: Span) -> int | None:
        if span.source not in self._lines:
            self._lines[span.source] = _same_lines(span.source.text, self._texts.get(span.file, ""))
        return self._lines[span.source].get(span.line)


def _same_lines(new: str, old: str) -> dict[int, int]:
    """The old number of each line that is unchanged, by its new one."""
    new_lines, old_lines = (re.split(r"\r\n?|\n", text) for text in (new, old))
    return {
        here + step + 1: there + step + 1
        for here, there, size in SequenceMatcher(None, new_lines, old_lines).get_matching_blocks()
        for step in range(size)
    }


def _finding_key(finding: Finding, line: int | None) -> Hashable:
    message = re.sub(r"(line |:)\d+", "", finding.message)
    return finding.file, line, finding.column, finding.rule, message


def _step_key(step: Verdict, line: int | None) -> Hashable:
    return step.file, line, step.claim, step.verdict, *step.conditions
