"""The kernel's theorems behind an outcome, and which assumptions they rest on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from theory.drafts.proving.step import Step
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.tasks import Outcome, Result
from theory.logic.kernel.rules import Theorem
from theory.logic.terms.core import Term
from theory.printing.plain import plain


def stated(problem: Problem) -> set[Term]:
    """All that a proof may assume, but the default bounds."""
    return {*problem.hypotheses, *problem.reading.assumed.structural, *problem.conventions}


class Proof(NamedTuple):
    """Of one reading: its claim, and then that its parts are finite and defined."""

    problem: Problem
    theorems: Sequence[Theorem]
    view: Callable[[Reading], Reading] = lambda reading: reading  # What was made of the reading.

    @property
    def hypotheses(self) -> set[Term]:
        return {hypothesis for theorem in self.theorems for hypothesis in theorem.hypotheses}

    @property
    def bounded(self) -> list[str]:
        """The symbols that it takes to be bounded by default."""
        return sorted({n for bound, n in self.problem.defaults.items() if bound in self.hypotheses})

    def covers(self, reading: Reading) -> bool:
        problem = Problem(self.view(reading))
        needed = self.hypotheses - self.problem.defaults.keys()
        return problem.claim == self.theorems[0].claim and needed <= stated(problem)


class Attempt(NamedTuple):
    outcome: Outcome
    proofs: Sequence[Proof] = ()
    as_read: Sequence[str] = ()  # Ambiguous assumptions, in the one reading that gives a proof.

    @classmethod
    def of(cls, blank: Outcome, proofs: Sequence[Proof]) -> Attempt:
        bounded = sorted({name for proof in proofs for name in proof.bounded})
        lemmas = {name for proof in proofs for name in proof.theorems[0].lemmas} - {""}
        reason = f"taking {' and '.join(map(plain, bounded))} to be bounded" if bounded else ""
        found = Attempt(replace(blank, result=Result.PROOF), proofs)
        return found.but(lemmas=sorted(lemmas) or ["algebra"], bounded=bounded, reason=reason)

    @property
    def result(self) -> Result:
        return self.outcome.result

    def but(self, **changes: Any) -> Attempt:
        return self._replace(outcome=replace(self.outcome, **changes))

    def proves(self, step: Step, readings: int) -> bool:
        """Whether its theorems serve for this step too, which may have fewer assumptions.

        `readings` is the number of readings that the proved step had.
        """
        covered = [any(p.covers(variants[0]) for p in self.proofs) for variants in step.readings]
        return covered[0] and (all(covered) or (len(covered) == readings > len(self.proofs)))
