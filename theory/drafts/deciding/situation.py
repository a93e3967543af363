"""A task's step under each choice of its premises."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.proofs import Attempt
from theory.drafts.proving.step import Glance, Step
from theory.drafts.reading.steps import Usage
from theory.drafts.tasks import Aim, Origin, Outcome, Role, Task
from theory.logic.terms.core import Term

SURE = (Origin.COMMENT, Origin.DISPLAY, Origin.PROSE)
_PRIORITY = [
    *(Role.KIND, Role.RANGE, Role.CITED, Role.DEFINITION),
    *(Role.HYPOTHESIS, Role.UPDATE, Role.EARLIER),
]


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
        self.edited: defaultdict[object, dict[Formula, Term]] = defaultdict(dict)
        self.declarations: list[str] = []
        self.declarations = self._hidden_randomness()

    def _hidden_randomness(self) -> list[str]:
        """A symbol that its definition makes random is so even where that is not used."""
        own = self.bare.readings[0][0]
        if not own.is_declared or not self.numbers([Role.DEFINITION]):
            return []
        random = self.step(self.readable(self.numbers())).readings[0][0].random
        hidden = sorted((random - own.random) & self.task.claim.names)
        return [rf"{', '.join(hidden)} \text{{ random}}"] if hidden else []

    def numbers(
        self, roles: Collection[Role] = tuple(Role), origins: Collection[Origin] = tuple(Origin)
    ) -> list[int]:
        premises = enumerate(self.task.premises)
        return [
            at for at, premise in premises if premise.role in roles and premise.origin in origins
        ]

    def step(self, numbers: Iterable[int], conditions: Sequence[str] = ()) -> Step:
        formulas = [self.task.premises[at].formula for at in sorted({*self.comments, *numbers})]
        return self.bare.under([*formulas, *self.declarations, *conditions])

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

    @cached_property
    def kinds(self) -> list[int]:
        return self.readable(self.numbers([Role.KIND], SURE))

    def ranges_for(self, numbers: Iterable[int]) -> list[int]:
        """The sure ranges of the symbols in the claim and in these premises."""
        premises = self.task.premises
        names = self.task.claim.names.union(*(premises[at].formula.names for at in numbers))
        return [at for at in self.numbers([Role.RANGE], SURE) if premises[at].formula.names & names]

    @staticmethod
    def levels(numbers: Sequence[int], *parts: Collection[int]) -> list[list[int]]:
        """Those of the numbers that lie in each part, and then all of them, with no repeats."""
        found = [tuple(at for at in numbers if at in part) for part in (*parts, numbers)]
        whole = found.pop()
        return [list(level) for level in dict.fromkeys(found) if level != whole] + [list(whole)]

    def readable(self, numbers: Iterable[int]) -> list[int]:
        """Those that can be read together."""
        return self._greedy(self.ordered(numbers), lambda step: True)

    def usable(self) -> list[int]:
        """Those that can be read, and bring in nothing more that is not modelled."""
        base = self.step(self.kinds)
        opaque = set(base.reading.opaque)

        def is_clear(step: Step) -> bool:
            return (
                len(step.readings) <= 2 * len(base.readings) and set(step.reading.opaque) <= opaque
            )

        others = [at for at in self.ordered(self.numbers()) if at not in self.kinds]
        if self.task.aim is Aim.PREPARED:
            return self._greedy(others, lambda step: True, self.kinds)
        return self._greedy(others, is_clear, self.kinds)

    def consistent(self, numbers: Sequence[int], conditions: Sequence[str] = ()) -> list[int]:
        """Those under which values are still found, and the claim can still be evaluated."""
        least = min(self.step(self.kinds).glance, Glance.HOLDS)
        others = [at for at in numbers if at not in self.kinds]
        try:
            conditions = conditions if self.step(self.kinds, conditions).glance >= least else ()
        except Unread:
            conditions = ()
        return self._greedy(
            others, lambda step: step.assuming(conditions).glance >= least, self.kinds
        )

    def _greedy(
        self, numbers: list[int], fits: Callable[[Step], bool], kept: Sequence[int] = ()
    ) -> list[int]:
        with suppress(Unread):
            if not numbers or fits(self.step([*kept, *numbers])):
                return [*kept, *numbers]
        if len(numbers) == 1:
            return list(kept)
        half = len(numbers) // 2
        return self._greedy(numbers[half:], fits, self._greedy(numbers[:half], fits, kept))

    def with_fewest(self, found: Attempt, numbers: Sequence[int]) -> Outcome:
        """A proof's outcome, with just the premises and the conditions that its theorems need."""
        conditions = found.outcome.conditions
        readings = len(self.step(numbers, conditions).readings)

        def suffice(kept: Sequence[int | str]) -> bool:
            own = sorted(at for at in kept if isinstance(at, int))
            formulas = [self.task.premises[at].formula for at in own]
            texts = [text for text in kept if isinstance(text, str)]
            return found.proves(self.bare.under([*formulas, *self.declarations, *texts]), readings)

        order: list[int | str] = [*conditions, *reversed(self.ordered(numbers)), *self.comments]
        kept = minimise(order, suffice) if suffice(order) else order
        return replace(
            found.outcome,
            used=sorted(k for k in kept if isinstance(k, int)),
            conditions=[*(text for text in conditions if text in kept), *found.as_read],
        )
