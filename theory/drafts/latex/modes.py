"""Parts a document's expanded tokens into text, mathematics and the comments meant for us."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

from theory.drafts.english.assumptions import with_words_as_text
from theory.drafts.latex.conditionals import OVERLAY
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import DIRECTIVE, FAULT, PARAGRAPH, Token, standing_at
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Span
from theory.drafts.latex.standard import DISPLAYS
from theory.drafts.latex.strays import Strays
from theory.drafts.latex.stream import Stream, Unclosed

LONGEST_COMMENT = 10_000
_END = r"\end{document}"
_INLINE = {"$": ("$", r"\)"), r"\(": (r"\)", "$"), r"\begin{math}": (r"\end{math}",)}
_ONE_LINE = (r"\]", "$$", r"\end{equation}", r"\end{equation*}", r"\end{displaymath}")
_DISPLAYS = {rf"\begin{{{name}}}": (rf"\end{{{name}}}",) for name in DISPLAYS} | dict.fromkeys(
    [r"\[", "$$", r"\begin{equation}", r"\begin{equation*}", r"\begin{displaymath}"], _ONE_LINE
)
_CLOSERS = _INLINE | _DISPLAYS
_DISPLAY_ENDS = {closer for closers in _DISPLAYS.values() for closer in closers} - {"$$"}
_INTERRUPTIONS = {PARAGRAPH, _END, *_DISPLAYS}
_NO_FORMULAS = ("by", "fracbound")


class Stretch(NamedTuple):
    """A display, or a piece of inline mathematics."""

    tokens: list[Token]
    span: Span  # With its delimiters.
    opening: str  # Such as `$` or `\begin{align*}`.
    is_closed: bool = True
    is_certain: bool = True  # False in a branch that TeX may not take.

    @property
    def is_inline(self) -> bool:
        return self.opening in _INLINE


class Directive(NamedTuple):
    """A comment such as `% given: x > 0`."""

    kind: str
    text: str  # As it is written.
    tokens: list[Token]  # With macros expanded, if the text is a formula.
    span: Span


Event: TypeAlias = Token | Stretch | Directive


def directive(expander: Expander, kind: str, text: str, span: Span) -> Directive:
    if kind in _NO_FORMULAS:
        return Directive(kind, text.strip(), [], span)
    expander.forget(span)
    tokens = standing_at(with_words_as_text(text[: LONGEST_COMMENT + 1]), span)
    expanded = expander.expand(token for token in tokens if token.text != "$")
    return Directive(kind, text.strip(), expanded, span)


def with_macros(sources: Sources, files: Sequence[Path], checked: Path | None = None) -> Expander:
    """An expander that knows the definitions in these files, and has passed over `checked`."""
    expander = Expander(sources)
    for path in files:
        expander.inclusion.passed_over = {sources.identify(checked)} if checked else set()
        for _ in events(expander, path):
            pass
        expander.restart()
    return expander


def events(expander: Expander, path: Path, only: Path | None = None) -> Iterator[Event]:
    """All that TeX would set of a file, in order. A comment inside a display comes before it.

    With `only`, the events and the notices are those of that file and of the files it includes.
    """
    expander.inclusion.part = only
    expander.inclusion.skims = only is not None
    expander.inclusion.open(path)
    found = _Reader(expander).events()
    if only is not None:
        found = _within(expander, found, only, path.parent)
    with _collector_paused():
        listed = list(found)
    # Only at its end is it known that an environment of the author's has opened a formula.
    wrappers = expander.environments.wrappers
    if not wrappers:
        return iter(listed)
    return (event for event in listed if not (isinstance(event, Token) and event in wrappers))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Tokens form no cycles, and searching them for some took a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _within(
    expander: Expander, found: Iterator[Event], part: Path, folder: Path
) -> Iterator[Event]:
    inclusion = expander.inclusion
    for event in found:
        if event.span.source in inclusion.sources_of_part:
            yield event
        elif inclusion.sources_of_part and not inclusion.is_in_part:
            break
    if not inclusion.sources_of_part:  # The root does not include it at present.
        expander.restart()
        inclusion.open(part, folder)
        yield from _Reader(expander).events()
    expander.stop()
    expander.notices[:] = [
        notice for notice in expander.notices if notice.span.source in inclusion.sources_of_part
    ]


class _Reader:
    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self._strays = Strays(expander)
        self._interruption: Token | None = None  # What ended a formula and is no part of it.
        self._doubted: set[Span] = set()

    def events(self) -> Iterator[Event]:
        return chain.from_iterable(self._runs())

    def _runs(self) -> Iterator[Sequence[Event]]:
        expander = self._expander
        while (token := expander.next()) is not None:
            self._interruption = self._doubled(token)
            while (token := self._interruption) is not None:
                self._interruption = None
                yield self._read(token)
            characters = expander.characters()
            self._strays.see_all(characters)
            yield characters

    def _read(self, token: Token) -> list[Event]:
        if token.text == _END:
            self._expander.stop()
            return []
        if token.text[0] == "%":
            return [self._comment(token)]
        if token.text in _CLOSERS:
            return self._mathematics(token)
        if token.text.startswith(FAULT):
            return []
        self._strays.see(token)
        return [token]

    def _doubled(self, token: Token) -> Token:
        stream = self._expander.stream
        if token.text == "$" and stream.touches("$") and (second := stream.next()) is not None:
            return Token("$$", token.span.to(second.span), token.from_macro)
        return token

    def _comment(self, token: Token) -> Directive:
        found = DIRECTIVE.match(token.text)
        assert found is not None
        return directive(self._expander, " ".join(found[1].lower().split()), found[2], token.span)

    def _mathematics(self, opening: Token) -> list[Event]:
        """A formula, after the comments in it."""
        expander = self._expander
        is_certain = self._is_certain(opening)
        is_in_template = expander.meanings.groups[-1].is_template
        if opening.text.startswith(r"\begin{dmath"):
            self._skip_options()
        tokens: list[Token] = []
        comments: list[Token] = []
        with expander.formula():
            closing = self._up_to_closer(opening.text, tokens, comments)
        is_closed = closing is not None and closing.text in _CLOSERS[opening.text]
        span = opening.span.to((closing or (tokens or [opening])[-1]).span)
        if not is_closed and opening.text in _INLINE:
            if is_in_template:
                return []
            expander.warn(opening.span, f"this {opening.text} is never closed")
        if opening.text in _DISPLAYS:
            tokens = _without_number(tokens)
        stretch = Stretch(tokens, span, opening.text, is_closed, is_certain)
        return [*map(self._comment, comments), stretch]

    def _skip_options(self) -> None:
        stream = self._expander.stream
        if stream.touches("["):
            try:
                stream.until("]")
            except Unclosed as error:
                stream.push(error.taken)
                self._expander.spend(len(error.taken), error.taken[0])

    def _is_certain(self, opening: Token) -> bool:
        if not self._expander.conditionals:
            return True
        doubts = [doubt for doubt in self._expander.doubts if doubt.doubt != OVERLAY]
        if doubts and opening.text in _DISPLAYS and doubts[0].token.span not in self._doubted:
            self._doubted.add(doubts[0].token.span)
            self._expander.warn(doubts[0].token.span, f"{doubts[0].doubt}; all are read")
        return not doubts

    def _up_to_closer(
        self, opening: str, tokens: list[Token], comments: list[Token]
    ) -> Token | None:
        """Fill the lists, and return what closes the formula, unless something interrupts it."""
        expander = self._expander
        closers = _CLOSERS[opening]
        is_inline = opening in _INLINE
        depth = 0
        tokens += expander.characters()
        while (token := expander.next()) is not None:
            if token.text == "$" and not is_inline and depth <= 0:
                token = self._doubled(token)
            text = token.text
            depth += (text == "{") - (text == "}")
            if text in _DISPLAY_ENDS or (text in closers and (depth <= 0 or not is_inline)):
                return token
            if text in _INTERRUPTIONS or (is_inline and depth < 0):
                self._interruption = token
                break
            destination = comments if text[0] == "%" else tokens
            destination.append(token)
            tokens += expander.characters()
        return None


def _without_number(tokens: list[Token]) -> list[Token]:
    """The formula before plain TeX's equation number, with any label that follows."""
    at = next((at for at, token in enumerate(tokens) if token.text in (r"\eqno", r"\leqno")), None)
    if at is None:
        return tokens
    number = Stream(tokens[at:])
    labels: list[Token] = []
    while (token := number.next()) is not None:
        if token.text == r"\label":
            labels += [token, *number.group()]
    return tokens[:at] + labels
