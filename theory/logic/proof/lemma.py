"""A general lemma: a statement about any values of its free variables, proved on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property

from theory.errors import ProofError
from theory.logic.axioms.axiom import Axiom
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.rule import Rule, rules_of
from theory.logic.terms.core import Operand, Term, Var, as_term, substitute


def _schematic(variable: Var) -> Var:
    return Var(variable.name + "§l", variable.sort, variable.subscripts)


class Lemma:
    def __init__(self, name: str, claim: Term, derive: Callable[[], Theorem]) -> None:
        self.name, self.claim, self._derive = name, claim, derive

    @cached_property
    def theorem(self) -> Theorem:
        theorem = self._derive()
        if theorem.claim != self.claim or theorem.hypotheses:
            raise ProofError(f"the proof of {self.name} does not prove its statement")
        return theorem

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        renaming = {variable: _schematic(variable) for variable in self.claim.free}
        return rules_of(
            substitute(self.claim, renaming),
            lambda: rules.instantiate(self.theorem, renaming),
            frozenset(renaming.values()),
            general=True,
        )

    def at(self, **values: Operand) -> tuple[Rule, ...]:
        """The lemma with some variables fixed by name; matching finds the others."""
        preset = {_schematic(variable): value for variable, value in self._by_name(values).items()}
        return tuple(rule.with_values(preset) for rule in self.rules)

    def __call__(self, **values: Operand) -> Theorem:
        """The instance with these values, premises and all."""
        return logic.instance(self.theorem, self._by_name(values))

    def _by_name(self, values: dict[str, Operand]) -> dict[Var, Term]:
        variables = {variable.name: variable for variable in self.claim.free}
        return {variables[name]: as_term(value) for name, value in values.items()}


@cache
def law(axiom: Axiom) -> Lemma:
    """An axiom, in the form of a lemma."""
    return Lemma(axiom.name, axiom.formula, lambda: rules.axiom(axiom.name))
