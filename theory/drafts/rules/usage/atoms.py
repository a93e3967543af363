"""Any formula as rows of atoms, as TeX sets it: each atom has a nucleus and perhaps scripts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from theory.drafts.latex.lexer import Token
from theory.drafts.latex.spans import Span


class Kind(Enum):
    LETTER = auto()
    NUMBER = auto()
    NAME = auto()  # Such as \log or \mathrm{KL}.
    TEXT = auto()
    LARGE = auto()  # Such as \sum or \max.
    RELATION = auto()
    OPERATION = auto()
    SEPARATOR = auto()
    DOTS = auto()
    OPENING = auto()  # A bracket that has no partner.
    CLOSING = auto()
    BRACKETS = auto()
    COMPOUND = auto()  # Such as a fraction, a root or a matrix.
    OTHER = auto()
    UNKNOWN = auto()  # A command that may stand for anything.


class Atom:
    __slots__ = (
        "above", "below", "end", "first", "follows_brace", "has_braces", "kind", "last", "marks",
        "parts", "styles", "text", "word",
    )  # fmt: skip

    def __init__(self, kind: Kind, text: str, token: Token) -> None:
        self.kind = kind
        self.text = text
        self.first = token
        self.last = token  # The end of the nucleus.
        self.end = token  # The end of the scripts.
        self.parts: Sequence[Row] = ()
        self.below: Row = ()
        self.above: Row = ()
        self.styles: tuple[str, ...] = ()  # Fonts and accents.
        self.marks = ""  # Primes and stars.
        self.word = ""  # The unspaced run of several plain letters that it is in.
        self.has_braces = False  # Round its subscript.
        self.follows_brace = False

    @property
    def name(self) -> str:
        """The symbol in one spelling, without its scripts."""
        name = self.text
        for style in self.styles:
            name = f"{style}{{{name}}}"
        return name + self.marks

    @property
    def span(self) -> Span:
        return self.first.span.to(self.last.span)

    @property
    def whole_span(self) -> Span:
        return self.first.span.to(self.end.span)

    @property
    def is_bare(self) -> bool:
        return not self.below and not self.above

    def rows(self) -> list[Row]:
        return [row for row in (*self.parts, self.below, self.above) if row]


Row = Sequence[Atom]


def walk(row: Row) -> Iterator[Atom]:
    """The atoms at every depth."""
    for atom in row:
        yield atom
        if atom.parts or atom.below or atom.above:
            for inner in atom.rows():
                yield from walk(inner)


def letters(row: Row) -> list[Atom]:
    return [atom for atom in walk(row) if atom.kind is Kind.LETTER]


def split(row: Row, *marks: str) -> list[Row]:
    """The stretches between these marks."""
    stretches: list[list[Atom]] = [[]]
    for atom in row:
        if atom.text in marks:
            stretches.append([])
        else:
            stretches[-1].append(atom)
    return list(stretches)


def sides(row: Row) -> tuple[list[Row], list[str]]:
    """The stretches between relation signs, and the signs."""
    signs = [atom.text for atom in row if atom.kind is Kind.RELATION]
    return split(row, *signs), signs


def only_letter(row: Row) -> Atom | None:
    return row[0] if len(row) == 1 and row[0].kind is Kind.LETTER else None


def arguments(row: Row, at: int) -> list[Row] | None:
    """What stands between the commas of the parentheses after an atom, if there are any."""
    if at + 1 < len(row) and row[at + 1].text == "()":
        return split(row[at + 1].parts[0], ",", ";")
    return None


def pieces(row: Row) -> list[str]:
    """The row in one spelling, a piece for each nucleus, bracket and script."""
    found = []
    for atom in row:
        found.append(atom.name)
        for part in atom.parts:
            found += [*pieces(part), "}"]
        for sign, script in (("_", atom.below), ("^", atom.above)):
            if script:
                found += [sign, *pieces(script), "}"]
    return found


def spelling(row: Row) -> str:
    """A key that is equal for rows that are set alike."""
    return " ".join(pieces(row))
