"""`check`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theory import DEFAULT_TIMEOUT
from theory.cli.output import Json, say, say_json
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.drafts.findings import Finding
    from theory.drafts.results import Checked, Options
    from theory.drafts.settings import Settings

_ON_CONTEXT = r"""To give a display more context, put a comment before it:
    % given: n \in \mathbb{N}; X_i independent     some of it
    % assume: \eta = 1/\sqrt{T}; T \ge 1            all of it, so that a counterexample refutes
    % assume throughout: 0 < \delta < 1            for the rest of the document
    % by: hoeffding, \eqref{label}                 a known theorem, or another display"""


class Format(StrEnum):
    SARIF = auto()
    GITHUB = auto()


def _valued(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def check(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="A .tex file, a folder, a .zip or a .tar.gz."),
    ] = None,
    claim: Annotated[
        str | None, _valued("TEX", r"One step or chain, such as '1 + x \le e^x'.")
    ] = None,
    assume: Annotated[list[str] | None, _valued("TEX", "An assumption. May be repeated.")] = None,
    macros: Annotated[
        list[Path] | None,
        _valued("FILE", "A .sty or a main file whose definitions are used. May be repeated."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Run only the rules that need no prover.")
    ] = False,
    ignore: Annotated[
        list[str] | None, _valued("RULE", "Silence a rule everywhere. May be repeated.")
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every step, with its verdict.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print the fixes as a patch.")] = False,
    timeout: Annotated[
        float | None,
        _valued("SECONDS", f"The limit for each step.  [default: {DEFAULT_TIMEOUT:g}]"),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit with 1 at any finding, or any display not proved."),
    ] = False,
    report: Annotated[
        Path | None, _valued("FILE.html", "Write a page of the draft, with each step marked.")
    ] = None,
    since: Annotated[
        str | None, _valued("REV", "Report only what has changed since this git revision.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither use nor keep the outcomes of steps.")
    ] = False,
    format: Annotated[Format | None, typer.Option(help="Print the findings for CI.")] = None,
    as_json: Json = False,
) -> None:
    """Find the slips in a draft, and prove its other steps."""
    from theory.drafts.results import Options
    from theory.drafts.settings import Settings

    if sum([diff, as_json, format is not None]) > 1:
        raise InputError("give only one of --diff, --json and --format")
    _check_report(report)
    given = Settings(
        ignore=tuple(name.strip() for names in ignore or () for name in names.split(",")),
        macros=tuple(macros or ()),
        assume=tuple(assume or ()),
        timeout=timeout,
    )
    is_listing = not (as_json or diff or format)
    with _progress_bar() as progress:
        options = Options(
            timeout=DEFAULT_TIMEOUT,
            is_quick=quick,
            has_notation=claim is None or quick,
            has_cache=claim is None and not no_cache,
            on_finding=_show_finding if is_listing and claim is None else lambda _: None,
            on_progress=progress,
        )
        checked = _checked(files or [], claim, given, options, since)
    if report is not None:
        _write_report(report, checked)
    if format is not Format.GITHUB:
        for notice in checked.notices:
            say(f"{notice.span}: warning: {notice.message}", err=True)
    if not is_listing:
        _show_for_programs(checked, format, diff)
    elif claim is not None:
        _show_claim(checked)
    else:
        _show_steps(checked, verbose, strict)
    if checked.has_error or (strict and not _is_strictly_right(checked)):
        raise typer.Exit(1)


def _checked(
    files: list[Path], claim: str | None, given: Settings, options: Options, since: str | None
) -> Checked:
    from theory.drafts.checking import check_all
    from theory.drafts.document.loading import read_claim
    from theory.drafts.paths import check_paths, options_under

    if bool(files) == (claim is not None):
        raise InputError("give either a FILE or --claim")
    if claim is None:
        return check_paths(files, given, options, since)
    if since is not None:
        raise InputError("--since needs a FILE, and not --claim")
    document = read_claim(claim, given.assume, given.macros)
    return check_all([document], options_under(given, options))


def _check_report(report: Path | None) -> None:
    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise InputError(
            f"--report {report}: give a name that ends in .html, in a folder that exists"
        )


def _write_report(report: Path, checked: Checked) -> None:
    from theory.drafts.report.page import page
    from theory.files import write_whole

    inputs = [file for document in checked.documents for file in document.files]
    write_whole(report, page(checked), inputs)


def _is_strictly_right(checked: Checked) -> bool:
    if not checked.is_quick and all(step.inline for step in (*checked.steps, *checked.left_out)):
        say("fracbound: --strict fails, because no displayed step was found", err=True)
        return False
    return not checked.findings and not checked.unproved


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("checking", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _show_finding(finding: Finding) -> None:
    from theory.drafts.report.terminal import finding_lines

    say("\n".join(finding_lines(finding)))


def _show_for_programs(checked: Checked, format: Format | None, is_diff: bool) -> None:
    if is_diff:
        _show_patch(checked)
    elif format is None:
        say_json(checked.as_dict())
    else:
        from theory.drafts.report.machines import annotations, sarif
        from theory.drafts.report.terminal import totals

        if format is Format.SARIF:
            say_json(sarif(checked))
        else:
            say("\n".join([*annotations(checked), totals(checked)]))


def _show_patch(checked: Checked) -> None:
    from theory.drafts.report.patch import patch

    text = "".join(patch(checked.findings))
    if sys.stdout.isatty():
        say(text.replace("\r", "").removesuffix("\n"))
    else:  # `patch` needs each line as it is.
        sys.stdout.write(text)


def _show_claim(checked: Checked) -> None:
    from theory.drafts.report.terminal import fix_lines, step_lines

    for step in checked.steps:
        say("\n".join(step_lines(step)))
    for finding in checked.findings:
        if not checked.steps:
            _show_finding(finding)
        elif finding.fixes:
            say("\n".join(fix_lines(finding)))


def _show_steps(checked: Checked, verbose: bool, strict: bool) -> None:
    from theory.drafts.report.terminal import step_lines, totals

    listed = checked.steps if verbose else checked.unproved if strict else []
    for step in listed:
        if step.verdict not in ("refuted", "vacuous"):
            say("\n".join(step_lines(step)))
    if any(step.verdict == "open" for step in listed):
        say(_ON_CONTEXT)
    say(totals(checked))
