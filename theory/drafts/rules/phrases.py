"""The phrases of a formula: the parts that an author copies whole from one row to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item
from theory.drafts.formulas.vocabulary import ALIASES, SPACING

_SHORTEST = 5  # In fewer tokens, two phrases look alike by chance.
_LONGEST = 80
_UNSEEN = {*SPACING, "{", "}"}


@dataclass(frozen=True)
class Phrase:
    """Two are equal if they look alike on the page."""

    texts: tuple[str, ...]
    positions: Sequence[int] = field(compare=False)  # Of each text, among the formula's tokens.

    def only_difference(self, other: "Phrase") -> int | None:
        """Where the two differ, if it is in just one token."""
        if len(self.texts) != len(other.texts):
            return None
        places = [at for at, text in enumerate(self.texts) if text != other.texts[at]]
        return places[0] if len(places) == 1 else None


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
