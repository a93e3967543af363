"""Expands macros, follows conditionals and included files, and hands on what is left."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import resources
from pathlib import Path

from theory.drafts.latex.lexer import PARAGRAPH, Token, text_of, tokenize
from theory.drafts.latex.macros import DEFINERS, NO_VALUE, STARRED, Macro
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Notice, Source, Span
from theory.drafts.latex.stream import Stream, Unclosed
from theory.drafts.latex.theorems import DECLARERS
from theory.errors import InputError

LONGEST_EXPANSION = 50_000  # Tokens from one macro call, with all that it calls.
MOST_EXPANDED, MOST_EXPANDED_PER_BYTE = 1_000_000, 4
MOST_INCLUDED, MOST_BYTES = 2000, 20_000_000
FAULT = (
    "\\fault "  # Starts a token that stands for what could not be expanded. No file can spell it.
)
_NOT_CONDITIONALS = re.compile(
    r"\\if(f|thenelse|toggle|bool\w*|blank|str\w+|def(?!ined)\w*|undef\w*|cs(?!name)\w*|num\w+|dim\w+|mtarg)"
)


class Expander:
    def __init__(
        self, sources: Sources, built_in: tuple[dict[str, Macro], dict[str, Macro]] | None = None
    ) -> None:
        self._everywhere, self._in_formulas = built_in or (
            _built_in("everywhere.sty"),
            _built_in("mathematics.sty"),
        )
        self.sources = sources
        self.macros: dict[str, Macro] = {}
        self.theorem_titles: dict[str, str] = {}  # Such as "Lemma" for the environment lem.
        # The open environments of the author's own, and whether each is shown in the events.
        self.environments: list[tuple[Token, bool]] = []
        self.hidden: set[Token] = set()  # The beginnings of those that ended inside a formula.
        self.notices: list[Notice] = []
        self.files: list[Path] = []
        self.passed_over: set[Path] = set()
        self.stream, self.folder, self.in_formula = Stream(), Path(), False
        self._scopes: list[dict[str, Macro | None] | None] = []
        self._branches: list[
            bool
        ] = []  # For each open conditional, whether its other branch is skipped.
        self._runaways: set[str] = set()
        # All that a call leads to is charged to the macro that the author wrote at its span.
        self._work: dict[tuple[Source, int], tuple[str, int]] = {}
        self._is_global, self._previous, self._expanded, self._bytes = False, "", 0, 0
        self._primitives: dict[str, Callable[[Token], object]] = {
            r"\let": self._let,
            r"\global": lambda _: setattr(self, "_is_global", True),
            r"\begingroup": lambda _: self._scopes.append({}),
            r"\endgroup": lambda _: self._close_scope(),
            r"\expandafter": self._expand_after,
            r"\csname": self._csname,
            r"\noexpand": self._no_expand,
            r"\iftrue": lambda _: self._branch(True),
            r"\iffalse": lambda _: self._branch(False),
            r"\ifmmode": lambda _: self._branch(self.in_formula),
            r"\ifdefined": lambda _: self._branch(self._meaning(self.stream.solid()) is not None),
            r"\ifx": lambda _: self._branch(
                self._identity(self.stream.next()) == self._identity(self.stream.next())
            ),
            r"\if": lambda _: self._branch(
                len({t.text for t in (self.next(), self.next()) if t}) == 1
            ),
            r"\else": lambda _: (
                self._branches and self._branches[-1] and self._branches.pop() and self._skip(False)
            ),
            r"\fi": lambda _: self._branches and self._branches.pop(),
            r"\@ifnextchar": self._if_next,
            r"\@ifundefined": lambda _: self._choose("\\" + self.stream.word() not in self.macros),
            r"\IfNoValueTF": lambda _: self._choose(self.stream.word() == NO_VALUE),
            r"\IfBooleanTF": lambda _: self._choose(self.stream.word() == STARRED),
            r"\ifthenelse": self._if_then_else,
            r"\endinput": lambda _: self.stream.leave(),
            **dict.fromkeys(
                [r"\ifblank", r"\ifstrempty", r"\@ifmtarg"],
                lambda _: self._choose(not self.stream.word()),
            ),
            **dict.fromkeys([r"\input", r"\include"], self._input),
            **dict.fromkeys(
                [r"\usepackage", r"\RequirePackage", r"\documentclass"], self._use_package
            ),
            **dict.fromkeys([r"\begin", r"\end"], self._environment),
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(DECLARERS, self._declare_theorem),
        }

    def open(self, path: Path) -> None:
        source = self.sources.load(path)
        self.files.append(path)
        self._bytes += len(source.text)
        if len(self.files) > MOST_INCLUDED or self._bytes > MOST_BYTES:
            raise InputError(
                f"{path}: a document may include {MOST_INCLUDED:,} files, "
                f"of {MOST_BYTES:,} bytes in all"
            )
        self.stream.enter(tokenize(source, path.suffix in (".sty", ".cls")), path.resolve())

    def forget(self, span: Span) -> None:
        """A new call may stand at this span, as those of one comment all do."""
        self._work.pop(span[:2], None)

    def restart(self) -> None:
        """Keep the definitions so far, and nothing else."""
        self.stream, self._scopes, self._branches, self.passed_over = Stream(), [], [], set()
        self.notices = [notice for notice in self.notices if "not found" not in notice.message]

    def expand(self, tokens: Iterable[Token], in_formula: bool = True) -> list[Token]:
        """Some tokens that are no part of the document, such as those of a comment."""
        outer = self.stream, self.in_formula, self._branches, self._scopes
        self.stream, self.in_formula, self._branches, self._scopes = (
            Stream(tokens),
            in_formula,
            [],
            [],
        )
        try:
            return list(iter(self.next, None))
        finally:
            self.stream, self.in_formula, self._branches, self._scopes = outer

    def next(self) -> Token | None:
        """The next token that is no macro. `\\begin{align}` comes as one token."""
        while (token := self.stream.next()) is not None:
            if not (token.is_command and self._step(token)):
                self._track_scope(token.text)
                return token
        return None

    def _step(self, token: Token) -> bool:
        """Expand or obey one command, if it is of that kind."""
        try:
            if (macro := self._meaning(token)) is not None:
                self._call(macro, token)
            elif token.text in self._primitives:
                self._primitives[token.text](token)
            elif _is_conditional(token.text):
                self._branches.append(False)  # Its test is beyond us, so both branches are read.
                return False
            else:
                return False
        except Unclosed as error:
            self._spend(len(error.taken), token)
            self.stream.push(error.taken)
            self._give_up(token, f"{token.text}: {error}")
        except RecursionError:
            self.stream.abandon()
            self._give_up(token, f"{token.text} is nested too deeply")
        return True

    def _meaning(self, token: Token | None) -> Macro | None:
        if token is None or token.is_primitive or token.text in DECLARERS:
            return None
        name = token.text
        return (
            self.macros.get(name)
            or (self._in_formulas.get(name) if self.in_formula else None)
            or self._everywhere.get(name)
        )

    def _call(self, macro: Macro, token: Token) -> None:
        name, work = self._work.get(token.span[:2], (token.text, 0))
        endless = f"{name} expands without end, or to over {LONGEST_EXPANSION:,} tokens"
        if name in self._runaways:
            self.stream.push([Token(FAULT + endless, token.span)])
            return
        body = macro.expand(self.stream, token.span)
        if token.text.startswith((r"\begin{", r"\end{")):
            body = self._with_boundary(token, body)
        self.stream.push(body)
        self._spend(len(body) + 1, token)
        self._work[token.span[:2]] = name, (work := work + 1 + len(macro.body) + len(body) // 4)
        if work > LONGEST_EXPANSION:
            self._runaways.add(name)
            self.stream.push(
                [t for t in dict.fromkeys(self.stream.abandon()) if t.span[:2] != token.span[:2]]
            )
            self._give_up(token, endless)

    def _with_boundary(self, token: Token, body: list[Token]) -> list[Token]:
        boundary = token._replace(is_primitive=True)
        if token.text.startswith(r"\begin"):
            self.environments.append((boundary, not self.in_formula))
            return body if self.in_formula else [boundary, *body]
        if not self.environments:
            return body
        opening, is_shown = self.environments.pop()
        if is_shown and self.in_formula:
            self.hidden.add(opening)
        return [*body, boundary] if is_shown else body

    def _declare_theorem(self, token: Token) -> None:
        names, title = DECLARERS[token.text](self.stream)
        printed = [t for t in self.expand(title, False) if not t.is_command and t.text not in "{}"]
        for name in names:
            self.theorem_titles[name] = text_of(printed) or name[:1].upper() + name[1:]

    def _spend(self, tokens: int, token: Token) -> None:
        self._expanded += tokens
        if self._expanded > (limit := MOST_EXPANDED + MOST_EXPANDED_PER_BYTE * self._bytes):
            raise InputError(
                f"{token.span}: the macros up to {token.text} expand to over {limit:,} tokens"
            )

    def _give_up(self, token: Token, message: str) -> None:
        self.notices.append(Notice(token.span, message))
        self.stream.push([Token(FAULT + message, token.span)])

    def _track_scope(self, text: str) -> None:
        if text == "{":
            # The argument of an unknown command may well be obeyed outside any group.
            self._scopes.append(
                None
                if self._previous.startswith(("\\", "}", "]")) and self._previous != PARAGRAPH
                else {}
            )
        elif text.startswith(r"\begin{") and text != r"\begin{document}":
            self._scopes.append({})
        elif text == "}" or text.startswith(r"\end{"):
            self._close_scope()
        self._previous = text

    def _close_scope(self) -> None:
        for name, macro in ((self._scopes and self._scopes.pop()) or {}).items():
            self.macros.pop(name, None) if macro is None else self.macros.update({name: macro})

    def _assign(self, name: str, macro: Macro | None) -> None:
        scope = next((scope for scope in reversed(self._scopes) if scope is not None), None)
        if scope is not None and not self._is_global:
            scope.setdefault(name, self.macros.get(name))
        self.macros.pop(name, None) if macro is None else self.macros.update({name: macro})
        self._runaways.discard(name)

    def _define(self, token: Token) -> None:
        self._is_global |= token.text in (r"\gdef", r"\xdef")
        for name, macro in DEFINERS[token.text](self.stream, token.span):
            if token.text in (r"\edef", r"\xdef"):
                macro = Macro(
                    [t._replace(is_primitive=False) for t in self.expand(macro.body, False)],
                    macro.parameters,
                )
            if "provide" not in token.text.lower() or name not in self.macros:
                self._assign(name, macro)
        self._is_global, self._previous = False, ""

    def _let(self, _: Token) -> None:
        name = self.stream.word()
        self.stream.accept("=")
        if (model := self.stream.solid()) is not None:
            macro = None if model.is_primitive else self.macros.get(model.text)
            if macro is not None and model.text + " sized" in self.macros:
                self._assign(name + " sized", self.macros[model.text + " sized"])
                macro = Macro([Token(name + " sized", model.span)], macro.parameters)
            macro = macro or self._in_formulas.get(model.text) or self._everywhere.get(model.text)
            is_erased = model.text in (r"\undefined", r"\@undefined", r"\relax")
            self._assign(
                name,
                None
                if is_erased
                else macro or Macro([model._replace(is_primitive=True)], is_alias=True),
            )
        self._is_global, self._previous = False, ""

    def _identity(self, token: Token | None) -> object:
        macro = self._meaning(token)
        if macro is None:
            return token and token.text
        return (
            macro.body[0].text
            if macro.is_alias
            else ([t.text for t in macro.body], len(macro.parameters))
        )

    def _expand_after(self, _: Token) -> None:
        first, second = self.stream.next(), self.stream.next()
        if second is not None and not (second.is_command and self._step(second)):
            self.stream.push([second])
        self.stream.push([first] if first else [])

    def _csname(self, token: Token) -> None:
        name = text_of(self.expand(self.stream.until([r"\endcsname"]), False))
        self.stream.push([Token("\\" + name, token.span)])

    def _no_expand(self, _: Token) -> None:
        self.stream.push(
            [token._replace(is_primitive=True)] if (token := self.stream.next()) else []
        )

    def _branch(self, holds: bool) -> None:
        if holds or self._skip(True):
            self._branches.append(True)

    def _skip(self, stop_at_else: bool) -> bool:
        """Pass over a branch. Says whether an \\else ended it."""
        depth = 0
        while (token := self.stream.next()) is not None:
            macro = self._meaning(token) if token.is_command else None
            text = token.text if macro is None else macro.body[0].text if macro.is_alias else ""
            if not depth and (text == r"\fi" or (stop_at_else and text == r"\else")):
                return text == r"\else"
            depth += _is_conditional(text) - (text == r"\fi")
        return False

    def _choose(self, holds: bool) -> None:
        branches = self.stream.argument(), self.stream.argument()
        self.stream.push(branches[not holds])

    def _if_next(self, _: Token) -> None:
        wanted, *branches = self.stream.word(), self.stream.argument(), self.stream.argument()
        self.stream.push(branches[self.stream.peek() != wanted])

    def _if_then_else(self, token: Token) -> None:
        test = Stream(self.stream.argument())
        kind, first, second = (
            test.word(),
            *(text_of(self.expand(test.argument(), False)) for _ in "12"),
        )
        if kind in (r"\equal", r"\isempty") and not test.peek():
            self._choose(first == second)
        else:
            self.stream.push(
                [Token(rf"{FAULT}the test of this \ifthenelse is not understood", token.span)]
            )

    def _environment(self, token: Token) -> None:
        self.stream.push(
            [
                Token(
                    f"{token.text}{{{text_of(self.expand(self.stream.argument(), False))}}}",
                    token.span,
                )
            ]
        )

    def _find(self, names: Sequence[str], token: Token) -> Path | None:
        folders = [self.folder, *([Path(token.span.file).parent] if token.span.file else [])]
        try:
            return next(
                (
                    folder / name
                    for folder in folders
                    for name in names
                    if self.sources.exists(folder / name)
                ),
                None,
            )
        except (OSError, ValueError):
            return None

    def _input(self, token: Token) -> None:
        if self.stream.peek() == "{":
            letters = self.stream.argument()
        else:
            letters = []
            while (
                (letter := self.stream.next()) is not None
                and letter.text != " "
                and not letter.is_command
            ):
                letters.append(letter)
            self.stream.push([letter] if letter else [])
        name = text_of(self.expand(letters, False)).strip('"')
        path = self._find([name + ".tex", name], token)
        if path is None:
            self.notices.append(
                Notice(
                    token.span, f"the file {name} was not found, so its displays are not checked"
                )
            )
        elif path.resolve() in self.stream.open_files:
            self.notices.append(
                Notice(token.span, f"{name} includes itself; the cycle is not followed")
            )
        elif path.resolve() not in self.passed_over:
            self.open(path)

    def _use_package(self, token: Token) -> None:
        self.stream.optional()
        suffix = ".cls" if token.text == r"\documentclass" else ".sty"
        for name in reversed(text_of(self.expand(self.stream.argument(), False)).split(",")):
            path = self._find([name.strip() + suffix], token)
            if path is not None and path not in self.files:
                self.open(path)


def _is_conditional(text: str) -> bool:
    return text.startswith(r"\if") and not _NOT_CONDITIONALS.fullmatch(text)


@cache
def _built_in(name: str) -> dict[str, Macro]:
    expander = Expander(Sources(), ({}, {}))
    expander.expand(
        tokenize(
            Source(resources.files(__package__).joinpath(name).read_text("utf-8")),
            at_is_letter=True,
        ),
        False,
    )
    return expander.macros
