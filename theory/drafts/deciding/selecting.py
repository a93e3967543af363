"""Picks the few premises that a step needs, by looking for values that break it without them.

The search for a proof drowns in premises that it does not need, and above all in definitions.
"""

from collections.abc import Iterator, Sequence

from theory.drafts.deciding.situation import SURE, Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.step import Glance, Step
from theory.drafts.tasks import Origin, Role

_MOST_ALONE = 5  # So many premises are tried one at a time,
_MOST_ADDED = 10  # and so many one on top of another.


class Selection:
    """`usable` are the premises that can be read, and `met` those for which values are found."""

    def __init__(
        self,
        situation: Situation,
        usable: Sequence[int],
        met: Sequence[int],
        conditions: Sequence[str] = (),
    ) -> None:
        self.situation = situation
        self.premises = situation.task.premises
        self.usable = usable
        self.met = met
        self.conditions = conditions
        self.always = [*situation.kinds, *situation.numbers(origins=[Origin.DISPLAY])]
        self.whole = self.step(met)

    def step(self, numbers: Sequence[int]) -> Step:
        return self.situation.step(numbers, self.conditions)

    def fewest(self) -> list[int] | None:
        """The premises to try first, or None if the step fails under any that are tried."""
        if self.whole.fails:
            # The others may have kept values from being found for the one that it needs.
            found = self._gathered() if len(self.met) < len(self.usable) else None
            return found and self._defined(found)
        first = next(level for level in self._levels() if not self.step(level).fails)
        roles = [self.premises[at].role for at in first]
        is_wide = len(roles) - roles.count(Role.KIND) - roles.count(Role.RANGE) > 1
        if is_wide or self._glance(first) is Glance.FAILS:
            first = self._gathered() or first
        return self._defined(first)

    def _defined(self, numbers: list[int]) -> list[int]:
        """The premises, with the definitions and ranges that it takes to give the step a value."""
        if self.step(numbers) is self.whole or not self.step(numbers).may_be_undefined:
            return numbers
        basic = self.situation.numbers([Role.DEFINITION, Role.RANGE])
        wider = [at for at in self.usable if at in numbers or (at in basic and at in self.met)]
        step = self.step(wider)
        return wider if step.glance is Glance.HOLDS and not step.may_be_undefined else numbers

    def _levels(self) -> Iterator[list[int]]:
        """None or one of the premises; those that are sure; and all."""
        situation = self.situation
        basic = [*self.always, *situation.ranges_for([])]
        rest = [
            at for at in self.met if at not in basic and self.premises[at].role is not Role.RANGE
        ]
        alone = [situation.numbers([Role.CITED]), *([at] for at in rest[:_MOST_ALONE])]
        groups = [[*basic, *some, *situation.ranges_for(some)] for some in alone]
        sure = situation.numbers(origins=SURE)
        sure_groups = (group for group in groups if set(group) <= set(sure))
        ranges = [*self.always, *situation.numbers([Role.KIND, Role.RANGE])]
        yield from situation.levels(self.met, basic, *sure_groups, sure, ranges, *groups)

    def _gathered(self) -> list[int] | None:
        """Premises are added until the step holds, and then dropped while it still does."""
        ranges = self.situation.numbers([Role.RANGE], SURE)
        others = [at for at in self.usable if at not in (*self.always, *ranges)]
        chosen: list[int] = []
        for at in sorted(others, key=self._remoteness)[:_MOST_ADDED]:
            if self._suffice([*chosen, at]):
                return self._with_ranges(minimise([*chosen, at], self._suffice, chosen[::-1]))
            if self._glance(self._with_ranges([*chosen, at])) is Glance.FAILS:
                chosen.append(at)
        return None

    def _suffice(self, chosen: Sequence[int]) -> bool:
        return self._glance(self._with_ranges(chosen)) is Glance.HOLDS

    def _with_ranges(self, chosen: Sequence[int]) -> list[int]:
        wanted = {*self.always, *chosen, *self.situation.ranges_for(chosen)}
        return [at for at in self.usable if at in wanted]

    def _glance(self, numbers: Sequence[int]) -> Glance:
        """A closer look than usual, since an overlooked failure costs a search for a proof."""
        try:
            step = self.step(numbers)
        except Unread:
            return Glance.UNMET
        if step is self.whole or step.glance is not Glance.HOLDS:
            return step.glance
        return Glance.FAILS if step.fails_at_length else Glance.HOLDS

    def _remoteness(self, at: int) -> tuple[bool, float]:
        """Least for what is cited, and then for what is most nearly spelled out in the step."""
        formula, role, *_ = self.premises[at]
        claim = self.situation.task.claim
        if role is Role.DEFINITION:
            share = 0.5 if next(formula.tree.items()).name in claim.names else 0.25
        else:
            share = formula.share_in(claim)
        return role is not Role.CITED, -share
