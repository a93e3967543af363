r"""An operation or a relation has nothing on one of its sides.

A term was lost in an edit, or a sign was typed twice. One-sided limits such as f(t+), and signs
that stand for themselves, as in (G, +), are in order.

Example:
    \[ (a + b)^2 = a^2 + 2ab + = c . \]
"""

import re
from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.document.mathematics import Math
from theory.drafts.findings import WARNING, Fix, Slip
from theory.drafts.rules.surface import Glyph, Role, surfaces
from theory.printing.plain import plain

SEVERITY = WARNING

_COMPARING = ("=", r"\le", r"\ge")
_SIGNS = {"+", "-", "/", "<", ">", r"\in", *_COMPARING}
_ENDS = {",", ")", "]", "}"}
_SPACING = ("&", r"\quad")


def check(document: Document) -> Iterator[Slip]:
    for math, glyphs in surfaces(document).items():
        if any(g.text.endswith(("matrix}", "array}")) for g in glyphs if g.role is Role.LAYOUT):
            continue  # A cell may hold a sign alone.
        row = [glyph for glyph in glyphs if glyph.text not in _SPACING]
        for at in range(1, len(row)):
            if row[at].text in _SIGNS and _ends_operand(row[at - 1]):
                yield from _slips(row[at], row[at + 1 : at + 4], math)
            elif row[at].text in _ENDS and _is_empty(row, at):
                yield Slip(row[at - 1].span.to(row[at].span), "this argument is empty")


def _is_empty(row: Sequence[Glyph], at: int) -> bool:
    """Whether a part of a fraction, or a script, ends here with nothing in it."""
    if row[at - 1].role is Role.SCRIPT:
        return row[at].text != "}" and not row[at].token.from_macro
    if row[at].text != "}" or not row[at].is_argument or row[at - 1].text != "{":
        return False
    if row[at - 2].text == r"\sqrt" or row[at - 1].span.to(row[at].span).text.strip("{ }"):
        return False  # It is the function itself, or a blank to fill in.
    return all(glyph.role is not Role.UNKNOWN for glyph in row)  # An axiom has no premise.


def _ends_operand(glyph: Glyph) -> bool:
    return glyph.role in (Role.OPERAND, Role.CLOSE, Role.BAR) or glyph.text == "}"


def _slips(sign: Glyph, following: Sequence[Glyph], math: Math) -> Iterator[Slip]:
    is_twice = bool(following) and following[0].text == sign.text and sign.text not in ("-", ">")
    if is_twice and _are_apart(sign, following[0]):
        message = f"{plain(sign.text)} stands twice, with nothing between"
        yield Slip(following[0].span, message, fixes=[Fix(following[0].span, "")])
    elif not is_twice and _lacks_operand(sign, following, math):
        yield Slip(sign.span, f"nothing follows this {plain(sign.text)}")


def _are_apart(one: Glyph, other: Glyph) -> bool:
    """Programs are written with +=, ++ and ==, and one-sided limits with t+ and no space."""
    return one.span.end < other.span.start and not other.token.from_macro


def _lacks_operand(sign: Glyph, following: Sequence[Glyph], math: Math) -> bool:
    if sign.text in ("<", ">"):  # These are typed for angle brackets too.
        return False
    texts = [glyph.text for glyph in following]
    if texts in ([], ["."], [","]):
        return not math.is_inline and (bool(texts) or _is_prose_next(math))
    if texts[0] == "\\\\":  # Some authors end a row with a relation, and start the next with it.
        return sign.text not in _COMPARING and len(texts) > 1 and texts[1] in _COMPARING
    after = following[0]
    if after.text in _COMPARING or after.text == "implies":
        return _are_apart(sign, after) or (after.text == "implies" and not after.token.from_macro)
    if after.token.text in (r"\cdot", r"\times"):
        return len(texts) > 1 and following[1].role is Role.OPERAND
    if after.text == ":":
        return sign.text == r"\in"
    is_interval = len(texts) > 1 and (following[1].role is Role.OPERAND or texts[1] == "-")
    if after.text == ")" or (after.text == "]" and not is_interval):
        return _are_apart(sign, after) and sign.span.source.text[sign.span.start - 1] == " "
    return after.text == "}" and after.is_argument


def _is_prose_next(math: Math) -> bool:
    """Otherwise the operand may be the next display, or a picture."""
    source, _, end = math.span
    return re.match(r"(\{[a-z*]+\})?\s*([A-Za-z]|\Z)", source.text[end : end + 80]) is not None
