"""A proof in steps: the proof of an earlier result, retold as the opening of a later one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.transcript import Block, Entry, Line, Remark
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import lambdas
from theory.printing.outline import is_step


class Rewording(NamedTuple):
    """One change to every term of a text, and to the symbols that the text defines."""

    term: Callable[[Term], Term]
    variable: Callable[[Var], Var]

    def words(self, words: Gloss) -> Gloss:
        return [word if isinstance(word, str) else self.term(word) for word in words]

    def abbreviation(self, old: Abbreviation) -> Abbreviation:
        """The new one, without any parameter on which its meaning no longer depends."""
        meaning = self.term(old.meaning)
        parameters = [self.variable(parameter) for parameter in old.parameters]
        used = tuple(parameter for parameter in parameters if parameter in meaning.free)
        subscripts = sum(parameter in used for parameter in parameters[: old.symbol.subscripts])
        symbol = self.variable(old.symbol)
        if len(used) < len(parameters):
            symbol = Var(symbol.name, lambdas(used, meaning).sort, subscripts)
        return Abbreviation(symbol, used, meaning, old.gloss and self.words(old.gloss))

    def entries(self, entries: Sequence[Entry]) -> list[Entry]:
        return [self._entry(entry) for entry in entries]

    def _entry(self, entry: Entry) -> Entry:
        if isinstance(entry, Abbreviation):
            return self.abbreviation(entry)
        if isinstance(entry, Line):
            return entry._replace(claim=self.term(entry.claim))
        if isinstance(entry, Remark):
            return Remark(self.words(entry.words))
        if isinstance(entry, Block):
            assumptions = [self.term(assumption) for assumption in entry.assumptions]
            return Block(assumptions, self.words(entry.words), self.entries(entry.entries))
        return entry._replace(symbol=self.term(entry.symbol), meaning=self.term(entry.meaning))


def as_steps(entries: Sequence[Entry], *heading: str | Term) -> list[Entry]:
    """The entries as one step under this heading, unless they are in steps already."""
    if any(map(is_step, entries)):
        return list(entries)
    return [Block((), heading, list(entries))]
