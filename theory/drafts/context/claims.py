"""A claim: one relation sign, with all that the text says where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from theory.drafts.context.facts import Caveat, Concern, Fact, Link
from theory.drafts.document.mathematics import Comment, Math
from theory.drafts.formulas.chains import Chain, Condition
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tidy import UNKNOWN_RELATION, Fault
from theory.drafts.formulas.top_level import tokens_of
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.latex.lexer import text_of
from theory.drafts.latex.spans import Span
from theory.drafts.tasks import Origin, Role, Task

_ASSUMING = ("assume", "assume throughout", "given")
_REFERENCE = re.compile(r"\(?\\(?:eq|c|C|auto)?ref\*?\{([^{}]*)\}\)?")
_DEPTH = dict.fromkeys([*"([{", r"\{"], 1) | dict.fromkeys([*")]}", r"\}"], -1)


@dataclass(eq=False, kw_only=True)
class Claim:
    formula: Formula
    span: Span  # Of its relation sign.
    math: Math
    link: Link
    task: Task | Fault
    facts: Sequence[Fact] = ()  # One for each premise of the task.
    caveats: dict[Caveat, Concern] = field(default_factory=dict)
    stance: str = ""  # Why the text may not assert it, if there is a reason.
    hazard: str = ""  # Why a proof of it, as it is read, would be none of what is meant.
    is_explained: bool = False  # Whether the text says what each of its symbols is.
    maybe_not_numbers: Sequence[str] = ()  # Symbols that words which were not understood describe.
    # Facts that are sure here too, of those which its earlier claims were given.
    also_sure: set[Fact] = field(default_factory=set)
    lasting: set[Fact] = field(default_factory=set)  # Doubtful, but hardly out of date.
    in_proof: Sequence[Fact] = ()  # If a statement concludes it, what its proof arrives at.

    def concerning(self, concern: Concern) -> list[Caveat]:
        return [caveat for caveat, own in self.caveats.items() if own is concern]


@dataclass
class Annotations:
    """What the comments before a display say."""

    facts: list[Fact] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    theorems: list[str] = field(default_factory=list)
    level: Comment | None = None  # Of "with probability".
    is_closed: bool = False
    has_nothing: bool = False
    is_prepared: bool = False


def annotations_of(math: Math) -> Annotations:
    found = Annotations()
    for comment in math.comments:
        found.is_closed |= comment.kind == "assume"
        found.is_prepared |= comment.kind in ("given", "by", "with probability")
        if comment.kind in _ASSUMING and comment.text == "nothing":
            found.has_nothing = True
        elif comment.kind in _ASSUMING:
            parts = _parts(comment.formula)
            found.facts += [
                Fact(part, Role.HYPOTHESIS, Origin.COMMENT, comment.span) for part in parts
            ]
        elif comment.kind == "with probability":
            found.level = comment
        elif comment.kind == "by":
            for labels in _REFERENCE.findall(comment.text):
                found.labels += [label.strip() for label in labels.split(",")]
            names = re.split(r"[,;]| and ", _REFERENCE.sub("", comment.text))
            found.theorems += [name.strip() for name in names if name.strip()]
    return found


def _parts(formula: Formula) -> Iterator[Formula]:
    """The assumptions that semicolons set apart."""
    depth = 0
    start = 0
    for at, text in enumerate([*formula.texts, ";"]):
        depth += _DEPTH.get(text, 0)
        if text == ";" and (not depth or at == len(formula.texts)):
            if (part := formula.part(start, at)).text:
                yield part
            start = at + 1


def fault_of(math: Math, chain: Chain, at: int) -> Fault | None:
    """What keeps a link from being a step."""
    sign = chain.signs[at]
    if sign.text not in STEP_SIGNS or sign.nodes[1:]:
        written = text_of(tokens_of([sign])).removeprefix(UNKNOWN_RELATION)
        why = f"a step compares two numbers, and {written} does not"
    elif not chain.sides[at] or not chain.sides[at + 1]:
        why = f"this {sign.text} has no {'right' if chain.sides[at] else 'left'} side"
    else:
        faults = (f"{c.fault} in the comment at {c.span}" for c in math.comments if c.fault)
        why = chain.faults.get(at) or chain.faults.get(at + 1) or next(faults, "")
    return Fault(why, sign.nodes[0].span) if why else None


def conditions_of(chain: Chain, at: int) -> list[Condition]:
    """Those that lead the chain, and those that follow the step most closely."""
    places = {condition.after for condition in chain.conditions if condition.after}
    nearest = min((after for after in places if after > at), default=max(places, default=0))
    return [condition for condition in chain.conditions if condition.after in (0, nearest)]


def probability_frame(
    step: Formula, conditions: Sequence[Condition], level: Formula
) -> tuple[tuple[Formula, Formula], list[Condition]]:
    """What stands round the step in P(step) ≥ level, and the conditions that stay outside.

    A "for all h" goes inside, if it leads the step or h is an index or an argument there.
    """
    places = [
        part
        for item in step.tree.items()
        for part in (item.below, *(item.parts if item.is_bracket("()") else ()))
        if part
    ]
    indices = {entry.item.name for part in places for entry in part.split(",") if entry.item}
    inside = [
        condition
        for condition in conditions
        if condition.is_universal or (condition.after and indices & Formula(condition.tokens).names)
    ]
    quantifiers = [Formula.of(r"\forall ", condition.tokens, ":") for condition in inside]
    least = re.sub(r"^(at least|\\geq?|>|\\text\{\s*at least\s*\})\s*", "", level.text)
    frame = Formula.of(r"\mathbb{P}(", *quantifiers), Formula.of(rf") \ge {least}")
    return frame, [condition for condition in conditions if condition not in inside]


def ends_of(chain: Chain, last: int) -> Formula | None:
    """The relation between a chain's first side and the side after this sign, if there is one."""
    signs = {sign.text for sign in chain.signs[: last + 1]} - {"=", ":=", "=:"}
    if not all(chain.sides[: last + 2]):
        return None
    for way in (("<", r"\le"), (">", r"\ge")):
        if signs <= set(way):
            sign = next((sign for sign in way if sign in signs), "=")
            return Formula.of(chain.formulas[0], f" {sign} ", chain.formulas[last + 1])
    return chain.link(0) if last == 0 and signs <= set(STEP_SIGNS) else None
