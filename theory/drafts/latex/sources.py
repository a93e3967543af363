"""Files as TeX tokens, each of which knows its place."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from theory.errors import InputError

LARGEST_FILE = 5_000_000
PARAGRAPH = r"\par"
_VERBATIM = r"[BL]?[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?|alltt|CCSXML"
_TOKEN = r"""
    (?P<skipped>\\begin\s*\{(?P<environment>VERBATIM)\}.*?(?:\\end\s*\{(?P=environment)\}|\Z)
      | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{\[])[^\n]*?(?P=fence) | \\(?:url|href|lstinline)\{[^{}\n]*\})
    | (?P<comment>%[^\n]*)(?:\n[ \t]*+(?!\n))?
    | (?P<paragraph>[ \t]*\n[ \t]*\n\s*)
    | (?P<space>[^\S\n]*\n[^\S\n]*|[^\S\n]+)
    | (?P<word>\\[LETTERS]+)[ \t]*+(?:\n[ \t]*+(?!\n))?
    | \\. | .
""".replace("VERBATIM", _VERBATIM)
_PATTERNS = {
    at_is_letter: re.compile(
        _TOKEN.replace("LETTERS", "A-Za-z" + "@" * at_is_letter), re.VERBOSE | re.DOTALL
    )
    for at_is_letter in (False, True)
}
DIRECTIVE = re.compile(
    r"%+\s*(assume\s+throughout|assume|given|with\s+probability|by)\s*:(.*)", re.IGNORECASE
)


class Place(NamedTuple):
    file: str | None
    line: int
    offset: int = 0  # Characters from the start of the file.

    def __str__(self) -> str:
        return f"character {self.offset + 1}" if self.file is None else f"{self.file}:{self.line}"


class Token(NamedTuple):
    text: str
    place: Place
    is_primitive: bool = False  # Keeps its built-in meaning, as after \let.

    @property
    def is_command(self) -> bool:
        return len(self.text) > 1 and self.text[0] == "\\"

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("%")


def load(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes")
    try:
        text, is_binary = content.decode("utf-8-sig"), b"\0" in content
    except UnicodeDecodeError:
        text, is_binary = (
            content.decode("latin-1"),
            re.search(rb"[\0-\x08\x0e-\x19]", content) is not None,
        )
    if is_binary or text.startswith("%PDF-"):
        raise InputError(f"{path} is not a text file in UTF-8 or Latin-1")
    return re.sub(r"\r\n?", "\n", text)


def tokenize(text: str, file: str | None = None, at_is_letter: bool = False) -> Iterator[Token]:
    """Verbatim text is left out, and so is every comment that says nothing to fracbound."""
    at, line = 0, 1
    while found := _PATTERNS[at_is_letter].match(text, at):
        kind, whole = found.lastgroup, found[0]
        if kind == "word" and found[kind] in (r"\makeatletter", r"\makeatother"):
            at_is_letter = found[kind] == r"\makeatletter"
        elif kind != "skipped" and (kind != "comment" or DIRECTIVE.match(whole)):
            spelled = (
                PARAGRAPH if kind == "paragraph" else " " if kind == "space" else found[kind or 0]
            )
            yield Token("\\ " if spelled == "\\\n" else spelled, Place(file, line, at))
        at, line = found.end(), line + whole.count("\n")


def spelled(tokens: Iterable[Token]) -> Iterator[str]:
    """The text of each token, with the space that must part a command from a letter."""
    after_word = False
    for token in tokens:
        yield " " + token.text if after_word and token.text[0].isalnum() else token.text
        after_word = token.is_command and token.text[-1].isalpha()


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(spelled(tokens)).strip(" ")


def at_place(text: str, place: Place) -> list[Token]:
    """Text of our own, standing where the author's did."""
    return [Token(token.text, place) for token in tokenize(text, at_is_letter=True)]
