"""Makes a claim of each link of a formula, and keeps what the formula adds to its scope."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from theory.drafts.context import notation
from theory.drafts.context.claims import (
    Annotations,
    Claim,
    annotations_of,
    conditions_of,
    ends_of,
    fault_of,
    probability_frame,
)
from theory.drafts.context.facts import EVERYTHING, Caveat, Concern, Fact, Link
from theory.drafts.context.levels import Level
from theory.drafts.context.relevance import Context, Relevance, decides_reading
from theory.drafts.context.scopes import Scope
from theory.drafts.context.stating import definition_in
from theory.drafts.context.symbols import in_norms, name_of, operands_of, subjects_in, symbols_of
from theory.drafts.conventions import is_decorated, letter_of
from theory.drafts.document.mathematics import Math
from theory.drafts.formulas.chains import Chain, Condition
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.logarithms import LOGARITHM
from theory.drafts.formulas.tidy import Fault, is_relation
from theory.drafts.reading.symbols import Symbols
from theory.drafts.tasks import Aim, Origin, Premise, Role, Task
from theory.printing.plain import plain

_ROUNDED = re.compile(r"\d\.\d\d")


@dataclass
class Setting:
    """What the sentence round a formula says of it."""

    scope: Scope
    base: str  # Of logarithms.
    planned: dict[Link, Claim]
    stance: str = ""
    defines: bool = False  # Whether an equation in it is meant as a definition.
    is_sure: bool = True  # Whether such a definition is.
    is_derived: bool = False
    is_hedged: bool = False  # Whether the stance leaves the later links of a chain asserted.
    cited: list[Fact] = field(default_factory=list)
    named: Sequence[str] = ()  # The known theorems.
    level: Level | None = None


def unread_display(math: Math) -> Claim:
    assert math.fault is not None
    signs = [token.span for token in math.tokens if is_relation(token)]
    formula = Formula(token for token in math.tokens if " " not in token.text[1:-1])
    span = signs[0] if signs else math.span
    return Claim(formula=formula, span=span, math=math, link=(id(math), 0), task=math.fault)


class Planner:
    def __init__(self, math: Math, setting: Setting) -> None:
        self.math = math
        self.setting = setting
        self.scope = setting.scope
        self.annotations = annotations_of(math)

    def spelled(self, formula: Formula) -> Formula:
        return notation.respelled(formula, self.scope, self.setting.base)

    def claims(self, chain: Chain) -> Iterator[Claim]:
        symbols = Symbols()
        for side in chain.formulas:
            symbols.survey(side.tree)
        self.scope.note_uses(symbols)
        if not chain.signs:
            task: Task | Fault = Task(chain.formula, Aim.CLOSED)
            link = (id(chain), 0)
            yield Claim(
                formula=chain.formula, span=self.math.span, math=self.math, link=link, task=task
            )
        for at, sign in enumerate(chain.signs):
            formula = self.spelled(chain.link(at))
            task = fault_of(self.math, chain, at) or Task(formula, Aim.READ)
            span = sign.nodes[0].span
            claim = Claim(
                formula=formula, span=span, math=self.math, link=(id(chain), at), task=task
            )
            if isinstance(task, Task):
                if self.define(chain, at, formula):
                    numbers = self.scope.used_only_as("number", formula.names)
                    claim.task = Task(formula, Aim.READ, numbers=numbers)
                else:
                    restated = self.restated(chain, formula)
                    self.complete(claim, chain, at)
                    self.scope.doubt(restated)
            self.setting.planned[claim.link] = claim
            yield claim

    def define(self, chain: Chain, at: int, link: Formula) -> bool:
        """Whether the link is a definition, which is then added to the scope."""
        notes = self.annotations
        may_be_plain = at == 0 and not notes.is_closed and not notes.is_prepared
        if (found := definition_in(link, may_be_plain)) is None:
            return False
        subject, formula = found
        old = [f for f in self.scope.definitions_of(subject.name) if f.subject.stem == subject.stem]  # type: ignore[union-attr]
        is_outright = chain.signs[at].text != "=" or self.setting.defines
        if not is_outright and any(f.formula.key == formula.key for f in old):
            return True  # It repeats what the text has said.
        is_new = not old and all(
            subject.stem not in f.symbols.stems
            for f in self.scope.facts_about(subject.name)
            if f.role in (Role.EARLIER, Role.HYPOTHESIS)
        )
        if not (is_outright or is_new) or is_circular(subject.stem, formula, self.scope):
            return False
        is_sure = is_outright and self.setting.is_sure and not chain.doubt
        origin = Origin.PROSE if is_sure else Origin.DOUBTFUL
        fact = Fact(formula, Role.DEFINITION, origin, link.span, subject, steps=[(id(chain), at)])
        add_definition(fact, self.scope)
        if chain.doubt or not all(condition.is_universal for condition in chain.conditions):
            self.scope.end([fact])
            self.scope.add(Caveat(frozenset([subject.name]), Concern.RESTRICTED, link.span))
        return True

    def restated(self, chain: Chain, link: Formula) -> list[Fact]:
        """The definitions that an equation may replace, if it does not just follow from them."""
        found = definition_in(link, is_meant=len(chain.signs) == 1 and not self.setting.is_derived)
        old = self.scope.definitions_of(found[0].name) if found else []
        old = [fact for fact in old if found and fact.subject == found[0]]
        if found and old:
            self.scope.add(Caveat(frozenset([found[0].name]), Concern.RESTRICTED, link.span))
        return old

    def complete(self, claim: Claim, chain: Chain, at: int) -> None:
        notes = self.annotations
        conditions = conditions_of(chain, at)
        # A quantifier makes a symbol its own, whatever that was defined as.
        shadowed = {
            name_of(item)
            for condition in conditions
            if condition.is_universal or condition.after
            for item in subjects_in(Formula(condition.tokens).tree)
        }
        if notes.level and chain.signs[at].text not in (":=", "=:"):
            frame, conditions = probability_frame(claim.formula, conditions, notes.level.formula)
            claim.formula = Formula.of(frame[0], claim.formula, frame[1])
        own = [
            Fact(formula, Role.HYPOTHESIS, Origin.DISPLAY, formula.span)
            for formula in (self.spelled(Formula(condition.tokens)) for condition in conditions)
        ]
        context = self.context(claim.formula, [*notes.facts, *own], shadowed, at == 0)
        claim.facts = list(context.origins)
        claim.caveats = context.caveats
        claim.stance = self.stance(claim.formula, chain, at)
        claim.hazard = self.hazard(claim, chain, context)
        claim.also_sure = self.also_sure(claim.facts)
        claim.lasting = set(filter(self.is_lasting, claim.facts))
        if chain.signs[at].text == "=":
            doubted = {name for c in claim.concerning(Concern.UNKNOWN_KIND) for name in c.names}
            doubted -= {name for fact in notes.facts for name in fact.names}
            numbers = set(operands_of(claim.formula.tree)) - set(in_norms(claim.formula.tree))
            claim.maybe_not_numbers = sorted(doubted & numbers)
        claim.is_explained = context.is_explained
        if self.setting.is_hedged:
            claim.caveats[Caveat(frozenset(), Concern.RESTRICTED, claim.span)] = Concern.RESTRICTED
        if (chain.leans or "intertext" in self.math.span.text) and not notes.is_closed:
            claim.caveats[Caveat(frozenset(), Concern.MENTIONED, claim.span)] = Concern.MENTIONED
        sides = enumerate(chain.formulas)
        claim.task = Task(
            claim.formula,
            _aim(notes, claim.formula),
            tuple(
                Premise(fact.formula, fact.role, origin) for fact, origin in context.origins.items()
            ),
            by=tuple(notes.theorems),
            named=tuple(self.setting.named),
            frame=self.frame(claim.formula, conditions) if at == 0 and not notes.level else (),
            seeks_slip=not claim.stance and not claim.hazard,
            may_be_certain=not (claim.stance or claim.caveats) and context.is_complete,
            is_derived=self.setting.is_derived and at == 0,
            settled=tuple(sorted(context.settled)),
            beside=tuple(
                self.spelled(side) for k, side in sides if 0 < min(abs(k - at), abs(k - at - 1)) < 4
            ),
            numbers=self.scope.used_only_as("number", claim.formula.names),
            functions=self.scope.used_only_as("function", claim.formula.names),
        )

    def frame(self, step: Formula, conditions: Sequence[Condition]) -> tuple[str, ...]:
        """What stands round a step that its sentence asserts with some probability."""
        level = self.setting.level
        if level is None or self.annotations.is_closed:
            return ()
        quantifiers = [Condition(list(formula.tokens), 1) for formula in level.quantifiers]
        value = self.spelled(level.value)
        frame, outside = probability_frame(step, [*quantifiers, *conditions], value)
        # "For all n" after the probability asks for more than a bound for each n.
        is_uniform = any(condition.after for condition in outside)
        return () if is_uniform else tuple(part.text for part in frame)

    def is_lasting(self, fact: Fact) -> bool:
        """Whether it is an assumption, or defines a symbol close by or as Z̄ is defined by Z."""
        if fact.subject is None or len(fact.symbols.names) < 2:
            return fact.is_lasting
        name = fact.subject.name
        is_derived = is_decorated(name) and letter_of(name) in fact.names
        return fact.is_lasting or is_derived or self.scope.is_near(fact)

    def also_sure(self, facts: Sequence[Fact]) -> set[Fact]:
        planned = self.setting.planned
        earlier = [planned[link] for fact in facts for link in fact.steps if link in planned]
        theirs = {fact for claim in earlier for fact in (*claim.facts, *claim.also_sure)}
        return {fact for fact in theirs if self.scope.is_sure(fact) and fact.is_general}

    def context(
        self, formula: Formula, given: Sequence[Fact], shadowed: set[str], is_first: bool
    ) -> Context:
        notes = self.annotations
        own_links = {id(chain) for chain in self.math.claims}
        cited = [f for f in self.setting.cited if not any(link[0] in own_links for link in f.steps)]
        # A lemma in letters of its own cannot be used as it stands.
        names = symbols_of(formula).names
        cited = [
            fact
            for fact in cited
            if notes.labels or 2 * len(fact.names & names) >= min(len(fact.names), len(names))
        ]
        relevance = Relevance(formula, self.scope, [*given, *cited])
        if notes.has_nothing:
            return relevance.context
        restated = [definition_in(fact.formula, True) for fact in notes.facts]
        relevance.shadowed = shadowed | {found[0].name for found in restated if found}
        relevance.take_definitions()
        if not notes.is_closed:
            relevance.take_updates()
            relevance.take_hypotheses()
            relevance.take_memberships()
            relevance.take_earlier(self.setting.is_derived and is_first)
        relevance.take_ranges()
        relevance.spread_matrices()
        relevance.note_ranges()
        relevance.take_caveats()
        relevance.spread_unboundedness()
        return _closed(relevance.context, given) if notes.is_closed else relevance.context

    def stance(self, formula: Formula, chain: Chain, at: int) -> str:
        if len({condition.after for condition in chain.conditions if condition.after}) > 1:
            return "its chain states conditions at several places"
        if chain.signs[at].text in (":=", "=:"):
            return "it defines nothing: a definition gives a symbol a meaning that does not use it"
        items = (side.tree.item for side in chain.formulas[at : at + 2])
        if any(item and item.kind == "DOTS" for item in items):
            return "its dots stand for terms that are left out"
        if self.annotations.is_closed or chain.doubt:
            return chain.doubt
        if chain.signs[at].text == "=" and _ROUNDED.search(formula.text):
            return "a number in it may be rounded"
        # What follows a definition in its chain is derived from it.
        setting = self.setting
        return "" if at and (setting.defines or setting.is_hedged) else setting.stance

    def hazard(self, claim: Claim, chain: Chain, context: Context) -> str:
        formula = claim.formula
        if context.captured:
            captured = plain(", ".join(dict.fromkeys(context.captured)))
            return f"a symbol in it was defined through {captured}, which it binds"
        if self.annotations.level and chain.doubt:
            return f"{chain.doubt}, which may belong inside the probability"
        if self.setting.base == "?" and LOGARITHM in formula.texts:
            return "the base of its logarithm is unclear"
        for item in formula.tree.items():
            if notation.may_be_power(item) and notation.is_iterate(item, self.scope):
                return f"a superscript on {plain(item.name)} may be an index or a power"
        for caveat in claim.concerning(Concern.UNMODELLED):
            words = plain(caveat.words) if "\\" in caveat.words else caveat.words
            return f"line {caveat.span.line} says “{words}”, and that is not modelled"
        return ""

    def remember(self, chain: Chain, quantifier: Formula, case: Formula | None) -> None:
        """Keep what a chain claims, for later steps."""
        for fact in earlier_facts(chain, len(chain.signs) - 1, Role.EARLIER):
            formula = Formula.of(self.spelled(fact.formula), quantifier)
            fact = replace(fact, formula=formula, case=case)
            if not fact.names:
                continue
            if not any(
                fact.steps == old.steps
                for name in fact.names
                for old in self.scope.definitions_of(name)
            ):
                self.scope.add(fact)


def earlier_facts(chain: Chain, last: int, role: Role) -> list[Fact]:
    """What a chain says up to a sign: the last link, and the relation of its ends."""
    facts = []
    for first, formula in (
        (last, chain.link(last) if last > 0 else None),
        (0, ends_of(chain, last)),
    ):
        if formula is not None and chain.signs and not formula.error:
            steps = [(id(chain), at) for at in range(first, last + 1)]
            facts.append(Fact(formula, role, Origin.DOUBTFUL, chain.link(last).span, steps=steps))
    return facts


def is_circular(stem: str, definition: Formula, scope: Scope) -> bool:
    """Whether what defines a new symbol is itself defined through that symbol."""
    if any(
        f.subject and f.subject.stem == stem for f in scope.definitions_of(stem.partition("_")[0])
    ):
        return False  # The old definition ends, with all that rests on it.
    waiting = sorted(symbols_of(definition).stems - {stem})
    for other in waiting:
        for fact in scope.definitions_of(other.partition("_")[0]):
            if fact.subject and fact.subject.stem == other:
                waiting += sorted(fact.symbols.stems.difference(waiting))[: 100 - len(waiting)]
    return stem in waiting


def add_definition(fact: Fact, scope: Scope) -> None:
    """A new definition replaces the old one with the same capitals among its arguments."""
    subject = fact.subject
    assert subject is not None
    for old in scope.definitions_of(subject.name):
        assert old.subject is not None
        labels = [[p for p in one.parameters if p.isupper()] for one in (old.subject, subject)]
        if old.subject.stem == subject.stem and labels[0] == labels[1]:
            if fact.origin is Origin.DOUBTFUL and old.origin is not Origin.DOUBTFUL:
                scope.doubt([old])
            else:
                scope.redefine(old)
    scope.add(fact)


def _aim(notes: Annotations, formula: Formula) -> Aim:
    if notes.is_closed:
        return Aim.CLOSED
    is_meant = any(fact.names & formula.names for fact in notes.facts)
    return Aim.PREPARED if notes.is_prepared or is_meant else Aim.UNTOUCHED


def _closed(context: Context, given: Sequence[Fact]) -> Context:
    """Only what the text says of the step's notation."""
    stated = {name for fact in given for name in fact.names}
    context.origins = {
        fact: origin
        for fact, origin in context.origins.items()
        if fact in given
        or fact.role in (Role.DEFINITION, Role.CITED)
        or (fact.role is Role.KIND and decides_reading(fact) and not fact.names & stated)
    }
    context.caveats = {
        caveat: concern
        for caveat, concern in context.caveats.items()
        if concern is Concern.UNMODELLED and not caveat.names & (stated | {EVERYTHING})
    }
    return context
