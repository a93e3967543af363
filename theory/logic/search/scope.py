"""Where the search stands: what is known, points at which it holds, and how much work is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from theory.errors import ProofError, TooHard
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort
from theory.logic.kernel.enclosures import Undecided, Undefined
from theory.logic.kernel.evaluation import World, members_of, program
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH, Context
from theory.logic.proof.hints import NO_HINTS, Library
from theory.logic.proof.matching import bound_variable, match
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.methods import Search
from theory.logic.terms.core import EQ, IMPLIES, Number, Term, Var
from theory.logic.terms.language import TRUE
from theory.logic.terms.sorts import REAL

_MOST_SAMPLES, _MOST_TERMS, _DEEPEST_MEANING = 24, 600, 12
_SOME_NUMBERS = [
    Number(n) / d for n, d in ((1, 2), (2, 1), (-1, 3), (0, 1), (1, 1), (-3, 1), (1, 20), (7, 1))
]


class Exhausted(Exception):
    """The search has used its budget."""


@dataclass
class Budget:
    """Counts work, not seconds, so that the search ends at the same point on every machine."""

    left: float
    pause_at: float = -1  # When this much is left, `pause` is called, once.
    pause: Callable[[], object] = lambda: None
    effort: Effort = Effort.NORMAL  # The most for one question to z3.

    def spend(self, amount: float) -> None:
        self.left -= amount
        if 0 < self.left < self.pause_at:
            self.pause_at = -1
            self.pause()
        if self.left < 0:
            raise Exhausted

    @property
    def meter(self) -> Library:
        """Counts the side conditions looked into outside the search, such as boundedness."""

        def count(_context: Context, _goal: Term) -> None:
            self.spend(0.1)

        return Library(solvers=(count,))


class Sample(NamedTuple):
    world: World
    values: Mapping[Var, Any]

    def __call__(self, term: Term) -> Any:
        """The term's value here, or None."""
        return self.run(program(term))

    def run(self, function: Callable[[World], Any]) -> Any:
        self.world.values, self.world.terms_left = dict(self.values), _MOST_TERMS
        try:
            return function(self.world)
        except (Undefined, Undecided):
            return None


