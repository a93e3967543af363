"""A task's step under each choice of its premises."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.proofs import Attempt
from theory.drafts.proving.step import Step
from theory.drafts.reading.steps import Usage
from theory.drafts.tasks import Aim, Origin, Outcome, Role, Task

_PRIORITY = [Role.KIND, Role.RANGE, Role.CITED, Role.DEFINITION, Role.HYPOTHESIS, Role.EARLIER]


class Situation:
    """Premises are known by their numbers. Raises `Unread` for the claim or a comment."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.comments = self.numbers(origins=[Origin.COMMENT])
        formulas = [task.premises[at].formula for at in self.comments]
        kinds = self.numbers([Role.KIND], [Origin.PROSE, Origin.DOUBTFUL])
        usage = Usage(
            task.beside, task.numbers, task.functions, task.aim is Aim.CLOSED or not kinds
        )
        try:
            self.bare = Step(task.claim, formulas, usage)
        except Unread as error:
            if error.assumption is not None:
                culprit = list(dict.fromkeys(formulas))[error.assumption]
                error.assumption = self.comments[formulas.index(culprit)]
            raise

    def numbers(
        self, roles: Collection[Role] = tuple(Role), origins: Collection[Origin] = tuple(Origin)
    ) -> list[int]:
        premises = enumerate(self.task.premises)
        return [
            at for at, premise in premises if premise.role in roles and premise.origin in origins
        ]

    def step(self, numbers: Iterable[int], conditions: Sequence[str] = ()) -> Step:
        formulas = [self.task.premises[at].formula for at in sorted({*self.comments, *numbers})]
        return self.bare.under([*formulas, *conditions])

    def ordered(self, numbers: Iterable[int]) -> list[int]:
        """The surest and the most basic first."""

        def rank(at: int) -> tuple[bool, bool, int, int]:
            premise = self.task.premises[at]
            is_doubtful = premise.origin is Origin.DOUBTFUL and premise.role is not Role.CITED
            return (
                premise.origin is not Origin.DISPLAY,
                is_doubtful,
                _PRIORITY.index(premise.role),
                at,
            )

        return sorted(set(numbers) - set(self.comments), key=rank)

    def readable(self, numbers: Iterable[int]) -> list[int]:
        """Those that can be read together, and leave the step no harder to read."""
        return self._greedy(self.ordered(numbers), must_hold=False)

    def consistent(self, numbers: Iterable[int]) -> list[int]:
        """Those of the readable ones for which values are found that meet them all."""
        return self._greedy(self.ordered(numbers), must_hold=self.bare.can_hold)

    def _greedy(self, numbers: list[int], must_hold: bool, kept: Sequence[int] = ()) -> list[int]:
        if not numbers or self._fits([*kept, *numbers], must_hold):
            return [*kept, *numbers]
        if len(numbers) == 1:
            return list(kept)
        half = len(numbers) // 2
        return self._greedy(
            numbers[half:], must_hold, self._greedy(numbers[:half], must_hold, kept)
        )

    def _fits(self, numbers: Sequence[int], must_hold: bool) -> bool:
        try:
            step = self.step(numbers)
        except Unread:
            return False
        return len(step.readings) <= 2 * len(self.bare.readings) and (
            not must_hold or step.can_hold
        )

    def with_fewest(self, found: Attempt, numbers: Sequence[int]) -> Outcome:
        """A proof's outcome, with just the premises and the conditions that its theorems need."""
        conditions = found.outcome.conditions
        readings = len(self.step(numbers, conditions).readings)

        def suffice(kept: Sequence[int | str]) -> bool:
            premises = [
                self.task.premises[at].formula
                for at in sorted(k for k in kept if isinstance(k, int))
            ]
            return found.proves(
                self.bare.under([*premises, *(k for k in kept if isinstance(k, str))]), readings
            )

        order: list[int | str] = [*conditions, *reversed(self.ordered(numbers)), *self.comments]
        kept = minimise(order, suffice) if suffice(order) else order
        return replace(
            found.outcome,
            used=sorted(k for k in kept if isinstance(k, int)),
            conditions=[condition for condition in conditions if condition in kept],
        )
