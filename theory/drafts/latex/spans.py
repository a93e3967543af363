"""Places in a text, as an editor holds it."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(eq=False)
class Source:
    """The text of a file, or of an argument such as `--claim`."""

    text: str
    file: str | None = None
    title: str = "the claim"  # What a message calls a source that is no file.

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """The text of a line, without its ending."""
        starts = self._line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")


class Span(NamedTuple):
    """The characters from `start` up to `end`."""

    source: Source
    start: int
    end: int

    @property
    def file(self) -> str | None:
        return self.source.file

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def to(self, other: Span) -> Span:
        """The least span that holds both, or this one if they lie in different sources."""
        if other.source is not self.source:
            return self
        return Span(self.source, min(self.start, other.start), max(self.end, other.end))

    def holds(self, other: Span) -> bool:
        return other.source is self.source and self.start <= other.start and other.end <= self.end

    def __str__(self) -> str:
        if self.file is None:
            return f"{self.source.title}, character {self.start + 1}"
        return f"{self.file}:{self.line}"


NOWHERE = Span(Source(""), 0, 0)


class Notice(NamedTuple):
    """A warning that part of a document could not be followed."""

    span: Span
    message: str
