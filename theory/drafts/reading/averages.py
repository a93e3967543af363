"""E, P, Var and Cov, with their subscripts and conditions.

All act on one space of outcomes. Where a step uses just one kind, its law is that of the space.
Otherwise each kind is an average under some law that may depend on the outcome, which covers
partial and conditional expectations alike.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from theory.drafts import conventions
from theory.drafts.formulas.tree import Item, Listing, Relation, alone, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.shapes import LAW, OMEGA, Unmodelled, shaped
from theory.drafts.reading.symbols import Symbols
from theory.logic.terms import language as L
from theory.logic.terms.core import Term, Var, substitute

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

AVERAGES = {r"\E": L.EXPECTATION, r"\P": L.PROBABILITY, r"\Var": L.VARIANCE, r"\Cov": L.COVARIANCE}
CONDITIONED = "§conditioned"  # Starts the name of a law that is the space's own, given a σ-algebra.


def as_average(item: Item, following: Item | None, symbols: Symbols) -> Item:
    """A plain E or P before a bracket, as the operator that it is."""
    if (
        item.kind != "NAME"
        or item.text not in "EP"
        or following is None
        or not following.is_bracket()
    ):
        return item
    if item.name in symbols.bare | symbols.declared_functions and not following.parts[0].is_formula:
        return item
    first = following.parts[0].split(r"\mid")[0]
    is_event = first.is_formula or (
        first.item is not None and conventions.is_likely_event(first.item.text)
    )
    if item.text == "P" and is_event and (item.name in symbols.measures or following.text == "[]"):
        return replace(item, kind="OPERATOR", text=r"\P")
    is_drawn = item.below is not None and item.below.is_formula
    return (
        replace(item, kind="OPERATOR", text=r"\E") if following.text == "[]" or is_drawn else item
    )


def _scripts(item: Item) -> Item:
    """The operator with just the scripts that say which law it uses."""
    is_power = (
        item.above is not None and item.above.item is not None and item.above.item.kind == "NUMBER"
    )
    return replace(item, kind="SYMBOL", text="", above=None if is_power else item.above)


def drawn_names(item: Item) -> set[str]:
    """The x and y of E with the subscript (x, y) ∼ D, or with x, y."""
    entries = (
        [entry for entry in item.below.entries if isinstance(entry, Relation)] if item.below else []
    )
    subjects = [first for entry in entries for first in entry.sides[0][0].items[:1]]
    parts = [inner for first in subjects for inner in _members(first)]
    return {part.name for part in parts if part.kind == "NAME"}


def _members(item: Item) -> Sequence[Item]:
    return (
        [inner for part in item.parts[0].split(",") if (inner := part.item)]
        if item.is_bracket()
        else [item]
    )


@dataclass(frozen=True)
class Laws:
    """What the averages of one step and its assumptions have in common."""

    only: str | None  # The scripts of the one kind, if there is just one and it has no index.
    declared: frozenset[str]  # The random symbols, if the subscripts name them all.

    @staticmethod
    def of(listings: Sequence[Listing], symbols: Symbols, varying: set[str]) -> Laws:
        kinds: dict[str, Item] = {}
        drawn: set[str] = set()
        is_explicit = True
        for run in (run for listing in listings for run in listing.products()):
            for at, plain in enumerate(run):
                item = as_average(plain, run[at + 1] if run[at + 1 :] else None, symbols)
                if item.kind == "OPERATOR" and item.text in AVERAGES:
                    kinds[written(alone(_scripts(item)))] = item
                    names = drawn_names(item)
                    used = alone(*run[at + 1 :]).names if run[at + 1 :] else set()
                    # What depends on a sample S, or on the time t of a filtration, may omit it.
                    is_explicit &= (
                        bool(names)
                        and names <= used
                        and not any(map(conventions.is_capital, names))
                        and not names & conventions.TIMES
                    )
                    drawn |= names
        varies = any(
            (alone(_scripts(item)).names - drawn_names(item)) & varying
            or drawn_names(item) & varying
            for item in kinds.values()
        )
        return Laws(
            next(iter(kinds), "") if len(kinds) < 2 and not varies else None,
            frozenset(drawn if is_explicit else ()),
        )


def average(
    reader: Reader, item: Item, inside: Listing | None, read_bare: Callable[[], Term]
) -> Term:
    """`inside` is what stands in its bracket, if it has one."""
    body, *conditions = inside.split(r"\mid") if inside is not None else [None]
    if len(conditions) > 1 or any(
        part is not None and not part.entries for part in (body, *conditions)
    ):
        raise Unmodelled("there are too many bars here", item.position)
    given = conditions[0] if conditions else None
    is_event = given is not None and item.text in (r"\E", r"\P") and _is_event(reader, given)
    known = [] if given is None or is_event else [part.item for part in given.split(",")]
    fixed = {
        part.name for part in known if part is not None and part.kind == "NAME" and part.is_plain
    }
    outer = Var(f"§outcome{len(reader.scope.averages)}", OMEGA.sort)
    law = _law(reader, item, None if is_event else given)
    with reader.averaging(dict.fromkeys(fixed, outer)):
        if body is None:
            bodies = [read_bare()]
        else:
            bodies = (
                [reader.formula(body)]
                if item.text == r"\P"
                else [
                    (reader.value if reader.scope.in_vector else reader.number)(part)
                    for part in body.split(",")
                ]
            )
        event = reader.formula(given) if given is not None and is_event else None
    if len(bodies) != (2 if item.text == r"\Cov" else 1):
        raise Unread(f"{item.text[1:]} has the wrong number of arguments", item.position)
    if event is not None and given is not None:
        reader.unverifiable |= {} if given.is_formula else {written(given): None}
        joint = bodies[0] & event if item.text == r"\P" else bodies[0] * L.indicator(event)
        return AVERAGES[item.text](law, L.lambdas([OMEGA], joint)) / L.P(OMEGA, law, event)
    return substitute(
        AVERAGES[item.text](law, *(L.lambdas([OMEGA], body) for body in bodies)), {outer: OMEGA}
    )


def _is_event(reader: Reader, given: Listing) -> bool:
    """An equation often has probability 0, so it counts only for a variable that is discrete."""
    relations = [entry for entry in given.entries if isinstance(entry, Relation)]
    signs = {sign.text for relation in relations for sign in relation.signs}
    if signs:
        is_discrete = _valued(given) <= _discrete(reader.listings[0], reader.symbols)
        return is_discrete and all(relation.signs for relation in relations)
    return (
        given.item is not None
        and given.item.below is None
        and conventions.is_likely_event(given.item.text)
    )


def _valued(event: Listing) -> set[str]:
    """The X of each X = x in it, without its index."""
    equations = (r for r in event.relations if "=" in [sign.text for sign in r.signs])
    return {equation.sides[0][0].items[0].name for equation in equations}


def _discrete(step: Listing, symbols: Symbols) -> set[str]:
    """The variables whose single values the step gives a probability."""
    found: set[str] = set()
    for item, bracket in (pair for run in step.products() for pair in pairwise(run)):
        if as_average(item, bracket, symbols).text == r"\P" and bracket.is_bracket():
            found |= _valued(bracket.parts[0].split(r"\mid")[0])
    return found


def _law(reader: Reader, item: Item, given: Listing | None) -> Term:
    scripts = alone(_scripts(item))
    text = written(scripts)
    if text and (
        reader.laws.only is None
        or conventions.names_a_particular_law(text)
        or (not reader.laws.declared and r"\sim" not in text)
    ):
        reader.unverifiable[written(alone(item))] = None
    if given is None and (not text or reader.laws.only is not None):
        return LAW
    arguments: list[Term] = []
    template = reader.template(scripts, arguments) + (
        "" if given is None else rf"\mid {reader.template(given, arguments)}"
    )
    name = "§law"
    if given is not None:
        reader.opaque[rf"\cdot \mid {written(given)}"] = None
        is_information = all(
            part.item and conventions.is_information(part.item.text) for part in given.split(",")
        )
        name = CONDITIONED if is_information and not text else name
    return shaped(name, template, [*arguments, OMEGA], LAW.sort)
