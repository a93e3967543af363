"""The parts of a typeset statement, before they are laid out for a page or a terminal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.transcript import Block, Definition, Entry, terms_of
from theory.logic.terms.core import Term


def is_step(entry: Entry) -> bool:
    """Whether it is a numbered step of a proof: a block that assumes nothing, under a heading."""
    return isinstance(entry, Block) and not entry.assumptions


@dataclass(frozen=True, kw_only=True)
class Outline:
    title: str
    setting: Gloss
    values: Sequence[Term]
    hypotheses: Sequence[Term]
    confidence: tuple[Term, Term] | None  # The sample, and the least probability.
    provided: Sequence[Term]
    for_all: Term | None
    conclusions: Sequence[Term]
    glosses: Sequence[Gloss]
    definitions: Sequence[Definition]
    assumed: Gloss = ()  # What the kernel did not derive about the structure.
    solution: Term | None = None  # The condition under which the conclusions are claimed.
    rounded: Term | None = None  # A simpler one that implies it.

    @property
    def heading(self) -> str:
        """The title without a number from our paper, which would confuse the reader of another."""
        name = re.sub(r"^(Theorem|Equation)[^:]*(: |$)", "", self.title)
        name = re.sub(r" \((.*)\)$", r"; \1", name)  # It is printed in brackets itself.
        return name[:1].upper() + name[1:]

    @property
    def lead_in(self) -> Gloss:
        """What is said just before the conclusion."""
        words: list[str | Term] = ["Then"]
        if self.confidence is not None:
            words += [
                ", with probability at least ",
                self.confidence[1],
                " over ",
                self.confidence[0],
            ]
        for position, condition in enumerate(self.provided):
            words += [" and " if position else ", whenever ", condition]
        if self.for_all is not None:
            words += [", for all ", self.for_all]
        return words if len(words) == 1 else [*words, ","]

    @property
    def rounding(self) -> Gloss:
        """What is said just after the solution."""
        return () if self.rounded is None else ("for which ", self.rounded, " is enough.")

    def terms(self) -> Iterator[Term]:
        for gloss in (self.setting, self.lead_in, *self.glosses):
            yield from (part for part in gloss if isinstance(part, Term))
        yield from (*self.values, *self.hypotheses, *self.conclusions, *terms_of(self.definitions))
        if self.solution is not None:
            yield self.solution
