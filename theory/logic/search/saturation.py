"""Proves a goal by arithmetic, once enough has been said about its atoms."""

from collections.abc import Iterable

from theory.logic.kernel.arithmetic import Effort
from theory.logic.kernel.rules import Theorem
from theory.logic.proof.formulas import atoms
from theory.logic.search import operator_facts, scalar_facts
from theory.logic.search.methods import AboutAll, AboutOne
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, LE, Term, Var

_MOST_ATOMS = 60


class Premises:
    """A growing set of facts that bear on one goal."""

    def __init__(self, scope: Scope, goal: Term) -> None:
        self.scope = scope
        self.goal = goal
        self.facts: dict[Term, Theorem] = {}
        self.atoms = dict.fromkeys(atoms(goal))
        self._described: set[tuple[object, Term]] = set()
        self._failed_with = -1

    def add(self, facts: Iterable[Theorem | None]) -> "Premises":
        for fact in facts:
            if fact is not None and len(self.atoms) < _MOST_ATOMS:
                self.facts[fact.claim] = fact
                self.atoms |= dict.fromkeys(atoms(fact.claim))
        return self

    def about_all(self, *sources: AboutAll) -> "Premises":
        for source in sources:
            self.add(list(source(self.scope, list(self.atoms))))
        return self

    def about_each(self, *sources: AboutOne, known: bool = True, wide: bool = True) -> "Premises":
        """Describe every atom, and those that the descriptions bring in.

        With `known`, facts of the context come in too: all that touch an atom, or unless `wide`
        just those that bring no new compound one.
        """
        count = -1
        while count < len(self.facts):
            count = len(self.facts)
            for atom, source in [(atom, source) for atom in self.atoms for source in sources]:
                if (source, atom) not in self._described:
                    self._described.add((source, atom))
                    if (source, atom) not in self.scope.memo:
                        self.scope.memo[source, atom] = []  # A description must not rest on itself.
                        self.scope.memo[source, atom] = list(source(self.scope, atom))
                    self.add(self.scope.memo[source, atom])
            for claim, fact in list(self.scope.context.facts.items()) if known else ():
                theirs = atoms(claim)
                is_plain = wide or all(
                    isinstance(atom, Var) or atom in self.atoms for atom in theirs
                )
                if (
                    is_plain
                    and claim not in self.facts
                    and not self.atoms.keys().isdisjoint(theirs)
                ):
                    self.add([fact])
        return self

    def instances(self) -> "Premises":
        return self.add(list(self.scope.context.consequences(list(self.atoms))))

    def close(self, effort: Effort = Effort.NORMAL, tidy: bool = True) -> Theorem | None:
        """The goal, resting on as few named lemmas as is quick to find."""
        if len(self.facts) == self._failed_with:
            return None
        facts = list(self.facts.values())
        theorem = self.scope.arithmetic(self.goal, facts, effort)
        self._failed_with = len(facts)
        for names in (
            dict.fromkeys(fact.lemmas for fact in facts if fact.lemmas - {""})
            if theorem and tidy
            else ()
        ):
            # Another bound on a total that a comparison brought in would repeat it without its
            # name.
            sides = [
                fact.claim.operands
                for fact in facts
                if fact.lemmas == names and fact.claim.operator is LE
            ]
            brought = {large for small, large in sides if small.operator is large.operator} - set(
                atoms(self.goal)
            )
            fewer = [
                fact
                for fact in facts
                if fact.lemmas != names
                and (fact.claim.operator is EQ or brought.isdisjoint(fact.claim.operands))
            ]
            self.scope.budget.left += 1
            if shorter := self.scope.arithmetic(self.goal, fewer, Effort.QUICK):
                theorem, facts = shorter, fewer
        return theorem


def by_signs(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Enough for a side condition."""
    sources = scope.search.signs
    premises = (
        Premises(scope, goal)
        .about_each(*sources, wide=False)
        .instances()
        .about_each(*sources, wide=False)
    )
    tidy = depth >= 0  # The lemmas of a side condition are not named.
    return premises.close(tidy=tidy) or premises.about_each(*sources).close(tidy=tidy)


def described(scope: Scope, goal: Term, *extra: Theorem) -> Premises:
    """All that the laws say of the goal's atoms."""
    sources = scope.search.descriptions
    premises = (
        Premises(scope, goal).add(extra).about_each(*sources).instances().about_each(*sources)
    )
    scope.budget.spend(len(premises.atoms) / 5)
    premises.about_all(*scope.search.relations).about_each(*sources)
    return premises.instances().about_each(*sources).about_all(scalar_facts.orderings)


def by_linearity(scope: Scope, goal: Term, *extra: Theorem) -> Theorem | None:
    """From facts about sums and expectations; first with little else, as z3 is easily drowned."""
    light = Premises(scope, goal).add(extra).about_each(operator_facts.definitions, known=False)
    return (
        light.close(Effort.QUICK)
        or light.about_each(*scope.search.signs, wide=False).close()
        or described(scope, goal, *extra).close()
    )


def by_laws(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    premises = described(scope, goal)
    return premises.close() or premises.about_all(scalar_facts.anchors).close()


def by_tangents(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    # First with the goal's own atoms, whose tangents the laws would only obscure.
    plain = Premises(scope, goal).about_each(*scope.search.signs, wide=False).instances()
    count = len(plain.facts)
    if len(plain.about_all(scalar_facts.tangents).facts) > count and (theorem := plain.close()):
        return theorem
    premises = described(scope, goal)
    count = len(premises.facts)
    return (
        premises.about_all(scalar_facts.anchors).close()
        if len(premises.about_all(scalar_facts.tangents).facts) > count
        else None
    )


def by_convexity(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    premises = Premises(scope, goal).about_each(*scope.search.signs, wide=False).instances()
    count = len(premises.facts)
    return (
        premises.close() if len(premises.about_all(scalar_facts.convexity).facts) > count else None
    )
