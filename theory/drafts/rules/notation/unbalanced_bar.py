r"""A norm or an absolute value has only one of its bars.

The reader must then guess what is measured. A bar that may be a condition, a restriction, an
evaluation, "divides", or half of a bra or ket is in order.

Example:
    \[ \| u + v \| \le \| u \| + \| v . \]
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Slip
from theory.drafts.rules.surface import Glyph, Role, surfaces

SEVERITY = WARNING

_OPENS = 1
_CLOSES = -1
_EITHER = 0


class _Bar(NamedTuple):
    glyph: Glyph
    way: int
    width: int  # A norm's bar is two bars.
    side: int  # How many relation signs stand before it.


def check(document: Document) -> Iterator[Slip]:
    for glyphs in surfaces(document).values():
        if not any(glyph.role is Role.BAR for glyph in glyphs):
            continue
        texts = [glyph.text for glyph in glyphs]
        if texts.count(r"\langle") == texts.count(r"\rangle") and not _has_ket(glyphs):
            for bars in _levels(glyphs):
                if _excess(bars):
                    yield _slip(bars)


def _has_ket(glyphs: Sequence[Glyph]) -> bool:
    """Whether a bar and an angle bracket enclose one plain word, as in |0⟩ and ⟨x|."""
    marks = [glyph for glyph in glyphs if glyph.role is not Role.OPERAND]
    pairs = {(one.text, other.text) for one, other in pairwise(marks)}
    return ("|", r"\rangle") in pairs or (r"\langle", "|") in pairs


def _levels(glyphs: Sequence[Glyph]) -> Iterator[list[_Bar]]:
    """The bars in each pair of brackets, and those outside all. None if these are not paired."""
    levels: list[list[_Bar]] = [[]]
    done = []
    side = 0
    for at, glyph in enumerate(glyphs):
        if glyph.role is Role.BAR:
            width = 1 if glyph.text in ("|", r"\lvert", r"\rvert") else 2
            levels[-1].append(_Bar(glyph, _way(glyphs, at), width, side))
        elif glyph.role is Role.OPEN:
            levels.append([])
        elif glyph.role is Role.CLOSE:
            if len(levels) == 1:
                return
            done.append(levels.pop())
        elif glyph.text == r"\mid":  # It is typed for either bar of |x| too.
            levels[-1].append(_Bar(glyph, _EITHER, 1, side))
        side += glyph.role is Role.RELATION
    if len(levels) == 1:
        yield from (*done, *levels)


def _way(glyphs: Sequence[Glyph], at: int) -> int:
    """What the bar does, by what stands on each side of its run of bars."""
    glyph = glyphs[at]
    before = next((other for other in glyphs[max(at - 4, 0) : at][::-1] if _is_no_bar(other)), None)
    after = next((other for other in glyphs[at + 1 : at + 5] if _is_no_bar(other)), None)
    is_scripted = after is not None and after.role is Role.SCRIPT
    is_single = glyph.text in ("|", r"\rvert")
    if is_scripted and is_single and (glyph.size or (after and after.text == "_")):
        return _EITHER
    follows_nothing = before is None or before.role in (Role.RELATION, Role.OPEN)
    follows_nothing |= before is not None and before.text in ("+", "-")
    leads_nothing = after is None or after.role in (Role.RELATION, Role.CLOSE) or is_scripted
    leads_nothing |= after is not None and after.text in ("+", ".", ",")
    if follows_nothing and after and after.role in (Role.OPERAND, Role.OPERATOR, Role.OPEN):
        return _OPENS
    if (
        leads_nothing
        and before
        and (before.role in (Role.OPERAND, Role.CLOSE) or before.text == "}")
    ):
        return _CLOSES
    return _EITHER


def _is_no_bar(glyph: Glyph) -> bool:
    return glyph.role is not Role.BAR


def _excess(bars: Sequence[_Bar]) -> int:
    """How many more open than can close; negative if more close than can open."""
    balance = sum(bar.way * bar.width for bar in bars)
    free = sum(bar.width for bar in bars if bar.way == _EITHER)
    return 0 if abs(balance) <= free else balance


def _slip(bars: Sequence[_Bar]) -> Slip:
    sides = ([bar for bar in bars if bar.side == side] for side in sorted({b.side for b in bars}))
    bars = next((side for side in sides if _excess(side)), bars)
    way = _OPENS if _excess(bars) > 0 else _CLOSES
    pending: list[_Bar] = []
    for bar in bars[::way]:
        if bar.way == way:
            pending.append(bar)
        elif pending and pending[-1].width == bar.width:
            pending.pop()
    culprit = (pending or [bar for bar in bars if bar.way == way])[-1]
    shape = "|" if culprit.width == 1 else "‖"
    fault = "is never closed" if way == _OPENS else "closes nothing"
    return Slip(culprit.glyph.span, f"this {shape} {fault}")
