"""What kind of thing each symbol is, from its declarations and from how it is used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from theory.drafts.conventions import is_calligraphic, is_likely_function, is_word
from theory.drafts.formulas.tree import Item, Listing, Relation, only_item, plain_symbol
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.reading.family import Family

NUMBER_SETS = tuple(rf"\mathbb{{{letter}}}" for letter in "NZRC")


class Choices:
    """Where the rules leave two plausible readings, the reader asks here, by name."""

    def __init__(self, changed: Iterable[str] = ()) -> None:
        self.changed = frozenset(changed)
        self.asked: dict[str, None] = {}

    def other_way(self, question: str) -> bool:
        self.asked[question] = None
        return question in self.changed


@dataclass
class Symbols:
    random: set[str] = field(default_factory=set)
    constant: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)  # Declared, or plainly used as one.
    declared_functions: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)  # Given a value by an equation.
    numbers: set[str] = field(default_factory=set)  # Elsewhere only ever used as numbers.
    subjects: set[str] = field(default_factory=set)  # The bare subjects of assumptions.
    doubtful: set[str] = field(default_factory=set)  # Those that may be.
    bare: set[str] = field(default_factory=set)  # Somewhere not followed by a bracket.
    measures: set[str] = field(default_factory=set)  # Somewhere followed by an event.
    arity: dict[str, int] = field(default_factory=dict)
    # Each set, and the symbols said to lie in it.
    members: dict[str, set[str]] = field(default_factory=dict)
    vectors: set[tuple[str, int]] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    # Each d of an ℝᵈ that a vector is said to lie in.
    dimensions: list[Listing] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)

    def survey(self, listing: Listing) -> None:
        for items in listing.products():
            for item, following in zip(items, [*items[1:], None], strict=True):
                # In f ∈ F and in R(f), f is no number.
                is_passed = (
                    len(items) == 1
                    and is_likely_function(item.name)
                    and not _is_added(item, listing)
                )
                if item.kind == "NAME" and not is_passed:
                    self._note_use(item, following)
                for part in item.listings():
                    self._note_memberships(part)
        self._note_memberships(listing)

    def _note_use(self, item: Item, following: Item | None) -> None:
        if following is None or not following.is_bracket() or TRANSPOSED in item.marks:
            self.bare.add(item.name)
        elif following.parts[0].is_formula:
            self.measures.add(item.name)
        elif following.text == "()" or (following.text == "[]" and _is_lone(following.parts[0])):
            count = len(following.parts[0].split(",", ";", r"\mid", r"\|"))
            self.arity.setdefault(item.name, count)
            is_exponential = item.name in ("e", r"\mathrm{e}") and item.above is not None
            if (count > 1 or _is_lone(following.parts[0])) and not is_exponential:
                self.functions.add(item.name)

    def _note_memberships(self, listing: Listing) -> None:
        for entry in listing.relations:
            if [sign.text for sign in entry.signs] in ([r"\in"], [r"\notin"]):
                member = plain_symbol(only_item(entry.sides[0]))
                collection = entry.sides[1][0].items[0]
                if collection.kind == "NAME" and collection.text not in NUMBER_SETS:
                    named = self.members.setdefault(set_name(collection), set())
                    named.update([member] if member else [])

    def is_function(self, name: str, choices: Choices) -> bool:
        if name not in self.arity:
            return False
        if name in self.functions or is_word(name) or name.startswith((r"\nabla ", r"\mathcal")):
            return True
        if (
            name in self.bare
            or name in ("e", r"\mathrm{e}")
            or (name in self.numbers and not is_likely_function(name))
        ):
            return False
        return is_likely_function(name) != choices.other_way(f"whether {name} is a function")

    def is_set(self, item: Item) -> bool:
        looks_so = is_calligraphic(item.name) and item.name not in self.arity
        return item.kind == "NAME" and (set_name(item) in self.members or looks_so)

    def is_vector(self, item: Item) -> bool:
        return vector_key(item) in self.vectors


def _is_added(item: Item, listing: Listing) -> bool:
    """Whether a lone item is a summand or a side of a comparison, not an argument or a member."""
    passed = (
        side
        for outer in listing.items()
        for part in (outer.below, *(outer.parts if outer.is_bracket() else ()))
        for entry in (part.entries if part is not None else ())
        if isinstance(entry, Relation) and {sign.text for sign in entry.signs} <= {r"\in"}
        for side in entry.sides
    )
    stated = (
        side
        for entry in listing.entries
        if isinstance(entry, Relation) and [s.text for s in entry.signs] == [r"\in"]
        for side in entry.sides
    )
    return not any(only_item(side) is item for side in (*passed, *stated))


def _is_lone(arguments: Listing) -> bool:
    """Nobody puts brackets round a lone symbol, numeral or call in order to multiply by it."""
    items: Sequence[Item] = next(arguments.products(), ())
    relation = arguments.relation
    if (
        relation is None
        or relation.signs
        or len(relation.sides[0]) > 1
        or relation.sides[0][0].signs
    ):
        return False
    if (
        len(items) == 2
        and items[0].kind == "NAME"
        and items[1].is_bracket("()")
        and items[1].is_plain
    ):
        return _is_lone(items[1].parts[0])
    raised = items[0].above.item if items[0].above else None
    is_indexed = items[0].above is None or (raised is not None and raised.is_bracket("()"))
    return len(items) == 1 and items[0].kind in ("NAME", "NUMBER", "SYMBOL") and is_indexed


def vector_key(item: Item) -> tuple[str, int]:
    """If gₜ is a vector, then gₜᵢ is not: so a name comes with its number of subscripts."""
    return item.name, 0 if item.below is None else len(item.below.split(","))


def set_name(item: Item) -> str:
    """S and Sₜ may be things of different kinds."""
    return item.name + "_" * (item.below is not None)
