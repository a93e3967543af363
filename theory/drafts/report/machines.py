"""Findings for continuous integration: a SARIF log, and GitHub's annotations."""

import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from theory.drafts.findings import Finding, Fix
from theory.drafts.latex.spans import Span
from theory.drafts.report.terminal import fix_lines, fix_title
from theory.drafts.results import Checked
from theory.drafts.rules.catalogue import rules
from theory.printing.inert import inert

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_IN_SARIF = str.maketrans({"{": "{{", "}": "}}"})


def sarif(checked: Checked) -> dict[str, object]:
    """A log in SARIF 2.1.0."""
    described = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation or rule.summary},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in rules().values()
    ]
    notices = [
        {"level": "warning", "message": _message(text), "locations": _locations(span)}
        for span, text in checked.notices
    ]
    driver = {"name": "fracbound", "version": version("fracbound"), "rules": described}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(finding) for finding in checked.findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, object]:
    related = [
        {"id": number, "message": _message(text), **location}
        for number, (span, text) in enumerate(finding.related)
        for location in _locations(span)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(rules()).index(finding.rule),
        "level": finding.severity,
        "message": _message(finding.message),
        "locations": _locations(finding.span),
        "relatedLocations": related,
        "fixes": [_fix(fix) for fix in dict.fromkeys(finding.fixes) if fix.span.file],
    }


def _fix(fix: Fix) -> dict[str, object]:
    replacement = {"deletedRegion": _region(fix.span), "insertedContent": {"text": fix.text}}
    change = {"artifactLocation": _artifact(fix.span), "replacements": [replacement]}
    return {"description": _message(fix_title(fix)), "artifactChanges": [change]}


def _message(text: str) -> dict[str, str]:
    """In SARIF, single braces would make a placeholder, and `[a](b)` a link."""
    return {"text": inert(text).translate(_IN_SARIF).replace("](", "] (")}


def _locations(span: Span) -> list[dict[str, object]]:
    place = {"artifactLocation": _artifact(span), "region": _region(span)}
    return [{"physicalLocation": place}] if span.file else []


def _artifact(span: Span) -> dict[str, str]:
    path = _from_here(span)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _from_here(span: Span) -> Path:
    """The file's path from the working folder if it lies in it, and else the whole path."""
    path = Path(os.path.normpath(Path.cwd() / (span.file or "")))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _region(span: Span) -> dict[str, int]:
    line, column = span.source.position(span.start)
    end_line, end_column = span.source.position(span.end)
    return {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}


def annotations(checked: Checked) -> Iterator[str]:
    """Workflow commands of GitHub Actions, each of one line."""
    for finding in checked.findings:
        related = (f"{span}: {text}" for span, text in finding.related)
        message = "\n".join([finding.message, *related, *map(str.strip, fix_lines(finding))])
        yield _command(finding.severity, finding.span, f"fracbound: {finding.rule}", message)
    for span, message in checked.notices:
        yield _command("notice", span, "fracbound", message)


def _command(level: str, span: Span, title: str, message: str) -> str:
    properties: dict[str, object] = {}
    if span.file:
        line, column, end_line, end_column = _region(span).values()
        properties = {"file": _from_here(span).as_posix(), "line": line, "endLine": end_line}
        if line == end_line:  # GitHub takes columns only then, and counts the last one in.
            properties |= {"col": column, "endColumn": max(column, end_column - 1)}
    properties["title"] = title
    written = (f"{k}={inert(str(v)).translate(_IN_PROPERTY)}" for k, v in properties.items())
    return f"::{level} {','.join(written)}::{inert(message).translate(_IN_MESSAGE)}"
