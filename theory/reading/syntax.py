"""The parse tree, in a form that is easy to ask questions of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from theory.tex.grammar import Tree, parse
from theory.tex.tokens import Unread

LONGEST_ROW = 120


@dataclass(frozen=True)
class Item:
    """One thing in a product, with its scripts. Operation signs are items too, of kind TIMES or SIGN."""

    kind: str
    text: str
    position: int
    parts: Sequence[Listing] = ()
    below: Listing | None = None
    above: Listing | None = None
    marks: str = ""
    factorials: int = 0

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
            groups.append([]) if isinstance(entry, str) and entry in marks else groups[-1].append(entry)
        return [self.of(group) for group in groups]

    def of(self, entries: Sequence[Relation | str]) -> Listing:
        first = next((entry for entry in entries if isinstance(entry, Relation)), None)
        return Listing(entries, self.position if first is None else first.sides[0][0].items[0].position)

    @property
    def relation(self) -> Relation | None:
        """The one relation or expression that this is, if it is one."""
        return self.entries[0] if len(self.entries) == 1 and isinstance(self.entries[0], Relation) else None

    @property
    def item(self) -> Item | None:
        relation = self.relation
        return only_item(relation.sides[0]) if relation and not relation.signs else None

    def products(self) -> Iterator[Sequence[Item]]:
        """Every run of items, at any depth."""
        for entry in self.entries:
            for summand in () if isinstance(entry, str) else (s for side in entry.sides for s in side):
                yield summand.items
                yield from (inner for item in summand.items for part in item.listings() for inner in part.products())

    @property
    def is_formula(self) -> bool:
        return any(entry in ("and", "or", "not") if isinstance(entry, str) else entry.signs for entry in self.entries)


def only_item(side: Sequence[Summand]) -> Item | None:
    return side[0].items[0] if len(side) == 1 and not side[0].signs and len(side[0].items) == 1 else None


def plain_symbol(item: Item | None) -> str | None:
    return item.name if item is not None and item.kind == "NAME" and item.is_plain else None


def syntax(source: str) -> Listing:
    return _listing(parse(source))


def chain_of(listing: Listing) -> Relation:
    """The one chain of relations that a display must be."""
    relation = listing.relation
    if relation is None:
        second = [entry for entry in listing.entries[1:] if isinstance(entry, Relation)][:1]
        raise Unread("a display must hold one chain of relations, with no words or lists", listing.of(second).position)
    if not relation.signs:
        raise Unread("there is no relation here", listing.position)
    for sign in relation.signs:
        if sign.text in (r"\in", r"\notin"):
            raise Unread("a step compares two numbers; write membership as inequalities", sign.position)
    return relation


def _listing(tree: Tree) -> Listing:
    entries: list[Relation | str] = []
    for child in tree.children:
        for part in [child] if isinstance(child, str) else child.children:
            entries.append(str(part) if isinstance(part, str) else _relation(part))
    listing = Listing([], 0).of(entries)
    if sum(len(entry.sides) for entry in entries if isinstance(entry, Relation)) > LONGEST_ROW:
        raise Unread(f"a list or a chain may have {LONGEST_ROW} entries", listing.position)
    return listing


def _relation(tree: Any) -> Relation:
    return Relation([_side(side) for side in tree.children[::2]], [_item(sign) for sign in tree.children[1::2]])


def _side(tree: Any) -> list[Summand]:
    summands, signs = [], ""
    for child in tree.children:
        if isinstance(child, str):
            signs += child
        else:
            summands.append(Summand(signs, [_item(part) for part in child.children]))
            signs = ""
    if len(summands) + max(len(summand.items) for summand in summands) > LONGEST_ROW:
        raise Unread(f"a sum or product may be written with {LONGEST_ROW} terms", summands[0].items[0].position)
    return summands


def _item(node: Any) -> Item:
    if isinstance(node, str):
        return Item(node.type, str(node), node.start_pos)  # type: ignore[attr-defined]
    if node.data != "item":
        signs = [child for child in node.children if isinstance(child, str)]
        parts = [_listing(child) for child in node.children if not isinstance(child, str)]
        text = "".join(signs).replace(r"\lvert", "|").replace(r"\rvert", "|")
        return Item(str(node.data), text, signs[0].start_pos, parts)  # type: ignore[attr-defined]
    item = _item(node.children[0])
    for suffix in node.children[1:]:
        sign = suffix if isinstance(suffix, str) else suffix.children[0]
        place = {"_": "below", "^": "above"}.get(sign)
        if (place and getattr(item, place)) or (sign == "!" and (item.above or item.factorials)):
            raise Unread(f"a second {sign} here is unclear; use brackets", sign.start_pos)  # type: ignore[union-attr]
        if place:
            item = replace(item, **{place: _listing(suffix.children[1])})  # type: ignore[arg-type]
        elif sign == "!":
            item = replace(item, factorials=1)
        else:
            # Primes first, then the subscript, so that x'_+ and x_+' are one name.
            item = replace(
                item,
                marks=sign + item.marks
                if sign[0] == "'" or (sign[0] == "_" and "'" not in item.marks)
                else item.marks + sign,
            )
    return item
