"""Where two formulas differ, if they are alike but for one constant, exponent or sign."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.drafts.findings import Fix, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand, written
from theory.drafts.latex.spans import Span
from theory.drafts.rules.evaluation import sampled
from theory.printing.plain import plain


class _Leaf(NamedTuple):
    text: str
    position: int
    end: int
    is_symbol: bool = False


class Difference(NamedTuple):
    """What stands in each formula where the two part."""

    here: Formula
    there: Formula
    fixes: Sequence[Fix] = ()  # They make the first like the second.

    def slip(self, other: str) -> Slip:
        """The finding at the first formula, given what to call the place of the second."""
        here = plain(self.here.text)
        there = plain(self.there.text)
        related = Related(self.there.span, f"{other} has {there}")
        return Slip(
            self.here.span, f"{here} stands here, but {other} has {there}", [related], self.fixes
        )


def symbols(formula: Formula) -> tuple[str, ...]:
    """All in it but constants and signs, in any order. Formulas that are alike have the same."""
    return tuple(sorted(leaf.text for leaf in _leaves(formula, formula.tree) if leaf.is_symbol))


def difference(one: Formula, other: Formula) -> Difference | None:
    """None if they are the same, or differ in more than one constant, exponent or sign."""
    if one.key == other.key or not (one.tree.entries and other.tree.entries):
        return None
    if symbols(one) != symbols(other):
        return None
    old, new = _unshared(list(_leaves(one, one.tree)), list(_leaves(other, other.tree)))
    if not any(leaf.is_symbol for leaf in (*old, *new)):
        return _one_change(one, other, old, new)
    for here, there in reversed(list(_differing_parts(one, other))):
        if _are_proportional(here, there):
            return Difference(here, there)
    return None


def _differing_parts(one: Formula, other: Formula) -> Iterator[tuple[Formula, Formula]]:
    """The two, and then ever smaller parts, each of which holds all that differs."""
    yield one, other
    pair = _only_difference(_parts(one), _parts(other))
    if pair and len(pair[0].tokens) < len(one.tokens):
        yield from _differing_parts(*pair)


def _parts(formula: Formula) -> list[Formula]:
    """Its summands, or else its factors, or else what its one item holds."""
    relation = formula.tree.relation
    if relation is None or relation.signs:
        return []
    summands = relation.sides[0]
    if len(summands) > 1:
        return [_written_by(formula, [summand]) for summand in summands]
    items = summands[0].items
    if len(items) > 1:
        return [formula.part(item.position, item.end) for item in items]
    inner = [part.relation for part in items[0].listings()]
    return [_written_by(formula, part.sides[0]) for part in inner if part and not part.signs]


def _written_by(formula: Formula, summands: Sequence[Summand]) -> Formula:
    sign = formula.sign_of(summands[0])
    start = summands[0].items[0].position if sign is None else sign
    return formula.part(start, summands[-1].items[-1].end)


def _only_difference(
    parts: Sequence[Formula], others: Sequence[Formula]
) -> tuple[Formula, Formula] | None:
    if len(parts) != len(others):
        return None
    differing = [(a, b) for a, b in zip(parts, others, strict=True) if a.key != b.key]
    return differing[0] if len(differing) == 1 else None


def _unshared(one: list[_Leaf], other: list[_Leaf]) -> tuple[list[_Leaf], list[_Leaf]]:
    """What is left of each without the start and the end that they share."""
    for end in (0, -1):
        while one and other and one[end].text == other[end].text:
            if min(len(one), len(other)) == 1 and one[end].text.isdigit():
                break  # It is all of the one constant, and only a part of the other.
            del one[end], other[end]
    return one, other


def _one_change(
    one: Formula, other: Formula, old: Sequence[_Leaf], new: Sequence[_Leaf]
) -> Difference:
    if not old or not new or any(leaf.text in ("^", "/") for leaf in (*old, *new)):
        return Difference(one, other)
    here = _covering(one, old)
    there = _covering(other, new)
    span = one.editable(old[0].position, old[-1].end)
    if span is None or len(old) > 1 or len(new) > 1:
        return Difference(here, there)
    return Difference(here, there, [Fix(span, _in_place(span, there.text))])


def _in_place(span: Span, text: str) -> str:
    """One character may be an argument without braces, and more may not."""
    before = span.source.text[max(span.start - 6, 0) : span.start].rstrip("0123456789 ")
    is_argument = before.endswith(("^", "frac", "sqrt"))
    return f"{{{text}}}" if is_argument and len(text) > 1 else text


def _covering(formula: Formula, leaves: Sequence[_Leaf]) -> Formula:
    """The part that holds the leaves, or the whole if its braces would not pair."""
    part = formula.part(min(leaf.position for leaf in leaves), max(leaf.end for leaf in leaves))
    return part if part.tree.entries else formula


def _are_proportional(one: Formula, other: Formula) -> bool:
    if not one.tree.entries or not other.tree.entries:
        return False
    ratios = [a / b for a, b in sampled(one, other) if b]
    return bool(ratios) and all(math.isclose(ratio, ratios[0]) for ratio in ratios)


def _leaves(formula: Formula, listing: Listing) -> Iterator[_Leaf]:
    for entry in listing.entries:
        if isinstance(entry, str):
            yield _Leaf(entry, listing.position, listing.position + 1, is_symbol=True)
            continue
        for at, side in enumerate(entry.sides):
            if at:
                sign = entry.signs[at - 1]
                yield _Leaf(sign.text, sign.position, sign.end, is_symbol=True)
            for summand in side:
                yield from _leaves_of_summand(formula, summand)


def _leaves_of_summand(formula: Formula, summand: Summand) -> Iterator[_Leaf]:
    if (position := formula.sign_of(summand)) is not None:
        yield _Leaf(summand.signs, position, position + 1)
    for item in summand.items:
        yield from _leaves_of_item(formula, item)
        if item.above is not None:
            yield _Leaf("^", item.head_end, item.head_end + 1)
            yield from _leaves(formula, item.above)


def _leaves_of_item(formula: Formula, item: Item) -> Iterator[_Leaf]:
    """An index is part of its symbol. Brackets and a fraction's bar leave no symbol."""
    index = "" if item.below is None else written(item.below)
    if item.text == r"\frac":
        yield from _leaves(formula, item.parts[0])
        yield _Leaf("/", item.position, item.head_end)
        yield from _leaves(formula, item.parts[1])
    elif item.parts:
        is_plain = item.kind == "root" or (item.is_bracket() and not index and not item.marks)
        text = "(" if item.is_bracket() else item.text
        yield _Leaf(text + item.marks + index, item.position, item.head_end, not is_plain)
        for part in item.parts:
            yield from _leaves(formula, part)
    elif item.text != r"\cdot":
        is_constant = item.kind == "NUMBER" or item.text in ("/", r"\pi")
        text = item.name + index + "!" * item.factorials
        yield _Leaf(text, item.position, item.head_end, not is_constant)


def have_one_value(one: Formula, other: Formula) -> bool:
    """Whether no sample point tells them apart, as none does x/2 and 0.5x."""
    return all(math.isclose(a, b) for a, b in sampled(one, other))
