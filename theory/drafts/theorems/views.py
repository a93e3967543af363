"""A step whose readings are changed before the search sees them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from flint import ctx

from theory.drafts.formulas.formula import Formula
from theory.drafts.proving.prover import Prover
from theory.drafts.proving.step import BITS, Step
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.theorems.facts import NO_CLAIM
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.terms.core import Term


class Viewed(Step):
    def __init__(self, step: Step, view: Callable[[Reading], Reading]) -> None:
        super().__init__(step.claim, step.assume, step.usage)
        self.readings = [list(map(view, variants)) for variants in self.readings]
        self._plain = step
        self._view = view

    def under(self, assume: Iterable[Formula | str]) -> Step:
        other = self._plain.under(assume)
        return self if other is self._plain else Viewed(other, self._view)


def from_assumptions(reading: Reading, formula: Term) -> Theorem | None:
    """A proof of the formula by a short search, from no more than the reading assumes."""
    problem = Problem(replace(reading, claim=NO_CLAIM))
    with ctx.workprec(BITS):
        hunt = Hunt(problem)
        hunt.gather(4, 10)
        return Prover(problem, hunt, defaults=False).prove(formula)


def with_proved(theorem: Theorem, formulas: Iterable[Term], reading: Reading) -> Theorem:
    """The theorem without those of these hypotheses that the reading's assumptions give."""
    for formula in sorted(theorem.hypotheses.intersection(formulas), key=repr):
        if lemma := from_assumptions(reading, formula):
            theorem = logic.cut(lemma, theorem)
    return theorem
