"""Conditions that a step is offered: as few as will do, and none that is unfair."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.prover import Prover
from theory.drafts.reading.problem import Obligation, Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.hunt import Hunt
from theory.logic.proof.formulas import RELATIONS, oriented
from theory.logic.search.polynomials import constant_value, gap
from theory.logic.search.scope import Budget
from theory.logic.terms.core import LE, LT, Term
from theory.logic.terms.language import PROBABILITY
from theory.logic.terms.sorts import REAL

T = TypeVar("T")
_MOST_PRUNED = 6
_WORK = 12  # To show that a sum is positive, once its limits are known to be whole.


def minimise(
    items: Sequence[T], suffice: Callable[[list[T]], bool], order: Iterable[T] | None = None
) -> list[T]:
    """The items that are left when each is dropped in turn, if the others suffice."""
    kept = list(items)
    for item in items if order is None else order:
        fewer = [other for other in kept if other != item]
        try:
            kept = fewer if suffice(fewer) else kept
        except Unread:
            continue
    return kept


def fewest_obligations(
    unmet: Sequence[Obligation], known: Sequence[Term], hunt: Hunt
) -> list[Obligation]:
    """Without those that follow from the others, as x ≠ 0 does from x > 0."""

    def suffice(fewer: list[Obligation]) -> bool:
        extra = [*known, *(obligation.suggested for obligation in fewer)]
        prover = Prover(hunt.problem, hunt, extra, defaults=False)
        prover.samples = []
        return all(
            prover.prove(o.formula, Budget(_WORK if known else 2)) for o in unmet if o not in fewer
        )

    return minimise(unmet, suffice) if 1 < len(unmet) + len(known) <= _MOST_PRUNED else list(unmet)


def are_fair(with_conditions: Reading, without: Reading) -> bool:
    """Whether the conditions can hold with room to spare, and none is the step itself."""
    added = [formula for formula in with_conditions.hypotheses if formula not in without.hypotheses]
    bounds = [oriented(f) for f in added if f.operator in RELATIONS and f.operands[0].sort == REAL]
    claim = oriented(without.claim)
    is_bound = claim.operator in (LE, LT)
    if is_bound and any(constant_value(gap(f) / gap(claim)) is not None for f in bounds):
        return False
    strict = [f.operands[0] < f.operands[1] for f in bounds if f.operator is LE]
    hypotheses = [*with_conditions.hypotheses, *strict]
    hunt = Hunt(Problem(replace(with_conditions, hypotheses=hypotheses)))
    probabilities = sum(side.operator is PROBABILITY for side in claim.operands)
    if not is_bound or probabilities != 1 or not added:
        hunt.gather(1, 8)
        return bool(hunt.samples)
    # Nor may they leave nothing to say, as δ ≥ 1 would of P(A) ≤ δ.
    hunt.gather()
    small, large = oriented(with_conditions.claim).operands
    return any(hunt.evaluate(t, (small > 0) & (large < 1)) is not False for t in hunt.samples)
