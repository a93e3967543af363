"""Walks a document, with one scope for each block, and gathers its claims."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from theory.drafts.context import notation
from theory.drafts.context.claims import Claim, annotations_of
from theory.drafts.context.conclusions import concluding_facts
from theory.drafts.context.facts import EVERYTHING, Caveat, Concern, Fact, Link
from theory.drafts.context.planning import add_definition, earlier_facts
from theory.drafts.context.prose import Passage, Prose
from theory.drafts.context.scopes import Entry, Scope
from theory.drafts.context.sentences import gist_of
from theory.drafts.context.stating import IID
from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english import cues, headings
from theory.drafts.english.cues import Mood
from theory.drafts.latex.spans import Notice
from theory.drafts.tasks import Origin, Role, Task

_ASSUMING = ("assumption", "condition", "setting")


@dataclass
class Paper:
    document: Document
    claims: list[Claim] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def paper_of(
    document: Document, seeks_slips: bool = True, checkpoint: Callable[[], object] = lambda: None
) -> Paper:
    """`checkpoint` is called at each sentence, and may raise to end the walk."""
    walker = _Walker(document, checkpoint)
    walker.walk(document.root, Scope(), _logarithm_base(document))
    for claim in walker.paper.claims:
        if not seeks_slips and isinstance(claim.task, Task):
            claim.task = replace(claim.task, seeks_slip=False)
    return walker.paper


def _logarithm_base(document: Document) -> str:
    """That which the text outside its proofs gives, wherever it does so."""
    bases = {
        notation.logarithm_base(sentence)
        for sentence in document.root.sentences()
        if all(block.kind is not Kind.PROOF for block in sentence.block.outwards())
    } - {None}
    return "?" if len(bases) > 1 else next(iter(bases), None) or "e"


class _Walker:
    def __init__(self, document: Document, checkpoint: Callable[[], object]) -> None:
        self.checkpoint = checkpoint
        self.document = document
        self.paper = Paper(document)
        self.planned: dict[Link, Claim] = {}
        self.stated: dict[Block, list[tuple[Entry, bool]]] = {}  # With whether each is sure.
        self.conclusions: dict[Block, list[Claim]] = {}
        self.replaced: dict[Block, list[Entry]] = {}  # What each statement's symbols meant before.
        self.definitions: dict[Math, dict[str, Fact]] = {}  # Those under which each was made.
        self.leads: dict[Block, str] = {}  # The words that lead to each item of a list.

    def walk(self, block: Block, scope: Scope, base: str) -> None:
        passage = Passage(scope, base, lambda labels, math: self.cited(labels, math, scope))
        passage.claims = self.paper.claims
        passage.planned = self.planned
        children = _with_continuations(block.children)
        if block.heading is not None and block.heading.references:
            self.adopt(block.heading, scope)
        if block.kind is Kind.ITEM and block.heading is not None:
            children.insert(0, block.heading)
        stances = _stances(block, children)
        listed = "it stands in a list of conditions" if self.is_condition(block) else ""
        paragraphs = [-1, -1]
        self.leads |= _leads(children)
        for child in children:
            if isinstance(child, Block):
                self.enter(child, scope, passage.base)
                continue
            if child.starts_paragraph:
                scope.end(_cases(passage.passing))
                scope.end(passage.lapsing)
                passage.passing = []
                if block.kind in (Kind.SECTION, Kind.DOCUMENT) and not _lies_in_proof(block):
                    paragraphs.append(scope.now())
                    scope.horizon = max(scope.horizon, paragraphs[-2])
            passage.stance = stances.get(child, listed)
            self.checkpoint()
            self.read_or_note(child, block, passage)
        if not _lies_in_statement(block):
            scope.end(_cases(passage.passing))

    def read_or_note(self, sentence: Sentence, block: Block, passage: Passage) -> None:
        try:
            self.read(sentence, block, passage)
        except Exception as error:  # One sentence's fault must not cost the user the others.
            words = f"fracbound failed on this sentence ({type(error).__name__}); please report it"
            self.paper.notices.append(Notice(sentence.span, words))
            # It may have said what its symbols are, so that no proof about them can be trusted.
            unread = Caveat(frozenset([EVERYTHING]), Concern.UNMODELLED, sentence.span, "something")
            passage.scope.add(unread)

    def read(self, sentence: Sentence, block: Block, passage: Passage) -> None:
        scope = passage.scope
        if cues.REVERSING.search(sentence.text):
            scope.horizon = scope.now()
        if cues.TURNING.match(sentence.text):
            scope.doubt(passage.supposed)
            scope.end(_cases(passage.passing))
        if _lies_in_proof(block):
            passage.base = notation.logarithm_base(sentence) or passage.base
        self.adopt(sentence, scope)
        mood = Mood.SUPPOSE if self.is_supposed(block) else Mood.NEUTRAL
        Prose(sentence, gist_of(sentence, mood), passage).follow()
        for math in sentence.maths:
            if not math.is_inline:
                facts = (fact for name in math.names for fact in scope.definitions_of(name))
                self.definitions[math] = {f.subject.stem: f for f in facts if f.subject}
        if block.kind is not Kind.STATEMENT:
            scope.doubt(passage.passing)

    def is_supposed(self, block: Block) -> bool:
        """Whether it is an assumption, or an item of one or of a list after "suppose that"."""
        if block.kind is not Kind.ITEM or block.parent is None:
            return block.title in _ASSUMING
        lead = self.leads.get(block, "")
        if cues.SUPPOSES_LIST.search(lead):
            return not cues.UNSETTLING.search(lead)
        return self.is_supposed(block.parent) and not cues.ALTERNATIVES.search(lead)

    def is_condition(self, block: Block) -> bool:
        """Whether it is an item that the text neither asserts nor plainly supposes."""
        leads = (self.leads.get(outer, "") for outer in block.outwards())
        return any(map(cues.LISTS_CONDITIONS.search, leads)) and not self.is_supposed(block)

    def enter(self, block: Block, outer: Scope, base: str) -> None:
        scope = Scope(outer)
        is_apart = block.kind is Kind.SECTION and not _lies_in_proof(block)
        if is_apart or block.kind is Kind.STATEMENT or block.proves is not None:
            scope.horizon = outer.horizon if _lies_in_proof(block.parent) else scope.now()
        if is_apart and block.title != "paragraph":
            scope.far_horizon = scope.horizon
        if block.kind is Kind.SECTION and block.heading is not None and block.title == "paragraph":
            self.read(block.heading, block, Passage(scope, base, lambda *_: []))
        scope.end(self.replaced.get(block.proves or block, ()))
        for entry, is_sure in self.stated.get(block.proves or block, ()):
            _inherit(entry, is_sure, scope)
        start = len(scope.own)
        first = len(self.paper.claims)
        self.walk(block, scope, base)
        self.link_conclusions(block, self.paper.claims[first:])
        own = [e for e in dict.fromkeys(scope.own[start:]) if not scope.has_ended(e)]
        if block.kind is Kind.STATEMENT:
            self.stated[block] = _hypotheses(own, scope, block)
            for entry, is_sure in self.stated[block]:
                if isinstance(entry, Fact) and entry.subject is None:
                    entry.is_lasting |= is_sure
            self.replaced[block] = scope.replaced
        if block.kind is not Kind.PROOF:
            _export(block, own, scope, outer, self.is_supposed(block))

    def link_conclusions(self, block: Block, claims: Sequence[Claim]) -> None:
        """Keep the claims of a statement, or give them what these steps of its proof arrive at."""
        if block.kind is Kind.STATEMENT:
            self.conclusions[block] = [
                c for c in claims if isinstance(c.task, Task) and not c.stance
            ]
        for conclusion in self.conclusions.get(block.proves, ()) if block.proves else ():
            conclusion.in_proof = concluding_facts(conclusion, claims) or conclusion.in_proof

    def adopt(self, sentence: Sentence, scope: Scope) -> None:
        """Take on the assumptions that a sentence names."""
        for label in (label for reference in sentence.references for label in reference.labels):
            target = self.document.labelled.get(label)
            if isinstance(target, Math):
                target = self.document.sentence_of[target].block
            blocks = target.outwards() if target else ()
            statement = next((block for block in blocks if block.kind is Kind.STATEMENT), None)
            if statement is not None and statement.title in _ASSUMING:
                is_meant = not cues.UNSETTLING.search(sentence.text)
                for entry, is_sure in self.stated.get(statement, ()):
                    _inherit(entry, is_sure and is_meant, scope)
            elif not isinstance(self.document.labelled.get(label), Math):
                scope.add(Caveat(frozenset([EVERYTHING]), Concern.MENTIONED, sentence.span))
        if any(not reference.labels for reference in sentence.references):
            scope.add(Caveat(frozenset([EVERYTHING]), Concern.MENTIONED, sentence.span))

    def cited(self, labels: Sequence[str], citing: Math, scope: Scope) -> list[Fact]:
        facts = []
        named = annotations_of(citing).labels
        proving = {block.proves for block in self.document.sentence_of[citing].block.outwards()}
        for label in dict.fromkeys(labels):
            target = self.document.labelled.get(label)
            if label in named and (not isinstance(target, Math) or target is citing):
                self.paper.notices.append(
                    Notice(citing.span, f"no other display has the label {label}")
                )
            for math in _maths_of(target):
                is_goal = self.document.sentence_of[math].block in proving
                if (
                    (label in named or not is_goal)
                    and math is not citing
                    and self.is_current(math, scope)
                ):
                    facts += _cited_facts(math, label, is_whole=label in named)
        return facts

    def is_current(self, math: Math, scope: Scope) -> bool:
        """Whether no symbol of a formula has been defined anew since."""
        for stem, old in self.definitions.get(math, {}).items():
            assert old.subject is not None
            now = [
                f
                for f in scope.definitions_of(old.subject.name)
                if f.subject and f.subject.stem == stem
            ]
            if scope.has_ended(old) or (now and old not in now):
                return False
        return True


def _maths_of(target: Block | Math | None) -> list[Math]:
    """The formulas that a reference is to: a display, or what a lemma concludes."""
    if isinstance(target, Math):
        return [target]
    if target is None or target.title not in headings.RESULTS:
        return []
    maths = [math for sentence in target.sentences() for math in sentence.maths if math.claims]
    displays = [math for math in maths if not math.is_inline]
    return displays[-2:] or maths[-1:]


def _cited_facts(math: Math, label: str, is_whole: bool) -> list[Fact]:
    chains = [chain for chain in math.claims if label in chain.labels] or math.claims
    facts = []
    for chain in (chain for chain in chains if chain.signs):
        row = chain.labels.get(label)
        is_one_number = row is None or not re.match("align|eqnarray|gather|IEEE", math.environment)
        rows = [at for at, own in enumerate(chain.rows) if is_one_number or own <= (row or 0)]
        if is_whole:
            links = [(at, chain.link(at)) for at in range(len(chain.signs))]
            facts += [
                Fact(link, Role.CITED, Origin.DOUBTFUL, link.span, steps=[(id(chain), at)])
                for at, link in links
            ]
        else:
            facts += earlier_facts(chain, max(rows, default=0), Role.CITED)[-1:]
    return facts


def _lies_in_proof(block: Block | None) -> bool:
    return block is not None and any(outer.kind is Kind.PROOF for outer in block.outwards())


def _lies_in_statement(block: Block) -> bool:
    return any(outer.kind is Kind.STATEMENT for outer in block.outwards())


def _cases(entries: Sequence[Entry]) -> list[Entry]:
    """Those that are more likely to have held in one case than to hold still."""
    return [
        entry
        for entry in entries
        if (entry.role is Role.HYPOTHESIS if isinstance(entry, Fact) else EVERYTHING in entry.names)
    ]


def _inherit(entry: Entry, is_sure: bool, scope: Scope) -> None:
    if (
        isinstance(entry, Fact)
        and entry.subject
        and entry not in scope.facts_about(entry.subject.name)
    ):
        add_definition(entry, scope)
    else:
        scope.add(entry)
    if not is_sure:
        scope.doubt([entry])


def _hypotheses(own: Sequence[Entry], scope: Scope, block: Block) -> list[tuple[Entry, bool]]:
    """What a statement supposes. What follows its first conclusion may belong to a later one."""
    found = []
    has_concluded = False
    for entry in own:
        if isinstance(entry, Fact) and entry.role is Role.EARLIER:
            has_concluded = block.title not in _ASSUMING
        else:
            is_definition = isinstance(entry, Fact) and entry.role is Role.DEFINITION
            found.append((entry, scope.is_near(entry) and (is_definition or not has_concluded)))
    return found


def _export(
    block: Block, own: Sequence[Entry], scope: Scope, outer: Scope, is_supposed: bool
) -> None:
    """What a block leaves to the text after it."""
    is_standing = block.title in headings.STANDING
    is_part = block.kind is Kind.ITEM or block.title == "paragraph"
    for entry in own:
        is_fact = isinstance(entry, Fact)
        is_definition = isinstance(entry, Fact) and entry.role is Role.DEFINITION
        is_kind = isinstance(entry, Fact) and entry.role is Role.KIND
        is_sure = scope.is_near(entry) and (
            (is_standing and is_definition) or (is_part and is_supposed)
        )
        is_kept = is_part or block.title in _ASSUMING
        is_kept |= isinstance(entry, Fact) and entry.formula.text.endswith(IID)
        if isinstance(entry, Fact) and entry.subject:
            # A value that a theorem chooses for a known symbol is no definition of it.
            is_new = not outer.facts_about(entry.subject.name)
            is_kept |= is_new or is_standing or block.kind is not Kind.STATEMENT
        if block.kind is not Kind.STATEMENT or is_standing:
            is_kept |= entry.is_standing or is_kind or not is_fact
        if is_kept or (isinstance(entry, Fact) and entry.role is Role.UPDATE):
            _inherit(entry, is_sure, outer)
        elif block.kind is not Kind.STATEMENT or is_fact:
            outer.add(Caveat(entry.names - {EVERYTHING}, Concern.MENTIONED, entry.span))


def _leads(children: Sequence[Block | Sentence]) -> dict[Block, str]:
    leads = {}
    lead = ""
    for child in children:
        if isinstance(child, Sentence):
            lead = child.text
        elif child.kind is Kind.ITEM:
            leads[child] = lead
    return leads


def _with_continuations(children: Sequence[Block | Sentence]) -> list[Block | Sentence]:
    """The children, with a sentence such as "Here we used …" joined to the one before it."""
    joined: list[Block | Sentence] = []
    for child in children:
        last = joined[-1] if joined else None
        if not isinstance(child, Sentence) or not isinstance(last, Sentence):
            joined.append(child)
        elif (
            last.text.endswith("⟧")
            and cues.CONTINUING.match(child.text)
            and all(m.is_inline for m in child.maths)
        ):
            joined[-1] = _continued(last, child)
        else:
            joined.append(child)
    return joined


def _continued(first: Sentence, second: Sentence) -> Sentence:
    text = re.sub(r"⟦(\d+)", lambda number: f"⟦{int(number[1]) + len(first.maths)}", second.text)
    return replace(
        first,
        text=f"{first.text} {text}",
        maths=[*first.maths, *second.maths],
        references=[*first.references, *second.references],
    )


def _stances(block: Block, children: Sequence[Block | Sentence]) -> dict[Sentence, str]:
    """Why each sentence asserts nothing, where the text round it gives a reason."""
    sentences = [child for child in children if isinstance(child, Sentence)]
    for outer in block.outwards():
        if outer.title in headings.QUESTIONS or outer.title.startswith("algo"):
            return dict.fromkeys(
                sentences, f"it stands in {'an' if outer.title[0] in 'ae' else 'a'} {outer.title}"
            )
        if outer.kind is Kind.PROOF and any(
            cues.CONTRADICTING.search(s.text) for s in outer.sentences()
        ):
            return dict.fromkeys(sentences, "its proof seeks a contradiction")
    stances: dict[Sentence, str] = {}
    paragraph: list[Sentence] = []
    seeks_contradiction = False
    for at, sentence in enumerate(sentences):
        if sentence.starts_paragraph:
            paragraph = []
            seeks_contradiction = False
        paragraph.append(sentence)
        seeks_contradiction |= cues.CONTRADICTING.search(sentence.text) is not None
        if seeks_contradiction:
            stances |= dict.fromkeys(paragraph, "the text seeks a contradiction")
            paragraph = []
        if found := cues.RETRACTING.search(sentence.text):
            near = sentences[max(0, at - 1) : at + 2]
            stances |= dict.fromkeys(near, f"the text near it says “{found[0]}”")
    return stances
