"""What is known at one place of a document."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import count
from typing import TypeAlias

from theory.drafts.context.facts import Caveat, Concern, Fact
from theory.drafts.reading.symbols import Symbols
from theory.drafts.tasks import Origin, Role

Entry: TypeAlias = Fact | Caveat
_REMEMBERED = 12  # So many entries of one kind are kept for each symbol.
_clock = count()


class _Status(Enum):
    SURE = auto()
    DOUBTED = auto()
    ENDED = auto()


class Scope:
    """One for each block. It sees the scopes round it, and never changes them."""

    def __init__(self, parent: Scope | None = None) -> None:
        self.known: ChainMap[str, tuple[Entry, ...]] = ChainMap()
        self.status: ChainMap[Entry, _Status] = ChainMap()
        self.times: ChainMap[Entry | str, int] = ChainMap()  # Of entries, and of introductions.
        self.particular: ChainMap[str, bool] = ChainMap()  # Indices that have one value.
        self.uses: ChainMap[str, frozenset[str]] = ChainMap()  # As a number, or as a function.
        self.own: list[Entry] = []
        self.replaced: list[Entry] = []  # What ended here because its symbol started afresh.
        self.horizon = -1  # What was supposed before this time is no longer sure,
        self.far_horizon = -1  # and before this one, nor is what was defined.
        if parent is not None:
            self.known = parent.known.new_child()
            self.status = parent.status.new_child()
            self.times = parent.times.new_child()
            self.particular = parent.particular.new_child()
            self.uses = parent.uses.new_child()
            self.horizon = parent.horizon
            self.far_horizon = parent.far_horizon

    @staticmethod
    def now() -> int:
        return next(_clock)

    def add(self, entry: Entry) -> None:
        self.own.append(entry)
        self.times[entry] = self.now()
        self.status[entry] = _Status.SURE
        for name in entry.names:
            old = [other for other in self.about(name) if other is not entry]
            alike = [other for other in old if _sort(other) == _sort(entry)]
            most = _REMEMBERED if isinstance(entry, Fact) else 2
            self.known[name] = (*(other for other in old if other not in alike[:-most]), entry)

    def about(self, name: str) -> Iterator[Entry]:
        """The entries that speak of a symbol, oldest first."""
        return (e for e in self.known.get(name, ()) if self.status.get(e) is not _Status.ENDED)

    def facts_about(self, name: str) -> list[Fact]:
        return [entry for entry in self.about(name) if isinstance(entry, Fact)]

    def definitions_of(self, name: str) -> list[Fact]:
        return [f for f in self.facts_about(name) if f.subject and f.subject.name == name]

    def updates_of(self, name: str) -> list[Fact]:
        facts = self.facts_about(name)
        return [fact for fact in facts if fact.role is Role.UPDATE]

    def is_near(self, entry: Entry) -> bool:
        """Whether nothing since it was said gives reason to think that it has lapsed."""
        if self.status.get(entry) is not _Status.SURE:
            return False
        is_definition = isinstance(entry, Fact) and entry.role is Role.DEFINITION
        horizon = self.far_horizon if is_definition else self.horizon
        return entry.is_standing or self.times[entry] > horizon

    def is_sure(self, fact: Fact) -> bool:
        return fact.origin is not Origin.DOUBTFUL and self.is_near(fact)

    def has_ended(self, entry: Entry) -> bool:
        return self.status.get(entry) is _Status.ENDED

    def doubt(self, entries: Iterable[Entry]) -> None:
        self.status.update({e: _Status.DOUBTED for e in entries if not self.has_ended(e)})

    def end(self, entries: Iterable[Entry]) -> None:
        self.status.update(dict.fromkeys(entries, _Status.ENDED))

    def introduce(self, name: str, is_complete: bool) -> None:
        """A symbol starts afresh. Unless its range is now given in full, the old one may linger."""
        entries = list(self.about(name))
        lingering = [entry for entry in entries if _lingers(entry, name) and not is_complete]
        self.doubt(entry for entry in lingering if not entry.is_standing)
        replaced = [entry for entry in entries if entry not in lingering]
        self.end(replaced)
        self.replaced += replaced
        self.times[name] = self.now()

    def redefine(self, old: Fact) -> None:
        """A definition is replaced. All that was said under it ends with it."""
        assert old.subject is not None
        since = self.times[old]
        for entry in list(self.about(old.subject.name)):
            is_under = isinstance(entry, Fact) and old.subject.stem in entry.symbols.stems
            if is_under and self.times[entry] >= since:
                self.end([entry])
                if isinstance(entry, Fact) and entry.subject and entry is not old:
                    self.add(
                        Caveat(frozenset([entry.subject.name]), Concern.RESTRICTED, entry.span)
                    )

    def note_uses(self, symbols: Symbols) -> None:
        for use, names in (("number", symbols.bare), ("function", symbols.functions)):
            for name in names:
                self.uses[name] = self.uses.get(name, frozenset()) | {use}

    def used_only_as(self, use: str, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(name for name in names if self.uses.get(name) == frozenset([use])))


def _sort(entry: Entry) -> Role | Concern:
    return entry.role if isinstance(entry, Fact) else entry.concern


def _lingers(entry: Entry, name: str) -> bool:
    """Whether the entry may still be meant after "let x" or "for all x"."""
    if isinstance(entry, Caveat):
        return True
    is_redefined = entry.subject is not None and entry.subject.name == name
    return not is_redefined
