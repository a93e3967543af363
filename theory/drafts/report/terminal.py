"""Findings as a compiler shows them."""

from collections.abc import Iterator

from theory.drafts.findings import Finding
from theory.drafts.latex.spans import Span

_WIDEST = 96  # Authors often keep a whole paragraph on one line.


def finding_lines(finding: Finding) -> Iterator[str]:
    first, *more = finding.message.split("\n")
    yield f"{_place(finding.span)}: {finding.severity}: {first} [{finding.rule}]"
    yield from _marked(finding.span)
    yield from (f"    {line}" for line in more)
    for span, message in finding.related:
        yield f"    {_place(span)}: {message}"
    for span, text in finding.fixes:
        yield f"    fix: {_edit(span, text)}"


def _place(span: Span) -> str:
    line, column = span.source.position(span.start)
    return str(span) if span.file is None else f"{span.file}:{line}:{column}"


def _edit(span: Span, text: str) -> str:
    old = " ".join(span.text.split())
    if not old:
        return f"insert `{text}` at column {span.source.position(span.start)[1]}"
    return f"write `{text}` for `{old}`" if text else f"delete `{old}`"


def _marked(span: Span) -> Iterator[str]:
    """The line on which the span starts, and under it carets."""
    number, column = span.source.position(span.start)
    line = span.source.line(number).replace("\t", " ")
    left = max(0, min(column - 1 - _WIDEST // 4, len(line) - _WIDEST))
    shown = line[left : left + _WIDEST]
    if left:
        shown = "…" + shown[1:]
    if left + _WIDEST < len(line):
        shown = shown[:-1] + "…"
    indent = column - 1 - left
    carets = "^" * max(1, min(span.end - span.start, len(shown) - indent))
    yield f"{number:5} | {shown}"
    yield f"{'':5} | {' ' * indent}{carets}"
