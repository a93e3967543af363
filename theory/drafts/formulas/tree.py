"""The parse tree, in a form that is easy to ask questions of."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from theory.drafts.formulas.unread import Unread
from theory.drafts.formulas.vocabulary import JOINING, STEP_SIGNS

_WORDS = {
    "and": r"\cap",
    "or": r"\cup",
    "not": r"\neg",
    "for all": r"\forall",
    "exists": r"\exists",
    "implies": r"\implies",
}
_OPERATORS = {r"\E": r"\mathbb{E}", r"\P": r"\mathbb{P}", r"\1": r"\mathbf{1}"} | {
    "\\" + name: rf"\operatorname{{{name}}}"
    for name in ("Var", "Cov", "sgn", "argmin", "argmax", "esssup")
}


@dataclass(frozen=True)
class Item:
    """One thing in a product, with its scripts. So is an operation sign, of kind TIMES or SIGN.

    It is written by the formula's tokens from `position` up to `end`, and without its scripts by
    those up to `head_end`.
    """

    kind: str
    text: str
    position: int
    parts: Sequence[Listing] = ()
    below: Listing | None = None
    above: Listing | None = None
    marks: str = ""
    factorials: int = 0
    end: int = 0
    head_end: int = 0

    @property
    def name(self) -> str:
        return self.text + self.marks

    @property
    def is_plain(self) -> bool:
        return self.below is None and self.above is None and not self.factorials

    def is_bracket(self, *kinds: str) -> bool:
        return self.kind == "fenced" and self.text in (kinds or ("()", "[]", r"\{\}"))

    def listings(self) -> list[Listing]:
        return [part for part in (*self.parts, self.below, self.above) if part is not None]


class Summand(NamedTuple):
    signs: str
    items: Sequence[Item]


class Relation(NamedTuple):
    """sides[0] signs[0] sides[1] ...; with one side it is just an expression."""

    sides: Sequence[Sequence[Summand]]
    signs: Sequence[Item]


@dataclass(frozen=True)
class Listing:
    """Relations, with the words and separators between them."""

    entries: Sequence[Relation | str]
    position: int = field(compare=False)

    def split(self, *marks: str) -> list[Listing]:
        groups: list[list[Relation | str]] = [[]]
        for entry in self.entries:
            if isinstance(entry, str) and entry in marks:
                groups.append([])
            else:
                groups[-1].append(entry)
        return [self.of(group) for group in groups]

    def of(self, entries: Sequence[Relation | str]) -> Listing:
        first = next((entry for entry in entries if isinstance(entry, Relation)), None)
        return Listing(
            entries, self.position if first is None else first.sides[0][0].items[0].position
        )

    @property
    def relation(self) -> Relation | None:
        """The one relation or expression that this is, if it is one."""
        return (
            self.entries[0]
            if len(self.entries) == 1 and isinstance(self.entries[0], Relation)
            else None
        )

    @property
    def item(self) -> Item | None:
        relation = self.relation
        return only_item(relation.sides[0]) if relation and not relation.signs else None

    def products(self) -> Iterator[Sequence[Item]]:
        """Every run of items, at any depth."""
        return (summand.items for summand in self.summands())

    def summands(self) -> Iterator[Summand]:
        """Every summand, at any depth."""
        return iter(self._summands)

    @cached_property
    def _summands(self) -> list[Summand]:
        found = []
        for summand in (s for relation in self.relations for side in relation.sides for s in side):
            found.append(summand)
            for item in summand.items:
                for part in item.listings():
                    found += part.summands()
        return found

    @property
    def relations(self) -> list[Relation]:
        return [entry for entry in self.entries if not isinstance(entry, str)]

    @property
    def is_formula(self) -> bool:
        return any(
            entry in _WORDS if isinstance(entry, str) else entry.signs for entry in self.entries
        )

    def items(self) -> Iterator[Item]:
        return iter(self._items)

    @cached_property
    def _items(self) -> list[Item]:
        return [item for run in self.products() for item in run]

    @property
    def names(self) -> set[str]:
        return {item.name for item in self.items() if item.kind == "NAME"}


def only_item(side: Sequence[Summand]) -> Item | None:
    return (
        side[0].items[0]
        if len(side) == 1 and not side[0].signs and len(side[0].items) == 1
        else None
    )


def plain_symbol(item: Item | None) -> str | None:
    return item.name if item is not None and item.kind == "NAME" and item.is_plain else None


class Chain(NamedTuple):
    """sides[0] signs[0] sides[1] ..., where a side may hold ∪, which the grammar calls a word."""

    sides: Sequence[Listing]
    signs: Sequence[Item]


def chain_of(listing: Listing) -> Chain:
    """The one chain of relations that a step must be."""
    sides: list[list[Relation | str]] = [[]]
    signs: list[Item] = []
    for at, entry in enumerate(listing.entries):
        if isinstance(entry, Relation):
            sides[-1].append(Relation(entry.sides[:1], []))
            sides += [[Relation([side], [])] for side in entry.sides[1:]]
            signs += entry.signs
        elif entry in JOINING:
            sides[-1].append(entry)
        else:
            raise Unread(
                "a side of a step must be one expression, with no words or lists",
                listing.of(listing.entries[at:]).position,
            )
    if not signs:
        raise Unread("there is no relation here", listing.position)
    for sign in signs:
        if sign.text not in STEP_SIGNS:
            raise Unread(f"a step compares two numbers, and {sign.text} does not", sign.position)
    return Chain([listing.of(side) for side in sides], signs)


def alone(*items: Item) -> Listing:
    return Listing([Relation([[Summand("", list(items))]], [])], items[0].position)


def expression(summands: Sequence[Summand]) -> Listing:
    return Listing([Relation([summands], [])], summands[0].items[0].position)


def written(listing: Listing, respell: Callable[[Item], str] = lambda item: item.name) -> str:
    """The listing as LaTeX, in one spelling."""
    parts = []
    for entry in listing.entries:
        if isinstance(entry, str):
            parts.append(_WORDS.get(entry, rf"\text{{ {entry} }}" if entry[0].isalpha() else entry))
            continue
        for side, sign in zip(entry.sides, [*entry.signs, None], strict=True):
            for summand in side:
                parts += [*summand.signs, *(_written(item, respell) for item in summand.items)]
            parts += [sign.text] if sign else []
    return (
        " ".join(parts)
        .replace(" ,", ",")
        .replace(" (", "(")
        .replace("+(", "+ (")
        .replace("-(", "- (")
    )


def _written(item: Item, respell: Callable[[Item], str]) -> str:
    parts = [written(part, respell) for part in item.parts]
    if item.kind in ("fenced", "cases"):
        left, right = re.findall(r"\\(?:begin|end)\{[a-z]+\}|\\[A-Za-z]+|\\?.", item.text)
        text = f"{left}{' ' * left[-1].isalpha()}{parts[0]}{right}{item.marks}"
    elif item.kind == "root":
        text = (
            r"\sqrt"
            + "".join(f"[{index}]" for index in parts[:-1])
            + f"{{{parts[-1]}}}{item.marks}"
        )
    elif item.parts:
        text = item.text + "".join(f"{{{part}}}" for part in parts) + item.marks
    else:
        text = (
            respell(item)
            if item.kind == "NAME"
            else _OPERATORS.get(item.text, item.text) + item.marks
        )
    for sign, script in (("_", item.below), ("^", item.above)):
        if script is not None:
            text = f"{{{text}}}" if sign in item.marks else text
            text += f"{sign}{{{written(script, respell)}}}"
    return text + "!" * item.factorials
