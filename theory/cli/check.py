"""`check`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theory import DEFAULT_TIMEOUT
from theory.cli.output import Json, say, say_json
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.drafts.deciding.checking import Checked
    from theory.drafts.deciding.verdict import Verdict

_ON_CONTEXT = r"""To give a display its context, put a comment before it:
    % given: n \in \mathbb{N}; X_i independent     some of it
    % assume: \eta = 1/\sqrt{T}; T \ge 1            all of it, so that a counterexample refutes
    % assume throughout: 0 < \delta < 1            for the rest of the document
    % by: hoeffding, \eqref{label}                 a known theorem, or another display"""


def check(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="LaTeX files, as they are.")
    ] = None,
    claim: Annotated[
        str | None, typer.Option(metavar="TEX", help=r"One step or chain, such as '1 + x \le e^x'.")
    ] = None,
    assume: Annotated[
        list[str] | None, typer.Option(metavar="TEX", help="An assumption. May be repeated.")
    ] = None,
    macros: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A .sty or a main file, of which only the definitions are used. May be repeated.",
        ),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit for each step.")
    ] = DEFAULT_TIMEOUT,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 unless every step is proved.")
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Write a page with each step typeset as it was read."
        ),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Run only the rules that need no prover.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Prove each step of a derivation, or refute it with a counterexample."""
    if quick:
        _check_notation(files or [], macros or [], as_json)
        return
    from theory.drafts.deciding.checking import check_all
    from theory.drafts.deciding.verdict import FINDINGS
    from theory.drafts.document.scanner import read_claim, read_file

    if bool(files) == (claim is not None):
        raise InputError("give either a FILE or --claim")
    if report is not None and (
        report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()
    ):
        raise InputError(
            f"--report {report}: give a name that ends in .html, in a folder that exists"
        )
    if claim is not None:
        documents = [read_claim(claim, assume or [], macros or [])]
    else:
        documents = [
            read_file(file, macros or [], assume or []) for file in dict.fromkeys(files or ())
        ]
    with _progress_bar() as progress:
        checked = check_all(documents, timeout, progress)
    if report is not None:
        from theory.drafts.deciding.report import page
        from theory.files import write_whole

        write_whole(
            report, page(checked), [file for document in documents for file in document.files]
        )
    for notice in checked.notices:
        say(f"{notice.span}: warning: {notice.message}", err=True)
    say_json(checked.as_dict()) if as_json else _show(checked, claim is None)
    if any(
        step.verdict not in ("proved", "definition") if strict else step.verdict in FINDINGS
        for step in checked.steps
    ):
        raise typer.Exit(1)


def _check_notation(files: list[Path], macros: list[Path], as_json: bool) -> None:
    from theory.drafts.document.loading import read_file
    from theory.drafts.report.terminal import finding_lines
    from theory.drafts.rules.catalogue import notation_findings

    findings = [found for file in files for found in notation_findings(read_file(file, macros))]
    if as_json:
        say_json({"steps": [], "findings": [finding.as_dict() for finding in findings]})
    else:
        for finding in findings:
            say("\n".join(finding_lines(finding)))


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


def _show(checked: Checked, with_totals: bool) -> None:
    for step in checked.findings_first:
        say("\n".join(_lines(step)))
    if with_totals and checked.summary["open"]:
        say(_ON_CONTEXT)
    if with_totals:
        say(checked.totals)


def _lines(step: Verdict) -> Iterator[str]:
    from theory.printing.plain import plain

    place = "" if step.file is None else f"{step.file}:{step.line}: "
    yield f"{place}{step.verdict}: {step.claim if step.verdict == 'unread' else plain(step.claim)}"
    if step.uses:
        yield "    by " + "; ".join(step.uses)
    yield from (f"    % given: {condition}" for condition in step.conditions)
    if example := step.counterexample:
        values = [f"{plain(name)} {_equals(value)}" for name, value in example["values"].items()]
        yield from ["    at " + ", ".join(values)] if values else []
        yield f"    left side {_equals(example['left'])}, right side {_equals(example['right'])}"
    yield from [f"    {step.reason}"] if step.reason else []
    if step.opaque and "not modelled" not in step.reason:
        yield "    not modelled: " + "; ".join(map(plain, step.opaque))


def _equals(value: str) -> str:
    from theory.printing.plain import plain

    if value.startswith("{"):  # The members of a class are named in LaTeX.
        return f"= {{{plain(value[1:-1])}}}"
    return f"≈ {value[1:]}" if value.startswith("≈") else f"= {value}"
