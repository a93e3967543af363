"""\\begin and \\end: the groups that they make, and the author's own environments."""

from functools import partial
from typing import NamedTuple

from theory.drafts.latex.engine import Engine
from theory.drafts.latex.inclusion import Inclusion
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.macros import Alias, Macro
from theory.drafts.latex.meanings import is_vacant
from theory.drafts.latex.standard import DISPLAYS
from theory.drafts.latex.theorems import DECLARERS
from theory.drafts.latex.verbatim import Verbatim

_CLOSE = r"\close environment"  # No file can spell it. The token after it is the name.
# Environments that others are built on by their inner commands, as in {\align}{\endalign}.
_BUILT_ON = [*DISPLAYS, "math", "split", "aligned", "gathered", "alignedat", "array", "proof"]


class Opened(NamedTuple):
    name: str
    token: Token  # Its \begin, as the events show it.
    is_in_text: bool


class Environments:
    def __init__(self, engine: Engine, inclusion: Inclusion) -> None:
        self.theorem_titles: dict[str, str] = {}
        self.own: list[Opened] = []  # The open environments that the author has defined.
        self.wrappers: set[Token] = set()  # The beginnings of those that ended inside a formula.
        self._engine = engine
        self._inclusion = inclusion
        self._verbatim = Verbatim(engine)
        engine.commands |= {r"\begin": self._begin, r"\end": self._end, _CLOSE: self._close}
        engine.add_lasting(dict.fromkeys(DECLARERS, self._declare_theorem))
        engine.commands |= dict.fromkeys([r"\verbatim", r"\comment"], self._inner_verbatim)
        for name in _BUILT_ON:
            self._allow_inner_commands(name)

    def _allow_inner_commands(self, name: str) -> None:
        self._engine.commands["\\" + name] = partial(self._inner, rf"\begin{{{name}}}")
        self._engine.commands[r"\end" + name] = partial(self._inner, rf"\end{{{name}}}")

    def _inner(self, boundary: str, token: Token) -> Token:
        """Typed by the author, \\proof or \\split is as likely a macro of a missing package."""
        is_certain = token.from_macro or token.text.removeprefix(r"\end").lstrip("\\") in DISPLAYS
        return token.respelled(boundary) if is_certain else token

    def _inner_verbatim(self, token: Token) -> Token | None:
        if not (self.own and token.from_macro) or self._engine.stream.touches("{"):
            return token
        name, opening, _ = self.own[-1]
        self._verbatim.skip_environment(name, opening)
        self._finish(name, opening.respelled(rf"\end{{{name}}}"))
        return None

    def _declare_theorem(self, token: Token) -> None:
        engine = self._engine
        names, title = DECLARERS[token.text](engine.stream)
        words = [t for t in engine.expanded(title) if not t.is_command and t.text not in "{}"]
        for name in names:
            self.theorem_titles[name] = text_of(words) or name[:1].upper() + name[1:]
            self._allow_inner_commands(name)
            engine.meanings.assign("\\" + name, Alias("\\" + name), is_global=True)
            engine.meanings.assign(r"\end" + name, None, is_global=True)
        # Theorems may share a counter of the author's, and step it unseen.
        for name in [name for name in engine.meanings.table if name.startswith(r"\c@")]:
            engine.meanings.assign(name, None, is_global=True)

    def _boundary(self, token: Token) -> tuple[str, Token]:
        """The name, and one token for the command with its argument."""
        stream = self._engine.stream
        name = self._engine.name()
        span = token.span.to(stream.last.span) if stream.last else token.span
        return name, Token(f"{token.text}{{{name}}}", span, token.from_macro)

    def _is_own(self, name: str) -> bool:
        """Whether there is code to run. Some that is built in counts, as for numcases."""
        engine = self._engine
        meaning = engine.meanings.table.get("\\" + name)
        if is_vacant(meaning):
            return meaning is None and isinstance(engine.meaning(Token(r"\end" + name)), Macro)
        if isinstance(meaning, Alias):
            return meaning.text != "\\" + name
        return isinstance(meaning, Macro) and not engine.is_layout(meaning)

    def _begin(self, token: Token) -> Token | None:
        engine = self._engine
        name, boundary = self._boundary(token)
        if name == "document":
            return boundary if self._inclusion.begin_document() else None
        if not self._is_own(name) and name in self._verbatim.environments:
            self._verbatim.skip_environment(name, boundary)
            return None
        engine.meanings.open(name)
        if "beamer" in self._inclusion.packages and not engine.in_formula and name not in DISPLAYS:
            if engine.stream.touches("<"):
                engine.stream.optional("<", ">")
        if not self._is_own(name):
            return boundary
        is_shown = not engine.in_formula and name not in DISPLAYS
        self.own.append(Opened(name, boundary, is_shown))
        engine.stream.push([Token("\\" + name, boundary.span, True)])
        return boundary if is_shown else None

    def _end(self, token: Token) -> Token | None:
        if self._engine.stream.peek() != "{":
            return token
        name, boundary = self._boundary(token)
        if name == "document":
            return boundary if self._inclusion.end_document(boundary) else None
        if any(opened.name == name for opened in self.own[-20:]):
            self._finish(name, boundary)
            return None
        self._engine.meanings.close(name)
        return boundary

    def _finish(self, name: str, boundary: Token) -> None:
        """Run the code at the end of an environment of the author's."""
        engine = self._engine
        while (opened := self.own.pop()).name != name:
            pass
        if opened.is_in_text and not engine.in_formula:
            engine.stream.push([boundary])
        elif opened.is_in_text:
            self.wrappers.add(opened.token)
        engine.stream.push([Token(_CLOSE, boundary.span), Token("\\" + name, boundary.span)])
        code = Token(r"\end" + name, boundary.span, True)
        if not is_vacant(engine.meaning(code)) or code.text in engine.commands:
            engine.stream.push([code])

    def _close(self, _: Token) -> None:
        self._engine.meanings.close(self._engine.stream.word()[1:])
