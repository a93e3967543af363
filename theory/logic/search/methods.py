"""What a branch of mathematics gives the search: methods for goals, and facts about atoms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from theory.errors import ProofError
from theory.logic.kernel.rules import Theorem
from theory.logic.terms.core import Term

if TYPE_CHECKING:
    from theory.logic.search.scope import Scope

Strategy: TypeAlias = "Callable[[Scope, Term, int], Theorem | None]"
AboutOne: TypeAlias = "Callable[[Scope, Term], Iterable[Theorem | None]]"
AboutAll: TypeAlias = "Callable[[Scope, Sequence[Term]], Iterable[Theorem | None]]"


@dataclass(frozen=True, eq=False)
class Method:
    """One way to prove a comparison of real numbers.

    A strategy that makes a subgoal no smaller must lower the depth for it.
    """

    strategy: Strategy
    depth: int = 0  # The least depth at which it is tried.
    is_final: bool = False  # It makes no subgoals, so it would only fail again at a greater depth.

    @property
    def name(self) -> str:
        return self.strategy.__name__

    def __call__(self, scope: Scope, goal: Term, depth: int) -> Theorem | None:
        if depth < self.depth or (self, goal) in scope.memo:
            return None
        if self.is_final:
            scope.memo[self, goal] = True
        try:
            return self.strategy(scope, goal, depth)
        except ProofError:  # The kernel refused what was proposed; another method may do better.
            return None

    def __repr__(self) -> str:
        return f"Method({self.name})"


@dataclass(frozen=True, kw_only=True)
class Family:
    """A branch of mathematics. Each part is shown every goal or atom, and passes over foreign ones.

    `methods` are tried before the general ones. The rest yield theorems for arithmetic to use.
    """

    methods: tuple[Method, ...] = ()
    predicates: tuple[Method, ...] = ()  # For goals that arithmetic cannot see into.
    signs: tuple[AboutOne, ...] = ()  # Cheap facts of one atom, enough for side conditions.
    definitions: tuple[AboutOne, ...] = ()  # What one atom is equal to.
    relations: tuple[AboutAll, ...] = ()  # How the atoms in sight bear on each other.


class Search:
    """A strategy for any goal, with the joint contribution of the families that it draws on."""

    def __init__(self, strategy: Strategy, families: Sequence[Family]) -> None:
        self.strategy = strategy
        self.methods = [method for family in families for method in family.methods]
        self.predicates = [method for family in families for method in family.predicates]
        self.signs = [source for family in families for source in family.signs]
        self.descriptions = [
            source for family in families for source in (*family.signs, *family.definitions)
        ]
        self.relations = [source for family in families for source in family.relations]
