"""The outcome of a task: a proof from as little of its context as will do, or a failure under all."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from flint import ctx

from theory.drafts.deciding.joining import joined
from theory.drafts.deciding.near_misses import with_near_miss
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt, given, refuted
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.step import BITS, Step
from theory.drafts.proving.usual import Usual, is_plain
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Aim, Origin, Outcome, Result, Role, Task
from theory.drafts.theorems import applied
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import EQ
from theory.printing.plain import plain

_SURE = (Origin.COMMENT, Origin.DISPLAY, Origin.PROSE)


def decide(task: Task, on_read: Callable[[Outcome], object] = lambda _: None) -> Outcome:
    try:
        situation = Situation(task)
    except Unread as error:
        place = {"position": error.position, "premise": error.assumption}
        return Outcome(result=Result.UNREAD, reason=str(error), **place)  # type: ignore[arg-type]
    blank = situation.bare.blank
    on_read(blank)
    if task.aim is Aim.READ:
        return replace(blank, result=Result.READ, claim=_as_definition(situation.bare))
    if task.aim is Aim.JOIN:
        return joined(situation)
    decision = _Decision(situation)
    return replace(decision.outcome(), claim=decision.claim)


def _as_definition(step: Step) -> str:
    reading = step.readings[0][0]
    sign = next((sign for sign in (":=", "=:") if f" {sign} " in step.claim.key), "=")
    if reading.as_written.operator is not EQ:
        return reading.latex
    return f" {sign} ".join(map(reading.printer, reading.as_written.operands))


class _Decision:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.task = task = situation.task
        self.readable = situation.readable(situation.numbers())
        self.kinds = [at for at in situation.numbers([Role.KIND], _SURE) if at in self.readable]
        self.claim = situation.step(self.kinds).blank.claim
        is_thorough = task.aim is not Aim.UNTOUCHED
        is_small = is_plain(situation.bare.readings[0][0]) and len(task.premises) <= 4
        self.effort = Effort(is_thorough or is_small)

    def outcome(self) -> Outcome:
        situation = self.situation
        for at in set(situation.numbers([Role.KIND], _SURE)) - set(self.readable):
            kind = self.task.premises[at].formula.text
            if any(word in kind for word in ("matrix", "vector", r"\in")):
                return replace(situation.bare.blank, reason=f"it cannot be read with {plain(kind)}")
        step = situation.step(self.readable)
        named = applied(step, self.task.by, self.task.aim is Aim.CLOSED)
        if named is not None and named.result is Result.PROOF:
            return situation.with_fewest(named, self.readable)
        found = self.closed() if self.task.aim is Aim.CLOSED else self.in_context()
        if named is not None and named.outcome.reason and found.result is not Result.PROOF:
            return replace(found, reason=named.outcome.reason)
        return found

    def levels(self, numbers: Sequence[int]) -> list[list[int]]:
        """Its own conditions and ranges; with the rest of what is sure; with everything."""
        situation = self.situation
        basic = {
            *situation.numbers([Role.KIND, Role.RANGE], _SURE),
            *situation.numbers(origins=[Origin.DISPLAY]),
        }
        found: list[list[int]] = []
        for level in (basic, set(situation.numbers(origins=_SURE)), set(numbers)):
            if (own := [at for at in numbers if at in level]) not in found:
                found.append(own)
        return found

    def proof(self, numbers: Sequence[int]) -> Outcome:
        """A proof at the lowest level that has one; or else the outcome of the last attempt."""
        found = self.situation.bare.blank
        conditional = None
        levels = self.levels(numbers)
        for level in levels:
            step = self.situation.step(level)
            if level is not levels[-1] and step.fails:
                continue
            tried = attempt(step, self.effort)
            if tried.result is Result.PROOF:
                proved = self.situation.with_fewest(tried, level)
                if not proved.conditions:
                    return proved if self.is_sure(proved) else conditional or proved
                conditional = conditional or proved
            elif tried.result is Result.CONTRADICTION and not self.is_own(level):
                return conditional or replace(
                    found, reason="the facts that bear on it cannot all hold"
                )
            elif (
                tried.result is Result.CONTRADICTION
                or level is levels[0]
                or tried.result is not Result.UNREAD
            ):
                found = tried.outcome
        return conditional or found

    def is_sure(self, outcome: Outcome) -> bool:
        return all(self.task.premises[at].origin is not Origin.DOUBTFUL for at in outcome.used)

    def is_own(self, numbers: Sequence[int]) -> bool:
        """Whether the author gave these premises to this very step."""
        own = [Origin.COMMENT, *([Origin.DISPLAY] if self.task.aim is Aim.CLOSED else [])]
        return set(numbers) <= {*self.situation.numbers(origins=own), *self.kinds}

    def closed(self) -> Outcome:
        situation = self.situation
        found = self.proof(self.readable)
        if found.result is not Result.COUNTEREXAMPLE:
            return found
        if len(self.readable) < len(situation.ordered(situation.numbers())):
            reason = (
                "it does not hold for all values, but it leans on something that could not be read"
            )
            return replace(found, is_verified=False, counterexample=None, reason=reason)
        sure = [at for at in self.readable if at in situation.numbers(origins=_SURE)]
        if not found.is_verified and sure != self.readable and not situation.numbers([Role.CITED]):
            # It has all its context, so what the text may have defined excuses no second failure.
            found = attempt(situation.step(sure), self.effort).outcome
        return self.with_slip(found, self.readable, []) if found.is_verified else found

    def in_context(self) -> Outcome:
        situation = self.situation
        if situation.comments and not situation.bare.can_hold:
            own = attempt(situation.bare, self.effort)
            if own.result is Result.CONTRADICTION:
                return own.outcome
        met = situation.consistent(self.readable)
        step = situation.step(met)
        found = step.blank if step.fails else self.proof(met)
        if found.result is Result.UNKNOWN and self.may_prove_from(set(self.readable) - set(met)):
            tried = attempt(situation.step(self.readable), self.effort)
            if tried.result is Result.PROOF:
                return situation.with_fewest(tried, self.readable)
        if found.result in (Result.PROOF, Result.UNREAD):
            return found
        return self.under_usual_conditions(found, met)

    def may_prove_from(self, unmet: set[int]) -> bool:
        """Whether one of the premises that no values were found to meet speaks of all values."""
        texts = (self.task.premises[at].formula.text for at in unmet)
        return any(r"\text" in text for text in texts)

    def under_usual_conditions(self, found: Outcome, met: Sequence[int]) -> Outcome:
        step = self.situation.step(met)
        usual = Usual(step.reading, self.task.settled)
        fails = step.fails or found.result is Result.COUNTEREXAMPLE
        self.effort = Effort(False) if self.effort.is_thorough else self.effort
        conditions = usual.customary
        for conditions in dict.fromkeys(map(tuple, (usual.positive, usual.customary))):  # type: ignore[assignment]
            narrowed = _narrowed(step, conditions)
            if narrowed is step or narrowed is None or (fails and narrowed.fails):
                continue
            if usual.is_fair(conditions) and (rescued := self.rescued(met, conditions)):
                return rescued
            if not fails:
                break
            if (
                not (self.effort.is_thorough or is_plain(step.reading))
                or not narrowed.fails_at_length
            ):
                return self.with_slip(_needing_context(step), met, usual.customary)
        conditions = usual.customary if _narrowed(step, usual.customary) else []
        if not fails:
            return self.with_slip(found, met, conditions)
        return self.failure(met, usual, conditions)

    def rescued(self, met: Sequence[int], conditions: Sequence[str]) -> Outcome | None:
        situation = self.situation
        level = next(
            (own for own in self.levels(met) if not situation.step(own, conditions).fails), met
        )
        step = situation.step(level)
        wanted = minimise(
            conditions, lambda fewer: not step.assuming(fewer).fails, conditions[::-1]
        )
        found = (
            given(step, wanted, self.effort) if step.fails and wanted != list(conditions) else None
        )
        found = found or given(step, conditions, self.effort)
        return found and situation.with_fewest(found, level)

    def failure(self, met: Sequence[int], usual: Usual, conditions: Sequence[str]) -> Outcome:
        """The outcome of a step that fails under all that is known and customary."""
        situation = self.situation
        step = situation.step(met)
        found = self.with_slip(
            replace(_needing_context(step), result=Result.COUNTEREXAMPLE), met, conditions
        )
        is_whole = len(met) == len(situation.ordered(situation.numbers()))
        may_be_certain = is_whole and self.task.may_be_certain and not step.reading.opaque
        if found.edits and not may_be_certain:
            return replace(found, counterexample=_shown(step.assuming(conditions)).counterexample)
        if not may_be_certain and not is_plain(step.reading):
            return found
        for others, is_fair in usual.others():
            narrowed = _narrowed(step, others)
            if narrowed is not None and not narrowed.fails_at_length:
                return (is_fair and not found.edits and self.rescued(met, others)) or found
        if not may_be_certain:
            return found
        shown = attempt(step.assuming(conditions), Effort(True)).outcome
        if not shown.is_verified:
            return found
        return replace(
            found,
            is_verified=True,
            counterexample=shown.counterexample,
            reason=shown.reason,
            is_plain=is_plain(step.reading),
        )

    def with_slip(self, found: Outcome, met: Sequence[int], conditions: Sequence[str]) -> Outcome:
        if not self.task.seeks_slip:
            return found
        with ctx.workprec(BITS):
            return with_near_miss(found, self.situation, met, conditions)


def _narrowed(step: Step, conditions: Sequence[str]) -> Step | None:
    """The step under further conditions, if they can be read and can hold."""
    try:
        narrowed = step.assuming(conditions)
    except Unread:
        return None
    return narrowed if narrowed.can_hold else None


def _shown(step: Step) -> Outcome:
    with ctx.workprec(BITS):
        hunt = Hunt(Problem(step.reading))
        is_modelled = not step.reading.opaque and not step.reading.unverifiable
        trial = hunt.run(1500, 6) if is_modelled else None
        return refuted(hunt, trial).outcome if trial else step.blank


def _needing_context(step: Step) -> Outcome:
    reading = step.reading
    if reading.opaque:
        return replace(
            step.blank, reason="it depends on notation that is not modelled, or on its context"
        )
    names = sorted({plain(reading.printer.name(v)) for v in reading.claim.free if plain_name(v)})
    needs = f", so it needs context on {', '.join(names)}" if names else ""
    return replace(step.blank, reason=f"it does not hold for all values{needs}")
