"""Gives commands their meanings: \\newcommand and its kin, \\let, and their prefixes."""

from dataclasses import replace
from functools import partial

from theory.drafts.latex.definitions import DEFINERS
from theory.drafts.latex.engine import Command, Engine
from theory.drafts.latex.lexer import Token
from theory.drafts.latex.macros import RELAXED, UNDEFINED, Alias, Doubt, Macro, Meaning
from theory.drafts.latex.meanings import are_alike, either, is_vacant
from theory.drafts.latex.standard import STRUCTURAL, commands
from theory.drafts.latex.theorems import DECLARERS

_NEW = commands("newcommand NewDocumentCommand")
_FIXED = commands("begin end document enddocument par") | DECLARERS.keys()


class Assignments:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._inherited: dict[str, Meaning] = {}
        table: dict[str, Command] = dict.fromkeys(DEFINERS, self._define)
        table |= dict.fromkeys(commands("global long protected outer"), self._prefix)
        table |= dict.fromkeys(commands("patchcmd xpatchcmd"), partial(self._patch, 4))
        table |= dict.fromkeys(
            commands("apptocmd pretocmd xapptocmd xpretocmd"), partial(self._patch, 3)
        )
        table |= {
            r"\let": self._let,
            r"\futurelet": self._future_let,
            r"\appto": partial(self._extend, True),
            r"\preto": partial(self._extend, False),
        }
        engine.add_lasting(table)

    def inherit(self) -> None:
        """What is defined so far comes from another document, and may be defined anew."""
        self._inherited = dict(self._engine.meanings.table)

    def _prefix(self, token: Token) -> None:
        self._engine.prefixes.add(token.text)

    def _finish(self) -> None:
        self._engine.prefixes.clear()
        self._engine.previous = ""

    def _define(self, token: Token) -> None:
        engine = self._engine
        if token.text in (r"\gdef", r"\xdef"):
            engine.prefixes.add(r"\global")
        definitions = list(DEFINERS[token.text](engine.stream, token.span))
        if definitions and self._may_define(token, *definitions[0]):
            for name, meaning in definitions:
                if isinstance(meaning, Macro):
                    meaning = self._finished(token, meaning)
                engine.assign(name, meaning)
        self._finish()

    def _finished(self, token: Token, macro: Macro) -> Macro:
        engine = self._engine
        is_expanded = token.text in (r"\edef", r"\xdef")
        return Macro(
            engine.expanded(macro.body) if is_expanded else macro.body,
            macro.parameters,
            is_long=macro.is_long or r"\long" in engine.prefixes,
            is_protected=macro.is_protected or r"\protected" in engine.prefixes,
            is_from_package=engine.stream.is_silent,
        )

    def _may_define(self, token: Token, name: str, meaning: Meaning) -> bool:
        engine = self._engine
        if name in _FIXED or self._is_restyling(name, meaning):
            return False
        earlier = engine.meanings.table.get(name)
        if "provide" in token.text.lower():
            if isinstance(earlier, Macro) and earlier.is_tentative:
                reason = f"it may have been defined before it is provided ({token.span})"
                engine.assign(name, either(name, earlier, meaning, reason))
                return False
            return not engine.is_defined(name)
        if token.text in _NEW and self._is_taken(name) and not are_alike(earlier, meaning):
            engine.warn(token.span, f"{name} is already defined, and LaTeX keeps its first meaning")
            return False
        return True

    def _is_restyling(self, name: str, meaning: Meaning) -> bool:
        """Whether a command that we read ourselves is rebuilt from LaTeX's internals."""
        engine = self._engine
        is_ours = name in STRUCTURAL or name in DEFINERS or name in engine.expandables
        is_ours |= name in (r"\input", r"\include", r"\usepackage", r"\@ifnextchar")
        is_ours |= "@" in name and engine.meaning(Token(name, is_primitive=True)) is not None
        return is_ours and isinstance(meaning, Macro) and bool(meaning.internals)

    def _is_taken(self, name: str) -> bool:
        earlier = self._engine.meanings.table.get(name)
        if not isinstance(earlier, Macro) or earlier is self._inherited.get(name):
            return False
        return not (earlier.is_tentative or earlier.is_from_package)

    def _let(self, token: Token) -> None:
        stream = self._engine.stream
        name = stream.solid()
        if not stream.accept("="):
            model = stream.solid()
        else:
            if stream.touches(" "):
                stream.next()
            model = stream.next()
        if name is not None and model is not None:
            self._copy(name.text, model, token)

    def _future_let(self, token: Token) -> None:
        name = self._engine.stream.word()
        for model in self._engine.stream.ahead(2)[1:]:
            self._copy(name, model, token)

    def _copy(self, name: str, model: Token, command: Token) -> None:
        meaning = None if model.is_primitive else self._engine.meanings.table.get(model.text)
        if model.text in (r"\undefined", r"\@undefined"):
            meaning = UNDEFINED
        elif model.text == r"\relax" and not command.from_macro:
            meaning = RELAXED
        elif meaning is None:
            meaning = Alias(model.text)
        is_internal = "@" in model.text and (name in STRUCTURAL or name == r"\input")
        if name not in _FIXED and not is_internal:
            self._engine.assign(name, meaning)
        self._finish()

    def _extend(self, is_at_end: bool, token: Token) -> None:
        engine = self._engine
        name = engine.stream.word()
        code = engine.stream.argument()
        macro = engine.meanings.table.get(name)
        if isinstance(macro, Macro):
            body = [*macro.body, *code] if is_at_end else [*code, *macro.body]
            engine.spend(len(body), token)
            engine.assign(name, replace(macro, body=body))
        elif is_vacant(macro) and engine.is_defined(name) is False:
            engine.assign(name, Macro(code))
        self._finish()

    def _patch(self, arguments: int, token: Token) -> None:
        engine = self._engine
        engine.stream.optional()
        name = engine.stream.word()
        for _ in range(arguments):
            engine.stream.argument()
        if isinstance(engine.meanings.table.get(name), Macro) and name not in STRUCTURAL:
            engine.assign(name, Doubt(f"it is changed by {token.text} ({token.span})"))
        self._finish()
