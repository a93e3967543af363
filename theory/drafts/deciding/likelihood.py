"""Whether an edit that mends a step is what its author meant.

The other explanation of a failing step is that it uses a fact that was not read. Most of the
tests here ask whether some plain fact, such as "this term is 0", would do what the edit does.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from theory.drafts.conventions import LOOSE_CONSTANTS, SIGNS
from theory.drafts.deciding.edits import Edits, edited
from theory.drafts.deciding.screening import Screen
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import chain_of, written
from theory.drafts.proving.usual import sides_of
from theory.drafts.tasks import Aim, Edit, Role
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import EQ

TIGHT = 0.02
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


class Candidate(NamedTuple):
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


class Likelihood:
    def __init__(self, situation: Situation, screen: Screen) -> None:
        self.task = task = situation.task
        self.screen = screen
        self.premises = [task.premises[at] for at in (*situation.comments, *screen.numbers)]
        others = [p.formula for p in self.premises if p.role not in (Role.KIND, Role.RANGE)]
        self.edits = Edits(task.claim, others)
        self.is_understood = task.may_be_certain or task.aim is Aim.CLOSED
        self.is_equation = screen.claim.operator is EQ

    def may_mend(self, edit: Edit, side: int) -> bool:
        """Whether it is worth a trial on the samples."""
        screen = self.screen
        needs_identity = self.is_equation or len(screen.untied) > 1
        if needs_identity and screen.has_lone_symbol:
            return edit.kind in ("direction", "factor", "symbol")
        if self.is_equation or screen.fails_everywhere or screen.is_local:
            return True
        # No identity mends such a bound, so the most that an edit can do is to leave it tight.
        return self._says_something(Candidate(edit, side, 0))

    def is_meant(self, candidate: Candidate) -> bool:
        edit = candidate.edit
        # To contradict what was said before is to give a new value, unless the text cites it.
        said = (p.formula.key for p in self.premises if p.role is not Role.CITED)
        if not self.screen.is_local and edited(self.edits.claim, edit).key in said:
            return False
        is_excused = self.task.aim is not Aim.CLOSED and self._is_a_convention(edit)
        return self._says_something(candidate) and self._keeps_symbols(edit) and not is_excused

    def may_use_unread_fact(self, candidate: Candidate, used: Collection[int]) -> bool:
        """Whether the step gets rid of a symbol of which the proof after the edit knows nothing.

        A sign or a constant that makes it cancel is no accident. Other edits easily lose it.
        """
        is_cancelled = candidate.slack < 0 and candidate.edit.kind not in ("factor", "symbol")
        if self.is_understood or self.screen.is_local or is_cancelled:
            return False
        premises = (self.task.premises[at] for at in used)
        known = {name for p in premises if p.role is not Role.KIND for name in p.formula.names}
        mended = self.screen.as_written(edited(self.edits.claim, candidate.edit))
        left, right = ({plain_name(v) for v in side.free} for side in sides_of(mended))
        return bool((left ^ right) - known - {""})

    def speaks_for_itself(self, candidate: Candidate) -> bool:
        """Whether it is convincing with no proof."""
        screen = self.screen
        if candidate.slack < 0:
            return candidate.edit.kind not in ("factor", "symbol") or screen.has_like_sides
        # A bound that the step turns round may be the other half of an equation.
        bounds = (p for p in self.premises if p.role in (Role.HYPOTHESIS, Role.EARLIER, Role.CITED))
        is_half = any(p.formula.names == self.edits.claim.names for p in bounds)
        is_turned = candidate.edit == self.edits.turned and screen.fails_everywhere
        return is_turned and screen.has_like_sides and not is_half

    def _says_something(self, candidate: Candidate) -> bool:
        """Whether the edit does more than make the step true by making it weak or idle."""
        screen = self.screen
        kind, splices = candidate.edit
        position, end, text = splices[0]
        if screen.is_local and (kind == "symbol" or (kind == "factor" and not text)):
            return False
        if kind in ("sign", "symbol") and screen.has_copies:
            return False
        if self._picks_an_extremum:
            return False
        if candidate.slack < 0:
            # Sides that differ in one place only are there to use a fact about that place.
            is_bound = not self.is_equation and not screen.fails_everywhere
            is_rewritten = screen.is_local and kind in ("constant", "exponent", "root")
            return not screen.is_one_change and (is_rewritten or not is_bound)
        if screen.is_local or len(screen.untied) > 1:
            return screen.is_local and screen.fails_everywhere and kind == "direction"
        if kind in ("direction", "constant"):
            is_tied = not screen.untied or (kind == "constant" and not screen.has_lone_symbol)
            return is_tied or (kind == "direction" and screen.fails_everywhere)
        is_flip = kind == "sign" and position < end and text and candidate.side == 0
        is_tight = candidate.slack < TIGHT and (is_flip or kind not in ("sign", "symbol", "factor"))
        return bool(is_tight) or (self.is_understood and kind == "factor")

    def _keeps_symbols(self, edit: Edit) -> bool:
        """Whether a factor that it puts in or leaves out also stands on the other side.

        If not, the step may be there to say that the factor is 1.
        """
        if edit.kind == "symbol":
            return not self.screen.reading.opaque and not self.screen.has_probability
        if edit.kind != "factor":
            return True
        claim = self.edits.claim
        position, end, text = edit.splices[len(edit.splices) // 2]
        names = Formula.of(text).names or claim.part(position, end).names
        sides = chain_of(edited(claim, edit).tree).sides
        if any(s.item and s.item.kind == "NAME" and s.item.name in names for s in sides):
            return False  # Any x = y becomes xy = y or the like, if x is 1 or a probability.
        return all(names & side.names for side in sides) or (bool(text) and names <= claim.names)

    def _is_a_convention(self, edit: Edit) -> bool:
        """Whether the step needs no edit by a custom that authors do not spell out."""
        kind, ((position, end, text), *_) = edit
        if self._has_loose_constant and kind not in ("sign", "index", "operator"):
            return True
        is_before_signs = SIGNS in self.edits.claim.texts[end : end + 2]
        if kind == "sign" and (position == end or not text or is_before_signs):
            return SIGNS in self.screen.reading.random  # Then σ and −σ have one law.
        scripts = (item.below for item in self.edits.claim.tree.items() if item.kind == "NAME")
        has_previous = any(script and "- 1" in written(script) for script in scripts)
        return kind == "index" and text == "0" and has_previous  # A member before the first is 0.

    @cached_property
    def _picks_an_extremum(self) -> bool:
        """Whether it resolves a max or min of listed values, and is right if one of them wins."""
        is_on_side = (
            any(item.text in (r"\max", r"\min") and not item.below for item in side.items())
            for side in self.edits.sides
        )
        is_tied = self.screen.fails_everywhere and bool(self.screen.holding)
        return sum(is_on_side) == 1 and is_tied and self.task.aim is not Aim.CLOSED

    @cached_property
    def _has_loose_constant(self) -> bool:
        """Whether it is a bound with a c on both sides, which may grow from line to line."""
        defined = (p.formula for p in self.premises if p.role is Role.DEFINITION)
        fixed = {next(formula.tree.items()).name for formula in defined}
        factors = [
            {item.name for term in side.relations[0].sides[0] for item in term.items}
            for side in self.edits.sides
        ]
        return not self.is_equation and bool(LOOSE_CONSTANTS.intersection(*factors) - fixed)
