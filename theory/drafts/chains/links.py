"""The user's steps, reasons and assumptions, read as the links of a chain."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from theory.bounds.results.catalogue import STATEMENTS
from theory.bounds.results.result import Result, general
from theory.drafts.document.loading import read_claim
from theory.drafts.english.theorems import named_in, results_in
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.step import Step
from theory.drafts.reading.steps import Reading, Usage
from theory.errors import InputError
from theory.logic.proof.formulas import RELATIONS
from theory.logic.terms.sorts import REAL
from theory.printing.inert import inert
from theory.printing.plain import plain

MOST_LINKS = 100
_BEFORE = "0 "  # Stands for the side before a step that starts with its sign.


class Link(NamedTuple):
    number: int  # From 1.
    step: Step
    reason: Result | str | None  # A string names known theorems.

    @property
    def reading(self) -> Reading:
        return self.step.readings[0][0]

    def error(self, message: str) -> InputError:
        return InputError(inert(f"step {self.number}, {plain(self.reading.latex)}, {message}"))


def links_of(steps: Sequence[object], assume: object) -> list[Link]:
    """Raises `InputError`, which names the step or the assumption that cannot be read."""
    if not steps:
        raise InputError("a chain needs at least one step")
    is_several = isinstance(assume, Iterable) and not isinstance(assume, str)
    implied: list[str] = []
    given = list(assume) if is_several else [assume]  # type: ignore[call-overload]
    texts = [_latex(assumption, implied) for assumption in given]
    claims: list[tuple[Formula, Result | str | None]] = []
    sides: list[Formula] = []
    for step in steps:
        claim, reason = step if isinstance(step, tuple) and len(step) == 2 else (step, None)
        number = len(claims) + 1
        formulas, own_sides = _relations(_latex(claim, implied), sides, number)
        claims += [(formula, _reason(reason, number)) for formula in formulas]
        sides += own_sides
        if len(claims) > MOST_LINKS:
            raise InputError(f"a chain may have at most {MOST_LINKS} steps")
    assumptions = _assumptions([*texts, *dict.fromkeys(implied)])
    return [
        _link(number, claim, reason, assumptions, Usage(sides))
        for number, (claim, reason) in enumerate(claims, 1)
    ]


def _latex(relation: object, implied: list[str]) -> str:
    """The relation in LaTeX. What SymPy assumes of its symbols is added to `implied`."""
    if isinstance(relation, str):
        return relation
    from theory.drafts.deciding.sympy_input import as_latex

    text, more = as_latex(relation)
    implied += more
    return text


def _relations(
    text: str, earlier: Sequence[Formula], number: int
) -> tuple[list[Formula], list[Formula]]:
    """Each relation in the text, and their sides."""
    math = read_claim(text).maths[0]
    continued = read_claim(_BEFORE + text).maths[0]
    if continued.claims and continued.claims[0].side(0) == _BEFORE.strip():
        if not earlier:
            raise InputError("step 1 needs a left side")
        math = read_claim(f"{earlier[-1].text} {text}").maths[0]
    if math.fault is not None:
        raise InputError(inert(f"step {number} cannot be read: {math.fault}"))
    if len(math.clauses) != 1 or math.claims[0].conditions or not math.claims[0].signs:
        raise InputError(f"step {number} must be relations in a row; put conditions in `assume`")
    chain = math.claims[0]
    return [chain.link(at) for at in range(len(chain.signs))], chain.formulas


def _assumptions(texts: Sequence[str]) -> list[Formula]:
    comments = read_claim("0 = 0", texts).maths[0].comments
    for number, comment in enumerate(comments, 1):
        if comment.fault:
            raise InputError(inert(f"assumption {number} cannot be read: {comment.fault}"))
    return [comment.formula for comment in comments]


def _reason(reason: object, number: int) -> Result | str | None:
    if reason is None or isinstance(reason, Result):
        return reason
    if isinstance(reason, str):
        ids = [reason] if reason in STATEMENTS else results_in(reason)
        if len(ids) == 1:
            return general(STATEMENTS[ids[0]])
        if ids:
            raise InputError(f"step {number} must cite one result: {' or '.join(ids)}")
        if named_in(reason):
            return reason
    raise InputError(
        f"the reason for step {number} must be a result, its id such as 'thm6.2', or a known "
        f"theorem such as 'hoeffding', not {reason!r:.60}"
    )


def _link(
    number: int,
    claim: Formula,
    reason: Result | str | None,
    assumptions: Sequence[Formula],
    usage: Usage,
) -> Link:
    try:
        link = Link(number, Step(claim, assumptions, usage), reason)
    except Unread as error:
        place = f"step {number}"
        if error.assumption is not None:
            culprit = list(dict.fromkeys(assumptions))[error.assumption]
            place = f"assumption {assumptions.index(culprit) + 1}"
        raise InputError(inert(f"{place} cannot be read: {error}")) from None
    relation = link.reading.as_written
    if relation.operator not in RELATIONS or relation.operands[0].sort != REAL:
        raise link.error("must compare two numbers by =, ≤, <, ≥ or >")
    return link
