"""The decision procedure for identities between rational functions of opaque atoms."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq_mpoly_ctx

from theory.errors import ProofError
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.enclosures import exact
from theory.logic.terms.core import ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SUBTRACT, Term

_MOST_MONOMIALS = 20_000
_LARGEST_POWER = 200


def _whole_exponent(term: Term) -> int | None:
    exponent = rational(term.operands[1]) if term.operator is POWER else None
    return (
        int(exponent)
        if exponent in range(-_LARGEST_POWER, _LARGEST_POWER + 1) and exponent is not None
        else None
    )


def unknowns(term: Term) -> Iterator[Term]:
    if (
        term.operator in (ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE)
        or _whole_exponent(term) is not None
    ):
        for operand in term.operands:
            yield from unknowns(operand)
    elif rational(term) is None:
        yield term


class Fractions:
    """Writes terms as quotients of polynomials, which is right where none of `divisors` is 0."""

    def __init__(self, *terms: Term) -> None:
        self.unknowns = list(dict.fromkeys(unknown for term in terms for unknown in unknowns(term)))
        self.ring = fmpq_mpoly_ctx.get(("x", max(1, len(self.unknowns))), "lex")
        self.divisors: dict[Term, None] = {}

    def __call__(self, term: Term) -> tuple[Any, Any]:
        one, operator, count = self.ring.constant(1), term.operator, _whole_exponent(term)
        if (value := rational(term)) is not None:
            return self.ring.constant(exact(value)), one
        if term in self.unknowns:
            return self.ring.gen(self.unknowns.index(term)), one
        a, b = self(term.operands[0])
        if operator is NEGATE:
            return -a, b
        if count is not None:
            above, below = (a, b) if count >= 0 else self._reciprocal(term.operands[0])
            a, b = one, one
            for _ in range(abs(count)):
                a, b = _reduced(a * above, b * below)
            return a, b
        c, d = self._reciprocal(term.operands[1]) if operator is DIVIDE else self(term.operands[1])
        if operator is MULTIPLY or operator is DIVIDE:
            return _reduced(a * c, b * d)
        return _reduced(a * d + c * b if operator is ADD else a * d - c * b, b * d)

    def _reciprocal(self, term: Term) -> tuple[Any, Any]:
        above, below = self(term)
        if above.is_zero():
            raise ProofError(f"{term} is 0 and cannot divide")
        if rational(term) is None:
            self.divisors[term] = None
        return below, above


def _reduced(above: Any, below: Any) -> tuple[Any, Any]:
    if len(above) + len(below) > _MOST_MONOMIALS:
        raise ProofError("the polynomials are too large")
    common = above.gcd(below) * below.leading_coefficient()
    return above / common, below / common


def identity_conditions(left: Term, right: Term) -> list[Term]:
    """The divisors that must not be 0 for the two terms to be equal."""
    fractions = Fractions(left, right)
    if not fractions(left - right)[0].is_zero():
        raise ProofError(f"{left} and {right} are different rational functions")
    return list(fractions.divisors)
