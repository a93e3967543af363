"""Applies the theorem that the text names, or whose hypotheses it states, with no comment."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from theory.drafts.deciding.edits import Edits, edited
from theory.drafts.deciding.situation import Situation
from theory.drafts.english.theorems import BERNSTEIN, LEMMAS
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt
from theory.drafts.tasks import Edit, Outcome, Result, Role
from theory.drafts.theorems import applied

_FACTORS = (Fraction(1, 2), Fraction(2), Fraction(1, 4), Fraction(4))
_MOST_EDITS = 12
_WORK_ON_EDITS = 2500
# A range, a bounded difference or a cover that was only read off the bound.
_GUESSED = re.compile(r"\\le\b|differences|cover")
_STATED = (Role.KIND, Role.RANGE, Role.DEFINITION, Role.HYPOTHESIS)


def by_known_theorem(found: Outcome, situation: Situation) -> Outcome:
    """The outcome, bettered by a proof from a known theorem, or by the constant that it gives."""
    task = situation.task
    is_settled = found.result is Result.PROOF or found.is_verified or found.edits
    if is_settled:
        return found
    lemmas = [name for name in task.named if name in LEMMAS]
    if lemmas and (better := _by_named_lemma(situation, lemmas)):
        return better
    if r"\P" not in (item.text for item in task.claim.tree.items()):
        return found
    numbers = situation.readable(situation.numbers(_STATED))
    named = _applied(situation, numbers)
    if named is None:
        return found
    if named.result is Result.PROOF:
        return situation.with_fewest(named, numbers)
    if named.outcome.reason and task.seeks_slip:
        return _with_its_constant(named.outcome, situation, numbers, _applied) or found
    return found


def _applied(situation: Situation, numbers: list[int]) -> Attempt | None:
    """The attempt in which what need not be random is constant, which is then a condition."""
    step = situation.step(numbers)
    names = sorted(step.readings[0][0].random - step.reading.random)
    constants = [rf"{name} \text{{ constant}}" for name in names]
    found = applied(step.assuming(constants), situation.task.named)
    if found is None or found.result is not Result.PROOF:
        return found
    return found.but(conditions=[*constants, *found.outcome.conditions])


def _with_its_constant(
    unproved: Outcome,
    situation: Situation,
    numbers: list[int],
    prove: Callable[[Situation, list[int]], Attempt | None],
) -> Outcome | None:
    """The edit after which the theorem gives the step, from the ranges that the text states."""
    task = situation.task
    for edit in islice(_rescalings(Edits(task.claim, [])), _MOST_EDITS):
        with suppress(Unread):
            mended = Situation(replace(task, claim=edited(task.claim, edit)))
            proof = prove(mended, numbers)
            if proof is None or proof.result is not Result.PROOF:
                continue
            if any(map(_GUESSED.search, proof.outcome.conditions)):
                return None
            used = mended.with_fewest(proof, numbers).used
            return replace(unproved, edits=[edit], is_edit_proved=True, used=used)
    return None


def _by_named_lemma(situation: Situation, lemmas: list[str]) -> Outcome | None:
    """A proof from a longer search, or the edit after which the named lemma gives the step."""
    task = situation.task
    numbers = situation.readable(situation.numbers(_STATED))
    proof = attempt(situation.step(numbers), Effort(is_thorough=False, is_prompted=True))
    if proof.result is Result.PROOF:
        return situation.with_fewest(proof, numbers)
    # Solved for its level, Bernstein's inequality has a sharper form than the search derives.
    is_solved = BERNSTEIN in lemmas and r"\sqrt" in task.claim.texts
    if is_solved or proof.result is Result.UNREAD or not task.seeks_slip:
        return None
    effort = Effort(is_thorough=False, work=_WORK_ON_EDITS, is_prompted=True)

    def by_lemma(mended: Situation, numbers: list[int]) -> Attempt | None:
        found = attempt(mended.step(numbers), effort)
        return None if set(found.outcome.lemmas).isdisjoint(lemmas) else found

    reason = f"that is the constant of {' or '.join(lemmas)}"
    unproved = replace(situation.bare.blank, result=Result.UNKNOWN, reason=reason)
    return _with_its_constant(unproved, situation, numbers, by_lemma)


def _rescalings(edits: Edits) -> Iterator[Edit]:
    """Those of written numbers come first, since a slip there is likelier than a lost one."""
    places = [place for side in (0, 1) for place in edits.coefficients(side) if place.value]
    lost = [place for place in places if place.value == 1 and not place.below]
    written = [place for place in places if place not in lost]
    # A factor under the root or in the exponent is tighter than the same one in front.
    lost[:2] = reversed(lost[:2])
    for some, factors in ((written, _FACTORS), (lost, _FACTORS[:2]), (lost, _FACTORS[2:])):
        for place, factor in product(some, factors):
            yield edits.braced(place.set_to(place.value * factor))
