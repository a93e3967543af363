"""What kind of thing each symbol is, from its declarations and from how it is used."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from theory.reading.syntax import Item, Listing, Relation, only_item, plain_symbol

_LIKELY_FUNCTIONS = {"f", "g", "h", "F", "G", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"}


class Choices:
    """Where the rules leave two plausible readings, the reader asks here. Each question has a name."""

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
    subjects: set[str] = field(default_factory=set)  # The bare subjects of assumptions.
    doubtful: set[str] = field(default_factory=set)  # Those that may be.
    bare: set[str] = field(default_factory=set)  # Somewhere not followed by a bracket.
    arity: dict[str, int] = field(default_factory=dict)
    members: dict[str, set[str]] = field(default_factory=dict)  # Each set, and the symbols said to lie in it.

    def survey(self, listing: Listing) -> None:
        for items in listing.products():
            for item, following in zip(items, [*items[1:], None], strict=True):
                if item.kind == "NAME" and following is not None and following.is_bracket("()"):
                    self._note_call(item, following.parts[0])
                elif item.kind == "NAME" and not (following is not None and following.is_bracket("[]")):
                    self.bare.add(item.name)
                for part in item.listings():
                    self._note_memberships(part)
        self._note_memberships(listing)

    def _note_call(self, item: Item, arguments: Listing) -> None:
        count, only = len(arguments.split(",")), arguments.item
        self.arity.setdefault(item.name, count)
        # Nobody puts brackets round a lone symbol or numeral in order to multiply by it.
        if count > 1 or (only is not None and only.kind in ("NAME", "NUMBER") and only.above is None):
            self.functions.add(item.name)

    def _note_memberships(self, listing: Listing) -> None:
        for entry in listing.entries:
            if isinstance(entry, Relation) and [sign.text for sign in entry.signs] in ([r"\in"], [r"\notin"]):
                member, collection = (plain_symbol(only_item(side)) for side in entry.sides)
                if collection is not None:
                    self.members.setdefault(collection, set()).update([member] if member else [])

    def is_function(self, name: str, choices: Choices) -> bool:
        if name not in self.arity:
            return False
        if name in self.functions or is_word(name):
            return True
        if name in self.bare:
            return False
        return (name in _LIKELY_FUNCTIONS) != choices.other_way(f"whether {name} is a function")

    def is_set(self, name: str) -> bool:
        return name in self.members or (name.startswith(r"\mathcal") and name not in self.arity)


def is_word(name: str) -> bool:
    """A name such as KL or err, which has a meaning of its own."""
    return name.startswith(r"\mathrm{") and name[8:10].isalpha()
