"""One relation under given assumptions, as it is read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property

from flint import ctx

from theory.drafts.formulas.formula import Formula
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Display, Reading, Usage
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Outcome, Result

_MOST_TERMS = 1000
_FEW_ASSUMPTIONS = 6  # With no more than these, a second glance costs little.
BITS = 256  # More decide closer calls. Rigour does not depend on them.


class Glance(IntEnum):
    """What a quick search for values finds, from the least telling to the most."""

    UNMET = 0  # None meet the assumptions.
    BLIND = 1  # The claim has no value at those that do.
    HOLDS = 2
    FAILS = 3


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
    def glance(self) -> Glance:
        with ctx.workprec(BITS):
            hunt = Hunt(Problem(self.reading))
            hunt.gather(4, 10, work=2500)
            if any(map(hunt.is_counterexample, hunt.samples)) or hunt.fails(is_hasty=True):
                return Glance.FAILS
            if not hunt.has_defined_point and len(self.assume) <= _FEW_ASSUMPTIONS:
                hunt.gather(4, 30, work=15_000)
                if hunt.samples and hunt.fails(is_hasty=False):
                    return Glance.FAILS
            if hunt.has_defined_point:
                return Glance.HOLDS
            return Glance.BLIND if hunt.samples else Glance.UNMET

    @cached_property
    def may_be_undefined(self) -> bool:
        """Whether some values that meet the assumptions leave the claim with none."""
        problem = Problem(self.reading)
        if not problem.obligations:
            return False
        with ctx.workprec(BITS):
            hunt = Hunt(problem)
            hunt.gather(14, 28, work=5000)
            return any(hunt.score(trial) is None for trial in hunt.samples)

    @property
    def fails(self) -> bool:
        return self.glance is Glance.FAILS

    @cached_property
    def fails_among_many(self) -> bool:
        """Where assumptions make samples costly, a glance has seen only one or two."""
        if self.glance is not Glance.HOLDS or len(self.assume) <= _FEW_ASSUMPTIONS:
            return self.fails
        with ctx.workprec(BITS):
            hunt = Hunt(Problem(self.reading), _MOST_TERMS)
            hunt.gather(14, 40, work=25_000)
            return any(map(hunt.is_counterexample, hunt.samples))

    @cached_property
    def fails_at_length(self) -> bool:
        with ctx.workprec(BITS):
            return self.fails or Hunt(Problem(self.reading)).fails(is_hasty=False)


def _formula(assumption: Formula | str) -> Formula:
    return Formula.of(assumption) if isinstance(assumption, str) else assumption


def blank(reading: Reading) -> Outcome:
    return Outcome(result=Result.UNKNOWN, claim=reading.latex, opaque=list(reading.opaque))
