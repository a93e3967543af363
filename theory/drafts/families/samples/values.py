"""The mean under a product law, in a finite world."""

from itertools import product
from math import prod
from typing import Any

from flint import fmpq

from theory.drafts.refuting.worlds import Partial, Trial
from theory.logic.kernel.enclosures import Undecided, checked
from theory.logic.terms import language as L
from theory.logic.terms.core import Term, Var
from theory.logic.terms.sorts import BOOL, OUTCOME, REAL, function, sequence_of

# Its first argument is a whole row of values.
_ENTRY = Var("§entry", function(REAL, REAL, REAL))
_MEANS = {
    sort: Var(f"§mean of {sort}", function(REAL, function(sequence_of(sort), REAL), REAL))
    for sort in (OUTCOME, BOOL)
}
_FAIR = [(False, fmpq(1, 2)), (True, fmpq(1, 2))]


def computable(part: Term) -> Term | None:
    if part.operator is not L.EXPECTATION or part.operands[0].operator is not L.ProductLaw:
        return None
    law, payoff = part.operands
    return _MEANS[payoff.sort.parts[0].parts[1]](law.operands[0], payoff)


def _entry(trial: Trial, row: tuple[Any, ...], index: Any) -> Any:
    if not isinstance(index, fmpq) or index.q != 1 or not 1 <= index <= len(row):
        raise Undecided
    return row[int(index) - 1]


def _mean(trial: Trial, law: Any, count: Any, payoff: Any) -> Any:
    is_whole = isinstance(count, fmpq) and count.q == 1 and 0 < count < 20
    if not is_whole or len(law) ** int(count) > trial.terms_left:
        raise Undecided
    mean = fmpq(0)
    for draws in product(law, repeat=int(count)):
        trial.terms_left -= 1
        row, masses = zip(*draws, strict=True)
        mean = checked(mean + prod(masses) * trial.value(payoff, (Partial(_ENTRY, (row,)),)))
    return mean


ROUTINES = {
    _ENTRY: _entry,
    _MEANS[OUTCOME]: lambda trial, *given: _mean(trial, trial.outcomes(), *given),
    _MEANS[BOOL]: lambda trial, *given: _mean(trial, _FAIR, *given),
}
