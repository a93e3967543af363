"""A finding says that the author should look at a place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from theory.drafts.latex.spans import Span

ERROR = "error"  # It is certain.
WARNING = "warning"  # It is right at least four times in five.


class Related(NamedTuple):
    span: Span
    message: str


class Fix(NamedTuple):
    """LaTeX to put in place of a span."""

    span: Span
    text: str


@dataclass(frozen=True)
class Slip:
    """What a rule says of a place. The likeliest fix is the first."""

    span: Span
    message: str
    related: Sequence[Related] = ()
    fixes: Sequence[Fix] = ()


@dataclass(frozen=True, kw_only=True)
class Finding(Slip):
    rule: str
    severity: str

    @property
    def file(self) -> str | None:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.source.position(self.span.start)[1]

    @property
    def end_line(self) -> int:
        return self.span.source.position(self.span.end)[0]

    @property
    def end_column(self) -> int:
        return self.span.source.position(self.span.end)[1]

    def as_dict(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "file": self.file,
            **_extent(self.span),
            "message": self.message,
            "related": [
                {"file": span.file, "line": span.line, "message": message}
                for span, message in self.related
            ],
            "fixes": [{**_extent(span), "text": text} for span, text in self.fixes],
        }


def _extent(span: Span) -> dict[str, int]:
    line, column = span.source.position(span.start)
    end_line, end_column = span.source.position(span.end)
    return {"line": line, "column": column, "end_line": end_line, "end_column": end_column}
