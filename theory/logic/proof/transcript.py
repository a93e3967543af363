"""What a proof leaves for its reader, in order."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.terms.core import Term


class Line(NamedTuple):
    """A relation that the kernel has confirmed."""

    claim: Term
    reason: str
    continues: bool = False  # Its left side is the right side of the line before.


class Definition(NamedTuple):
    symbol: Term
    meaning: Term


class Remark(NamedTuple):
    """Words that guide the reader. They prove nothing."""

    words: Gloss


class Block(NamedTuple):
    """Part of a proof that stands under assumptions. Its words, if any, say them for the reader."""

    assumptions: Sequence[Term]
    words: Gloss
    entries: Sequence["Entry"]


Entry: TypeAlias = Line | Abbreviation | Definition | Remark | Block


def terms_of(entries: Sequence[Entry]) -> list[Term]:
    """Every term that a reader of the entries sees."""
    found: list[str | Term] = []
    for entry in entries:
        if isinstance(entry, Block):
            found += [*(entry.words or entry.assumptions), *terms_of(entry.entries)]
        elif isinstance(entry, Remark):
            found += entry.words
        elif isinstance(entry, Line | Definition):
            found += entry[:1] if isinstance(entry, Line) else entry
    return [part for part in found if isinstance(part, Term)]
