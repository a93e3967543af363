"""Warns of mathematics outside any formula: there, an unknown command has opened a display."""

import re

from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import PARAGRAPH, Token
from theory.drafts.latex.meanings import Group
from theory.drafts.latex.standard import commands, is_standard

_MATHEMATICAL = commands(
    "le leq ge geq leqslant geqslant ne neq approx equiv lesssim gtrsim subseteq coloneqq "
    "frac dfrac tfrac sqrt sum prod int left mathbb cdot"
)
_RELATIONS = frozenset("=<>≤≥≠")
_DISPLAY_NAME = re.compile(
    r"\\begin\{(?!subequations).*(eq|align|math|gather|formula|display|darr).*"
)
_WRAPPER = re.compile(r"\\(eq|equ|eqn|eqs|eqa|eqq|ea|al|ali|aln)")  # As in \eq{a = b}.
_PICTURE = re.compile(r"tikz|picture|axis|cd$|CD$|forest|circuit")
_WATCHED = _RELATIONS | {"^"}  # The only characters that matter here.


class Strays:
    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self._is_warned = False  # In this paragraph.
        self._suspect: Token | None = None  # What may have opened a display, such as \beq.
        self._has_relation = False  # Since then.
        self._places: dict[str, Group] = {}  # Where a relation, and a power, stood last.

    def see_all(self, characters: list[Token]) -> None:
        for token in characters:
            if token.text in _WATCHED:
                self.see(token)

    def see(self, token: Token) -> None:
        """Take note of a token that stands in text."""
        text = token.text
        if text == PARAGRAPH:
            self._is_warned = False
            self._suspect = None
            self._places.clear()
        elif text in _WATCHED:
            self._see_sign(token)
        elif text in _MATHEMATICAL:
            self._warn(token)
        elif self._suspect is not None and _closes(text, self._suspect.text):
            if self._has_relation:
                self._warn(token)
            self._is_warned = False
            self._suspect = None
        elif len(text) > 1 and _may_open(text):
            self._suspect = token
            self._has_relation = False

    def _see_sign(self, token: Token) -> None:
        """Either alone is common in text: in options, in labels and in bookmarks."""
        group = self._expander.meanings.groups[-1]
        self._places["power" if token.text == "^" else "relation"] = group
        self._has_relation |= token.text != "^"
        wrapper = self._suspect.text if self._suspect else ""
        is_wrapped = bool(_WRAPPER.fullmatch(wrapper)) and group.doubt.endswith(wrapper)
        if is_wrapped or self._places.get("power") is self._places.get("relation"):
            self._warn(token)

    def _warn(self, token: Token) -> None:
        expander = self._expander
        if self._is_warned or expander.inclusion.in_preamble:
            return
        if any(_PICTURE.search(group.opening) for group in expander.meanings.groups[-20:]):
            return
        self._is_warned = True
        message = "mathematics stands where no formula was seen, and is not checked"
        if self._suspect is not None:
            message += f"; {self._suspect.text} may open one, but its definition was not found"
        expander.warn((self._suspect or token).span, message)


def _may_open(text: str) -> bool:
    if text.startswith(r"\begin{"):
        return _DISPLAY_NAME.fullmatch(text) is not None
    return (text.startswith(r"\b") or bool(_WRAPPER.fullmatch(text))) and not is_standard(text)


def _closes(text: str, opening: str) -> bool:
    """Whether the two are a pair, as \\beq is with \\eeq, \\eq or \\endeq."""
    if opening.startswith(r"\begin{"):
        return text == opening.replace("begin", "end", 1)
    return text.startswith(r"\e") and not text.startswith(r"\end{") and not is_standard(text)