@dataclass(eq=False)
class Scope:
    context: Context
    samples: Sequence[Sample]
    budget: Budget
    search: Search  # The whole search, for the methods to call on their subgoals.
    # Members of sets, at which sums and suprema can be compared with their terms.
    points: tuple[Term, ...] = ()
    settled: tuple[object, ...] = ()  # What a method has already dealt with on the way here.
    # Under a sum or an expectation, totals that lack its variable are just constants.
    focus: Var | None = None
    memo: dict[object, Any] = field(default_factory=dict)

    def prove(self, goal: Term, depth: int) -> Theorem | None:
        return self.search.strategy(self, goal, depth) if depth >= -1 else None

    def side(self, goal: Term) -> Theorem | None:
        """A side condition, by arithmetic on signs with no search. Its lemmas are not named."""
        theorem = self.prove(goal, -1)
        return rules.cite("", theorem) if theorem and theorem.lemmas else theorem

    def meet(self, rule: Theorem, depth: int = -1, *first: Theorem) -> Theorem | None:
        """The conclusion of an implication, given its first premises. The rest are proved here."""
        rule = logic.detach(rule, *first)
        while rule.claim.operator is IMPLIES:
            premise = (
                self.prove(rule.claim.operands[0], depth)
                if depth >= 0
                else self.side(rule.claim.operands[0])
            )
            if premise is None:
                return None
            rule = logic.detach(rule, premise)
        return rule

    def meaning(self, leaf: Term) -> Theorem | None:
        """⊢ leaf = what a general assumption, such as an update rule, gives without recursion."""
        for rule in self.context.rules if self.context.level < _DEEPEST_MEANING else ():
            if rule.conclusion.operator is EQ and rule.variables:
                name, meaning = rule.conclusion.operands
                values = (
                    match(name, leaf, rule.variables)
                    if name.operator is None and name.free - rule.variables
                    else None
                )
                if values and not any(
                    match(name, part, rule.variables) for part, _ in occurrences(meaning)
                ):
                    return self.context.fire(rule, values, NO_HINTS, DEPTH)
        return None

    def arithmetic(
        self, goal: Term, facts: Iterable[Theorem], effort: Effort = Effort.NORMAL
    ) -> Theorem | None:
        self.budget.spend(1)
        premises = list(facts)
        try:
            return rules.arithmetic(goal, *premises, effort=min(effort, self.budget.effort))
        except ProofError as failure:
            # To find that many facts are not enough takes z3 far longer than to use a few.
            self.budget.spend(
                _SURCHARGE if isinstance(failure, TooHard) else min(20, len(premises) ** 2 / 150)
            )
            return None

    def plausible(self, claim: Term) -> bool:
        """False if some sample shows that the claim is false."""
        return False not in self._seen(claim)

    def likely(self, claim: Term) -> bool:
        """Plausible, and seen to hold at least once."""
        verdicts = self._seen(claim)
        return False not in verdicts and (True in verdicts or not verdicts)

    def is_blind_to(self, term: Term) -> bool:
        """Whether there are samples and none gives the term (a sup over a ball, say) a value."""
        return bool(self.samples) and all(sample(term) is None for sample in self.samples)

    def _seen(self, claim: Term) -> set[bool | None]:
        """The claim's values on the samples, as far as the first that refutes it."""
        self.budget.spend(0.1)
        if (key := ("seen", claim, len(self.samples))) not in self.memo:
            verdicts = set()
            for sample in self.samples:
                verdicts.add(sample(claim))
                self.budget.spend((1 + _MOST_TERMS - sample.world.terms_left) / 300)
                if False in verdicts:
                    break
            self.memo[key] = verdicts
        return set(self.memo[key])

    def possible(self, claim: Term) -> bool:
        return any(sample(claim) for sample in self.samples)

    def fresh(self, function: Term) -> Var:
        return bound_variable(function, f"§s{self.context.level}")

    def assuming(
        self,
        *formulas: Term,
        fixing: Var | None = None,
        among: Sequence[Term] = (),
        keep_samples: bool = False,
    ) -> Scope:
        """One level deeper. The fixed variable is sampled `among` these, or else on its domain."""
        key = ("scope", formulas, fixing, tuple(among))
        if key not in self.memo:
            samples = (
                self.samples if fixing is None else list(self._spread(fixing, formulas, among))
            )
            self.budget.spend(len(samples) * len(formulas) / 200)
            kept = [
                sample
                for sample in samples
                if all(
                    (verdict := sample(f)) or (keep_samples and verdict is None) for f in formulas
                )
            ]
            points = self.points if fixing is None or among else (*self.points, fixing)
            context = Context(self.context.library, self.context)
            for formula in formulas:
                context.learn(rules.assume(formula))
            self.memo[key] = Scope(
                context,
                kept[:_MOST_SAMPLES],
                self.budget,
                self.search,
                points,
                self.settled,
                self.focus,
            )
        return self.memo[key]  # type: ignore[no-any-return]

    def _spread(
        self, variable: Var, formulas: Sequence[Term], among: Sequence[Term]
    ) -> Iterator[Sample]:
        """Round by round, so that cutting the list short keeps some of every world."""
        rows = []
        for sample in self.samples:
            values = (
                None
                if among
                else sample.run(members_of(formulas[0] if formulas else TRUE, variable))
            )
            if values is None:
                terms = among or (_SOME_NUMBERS if variable.sort == REAL else ())
                values = [value for term in terms if (value := sample(term)) is not None]
            rows.append(
                [Sample(sample.world, {**sample.values, variable: value}) for value in values]
            )
        for position in range(max(map(len, rows), default=0)):
            yield from (
                row[(position + at) % len(row)]
                for at, row in enumerate(rows)
                if position < len(row)
            )

    def knowing(
        self, *theorems: Theorem, points: Sequence[Term] = (), settled: object = None
    ) -> Scope:
        context = Context(self.context.library, self.context)
        for theorem in theorems:
            context.learn(theorem)
        return Scope(
            context,
            self.samples,
            self.budget,
            self.search,
            (*self.points, *points),
            (*self.settled, settled),
            self.focus,
        )

    def by_cases(self, condition: Term, prove: Callable[[Scope], Theorem | None]) -> Theorem | None:
        cases = []
        for case in (condition, ~condition):
            theorem = prove(self.assuming(case))
            if theorem is None:
                return None
            cases.append(rules.discharge(case, theorem))
        return logic.by_cases(*cases)

    def rewriting(self, goal: Term, equation: Theorem, depth: int) -> Theorem | None:
        """Prove the goal with the equation's right side put for its left."""
        same = logic.replacing(goal, equation)
        theorem = (
            self.prove(same.claim.operands[1], depth) if same.claim.operands[1] != goal else None
        )
        return theorem and logic.transport(logic.symmetric(same), theorem)


_SURCHARGE = 70  # What a question costs on which z3 gives up, against 1 for one that it answers.
