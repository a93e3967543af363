"""Finds the one small edit after which the kernel proves a step that fails."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from theory.drafts.deciding.edits import UNKNOWN, Coefficient, Edits, edited
from theory.drafts.deciding.likelihood import TIGHT, Candidate, Likelihood
from theory.drafts.deciding.screening import Screen
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt
from theory.drafts.proving.step import Step
from theory.drafts.tasks import Edit, Outcome, Result, Role, Splice
from theory.drafts.theorems import applied
from theory.logic.terms.core import EQ

_MOST_EDITS = 120  # For each side.
_MOST_PROOFS = 3
_MANY_SAMPLES = 5
_WORK = 400
_LARGEST_CONSTANT = 128


def near_miss(found: Outcome, situation: Situation, screen: Screen | None) -> Outcome:
    """The outcome, with the edit that mends the step on this screen, if there is one."""
    if screen is None or not screen.failing:
        return found
    likelihood = Likelihood(situation, screen)
    edits = likelihood.edits
    candidates = sorted(_candidates(likelihood), key=lambda candidate: candidate.rank)
    candidates = list(filter(likelihood.is_meant, candidates))
    unfailing = list(islice((c for c in candidates[:6] if _holds(c.edit, screen)), _MOST_PROOFS))
    for candidate in unfailing:
        effort = Effort(is_thorough=False, work=_WORK)
        proof = _proof_after(candidate.edit, situation, screen, effort)
        if proof is not None and not likelihood.may_use_unread_fact(candidate, proof.used):
            found = _with(candidate, found, edits, screen)
            return replace(found, used=proof.used, lemmas=proof.lemmas, is_edit_proved=True)
    # What holds on so many samples is no accident, even if the proof is beyond us.
    for candidate in unfailing[:1] if len(screen.failing) >= _MANY_SAMPLES else ():
        if likelihood.speaks_for_itself(candidate):
            if candidate.slack < 0 or _holds(candidate.edit, screen, at_length=True):
                return _with(candidate, found, edits, screen)
    return found


def _with(candidate: Candidate, found: Outcome, edits: Edits, screen: Screen) -> Outcome:
    edit, _, slack = candidate
    return replace(
        found,
        result=Result.COUNTEREXAMPLE,
        edits=[edit],
        is_tight=slack < TIGHT or _is_sharp(edit, screen),
        is_identity=slack < 0,
        fails_everywhere=screen.fails_everywhere or edit == edits.turned,
        is_local=screen.is_local,
    )


def _candidates(likelihood: Likelihood) -> Iterator[Candidate]:
    edits = likelihood.edits
    screen = likelihood.screen
    for side in (0, 1):
        found: list[Candidate] = []
        for edit in map(edits.braced, _worth_trying(likelihood, side)):
            slack = screen.slack(edited(edits.claim, edit)) if edit.splices else None
            if slack is not None and all(edit != other.edit for other in found):
                found.append(Candidate(edit, side, slack))
        yield from found
        if any(candidate.slack < 0 for candidate in found) and not screen.is_one_change:
            return


def _worth_trying(likelihood: Likelihood, side: int) -> Iterator[Edit]:
    edits = likelihood.edits
    for place in edits.coefficients(side):
        if likelihood.may_mend(place.as_unknown(), side):
            yield from _solved(place, edits, likelihood.screen)
    small = islice(edits.small(side), _MOST_EDITS)
    yield from (edit for edit in small if likelihood.may_mend(edit, side))


def _solved(place: Coefficient, edits: Edits, screen: Screen) -> Iterator[Edit]:
    """The edits that give a coefficient the value at which the step just holds."""
    roots = screen.roots(edited(edits.claim, edits.braced(place.as_unknown())), UNKNOWN)
    if not roots or not place.value:
        return
    farthest = max(roots, key=lambda root: abs(math.log(root / place.value)))
    exact = Fraction(farthest).limit_denominator(64)
    is_always = len(roots) > 1 and math.isclose(min(roots), max(roots), rel_tol=1e-6)
    is_solution = is_always and screen.fails_everywhere
    is_solution &= bool(screen.claim.free) or screen.claim.operator is EQ
    is_round = min(exact.numerator, exact.denominator) == 1 or is_solution
    if abs(exact - farthest) < 1e-6 * farthest and is_round and exact <= _LARGEST_CONSTANT:
        yield place.set_to(exact)
        return
    # The samples only come near the worst case, so the constant lies a little beyond them.
    rounding = math.ceil if (farthest > place.value) == (farthest >= 1) else math.floor
    whole = rounding(farthest if farthest >= 1 else 1 / farthest)
    if whole <= _LARGEST_CONSTANT:
        yield place.set_to(Fraction(whole) if farthest >= 1 else Fraction(1, whole))


def _is_sharp(edit: Edit, screen: Screen) -> bool:
    """Whether the step still fails if the constant of an edit is a tenth larger or smaller."""
    if edit.kind != "constant":
        return False
    *others, (position, end, text) = edit.splices
    for factor in (r"\frac{9}{10}", r"\frac{11}{10}"):
        nudged = Splice(position, end, rf"{factor} \cdot {text or 1} ")
        other = Edit(edit.kind, [*others, nudged])
        if screen.slack(edited(screen.step.claim, other)) is None or not _holds(other, screen):
            return True
    return False


def _holds(edit: Edit, screen: Screen, at_length: bool = False) -> bool:
    try:
        step = Step(edited(screen.step.claim, edit), screen.step.assume, screen.step.usage)
    except Unread:
        return False
    return not (step.fails_at_length if at_length else step.fails_among_many)


def _proof_after(
    edit: Edit, situation: Situation, screen: Screen, effort: Effort
) -> Outcome | None:
    """The proof of the edited step, from as few premises as may be."""
    conditions = screen.conditions
    mended = Situation(replace(situation.task, claim=edited(situation.task.claim, edit)))
    basic = situation.numbers([Role.KIND, Role.RANGE])
    defined = situation.numbers([Role.KIND, Role.RANGE, Role.DEFINITION])
    for numbers in situation.levels(screen.numbers, basic, defined):
        with suppress(Unread):
            step = mended.step(numbers, conditions)
            del step.readings[1:]  # An edit need only mend the likeliest.
            if step.fails:
                continue
            found = applied(step, situation.task.named) or Attempt(step.blank)
            if found.result is not Result.PROOF or found.outcome.conditions:
                found = attempt(step, effort)
            if found.result is Result.PROOF:
                found = found.but(conditions=[*conditions, *found.outcome.conditions])
                return mended.with_fewest(found, numbers)
    return None
