"""One relation under given assumptions, as it is read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from flint import ctx

from theory.drafts.formulas.formula import Formula
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Display, Reading, Usage
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Outcome, Result

BITS = 256  # More decide closer calls. Rigour does not depend on them.


class Step:
    """Raises `Unread`. A string among the assumptions is a condition of our own."""

    def __init__(
        self, claim: Formula, assume: Iterable[Formula | str] = (), usage: Usage | None = None
    ) -> None:
        self.claim = claim
        self.assume = tuple(dict.fromkeys(map(_formula, assume)))
        self.usage = usage
        self.readings = Display(claim, self.assume, usage).readings(0)
        self._relatives = {self.assume: self}

    def under(self, assume: Iterable[Formula | str]) -> Step:
        """The same claim under these assumptions alone."""
        key = tuple(dict.fromkeys(map(_formula, assume)))
        if key not in self._relatives:
            self._relatives[key] = Step(self.claim, key, self.usage)
            self._relatives[key]._relatives = self._relatives  # noqa: SLF001
        return self._relatives[key]

    def assuming(self, conditions: Sequence[Formula | str]) -> Step:
        return self.under([*self.assume, *conditions])

    @property
    def reading(self) -> Reading:
        """The likeliest one, with as much taken to be constant as may be."""
        return self.readings[0][-1]

    @property
    def blank(self) -> Outcome:
        return blank(self.readings[0][0])

    @cached_property
    def fails(self) -> bool:
        """Whether a glance finds values that break it."""
        with ctx.workprec(BITS):
            return Hunt(Problem(self.reading)).fails(is_hasty=True)

    @cached_property
    def fails_at_length(self) -> bool:
        with ctx.workprec(BITS):
            return self.fails or Hunt(Problem(self.reading)).fails(is_hasty=False)

    @cached_property
    def can_hold(self) -> bool:
        """Whether a glance finds values that meet its assumptions."""
        with ctx.workprec(BITS):
            hunt = Hunt(Problem(self.reading))
            hunt.gather(1, 10)
        return bool(hunt.samples)


def _formula(assumption: Formula | str) -> Formula:
    return Formula.of(assumption) if isinstance(assumption, str) else assumption


def blank(reading: Reading) -> Outcome:
    return Outcome(result=Result.UNKNOWN, claim=reading.latex, opaque=list(reading.opaque))
