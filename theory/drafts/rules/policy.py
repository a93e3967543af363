"""The one table that turns an outcome into a verdict and, perhaps, a finding."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from theory.drafts.context.claims import Claim
from theory.drafts.context.facts import Concern
from theory.drafts.english.theorems import has_a_known_bound
from theory.drafts.tasks import Aim, Origin, Outcome, Premise, Result, Role, Task
from theory.printing.plain import plain

_LASTING = (Role.KIND, Role.RANGE, Role.EARLIER, Role.CITED)  # These seldom hold in one case only.


@dataclass
class Case:
    claim: Claim
    task: Task
    outcome: Outcome
    refuted_premise: str = ""  # The place of one that its proof rests on.

    def has(self, result: Result) -> bool:
        return self.outcome.result is result

    @cached_property
    def conditions(self) -> list[str]:
        """What a proof needs and the text does not surely give."""
        used = (self.task.premises[at] for at in self.outcome.used)
        doubtful = [" ".join(p.formula.text.split()) for p in used if p.origin is Origin.DOUBTFUL]
        numbers = [rf"{name} \in \mathbb{{R}}" for name in self.claim.maybe_not_numbers]
        return list(dict.fromkeys([*doubtful, *self.outcome.conditions, *numbers]))

    @property
    def unbounded(self) -> str:
        """The symbols that a proof takes to be bounded, though the text says otherwise."""
        names = {
            name for caveat in self.claim.concerning(Concern.UNBOUNDED) for name in caveat.names
        }
        return plain(", ".join(sorted(names.intersection(self.outcome.bounded))))

    @property
    def is_certain(self) -> bool:
        """Whether a verified counterexample cannot be put down to something left unsaid."""
        outcome = self.outcome
        is_known = self.task.aim is Aim.CLOSED or self.claim.is_explained
        return outcome.is_verified and (is_known or (outcome.is_plain and outcome.is_edit_proved))

    @property
    def edit_may_mislead(self) -> bool:
        """Whether the edited step may hold only in another case, or be half of a proof."""
        outcome = self.outcome
        used = [self.task.premises[at] for at in outcome.used]
        earlier = [premise.formula.names for premise in used if premise.role is Role.EARLIER]
        is_reverse = outcome.edits[0].kind == "direction" and self.task.claim.names in earlier
        passing = (self.task.premises[at] for at in outcome.used if not self.is_lasting(at))
        doubtful = {premise.role for premise in passing if premise.origin is Origin.DOUBTFUL}
        is_stale = not outcome.is_identity and not doubtful <= {*_LASTING}
        # In passing, an author gives a new value more often than working one out.
        is_new = self.claim.math.is_inline and not outcome.is_local and any(map(_is_a_value, used))
        return is_reverse or is_stale or is_new

    def is_lasting(self, premise: int) -> bool:
        return self.claim.facts[premise] in self.claim.lasting

    @property
    def is_repeated(self) -> bool:
        """Whether its proof rests on an earlier claim that says just the same."""
        used = (self.task.premises[at] for at in self.outcome.used)
        return any(p.role is Role.EARLIER and p.formula.key == self.task.claim.key for p in used)

    @property
    def has_other_constant(self) -> bool:
        """Whether it is not known to fail, and yet a named theorem proves it only after an edit."""
        return self.has(Result.UNKNOWN) and bool(self.outcome.edits) and not self.edit_may_mislead

    @property
    def is_near_miss(self) -> bool:
        """The less of the text was understood, the more the edit must speak for itself."""
        outcome = self.outcome
        if not outcome.edits:
            return False
        if self.edit_may_mislead:
            return False
        if outcome.is_identity or outcome.fails_everywhere:
            return True
        kind, (splice, *_) = outcome.edits[0]
        is_miswritten = kind == "constant" and splice.position < splice.end
        if self.claim.concerning(Concern.RESTRICTED):
            is_known = outcome.is_plain or has_a_known_bound(outcome.lemmas)
            return is_miswritten and outcome.is_tight and is_known
        return outcome.is_tight or self.task.may_be_certain


def _is_a_value(premise: Premise) -> bool:
    """Whether it is like |T| = d: an equation from before, which defines no symbol."""
    signs = [sign.text for relation in premise.formula.tree.relations for sign in relation.signs]
    is_passing = premise.role in (Role.HYPOTHESIS, Role.EARLIER)
    return is_passing and premise.origin is Origin.DOUBTFUL and signs == ["="]


class Ruling(NamedTuple):
    applies: Callable[[Case], object]
    verdict: str
    rule: str = ""
    reason: Callable[[Case], str] = lambda case: case.outcome.reason


def _fails(case: Case) -> bool:
    return case.has(Result.COUNTEREXAMPLE) or case.has(Result.CONTRADICTION)


# The first row that applies counts.
_TABLE = [
    Ruling(lambda case: case.has(Result.UNREAD), "unread"),
    Ruling(lambda case: case.has(Result.READ), "definition"),
    Ruling(lambda case: case.claim.hazard, "open", reason=lambda case: case.claim.hazard),
    Ruling(
        lambda case: case.has(Result.PROOF) and case.unbounded,
        "open",
        reason=lambda case: (
            f"its proof takes {case.unbounded} to be bounded, and the text does not"
        ),
    ),
    Ruling(
        lambda case: case.has(Result.PROOF) and case.refuted_premise,
        "open",
        reason=lambda case: f"it rests on {case.refuted_premise}, which is false",
    ),
    Ruling(
        lambda case: case.has(Result.PROOF) and case.is_repeated,
        "open",
        reason=lambda _: "it repeats an earlier claim, which is not proved",
    ),
    Ruling(lambda case: case.has(Result.PROOF) and case.conditions, "conditional"),
    Ruling(lambda case: case.has(Result.PROOF), "proved"),
    Ruling(
        lambda case: _fails(case) and case.claim.stance,
        "open",
        reason=lambda case: f"it does not hold for all values, but {case.claim.stance}",
    ),
    Ruling(lambda case: case.has(Result.CONTRADICTION), "vacuous", "vacuous-step"),
    Ruling(lambda case: case.is_certain, "refuted", "false-step"),
    Ruling(lambda case: case.has_other_constant, "open", "theorem-mismatch"),
    Ruling(lambda case: case.is_near_miss, "open", "near-miss"),
    Ruling(
        lambda case: True, "open", reason=lambda case: case.outcome.reason or "it needs context"
    ),
]


def ruling_on(case: Case) -> Ruling:
    return next(ruling for ruling in _TABLE if ruling.applies(case))
