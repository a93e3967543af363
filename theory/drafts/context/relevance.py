"""Picks, of all that is known where a step stands, what bears on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from theory.drafts.context import notation
from theory.drafts.context.facts import EVERYTHING, NORM, Caveat, Concern, Fact
from theory.drafts.context.scopes import Scope
from theory.drafts.context.stating import CONSTANT, FUNCTION, RANDOM
from theory.drafts.context.symbols import (
    Subject,
    elements_in,
    in_norms,
    name_of,
    operands_of,
    subjects_in,
    symbols_of,
)
from theory.drafts.context.updates import shifted_in, update_in
from theory.drafts.conventions import MATHEMATICAL_CONSTANTS, RANDOM_VARIABLES, is_capital
from theory.drafts.english import descriptions
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Listing, expression, written
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.latex.lexer import Token
from theory.drafts.reading.averages import AVERAGES
from theory.drafts.tasks import Origin, Role

MOST_DEFINITIONS = 8
MOST_HYPOTHESES = 6
MOST_EARLIER = 4
MOST_UPDATES = 2
DEEPEST_DEFINITION = 3
_LONG_SIDE = 12
_VECTOR = re.compile(r"\\in \\mathbb\{R\}\^\{\w\}$|\\text\{ vector \}$")


@dataclass
class Context:
    """`origins` holds the facts, each with how sure it is for this step."""

    origins: dict[Fact, Origin] = field(default_factory=dict)
    caveats: dict[Caveat, Concern] = field(default_factory=dict)
    captured: list[str] = field(default_factory=list)  # Bound here, and hidden in a definition.
    is_complete: bool = True  # Whether no fact that bears on the step had to be left out.
    settled: set[str] = field(default_factory=set)
    is_explained: bool = False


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
            if fact.names & self.own.names:
                self.widen(fact)

    def widen(self, fact: Fact) -> None:
        hidden = {*(fact.subject.parameters if fact.subject else ()), *self.own.bound}
        self.names |= fact.symbols.names - hidden
        self.stems |= {stem for stem in fact.symbols.stems if stem.partition("_")[0] not in hidden}

    def take(self, fact: Fact) -> None:
        is_sure = self.scope.is_sure(fact)
        if not fact.is_general and not fact.symbols.indices <= self.own.names:
            is_sure = False
        origins = self.context.origins
        same = [other for other in origins if other.formula.key == fact.formula.key]
        if not same or (is_sure and origins[same[0]] is Origin.DOUBTFUL):
            origins[fact] = fact.origin if is_sure else Origin.DOUBTFUL

    def facts(self, *roles: Role) -> list[Fact]:
        """Those that speak of a wanted symbol and are not yet taken, the latest first."""
        found = {
            fact: None
            for name in sorted(self.names - self.shadowed)
            for fact in self.scope.facts_about(name)
            if fact.role in roles and fact not in self.context.origins
        }
        return sorted(found, key=lambda fact: -self.scope.times[fact])

    def overlap(self, fact: Fact) -> float:
        """The share of the fact's symbols that are wanted. For this, x₁ is an xᵢ."""
        families = {stem.partition("_")[0] + "_" for stem in self.stems if "_" in stem}
        stems = [stem for stem in fact.symbols.stems if stem.partition("_")[0] in fact.names]
        stems = [stem for stem in stems if stem not in MATHEMATICAL_CONSTANTS] or stems
        wanted = sum(
            stem in self.stems or stem in self.own.bound or stem.rstrip("0123456789") in families
            for stem in stems
        )
        return wanted / max(1, len(stems))

    def take_definitions(self) -> None:
        for _ in range(DEEPEST_DEFINITION):
            wanted = self.stems - self.shadowed
            wanted |= {self.family_of(stem) for stem in wanted}
            for fact in self.facts(Role.DEFINITION):
                subject = fact.subject
                if subject and subject.stem in wanted and not self.is_outdated(fact, subject):
                    self.take_definition(fact, subject)

    def family_of(self, stem: str) -> str:
        """rₜ for r₁, unless that has a definition of its own."""
        name = stem.partition("_")[0]
        is_defined = any(f.subject and f.subject.stem == stem for f in self.scope.facts_about(name))
        return f"{name}_" if stem.partition("_")[2].isdigit() and not is_defined else stem

    def is_outdated(self, definition: Fact, subject: Subject) -> bool:
        """Whether it is from further back, and its symbol has been described afresh since."""
        scope = self.scope
        if scope.times[definition] > scope.horizon or scope.is_sure(definition):
            return False
        facts = scope.facts_about(subject.name)
        described = (fact for fact in facts if fact.role in (Role.KIND, Role.RANGE))
        return any(scope.is_sure(f) and scope.times[f] > scope.horizon for f in described)

    def take_definition(self, fact: Fact, subject: Subject) -> None:
        free = fact.symbols.names - {subject.name, *subject.parameters}
        taken = sum(other.role is Role.DEFINITION for other in self.context.origins)
        # Under a sum over t, what was defined through t changes with it, unseen.
        hidden = free & self.own.bound - fact.symbols.indices - elements_in(fact.formula.tree)
        if hidden and self.scope.is_sure(fact) and subject.name in self.own.names:
            self.context.captured += sorted(hidden)
        if free & self.own.bound or taken >= MOST_DEFINITIONS or _is_collection(fact):
            self.context.is_complete = False
        else:
            for own in self.for_other_variables(fact, subject) or [fact]:
                self.take(own)
                self.widen(own)

    def for_other_variables(self, fact: Fact, subject: Subject) -> list[Fact]:
        """The definition of φ_X through X, for each φ_Z that is wanted in its place."""
        label = subject.parameters[-1] if subject.parameters else ""
        if label not in RANDOM_VARIABLES or fact.formula.texts.count(label) < 2:
            return []
        formulas = [self.claim, *(other.formula for other in self.context.origins)]
        uses = (i for f in formulas for i in f.tree.items() if i.name == subject.name and i.below)
        labels = {written(item.below) for item in uses if item.below} & RANDOM_VARIABLES
        found = []
        for other in sorted(labels - fact.formula.names):
            tokens = [Token(other, t.span) if t.text == label else t for t in fact.formula.tokens]
            found.append(replace(fact, formula=Formula(tokens)))
        return found

    def take_updates(self) -> None:
        """The latest rule for each sequence of which the step has a later or an earlier member."""
        if update_in(self.claim):
            return  # It may give a new rule.
        formulas = [self.claim]
        for formula in formulas:
            for name in sorted(shifted_in(formula) - self.shadowed):
                for fact in self.scope.updates_of(name)[-1:]:
                    if fact not in self.context.origins and len(formulas) <= MOST_UPDATES:
                        self.context.is_complete = False
                        self.take(fact)
                        self.widen(fact)
                        formulas.append(fact.formula)

    def take_hypotheses(self) -> None:
        found = [fact for fact in self.facts(Role.HYPOTHESIS) if self.overlap(fact)]
        close = [
            fact
            for fact in found
            if self.overlap(fact) >= (0.3 if self.scope.is_sure(fact) else 1)
            and not _is_collection(fact)
            and not self.has_event(fact.formula)
            and (self.scope.is_sure(fact) or not _is_special_case(fact))
        ]
        close.sort(key=lambda fact: (not self.scope.is_sure(fact), -self.overlap(fact)))
        self.take_some(close[:MOST_HYPOTHESES], found)

    def take_memberships(self) -> None:
        """That the step's points lie in a set of which a premise says something."""
        said = [f for f in self.context.origins if f.role is Role.HYPOTHESIS]
        sets = {name for f in said for name in f.formula.names if is_capital(name)}
        for fact in self.facts(Role.HYPOTHESIS):
            signs = [sign.text for r in fact.formula.tree.relations for sign in r.signs]
            is_member = signs == [r"\in"]
            members = {name_of(item) for item in subjects_in(fact.formula.tree)}
            if is_member and fact.formula.names & sets and members <= self.names:
                self.take(fact)
                self.widen(fact)

    def take_earlier(self, is_derived: bool) -> None:
        found = [fact for fact in self.facts(Role.EARLIER) if fact.names & self.own.names]
        latest = [fact for fact in found[:2] if is_derived and self.overlap(fact) >= 0.5]
        quoted = [fact for fact in found if self.quotes(fact) and self.overlap(fact) >= 0.5]
        close = [fact for fact in found if self.overlap(fact) == 1]
        close.sort(key=lambda fact: len(fact.names) > 2)
        close = [fact for fact in dict.fromkeys([*quoted[:2], *close]) if fact not in latest]
        self.take_some([self.generalised(f) for f in (*latest, *close)][:MOST_EARLIER], found)
        if latest:
            self.take_definitions()

    def quotes(self, fact: Fact) -> bool:
        """Whether most of the fact, or a side of some length, stands in the step as it is."""
        if len(fact.formula.text) >= 2 * _LONG_SIDE and fact.formula.share_in(self.claim) >= 0.75:
            return True
        sides = (side for relation in fact.formula.tree.relations[:1] for side in relation.sides)
        texts = (written(expression(side)) for side in sides)
        return any(len(text) >= _LONG_SIDE and text in self.claim.key for text in texts)

    def has_event(self, formula: Formula) -> bool:
        """Whether the step speaks of its probability, and so does not suppose it."""
        has_probability = any(item.text == r"\P" for item in self.claim.tree.items())
        return has_probability and formula.key in self.claim.key

    def generalised(self, fact: Fact) -> Fact:
        """An earlier claim in one case or about one f, as a step on all cases or all f needs it."""
        if fact.case is not None and self.has_event(fact.case):
            return replace(fact, formula=Formula.of(fact.case, r" \implies ", fact.formula))
        for item in self.claim.tree.items():
            among = item.below.relation if item.kind == "OPERATOR" and item.below else None
            if item.below and among and [sign.text for sign in among.signs] == [r"\in"]:
                names = {name_of(subject) for subject in subjects_in(item.below)}
                if names and names <= fact.names:
                    formula = Formula.of(
                        fact.formula, rf" \text{{ for all }} {written(item.below)}"
                    )
                    return replace(fact, formula=formula)
        return fact

    def take_some(self, chosen: Sequence[Fact], found: Sequence[Fact]) -> None:
        self.context.is_complete &= len(chosen) == len(found)
        for fact in chosen:
            self.take(fact)
            self.widen(fact)

    def take_ranges(self) -> None:
        formulas = [self.claim, *(fact.formula for fact in self.context.origins)]
        has_average = any(item.text in AVERAGES for f in formulas for item in f.tree.items())
        found = self.facts(Role.KIND, Role.RANGE)
        random = {name for f in found if f.formula.text.endswith(RANDOM) for name in f.names}
        random |= {fact.subject.name for fact in self.context.origins if fact.subject}
        for fact in found:
            text = fact.formula.text
            is_idle = text.endswith((RANDOM, CONSTANT)) and not has_average
            is_overruled = text.endswith(CONSTANT) and fact.names & random
            is_passing = text.endswith(FUNCTION) or _is_special_case(fact)
            if decides_reading(fact):
                self.context.origins[fact] = Origin.PROSE
            elif is_idle or is_overruled or (is_passing and not self.scope.is_sure(fact)):
                continue
            elif self.overlap(fact) == 1 or (fact.role is Role.KIND and self.scope.is_sure(fact)):
                self.take(fact)

    def spread_matrices(self) -> None:
        """What is defined through a matrix may be one, even where the definition is not used."""
        facts = list(self.context.origins)
        kinds = [
            fact for fact in facts if decides_reading(fact) and "real" not in fact.formula.text
        ]
        matrices = {name for fact in kinds for name in fact.names}
        vectors = {
            name for fact in facts if _VECTOR.search(fact.formula.key) for name in fact.names
        }
        for fact in sorted(facts, key=lambda fact: self.scope.times.get(fact, 0)):
            tree = fact.formula.tree
            operands = set(operands_of(tree)) - set(in_norms(tree))
            transposed = {name_of(item) for item in tree.items() if TRANSPOSED in item.marks}
            may_be_matrix = transposed <= matrices and not _ends_in_vectors(tree, vectors)
            if fact.subject and operands & matrices and may_be_matrix:
                matrices.add(fact.subject.name)
                formula = Formula.of(fact.subject.name, r" \text{ matrix}")
                self.context.origins[Fact(formula, Role.KIND, Origin.PROSE, fact.span)] = (
                    Origin.PROSE
                )

    def note_ranges(self) -> None:
        unexplained = set(self.own.names - self.own.indices - self.own.limits)
        explained = set(MATHEMATICAL_CONSTANTS)
        for fact, origin in self.context.origins.items():
            unexplained |= fact.names if fact.subject else set()
            if origin is not Origin.DOUBTFUL and not fact.formula.text.endswith(CONSTANT):
                own = {fact.subject.name} if fact.subject else fact.names
                explained |= {*own, *fact.symbols.limits}
                if fact.role in (Role.RANGE, Role.DEFINITION):
                    self.context.settled |= own
        self.context.is_explained = unexplained <= explained

    def take_caveats(self) -> None:
        names = {*self.names, *([NORM] if notation.has_euclidean_norm(self.claim) else ())}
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

    def spread_unboundedness(self) -> None:
        caveats = self.context.caveats
        facts = sorted(self.context.origins, key=lambda fact: self.scope.times.get(fact, 0))
        for fact in facts:
            sources = [
                c for c in caveats if c.concern is Concern.UNBOUNDED and c.names & fact.names
            ]
            if fact.subject and sources:
                caveat = replace(sources[0], names=frozenset([fact.subject.name]))
                caveats[caveat] = Concern.UNBOUNDED

    def concern(self, caveat: Caveat, name: str, is_operand: bool, start: int) -> Concern | None:
        """What a caveat means for this step. `start` is when its first symbol was introduced."""
        concern = caveat.concern
        if concern in (Concern.UNMODELLED, Concern.UNKNOWN_KIND):
            return concern if is_operand and self.kind_stands(caveat, name) else Concern.MENTIONED
        if name == EVERYTHING and self.scope.times[caveat] < start:
            return None
        is_own = name in self.own.names - self.own.indices or name == EVERYTHING
        if concern is Concern.RESTRICTED and not (is_own and self.scope.is_near(caveat)):
            return Concern.MENTIONED
        return concern

    def kind_stands(self, caveat: Caveat, name: str) -> bool:
        """Whether nothing has shown since that the symbol is a number after all."""
        scope = self.scope
        facts = [fact for fact in scope.facts_about(name) if fact.role in (Role.RANGE, Role.KIND)]
        if caveat.concern is Concern.UNKNOWN_KIND:
            return scope.is_near(caveat) and not facts
        later = (f for f in facts if scope.times[f] > scope.times[caveat] and f.span != caveat.span)
        is_overruled = any(fact.role is Role.RANGE and scope.is_sure(fact) for fact in later)
        is_in_section = caveat.is_standing or scope.times[caveat] > scope.far_horizon
        is_set = descriptions.SET.search(caveat.words) is not None
        return not is_overruled and (scope.is_near(caveat) if is_set else is_in_section)


def _ends_in_vectors(definition: Listing, vectors: set[str]) -> bool:
    """Whether a term of its right side is a product such as A⁻¹b."""
    terms = [term for relation in definition.relations for term in relation.sides[-1]]
    return any(term.items[-1].is_plain and term.items[-1].name in vectors for term in terms)


def _is_special_case(fact: Fact) -> bool:
    """Whether it is like b − a = 1, which is seldom meant to outlast its case."""
    return re.fullmatch(r".* = \d+", fact.formula.key) is not None and not fact.symbols.bound


def _is_collection(fact: Fact) -> bool:
    """Whether it spells out a set or a tuple, of which the prover makes nothing."""
    texts = fact.formula.texts
    has_dots = any(item.kind == "DOTS" for item in fact.formula.tree.items())
    is_listed = r"\in" in texts[:6] and ":" not in texts
    return not is_listed and ((has_dots and "," in texts) or texts[-1] == r"\}")


def decides_reading(fact: Fact) -> bool:
    """Whether it must be heeded even in doubt, because to ignore it would prove too much."""
    words = ("matrix", "real", r"\times")
    return fact.role is Role.KIND and any(word in fact.formula.text for word in words)
