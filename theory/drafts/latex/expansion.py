"""The engine with all the commands that it knows, ready to read a draft."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from theory.drafts.latex import choices, conditionals, numbers, primitives
from theory.drafts.latex.assignments import Assignments
from theory.drafts.latex.engine import Engine
from theory.drafts.latex.environments import Environments
from theory.drafts.latex.groups import Groups
from theory.drafts.latex.inclusion import Inclusion
from theory.drafts.latex.lexer import FAULT, Token
from theory.drafts.latex.macros import Macro
from theory.drafts.latex.meanings import NEVER_CLOSED, Mode
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Source
from theory.drafts.latex.standard import resource
from theory.drafts.latex.stream import TextStream

__all__ = ["FAULT", "Expander"]


class Expander(Engine):
    def __init__(self, sources: Sources, has_built_in_macros: bool = True) -> None:
        if has_built_in_macros:
            super().__init__(_built_in("everywhere.sty"), _built_in("mathematics.sty"))
        else:
            super().__init__({}, {})
        for module in (primitives, numbers, conditionals, choices):
            module.install(self)
        Groups(self)
        self._assignments = Assignments(self)
        self.inclusion = Inclusion(self, sources)
        self.environments = Environments(self, self.inclusion)
        self.sources = sources
        self.files = self.inclusion.files
        self.packages = self.inclusion.packages
        self.theorem_titles = self.environments.theorem_titles  # Such as "Lemma" for lem.

    def restart(self) -> None:
        """Keep the definitions so far, and nothing else."""
        self.stop()
        self.inclusion.restart()
        self.environments.own.clear()
        self._assignments.inherit()
        self.notices.clear()

    @contextmanager
    def formula(self, mode: Mode = Mode.MATH) -> Iterator[None]:
        """What is read meanwhile is a formula, and so a group."""
        was_in_formula = self.in_formula
        depth = len(self.meanings.groups)
        self.meanings.open("$", mode)
        self.in_formula = mode is Mode.MATH
        self.previous = "$"
        try:
            yield
        finally:
            self.in_formula = was_in_formula
            if [group.opening for group in self.meanings.groups[depth : depth + 1]] == ["$"]:
                self.meanings.close_to(depth)

    def expand(self, tokens: Iterable[Token], in_formula: bool = True) -> list[Token]:
        """Some tokens that are no part of the document, such as those of a comment."""
        conditionals = self.conditionals
        groups = self.meanings.groups
        # They can close nothing that the document has opened.
        self.conditionals = []
        self.meanings.groups = [replace(groups[-1], opening=NEVER_CLOSED, saved={})] * len(groups)
        depths = self.depths
        try:
            with self.aside(tokens), self.formula(Mode.MATH if in_formula else Mode.TEXT):
                return list(iter(self.next, None))
        finally:
            self.unwind(depths)
            self.conditionals = conditionals
            self.meanings.groups = groups


@cache
def _built_in(name: str) -> dict[str, Macro]:
    """The macros of one of our own files. No definition of the author's changes what they do."""
    expander = Expander(Sources(), has_built_in_macros=False)
    expander.enter(TextStream(Source(resource(name)), "@"))
    while expander.next() is not None:
        pass
    return {
        name: replace(macro, body=[_fixed(token) for token in macro.body])
        for name, macro in expander.meanings.table.items()
        if isinstance(macro, Macro)
    }


def _fixed(token: Token) -> Token:
    is_variable = token.text in (r"\do", r"\@iterate") or " " in token.text
    return token._replace(is_primitive=token.is_command and not is_variable)
