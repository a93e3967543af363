"""Linearity: take a sum or an expectation apart into multiples of simpler ones."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeAlias

from theory.logic.axioms import probability
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import sum_congruence, sum_linear, sum_of_zeros
from theory.logic.proof import logic
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import atoms
from theory.logic.proof.lemma import law
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    Lambda,
    Number,
    Term,
    Var,
)
from theory.logic.terms.language import EXPECTATION, SUM

# The factors that depend on the bound variable, in a fixed order, and their coefficient.
Polynomial: TypeAlias = dict[tuple[Term, ...], Term]
ONE: Term = Number(1)
ZERO: Term = Number(0)
_EXPANDED_POWERS: dict[Term, int] = {Number(n): n for n in (1, 2, 3, 4)}

expectation_linear = law(probability.expectation_linear)
expectation_of_constant = law(probability.expectation_of_constant)


def _times(left: Term, right: Term) -> Term:
    return right if left == ONE else left if right == ONE else left * right


def expanded(term: Term, variable: Var, order: Callable[[Term], Any]) -> list[tuple[Term, Term]]:
    """The term as constant multiples of products of ordered factors that depend on the variable."""
    return [
        (multiple, reduce(_times, factors, ONE))
        for factors, multiple in _expand(term, variable, order).items()
    ]


def _collected(
    parts: Iterable[tuple[tuple[Term, ...], Term]], order: Callable[[Term], Any]
) -> Polynomial:
    total: Polynomial = {}
    for factors, coefficient in parts:
        key = tuple(sorted(factors, key=order))
        total[key] = total[key] + coefficient if key in total else coefficient
    return total


def _expand(term: Term, variable: Var, order: Callable[[Term], Any]) -> Polynomial:
    def expand(part: Term) -> Polynomial:
        return _expand(part, variable, order)

    def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
        products = ((p + q, _times(a, b)) for p, a in left.items() for q, b in right.items())
        return _collected(products, order)

    operator = term.operator
    operands = term.operands
    if variable not in term.free:
        return {(): term}
    if operator is NEGATE:
        return {factors: -coefficient for factors, coefficient in expand(operands[0]).items()}
    if operator is ADD or operator is SUBTRACT:
        right = expand(operands[1] if operator is ADD else -operands[1])
        return _collected([*expand(operands[0]).items(), *right.items()], order)
    if operator is MULTIPLY:
        return multiply(expand(operands[0]), expand(operands[1]))
    if operator is DIVIDE and operands[0] != ONE:
        return expand(operands[0] * (1 / operands[1]))
    if operator is POWER and operands[1] in _EXPANDED_POWERS:
        return reduce(multiply, [expand(operands[0])] * _EXPANDED_POWERS[operands[1]])
    return {(term,): ONE}


def _replace(term: Term, equations: dict[Term, Theorem]) -> Theorem:
    """⊢ term = the same arithmetic with its atoms rewritten."""
    if term in equations:
        return equations[term]
    if equations.keys().isdisjoint(atoms(term)) or term.operator is None:
        return rules.reflexivity(term)
    return logic.congruence(
        term.operator, [_replace(operand, equations) for operand in term.operands]
    )


def linearity(context: Context, atom: Term) -> Theorem | None:
    """⊢ atom = a combination of sums, or of expectations, of products with no constant factor."""
    if atom.operator is not SUM and atom.operator is not EXPECTATION:
        return None
    domain, function = atom.operands
    variable = context.fresh(function)
    guards = [domain(variable)] if atom.operator is SUM else []
    inside, body = context.assuming(*guards), function(variable)
    found = {part: linearity(inside, part) for part in atoms(body) if variable in part.free}
    inner = _replace(body, {part: equation for part, equation in found.items() if equation})
    parts = expanded(
        inner.claim.operands[1], variable, lambda factor: hash(Lambda(variable, factor))
    )
    if parts == [(ONE, body)] and (variable in body.free or atom.operator is SUM):
        return None
    return by_parts(context, atom, variable, inner, parts)


def by_parts(
    context: Context, atom: Term, variable: Var, inner: Theorem, parts: Sequence[tuple[Term, Term]]
) -> Theorem | None:
    """⊢ atom = Σ c·op(m), from ⊢ its body = a term that expands into these parts (c, m)."""
    domain, function = atom.operands
    guards = [domain(variable)] if atom.operator is SUM else []
    # From the last part to the first: op(c·m + rest) = c·op(m) + op(rest).
    rest: Term = ZERO
    is_sum = atom.operator is SUM
    total = context.meet(
        sum_of_zeros(A=domain) if is_sum else expectation_of_constant(mu=domain, c=0)
    )
    for coefficient, monomial in reversed(parts):
        pieces = {"c": coefficient, "f": Lambda(variable, monomial), "g": Lambda(variable, rest)}
        split = context.meet(
            sum_linear(A=domain, **pieces) if is_sum else expectation_linear(mu=domain, **pieces)
        )
        if split is None or total is None:
            return None
        known = {total.claim.operands[0]: total}
        if not is_sum and monomial == ONE:
            known[EXPECTATION(domain, pieces["f"])] = expectation_of_constant(mu=domain, c=1)
        total = logic.replace_right(split, _replace(split.claim.operands[1], known))
        rest = coefficient * monomial + rest

    pointwise = logic.replace_right(inner, rules.arithmetic(inner.claim.operands[1].eq(rest)))
    if is_sum:
        rule = sum_congruence(A=domain, f=function, g=Lambda(variable, rest))
        same = context.meet(rule, logic.close([variable, *guards], pointwise))
    else:
        same = logic.congruence(
            EXPECTATION, [rules.reflexivity(domain), logic.abstraction(variable, pointwise)]
        )
    return same and total and logic.replace_right(same, total)
