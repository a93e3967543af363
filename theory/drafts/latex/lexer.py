"""Text as TeX tokens, each of which keeps its span."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theory.drafts.latex.spans import NOWHERE, Source, Span

PARAGRAPH = r"\par"
DIRECTIVE = re.compile(
    r"%+\s*(assume\s+throughout|assume|given|with\s+probability|by|fracbound)\s*:(.*)",
    re.IGNORECASE,
)
_VERBATIM = r"[BL]?[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?|alltt|CCSXML"
_TOKEN = r"""
    (?P<skipped>\\begin\s*\{(?P<environment>VERBATIM)\}.*?(?:\\end\s*\{(?P=environment)\}|\Z)
      | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{\[])[^\n]*?(?P=fence)
      | \\(?:url|href|lstinline)\{[^{}\n]*\})
    | (?P<comment>%[^\n]*)(?:\n[ \t]*+(?!\n))?
    | (?P<paragraph>[ \t]*\n[ \t]*\n\s*)
    | (?P<space>[^\S\n]*\n[^\S\n]*|[^\S\n]+)
    | (?P<word>\\[LETTERS]+)[ \t]*+(?:\n[ \t]*+(?!\n))?
    | \\. | .
""".replace("VERBATIM", _VERBATIM)
_PATTERNS = {
    False: re.compile(_TOKEN.replace("LETTERS", "A-Za-z"), re.VERBOSE | re.DOTALL),
    True: re.compile(_TOKEN.replace("LETTERS", "A-Za-z@"), re.VERBOSE | re.DOTALL),
}
_SPELLINGS = {"paragraph": PARAGRAPH, "space": " "}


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


def tokenize(source: Source, at_is_letter: bool = False) -> Iterator[Token]:
    """The tokens, without verbatim text and without comments that say nothing to fracbound."""
    # Each line ending keeps its length, so that offsets are those of the editor.
    text = source.text.replace("\r\n", " \n").replace("\r", "\n")
    at = 0
    while found := _PATTERNS[at_is_letter].match(text, at):
        kind, start, at = found.lastgroup, at, found.end()
        spelling = found[kind or 0]
        if spelling in (r"\makeatletter", r"\makeatother"):
            at_is_letter = spelling == r"\makeatletter"
        elif kind != "skipped" and (kind != "comment" or DIRECTIVE.match(spelling)):
            span = Span(source, start, start + len(spelling))
            yield Token(_SPELLINGS.get(kind or "", spelling.replace("\\\n", "\\ ")), span)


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


def span_of(tokens: Iterable[Token]) -> Span:
    """The least span that holds all the tokens but spaces."""
    span = NOWHERE
    for token in tokens:
        if token.text != " " and token.span is not NOWHERE:
            span = token.span if span is NOWHERE else span.to(token.span)
    return span
