"""Follows one sentence: adds what it supposes to its scope, and makes claims of what it asserts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from theory.drafts import conventions
from theory.drafts.context import notation, occasions, stating
from theory.drafts.context.claims import Claim, annotations_of
from theory.drafts.context.corollaries import corollaries
from theory.drafts.context.facts import EVERYTHING, Caveat, Concern, Fact, Link
from theory.drafts.context.levels import level_of
from theory.drafts.context.planning import (
    Planner,
    Setting,
    add_definition,
    is_circular,
    unread_display,
)
from theory.drafts.context.scopes import Entry, Scope
from theory.drafts.context.sentences import Gist, Mention
from theory.drafts.context.symbols import symbols_of
from theory.drafts.context.updates import update_in
from theory.drafts.document.blocks import Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english import cues
from theory.drafts.english.cues import Mood
from theory.drafts.english.descriptions import Nature
from theory.drafts.english.theorems import published_in
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.tasks import Origin, Role

_CLAIMING = (Mood.ASSERT, Mood.REASON, Mood.NEUTRAL)
_FOR_ONE_SENTENCE = (Mood.QUANTIFY, Mood.IF, Mood.SUBSTITUTE)
_SUPPOSING = (Mood.SUPPOSE, Mood.IF)
_DEFINING = (Mood.DEFINE, Mood.INTRODUCE, Mood.SUBSTITUTE, Mood.QUALIFY)
_STANCES = {
    Mood.EXIST: "the text says that it holds for some values",
    Mood.MENTION: "the text sets it as a goal, or only names it",
}


@dataclass
class Passage:
    """Where a sentence stands, and what it leaves to those after it."""

    scope: Scope
    base: str
    cite: Callable[[Sequence[str], Math], list[Fact]]
    stance: str = ""  # Why nothing here is asserted, if there is a reason.
    claims: list[Claim] = field(default_factory=list)
    planned: dict[Link, Claim] = field(default_factory=dict)
    passing: list[Entry] = field(default_factory=list)  # What held for one sentence.
    lapsing: list[Entry] = field(default_factory=list)  # What ends with its paragraph.
    supposed: list[Entry] = field(default_factory=list)  # What a turn in the argument leaves.


class Prose:
    def __init__(self, sentence: Sentence, gist: Gist, passage: Passage) -> None:
        self.sentence = sentence
        self.gist = gist
        self.passage = passage
        self.scope = passage.scope
        self.unsettling = cues.UNSETTLING.search(sentence.text)
        self.is_standing = cues.STANDING.search(sentence.text) is not None
        self.start = len(self.scope.own)
        self.own: list[Entry] = []  # What ends with the sentence.
        self.caveats: list[Caveat] = []
        self.indices: set[str] = set()  # Those that its formulas have used so far.
        self.cases: list[Entry] = []  # What the present "if" supposes.
        self.universal: list[Mention] = []  # Of a "for all" that leads.

    def follow(self) -> None:
        mentions = [m for mention in self.gist.mentions for m in (mention, *mention.trailing)]
        for entry in notation.notation_entries(self.sentence, mentions):
            self.scope.add(entry)
        self.note_unknown_words(mentions)
        previous = Mood.NEUTRAL
        for mention in self.gist.mentions:
            if mention.mood is Mood.IF and previous is not Mood.IF:
                self.scope.end(self.cases)
            previous = mention.mood
            self.follow_mention(mention)
        facts = [entry for entry in self.scope.own[self.start :] if isinstance(entry, Fact)]
        for corollary in [c for fact in facts for c in corollaries(fact, self.scope)]:
            self.scope.add(corollary)
        self.scope.end(self.own)

    def note_unknown_words(self, mentions: Sequence[Mention]) -> None:
        sentence = self.sentence
        restricting = cues.RESTRICTING.search(sentence.text) or self.unsettling
        is_wordy = self.gist.supposes and not any(m.is_relation or m.traits for m in mentions)
        is_wordy |= bool(self.gist.unknown and cues.PRONOUN.search(sentence.text))
        if self.gist.unknown or restricting or is_wordy:
            names = frozenset([EVERYTHING]).union(*(mention.math.names for mention in mentions))
            self.caveats.append(Caveat(names, Concern.MENTIONED, sentence.span))
        if restricting or is_wordy:
            self.caveats.append(Caveat(frozenset([EVERYTHING]), Concern.RESTRICTED, sentence.span))
            is_case = is_wordy or cues.TURNING.match(sentence.text)
            (self.passage.supposed if is_case else self.own).append(self.caveats[-1])
        self.renew_caveats()

    def renew_caveats(self) -> None:
        """The words of a sentence bear on the symbols that it introduces, wherever they stand."""
        for caveat in self.caveats:
            self.scope.add(caveat)

    def follow_mention(self, mention: Mention) -> None:
        is_claim = mention.is_relation and mention.mood in _CLAIMING
        own = [m for m in mention.trailing if m.mood is Mood.QUANTIFY and _quantifies(m, mention)]
        conditions = [m for m in mention.trailing if m.mood in (Mood.IF, Mood.EXIST)]
        hoisted: list[Entry] = []
        for other in mention.trailing:
            if (is_claim or not mention.math.is_inline) or other not in own:
                start = len(self.scope.own)
                self.follow_mention(other)
                if other.mood in (Mood.QUANTIFY, Mood.IF):
                    hoisted += self.scope.own[start:]
        if mention.mood is Mood.QUANTIFY and mention.is_simple and not mention.trailing:
            self.universal.append(mention)
        if mention.mood is Mood.SUPPOSE:
            own += [other for other in self.universal if _quantifies(other, mention)]
        is_sure = (
            mention.is_plain and mention.math.is_certain and not self.unsettling and not conditions
        )
        is_sure &= all(_is_plain_quantifier(other) for other in own)
        is_sure &= all(other.is_plain for other in mention.trailing if other.mood is Mood.QUANTIFY)
        is_sure &= mention.mood not in (*_CLAIMING, Mood.MENTION, Mood.EXIST)
        self.state(mention, _quantifier(own), Origin.PROSE if is_sure else Origin.DOUBTFUL)
        if self.sentence.block.kind.name != "STATEMENT":
            self.scope.doubt(hoisted)

    def state(self, mention: Mention, quantifier: Formula, origin: Origin) -> None:
        math = mention.math
        start = len(self.scope.own)
        if mention.mood in (Mood.INTRODUCE, Mood.QUANTIFY, Mood.EXIST) and mention.is_simple:
            self.introduce(mention)
            self.renew_caveats()
        elif mention.mood is Mood.SUPPOSE and mention.is_simple and origin is Origin.PROSE:
            subjects = stating.subjects_of(math)
            self.note_constants(mention, [m for m in subjects if not any(self.known_of(m.name))])
        maps = stating.typed_maps(math, origin) if math.is_inline else None
        if maps is not None and mention.mood in (Mood.INTRODUCE, Mood.QUANTIFY, *_SUPPOSING):
            for member in stating.members_of(math.formula.tree.split(":")[0]):
                self.scope.introduce(member.name, is_complete=False)
        self.end_namesakes(mention)
        self.doubt_examples(mention)
        for entry in stating.described(mention, origin):
            self.scope.add(entry)
        if math.fault is not None and not math.is_inline:
            self.passage.claims.append(unread_display(math))
        for entry in maps or ():
            self.scope.add(entry)
        for chain in _chains(math) if maps is None else ():
            self.state_chain(mention, chain, quantifier, origin)
        for fact in stating.vc_dimension(math, origin) if math.is_inline else ():
            self.scope.add(fact)
        self.indices.update(*(symbols_of(formula).indices for formula in math.formulas()))
        made = [entry for entry in self.scope.own[start:] if entry not in self.caveats]
        self.mark(mention, made, bool(quantifier.tokens))

    def end_namesakes(self, mention: Mention) -> None:
        """After "denote by p the ...", a definition of p from further back is of another p."""
        scope = self.scope
        is_named = mention.is_bare and mention.mood is Mood.DEFINE
        if is_named and cues.NAMING.search(self.sentence.text):
            for member in stating.subjects_of(mention.math):
                definitions = scope.definitions_of(member.name)
                if definitions and scope.times[definitions[-1]] <= scope.horizon:
                    scope.introduce(member.name, is_complete=False)

    def doubt_examples(self, mention: Mention) -> None:
        """A symbol that stood for x³ or 3 may be general again, once it is described afresh."""
        has_words = mention.traits or mention.unknown or not mention.is_plain
        is_described = mention.is_bare and (has_words or mention.mood is Mood.SUBSTITUTE)
        is_supposed = mention.is_simple and mention.mood in _SUPPOSING
        if mention.mood is Mood.REASON or not (is_described or is_supposed):
            return
        place = self.sentence.place_of(mention.math)
        if cues.DEFINITE.search(self.sentence.text[max(0, place - 40) : place]):
            return
        for member in stating.subjects_of(mention.math):
            for fact in self.scope.definitions_of(member.name):
                if len(fact.names) == 1 and fact not in self.scope.own[self.start :]:
                    self.scope.doubt([fact])
                    self.scope.add(Caveat(fact.names, Concern.RESTRICTED, mention.math.span))

    def introduce(self, mention: Mention) -> None:
        math = mention.math
        natures = {trait.description.nature for trait in mention.traits}
        is_range = bool(math.claims) and all(chain.is_range for chain in math.claims)
        is_complete = bool(natures - {Nature.ANY, Nature.RANDOM}) or (
            is_range and r"\in" in math.formula.texts
        )
        for member in stating.subjects_of(math):
            if mention.mood is not Mood.QUANTIFY or not mention.is_bare or natures:
                self.scope.introduce(member.name, is_complete and "_" not in member.text)
            self.scope.particular[member.name] = (
                mention.mood is not Mood.QUANTIFY and member.name not in self.indices
            )
        self.note_constants(mention, stating.subjects_of(math))

    def known_of(self, name: str) -> Iterator[Entry]:
        """What earlier sentences have said of a symbol."""
        return (entry for entry in self.scope.about(name) if entry not in self.caveats)

    def note_constants(self, mention: Mention, members: Sequence[stating.Member]) -> None:
        """A parameter that comes with its range is not random, unless words may say that it is."""
        chains = mention.math.claims
        is_value = any(sign.text == "=" for chain in chains for sign in chain.signs[:1])
        if is_value or not chains or not all(chain.is_range for chain in chains):
            return
        origin = Origin.DOUBTFUL if mention.unknown else Origin.PROSE
        for member in members:
            if conventions.is_parameter(member.text):
                formula = Formula.of(member.text, stating.CONSTANT)
                self.scope.add(Fact(formula, Role.KIND, origin, mention.math.span))

    def state_chain(
        self, mention: Mention, chain: Chain, quantifier: Formula, origin: Origin
    ) -> None:
        math = mention.math
        is_claim = mention.mood in _CLAIMING
        if math.is_inline and is_claim and _is_a_setting(chain):
            self.scope.add(Caveat(math.names, Concern.MENTIONED, math.span))
            return
        setting = self.setting(mention, origin)
        planner = Planner(math, setting)
        is_defined = False
        if not math.is_inline or (is_claim and self.is_worth_checking(mention, chain, setting)):
            claims = list(planner.claims(chain))
            self.passage.claims += claims
            is_defined = _is_defined(chain, self.scope)
        elif chain.signs:
            is_defined = self.define(mention, chain, origin)
        self.note_update(chain, planner)
        if not chain.signs or (is_defined and len(chain.signs) == 1) or chain.doubt:
            return
        is_step = all(sign.text in STEP_SIGNS for sign in chain.signs)
        if mention.mood is Mood.MENTION or annotations_of(math).level:
            self.scope.add(Caveat(math.names, Concern.MENTIONED, math.span))
        elif is_defined or (is_claim and is_step and not chain.is_range):
            cases = [e for e in self.cases if isinstance(e, Fact) and e.role is Role.HYPOTHESIS]
            planner.remember(chain, quantifier, cases[0].formula if len(cases) == 1 else None)
        else:
            self.suppose(math, chain, planner, quantifier, origin)

    def note_update(self, chain: Chain, planner: Planner) -> None:
        is_in_proof = any(block.kind is Kind.PROOF for block in self.sentence.block.outwards())
        if chain.signs and not is_in_proof and not chain.doubt and not self.unsettling:
            link = planner.spelled(chain.link(0))
            if (formula := update_in(link)) is not None:
                self.scope.add(Fact(formula, Role.UPDATE, Origin.DOUBTFUL, link.span))

    def suppose(
        self, math: Math, chain: Chain, planner: Planner, quantifier: Formula, origin: Origin
    ) -> None:
        universal = [Formula(c.tokens) for c in chain.conditions if c.is_universal or c.after]
        if universal and not quantifier.tokens:
            quantifier = Formula.of(r" \text{ for all } ", *_with_commas(universal))
        elif chain.conditions:
            origin = Origin.DOUBTFUL
        formula = math.formula if _is_sandwich(math) else chain.formula
        for entry in stating.supposed(planner.spelled(formula), quantifier, origin, formula.span):
            self.scope.add(entry)

    def define(self, mention: Mention, chain: Chain, origin: Origin) -> bool:
        """Whether an inline equation is a definition, which is then added to the scope."""
        link = notation.respelled(chain.link(0), self.scope, self.passage.base)
        may_define = mention.mood in (*_DEFINING, *_CLAIMING, Mood.SUPPOSE, Mood.QUANTIFY)
        may_define |= mention.mood is Mood.MENTION and self.sentence.block.kind is Kind.STATEMENT
        found = stating.definition_in(link, may_define and "dots" not in chain.formula.text)
        if found is None or is_circular(found[0].stem, found[1], self.scope):
            return False
        is_outright = (
            chain.signs[0].text != "=" and not self.unsettling and mention.mood in _CLAIMING
        )
        origin = Origin.PROSE if is_outright else origin
        fact = Fact(found[1], Role.DEFINITION, origin, link.span, found[0], steps=[(id(chain), 0)])
        add_definition(fact, self.scope)
        return True

    def is_worth_checking(self, mention: Mention, chain: Chain, setting: Setting) -> bool:
        """Whether an inline relation is asserted, and says more than what a new symbol is."""
        if setting.stance or chain.is_range or not chain.signs or chain.formula.error:
            return False
        if not all(sign.text in STEP_SIGNS for sign in chain.signs) or not all(chain.sides):
            return False
        if [sign.text for sign in chain.signs] == ["="] and not mention.is_plain:
            return False  # As in "it has diameter |C| = 2C", it says what the words name.
        found = stating.definition_in(chain.link(0), True)
        is_new = found is not None and not self.scope.definitions_of(found[0].name)
        is_main = self.sentence.block.kind is Kind.STATEMENT or len(chain.signs) > 1
        return (mention.mood is not Mood.NEUTRAL or is_main) and not (
            is_new and len(chain.signs) == 1
        )

    def setting(self, mention: Mention, origin: Origin) -> Setting:
        math = mention.math
        references = [*self.sentence.references, *math.references]
        labels = [label for reference in references for label in reference.labels]
        notes = annotations_of(math)
        wanted = notes.labels if notes.is_closed else [*notes.labels, *labels]
        is_outright = mention.mood in _CLAIMING and math.is_certain and not self.unsettling
        block = self.sentence.block
        title = block.heading.text if block.heading and block.kind is Kind.STATEMENT else ""
        return Setting(
            self.scope,
            self.passage.base,
            self.passage.planned,
            stance=self.stance(mention),
            defines=mention.mood in _DEFINING,
            is_sure=origin is not Origin.DOUBTFUL or is_outright,
            is_hedged=self.is_hedged(mention),
            is_derived=cues.DERIVING.search(self.sentence.text) is not None,
            cited=self.passage.cite(wanted, math),
            level=level_of(self.sentence, self.gist, mention),
            named=published_in(" ".join([self.sentence.text, math.span.text, *labels, title])),
        )

    def is_hedged(self, mention: Mention) -> bool:
        """Whether the words name a goal or a case, and yet a displayed chain may work it out."""
        text = self.sentence.text
        if self.passage.stance or mention.math.is_inline or not mention.math.is_certain:
            return False
        if cues.DENYING.search(text) or cues.APPROXIMATE.search(text) or text.endswith("?"):
            return False
        is_open = mention.mood is Mood.MENTION or (self.unsettling and mention.mood in _CLAIMING)
        if mention.mood is Mood.EXIST:
            return True
        return bool(is_open) and all(other.mood is not Mood.EXIST for other in mention.trailing)

    def stance(self, mention: Mention) -> str:
        words = self.unsettling or cues.APPROXIMATE.search(self.sentence.text)
        if self.passage.stance or words:
            return self.passage.stance or f"its sentence says “{words and words[0]}”"
        if any(other.mood is Mood.EXIST for other in mention.trailing):
            return _STANCES[Mood.EXIST]
        if not mention.math.is_certain:
            return "TeX may not set it"
        if self.sentence.text.endswith("?"):
            return "the text asks whether it holds"
        return (
            "" if mention.mood in _CLAIMING else _STANCES.get(mention.mood, "the text supposes it")
        )

    def note_values_in_a_case(self, definitions: Sequence[Fact]) -> None:
        """What follows an "if" need not hold after it, least of all for a symbol that is known."""
        new = self.scope.own[self.start :]
        self.passage.passing += definitions
        for fact in definitions:
            assert fact.subject is not None
            if any(known not in new for known in self.scope.facts_about(fact.subject.name)):
                self.own.append(fact)
                self.scope.add(Caveat(frozenset(fact.names), Concern.RESTRICTED, fact.span))

    def mark(self, mention: Mention, entries: Sequence[Entry], is_quantified: bool) -> None:
        """Note how long each entry holds, and for which indices."""
        for entry in entries:
            entry.is_standing = self.is_standing
            if isinstance(entry, Fact) and not is_quantified:
                has_one_value = any(self.scope.particular.get(i) for i in entry.symbols.indices)
                entry.is_general = not has_one_value and mention.mood not in (Mood.IF, Mood.EXIST)
        lasting = (Role.EARLIER, Role.UPDATE)
        held = [e for e in entries if not isinstance(e, Fact) or e.role not in lasting]
        if mention.mood in _FOR_ONE_SENTENCE or cues.EXEMPLIFYING.search(self.sentence.text):
            self.passage.passing += held
        if (
            mention.mood not in (Mood.DEFINE, Mood.INTRODUCE, Mood.SUPPOSE)
            and mention.math.is_inline
        ):
            self.own += filter(_is_special_value, held)
        if occasions.is_for_one_paragraph(self.sentence, mention):
            self.passage.lapsing += (e for e in held if isinstance(e, Fact) and e.subject)
        if mention.mood is Mood.IF:
            self.cases += held
        elif self.cases or occasions.is_on_an_event(self.sentence, mention):
            self.note_values_in_a_case([e for e in held if isinstance(e, Fact) and e.subject])
        if mention.mood in _SUPPOSING:
            self.passage.supposed += held


def _is_a_setting(chain: Chain) -> bool:
    """Whether it is like Δn = 20, which gives a value to a name of more than one letter."""
    if [sign.text for sign in chain.signs] != ["="] or chain.formulas[1].names:
        return False
    items = list(chain.formulas[0].tree.items())
    return len(items) == 2 and all(item.kind == "NAME" and item.is_plain for item in items)


def _is_special_value(entry: Entry) -> bool:
    """Whether it is like n = 1, which is seldom meant to last."""
    is_equation = isinstance(entry, Fact) and entry.subject and ":=" not in entry.formula.key
    return bool(is_equation) and len(entry.names) == 1


def _chains(math: Math) -> list[Chain]:
    return math.claims[:1] if _is_sandwich(math) else math.claims


def _is_sandwich(math: Math) -> bool:
    """Whether it is like 0 < a, b < 1."""
    if not math.is_inline or [len(chain.signs) for chain in math.clauses] != [1, 1]:
        return False
    first, second = math.clauses
    rises = {first.signs[0].text, second.signs[0].text} <= {"<", r"\le"}
    return (
        rises
        and first.is_range
        and second.is_range
        and not first.formulas[0].names
        and bool(second.formulas[0].names)
    )


def _is_defined(chain: Chain, scope: Scope) -> bool:
    return any(
        isinstance(e, Fact) and e.subject and e.steps[:1] == [(id(chain), 0)]
        for e in scope.own[-8:]
    )


def _quantifies(quantifier: Mention, host: Mention) -> bool:
    names = {member.name for member in stating.subjects_of(quantifier.math)}
    return quantifier is not host and bool(names & host.math.names)


def _is_plain_quantifier(mention: Mention) -> bool:
    is_real = all(trait.words.startswith("real") for trait in mention.traits)
    is_understood = is_real or mention.with_range != mention.math.formula
    return mention.is_plain and not mention.unknown and is_understood


def _with_commas(formulas: Sequence[Formula]) -> Iterator[Formula | str]:
    for at, formula in enumerate(formulas):
        yield from (", ", formula) if at else (formula,)


def _quantifier(mentions: Sequence[Mention]) -> Formula:
    if not mentions:
        return Formula([])
    return Formula.of(r" \text{ for all } ", *_with_commas([m.with_range for m in mentions]))
