"""SymPy's sums and products are oriented, like integrals. Ours are empty if a > b.

From a to b < a − 1, SymPy's sum is minus the sum from b + 1 to a − 1, and its product is the
reciprocal of that product.
"""

from collections.abc import Sequence

from theory.logic.kernel.arithmetic import Effort, entails, rational
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms.core import Lambda, Number, Term, contract
from theory.logic.terms.language import PRODUCT, SUM, Range


def with_oriented_limits(term: Term, known: Sequence[Term], depth: int = 0) -> Term:
    """The term with SymPy's meaning for its ranges. Those known to run upward stay as they are."""
    if term.operator not in (SUM, PRODUCT) or contract(term.operands[0]).operator is not Range:
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§l{depth}")
            return Lambda(variable, with_oriented_limits(term(variable), known, depth + 1))
        return head_of(term)(*(with_oriented_limits(part, known, depth) for part in term.operands))
    domain, function = term.operands
    low, high = (with_oriented_limits(end, known, depth) for end in contract(domain).operands)
    index = bound_variable(function, f"§l{depth}")

    def over(first: Term, last: Term) -> Term:
        inside = [*known, Range(first, last, index)]
        body = with_oriented_limits(function(index), inside, depth + 1)
        return head_of(term)(Range(first, last), Lambda(index, body))

    if entails(known, low <= high + 1, Effort.QUICK):
        return over(low, high)
    backward = over(_shifted(high, 1), _shifted(low, -1))
    if entails(known, high < low, Effort.QUICK):
        return -backward if term.operator is SUM else 1 / backward
    # One of the two ranges is empty.
    return over(low, high) - backward if term.operator is SUM else over(low, high) / backward


def _shifted(limit: Term, by: int) -> Term:
    if (value := rational(limit)) is not None:
        return Number(value + by)
    return limit + by if by > 0 else limit - -by
