"""Finds the one small edit after which the kernel proves a step that fails."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from theory.drafts.conventions import LOOSE_CONSTANTS
from theory.drafts.deciding.edits import UNKNOWN, Coefficient, Edits, edited
from theory.drafts.deciding.screening import Screen
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import chain_of
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.step import Step
from theory.drafts.tasks import Aim, Edit, Outcome, Premise, Result, Role, Splice
from theory.logic.terms.core import EQ

_MOST_EDITS = 120  # For each side.
_MOST_PROOFS = 2
_MANY_SAMPLES = 5
_WORK = 400
_TIGHT = 0.02
_ORDER = [
    "sign",
    "constant",
    "direction",
    "exponent",
    "index",
    "operator",
    "base",
    "root",
    "factor",
    "symbol",
]
_ORDER_OF_BOUNDS = ["direction", "constant", *_ORDER]
_LARGEST_CONSTANT = 128


class _Candidate(NamedTuple):
    edit: Edit
    side: int
    slack: float  # The least that it leaves to spare, or −1 if the two sides are then equal.

    @property
    def rank(self) -> tuple[bool, bool, int, int, int]:
        """An identity is the likeliest, and then an inequality that is turned round."""
        kind, splices = self.edit
        size = sum(len(text) + (position == end) for position, end, text in splices)
        order = _ORDER if self.slack < 0 else _ORDER_OF_BOUNDS
        return self.slack >= 0, self.side > 0, order.index(kind), size, -splices[0].position


def near_miss(found: Outcome, situation: Situation, screen: Screen | None) -> Outcome:
    """The outcome, with the edit that mends the step on this screen, if there is one."""
    if screen is None or not screen.failing:
        return found
    premises = [situation.task.premises[at] for at in (*situation.comments, *screen.numbers)]
    others = [
        premise.formula for premise in premises if premise.role not in (Role.KIND, Role.RANGE)
    ]
    edits = Edits(situation.task.claim, others)
    is_understood = situation.task.may_be_certain or situation.task.aim is Aim.CLOSED
    candidates = sorted(_candidates(edits, screen, is_understood), key=lambda one: one.rank)
    # To contradict what was said before is to give a new value, unless the text cites it.
    said = {p.formula.key for p in premises if p.role is not Role.CITED and not screen.is_local}
    candidates = [c for c in candidates if edited(edits.claim, c.edit).key not in said]
    candidates = [c for c in candidates if _is_likely(c, screen, is_understood)]
    candidates = [c for c in candidates if _keeps_symbols(c.edit, screen)]
    if not is_understood and _has_loose_constant(screen, premises):
        candidates = [c for c in candidates if c.edit.kind in ("sign", "index", "operator")]
    effort = Effort(is_thorough=False, work=_WORK)
    unfailing = list(islice((c for c in candidates[:6] if _holds(c.edit, screen)), _MOST_PROOFS))
    for candidate in unfailing:
        if (used := _premises_of_proof(candidate.edit, situation, screen, effort)) is not None:
            return replace(_with(candidate, found, edits, screen), used=used, is_edit_proved=True)
    # A bound that the step turns round may be the other half of an equation.
    bounds = [p for p in premises if p.role in (Role.HYPOTHESIS, Role.EARLIER, Role.CITED)]
    bounds = [p for p in bounds if p.formula.names == edits.claim.names]
    # What holds on so many samples is no accident, even if the proof is beyond us.
    for candidate in unfailing[:1] if len(screen.failing) >= _MANY_SAMPLES else ():
        is_turned = candidate.edit == edits.turned and screen.fails_everywhere
        is_turned &= screen.has_like_sides and not (edits.is_between_symbols or bounds)
        if candidate.slack < 0 or (is_turned and _holds(candidate.edit, screen, at_length=True)):
            return _with(candidate, found, edits, screen)
    return found


def _with(candidate: _Candidate, found: Outcome, edits: Edits, screen: Screen) -> Outcome:
    edit, _, slack = candidate
    return replace(
        found,
        result=Result.COUNTEREXAMPLE,
        edits=[edit],
        is_tight=slack < _TIGHT or _is_sharp(edit, screen),
        is_identity=slack < 0,
        fails_everywhere=screen.fails_everywhere or edit == edits.turned,
        is_local=screen.is_local,
    )


def _candidates(edits: Edits, screen: Screen, is_understood: bool) -> Iterator[_Candidate]:
    for side in (0, 1):
        found: list[_Candidate] = []
        for edit in _worth_trying(edits, side, screen, is_understood):
            edit = edits.braced(edit)
            slack = screen.slack(edited(edits.claim, edit)) if edit.splices else None
            if slack is not None and all(edit != other.edit for other in found):
                found.append(_Candidate(edit, side, slack))
        yield from found
        if any(candidate.slack < 0 for candidate in found) and not screen.is_one_change:
            return


def _worth_trying(edits: Edits, side: int, screen: Screen, is_understood: bool) -> list[Edit]:
    small = list(islice(edits.small(side), _MOST_EDITS))
    needs_identity = screen.claim.operator is EQ or len(screen.untied) > 1
    places = list(edits.coefficients(side))
    if needs_identity and screen.has_lone_symbol:
        small = [edit for edit in small if edit.kind in ("direction", "factor", "symbol")]
        places = []
    if screen.claim.operator is not EQ and not (screen.fails_everywhere or screen.is_local):
        # No identity mends such a bound, so the most that an edit can do is to leave it tight.
        def may_mend(edit: Edit) -> bool:
            return _is_likely(_Candidate(edit, side, 0), screen, is_understood)

        small = list(filter(may_mend, small))
        places = [place for place in places if may_mend(place.as_unknown())]
    return [*(edit for place in places for edit in _solved(place, edits, screen)), *small]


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


def _is_likely(candidate: _Candidate, screen: Screen, is_understood: bool) -> bool:
    """Whether it is what the author meant, and does not just make the step say nothing."""
    kind, splices = candidate.edit
    if screen.is_local and (kind == "symbol" or (kind == "factor" and not splices[0].text)):
        return False
    if kind in ("sign", "symbol") and screen.has_copies:
        return False
    if candidate.slack < 0:
        # Sides that differ in one place only are there to use a fact about that place.
        is_bound = screen.claim.operator is not EQ and not screen.fails_everywhere
        is_rewritten = screen.is_local and kind in ("constant", "exponent", "root")
        return not screen.is_one_change and (is_rewritten or not is_bound)
    if screen.is_local or len(screen.untied) > 1:
        return screen.is_local and screen.fails_everywhere and kind == "direction"
    if kind in ("direction", "constant"):
        is_tied = not screen.untied or (kind == "constant" and not screen.has_lone_symbol)
        return is_tied or (kind == "direction" and screen.fails_everywhere)
    position, end, text = splices[0]
    is_flip = kind == "sign" and position < end and text and candidate.side == 0
    is_tight = candidate.slack < _TIGHT and (is_flip or kind not in ("sign", "symbol", "factor"))
    return bool(is_tight) or (is_understood and kind == "factor")


def _keeps_symbols(edit: Edit, screen: Screen) -> bool:
    """Whether a factor that it puts in or leaves out also stands on the other side.

    If not, the step may be there to say that the factor is 1.
    """
    if edit.kind == "symbol":
        return not screen.reading.opaque and not screen.has_probability
    if edit.kind != "factor":
        return True
    claim = screen.step.claim
    position, end, text = edit.splices[len(edit.splices) // 2]
    names = Formula.of(text).names or claim.part(position, end).names
    sides = chain_of(edited(claim, edit).tree).sides
    if any(side.item and side.item.kind == "NAME" and side.item.name in names for side in sides):
        return False  # Any x = y becomes xy = y or the like, if x is 1 or a probability.
    return all(names & side.names for side in sides) or (bool(text) and names <= claim.names)


def _has_loose_constant(screen: Screen, premises: Sequence[Premise]) -> bool:
    """Whether it is a bound with a c on both sides, which may grow from one line to the next."""
    defined = (premise.formula for premise in premises if premise.role is Role.DEFINITION)
    fixed = {next(formula.tree.items()).name for formula in defined}
    sides = chain_of(screen.step.claim.tree).sides
    factors = [
        {item.name for term in side.relations[0].sides[0] for item in term.items if item.is_plain}
        for side in sides
    ]
    return screen.claim.operator is not EQ and bool(LOOSE_CONSTANTS.intersection(*factors) - fixed)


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
    return not (step.fails_at_length if at_length else step.fails)


def _premises_of_proof(
    edit: Edit, situation: Situation, screen: Screen, effort: Effort
) -> list[int] | None:
    """The premises from which the kernel proves the edited step, if it does."""
    conditions = screen.conditions
    mended = Situation(replace(situation.task, claim=edited(situation.task.claim, edit)))
    basic = situation.numbers([Role.KIND, Role.RANGE])
    defined = situation.numbers([Role.KIND, Role.RANGE, Role.DEFINITION])
    for numbers in situation.levels(screen.numbers, basic, defined):
        with suppress(Unread):
            step = mended.step(numbers, conditions)
            del step.readings[1:]  # An edit need only mend the likeliest.
            if not step.fails and (found := attempt(step, effort)).result is Result.PROOF:
                found = found.but(conditions=[*conditions, *found.outcome.conditions])
                return mended.with_fewest(found, numbers).used
    return None
