"""Decides a step whose context comes from the text, and so may be too little or too much."""

from collections.abc import Sequence
from dataclasses import replace

from theory.drafts.deciding.estimates import extrema_in
from theory.drafts.deciding.near_misses import near_miss
from theory.drafts.deciding.screening import rewriting_screen, whole_screen
from theory.drafts.deciding.selecting import Selection
from theory.drafts.deciding.situation import SURE, Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt, given, refuted, vacuous
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.step import Glance, Step
from theory.drafts.proving.usual import Usual, is_plain
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Aim, Origin, Outcome, Result, Role
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import EQ
from theory.printing.plain import plain


class InContext:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.task = task = situation.task
        is_small = is_plain(situation.bare.reading) and not situation.numbers([Role.EARLIER])
        self.effort = Effort(is_thorough=task.aim is Aim.PREPARED)
        self.effort.work *= 2 if is_small else 1
        self.usable = situation.usable()
        self.unsaid = situation.step(self.usable).reading.unsaid
        self.met = situation.consistent(self.usable, self.unsaid)
        self.step = situation.step(self.met)
        self.basic = situation.numbers([Role.KIND, Role.RANGE])
        self.basic += situation.numbers(origins=[Origin.DISPLAY])
        self.rewriting = [*self.basic, *situation.numbers([Role.UPDATE])]
        self.is_rescued = False  # Whether the usual conditions rule out what breaks it.
        self.usual = Usual(self.step.reading, task.settled)

    def outcome(self) -> Outcome:
        found = self.at_a_glance()
        is_open = found.result in (Result.UNKNOWN, Result.COUNTEREXAMPLE)
        is_whole = len(self.usable) == len(self.situation.ordered(self.situation.numbers()))
        if is_open and is_whole and self.task.may_be_certain and not self.is_rescued:
            return self.at_length(found)
        return found

    def holds(self, conditions: Sequence[str] = ()) -> bool:
        """Whether values are found under the usual conditions and these, and none breaks it."""
        step = _narrowed(self.step, [*self.usual.customary, *conditions]) or self.step
        return step.glance is Glance.HOLDS and not step.fails_at_length

    def at_length(self, found: Outcome) -> Outcome:
        """All that the text says was understood, so a counterexample would be an error."""
        whole = self.situation.step(self.usable)
        usual = Usual(whole.reading, self.task.settled)
        if whole.reading.opaque or (found.is_local and not whole.fails):
            return found
        for others, is_fair in usual.others() if usual.symbols else ():
            narrowed = _narrowed(whole, others)
            if narrowed and whole.fails and not narrowed.fails_at_length:
                return (is_fair and not found.edits and self.rescued(others)) or found
        shown = attempt(whole.assuming(usual.customary), Effort(is_thorough=True))
        if shown.result is Result.PROOF and usual.is_fair(usual.customary):
            shown = shown.but(conditions=[*usual.customary, *shown.outcome.conditions])
            return self.situation.with_fewest(shown, self.usable)
        if not shown.outcome.is_verified:
            return found
        return replace(
            found,
            result=Result.COUNTEREXAMPLE,
            is_verified=True,
            is_plain=is_plain(whole.reading),
            counterexample=shown.outcome.counterexample,
            reason=shown.outcome.reason,
        )

    def at_a_glance(self) -> Outcome:
        situation = self.situation
        if situation.comments and (contradiction := vacuous(situation.bare)):
            return contradiction.outcome
        customary = self.usual.customary if _narrowed(self.step, self.usual.customary) else []
        if self.task.is_derived and self.task.seeks_slip:
            screen = rewriting_screen(situation, self.usable, self.met, customary)
            if (found := near_miss(_needing_context(self.step), situation, screen)).edits:
                return found
        # Without what is left unsaid, most such steps are not worth a search.
        if self.unsaid and self.step.glance is not Glance.HOLDS:
            if proof := self.rescued([*self.usual.whole, *self.unsaid]):
                return proof
        found = self.proof()
        if found.result in (Result.PROOF, Result.UNREAD):
            return found
        fails = self.breaks(self.step) or found.result is Result.COUNTEREXAMPLE
        if self.step.assuming(customary).fails_among_many:
            return self.failure(customary)
        for conditions in dict.fromkeys(map(tuple, (self.usual.positive, customary))):
            narrowed = _narrowed(self.step, conditions)
            if narrowed and narrowed is not self.step and not (fails and self.breaks(narrowed)):
                proof = self.rescued(conditions) if self.usual.is_fair(conditions) else None
                self.is_rescued = fails
                found = _needing_context(self.step) if fails else found
                return proof or self.identity(customary) or found
        return self.failure(customary) if fails else self.identity(customary) or found

    def identity(self, customary: Sequence[str]) -> Outcome | None:
        """The near miss of an unproved equation that one edit makes true with few premises.

        Under many premises the few values that are found are often degenerate, and hide a slip.
        """
        if self.step.reading.claim.operator is not EQ:
            return None
        levels = self.situation.levels(self.met, self.basic, self.rewriting)
        failing = [level for level in levels[:-1] if self.situation.step(level).fails]
        if not failing and extrema_in(self.step.reading.claim):
            failing = levels[:1]
        found = self.mended(_needing_context(self.step), failing, customary)
        return found if found.is_identity and found.is_edit_proved else None

    def mended(
        self, found: Outcome, levels: Sequence[Sequence[int]], customary: Sequence[str]
    ) -> Outcome:
        """The outcome, with the edit that mends the step under the fewest of these premises."""
        for level in levels:
            if self.task.seeks_slip and not found.edits:
                usual = Usual(self.situation.step(level).reading, self.task.settled)
                conditions = [c for c in usual.customary if c in (*customary, *usual.whole)]
                conditions += [*self.usual.whole, *self.unsaid] if self.unsaid else []
                screen = whole_screen(self.situation, level, conditions)
                found = near_miss(found, self.situation, screen)
        return found

    def breaks(self, step: Step) -> bool:
        is_worth_more = self.effort.is_thorough or self.task.may_be_certain
        return step.fails_among_many or (is_worth_more and step.fails_at_length)

    def proof(self) -> Outcome:
        """A proof from as few premises as may be; or else the outcome of the first attempt."""
        first = Selection(self.situation, self.usable, self.met).fewest()
        unmet = [self.task.premises[at].formula for at in self.usable if at not in self.met]
        # No values are found for an assumption about all numbers, but a proof can use it.
        last = self.usable if any(r"\text" in formula.text for formula in unmet) else self.met
        found = None
        if first is not None and first != last:
            found = self.attempted(first)
            if found is not None and found.result is Result.PROOF:
                return self.with_fewer_conditions(found, first)
            if found is not None and found.result is Result.COUNTEREXAMPLE and first != self.met:
                found = None  # The premises that were left out may rule it out.
        second = self.attempted(last)
        if second is not None and second.result is Result.PROOF:
            return second
        for outcome in (found, second):
            if outcome is not None and outcome.result is not Result.CONTRADICTION:
                return outcome
        return _needing_context(self.step)

    def attempted(self, numbers: Sequence[int]) -> Outcome | None:
        """The outcome under these premises, unless a glance breaks it or no work is left."""
        step = self.situation.step(numbers)
        if step.fails or self.effort.is_spent:
            return None
        found = attempt(step, self.effort)
        is_proof = found.result is Result.PROOF
        return self.situation.with_fewest(found, numbers) if is_proof else found.outcome

    def with_fewer_conditions(self, proof: Outcome, numbers: Sequence[int]) -> Outcome:
        """The proof, or a better one if the text surely speaks of a symbol in its conditions."""
        sure = [at for at in self.situation.numbers(origins=SURE) if at in self.met]
        others = (self.task.premises[at] for at in sure if at not in numbers)
        names = {name for p in others if p.role is not Role.KIND for name in p.formula.names}
        if not any(name in condition for name in names for condition in proof.conditions):
            return proof
        other = self.attempted(sorted({*numbers, *sure}))
        is_better = (
            other and other.result is Result.PROOF and len(other.conditions) < len(proof.conditions)
        )
        return other if other and is_better else proof

    def rescued(self, conditions: Sequence[str]) -> Outcome | None:
        """A proof with as few of these conditions as will do."""
        level = Selection(self.situation, self.usable, self.met, conditions).fewest()
        if level is None:
            return None
        step = self.situation.step(level)
        effort = Effort(is_thorough=False, work=max(self.effort.work, 300))
        wanted = list(conditions)
        if step.fails:
            wanted = minimise(
                conditions, lambda fewer: not step.assuming(fewer).fails, wanted[::-1]
            )
        found = given(step, wanted, effort)
        if found is None and wanted != list(conditions):
            found = given(step, conditions, effort)
        return found and self.situation.with_fewest(found, level)

    def failure(self, customary: Sequence[str]) -> Outcome:
        """The outcome of a step that fails under all that is known or customary."""
        step = self.step.assuming(customary)
        reading = self.step.reading
        found = replace(
            _needing_context(self.step), result=Result.COUNTEREXAMPLE, is_plain=is_plain(reading)
        )
        levels = self.situation.levels(self.met, self.basic, self.rewriting)
        typical = [] if self.task.may_be_certain else Usual(reading, ()).typical
        if not (typical and self.holds(typical)):
            found = self.mended(found, levels, customary)
        for others, is_fair in self.usual.others() if found.is_plain and not found.edits else ():
            if is_fair and (narrowed := _narrowed(self.step, others)) and not self.breaks(narrowed):
                return self.rescued(others) or found
        return _with_example(found, step)


def _narrowed(step: Step, conditions: Sequence[str]) -> Step | None:
    """The step under further conditions, if they can be read and can hold."""
    try:
        narrowed = step.assuming(conditions)
    except Unread:
        return None
    return None if narrowed.glance is Glance.UNMET else narrowed


def _with_example(found: Outcome, step: Step) -> Outcome:
    """A near miss, with values at which it fails if all of it is modelled."""
    if not found.edits or step.reading.opaque or step.reading.unverifiable:
        return found
    hunt = Hunt(Problem(step.reading))
    trial = hunt.run(3000, 6)
    if trial is None:
        return found
    return replace(found, counterexample=refuted(hunt, trial).outcome.counterexample)


def _needing_context(step: Step) -> Outcome:
    reading = step.reading
    if reading.opaque:
        reason = "it depends on notation that is not modelled, or on its context"
        return replace(step.blank, reason=reason)
    names = sorted({plain(reading.printer.name(v)) for v in reading.claim.free if plain_name(v)})
    needs = f", so it needs context on {', '.join(names)}" if names else ""
    return replace(step.blank, reason=f"it does not hold for all values{needs}")
