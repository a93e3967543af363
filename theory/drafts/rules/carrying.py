"""The parts that one side of a link copies from the other, but for one token."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand
from theory.drafts.formulas.vocabulary import SPACING

_ALIKE = ["+ -", r"\sum \prod", r"\min \max", r"\sup \inf", "0 1 2 3 4 5 6 7 8 9"]
CLASS_OF = {text: group for group in _ALIKE for text in group.split()}
FOLDS = {r"\sum", r"\prod"}
TURN_FOLDS = (r"\ln", r"\log", r"\exp", "e", r"\det")  # These make the one of the other.
_MOST_TERMS = 12


@dataclass(eq=False)
class Part:
    """A summand of a side or one of its factors, at any depth."""

    side: Formula
    summand: Summand
    is_factor: bool = False

    @cached_property
    def places(self) -> list[int]:
        """The positions of the tokens that are seen on the page, but for its sign."""
        items = self.summand.items
        texts = self.side.texts
        extent = range(items[0].position, items[-1].end)
        return [at for at in extent if texts[at] not in SPACING and texts[at] not in "{}"]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        sign = "-" if self.summand.signs.count("-") % 2 else "+"
        return (sign, *(self.side.texts[at] for at in self.places))

    @cached_property
    def items(self) -> list[Item]:
        """At any depth."""
        own = self.summand.items
        return [*own, *(i for item in own for part in item.listings() for i in part.items())]

    @cached_property
    def factors(self) -> list["Part"]:
        return [Part(self.side, Summand("", [item]), True) for item in self.summand.items]

    @cached_property
    def names(self) -> set[str]:
        return {item.name for item in self.items if item.kind == "NAME"}

    @cached_property
    def families(self) -> set[str]:
        return {item.name for item in self.items if item.kind == "NAME" and item.below}

    def position(self, at: int) -> int:
        """Of the token for one of its texts. A sign that is left out stands at the first."""
        sign = self.side.sign_of(self.summand)
        return sign if at == 0 and sign is not None else self.places[max(at - 1, 0)]

    def holders_of(self, at: int) -> list[Item]:
        """The items that enclose one of its texts, from the outermost."""
        position = self.position(at)
        around = [item for item in self.items if item.position <= position < item.end]
        compound = [item for item in around if item.listings()] if at else []
        return sorted(compound, key=lambda item: item.position - item.end)


class Miscopy(NamedTuple):
    old: Part
    new: Part
    at: int  # Where their texts differ. The sign is at 0.
    beside: Sequence[Part]  # The other terms that the link changes.


def miscopies(earlier: Formula, later: Formula) -> Iterator[Miscopy]:
    yield from _among(_terms(earlier, earlier.tree), _terms(later, later.tree), [])


def _terms(side: Formula, listing: Listing) -> list[Part]:
    relation = listing.relation
    return [Part(side, s) for s in relation.sides[0]] if relation and not relation.signs else []


def _changed(terms: Sequence[Part], others: Sequence[Part]) -> list[Part]:
    spare = Counter(term.texts for term in others)
    changed = []
    for term in terms:
        spare[term.texts] -= 1
        if spare[term.texts] < 0:
            changed.append(term)
    return changed


def _among(
    before: Sequence[Part], after: Sequence[Part], outside: Sequence[Part]
) -> Iterator[Miscopy]:
    if len(before) + len(after) > 2 * _MOST_TERMS:
        return
    gone = _changed(before, after)
    come = _changed(after, before)
    for old, new in product(gone, come):
        beside = [*outside, *(term for term in (*gone, *come) if term not in (old, new))]
        if (at := _one_difference(old.texts, new.texts)) is not None:
            yield Miscopy(old, new, at, beside)
        elif old.texts[0] == new.texts[0]:
            yield from _within(old, new, beside)


def _one_difference(old: Sequence[str], new: Sequence[str]) -> int | None:
    if len(old) != len(new):
        return None
    places = [at for at in range(len(old)) if old[at] != new[at]]
    if len(places) != 1 or old[places[0]] not in CLASS_OF:
        return None
    return places[0] if CLASS_OF[old[places[0]]] == CLASS_OF.get(new[places[0]]) else None


def _within(old: Part, new: Part, beside: Sequence[Part]) -> Iterator[Miscopy]:
    """Among the factors of two products, and inside the one factor in which they differ."""
    gone = _changed(old.factors, new.factors)
    come = _changed(new.factors, old.factors)
    for one, other in product(gone, come):
        rest = [*beside, *(term for term in (*gone, *come) if term not in (one, other))]
        first, second = one.summand.items[0], other.summand.items[0]
        if (at := _one_difference(one.texts, other.texts)) is not None:
            yield Miscopy(one, other, at, rest)
        elif first.text == second.text and len(gone) == len(come) == 1:
            for parts in _differing_parts(one, other):
                yield from _among(*parts, rest)


def _differing_parts(old: Part, new: Part) -> list[tuple[list[Part], list[Part]]]:
    """The one argument or script in which two factors differ, if there is just one."""
    parts = [[_terms(t.side, part) for part in t.summand.items[0].listings()] for t in (old, new)]
    if len(parts[0]) != len(parts[1]):
        return []
    differing = [(a, b) for a, b in zip(*parts, strict=True) if _changed(a, b) or _changed(b, a)]
    return differing if len(differing) == 1 else []
