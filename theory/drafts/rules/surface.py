"""The signs of a formula as they stand on the page, for rules that work where parsing fails."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from theory.drafts.document.blocks import Document
from theory.drafts.document.mathematics import Math
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.top_level import REFERENCES
from theory.drafts.latex.expansion import FAULT
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.spans import Span

HABIT = 3  # What a draft has so often is meant.
_LONGEST = 5_000  # Tokens. What is longer is a table or a program's output.
_WITH_TEXT = {r"\label", r"\tag", *REFERENCES, *("\\" + name for name in known.PROSE)}
_WITH_COLUMNS = re.compile(r"\\begin\{(array|subarray|tabular|alignat|alignedat|IEEE\w+)\*?\}")
# What is left of a macro that could not be followed, and pictures, whose syntax is their own.
_UNFOLLOWED = re.compile(
    rf"\\(if(?!f$)|fi$|else$|.*@|xymatrix|tikz|draw|begin\{{(tikz|CD))|{re.escape(FAULT)}"
)


class Role(Enum):
    OPERAND = auto()
    OPERATOR = auto()  # Such as \sum or \ln.
    OPERATION = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    BRACE = auto()
    SCRIPT = auto()
    PUNCTUATION = auto()
    LAYOUT = auto()  # A row, a column, a wide gap, or an end of an environment.
    TEXT = auto()
    UNKNOWN = auto()


_ROLES = {
    **dict.fromkeys(["SIGN", "TIMES", "WORD"], Role.OPERATION),
    **dict.fromkeys(["SEPARATOR", "STOP"], Role.PUNCTUATION),
    "OPERATOR": Role.OPERATOR,
    "REL": Role.RELATION,
    "OPEN": Role.OPEN,
    "CLOSE": Role.CLOSE,
    "BAR": Role.BAR,
}


class Glyph(NamedTuple):
    text: str  # In one spelling; for a piece of text, all that it says.
    role: Role
    token: Token  # Its span holds its size too.
    size: str = ""  # Such as \left or \Big.
    is_argument: bool = False  # Whether it is a brace round a part of a fraction, or a radicand.

    @property
    def span(self) -> Span:
        return self.token.span


@lru_cache(maxsize=1)
def surfaces(document: Document) -> dict[Math, list[Glyph]]:
    """Those of each formula of several signs that is closed, if its macros could be followed."""
    return {
        math: _with_arguments(list(_glyphs(math.tokens)))
        for math in document.maths
        if 1 < len(math.tokens) <= _LONGEST
        and (math.fault is None or math.fault.span != math.span)
        and not any(_is_unfollowed(token.text) for token in math.tokens)
    }


@cache
def _is_unfollowed(text: str) -> bool:
    return _UNFOLLOWED.match(text) is not None


@cache
def _role(text: str) -> Role:
    if text in ("&", "\\\\", r"\quad") or text.startswith((r"\begin{", r"\end{")):
        return Role.LAYOUT
    if text in ("{", "}"):
        return Role.BRACE
    if text in ("^", "_"):
        return Role.SCRIPT
    if text in known.KINDS:
        return _ROLES.get(known.KINDS[text], Role.OPERAND)
    return Role.OPERAND if text.isalnum() or known.is_known(text) else Role.UNKNOWN


@cache
def _is_size(text: str) -> bool:
    return known.SIZING.fullmatch(text) is not None


def _glyphs(tokens: Sequence[Token]) -> Iterator[Glyph]:
    size: Token | None = None
    end = 0
    for at, token in enumerate(tokens):
        text = known.ALIASES.get(token.text, token.text)
        if at < end or (text in known.SPACING and text != r"\quad"):
            continue
        if _is_size(text):
            size = token
        elif size is not None:
            text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
            yield Glyph(text, _role(text), token._replace(span=size.span.to(token.span)), size.text)
            size = None
        elif text in _WITH_TEXT:
            end = _end_of_argument(tokens, at + 1)
            if text not in (r"\label", r"\tag"):
                yield Glyph(text_of(tokens[at + 1 : end]), Role.TEXT, token)
        else:
            yield Glyph(text, _role(text), token)
            if len(text) > 8 and _WITH_COLUMNS.match(text):
                end = _end_of_argument(tokens, at + 1)


def _with_arguments(glyphs: list[Glyph]) -> list[Glyph]:
    openings: list[int] = []
    numerator_ends = set()
    for at, glyph in enumerate(glyphs):
        if glyph.text == "{":
            openings.append(at)
        elif glyph.text == "}" and openings:
            start = openings.pop()
            command = glyphs[start - 1].text if start else ""
            if start and (command in (r"\frac", r"\sqrt") or start - 1 in numerator_ends):
                glyphs[start] = glyphs[start]._replace(is_argument=True)
                glyphs[at] = glyph._replace(is_argument=True)
            if command == r"\frac":
                numerator_ends.add(at)
    return glyphs


def base_before(glyphs: Sequence[Glyph], at: int) -> int:
    """Where the sign stands that comes before this one, its scripts aside; −1 if there is none."""
    at -= 1
    while at > 0:
        start = at
        depth = int(glyphs[at].text == "}")
        while depth and start:
            start -= 1
            depth += (glyphs[start].text == "}") - (glyphs[start].text == "{")
        if not start or glyphs[start - 1].role is not Role.SCRIPT:
            break
        at = start - 2
    return at


def _end_of_argument(tokens: Sequence[Token], start: int) -> int:
    """Where the group that starts here ends, after any star or option."""
    depth = 0
    for at in range(start, len(tokens)):
        text = tokens[at].text
        depth += (text == "{") - (text == "}")
        is_option = tokens[start].text == "[" and at < start + 3
        if depth <= 0 and text not in " *" and not is_option:
            return at + 1
    return len(tokens)
