"""Text that TeX does not read as commands: code, addresses and comment environments."""

from functools import partial

from theory.drafts.latex.engine import Engine
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.standard import commands
from theory.drafts.latex.stream import TextStream

_ENVIRONMENTS = (
    "verbatim Verbatim BVerbatim LVerbatim SaveVerbatim VerbatimOut lstlisting minted comment "
    "filecontents alltt CCSXML tcblisting spverbatim luacode pycode sagesilent sageblock asy"
)
# For each command that declares one: what follows the name, as optional and mandatory arguments.
_DECLARERS = {
    r"\lstnewenvironment": "oomm",
    r"\DefineVerbatimEnvironment": "mm",
    r"\newtcblisting": "oom",
    r"\excludecomment": "",
    r"\excludeversion": "",
}


class Verbatim:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.environments = {name + star for name in _ENVIRONMENTS.split() for star in ("", "*")}
        engine.add_lasting(dict.fromkeys(_DECLARERS, self._declare))
        engine.commands |= dict.fromkeys(commands("verb Verb lstinline spverb"), self._inline)
        engine.commands |= dict.fromkeys(commands("mintinline mint"), self._inline)
        engine.commands |= dict.fromkeys(commands("url href nolinkurl"), self._address)
        engine.commands |= dict.fromkeys(commands("MakeShortVerb DefineShortVerb"), self._short)
        engine.commands |= {
            r"\lstMakeShortInline": self._short,
            r"\includecomment": lambda _: self.environments.discard(engine.name()),
            r"\newminted": self._declare_minted,
            r"\catcode": self._catcode,
            r"\makeatletter": partial(self._set_letters, "@", True),
            r"\makeatother": partial(self._set_letters, "@", False),
            r"\ExplSyntaxOn": partial(self._set_letters, "_:", True),
            r"\ExplSyntaxOff": partial(self._set_letters, "_:", False),
        }

    def skip_environment(self, name: str, token: Token) -> None:
        if not self._engine.stream.skip_verbatim(rf"\end{{{name}}}"):
            message = "is never closed, so the rest of the file is not read"
            self._engine.warn(token.span, rf"\begin{{{name}}} {message}")

    def _declare(self, token: Token) -> None:
        stream = self._engine.stream
        stream.optional()
        self.environments.add(self._engine.name())
        for kind in _DECLARERS[token.text]:
            if kind == "o":
                stream.optional()
            else:
                stream.argument()

    def _declare_minted(self, _: Token) -> None:
        stream = self._engine.stream
        name = text_of(stream.optional() or ())
        language = stream.word()
        stream.argument()
        self.environments |= {(name or f"{language}code") + star for star in ("", "*")}

    def _inline(self, token: Token) -> None:
        stream = self._engine.stream
        fence = stream.character()
        if fence == "*" and "erb" in token.text:
            fence = stream.character()
        if fence == "[" and token.text != r"\verb":
            stream.until("]")
            fence = stream.character()
        if token.text.startswith(r"\mint"):
            stream.until("}")
            fence = stream.character()
        self._skip_to(fence if token.text == r"\verb" else fence.replace("{", "}"), token)

    def _address(self, token: Token) -> None:
        stream = self._engine.stream
        stream.optional()
        if stream.accept("{"):
            self._skip_to("}", token)

    def _skip_to(self, fence: str, token: Token) -> None:
        if fence and not self._engine.stream.skip_verbatim(fence, within_line=True):
            self._engine.warn(token.span, f"{token.text} is not closed in its line")

    def _short(self, token: Token) -> None:
        stream = self._engine.stream
        stream.optional()
        if stream.peek() == "*":
            stream.solid()
        self._engine.activate(stream.word()[-1:], self._short_inline)

    def _short_inline(self, token: Token) -> Token | None:
        if self._engine.in_formula or self._engine.stream.is_silent:
            return token
        self._skip_to(token.text, token)
        return None

    def _set_letters(self, letters: str, are_letters: bool, _: Token) -> None:
        stream = self._engine.stream
        if isinstance(stream, TextStream):
            others = "".join(letter for letter in stream.letters if letter not in letters)
            stream.set_letters(others + letters if are_letters else others)

    def _catcode(self, token: Token) -> Token:
        setting = text_of(self._engine.stream.ahead(6)).replace("\\", "").replace("=", "")
        if setting.startswith("`@"):
            self._set_letters("@", setting[2:].lstrip().startswith("11"), token)
        else:
            message = r"\catcode is not followed; the character keeps its usual meaning"
            self._engine.warn(token.span, message)
        return token
