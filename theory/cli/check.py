"""`check`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theory import DEFAULT_TIMEOUT
from theory.cli.output import Json, say, say_json
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.checker.verdict import Verdict

_FINDINGS = ("refuted", "vacuous")


def check(
    file: Annotated[Path | None, typer.Argument(help=r"A LaTeX file with \[ ... \] displays.")] = None,
    claim: Annotated[
        str | None, typer.Option(metavar="TEX", help=r"One step or chain, such as '1 + x \le e^x'.")
    ] = None,
    assume: Annotated[list[str] | None, typer.Option(metavar="TEX", help="An assumption. May be repeated.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The limit for each step.")] = DEFAULT_TIMEOUT,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 unless every step is proved.")] = False,
    as_json: Json = False,
) -> None:
    """Prove each step of a derivation, or refute it with a counterexample."""
    from theory.checker.checking import check_all, claim_source
    from theory.checker.verdict import VERDICTS
    from theory.reading.documents import Comment, load, scan

    if (file is None) == (claim is None):
        raise InputError("give either a FILE or --claim")
    if file is None:
        displays = [claim_source(claim or "", assume or [])]
    else:
        document = scan(load(file))
        extra = [Comment("assume throughout", text, 0) for text in assume or ()]
        displays = [replace(source, comments=[*extra, *source.comments]) for source in document.displays]
        for warning in document.warnings:
            say(f"{file}:{warning.replace(': ', ': warning: ', 1)}", err=True)
    with _progress_bar() as progress:
        steps = check_all(displays, timeout, None if file is None else str(file), progress)
    counts = Counter(step.verdict for step in steps)
    if as_json:
        say_json({"steps": [step.as_dict() for step in steps], "summary": {name: counts[name] for name in VERDICTS}})
    else:
        for step in sorted(steps, key=lambda step: step.verdict not in _FINDINGS):
            say("\n".join(_lines(step)))
        if file is not None:
            say(", ".join(f"{counts[name]} {name}" for name in VERDICTS if counts[name]) or "no displays were found")
    if any(step.verdict not in ("proved", "definition") if strict else step.verdict in _FINDINGS for step in steps):
        raise typer.Exit(1)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("checking", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(step: Verdict) -> Iterator[str]:
    from theory.tex.plain import plain

    place = "" if step.file is None else f"{step.file}:{step.line}: "
    yield f"{place}{step.verdict}: {step.claim if step.verdict in ('unread', 'definition') else plain(step.claim)}"
    if step.uses:
        yield "    by " + "; ".join(step.uses)
    yield from (f"    % given: {condition}" for condition in step.conditions)
    if example := step.counterexample:
        values = [f"{plain(name)} {_equals(value)}" for name, value in example["values"].items()]
        yield from ["    at " + ", ".join(values)] if values else []
        yield f"    left side {_equals(example['left'])}, right side {_equals(example['right'])}"
    yield from [f"    {step.reason}"] if step.reason else []


def _equals(value: str) -> str:
    from theory.tex.plain import plain

    if value.startswith("{"):  # The members of a class are named in LaTeX.
        return f"= {{{plain(value[1:-1])}}}"
    return f"≈ {value[1:]}" if value.startswith("≈") else f"= {value}"
