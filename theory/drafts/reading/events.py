"""Relations, conditions and events."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from theory.drafts import conventions
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    Summand,
    alone,
    expression,
    only_item,
    plain_symbol,
)
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains, vectors
from theory.drafts.reading.names import symbol
from theory.drafts.reading.shapes import COORDINATE, Unmodelled
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import Term
from theory.logic.terms.sorts import BOOL

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

_RELATIONS = {"<": core.LT, ">": core.GT, r"\le": core.LE, r"\ge": core.GE} | dict.fromkeys(
    ["=", ":=", "=:"], core.EQ
)


def _by_families(reader: Reader, left: Listing, sign: Item, right: Listing) -> Term | None:
    for family in reader.symbols.families:
        if (found := family.relation(reader, left, sign, right)) is not None:
            family.is_used = True
            return found
    return None


def compared(reader: Reader, left: Listing, sign: Item, right: Listing) -> Term:
    """One relation sign with its two sides. An equation of vectors speaks of each coordinate."""
    if (found := _by_families(reader, left, sign, right)) is not None:
        return found
    if sign.text not in (*_RELATIONS, r"\ne"):
        raise Unread(f"a step compares two numbers, and {sign.text} does not", sign.position)
    if _RELATIONS.get(sign.text) is core.EQ and any(
        map(reader.symbols.is_vector, (*left.items(), *right.items()))
    ):
        try:
            equation = vectors.coordinate_of(reader, left).eq(vectors.coordinate_of(reader, right))
            return L.ForAll(COORDINATE, equation, within=vectors.coordinates(reader))
        except Unmodelled:
            pass
    one, other = reader.number(left), reader.number(right)
    return one.ne(other) if sign.text == r"\ne" else _RELATIONS[sign.text](one, other)


def link(reader: Reader, left: Sequence[Summand], sign: Item, right: Sequence[Summand]) -> Term:
    if sign.text in (*_RELATIONS, r"\ne"):
        return compared(reader, expression(left), sign, expression(right))
    try:
        if (found := _by_families(reader, expression(left), sign, expression(right))) is not None:
            return found
        if sign.text in (r"\in", r"\notin"):
            member = reader.argument(expression(left))
            claim = domains.collection(reader, expression(right), member.sort)(member)
            return claim if sign.text == r"\in" else ~claim
        if sign.text == r"\subseteq" and (item := only_item(left)) and item.kind == "NAME":
            part = domains.named_set(reader, item)
            return L.Subset(part, domains.collection(reader, expression(right), part.sort.parts[0]))
    except Unmodelled:
        pass
    return reader.opaque_term(Listing([Relation([left, right], [sign])], sign.position), BOOL)


def relation(reader: Reader, chain: Relation) -> Term:
    links = (
        link(reader, chain.sides[at], sign, chain.sides[at + 1])
        for at, sign in enumerate(chain.signs)
    )
    return reduce(Term.__and__, links)


def formula(reader: Reader, listing: Listing) -> Term:
    if not listing.entries:
        raise Unread("a condition is needed here", listing.position)
    try:
        return _formula(reader, listing)
    except Unmodelled:
        return reader.opaque_term(listing, BOOL)


def _formula(reader: Reader, listing: Listing) -> Term:
    entries = listing.entries
    if entries[0] in ("exists", "for all"):
        end = next((at for at, entry in enumerate(entries) if entry == ":"), None)
        end = end or next(
            (
                at + 1
                for at, entry in enumerate(entries)
                if isinstance(entry, Relation) and entry.signs
            ),
            2,
        )
        end = end if end < len(entries) else 2
        below, rest = listing.of(entries[1:end]), listing.of(entries[end + 1 :])
        if not rest.entries or entries[end] not in (":", ","):
            raise Unmodelled("it is not clear what this quantifier says", listing.position)
        return quantified(
            reader,
            entries[0] == "exists",
            Item("WORD", "", below.position, below=below),
            rest,
            lambda: formula(reader, rest),
        )
    if len(sides := listing.split("implies")) == 2 and all(side.entries for side in sides):
        # As an implication it would be used only where its first half can be proved.
        return ~_formula(reader, sides[0]) | _formula(reader, sides[1])
    words = {entry for entry in entries if isinstance(entry, str)}
    if not words <= {"and", "or", "not", ","} or {"or"} < words - {"not"}:
        raise Unmodelled("these words need brackets", listing.position)
    for marks, join in ((("or",), Term.__or__), (("and", ","), Term.__and__)):
        if len(parts := listing.split(*marks)) > 1:
            bare = [
                part
                for part in parts
                if not part.is_formula and part.item is not None and not _may_be_event(part.item)
            ]
            if (
                bare
                or not all(part.entries for part in parts)
                or ("," in words and len({p.is_formula for p in parts}) > 1)
            ):
                raise Unmodelled(
                    "this could be a list, or the least of two numbers", listing.position
                )
            return reduce(join, (_formula(reader, part) for part in parts))
    if entries[0] == "not":
        return ~formula(reader, listing.of(entries[1:]))
    if listing.relation is None:
        raise Unmodelled("a condition is needed here", listing.position)
    return (
        relation(reader, listing.relation)
        if listing.relation.signs
        else _event(reader, listing.relation.sides[0])
    )


def definition(reader: Reader, listing: Listing) -> tuple[Term, Term] | None:
    """The two sides of E = A ∪ B or E = {X > t}, if the step takes the probability of E."""
    first, *rest = listing.entries
    if isinstance(first, str) or [sign.text for sign in first.signs] not in (["="], [":="]):
        return None
    subject = only_item(first.sides[0])
    chances = (
        bracket
        for run in reader.listings[0].products()
        for item, bracket in pairwise(run)
        if item.text in (r"\P", "P") and bracket.is_bracket()
    )
    events = (part for bracket in chances for part in bracket.parts[0].split("and", "or", r"\mid"))
    names = {item.name for part in events if (item := part.item) and item.kind == "NAME"}
    if (
        subject is None
        or subject.name not in names
        or any(w not in ("and", "or") for w in rest[::2])
    ):
        return None
    meaning = listing.of([Relation(first.sides[1:], []), *rest])
    with reader.averaging({}):
        return formula(reader, alone(subject)), formula(reader, meaning)


def _may_be_event(item: Item) -> bool:
    return item.is_bracket() or (item.kind == "NAME" and conventions.may_be_event(item.text))


def quantified(
    reader: Reader, exists: bool, operator: Item, body: Listing, read: Callable[[], Term]
) -> Term:
    ranges, claim = domains.over(reader, operator, body, lambda _: read())
    for variable, domain in reversed(ranges):
        claim = (L.Exists if exists else L.ForAll)(variable, claim, within=domain)
    return claim


def _event(reader: Reader, side: Sequence[Summand]) -> Term:
    first, *rest = side[0].items
    if len(side) == 1 and not side[0].signs:
        if first.text in (r"\bigcup", r"\bigcap") and first.below is not None and rest:
            body = alone(*rest)
            return quantified(
                reader, first.text == r"\bigcup", first, body, lambda: formula(reader, body)
            )
        script = plain_symbol(first.above.item) if first.above is not None else None
        is_complement = script in conventions.COMPLEMENTS
        if not rest and is_complement:
            return ~formula(reader, alone(replace(first, above=None)))
        if not rest and first.kind == "NAME" and first.text.startswith(r"\bar{"):
            return ~formula(reader, alone(replace(first, text=first.text[5:-1])))
        if not rest and first.is_bracket() and first.is_plain and not first.marks:
            return formula(reader, first.parts[0])
        if (
            first.kind == "NAME"
            and first.above is None
            and [item.text for item in rest if item.is_plain] == ["()"] * len(rest[:1])
            and len(rest) < 2
        ):
            return symbol(reader, first, rest[0] if rest else None, BOOL)
    raise Unmodelled("a condition or an event is needed here", first.position)


def cases(reader: Reader, listing: Listing) -> Term:
    rows = []
    for row in listing.split("\\\\"):
        cells = [cell for cell in row.split("&") if cell.entries]
        if len(cells) < 2:
            raise Unmodelled("each row of cases needs a value and a condition", row.position)
        value = cells[0].of(
            cells[0].entries[:-1] if cells[0].entries[-1:] == [","] else cells[0].entries
        )
        words = [entry for cell in cells[1:] for entry in cell.entries if entry != "if"]
        words = words[:-1] if words[-1:] in ([","], [";"]) else words
        if any(isinstance(word, str) and word.startswith(r"\text") for word in words):
            raise Unmodelled("these cases are told apart in words", row.position)
        rows.append(
            (reader.value(value), None if words == ["otherwise"] else reader.formula(row.of(words)))
        )
    # Where no row applies there is no value, as for 1/0.
    result = core.Number(1) / 0
    for value_, condition in reversed(rows):
        result = value_ if condition is None else L.If(condition, value_, result)
    return result
