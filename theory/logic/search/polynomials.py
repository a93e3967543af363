"""Rational functions as terms: expanding, factoring, solving. The `field` rule confirms them."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from theory.errors import ProofError
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.fractions import Fractions
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of
from theory.logic.proof.monomials import ONE, ZERO, Monomial, power, product, quotient, total
from theory.logic.terms.core import DIVIDE, MULTIPLY, Term
from theory.logic.terms.language import Abs, exp, ln, sqrt

# With the parts that rational functions are built from, which their users need too.
__all__ = [
    "ONE", "ZERO", "Monomial", "Quotient", "as_quotient", "combination", "constant_value",
    "fraction_of", "gap", "power", "product", "quotient", "roots", "simplified", "squared", "total",
    "with_arguments_simplified",
]  # fmt: skip


def fraction_of(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def squared(term: Term) -> Term:
    if term.operator in (MULTIPLY, DIVIDE):
        return head_of(term)(*map(squared, term.operands))
    if term.operator is sqrt:
        return term.operands[0]
    return term.operands[0] ** 2 if term.operator is Abs else term**2


def gap(goal: Term) -> Term:
    """The larger side less the smaller."""
    low, high = oriented(goal).operands
    return high if low == ZERO else high - low


class Quotient:
    """A term as above / below, in lowest terms."""

    def __init__(self, term: Term) -> None:
        fractions = Fractions(term)
        self._above, self._below = fractions(term)
        self.unknowns = fractions.unknowns

    def _monomials(self, polynomial: Any) -> list[Monomial]:
        monomials = []
        for exponents, coefficient in polynomial.terms():
            powers = [
                (u, int(count)) for u, count in zip(self.unknowns, exponents, strict=False) if count
            ]
            monomials.append(
                Monomial(fraction_of(coefficient), tuple(sorted(powers, key=lambda p: hash(p[0]))))
            )
        return sorted(monomials, key=lambda monomial: hash(monomial.powers))

    def _term(self, polynomial: Any) -> Term:
        return total([monomial.term for monomial in self._monomials(polynomial)])

    @property
    def monomials(self) -> list[Monomial]:
        return self._monomials(self._above)

    @property
    def above(self) -> Term:
        return self._term(self._above)

    @property
    def below(self) -> Term:
        return self._term(self._below)

    @property
    def term(self) -> Term:
        return quotient(self.above, self.below)

    @property
    def is_zero(self) -> bool:
        return bool(self._above.is_zero())

    def factors(self) -> tuple[Fraction, list[tuple[Term, int]]]:
        """A constant, and irreducible factors with their exponents, negative for those below."""
        constant, factors = Fraction(1), []
        for polynomial, sign in ((self._above, 1), (self._below, -1)):
            content, found = polynomial.factor()
            constant *= fraction_of(content) ** sign
            factors += [(self._term(factor), sign * int(count)) for factor, count in found]
        return constant, factors

    def coefficients(self, unknown: Term) -> dict[int, Term] | None:
        """The numerator by powers of the unknown, if the denominator is free of it."""
        if unknown not in self.unknowns or self._below.degrees()[self.unknowns.index(unknown)]:
            return None
        grouped: dict[int, list[Term]] = {}
        for coefficient, powers in self.monomials:
            rest = tuple(pair for pair in powers if pair[0] != unknown)
            grouped.setdefault(dict(powers).get(unknown, 0), []).append(
                Monomial(coefficient, rest).term
            )
        return {degree: total(terms) for degree, terms in grouped.items()}


@lru_cache(maxsize=20_000)
def as_quotient(term: Term) -> Quotient | None:
    try:
        return Quotient(term)
    except ProofError:
        return None


@lru_cache(maxsize=20_000)
def simplified(term: Term) -> Term:
    form = as_quotient(term)
    return term if form is None else form.term


def with_arguments_simplified(term: Term) -> Term:
    """exp(c · s/c) as exp(s), and so on."""
    if not term.operands or any(part.sort != term.sort for part in term.operands):
        return term
    parts = [with_arguments_simplified(part) for part in term.operands]
    return head_of(term)(*(map(simplified, parts) if term.operator in (exp, ln, sqrt) else parts))


def constant_value(term: Term) -> Fraction | None:
    """The value of a term such as (n + 2) − n."""
    return rational(simplified(term))


def combination(
    target: Mapping[Term, Term], vectors: Sequence[Mapping[Term, Term]]
) -> list[Term] | None:
    """Multiples of the vectors, none of them 0, that add up to the target.

    A vector maps basic ones to coefficients.
    """
    columns = [*vectors, target]
    basics = dict.fromkeys(basic for column in columns for basic in column)
    if any(sum(basic in column for column in columns) < 2 for basic in basics):
        return None
    rows = [[column.get(basic, ZERO) for column in columns] for basic in basics]
    solved: list[list[Term]] = []
    for at in range(len(vectors)):
        pivots = sorted(
            (row for row in rows if row[at] != ZERO), key=lambda row: bool(row[at].free)
        )
        if not pivots:
            return None
        rows.remove(pivots[0])
        unit = [simplified(entry / pivots[0][at]) for entry in pivots[0]]
        solved, rows = (
            [
                [
                    simplified(entry - row[at] * other)
                    for entry, other in zip(row, unit, strict=True)
                ]
                for row in part
            ]
            for part in (solved, rows)
        )
        solved.append(unit)
    multiples = [row[-1] for row in solved]
    return multiples if ZERO not in multiples and all(row[-1] == ZERO for row in rows) else None


@lru_cache(maxsize=20_000)
def roots(term: Term, unknown: Term) -> tuple[Term, ...]:
    """The zeros of the factors that are linear in the unknown."""
    return tuple(_roots(term, unknown))


def _roots(term: Term, unknown: Term) -> Iterator[Term]:
    form = as_quotient(term)
    for factor, count in form.factors()[1] if form and not form.is_zero else ():
        parts = as_quotient(factor)
        by_degree = parts.coefficients(unknown) if parts and count > 0 else None
        if by_degree and max(by_degree) == 1:
            yield simplified(-by_degree.get(0, ZERO) / by_degree[1])
        elif by_degree and by_degree.keys() == {0, 2}:
            yield sqrt(simplified(-by_degree[0] / by_degree[2]))
