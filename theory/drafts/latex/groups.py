"""Braces and the other things that begin and end a group, and with it a mode."""

from functools import partial

from theory.drafts.latex.conditionals import primitive_of
from theory.drafts.latex.engine import Engine
from theory.drafts.latex.lexer import FAULT, Token
from theory.drafts.latex.meanings import Mode
from theory.drafts.latex.standard import BOXES, is_standard

_SHIFTS = {Mode.BOX: Mode.BOXED_MATH, Mode.BOXED_MATH: Mode.BOX}
_ALIGNING = ("tabular", "array", "align", "gather", "matrix", "cases", "split")


class Groups:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._meanings = engine.meanings
        self._last_doubt = ""  # That of the group that was closed last.
        engine.commands |= {
            "{": self._open_brace,
            "}": self._close_brace,
            r"\bgroup": self._open_implicit,
            r"\egroup": self._close_implicit,
            r"\aftergroup": self._after_group,
            r"\begingroup": partial(self._open, r"\begingroup"),
            r"\endgroup": partial(self._close, r"\begingroup"),
        }
        engine.commands |= dict.fromkeys(["$", r"\(", r"\)"], self._shift)
        engine.commands |= dict.fromkeys(["&", "\\\\"], self._end_cell)

    def _open(self, opening: str, _: Token) -> None:
        self._meanings.open(opening)
        self._engine.previous = ""

    def _close(self, opening: str, _: Token) -> None:
        self._meanings.close(opening)

    def _open_brace(self, token: Token) -> Token:
        engine = self._engine
        if engine.in_formula:
            self._meanings.open("{", Mode.BOX if engine.previous in BOXES else None)
        else:
            group = self._meanings.open("{", doubt=self._doubt(engine.previous))
            group.is_template = engine.previous in ("<", ">")
        return token

    def _doubt(self, previous: str) -> str:
        """The argument of a command that we do not know may well be obeyed outside any group."""
        if previous == "}":
            return self._last_doubt
        if previous in ("]", "*"):
            return "it is defined in the argument of a command that is not known"
        is_command = len(previous) > 1 and previous[0] == "\\"
        if not is_command or previous.startswith((r"\begin{", r"\end{", FAULT)):
            return ""
        return "" if is_standard(previous) else f"it is defined in an argument of {previous}"

    def _close_brace(self, token: Token) -> Token:
        group = self._meanings.close("{")
        self._last_doubt = group.doubt if group else ""
        return token

    def _open_implicit(self, token: Token) -> Token | None:
        engine = self._engine
        is_fence = any(primitive_of(engine, t) == r"\left" for t in engine.stream.ahead(1))
        if engine.in_formula and not is_fence:
            return self._open_brace(token.respelled("{"))
        self._open(r"\bgroup", token)
        return None

    def _close_implicit(self, token: Token) -> Token | None:
        if self._meanings.groups[-1].opening == "{":
            return self._close_brace(token.respelled("}"))
        self._close(r"\bgroup", token)
        return None

    def _after_group(self, token: Token) -> Token | None:
        """It is followed only in the well-known recipe that puts a group round \\left...\\right."""
        if self._meanings.groups[-1].opening == r"\bgroup" and self._engine.stream.accept(
            r"\egroup"
        ):
            self._close(r"\bgroup", token)
            return None
        return token

    def _shift(self, token: Token) -> Token:
        group = self._meanings.groups[-1]
        group.mode = _SHIFTS.get(group.mode, group.mode)
        return token

    def _end_cell(self, token: Token) -> Token:
        """Each cell of an alignment is a group. Those of a display lie inside its formula's."""
        groups = self._meanings.groups
        group = groups[-1]
        if group.saved:
            name = groups[-2].opening if group.opening == "$" else group.opening
            if any(word in name for word in _ALIGNING):
                self._meanings.close(group.opening)
                self._meanings.open(group.opening, group.mode)
        return token
