r"""A bracket is never closed, closes nothing, or is closed by one of another shape.

The reader must then guess how far a sum, a logarithm or a set reaches. A bracket may close in a
later row, or in the prose round its formula. Half-open intervals, in either custom, and the lone
brace of a case distinction are in order.

Example:
    \[ r = \sqrt{\frac{\ln(2/\delta}{2n}} . \]
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from theory.drafts.document.blocks import Document
from theory.drafts.document.mathematics import Math
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.rules.surface import HABIT, Glyph, Role, surfaces
from theory.printing.plain import plain

SEVERITY = WARNING

_CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle"}
_CLOSERS |= {"{": "}", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
_BRACKETS = (Role.OPEN, Role.CLOSE)
_ROUNDING = {(r"\lfloor", r"\rceil"), (r"\lceil", r"\rfloor")}
_BEFORE_SET = (r"\cdot", "and", "or", r"\setminus", ":", "(", "{", ",")
_AFTER_SET = (r"\times", r"\cup", r"\cap", r"\setminus", ",", ".", ";", "}")
_MAY_BE_BRACKET = re.compile(r"\\(l|r|[lr]b|[lr]p\w*|[lr]br\w*|(left|right|open|close|[Bb]ig)\w+)")
_BRACKET = re.compile(r"\\\\|\\[][()]|(\\\{|[(\[])|(\\\}|[)\]])")
_PARAGRAPH = re.compile(r"\n\s*\n")
_REACH = 600  # Characters of the paragraph in which a partner is looked for.
_MOST_TRIED = 60


class _Mismatch(NamedTuple):
    opening: Glyph | None
    closing: Glyph | None


def check(document: Document) -> Iterator[Slip]:
    by_kind: dict[object, list[Slip]] = {}
    for math, glyphs in surfaces(document).items():
        brackets = [glyph for glyph in glyphs if glyph.role in _BRACKETS or glyph.is_argument]
        if len(brackets) in (0, len(glyphs)):
            continue
        if _are_plainly_paired(brackets):
            yield from _raised_alone(glyphs)
            continue
        marks = _marks(glyphs)
        mismatch = _mismatch(marks)
        if mismatch is None:
            yield from _raised_alone(glyphs)
        elif not any(map(_may_be_partner, glyphs)) and not _is_paired_outside(math, marks):
            by_kind.setdefault(_kind(mismatch), []).append(_explained(marks, mismatch))
    for kind, slips in by_kind.items():
        if kind is None or len(slips) < HABIT:
            yield from slips


def _are_plainly_paired(brackets: Sequence[Glyph]) -> bool:
    expected: list[str] = []
    for bracket in brackets:
        if bracket.text in _CLOSERS:
            expected.append(_CLOSERS[bracket.text])
        elif not expected or expected.pop() != bracket.text:
            return False
    return not expected


def _kind(mismatch: _Mismatch) -> object:
    """What may be the author's notation, if it recurs: an odd pair, or a macro's lone bracket."""
    glyphs = [glyph for glyph in mismatch if glyph is not None and not glyph.is_argument]
    macros = [glyph.span.text.partition("{")[0] for glyph in glyphs if glyph.token.from_macro]
    if len(macros) == len(glyphs):
        return tuple(macros)
    is_usual = all(glyph.text in ("(", ")", "[", "]", r"\{", r"\}") for glyph in glyphs)
    return None if is_usual else tuple(glyph.text for glyph in glyphs)


def _raised_alone(glyphs: Sequence[Glyph]) -> Iterator[Slip]:
    for script, bracket in pairwise(glyphs):
        if script.role is Role.SCRIPT and bracket.text in ("(", "[") and not bracket.size:
            message = f"only the {bracket.text} is in the script, and not what it holds; use braces"
            yield Slip(bracket.span, message)


def _may_be_partner(glyph: Glyph) -> bool:
    if glyph.role is Role.TEXT:
        return sum(_steps(glyph.text)) != 0
    return glyph.role is Role.UNKNOWN and _MAY_BE_BRACKET.fullmatch(glyph.text) is not None


def _marks(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """The brackets that need a partner, and the commas. A reversed bracket has its true role."""
    idle: set[str] = set()
    if any(glyph.text in ("|", r"\mid", r"\lvert", r"\rvert") for glyph in glyphs):
        idle = {r"\langle", r"\rangle"}  # They may pair with bars, as in |ψ⟩.
    marks: list[Glyph] = []
    for at, glyph in enumerate(glyphs):
        if glyph.text in ("[", "]"):
            marks.append(glyph._replace(role=_role_of_square(glyphs, at, marks)))
        elif glyph.text in (",", ";", r"\dots", "."):
            marks.append(glyph._replace(text=","))
        elif glyph.is_argument:
            marks.append(glyph._replace(role=Role.OPEN if glyph.text == "{" else Role.CLOSE))
        elif glyph.role in _BRACKETS and glyph.text not in idle:
            marks.append(glyph)
    lone = _lone_braces(glyphs)
    return [mark for mark in marks if not any(mark.token is other for other in lone)]


def _role_of_square(glyphs: Sequence[Glyph], at: int, marks: Sequence[Glyph]) -> Role:
    """In ]a, b[ the first opens and the second closes."""
    glyph = glyphs[at]
    if glyph.size.endswith(("left", "gl")):
        return Role.OPEN
    if glyph.size.endswith(("right", "gr")):
        return Role.CLOSE
    if glyph.text == "]":
        before = glyphs[at - 1].text if at else ""
        after = glyphs[at + 1] if at + 1 < len(glyphs) else glyph
        is_set = not at or glyphs[at - 1].role is Role.RELATION or before in _BEFORE_SET
        leads = after.role in (Role.OPERAND, Role.UNKNOWN) or after.text in ("-", "{")
        return Role.OPEN if is_set and leads else Role.CLOSE
    return Role.CLOSE if _ends_interval(glyphs, at, marks) else Role.OPEN


def _ends_interval(glyphs: Sequence[Glyph], at: int, marks: Sequence[Glyph]) -> bool:
    """Whether a [ has an open bracket and a comma before it, and nothing to enclose after it."""
    if not at or glyphs[at - 1].role in (Role.RELATION, Role.PUNCTUATION, Role.OPEN):
        return False
    for after in glyphs[at + 1 : at + 2]:
        is_end = after.role in (Role.RELATION, Role.CLOSE, Role.LAYOUT, Role.TEXT, Role.SCRIPT)
        if not is_end and after.token.text not in _AFTER_SET:
            return False
    squares = [k for k, mark in enumerate(marks) if mark.text in ("[", "]")]
    if not squares or marks[squares[-1]].role is not Role.OPEN:
        return False
    return any(mark.text == "," for mark in marks[squares[-1] :])


def _lone_braces(glyphs: Sequence[Glyph]) -> list[object]:
    """The tokens of the brackets that stand beside rows, with nothing on their other side."""
    lone: list[object] = []
    pending: list[int] = []
    for at, glyph in enumerate(glyphs):
        if glyph.size == r"\left":
            pending.append(at)
        elif glyph.size == r"\right" and pending:
            inside = glyphs[pending.pop() : at + 1]
            if "." in (inside[0].text, glyph.text) and any(map(_is_tall, inside)):
                lone += [inside[0].token, glyph.token]
        elif glyph.size and glyph.text in (r"\{", r"\}") and _is_beside_rows(glyphs, at):
            lone.append(glyph.token)
    return lone


def _is_tall(glyph: Glyph) -> bool:
    return glyph.text.startswith((r"\begin", r"\atop", r"\rule", r"\genfrac", r"\vbox"))


def _is_beside_rows(glyphs: Sequence[Glyph], at: int) -> bool:
    texts = [glyph.text for glyph in glyphs]
    is_single = texts.count(r"\{") != texts.count(r"\}")
    beside = glyphs[max(at - 1, 0) : at + 2]
    return is_single and any(map(_is_tall, glyphs)) and any(map(_is_rows_or_text, beside))


def _is_rows_or_text(glyph: Glyph) -> bool:
    return glyph.role is Role.TEXT or glyph.text.startswith((r"\begin", r"\end"))


def _mismatch(marks: Sequence[Glyph]) -> _Mismatch | None:
    pending: list[Glyph] = []
    commas = [0]
    for mark in marks:
        if mark.text == ",":
            commas[-1] += 1
        elif mark.role is Role.OPEN:
            pending.append(mark)
            commas.append(0)
        elif not pending:
            return _Mismatch(None, mark)
        elif not _fits(pending[-1], mark, commas.pop()):
            return _Mismatch(pending[-1], mark)
        else:
            pending.pop()
    return _Mismatch(pending[-1], None) if pending else None


def _fits(opening: Glyph, closing: Glyph, commas: int) -> bool:
    if _CLOSERS.get(opening.text) == closing.text or (opening.text, closing.text) in _ROUNDING:
        return True
    return commas > 0 and opening.text in "([]" and closing.text in ")[]"


def _count(marks: Sequence[Glyph]) -> int:
    """How many more open than close."""
    return sum((mark.role is Role.OPEN) - (mark.role is Role.CLOSE) for mark in marks)


def _explained(marks: Sequence[Glyph], mismatch: _Mismatch) -> Slip:
    opening, closing = mismatch
    if opening and closing and closing.is_argument:
        closing = None
    if opening and opening.is_argument:
        opening = None
    if opening and closing and _count(marks) == 0:
        message = f"this {plain(closing.text)} closes a {plain(opening.text)}"
        return Slip(closing.span, message, [Related(opening.span, "which opens here")])
    if opening and (closing is None or _count(marks) > 0):
        related = [Related(closing.span, "it is still open here")] if closing else []
        return Slip(opening.span, f"this {plain(opening.text)} is never closed", related)
    assert closing is not None
    spare = _spare(marks) or [closing]
    if closing not in spare:
        closing = spare[-1]
    is_one_edit = len({mark.span.start - k for k, mark in enumerate(spare)}) == 1
    is_one_edit &= not closing.token.from_macro and closing.size != r"\right" and len(spare) > 1
    fixes = [Fix(closing.span, "")] if is_one_edit else []
    return Slip(closing.span, f"this {plain(closing.text)} closes nothing", fixes=fixes)


def _spare(marks: Sequence[Glyph]) -> list[Glyph]:
    """The closing brackets without any one of which all would be paired."""
    closing = [at for at, mark in enumerate(marks) if mark.role is Role.CLOSE]
    closing = [at for at in closing if not marks[at].is_argument][:_MOST_TRIED]
    return [marks[at] for at in closing if not _mismatch([*marks[:at], *marks[at + 1 :]])]


def _is_paired_outside(math: Math, marks: Sequence[Glyph]) -> bool:
    """Whether the rest of the paragraph has a bracket to spare, as in $A = [$ heads $]$."""
    source, start, end = math.span
    before = _PARAGRAPH.split(source.text[max(start - _REACH, 0) : start])[-1]
    after = _PARAGRAPH.split(source.text[end : end + _REACH])[0]
    left_open = max(accumulate(reversed(_steps(before)), initial=0))
    closed_later = -min(accumulate(_steps(after), initial=0))
    depths = list(accumulate((_count([mark]) for mark in marks), initial=0))
    if not depths[-1]:
        return 0 < -min(depths) <= min(left_open, closed_later)
    return closed_later > left_open if depths[-1] > 0 else left_open > closed_later


def _steps(text: str) -> list[int]:
    """One for each opening bracket, and minus one for each closing bracket."""
    return [1 if found[1] else -1 for found in _BRACKET.finditer(text) if found.lastindex]
