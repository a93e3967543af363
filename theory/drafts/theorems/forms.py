"""Ways to look at the terms of a probability bound."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from theory.drafts.reading.shapes import LAW
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.polynomials import ONE, ZERO, as_quotient, product, quotient, total
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    Number,
    Term,
    Var,
    subterms,
)
from theory.logic.terms.sorts import OUTCOME, REAL

W = Var("§w", OUTCOME)  # The outcome in the event that is being bounded.


class Affine(NamedTuple):
    """scale · core + shift."""

    scale: Term
    core: Term
    shift: Term


def affine(term: Term, outcome: Var = W, whole: Collection[Term] = ()) -> Affine:
    """The core is the smallest part that holds all that is random, or else one of `whole`."""
    operator = term.operator
    operands = term.operands
    random = [at for at, operand in enumerate(operands) if outcome in operand.free]
    is_linear = operator in (ADD, SUBTRACT, MULTIPLY, NEGATE) or (
        operator is DIVIDE and random == [0]
    )
    if term in whole or len(random) != 1 or not is_linear:
        return Affine(ONE, term, ZERO)
    scale, core, shift = affine(operands[random[0]], outcome, whole)
    other = operands[random[0] - 1]
    if operator is NEGATE:
        return Affine(-scale, core, -shift)
    if operator is ADD:
        return Affine(scale, core, total([shift, other]))
    if operator is SUBTRACT:
        return (
            Affine(-scale, core, other - shift) if random[0] else Affine(scale, core, shift - other)
        )
    factor = other if operator is MULTIPLY else 1 / other
    return Affine(product([factor, scale]), core, ZERO if shift == ZERO else factor * shift)


def parts(term: Term) -> list[Term]:
    """The numbers in a term that depend on no bound variable. Inner ones come first."""
    return list(
        dict.fromkeys(p for p, _ in occurrences(term) if p.sort == REAL and p.free <= term.free)
    )


def is_symbol(term: Term) -> bool:
    return isinstance(head_of(term), Var)


def is_own_mean(term: Term) -> bool:
    """A mean under the law of the space, and not under one that a subscript names."""
    return term.operator is L.EXPECTATION and term.operands[0] == LAW


def is_size(term: Term) -> bool:
    return term.operator is L.SUM and term == L.size(term.operands[0])


def unknowns(term: Term) -> list[Term]:
    """The atoms of a term, inside exp, ln and roots too."""
    found = []
    for atom in atoms(term):
        is_function = atom.operator in (L.exp, L.ln, L.sqrt, POWER)
        found += (
            [u for operand in atom.operands for u in unknowns(operand)] if is_function else [atom]
        )
    return list(dict.fromkeys(found))


def holds_operator(term: Term, *operators: Term) -> bool:
    return any(part.operator in operators for part in subterms(term))


def joined(term: Term, operator: Term) -> list[Term]:
    return (
        [p for side in term.operands for p in joined(side, operator)]
        if term.operator is operator
        else [term]
    )


def factors_of(term: Term) -> Iterator[Term]:
    """What must be positive for a product of powers to be so, as it is written."""
    if term.operator in (MULTIPLY, DIVIDE, NEGATE, L.sqrt, L.Abs, POWER):
        for operand in term.operands[: 1 if term.operator is POWER else 2]:
            yield from factors_of(operand)
    elif rational(term) is None and term.operator is not L.exp:
        form = as_quotient(term)
        is_monomial = (
            form is not None and len(form.monomials) == 1 and rational(form.below) is not None
        )
        yield from (
            (base for base, _ in form.monomials[0].powers) if form and is_monomial else [term]
        )


def shared(bound: Term, count: Term) -> Term:
    """bound / count, with the count struck out if it is a factor."""
    if count in (factors := joined(bound, MULTIPLY)):
        factors.remove(count)
        return product(factors)
    if bound.operator is DIVIDE and count in joined(bound.operands[0], MULTIPLY):
        return shared(bound.operands[0], count) / bound.operands[1]
    return quotient(bound, count)


def count_of(domain: Term) -> Term:
    is_counted = domain.operator is L.Range and domain.operands[0] == Number(1)
    return domain.operands[1] if is_counted else L.size(domain)


def sides_of(claim: Term) -> tuple[Term, Term, bool]:
    """The probabilities that an inequality bounds, their bound, and whether it is an upper one."""
    low, high = oriented(claim).operands
    is_upper = holds_operator(low, L.PROBABILITY) and not (
        low.operator is SUBTRACT and high.operator is L.PROBABILITY
    )
    return (low, high, True) if is_upper else (high, low, False)
