"""From the formulas of a document to one job for each relation sign, with the context that it may use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from theory.drafts.deciding.glossary import Glossary, Subject, parsed, stems, usage
from theory.drafts.deciding.jobs import Job
from theory.drafts.document.scanner import Comment, Document, Formula
from theory.drafts.formulas.chains import Chain, Condition
from theory.drafts.formulas.tidy import UNKNOWN_RELATION, is_relation
from theory.drafts.formulas.top_level import tokens_of
from theory.drafts.formulas.tree import written
from theory.drafts.formulas.unread import Unread
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.latex.lexer import Token, spelled, standing_at, text_of
from theory.drafts.latex.spans import Notice, Span
from theory.printing.plain import plain

_ASSUMING = ("assume", "assume throughout", "given")
_REFERENCE = re.compile(r"\(?\\(?:eq|c|C|auto)?ref\*?\{([^{}]*)\}\)?")
# Words after which a display is something asked for, and not something claimed.
_SUPPOSING = re.compile(
    r"\b(if|iff|when(ever)?|suppos\w+|assum(e|ing)|provided|such that|so that|satisf\w+|solv\w+|condition|requir\w+"
    r"|choos\w+|set(ting)?|equivalent\w*|as long as|unless|need|want|suffices|ensure|constraint|root|solution|let)\b",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"\b(choos\w+|set(ting)?|let(ting)?|tak(e|ing)|put(ting)?|pick\w*|define)( \w+)?\s*$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r".*(\.\s|\b(then|have|get|obtain|gives|yields|holds|follows|hence|thus|therefore)\b)",
    re.I | re.S,
)


@dataclass
class Planned:
    """A step, as a job or as what keeps it from being read."""

    span: Span
    tokens: list[Token]
    task: Job | Unread
    assumptions: Sequence[Comment] = ()
    references: Sequence[str] = ()
    culprit: Span | None = None

    @property
    def text(self) -> str:
        return text_of(self.tokens)

    def place_of(self, position: int) -> Span:
        for token, text in zip(self.tokens, spelled(self.tokens), strict=True):
            if (position := position - len(text)) < 0:
                return token.span
        return self.span


@dataclass
class Plan:
    steps: list[Planned] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    labelled: dict[str, range] = field(default_factory=dict)  # The steps that each label refers to.


def plan(document: Document) -> Plan:
    displays = [formula for formula in document.formulas if not formula.is_inline]
    sides = (side for formula in displays for chain in formula.chains for side in _sides(chain))
    planner = _Planner(*usage(map(parsed, sides)))
    for formula in document.formulas:
        planner.glossary.proof = formula.proof
        planner.note_inline(formula) if formula.is_inline else planner.add(formula)
    return planner.plan


def _sides(chain: Chain) -> list[str]:
    return [text_of(tokens_of(side)) for side in chain.sides]


class _Planner:
    def __init__(self, numbers: set[str], functions: set[str]) -> None:
        self.plan, self.glossary, self.numbers, self.functions = (
            Plan(),
            Glossary(),
            numbers,
            functions,
        )

    def note_inline(self, formula: Formula) -> None:
        """The prose may mean less than it says, so what it defines is only ever a condition."""
        for chain in (chain for chain in formula.chains if chain.signs):
            sign, (left, right) = chain.signs[0].text, _sides(chain)[:2]
            left, right = (right, left) if sign == "=:" else (left, right)
            if sign not in ("=", ":=", "=:") or (subject := Subject.of(parsed(left))) is None:
                continue
            is_set = sign != "=" or (
                _SETTING.search(formula.lead) is not None and subject.is_general
            )
            if (
                is_set
                and "dots" not in right
                and not self.glossary.is_recursive(subject, parsed(right))
            ):
                self.glossary.define(subject, left, right, is_outright=False)
            else:
                self.glossary.doubt(subject)

    def add(self, formula: Formula) -> None:
        if formula.fault is not None:
            signs = [token.span for token in formula.tokens if is_relation(token)]
            tokens = [token for token in formula.tokens if " " not in token.text[1:-1]]
            error = Unread(str(formula.fault), 0)
            self.plan.steps.append(
                Planned((signs or [formula.span])[0], tokens, error, culprit=formula.fault.span)
            )
        for chain in formula.chains:
            first, sides = len(self.plan.steps), _sides(chain)
            self.plan.steps += self.steps(formula, chain, sides)
            self.plan.labelled |= dict.fromkeys(chain.labels, range(first, len(self.plan.steps)))
            self.glossary.seen.update(*(stems(parsed(side)) for side in sides))
            self.restate(chain, sides)
            self.warn_of_turns(chain)

    def warn_of_turns(self, chain: Chain) -> None:
        rising, falling = (
            [s.nodes[0].span for s in chain.signs if s.text in way]
            for way in (("<", r"\le"), (">", r"\ge"))
        )
        if rising and falling:
            message = "this chain mixes ≤ and ≥, so it says nothing about its two ends"
            self.plan.notices.append(
                Notice(max(rising[0], falling[0], key=lambda place: place.line), message)
            )

    def steps(self, formula: Formula, chain: Chain, sides: Sequence[str]) -> Iterator[Planned]:
        assumptions = [comment for comment in formula.comments if comment.kind in _ASSUMING]
        hints = [comment.text for comment in formula.comments if comment.kind == "by"]
        references = [
            label.strip()
            for hint in hints
            for labels in _REFERENCE.findall(hint)
            for label in labels.split(",")
        ]
        if not chain.signs:
            yield Planned(formula.span, chain.tokens, Job(text_of(chain.tokens)))
        for at, sign in enumerate(chain.signs):
            tokens, conditions = chain.between(at, at + 1), _conditions(chain, at)
            if why := _why_unread(formula, chain, at):
                yield Planned(
                    sign.nodes[0].span, tokens, Unread(why, 0), culprit=sign.nodes[0].span
                )
                continue
            levels = [
                comment
                for comment in formula.comments
                if comment.kind == "with probability" and sign.text not in (":=", "=:")
            ]
            # A quantifier makes a symbol its own, whatever that was defined as.
            shadowed = {
                stem
                for c in conditions
                if c.is_universal or c.after
                for stem in stems(parsed(text_of(c.tokens)))
            }
            if levels:
                tokens, conditions = _with_probability(tokens, conditions, levels[-1])
            job = self.job(formula, chain, at, text_of(tokens), assumptions, shadowed)
            if levels and chain.doubt:
                job = job._replace(hazard=f"{chain.doubt}, which may belong inside the probability")
            job = job._replace(
                remarks=[text_of(condition.tokens) for condition in conditions],
                beside=[
                    side
                    for k, side in enumerate(sides)
                    if 0 < min(abs(k - at), abs(k - at - 1)) < 4
                ],
                by=[
                    name
                    for hint in hints
                    for part in re.split(r"[,;]| and ", _REFERENCE.sub("", hint))
                    if (name := part.strip())
                ],
            )
            yield Planned(sign.nodes[0].span, tokens, job, assumptions, references)

    def job(
        self,
        formula: Formula,
        chain: Chain,
        at: int,
        text: str,
        assumptions: Sequence[Comment],
        shadowed: set[str],
    ) -> Job:
        is_closed = any(comment.kind == "assume" for comment in assumptions)
        stated, step = [parsed(comment.text) for comment in assumptions], parsed(text)
        is_given = any(
            comment.kind in ("given", "by", "with probability") for comment in formula.comments
        )
        if self.defines(chain, at, may_be_plain=not is_closed and not is_given):
            return Job(text, is_definition=True, numbers=sorted(self.numbers & step.names))
        job = Job(
            text,
            [comment.text for comment in assumptions],
            is_closed,
            is_given or any(listing.names & step.names for listing in stated),
            doubt=chain.doubt,
        )
        if len({condition.after for condition in chain.conditions if condition.after}) > 1:
            job = job._replace(doubt="its chain states conditions at several places")
        if chain.signs[at].text in (":=", "=:"):
            job = job._replace(
                doubt="it defines nothing: a definition gives a symbol a meaning that does not use it"
            )
        if any(comment.kind == "assume" and comment.text == "nothing" for comment in assumptions):
            return job
        bearing = self.glossary.bearing_on(step, stated, shadowed)
        if (
            not is_closed
            and step.entries
            and written(step)
            in (written(parsed(known)).replace(":=", "=") for known in bearing.plain)
        ):
            return Job(text, is_definition=True)  # It repeats what the prose has said.
        doubt = "" if bearing.are_all else "it leans on a definition that could not be used"
        if not is_closed and (chain.leans or _SUPPOSING.search(_CLAUSE_END.sub("", formula.lead))):
            doubt = "the text around it suggests that it is not meant for all values"
        return job._replace(
            definitions=bearing.outright,
            premises=bearing.plain,
            hazard=f"a symbol in it was defined through {plain(', '.join(bearing.captured))}, which it binds"
            * bool(bearing.captured),
            nearby=[]
            if is_closed
            else [
                text for text in dict.fromkeys(formula.nearby) if parsed(text).names & step.names
            ],
            doubt=job.doubt or doubt,
            numbers=sorted(self.numbers & step.names),
            functions=sorted(self.functions & step.names),
        )

    def defines(self, chain: Chain, at: int, may_be_plain: bool) -> bool:
        """Whether this relation sign makes a definition, which is then noted."""
        sign, (left, right) = chain.signs[at].text, _sides(chain)[at : at + 2]
        is_outright = sign in (":=", "=:")
        if sign == "=:" or (is_outright and Subject.of(parsed(left)) is None):
            left, right = right, left
        subject = Subject.of(parsed(left))
        if subject is None or not (
            is_outright or (sign == "=" and at == 0 and may_be_plain and subject.is_general)
        ):
            return False
        if not is_outright and subject.stem in self.glossary.seen | self.glossary.defined.keys():
            return False
        is_recursive = self.glossary.is_recursive(subject, parsed(right))
        is_usable = (
            not is_recursive
            and not chain.doubt
            and all(condition.is_universal for condition in chain.conditions)
        )
        if is_outright or not is_recursive:
            self.glossary.define(subject, left, right, is_outright, is_usable)
        return not is_recursive

    def restate(self, chain: Chain, sides: Sequence[str]) -> None:
        """A second plain equation for a symbol is checked as a claim, and then stands in place of the first."""
        subject = (
            Subject.of(parsed(sides[0]))
            if [sign.text for sign in chain.signs[:1]] == ["="]
            else None
        )
        known = (
            self.glossary.defined.get(subject.stem, {}).values()
            if subject and subject.is_general
            else ()
        )
        if (
            subject
            and known
            and not any(old.is_outright for old in known)
            and not self.glossary.is_recursive(subject, parsed(sides[1]))
        ):
            self.glossary.define(
                subject, sides[0], sides[1], False, not chain.doubt and not chain.conditions
            )


def _why_unread(formula: Formula, chain: Chain, at: int) -> str:
    sign = chain.signs[at]
    if sign.text not in STEP_SIGNS or sign.nodes[1:]:
        return f"a step compares two numbers, and {text_of(tokens_of([sign])).removeprefix(UNKNOWN_RELATION)} does not"
    if not chain.sides[at] or not chain.sides[at + 1]:
        return f"this {sign.text} has no {'right' if chain.sides[at] else 'left'} side"
    faults = (f"{c.fault} in the comment at {c.span}" for c in formula.comments if c.fault)
    return chain.faults.get(at) or chain.faults.get(at + 1) or next(faults, "")


def _conditions(chain: Chain, at: int) -> list[Condition]:
    """Those that lead the chain, and those that follow the step most closely."""
    places = {condition.after for condition in chain.conditions if condition.after}
    nearest = min((after for after in places if after > at), default=max(places, default=0))
    return [condition for condition in chain.conditions if condition.after in (0, nearest)]


def _with_probability(
    tokens: list[Token], conditions: Sequence[Condition], level: Comment
) -> tuple[list[Token], list[Condition]]:
    """The claim is P(step) ≥ level, and a “for all h” of the display belongs inside it."""
    items = list(parsed(text_of(tokens)).items())
    places = [
        part
        for item in items
        for part in (item.below, *(item.parts if item.is_bracket("()") else ()))
        if part
    ]
    indices = {entry.item.name for part in places for entry in part.split(",") if entry.item}
    inside = [
        c
        for c in conditions
        if c.is_universal or (c.after and indices & parsed(text_of(c.tokens)).names)
    ]
    quantifiers = [
        t
        for c in inside
        for t in (*standing_at(r"\forall ", level.span), *c.tokens, *standing_at(":", level.span))
    ]
    least = re.sub(r"^(at least|\\geq?|\\text\{\s*at least\s*\})\s*", "", level.text)
    wrapped = [
        *standing_at(r"\mathbb{P}(", level.span),
        *quantifiers,
        *tokens,
        *standing_at(rf") \ge {least}", level.span),
    ]
    return wrapped, [c for c in conditions if c not in inside]
