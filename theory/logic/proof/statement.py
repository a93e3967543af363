"""A result, stated once. Its proof, its SymPy form, its LaTeX and its value all start from here."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

from theory.logic.kernel.rules import Theorem
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof, StepError
from theory.logic.proof.hints import Library
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import ForAll, P


class Hypothesis(str):
    """A hypothesis of a result, in LaTeX. `check` takes it whether or not it can read it."""


class Confidence(NamedTuple):
    """With probability at least `level` over `sample`, drawn from `law`."""

    sample: Var
    law: Term
    level: Term


@dataclass(frozen=True, kw_only=True, eq=False)
class Statement:
    id: str
    title: str
    library: Library
    argument: Callable[[Proof, Statement], object]
    hypotheses: Sequence[Term]
    inequality: Term
    also: Sequence[Term] = ()  # Further conclusions.
    confidence: Confidence | None = None
    provided: Term | None = None  # A condition on the sample, without which nothing is claimed.
    for_all: tuple[Var, Term] | None = None  # Inside the probability: for all members at once.
    uniform_in: Var | None = (
        None  # And for all values of this variable, which the set in `for_all` may restrict.
    )
    setting: Sequence[str | Term] = ()  # Words that introduce the symbols.
    abbreviations: Sequence[Abbreviation] = ()
    parts: Mapping[str, Term] = field(default_factory=dict)  # Names for terms of the bound.

    @property
    def event(self) -> Term:
        claim = reduce(Term.__and__, self.also, self.inequality)
        if self.for_all is not None:
            claim = ForAll(self.for_all[0], claim, within=self.for_all[1])
        if self.uniform_in is not None:
            claim = ForAll(self.uniform_in, claim)
        return claim if self.provided is None else self.provided.implies(claim)

    @property
    def claim(self) -> Term:
        if self.confidence is None:
            return self.event
        return P(self.confidence.sample, self.confidence.law, self.event) >= self.confidence.level

    @cached_property
    def proof(self) -> Proof:
        """Run the argument. It must end in exactly the claim, from no more than the hypotheses."""
        proof = Proof(self.hypotheses, self.library)
        self.argument(proof, self)
        theorem = proof.note(self.claim, "the conclusion")
        if theorem.claim != self.claim or not theorem.hypotheses <= set(self.hypotheses):
            raise StepError("the conclusion", f"what was proved is {theorem}")
        return proof

    @property
    def theorem(self) -> Theorem:
        return self.proof.last
