"""The likeliest fix of each finding, as a patch."""

from collections.abc import Iterable, Iterator
from difflib import unified_diff

from theory.drafts.findings import Finding, Fix
from theory.drafts.latex.spans import Source


def patch(findings: Iterable[Finding]) -> Iterator[str]:
    """The lines of a unified diff, each with its ending."""
    fixes: dict[Source, list[Fix]] = {}
    for finding in findings:
        if finding.fixes:
            fixes.setdefault(finding.span.source, []).append(finding.fixes[0])
    for source, own in fixes.items():
        name = source.file or "claim"
        for line in unified_diff(_lines(source.text), _lines(fixed(source.text, own)), name, name):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def fixed(text: str, fixes: Iterable[Fix]) -> str:
    """The text after these fixes. Of two that overlap, the later is made."""
    limit = len(text)
    for span, replacement in sorted(fixes, key=lambda fix: -fix.span.start):
        if span.end <= limit:
            text = text[: span.start] + replacement + text[span.end :]
            limit = span.start
    return text


def _lines(text: str) -> list[str]:
    # `patch` ends a line at a line feed alone, unlike `splitlines`.
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])
