r"""A \left has no \right, or a \right has no \left, in its own group and cell.

TeX refuses such a formula. A bracket that runs over two rows needs `\right.` at the end of the
first, and `\left.` at the start of the second.

Example:
    \begin{align*} s &= \left( a + b \\ &\quad + c \right) . \end{align*}
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.findings import ERROR, Slip
from theory.drafts.rules.surface import Glyph, Role, surfaces

SEVERITY = ERROR

_WITH_ROWS = ("align", "alignat", "flalign", "gather", "multline", "eqnarray")


def check(document: Document) -> Iterator[Slip]:
    for math, glyphs in surfaces(document).items():
        glyph = _unpaired(glyphs, has_rows=math.environment in _WITH_ROWS)
        if glyph and not any(map(_may_hide_partner, glyphs)):
            partner = r"\right" if glyph.size == r"\left" else r"\left"
            yield Slip(glyph.span, f"this {glyph.size} has no {partner} in its group or cell")


def _may_hide_partner(glyph: Glyph) -> bool:
    return glyph.role is Role.UNKNOWN or (glyph.token.from_macro and glyph.role is Role.LAYOUT)


def _unpaired(glyphs: Sequence[Glyph], has_rows: bool) -> Glyph | None:
    pending: list[Glyph] = []  # Each open group, environment and \left.
    for glyph in glyphs:
        is_in_left = bool(pending) and pending[-1].size == r"\left"
        if glyph.size == r"\left" or glyph.text == "{" or glyph.text.startswith(r"\begin{"):
            pending.append(glyph)
        elif glyph.size == r"\right":
            if not is_in_left:
                return glyph
            pending.pop()
        elif glyph.text == "}" or glyph.text.startswith(r"\end{"):
            if is_in_left:
                return pending[-1]
            del pending[-1:]
        elif glyph.text in ("&", "\\\\") and is_in_left and has_rows:
            return pending[-1]
    return next((glyph for glyph in pending if glyph.size), None)
