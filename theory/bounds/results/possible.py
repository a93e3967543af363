"""Whether numbers for the symbols of a bound are ones that its statement allows."""

from collections.abc import Mapping

from theory.bounds.extensions.holdout import loss, r, r_hat
from theory.bounds.paper.setting import ZERO
from theory.bounds.results.catalogue import RANGES
from theory.bounds.results.values import exact, settled
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.matching import head_of
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import AND, IMPLIES, LE, Number, Term, Var, substitute
from theory.logic.terms.language import FORALL

_DIVERGENCE = Var("KL")


def require_possible(
    statement: Statement, fixed: Mapping[Var, Term], numbers: Mapping[str, object]
) -> None:
    """`fixed` has the values that were set already."""
    values = {**fixed, **{Var(name): Number(exact(name, x)) for name, x in numbers.items()}}
    settled([*implied_ranges(statement), *statement.hypotheses], values)


def implied_ranges(statement: Statement) -> list[Term]:
    """What the meaning of the symbols says of their values, even where no hypothesis does."""
    in_range = _mean_loss(statement)
    return [*RANGES, in_range, substitute(in_range, {r_hat: r}), _DIVERGENCE >= 0]


def _mean_loss(statement: Statement) -> Term:
    """r̂ lies in the range of the loss."""
    for claim in statement.hypotheses:
        while claim.operator in (FORALL, IMPLIES):
            last = claim.operands[-1]
            claim = last(own_variable(last)) if claim.operator is FORALL else last
        if claim.operator is AND and all(side.operator is LE for side in claim.operands):
            (low, value), (_, high) = (side.operands for side in claim.operands)
            if isinstance(head := head_of(value), Var) and head.name == loss.name:
                return (low <= r_hat) & (r_hat <= high)
    return (ZERO <= r_hat) & (r_hat <= 1)
