r"""A relation sign is missing from a row of a chain, or from the event of a probability.

A row without its sign reads as a factor of the row before it, and P(|X − μ|) is the probability
of no event. A row that is indented, or unlike the one before it, may go on from that one.

Example:
    \[ \Pr(|X - \mu|) \le 2 e^{-2 n t^2} . \]
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item
from theory.drafts.rules.surface import Glyph, Role, surfaces

SEVERITY = WARNING

_TABLES = ("cases}", "matrix}", "array}")
_LEAST_LIKENESS = 0.6
_SHORTEST_ROW = 6
_LONGEST_ROW = 400


def check(document: Document) -> Iterator[Slip]:
    for math, glyphs in surfaces(document).items():
        texts = {glyph.text for glyph in glyphs}
        if "&" in texts and not any(text.endswith(_TABLES) for text in texts):
            yield from _rows_without_sign(glyphs)
        if not texts.isdisjoint(("P", r"\P")):
            for formula in math.formulas():
                yield from _events_without_sign(formula)


def _events_without_sign(formula: Formula) -> Iterator[Slip]:
    for run in formula.tree.products():
        for operator, argument in pairwise(run):
            if operator.text == r"\P" and argument.is_bracket() and _is_number(argument):
                message = "this is the probability of a number; its relation is missing or outside"
                yield Slip(formula.span_of(argument), message)


def _is_number(bracket: Item) -> bool:
    """Whether it holds a distance or an extreme value, and no sign that could be a relation."""
    relation = bracket.parts[0].relation
    if relation is None or relation.signs:
        return False
    if any(item.kind == "SYMBOL" for item in bracket.parts[0].items()):
        return False
    if any(part.is_formula for item in bracket.parts[0].items() for part in item.parts):
        return False
    first = relation.sides[0][0].items[0]
    return first.is_bracket("||", r"\|\|") or first.text in (r"\sup", r"\max", r"\sum")


def _rows_without_sign(glyphs: Sequence[Glyph]) -> Iterator[Slip]:
    ends = [at for at, glyph in enumerate(glyphs) if glyph.text == "\\\\"]
    rows = [glyphs[start + 1 : end] for start, end in pairwise([-1, *ends, len(glyphs)])]
    for above, row in pairwise(rows):
        sign = _aligned_sign(above)
        if sign is None or len(row) < _SHORTEST_ROW or row[0].text != "&":
            continue
        is_bare = all(glyph.role is not Role.RELATION for glyph in _outside_brackets(row))
        starts = row[1].role in (Role.OPERAND, Role.OPERATOR, Role.OPEN, Role.BAR)
        is_ended = above[-1].role in (Role.OPERAND, Role.CLOSE, Role.BAR, Role.BRACE)
        if is_bare and starts and is_ended and _are_alike(above[sign + 1 :], row[1:]):
            related = Related(above[sign].span, "the row before has one")
            yield Slip(row[1].span, "this row has no relation sign", [related])


def _aligned_sign(row: Sequence[Glyph]) -> int | None:
    """Where the relation stands that follows the row's first &."""
    tab = next((at for at, glyph in enumerate(row[:-1]) if glyph.text == "&"), None)
    return tab + 1 if tab is not None and row[tab + 1].role is Role.RELATION else None


def _outside_brackets(row: Sequence[Glyph]) -> Iterator[Glyph]:
    depth = 0
    for glyph in row:
        depth += glyph.role is Role.OPEN or glyph.text == "{"
        depth -= glyph.role is Role.CLOSE or glyph.text == "}"
        if depth <= 0:
            yield glyph


def _are_alike(one: Sequence[Glyph], other: Sequence[Glyph]) -> bool:
    """Whether the second reads as the first rewritten, and not as a further factor of it."""
    first = [glyph.text for glyph in one[:_LONGEST_ROW] if glyph.role is not Role.BRACE]
    second = [glyph.text for glyph in other[:_LONGEST_ROW] if glyph.role is not Role.BRACE]
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _LEAST_LIKENESS
