"""Builds sums and products without needless 0s and 1s, and multiplies a term out."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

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
)

ZERO = Number(0)
ONE = Number(1)
_EXPANDED_POWERS: dict[Term, int] = {Number(n): n for n in (1, 2, 3, 4)}
# The factors that depend on a variable, in a fixed order, and their coefficient.
_Expansion: TypeAlias = dict[tuple[Term, ...], Term]


def product(factors: Sequence[Term]) -> Term:
    kept = [factor for factor in factors if factor != ONE]
    return reduce(Term.__mul__, kept) if kept else ONE


def total(terms: Sequence[Term]) -> Term:
    kept = [term for term in terms if term != ZERO]
    return reduce(Term.__add__, kept) if kept else ZERO


def power(base: Term, count: int) -> Term:
    return base if count == 1 else base**count


def quotient(above: Term, below: Term) -> Term:
    return above if below == ONE else above / below


class Monomial(NamedTuple):
    coefficient: Fraction
    powers: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        return product(
            [Number(self.coefficient), *(power(base, count) for base, count in self.powers)]
        )


def expanded(term: Term, variable: Var, order: Callable[[Term], Any]) -> list[tuple[Term, Term]]:
    """The term as constant multiples of products of ordered factors that depend on the variable."""
    return [
        (multiple, product(factors)) for factors, multiple in _expand(term, variable, order).items()
    ]


def _collected(
    parts: Iterable[tuple[tuple[Term, ...], Term]], order: Callable[[Term], Any]
) -> _Expansion:
    total: _Expansion = {}
    for factors, coefficient in parts:
        key = tuple(sorted(factors, key=order))
        total[key] = total[key] + coefficient if key in total else coefficient
    return total


def _expand(term: Term, variable: Var, order: Callable[[Term], Any]) -> _Expansion:
    def expand(part: Term) -> _Expansion:
        return _expand(part, variable, order)

    def multiply(left: _Expansion, right: _Expansion) -> _Expansion:
        products = ((p + q, product([a, b])) for p, a in left.items() for q, b in right.items())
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
