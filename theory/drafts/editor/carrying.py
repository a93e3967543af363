"""Moves the findings of an earlier text to their places in the present one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

from theory.drafts.document.blocks import Document
from theory.drafts.findings import Finding
from theory.drafts.latex.spans import Source, Span


def carried(findings: Sequence[Finding], documents: Sequence[Document]) -> Iterator[Finding]:
    """Those in formulas that the edit left alone, without their fixes, which may no longer hold."""
    maths = [math.span for document in documents for math in document.maths]
    sources = {span.file: span.source for span in maths}
    edits: dict[Source, Span] = {}
    for finding in findings:
        old, start, end = finding.span
        if (new := sources.get(old.file)) is None:
            continue
        if old not in edits:
            edits[old] = _edited(old.text, new)
        edit = edits[old]
        shift = 0 if end <= edit.start else len(new.text) - len(old.text)
        span = Span(new, start + shift, end + shift)
        math = next((math for math in maths if math.holds(span)), None)
        if math is not None and _is_spared(math, edit, is_before=end <= edit.start):
            yield replace(finding, span=span, fixes=())


def _is_spared(math: Span, edit: Span, is_before: bool) -> bool:
    return math.end <= edit.start if is_before else edit.end <= math.start


def _edited(old: str, new: Source) -> Span:
    """What is left of the new text without the start and the end that it shares with the old."""
    start = _shared(old, new.text)
    ending = _shared(old[start:][::-1], new.text[start:][::-1])
    return Span(new, start, len(new.text) - ending)


def _shared(one: str, other: str) -> int:
    """The length of their common start."""
    return sum(takewhile(bool, map(eq, one, other)))
