"""The outcome of a task."""

import re
from collections.abc import Callable
from dataclasses import replace

from flint import ctx

from theory.drafts.deciding.bases import holds_in_bits
from theory.drafts.deciding.in_context import InContext
from theory.drafts.deciding.joining import joined
from theory.drafts.deciding.known_theorems import by_known_theorem
from theory.drafts.deciding.near_misses import near_miss
from theory.drafts.deciding.screening import whole_screen
from theory.drafts.deciding.situation import SURE, Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.step import BITS, Step
from theory.drafts.tasks import Aim, Origin, Outcome, Result, Role, Task
from theory.drafts.theorems import applied
from theory.logic.terms.core import EQ
from theory.printing.plain import plain


def _is_of_matrices(assumption: str) -> bool:
    return re.search(r"\{ matrix \}|\\mathbb\{R\}\^\{[^{}]*\\cdot", assumption) is not None


def decide(task: Task, on_read: Callable[[Outcome], object] = lambda _: None) -> Outcome:
    try:
        situation = Situation(task)
    except Unread as error:
        unread = Outcome(result=Result.UNREAD, reason=str(error))
        return replace(unread, position=error.position, premise=error.assumption)
    blank = situation.step(situation.kinds).blank
    on_read(blank)
    if task.aim is Aim.READ:
        return replace(blank, result=Result.READ, claim=_as_definition(situation.bare))
    with ctx.workprec(BITS):
        found = joined(situation) if task.aim is Aim.JOIN else _decided(situation)
    if found.result is Result.PROOF and (matrices := _unmodelled_matrices(situation)):
        return replace(blank, reason=f"it would be proved if {plain(matrices)} were numbers")
    is_framed = task.frame and found.claim.startswith(r"\mathbb{P}")
    return found if is_framed else replace(found, claim=blank.claim)


def _unmodelled_matrices(situation: Situation) -> str:
    """The matrices that stand where only a number is understood, as in an exponent."""
    declared = [p.formula for p in situation.task.premises if _is_of_matrices(p.formula.key)]
    names = {name for formula in declared for name in formula.names}
    return ", ".join(name for name in situation.step(situation.kinds).blank.opaque if name in names)


def _as_definition(step: Step) -> str:
    reading = step.readings[0][0]
    sign = next((sign for sign in (":=", "=:") if f" {sign} " in step.claim.key), "=")
    if reading.as_written.operator is not EQ:
        return reading.latex
    return f" {sign} ".join(map(reading.printer, reading.as_written.operands))


def _decided(situation: Situation) -> Outcome:
    task = situation.task
    for at in set(situation.numbers([Role.KIND], SURE)) - set(situation.kinds):
        kind = task.premises[at].formula.text
        if any(word in kind for word in ("matrix", "vector", r"\in")):
            return replace(situation.bare.blank, reason=f"it cannot be read with {plain(kind)}")
    is_closed = task.aim is Aim.CLOSED
    named = None
    if task.aim is not Aim.UNTOUCHED or situation.comments:
        numbers = situation.readable(situation.numbers())
        named = applied(situation.step(numbers), task.by, is_closed)
        if named is not None and named.result is Result.PROOF:
            return situation.with_fewest(named, numbers)
    found = _closed(situation) if is_closed else InContext(situation).outcome()
    if not is_closed and (found.edits or found.is_verified) and holds_in_bits(task):
        return replace(situation.bare.blank, reason="it fails unless log has the base 2")
    if named is not None and named.outcome.reason and found.result is not Result.PROOF:
        return replace(found, reason=named.outcome.reason)
    return found if is_closed or task.by else by_known_theorem(found, situation)


def _closed(situation: Situation) -> Outcome:
    """Under its own assumptions; then with sure definitions; then with all that it may cite."""
    numbers = situation.readable(situation.numbers())
    own = {*situation.kinds, *situation.numbers(origins=[Origin.DISPLAY])}
    levels = situation.levels(numbers, own, situation.numbers(origins=SURE))
    outcomes: list[Outcome] = []
    for level in levels:
        found = attempt(situation.step(level), Effort(is_thorough=True))
        if found.result is Result.CONTRADICTION and level is not levels[0]:
            reason = "the definitions and premises that bear on it cannot all hold"
            found = found.but(result=Result.UNKNOWN, reason=reason)
        is_proof = found.result is Result.PROOF
        outcomes.append(situation.with_fewest(found, level) if is_proof else found.outcome)
        if found.result is Result.CONTRADICTION or (is_proof and not outcomes[-1].conditions):
            return outcomes[-1]
    if proofs := [outcome for outcome in outcomes if outcome.result is Result.PROOF]:
        return proofs[0]
    last = outcomes[-1]
    if last.result is not Result.COUNTEREXAMPLE:
        return last
    if len(numbers) < len(situation.ordered(situation.numbers())):
        reason = "it does not hold for all values, but it leans on something that could not be read"
        return replace(last, is_verified=False, counterexample=None, reason=reason)
    if not last.is_verified and outcomes[1:] and not situation.numbers([Role.CITED]):
        # It has all its context, so what the text may have defined excuses no second failure.
        is_doubtful = set(levels[-1]) - set(situation.numbers(origins=SURE))
        last = outcomes[-2] if is_doubtful and outcomes[-2].is_verified else last
    if last.is_verified and situation.task.seeks_slip:
        return near_miss(last, situation, whole_screen(situation, numbers, []))
    return last
