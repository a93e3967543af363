"""What the parts share: each turns a bound into another, in one more step of the proof."""

from collections.abc import Callable, Mapping
from typing import Any

from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import delta
from theory.bounds.structures.corollary import Corollary, restated
from theory.bounds.structures.simplifying import same_fraction, tidier
from theory.bounds.structures.steps import as_steps
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.numbers import exp_tangent, ln_positive
from theory.logic.lemmas.relative_entropy import KL, relative_entropy_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.calc import Proof
from theory.logic.proof.hints import Hint
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Entry
from theory.logic.terms.core import Term, Var, substitute, subterms
from theory.logic.terms.language import ln

EARLIER = "the step before"


class Derived(Corollary):
    """A bound as the parts leave it: for any cover, and with no term that depends on the sample."""


def built_on(
    earlier: Callable[[], list[Entry]],
    template: Statement,
    heading: Gloss,
    argument: Callable[[Proof, Statement], object],
    **changes: Any,
) -> Corollary:
    """The template with these changes. Its proof is the earlier steps, and then the argument."""

    def argue(proof: Proof, statement: Statement) -> None:
        know_weight_positive(proof)
        argument(proof, statement)
        proof.transcript[:] = [*earlier(), *as_steps(proof.transcript, *heading)]

    return restated(template, argument=argue, **changes)


def steps_of(statement: Statement) -> list[Entry]:
    return as_steps(statement.proof.transcript, "The bound.")


def _odds(term: Term) -> Term:
    """The fraction over δ whose logarithm a bound has."""
    return next(
        part.operands[0] for part in subterms(term) if part.operator is ln and delta in part.free
    )


def at_risk(term: Term, risk: Term) -> Term:
    """The term with this risk for δ: ln(2/δ) for ln(1/δ), at δ/2."""
    odds = _odds(term)
    return logic.with_hole(term, odds)(tidier(substitute(odds, {delta: risk})))


def apply_at_risk(
    proof: Proof, earlier: Statement, risk: Term, values: Mapping[Var, Term], by: Hint = ()
) -> Theorem:
    """An instance of the earlier bound, in the form that `at_risk` gives it."""
    likely = proof.apply(earlier.theorem, {delta: risk, **values}, EARLIER, by)
    odds = substitute(_odds(earlier.inequality), {delta: risk})
    same = same_fraction(proof.context, odds, tidier(odds))
    return proof.know(logic.transport(logic.replacing(likely.claim, same), likely))


def know_signs(proof: Proof, term: Term) -> None:
    """The logarithms of a bound are positive, and a relative entropy is not negative."""
    for part in subterms(term):
        if part.operator is ln and part.operands:
            proof.note(part.operands[0] > 1, by=exp_tangent(a=1))
            proof.note(part > 0, by=ln_positive)
        elif part.operator is KL and part.operands:
            proof.note(part >= 0, by=relative_entropy_nonnegative)
