"""Picks, of all that is known where a step stands, what bears on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from theory.drafts.context import notation
from theory.drafts.context.facts import EVERYTHING, NORM, Caveat, Concern, Fact
from theory.drafts.context.scopes import Scope
from theory.drafts.context.stating import CONSTANT, RANDOM
from theory.drafts.context.symbols import operands_of, symbols_of
from theory.drafts.formulas.formula import Formula
from theory.drafts.reading.averages import AVERAGES
from theory.drafts.tasks import Origin, Role

MOST_DEFINITIONS = 8
MOST_HYPOTHESES = 8
MOST_EARLIER = 3


@dataclass
class Context:
    """`origins` holds the facts, each with how sure it is for this step."""

    origins: dict[Fact, Origin] = field(default_factory=dict)
    caveats: dict[Caveat, Concern] = field(default_factory=dict)
    captured: list[str] = field(default_factory=list)  # Bound here, and hidden in a definition.
    is_complete: bool = True  # Whether no fact that bears on the step had to be left out.
    settled: set[str] = field(default_factory=set)
    explained: set[str] = field(default_factory=set)


class Relevance:
    def __init__(self, claim: Formula, scope: Scope, given: Sequence[Fact]) -> None:
        """`given` are the facts of the step's own comments, conditions and citations."""
        self.claim = claim
        self.scope = scope
        self.own = symbols_of(claim)
        self.context = Context({fact: fact.origin for fact in given})
        self.names = set(self.own.names)
        self.stems = set(self.own.stems)
        self.shadowed: set[str] = set()
        for fact in given:
            if fact.role is Role.CITED or fact.names & self.own.names:
                self.widen(fact)

    def widen(self, fact: Fact) -> None:
        hidden = set(fact.subject.parameters if fact.subject else ())
        self.names |= fact.symbols.names - hidden - self.own.bound
        self.stems |= fact.symbols.stems - hidden - self.own.bound

    def take(self, fact: Fact) -> None:
        is_sure = self.scope.is_sure(fact)
        if not fact.is_general and not fact.symbols.indices <= self.own.names:
            is_sure = False
        self.context.origins.setdefault(fact, fact.origin if is_sure else Origin.DOUBTFUL)

    def facts(self, *roles: Role) -> list[Fact]:
        """Those that speak of a wanted symbol and are not yet taken, the latest first."""
        found = {
            fact: None
            for name in sorted(self.names - self.shadowed)
            for fact in self.scope.facts_about(name)
            if fact.role in roles and fact not in self.context.origins
        }
        return sorted(found, key=lambda fact: -self.scope.times[fact])

    def take_definitions(self) -> None:
        taken = 0
        seen: set[Fact] = set()
        while waiting := [
            f for f in self.facts(Role.DEFINITION) if self.is_defined(f) and f not in seen
        ]:
            for fact in waiting:
                seen.add(fact)
                assert fact.subject is not None
                free = fact.symbols.names - set(fact.subject.parameters) - {fact.subject.name}
                # Under a sum over t, what was defined through t changes with it, unseen.
                if not free.isdisjoint(self.own.bound) or taken == MOST_DEFINITIONS:
                    self.context.is_complete = False
                    if self.scope.is_sure(fact):
                        self.context.captured += sorted(
                            free & self.own.bound - fact.symbols.indices
                        )
                    continue
                taken += 1
                self.take(fact)
                self.widen(fact)

    def is_defined(self, fact: Fact) -> bool:
        subject = fact.subject
        return subject is not None and subject.stem in self.stems - self.shadowed

    def overlap(self, fact: Fact, names: Iterable[str]) -> float:
        return len(fact.names.intersection(names)) / max(1, len(fact.names))

    def take_hypotheses(self) -> None:
        # A definition of another symbol may tie two of the step's, as d := x − y does with d > 0.
        found = [f for f in self.facts(Role.HYPOTHESIS) if self.is_wanted(f)]
        found.sort(
            key=lambda fact: (not self.scope.is_sure(fact), -self.overlap(fact, self.own.names))
        )
        self.context.is_complete &= len(found) <= MOST_HYPOTHESES
        for fact in found[:MOST_HYPOTHESES]:
            self.take(fact)
        for fact in found[:MOST_HYPOTHESES]:
            self.widen(fact)

    def is_wanted(self, fact: Fact) -> bool:
        """Whether it speaks of a wanted symbol, or of xᵢ where x₁ is wanted."""
        if (fact.symbols.stems - fact.symbols.limits - fact.symbols.indices) & self.stems:
            return True
        families = {stem.partition("_")[0] for stem in self.stems if "_" in stem}
        return any(
            "_" in stem and stem.partition("_")[0] in families for stem in fact.symbols.stems
        )

    def take_earlier(self) -> None:
        found = self.facts(Role.EARLIER)
        wanted = self.own.names - self.own.indices
        close = [f for f in found if self.overlap(f, self.names) >= 0.6 and f.names & wanted]
        simple = [
            fact for fact in close if len(fact.names) <= 2 and self.overlap(fact, self.names) == 1
        ]
        others = [fact for fact in close if fact not in simple]
        others.sort(key=lambda fact: -round(2 * len(fact.names & wanted) / max(1, len(wanted))))
        chosen = [*simple[:MOST_EARLIER], *others[:MOST_EARLIER]]
        self.context.is_complete &= len(found) == len(chosen)
        for fact in chosen:
            self.take(fact)
            self.widen(fact)

    def take_ranges(self) -> None:
        formulas = [self.claim, *(fact.formula for fact in self.context.origins)]
        has_average = any(item.text in AVERAGES for f in formulas for item in f.tree.items())
        found = self.facts(Role.KIND, Role.RANGE)
        random = {
            name for fact in found if fact.formula.text.endswith(RANDOM) for name in fact.names
        }
        for fact in found:
            text = fact.formula.text
            is_idle = text.endswith((RANDOM, CONSTANT)) and not has_average
            is_overruled = text.endswith(CONSTANT) and fact.names & random
            if (
                not is_idle
                and not is_overruled
                and (
                    fact.symbols.stems & self.stems
                    or self.is_wanted(fact)
                    or fact.role is Role.KIND
                )
            ):
                self.take(fact)
                if fact.role is Role.KIND and decides_reading(fact):
                    self.context.origins[fact] = Origin.PROSE

    def note_ranges(self) -> None:
        for fact, origin in self.context.origins.items():
            if origin is not Origin.DOUBTFUL and not fact.formula.text.endswith(CONSTANT):
                self.context.explained |= fact.names | fact.symbols.limits
                if fact.role in (Role.RANGE, Role.DEFINITION):
                    self.context.settled |= {fact.subject.name} if fact.subject else fact.names

    def take_caveats(self) -> None:
        names = {*self.names, *([NORM] if notation.has_norm(self.claim) else ())}
        operands = {NORM, EVERYTHING, *operands_of(self.claim.tree)}
        for fact in self.context.origins:
            if fact.subject and fact.subject.name in operands:
                operands.update(operands_of(fact.formula.tree))
        starts = [self.scope.times.get(name, -1) for name in self.own.names]
        for name in sorted({*names, EVERYTHING}):
            for caveat in self.scope.about(name):
                if isinstance(caveat, Caveat):
                    concern = self.concern(caveat, name, name in operands, min(starts, default=-1))
                    if concern is not None:
                        self.context.caveats[caveat] = concern

    def concern(self, caveat: Caveat, name: str, is_operand: bool, start: int) -> Concern | None:
        """What a caveat means for this step. `start` is when its first symbol was introduced."""
        time = self.scope.times[caveat]
        concern = caveat.concern
        if concern in (Concern.UNMODELLED, Concern.UNKNOWN_KIND):
            ranges = (f for f in self.scope.facts_about(name) if f.role in (Role.RANGE, Role.KIND))
            is_overruled = any(
                self.scope.times[f] > time or f.span == caveat.span
                for f in ranges
                if self.scope.is_sure(f)
                and (
                    concern is Concern.UNKNOWN_KIND
                    or (f.role is Role.RANGE and f.span != caveat.span)
                )
            )
            is_far = concern is Concern.UNKNOWN_KIND and not self.scope.is_near(caveat)
            return concern if is_operand and not is_overruled and not is_far else Concern.MENTIONED
        if name == EVERYTHING and time < start:
            return None
        is_distant = not self.scope.is_near(caveat) or name not in {*self.own.names, EVERYTHING}
        return Concern.MENTIONED if concern is Concern.RESTRICTED and is_distant else concern


def decides_reading(fact: Fact) -> bool:
    """Whether it must be heeded even in doubt, because to ignore it would prove too much."""
    return any(words in fact.formula.text for words in ("matrix", "real", r"\times"))
