"""The phrases of a formula: the parts that an author copies whole from one row to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item
from theory.drafts.formulas.vocabulary import ALIASES, SPACING

_SHORTEST = 5  # In fewer tokens, two phrases look alike by chance.
_LONGEST = 80
_MOST_CHANGED = 2  # Tokens, in the two phrases together.
_UNSEEN = {*SPACING, "{", "}"}


class Change(NamedTuple):
    at: int
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    """Two are equal if they look alike on the page."""

    texts: tuple[str, ...]
    positions: Sequence[int] = field(compare=False)  # Of each text, among the formula's tokens.

    def change_to(self, other: "Phrase") -> Change | None:
        """What stands in each between the start and the end that they share, if that is little."""
        old = self.texts
        new = other.texts
        if abs(len(old) - len(new)) > _MOST_CHANGED or old == new:
            return None
        at = _shared_start(old, new)
        shared = _shared_start(old[at:][::-1], new[at:][::-1])
        change = Change(at, old[at : len(old) - shared], new[at : len(new) - shared])
        return change if len(change.old) + len(change.new) <= _MOST_CHANGED else None


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def phrases_of(formula: Formula) -> list[Phrase]:
    """Each bracket, call, fraction, root and power, and each operator with its limits."""
    found = []
    for start, end in _extents(formula):
        positions = [at for at in range(start, end) if formula.texts[at] not in _UNSEEN]
        if _SHORTEST <= len(positions) <= _LONGEST:
            texts = [formula.texts[at] for at in positions]
            found.append(Phrase(tuple([ALIASES.get(text, text) for text in texts]), positions))
    return found


def _extents(formula: Formula) -> Iterator[tuple[int, int]]:
    for run in formula.tree.products():
        for at, item in enumerate(run):
            if item.parts:
                yield item.position, item.head_end
            if _has_telling_script(item):
                yield item.position, item.end
            if at and _is_call(run[at - 1], item):
                yield run[at - 1].position, item.end


def _has_telling_script(item: Item) -> bool:
    if item.kind == "OPERATOR":
        return item.below is not None
    return item.above is not None or (bool(item.parts) and item.below is not None)


def _is_call(name: Item, bracket: Item) -> bool:
    """Whether the bracket holds one term, and so is too short to be a phrase by itself."""
    relations = bracket.parts[0].relations if bracket.is_bracket() else []
    is_name = name.kind in ("NAME", "OPERATOR") and name.text not in (r"\sum", r"\prod")
    return is_name and bool(relations) and len(relations[0].sides[0]) == 1
