"""Text as TeX tokens, each of which keeps its span."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, count, repeat
from typing import Any, NamedTuple

from theory.drafts.latex.spans import NOWHERE, Source, Span

PARAGRAPH = r"\par"
DIRECTIVE = re.compile(
    r"%+\s*(assume\s+throughout|assume|given|with\s+probability|by|fracbound)\s*:(.*)",
    re.IGNORECASE,
)
FAULT = "\\fault "  # Starts a token that stands for what is not known. No file can spell it.
_TOKEN = r"""
    (?P<plain>(?:[ ]?[^\\%\s]++)++ (?:[ ](?=[\\%]))?)
    | (?P<word>\\[LETTERS]+) BLANKS (?:NEWLINE BLANKS (?![\r\n]))?
    | (?P<paragraph>BLANKS NEWLINE BLANKS [\r\n]\s*)
    | (?P<space>BLANKS NEWLINE BLANKS | \s BLANKS)
    | (?P<comment>%[^\r\n]*) (?:NEWLINE BLANKS (?![\r\n]))?
    | (?P<gap>\\(?=\s|\Z)) BLANKS (?:NEWLINE BLANKS (?![\r\n]))?
    | (?P<symbol>\\.)
""".replace("BLANKS", r"[^\S\r\n]*+").replace("NEWLINE", r"(?>\r\n?|\n)")
_SPELLINGS = {"paragraph": PARAGRAPH, "space": " ", "gap": "\\ "}


class Token(NamedTuple):
    text: str
    span: Span = NOWHERE
    from_macro: bool = False  # Then its span is the whole call, and does not spell it.
    is_primitive: bool = False  # Keeps its built-in meaning, as after \let.

    @property
    def is_command(self) -> bool:
        return len(self.text) > 1 and self.text[0] == "\\"

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("%")

    def respelled(self, text: str) -> "Token":
        """Another token in this one's place."""
        return Token(text, self.span, self.from_macro)


def fault(message: str, span: Span) -> Token:
    return Token(FAULT + message, span, True)


@cache
def _pattern(letters: str) -> re.Pattern[str]:
    return re.compile(_TOKEN.replace("LETTERS", "A-Za-z" + letters), re.VERBOSE)


def tokens_in(span: Span, letters: str = "") -> Iterator[Token]:
    """The tokens, without comments that say nothing to fracbound. `letters` may stand in names."""
    return chain.from_iterable(_runs(span, letters))


def _runs(span: Span, letters: str) -> Iterator[Iterable[Token]]:
    # Most characters are a token each. Those are made without a Python call, which would double
    # the time that a draft takes to read.
    source = span.source
    new: Callable[..., Any] = tuple.__new__
    tokens, spans, sources = (repeat(same) for same in (Token, Span, source))
    for found in _pattern(letters).finditer(source.text, span.start, span.end):
        kind = found.lastgroup or ""
        start, end = found.span(kind)
        text = found[kind]
        if kind == "plain" and end - start > 1:
            places = map(new, spans, zip(sources, count(start), count(start + 1)))
            yield map(new, tokens, zip(text, places, repeat(False), repeat(False)))
        elif kind != "comment" or DIRECTIVE.match(text):
            place = new(Span, (source, start, end))
            yield (new(Token, (_SPELLINGS.get(kind, text), place, False, False)),)


def tokenize(source: Source, at_is_letter: bool = False) -> Iterator[Token]:
    return tokens_in(Span(source, 0, len(source.text)), "@" if at_is_letter else "")


def spelled(tokens: Iterable[Token]) -> Iterator[str]:
    """The text of each token, with the space that must part a command from a letter."""
    after_word = False
    for token in tokens:
        yield " " + token.text if after_word and token.text[0].isalnum() else token.text
        after_word = token.is_command and token.text[-1].isalpha()


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(spelled(tokens)).strip(" ")


def standing_at(text: str, span: Span = NOWHERE) -> list[Token]:
    """The tokens of a text of our own, all with the span of what it stands for."""
    return [Token(token.text, span, True) for token in tokenize(Source(text), at_is_letter=True)]


def built_in(text: str, span: Span = NOWHERE) -> list[Token]:
    """The same, with commands that keep their meaning whatever the author has defined."""
    return [Token(token.text, span, True, token.is_command) for token in standing_at(text)]


def span_of(tokens: Iterable[Token]) -> Span:
    """The least span that holds all the tokens but spaces."""
    span = NOWHERE
    for token in tokens:
        if token.text != " " and token.span is not NOWHERE:
            span = token.span if span is NOWHERE else span.to(token.span)
    return span
