"""False copies of formulas and statements."""

from dataclasses import replace

from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.matching import head_of
from theory.logic.terms.core import Lambda, as_term


def swapped(term, old, new):
    """The term with `new` wherever it had `old`. Bound variables go by their own names."""
    old, new = as_term(old), as_term(new)

    def visit(part):
        if part == old:
            return new
        if isinstance(part, Lambda):
            variable = own_variable(part)
            return Lambda(variable, visit(part(variable)))
        return head_of(part)(*map(visit, part.operands))

    result = visit(term)
    assert result != term, f"{old} does not occur"
    return result


def with_bound(statement, change):
    """The statement with another right side."""
    left, right = statement.inequality.operands
    return replace(statement, inequality=head_of(statement.inequality)(left, change(right)))


def without(statement, is_dropped):
    kept = [hypothesis for hypothesis in statement.hypotheses if not is_dropped(hypothesis)]
    assert len(kept) == len(statement.hypotheses) - 1
    return replace(statement, hypotheses=kept)
