r"""A relation sign is missing from a claim, a row of a chain, or the event of a probability.

A row without its sign reads as a factor of the row before it, and P(|X − μ|) is the probability
of no event. A row that is indented, or unlike the one before it, may go on from that one.

Example:
    \[ \Pr(|X - \mu|) \le 2 e^{-2 n t^2} . \]
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from theory.drafts.document.blocks import Document, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english.shapes import ANNOUNCES_CLAIM
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.latex.lexer import span_of
from theory.drafts.rules.surface import Glyph, Role, base_before, surfaces

SEVERITY = WARNING

_LOGIC = (
    "for all",
    "exists",
    "implies",
    "not",
    "and",
    "or",
    r"\mid",
    r"\perp",
    r"\mathrm",
    r"\operatorname",
    ":",
)
_EXTREMES = (r"\sup", r"\max", r"\sum")
_OF_NUMBERS = (*_EXTREMES, "|", r"\|", r"\lvert", r"\lVert")
_TABLES = ("cases}", "matrix}", "array}")
_LEAST_LIKENESS = 0.6
_SHORTEST_ROW = 6
_LONGEST_ROW = 400


def check(document: Document) -> Iterator[Slip]:
    for math, glyphs in surfaces(document).items():
        texts = {glyph.text for glyph in glyphs}
        if "&" in texts and not any(text.endswith(_TABLES) for text in texts):
            yield from _rows_without_sign(glyphs)
        if not math.is_inline and _says_nothing(math, glyphs, document.sentence_of[math]):
            yield Slip(
                span_of(math.tokens), "the sentence announces a claim, and this has no relation"
            )
        if not texts.isdisjoint(("P", r"\P")) and not texts.isdisjoint(_OF_NUMBERS):
            for chain in math.clauses:
                if any(sign.text in STEP_SIGNS for sign in chain.signs):
                    for formula in chain.formulas:
                        yield from _events_without_sign(formula)


def _says_nothing(math: Math, glyphs: Sequence[Glyph], sentence: Sentence) -> bool:
    if math.fault or not math.ends_sentence or math is not sentence.maths[-1]:
        return False
    if any(glyph.role is Role.UNKNOWN or glyph.text in _LOGIC for glyph in glyphs):
        return False
    for glyph in _outside_brackets(glyphs):
        if glyph.role in (Role.RELATION, Role.TEXT, Role.BAR) or glyph.text.endswith(_TABLES):
            return False
    if any(glyph.text in (r"\min", r"\max") for glyph in glyphs[:2]):
        return False  # It is a problem to solve.
    lead = sentence.text.rpartition("⟦")[0]
    return not math.claims and ANNOUNCES_CLAIM.search(lead) is not None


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
    return first.is_bracket("||", r"\|\|") or first.text in _EXTREMES


def _rows_without_sign(glyphs: Sequence[Glyph]) -> Iterator[Slip]:
    ends = [at for at, glyph in enumerate(glyphs) if glyph.text == "\\\\"]
    rows = [glyphs[start + 1 : end] for start, end in pairwise([-1, *ends, len(glyphs)])]
    if len(rows) > 1:
        yield from _first_row_without_sign(rows[0], rows[1])
    for above, row in pairwise(rows):
        sign = _aligned_sign(above)
        if sign is None or len(row) < _SHORTEST_ROW or row[0].text != "&":
            continue
        is_bare = all(glyph.role is not Role.RELATION for glyph in _outside_brackets(row))
        starts = row[1].role in (Role.OPERAND, Role.OPERATOR, Role.OPEN, Role.BAR)
        is_ended = above[-1].role in (Role.OPERAND, Role.CLOSE, Role.BAR, Role.BRACE)
        if (
            is_bare
            and starts
            and is_ended
            and _likeness(above[sign + 1 :], row[1:]) >= _LEAST_LIKENESS
        ):
            related = Related(above[sign].span, "the row before has one")
            yield Slip(row[1].span, "this row has no relation sign", [related])


def _first_row_without_sign(row: Sequence[Glyph], below: Sequence[Glyph]) -> Iterator[Slip]:
    outer = list(_outside_brackets(row))
    tabs = [glyph for glyph in outer if glyph.text == "&"]
    if len(tabs) != 1 or _aligned_sign(below) != 1 or any(g.role is Role.RELATION for g in outer):
        return
    at = row.index(tabs[0])
    if 0 < at < len(row) - _SHORTEST_ROW and row[at + 1].role in (Role.OPERAND, Role.OPERATOR):
        is_ended = row[base_before(row, at)].role in (Role.OPERAND, Role.CLOSE, Role.BAR)
        if is_ended and _likeness(row[at + 1 :], below[2:]) > max(
            _LEAST_LIKENESS, _likeness(row, below[2:])
        ):
            related = Related(below[1].span, "the next row has one")
            yield Slip(row[at].span, "this row has no relation sign", [related])


def _aligned_sign(row: Sequence[Glyph]) -> int | None:
    """Where the relation stands that follows the row's first &."""
    tab = next((at for at, glyph in enumerate(row[:-1]) if glyph.text == "&"), None)
    return tab + 1 if tab is not None and row[tab + 1].role is Role.RELATION else None


def _outside_brackets(row: Sequence[Glyph]) -> Iterator[Glyph]:
    """The braces of a font hide nothing; those of a script or a fraction do."""
    hiding: list[bool] = []
    for at, glyph in enumerate(row):
        if glyph.role is Role.OPEN or glyph.text == "{":
            is_script = at > 0 and row[at - 1].role is Role.SCRIPT
            hiding.append(glyph.role is Role.OPEN or glyph.is_argument or is_script)
        elif glyph.role is Role.CLOSE or glyph.text == "}":
            del hiding[-1:]
        if not any(hiding):
            yield glyph


def _likeness(one: Sequence[Glyph], other: Sequence[Glyph]) -> float:
    """From 0 to 1, how much the second reads as the first rewritten."""
    first = [glyph.text for glyph in one[:_LONGEST_ROW] if glyph.role is not Role.BRACE]
    second = [glyph.text for glyph in other[:_LONGEST_ROW] if glyph.role is not Role.BRACE]
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
