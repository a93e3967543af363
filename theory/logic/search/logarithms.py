"""Takes the logarithm of a product apart, and an exponential of a sum."""

import math
from fractions import Fraction

from flint import fmpz

from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import exponentials as laws
from theory.logic.lemmas.numbers import exp_of_sum
from theory.logic.proof import logic
from theory.logic.search.polynomials import (
    ONE,
    Monomial,
    as_quotient,
    power,
    product,
    quotient,
    total,
)
from theory.logic.search.scope import Scope
from theory.logic.terms.core import DIVIDE, MULTIPLY, POWER, Number, Term
from theory.logic.terms.language import exp, ln, sqrt

LAWS = "laws of exp and ln"
_LARGEST_MULTIPLE = 6


def identity(scope: Scope, left: Term, right: Term) -> Theorem | None:
    """⊢ left = right, if they are the same rational function and no divisor can be 0."""
    if left == right:
        return rules.reflexivity(left)
    form = as_quotient(left - right)
    return scope.meet(rules.field(left, right)) if form and form.is_zero else None


def deep(equation: Theorem, inner: list[Theorem]) -> Theorem:
    """The equation with further equations used on its right side."""
    for step in inner:
        equation = logic.replace_right(equation, logic.replacing(equation.claim.operands[1], step))
    return equation


def expanded_ln(scope: Scope, value: Term, factoring: bool = True) -> Theorem:
    """⊢ ln(value) = a sum of multiples of logarithms that do not split, for a positive value."""
    key = ("ln", value, factoring)
    if key not in scope.memo:
        scope.memo[key] = _expand(scope, value, factoring) or rules.reflexivity(ln(value))
    return scope.memo[key]  # type: ignore[no-any-return]


def _expand(scope: Scope, value: Term, factoring: bool) -> Theorem | None:
    operator, operands, parts = value.operator, value.operands, value.operands[:1]
    if value == ONE:
        return laws.ln_of_one()
    if operator is exp:
        return cite(LAWS, laws.ln_of_exp(a=operands[0]))
    if operator is MULTIPLY or operator is DIVIDE:
        rule, parts = (
            (laws.ln_of_product if operator is MULTIPLY else laws.ln_of_quotient)(
                a=operands[0], b=operands[1]
            ),
            operands,
        )
    elif operator is POWER:
        rule = laws.ln_of_power(a=operands[0], b=operands[1])
    elif operator is sqrt:
        rule = laws.ln_of_sqrt(a=operands[0])
    else:
        rule = None
    if rule and (split := scope.meet(cite(LAWS, rule))):
        return deep(split, [expanded_ln(scope, part, factoring) for part in parts])
    factored = _factored(scope, value) if factoring else None
    if factored is None or factored == value or (same := identity(scope, value, factored)) is None:
        return None
    return logic.replace_right(
        logic.congruence(ln, [same]), expanded_ln(scope, factored, factoring=False)
    )


def _factored(scope: Scope, value: Term) -> Term | None:
    """The value as a product of powers of primes and of positive polynomials."""
    form = as_quotient(value)
    if form is None or form.is_zero:
        return None
    constant, factors = form.factors()
    for at, (factor, count) in enumerate(factors):
        if not scope.plausible(factor > 0):
            opposite = as_quotient(-factor)
            factors[at], constant = (
                (opposite.term if opposite else -factor, count),
                constant * (-1) ** abs(count),
            )
    if constant <= 0 or max(constant.numerator, constant.denominator) > 10**12:
        return None
    for whole, sign in ((constant.numerator, 1), (constant.denominator, -1)):
        factors += [
            (Number(int(prime)), sign * int(count)) for prime, count in fmpz(whole).factor()
        ]
    above, below = (
        [power(base, sign * count) for base, count in factors if sign * count > 0]
        for sign in (1, -1)
    )
    return quotient(product(above), product(below))


def exponent_parts(exponent: Term) -> list[tuple[Fraction, Term]]:
    """The exponent as a sum of rational multiples of simpler ones."""
    form = as_quotient(exponent)
    if form is None or len(form.monomials) > 6:
        return [(Fraction(1), exponent)]
    parts = []
    for coefficient, powers in form.monomials:
        piece = as_quotient(Monomial(coefficient, powers).term / form.below)
        if piece is not None:
            (scale, rest), *_ = piece.monomials
            parts.append((scale, quotient(Monomial(Fraction(1), rest).term, piece.below)))
    return parts


def split_exponentials(scope: Scope, exponents: list[Term]) -> list[Theorem]:
    """Writes each exp(u) as a product of powers of a few common exponentials."""
    parts = {exponent: exponent_parts(exponent) for exponent in exponents}
    scales: dict[Term, list[Fraction]] = {}
    for scale, base in (part for found in parts.values() for part in found):
        scales.setdefault(base, []).append(scale)
    units = {base: _unit(found, base.operator is ln) for base, found in scales.items()}
    facts = []
    for exponent, found in parts.items():
        pieces = [
            (scale / units[base], base * units[base] if units[base] != 1 else base)
            for scale, base in found
        ]
        is_shared = any(len(scales[base]) > 1 or base.operator is ln for _, base in found)
        if not is_shared or any(abs(count) > _LARGEST_MULTIPLE for count, _ in pieces):
            continue
        summands = [base if count == 1 else Number(count) * base for count, base in pieces]
        if (same := identity(scope, exponent, total(summands))) is None:
            continue
        result = logic.congruence(exp, [same])
        for end in reversed(range(1, len(summands))):
            result = deep(result, [exp_of_sum(a=total(summands[:end]), b=summands[end])])
        result = deep(
            result,
            [laws.exp_of_multiple(a=base, b=Number(count)) for count, base in pieces if count != 1],
        )
        facts.append(cite(LAWS, result))
        for _, base in pieces:
            if (
                base.operator is MULTIPLY
                and base.operands[0].operator is ln
                and (unit := rational(base.operands[1]))
            ):
                whole = identity(scope, base.operands[0], Number(1 / unit) * base)
                if whole:
                    facts.append(
                        cite(
                            LAWS,
                            deep(
                                logic.congruence(exp, [whole]),
                                [laws.exp_of_multiple(a=base, b=Number(1 / unit))],
                            ),
                        )
                    )
    return facts


def _unit(scales: list[Fraction], of_logarithm: bool) -> Fraction:
    """The largest rational of which all the scales are whole multiples."""
    scales = [*scales, Fraction(1)] if of_logarithm else scales
    return Fraction(
        math.gcd(*(s.numerator for s in scales)), math.lcm(*(s.denominator for s in scales))
    )
