"""A proof's transcript for a reader who has only the statement: all else gets defined."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from theory.bounds.results.naming import printed_variables
from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.transcript import Block, Definition, Entry, Line, Remark, terms_of
from theory.logic.terms.core import Term, Var
from theory.printing.outline import is_step

if TYPE_CHECKING:
    from theory.bounds.results.presentation import Presentation

_NUMBERED = re.compile(r"Theorem \d|Definition \d|\(\d\)")
_SOURCE = (
    "Numbers of theorems, definitions and equations refer to Usunier, Amini and Gallinari, "
    "Generalization error bounds for classifiers trained with interdependent data, NIPS 2005."
)
_HALVES = " The two inequalities of its Theorem 4 are called 4a and 4b."


def narrated(shown: Presentation) -> list[Entry]:
    """The transcript in the reader's notation, without the parts that would show nothing."""
    entries = _Narrator(shown).entries(
        shown.source.proof.transcript, list(shown.statement.shorthands)
    )
    words = " ".join(_words(entries))
    if _NUMBERED.search(words):
        entries.insert(0, Remark([_SOURCE + (_HALVES if re.search("4[ab]", words) else "")]))
    return entries


def _words(entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, Line):
            yield entry.reason
        if isinstance(entry, Remark | Block):
            yield from (word for word in entry.words if isinstance(word, str))
        if isinstance(entry, Block):
            yield from _words(entry.entries)


class _Narrator:
    def __init__(self, shown: Presentation) -> None:
        self.shown = shown
        self.stated = list(shown.outline.definitions)
        self.glosses = list(shown.outline.glosses)
        heads = [definition.symbol.operator for definition in self.stated]
        self.notions = {head for head in heads if head is not None}
        defined = {variable for d in self.stated for variable in d.symbol.free}
        self.undefined = [
            named
            for named in (*shown.statement.abbreviations, *shown.statement.shorthands)
            if named.gloss is None and named.symbol not in defined
        ]

    def words(self, words: Gloss, named: Sequence[Abbreviation]) -> Gloss:
        return [w if isinstance(w, str) else self.shown.shown(w, named) for w in words]

    def entries(self, transcript: Sequence[Entry], named: list[Abbreviation]) -> list[Entry]:
        entries: list[Entry] = []
        for entry in transcript:
            for new in self._entry(entry, named):
                # What explains a line goes before the chain that it is part of.
                place = len(entries)
                while isinstance(new, Line) and place and isinstance(entries[place - 1], Line):
                    place -= 1
                seen = [] if isinstance(new, Block) else terms_of([new])
                entries[place:place] = self._explanations(seen, named)
                entries.append(_joined(entries[-1:], new))
        return _without_idle_names(entries)

    def _entry(self, entry: Entry, named: list[Abbreviation]) -> Iterator[Entry]:
        if isinstance(entry, Abbreviation):
            if entry.gloss:
                yield Remark(self.shown.gloss(entry.gloss))
            elif entry.gloss is None:
                definition = self.shown.definition(entry, named)
                self.undefined = [a for a in self.undefined if a.symbol != entry.symbol]
                if definition not in self.stated:
                    yield definition
            named.append(entry)
        elif isinstance(entry, Line):
            claim = self.shown.shown(entry.claim, named)
            if claim.operands[0] != claim.operands[1]:
                yield entry._replace(claim=claim)
        elif isinstance(entry, Remark):
            yield Remark(self.words(entry.words, named))
        elif isinstance(entry, Block):
            yield from self._block(entry, named)

    def _block(self, block: Block, named: list[Abbreviation]) -> Iterator[Entry]:
        assumptions = [self.shown.shown(assumption, named) for assumption in block.assumptions]
        words = self.words(block.words, named)
        # The names that a step gives end with it.
        if inside := self.entries(block.entries, list(named) if is_step(block) else named):
            yield Block(assumptions, words, inside)

    def _explanations(self, terms: Sequence[Term], named: Sequence[Abbreviation]) -> list[Entry]:
        """Definitions of the symbols and notions that the reader meets here for the first time."""
        symbols = set(printed_variables(terms).values())
        due = [a for a in self.undefined if a.symbol in symbols]
        self.undefined = [a for a in self.undefined if a not in due]
        definitions = [
            *(self.shown.definition(abbreviation, named) for abbreviation in due),
            *self.shown.recalled(terms, self.notions, named),
        ]
        glosses = self.shown.averaged_over([*terms, *terms_of(definitions)])
        # A proof that draws a copy of the sample says so itself.
        new = [g for g in glosses if g not in self.glosses and not isinstance(g[-1], Var)]
        self.glosses += new
        return [*(Remark(("Below, ", *gloss, ".")) for gloss in new), *definitions]


def _joined(before: Sequence[Entry], entry: Entry) -> Entry:
    """A line whose chain began with a line that shows nothing begins that chain itself."""
    if not isinstance(entry, Line):
        return entry
    ends = [line.claim.operands[1] for line in before if isinstance(line, Line)]
    return entry._replace(continues=entry.continues and entry.claim.operands[0] in ends)


def _without_idle_names(entries: list[Entry]) -> list[Entry]:
    """Without the definitions of numbers that nothing after them mentions."""
    kept: list[Entry] = []
    for entry in reversed(entries):
        name = entry.symbol if isinstance(entry, Definition) else None
        if not isinstance(name, Var) or any(name in term.free for term in terms_of(kept)):
            kept.insert(0, entry)
    return kept
