r"""An operation or a relation has nothing on one of its sides.

A term was lost in an edit, or a sign was typed twice. One-sided limits such as f(t+), and signs
that stand for themselves, as in (G, +), are in order.

Example:
    \[ (a + b)^2 = a^2 + 2ab + = c . \]
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Slip
from theory.drafts.rules.surface import Glyph, Role, surfaces
from theory.printing.plain import plain

SEVERITY = WARNING

_COMPARING = ("=", r"\le", r"\ge")
_SIGNS = {"+", "-", "/", *_COMPARING}
_SPACING = ("&", r"\quad")


def check(document: Document) -> Iterator[Slip]:
    for math, glyphs in surfaces(document).items():
        if any(g.text.endswith(("matrix}", "array}")) for g in glyphs if g.role is Role.LAYOUT):
            continue  # A cell may hold a sign alone.
        row = [glyph for glyph in glyphs if glyph.text not in _SPACING]
        for at in range(1, len(row) - 1):
            if row[at].text in _SIGNS and _ends_operand(row[at - 1]):
                yield from _slips(row[at], row[at + 1 : at + 4], math.is_inline)


def _ends_operand(glyph: Glyph) -> bool:
    return glyph.role in (Role.OPERAND, Role.CLOSE, Role.BAR) or glyph.text == "}"


def _slips(sign: Glyph, following: Sequence[Glyph], is_inline: bool) -> Iterator[Slip]:
    is_row_end = following[0].text == "\\\\" and len(following) > 1
    after = following[1] if is_row_end else following[0]
    # Programs are written with +=, ++ and ==, and some authors repeat a sign in the next row.
    is_joined = sign.span.end == after.span.start
    if after.text == sign.text:
        if sign.text != "-" and not is_row_end and not is_joined and not after.token.from_macro:
            message = f"{plain(sign.text)} stands twice, with nothing between"
            yield Slip(after.span, message, fixes=[Fix(after.span, "")])
        return
    is_before_relation = after.text in _COMPARING and not is_joined
    is_before_stop = after.text == "." and len(following) == 1 and not is_inline
    if is_before_stop or (is_before_relation and not (is_row_end and sign.text in _COMPARING)):
        yield Slip(sign.span, f"nothing follows this {plain(sign.text)}")
