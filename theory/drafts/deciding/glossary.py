"""The symbols that a document has used and defined so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.drafts.conventions import is_capital
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains
from theory.drafts.reading.symbols import Symbols

MOST_DEFINITIONS = 8  # For one step.


def parsed(text: str) -> Listing:
    """The text's syntax, or an empty listing if it has none."""
    try:
        return Formula.of(text).read()
    except Unread:
        return Listing([], 0)


def stems(listing: Listing) -> set[str]:
    return {_stem(item) for item in listing.items() if item.kind == "NAME"}


def _stem(item: Item) -> str:
    """c₁ and c₂ are two symbols. xᵢ and xⱼ are one, and it is not x."""
    return (
        item.name
        if item.below is None
        else f"{item.name}_{'' if item.below.names else written(item.below)}"
    )


def bound_in(listing: Listing) -> set[str]:
    return {name for item in listing.items() for name in domains.mentioned(item)}


class Subject(NamedTuple):
    """A symbol with symbols for its subscripts and arguments, as the left side of a definition is."""

    stem: str
    arguments: Sequence[str]
    is_general: bool  # Whether each subscript is one symbol or numeral.

    @staticmethod
    def of(listing: Listing) -> "Subject | None":
        relation = listing.relation
        if (
            relation is None
            or relation.signs
            or len(relation.sides[0]) > 1
            or relation.sides[0][0].signs
        ):
            return None
        first, *rest = relation.sides[0][0].items
        raised = first.above.item if first.above else None
        index = (
            raised.parts[0]
            if raised is not None and raised.is_bracket("()")
            else first.above
            if rest
            else None
        )
        is_call = [(item.text, item.is_plain) for item in rest] == [
            ("()", True)
        ] and first.name not in ("E", "P")
        if (
            first.kind != "NAME"
            or first.factorials
            or (rest and not is_call)
            or (first.above and index is None)
        ):
            return None
        lists = [*(item.parts[0] for item in rest), *([index] if index else [])]
        entries = [entry for part in lists for entry in part.split(",", ";", r"\mid")]
        if any(entry.item is None or entry.item.kind == "NUMBER" for entry in entries):
            return None
        names = [
            name
            for entry in (*entries, *filter(None, [first.below]))
            for name in sorted(entry.names)
        ]
        scripts = first.below.split(",", ":") if first.below else []
        is_run = (
            len(scripts) == 1
            and all(item.kind == "NAME" for item in scripts[0].items())
            and "+" not in written(scripts[0])
        )
        return Subject(_stem(first), names, is_run or all(script.item for script in scripts))


class Definition(NamedTuple):
    text: str | None  # As an assumption; None if it cannot be used.
    is_outright: bool
    ingredients: frozenset[str]
    free: frozenset[str]
    hidden: frozenset[
        str
    ]  # Those of its free symbols that are more than a subscript that stands for any.
    proof: int  # The proof that it was made in, or 0.


class Bearing(NamedTuple):
    """The definitions that a step may use."""

    outright: list[str]
    plain: list[str]  # These may be claims, or out of date.
    are_all: bool  # Whether no other bears on it.
    captured: list[
        str
    ]  # Variables that the step binds, and on which a symbol in it depends unseen.


@dataclass
class Glossary:
    seen: set[str] = field(default_factory=set)
    # By stem, and then by the arguments that tell err(h, S) from err(h, D).
    defined: dict[str, dict[tuple[str, ...], Definition]] = field(default_factory=dict)
    users: dict[str, set[str]] = field(
        default_factory=dict
    )  # The defined stems that rest on each stem.
    proof: int = 0

    def doubt(self, subject: Subject) -> None:
        """The prose has given the symbol a value, which may be a new one."""
        known = self.defined.get(subject.stem, {})
        known |= {labels: old._replace(is_outright=False) for labels, old in known.items()}

    def is_recursive(self, subject: Subject, meaning: Listing) -> bool:
        return subject.stem in self._reached(
            stems(meaning) - self.users.get(subject.stem, set())
            if subject.stem in self.defined
            else stems(meaning)
        ) or subject.stem in stems(meaning)

    def define(
        self, subject: Subject, left: str, right: str, is_outright: bool, is_usable: bool = True
    ) -> None:
        """A new definition replaces the old, and ends those that rested on it."""
        meaning = parsed(right)
        labels = tuple(name for name in subject.arguments if is_capital(name))
        if labels in self.defined.get(subject.stem, {}):
            for user in self.users.pop(subject.stem, ()):
                self.defined[user] = {
                    key: old._replace(text=None) for key, old in self.defined[user].items()
                }
        has_parameters = bool(subject.arguments)
        text = (
            f"{left} {':=' if has_parameters else '='} {right}"
            if is_usable and meaning.entries
            else None
        )
        free = frozenset(meaning.names - bound_in(meaning) - set(subject.arguments))
        hidden = free - {
            name for item in meaning.items() if item.below for name in item.below.names
        }
        ingredients = frozenset(stems(meaning) - set(subject.arguments) - bound_in(meaning))
        self.defined.setdefault(subject.stem, {})[labels] = Definition(
            text, is_outright, ingredients, free, hidden, self.proof
        )
        for stem in ingredients:
            self.users.setdefault(stem, set()).add(subject.stem)

    def _reached(self, wanted: Iterable[str]) -> list[str]:
        found = sorted(wanted)
        for stem in found:
            more = {
                other
                for known in self.defined.get(stem, {}).values()
                for other in known.ingredients
            }
            found += sorted(more - set(found)) if len(found) < 100 else []
        return found

    def bearing_on(
        self, step: Listing, assumptions: Sequence[Listing], shadowed: set[str]
    ) -> Bearing:
        bound = bound_in(step)
        restated = shadowed | {
            subject.stem for listing in assumptions for subject in _subjects(listing)
        }
        wanted = stems(step).union(*map(stems, assumptions)) - bound
        found = [
            known
            for stem in self._reached(wanted)
            if stem not in restated
            for known in self.defined.get(stem, {}).values()
        ]
        # Under a sum over t, what was defined through t changes with it, although it does not show.
        usable = [
            known for known in found if known.text is not None and known.free.isdisjoint(bound)
        ][:MOST_DEFINITIONS]
        # What one proof defines, another may use for something else.
        outright = [
            known for known in usable if known.is_outright and known.proof in (0, self.proof)
        ]
        return Bearing(
            [known.text for known in outright if known.text],
            [known.text for known in usable if known.text and known not in outright],
            len(usable) == len(found) and shadowed.isdisjoint(self.defined),
            sorted({name for known in found if known.is_outright for name in known.hidden & bound}),
        )


def _subjects(listing: Listing) -> list[Subject]:
    relations = [part.relation for part in listing.split(";", ",", "for all")]
    equations = [
        r for r in relations if r is not None and r.signs and r.signs[0].text in ("=", ":=")
    ]
    return [
        s
        for r in equations
        if (s := Subject.of(listing.of([r._replace(sides=r.sides[:1], signs=[])])))
    ]


def usage(listings: Iterable[Listing]) -> tuple[set[str], set[str]]:
    """The names that a document uses only as numbers, and those that it uses only as functions."""
    symbols = Symbols()
    for listing in listings:
        symbols.survey(listing)
    return symbols.bare - symbols.functions, symbols.functions - symbols.bare
