r"""A norm or an absolute value has only one of its bars.

The reader must then guess what is measured. A bar that may be a condition, a restriction, an
evaluation, "divides", or half of a bra or ket is in order.

Example:
    \[ \| u + v \| \le \| u \| + \| v . \]
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Slip
from theory.drafts.rules.surface import HABIT, Glyph, Role, base_before, surfaces

SEVERITY = WARNING

_KETS = {("|", r"\rangle"), (r"\lvert", r"\rangle"), (r"\langle", "|"), (r"\langle", r"\rvert")}
_SHAPES = {1: "|", 2: "‖"}
_EXPECTATION = [r"\mathbb", "{", "E"]
_LONGEST_SCRIPT = 40
_LONGEST_RUN = 5
_OPENS = 1
_CLOSES = -1
_EITHER = 0
_SIDES = {r"\left": _OPENS, r"\right": _CLOSES}


class _Bar(NamedTuple):
    glyph: Glyph
    way: int
    width: int  # A norm's bar is two bars.
    side: int  # How many relation signs stand before it.
    may_be_lone: bool  # Whether it may be an evaluation, or "divides" beside another bar.


@dataclass
class _Level:
    """What stands in one pair of brackets, in one part of a fraction, or outside all."""

    holds_number: bool = False  # Then no bar in it is a condition.
    is_outermost: bool = False
    compares: bool = False
    bars: list[_Bar] = field(default_factory=list)


def check(document: Document) -> Iterator[Slip]:
    # A bar that is often alone before one and the same sign is half of a sign, as in |>.
    by_sequel: dict[str, list[Slip]] = {}
    for glyphs in surfaces(document).values():
        if any(glyph.role is Role.BAR for glyph in glyphs):
            for slip in _slips(glyphs):
                source, _, end = slip.span
                by_sequel.setdefault(source.text[end : end + 1].strip(), []).append(slip)
    for sequel, slips in by_sequel.items():
        if len(slips) < HABIT or sequel not in ("<", ">", "-", "="):
            yield from slips


def _slips(glyphs: Sequence[Glyph]) -> Iterator[Slip]:
    texts = [glyph.text for glyph in glyphs]
    if texts.count(r"\langle") == texts.count(r"\rangle") and not _has_ket(glyphs):
        for level in _levels(glyphs):
            if _excess(level.bars):
                yield _slip(level.bars)
            elif bar := _odd_one(level, glyphs):
                yield Slip(bar.glyph.span, f"this {_SHAPES[bar.width]} has no partner")


def _has_ket(glyphs: Sequence[Glyph]) -> bool:
    """Whether a bar and an angle bracket enclose something with no comma, as in |0⟩ and ⟨x|."""
    marks = [
        glyph.text
        for glyph in glyphs
        if glyph.role in (Role.BAR, Role.OPEN, Role.CLOSE) or glyph.text == ","
    ]
    return any(pair in _KETS for pair in pairwise(marks))


def _levels(glyphs: Sequence[Glyph]) -> list[_Level]:
    """None if the brackets are not paired."""
    pending = [_Level(is_outermost=True)]
    done = []
    side = 0
    for at, glyph in enumerate(glyphs):
        if glyph.role is Role.BAR or glyph.text == r"\mid":  # That is typed for |x| too.
            bars = pending[-1].bars
            bars.append(_bar(glyphs, at, side))
            if _closes_before_minus(glyphs, at, bars):
                bars[-1] = bars[-1]._replace(way=_CLOSES)
        elif glyph.role is Role.OPEN or (glyph.is_argument and glyph.text == "{"):
            is_call = at > 0 and glyphs[at - 1].text in (r"\ln", r"\exp")
            pending.append(_Level(holds_number=glyph.is_argument or is_call))
        elif glyph.role is Role.CLOSE or glyph.is_argument:
            if len(pending) == 1:
                return []
            done.append(pending.pop())
        elif glyph.role is Role.RELATION:
            side += len(pending) == 1
            pending[-1].compares |= glyph.text in (r"\le", r"\ge")
    return [*done, *pending] if len(pending) == 1 else []


def _bar(glyphs: Sequence[Glyph], at: int, side: int) -> _Bar:
    glyph = glyphs[at]
    width = 2 if glyph.text in (r"\|", r"\lVert", r"\rVert") else 1
    beside = [*glyphs[max(at - 1, 0) : at], *glyphs[at + 1 : at + 2]]
    is_evaluation = width == 1 and any(
        after.text == "_" or (after.text == "^" and glyph.size) for after in glyphs[at + 1 : at + 2]
    )
    # \left| \right. is typed for a tall bar of conditioning.
    is_stretched = any(other.size and other.text == "." for other in beside)
    is_condition = is_stretched or glyph.token.text in (r"\mid", r"\parallel")
    if is_evaluation or is_condition or _is_in_script(glyphs, at):
        return _Bar(glyph, _EITHER, width, side, may_be_lone=True)
    if glyph.size in _SIDES and not any(other.size and other.text == "." for other in glyphs):
        return _Bar(glyph, _SIDES[glyph.size], width, side, may_be_lone=False)
    is_doubled = width == 1 and any(other.role is Role.BAR for other in beside)
    return _Bar(glyph, _way(glyphs, at), width, side, may_be_lone=is_doubled)


def _closes_before_minus(glyphs: Sequence[Glyph], at: int, bars: Sequence[_Bar]) -> bool:
    """Whether it is the second of |x| − y, and not the first of c |−y|."""
    if len(bars) < 2 or bars[-2].way != _OPENS or bars[-2].width != bars[-1].width:
        return False
    is_before_minus = [glyph.text for glyph in glyphs[at + 1 : at + 2]] == ["-"]
    return is_before_minus and glyphs[at - 1].role in (Role.OPERAND, Role.CLOSE)


def _is_in_script(glyphs: Sequence[Glyph], at: int) -> bool:
    """Whether it stands in a script, as in Σ_{d|n} and p_{Y|X}."""
    depth = 0
    for start in range(at - 1, max(at - _LONGEST_SCRIPT, 0), -1):
        depth += (glyphs[start].text == "}") - (glyphs[start].text == "{")
        if depth < 0 and glyphs[start - 1].role is Role.SCRIPT:
            return True
        depth = max(depth, 0)
    return at > 0 and glyphs[at - 1].role is Role.SCRIPT


def _way(glyphs: Sequence[Glyph], at: int) -> int:
    """What the bar does, by what stands on each side of its run of bars."""
    first = last = at
    while first > max(at - _LONGEST_RUN, 0) and glyphs[first - 1].role is Role.BAR:
        first -= 1
    while last + 1 < min(at + _LONGEST_RUN, len(glyphs)) and glyphs[last + 1].role is Role.BAR:
        last += 1
    before = glyphs[first - 1] if first else None
    after = next((glyph for glyph in glyphs[last + 1 : last + 3] if glyph.text != "&"), None)
    if after and after.role in (Role.OPERAND, Role.OPERATOR, Role.OPEN):
        return _OPENS if _awaits_operand(glyphs, first) else _EITHER
    if before and (before.role in (Role.OPERAND, Role.CLOSE) or before.text == "}"):
        return _CLOSES if after is None or _follows_operand(after) else _EITHER
    return _EITHER


def _awaits_operand(glyphs: Sequence[Glyph], at: int) -> bool:
    base = base_before(glyphs, at)
    if base < 0:
        return True
    before = glyphs[base]
    is_expectation = [glyph.text for glyph in glyphs[max(base - 3, 0) : base]] == _EXPECTATION
    is_start = before.role in (Role.RELATION, Role.OPEN) or (
        before.is_argument and before.text == "{"
    )
    is_operator = before.role is Role.OPERATOR or is_expectation
    return is_start or is_operator or before.text in ("+", "-")


def _follows_operand(glyph: Glyph) -> bool:
    is_end = glyph.text in ("+", ".", ",") or (glyph.is_argument and glyph.text == "}")
    return is_end or glyph.role in (Role.RELATION, Role.CLOSE, Role.SCRIPT)


def _odd_one(level: _Level, glyphs: Sequence[Glyph]) -> _Bar | None:
    """A bar that is left over, in a place where it cannot be a condition or "divides"."""
    for width in _SHAPES:
        bars = [bar for bar in level.bars if bar.width == width]
        if len(bars) % 2 == 0 or any(bar.may_be_lone for bar in bars):
            continue
        has_pairs = any(bar.way != _EITHER for bar in bars) and (width == 2 or level.compares)
        is_scaled = width == 2 and len(bars) == 1 and _has_coefficient(glyphs, bars[0].glyph)
        if level.holds_number or (level.is_outermost and (has_pairs or is_scaled)):
            counts = Counter(bar.side for bar in bars)
            odd = [bar for bar in bars if counts[bar.side] % 2]
            return _left_over(odd)
    return None


def _has_coefficient(glyphs: Sequence[Glyph], bar: Glyph) -> bool:
    at = glyphs.index(bar)
    is_plain = at > 0 and base_before(glyphs, at) == at - 1
    return is_plain and (glyphs[at - 1].is_argument or glyphs[at - 1].text.isdigit())


def _left_over(bars: Sequence[_Bar]) -> _Bar:
    """The one that stays when they are paired from the left."""
    for one, other in zip(bars[::2], bars[1::2], strict=False):
        if one.way == _CLOSES or other.way == _OPENS:
            return one
    return bars[-1]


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
    fault = "is never closed" if way == _OPENS else "closes nothing"
    return Slip(culprit.glyph.span, f"this {_SHAPES[culprit.width]} {fault}")
