"""Finds the displays of a LaTeX file, with the comments that give their context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from theory.errors import InputError

LARGEST_FILE = 20_000_000
_READ = ("equation", "displaymath")
_NOT_READ = ("align", "alignat", "flalign", "gather", "multline", "eqnarray")
_SKIPPED = ("verbatim", "lstlisting", "minted", "comment")
_EVENT = re.compile(
    r"""(?P<comment>%[^\n]*)
    | \\begin\s*\{(?P<environment>[a-z]+\*?)\}
    | (?P<opening>\\\[|\$\$)
    | \\(?:(?:re)?newcommand|providecommand|Declare[A-Za-z]+|[gex]?def|let)(?![A-Za-z])
      \*?\s*\{?\s*(?P<macro>\\[A-Za-z]+)
    | \\(?:input|include)\s*\{(?P<included>[^{}\n]*)\}
    | (?P<false>\\iffalse(?![A-Za-z])) | (?P<end>\\end\s*\{document\})
    | \\verb\*?(?P<fence>[^A-Za-z\n]).*?(?P=fence) | \\. | \$(?:\\.|[^$\\%])+\$""",
    re.VERBOSE,
)
_DIRECTIVE = re.compile(r"%+\s*(assume\s+throughout|assume|given|with\s+probability|by)\s*:(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Comment:
    kind: str
    text: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Source:
    """One display, as it stands in its file."""

    text: str
    line: int = 1
    comments: list[Comment] = field(default_factory=list)
    macros: frozenset[str] = frozenset()  # The commands that the file has defined so far.
    fault: str | None = None

    def place(self, position: int) -> int:
        return self.line + self.text.count("\n", 0, position)


@dataclass
class Document:
    displays: list[Source] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def load(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes")
    if b"\0" in content:
        raise InputError(f"{path} is not a text file in UTF-8 or Latin-1")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return re.sub(r"\r\n?", "\n", text)


def scan(text: str) -> Document:
    document, at, line = Document(), 0, 1
    throughout, pending, macros = list[Comment](), list[Comment](), frozenset[str]()
    while (event := _EVENT.search(text, at)) is not None and not event["end"]:
        line, end = line + text.count("\n", at, event.start()), event.end()
        name = (event["environment"] or "").rstrip("*")
        if directive := _DIRECTIVE.fullmatch(event["comment"] or ""):
            comment = Comment(" ".join(directive[1].lower().split()), directive[2].strip(), line)
            (throughout if comment.kind == "assume throughout" else pending).append(comment)
        elif event["macro"]:
            macros |= {event["macro"]}
        elif event["included"] is not None:
            document.warnings.append(f"{line}: the file {event['included']} is not followed")
        elif event["false"] or name in _SKIPPED:
            end = _closing(
                text, end, r"\\(fi|else)(?![A-Za-z])" if event["false"] else rf"\\end\{{{name}\*?\}}", len(text)
            )[1]
        elif event["opening"] or name in _READ + _NOT_READ:
            closer = {r"\[": r"\\\]", "$$": r"\$\$"}.get(event["opening"], rf"\\end\s*\{{{name}\*?\}}")
            paragraph = re.compile(r"\n[ \t]*\n|\Z").search(text, end)
            stop, end = _closing(text, end, closer, paragraph.start() if paragraph else len(text))
            body = text[event.end() : stop]
            fault = (
                "the display is never closed"
                if stop == end
                else f"the {name} environment is not read"
                if name in _NOT_READ
                else None
            )
            inside = [Comment(kind, words, line) for kind, words in _directives(body)]
            document.displays.append(
                Source(text=body, line=line, comments=[*throughout, *pending, *inside], macros=macros, fault=fault)
            )
            pending = []
        line, at = line + text.count("\n", event.start(), end), end
    document.warnings += [f"{comment.line}: no display follows this comment" for comment in pending]
    return document


def _closing(text: str, start: int, closer: str, limit: int) -> tuple[int, int]:
    """Where the closer starts and ends, passing over comments and escapes; or the limit twice."""
    for found in re.compile(rf"(?P<closer>{closer})|%[^\n]*|\\.").finditer(text, start, limit):
        if found["closer"]:
            return found.span()
    return limit, limit


def _directives(body: str) -> Iterator[tuple[str, str]]:
    for comment in re.findall(r"(?<!\\)%[^\n]*", body):
        if directive := _DIRECTIVE.fullmatch(comment):
            yield " ".join(directive[1].lower().split()), directive[2].strip()
