"""Puts what a family or a function was defined as in the place of its uses."""

from collections.abc import Sequence

from theory.drafts.conventions import is_capital
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms.core import Lambda, Term, Var, contract, substitute
from theory.logic.terms.sorts import OUTCOME


def unfolded(term: Term, definitions: Sequence[tuple[Term, Term]], depth: int = 0) -> Term:
    """A definition is never recursive, so each is used at most once on the way down."""
    if not any(head_of(subject) in term.free for subject, _ in definitions):
        return term
    if isinstance(term, Lambda):
        variable = bound_variable(term, f"§d{depth}")
        body = unfolded(term(variable), definitions, depth + 1)
        return (
            Lambda(term.variable, substitute(body, {variable: term.variable}))
            if term.variable not in body.free
            else Lambda(variable, body)
        )
    term = head_of(term)(*(unfolded(operand, definitions, depth) for operand in term.operands))
    for subject, meaning in definitions:
        if (values := _values(subject, meaning, term)) is not None:
            others = [definition for definition in definitions if definition[0] != subject]
            return unfolded(substitute(meaning, values), others, depth)
    return term


def _values(subject: Term, meaning: Term, use: Term) -> dict[Var, Term] | None:
    """An argument is a parameter if the meaning holds it, but a capital names one thing."""
    if head_of(subject) != head_of(use) or len(subject.operands) != len(use.operands):
        return None
    values: dict[Var, Term] = {}
    for written, given in zip(map(contract, subject.operands), use.operands, strict=True):
        if written.operands and head_of(written) == head_of(given):  # As S(ω) and S(ω′).
            written, given = _outcomes_apart(written, given)
        is_parameter = isinstance(written, Var) and (
            written.sort == OUTCOME or (written in meaning.free and not is_capital(written.name))
        )
        if (
            values.setdefault(written, given)
            if is_parameter and isinstance(written, Var)
            else written
        ) != given:
            return None
    return values


def _outcomes_apart(one: Term, other: Term) -> tuple[Term, Term]:
    """The outcomes at which two uses of one random symbol are taken, or else the uses."""
    is_random = one.operands[-1].sort == OUTCOME and one.operands[:-1] == other.operands[:-1]
    return (one.operands[-1], other.operands[-1]) if is_random else (one, other)
