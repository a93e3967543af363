"""Parts a document's expanded tokens into text, mathematics and the comments meant for us."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from theory.drafts.english.assumptions import with_words_as_text
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import DIRECTIVE, PARAGRAPH, Token, standing_at
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Span

LONGEST_COMMENT = 10_000
_DISPLAYS = re.compile(
    r"\\begin\{(equation|displaymath|align|alignat|flalign|gather|multline|eqnarray|dmath"
    r"|IEEEeqnarray|empheq)\*?\}"
)
_CLOSERS = {r"\[": r"\]", "$$": "$$", "$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_INLINE = ("$", r"\(", r"\begin{math}")
_NO_FORMULAS = ("by", "fracbound")


class Stretch(NamedTuple):
    """A display, or a piece of inline mathematics."""

    tokens: list[Token]
    span: Span  # With its delimiters.
    opening: str  # Such as `$` or `\begin{align*}`.
    is_closed: bool = True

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
    expander.passed_over = {checked.resolve()} if checked else set()
    for path in files:
        for _ in events(expander, path):
            pass
    expander.restart()
    return expander


def events(expander: Expander, path: Path) -> Iterator[Event]:
    """All that TeX would set of a file, in order. A comment inside a display comes before it."""
    expander.folder = path.parent
    expander.open(path)
    return _without_formula_wrappers(expander, _events(expander))


def _without_formula_wrappers(expander: Expander, found: Iterator[Event]) -> Iterator[Event]:
    """The events, less the two ends of each environment that the author wrapped round a formula."""
    held: list[Event] = []
    endings: list[str] = []
    for event in found:
        if isinstance(event, Token) and event.text in endings:
            endings.remove(event.text)
        elif isinstance(event, Stretch) or not expander.environments:
            for earlier in held:
                if isinstance(earlier, Token) and earlier in expander.hidden:
                    endings.append(earlier.text.replace("begin", "end", 1))
                else:
                    yield earlier
            held.clear()
            yield event
        else:
            held.append(event)
    yield from held


def _events(expander: Expander) -> Iterator[Event]:
    while (token := _next(expander)) is not None and token.text != r"\end{document}":
        if token.is_comment:
            yield _comment(expander, token)
        elif _opens(token):
            yield from _mathematics(expander, token)
        else:
            yield token


def _next(expander: Expander, may_double: bool = True) -> Token | None:
    token = expander.next()
    if may_double and token is not None and token.text == "$":
        second = expander.stream.next()
        if second is not None and second.text == "$":
            return Token("$$", token.span.to(second.span), token.from_macro)
        expander.stream.push([second] if second else [])
    return token


def _opens(token: Token) -> bool:
    return token.text in _CLOSERS or (token.is_command and bool(_DISPLAYS.fullmatch(token.text)))


def _comment(expander: Expander, token: Token) -> Directive:
    found = DIRECTIVE.match(token.text)
    assert found is not None
    return directive(expander, " ".join(found[1].lower().split()), found[2], token.span)


def _mathematics(expander: Expander, opening: Token) -> list[Event]:
    """A formula, after the comments in it. It ends with its paragraph, or at another display."""
    closer = _CLOSERS.get(opening.text, opening.text.replace("begin", "end", 1))
    is_inline = opening.text in _INLINE
    comments: list[Event] = []
    tokens: list[Token] = []
    depth = 0
    expander.in_formula = True
    while (token := _next(expander, may_double=not is_inline and depth <= 0)) is not None:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == closer and (depth <= 0 or closer != "$"):
            break
        is_display = _opens(token) and token.text not in _INLINE
        if is_display or token.text in (PARAGRAPH, r"\end{document}"):
            expander.stream.push([token._replace(is_primitive=True)])
            token = None
            break
        if token.is_comment:
            comments.append(_comment(expander, token))
        else:
            tokens.append(token)
    expander.in_formula = False
    span = opening.span.to((token or (tokens or [opening])[-1]).span)
    return [*comments, Stretch(tokens, span, opening.text, is_closed=token is not None)]
