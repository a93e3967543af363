"""Applies the theorem that the text names, or whose hypotheses it states, with no comment."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from flint import ctx

from theory.drafts.deciding.edits import Edits, edited, turned
from theory.drafts.deciding.situation import Situation
from theory.drafts.english.theorems import LEMMAS, SAUER, SYMMETRIZATION, has_a_known_bound
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import chain_of
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt
from theory.drafts.proving.step import BITS
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Edit, Outcome, Result, Role, Splice, Task
from theory.drafts.theorems import applied
from theory.drafts.theorems.deriving import WEAKER_BOUND

_FACTORS = (Fraction(1, 2), Fraction(2), Fraction(1, 4), Fraction(4))
_MOST_EDITS = 12
_WORK_ON_EDITS = 2500
# A range, a bounded difference or a cover that was only read off the bound.
_GUESSED = re.compile(r"\\le\b|differences|cover")
# Where one of these does not give a step, small examples break it or it may well be true.
_HAVE_EXAMPLES = {SAUER, SYMMETRIZATION}
_STATED = (Role.KIND, Role.RANGE, Role.DEFINITION, Role.HYPOTHESIS)


def by_known_theorem(found: Outcome, plain: Situation) -> Outcome:
    """The outcome, bettered by a proof from a known theorem, or by the constant that it gives."""
    if found.result is Result.PROOF or found.is_verified or found.edits:
        return found
    try:
        situation = _as_asserted(plain.task, plain.task.claim) if plain.task.frame else plain
    except Unread:
        return found
    better = _by_any(situation, plain.task)
    return replace(better, claim=situation.step(situation.kinds).blank.claim) if better else found


def _as_asserted(task: Task, claim: Formula) -> Situation:
    """With the probability that the text gives the claim, if it gives one."""
    framed = Formula.of(task.frame[0], claim, task.frame[1]) if task.frame else claim
    return Situation(replace(task, claim=framed))


def _by_any(situation: Situation, task: Task) -> Outcome | None:
    """`task` is the step as it is written, to which an edit applies."""
    lemmas = [name for name in task.named if name in LEMMAS]
    if lemmas and (better := _by_named_lemma(situation, task, lemmas)):
        return better
    if r"\P" not in (item.text for item in situation.task.claim.tree.items()):
        return None
    numbers = situation.readable(situation.numbers(_STATED))
    named = applied_in(situation, numbers)
    if named is not None and named.result is Result.PROOF:
        return situation.with_fewest(named, numbers)
    if named is not None and named.outcome.reason.startswith(WEAKER_BOUND) and task.seeks_slip:
        return _with_its_constant(named.outcome, task, numbers, applied_in)
    return _with_its_tail(situation, task, numbers) if task.seeks_slip and not task.frame else None


def _with_its_tail(situation: Situation, task: Task, numbers: list[int]) -> Outcome | None:
    """The edit after which a false bound on a probability is a known bound on the other tail."""
    edits = list(_other_tails(task.claim))
    if not edits or not situation.step(numbers).fails:
        return None
    for edit in edits:
        with suppress(Unread):
            mended = _as_asserted(task, edited(task.claim, edit))
            if mended.step(numbers).fails or not (proof := _by_a_tail_bound(mended, numbers)):
                continue
            if _fails(task, numbers, proof):
                used = mended.with_fewest(proof, numbers).used
                found = replace(situation.bare.blank, reason="as it stands, its event is no tail")
                return replace(found, edits=[edit], is_edit_proved=True, used=used)
    return None


def _other_tails(claim: Formula) -> Iterator[Edit]:
    """For P(x < t) ≤ bound: the event with −t for t, and the event turned round."""
    chain = chain_of(claim.tree)
    run = next(chain.sides[0].products(), ())
    if chain.signs[0].text != r"\le" or len(run) != 2 or run[0].text != r"\P":
        return
    event = run[1].parts[0].relation if run[1].is_bracket() else None
    if event is not None and [sign.text for sign in event.signs] in (["<"], [r"\le"]):
        (signs, items), *others = event.sides[1]
        if not signs and not others:
            yield Edit("sign", [Splice(items[0].position, items[0].position, "-")])
        yield turned(claim, event.signs[0])


def _by_a_tail_bound(situation: Situation, numbers: list[int]) -> Attempt | None:
    """A proof from the stated ranges by a named inequality, so not one that the event is empty."""
    proof = applied_in(situation, numbers)
    if proof is None or proof.result is not Result.PROOF:
        proof = attempt(situation.step(numbers), Effort(is_thorough=False))
    is_named = has_a_known_bound(proof.outcome.lemmas)
    is_guessed = any(map(_GUESSED.search, proof.outcome.conditions))
    return proof if proof.result is Result.PROOF and is_named and not is_guessed else None


def applied_in(situation: Situation, numbers: list[int]) -> Attempt | None:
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
    task: Task,
    numbers: list[int],
    prove: Callable[[Situation, list[int]], Attempt | None],
) -> Outcome | None:
    """The edit after which the theorem gives the step, from the ranges that the text states."""
    edits = Edits(task.claim, [])
    for edit in (*islice(_rescalings(edits), _MOST_EDITS), *islice(_other_powers(edits), 4)):
        with suppress(Unread):
            mended = _as_asserted(task, edited(task.claim, edit))
            proof = prove(mended, numbers)
            if proof is None or proof.result is not Result.PROOF:
                continue
            if any(map(_GUESSED.search, proof.outcome.conditions)):
                return None
            if _HAVE_EXAMPLES & {*proof.outcome.lemmas} and not _fails(task, numbers, proof):
                return None
            used = mended.with_fewest(proof, numbers).used
            return replace(unproved, edits=[edit], is_edit_proved=True, used=used)
    return None


def _fails(task: Task, numbers: list[int], proof: Attempt) -> bool:
    """Whether values break the step as it is written, under the conditions of that proof."""
    step = _as_asserted(task, task.claim).step(numbers, proof.outcome.conditions)
    with ctx.workprec(BITS):
        return step.fails_at_length or Hunt(Problem(step.reading)).at_last() is not None


def _by_named_lemma(situation: Situation, task: Task, lemmas: list[str]) -> Outcome | None:
    """A proof from a longer search, or the edit after which the named lemma gives the step."""
    numbers = situation.readable(situation.numbers(_STATED))
    proof = attempt(situation.step(numbers), Effort(is_thorough=False, is_prompted=True))
    if proof.result is Result.PROOF:
        return situation.with_fewest(proof, numbers)
    if proof.result is Result.UNREAD or not task.seeks_slip:
        return None
    effort = Effort(is_thorough=False, work=_WORK_ON_EDITS, is_prompted=True)

    def by_lemma(mended: Situation, numbers: list[int]) -> Attempt | None:
        found = attempt(mended.step(numbers), effort)
        return None if set(found.outcome.lemmas).isdisjoint(lemmas) else found

    reason = f"that is the constant of {' or '.join(lemmas)}"
    unproved = replace(situation.bare.blank, result=Result.UNKNOWN, reason=reason)
    return _with_its_constant(unproved, task, numbers, by_lemma)


def _other_powers(edits: Edits) -> Iterator[Edit]:
    """Those of the bound, with the ones that change a written exponent first."""
    found = [edits.braced(edit) for edit in edits.small(0) if edit.kind == "exponent"]
    return iter(sorted(found, key=lambda edit: edit.splices[0].position == edit.splices[0].end))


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
