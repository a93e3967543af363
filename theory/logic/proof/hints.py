"""What a step may draw on: its own hints, and the library that every step has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from theory.logic.axioms.axiom import Axiom
from theory.logic.kernel.rules import Theorem
from theory.logic.proof.lemma import Lemma, law
from theory.logic.proof.rule import Rule, rules_of
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import FORALL

if TYPE_CHECKING:
    from theory.logic.proof.context import Context

Tactic: TypeAlias = "Callable[[Context, Term], Theorem | None]"
Hint: TypeAlias = "Theorem | Lemma | Axiom | Rule | Tactic | Term | Sequence[Hint]"


@dataclass(frozen=True)
class Library:
    """What a step may use without saying so."""

    facts: tuple[Lemma, ...] = ()  # Tried on side conditions.
    signs: tuple[Lemma, ...] = ()  # Told to arithmetic about any atom they mention.
    descents: tuple[Lemma, ...] = ()  # Reduce f(a) ≤ f(b), or f(a) = f(b), to a claim on a and b.
    solvers: tuple[Tactic, ...] = ()  # Each proves goals of one kind.
    bounds: tuple[
        Callable[[Context, Term, frozenset[Var]], Theorem | None], ...
    ] = ()  # See `size_bound`.

    def __add__(self, other: Library) -> Library:
        return Library(
            self.facts + other.facts,
            self.signs + other.signs,
            self.descents + other.descents,
            self.solvers + other.solvers,
            self.bounds + other.bounds,
        )


@dataclass(frozen=True)
class Hints:
    """The `by` of a step, sorted by kind. A tactic maps an atom to a fact about it."""

    facts: tuple[Theorem, ...] = ()
    rules: tuple[Rule, ...] = ()
    tactics: tuple[Tactic, ...] = ()
    witnesses: tuple[Term, ...] = ()

    @staticmethod
    def of(hint: Hint) -> Hints:
        if isinstance(hint, Theorem):
            found = rules_of(hint.claim, lambda: hint)
            return Hints((hint,) if hint.claim.operator is not FORALL else (), found)
        if isinstance(hint, Axiom | Lemma):
            return Hints(rules=(law(hint) if isinstance(hint, Axiom) else hint).rules)
        if isinstance(hint, Rule):
            return Hints(rules=(hint,))
        if isinstance(hint, Term):
            return Hints(witnesses=(hint,))
        if not isinstance(hint, Sequence):
            return Hints(tactics=(hint,))
        parts = [Hints.of(part) for part in hint]
        return Hints(
            tuple(fact for part in parts for fact in part.facts),
            tuple(rule for part in parts for rule in part.rules),
            tuple(tactic for part in parts for tactic in part.tactics),
            tuple(witness for part in parts for witness in part.witnesses),
        )

    def without(self, rule: Rule) -> Hints:
        return Hints(
            self.facts, tuple(r for r in self.rules if r is not rule), self.tactics, self.witnesses
        )


NO_HINTS = (
    Hints()
)  # Marks a side condition, on which the search does not descend beneath functions.
