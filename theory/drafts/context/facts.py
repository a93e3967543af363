"""What the text says, with its place: facts that a step may use, and caveats about the rest."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from theory.drafts.context.symbols import Subject, Symbols, name_of, subjects_in, symbols_of
from theory.drafts.formulas.formula import Formula
from theory.drafts.latex.spans import Span
from theory.drafts.tasks import Origin, Role

Link: TypeAlias = tuple[int, int]  # The identity of a chain, and the number of a sign in it.
EVERYTHING = ""  # The name under which a caveat about no particular symbol is kept.
NORM = r"\|"


@dataclass(eq=False)
class Fact:
    formula: Formula
    role: Role
    origin: Origin
    span: Span
    subject: Subject | None = None  # Of a definition.
    is_standing: bool = False  # Whether it holds in the sections and statements that follow.
    is_lasting: bool = False  # Whether it is the kind that is seldom supposed for one case only.
    is_general: bool = True  # Whether it speaks of every value of its indices.
    case: Formula | None = None  # What the "if" of its sentence supposed, if it is a claim.
    steps: list[Link] = field(default_factory=list)  # Those that give it, if any do.

    @property
    def symbols(self) -> Symbols:
        return symbols_of(self.formula)

    @cached_property
    def names(self) -> frozenset[str]:
        """Those that it is about, which an index is only if there is no other."""
        if self.role is Role.UPDATE:
            return frozenset([name_of(next(self.formula.tree.items()))])
        if self.role is Role.KIND:
            return frozenset(map(name_of, subjects_in(self.formula.tree))) or self.symbols.names
        names = self.symbols.names - set(self.subject.parameters if self.subject else ())
        return names - self.symbols.indices - self.symbols.limits or names


class Concern(Enum):
    """Why the facts may not be all that there is to know of a symbol."""

    MENTIONED = auto()  # It stands among words that were not understood.
    RESTRICTED = auto()  # Such words describe it, and may rule out a counterexample.
    UNKNOWN_KIND = auto()  # It may be no number.
    UNMODELLED = auto()  # It is none, so a proof about numbers does not apply.
    UNBOUNDED = auto()
    ITERATE = auto()  # Its superscripts are indices.


@dataclass(eq=False)
class Caveat:
    names: frozenset[str]
    concern: Concern
    span: Span
    words: str = ""
    is_standing: bool = False
