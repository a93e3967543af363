"""Tidies a term as an author would. Functions propose each change, and the kernel confirms it."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.sums import size_of_range, sum_of_one
from theory.logic.proof import logic, monomials
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import factors
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.monomials import power, product
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    IMPLIES,
    MULTIPLY,
    POWER,
    SUBTRACT,
    App,
    Lambda,
    Number,
    Term,
    Var,
    subterms,
)
from theory.logic.terms.language import (
    Max,
    Min,
    Range,
    Sum,
    ceil,
    floor,
    implication,
    natural,
    sqrt,
)
from theory.logic.terms.sorts import REAL

Rewrite: TypeAlias = Callable[[Context, Term], Theorem | None]
a, b, i, n = (Var(name) for name in "abin")


def simplification(context: Context, term: Term, rewrites: Sequence[Rewrite]) -> Theorem:
    """⊢ term = what the rewrites make of it, from the inside out."""
    result = rules.reflexivity(term)
    if isinstance(term, Lambda):
        variable = context.fresh(term)
        inside = simplification(context.assuming(), term(variable), rewrites)
        return logic.abstraction(variable, inside) if _changes(inside) else result
    if term.operator is IMPLIES:
        premise, claim = term.operands
        inside = simplification(context.assuming(premise), claim, rewrites)
        if _changes(inside):
            result = logic.detach(
                _under(premise, *inside.claim.operands), rules.discharge(premise, inside)
            )
        if _changes(before := simplification(context, premise, rewrites)):
            rest = rules.reflexivity(inside.claim.operands[1])
            result = logic.replace_right(result, logic.congruence(IMPLIES, [before, rest]))
        return result
    if not isinstance(term, App):
        return result
    result = logic.congruence(
        term.head, [simplification(context, part, rewrites) for part in term.arguments]
    )
    for rewrite in rewrites:
        if (step := rewrite(context, result.claim.operands[1])) and _changes(step):
            further = simplification(context, step.claim.operands[1], rewrites)
            return logic.replace_right(logic.replace_right(result, step), further)
    return result


def _changes(equation: Theorem) -> bool:
    return equation.claim.operands[0] != equation.claim.operands[1]


def _under(premise: Term, old: Term, new: Term) -> Theorem:
    p, q, r = (Var(name, premise.sort) for name in "pqr")
    schema = rules.arithmetic(p.implies(q.eq(r)).implies(p.implies(q).eq(p.implies(r))))
    return rules.instantiate(schema, {p: premise, q: old, r: new})


def by_lemmas(*equations: Lemma) -> Rewrite:
    """From left to right, where the premises can be proved."""

    def rewrite(context: Context, term: Term) -> Theorem | None:
        for rule in (rule for equation in equations for rule in equation.rules):
            if found := rule.matches(rule.conclusion.operands[0], term):
                if theorem := context.meet(rules.instantiate(found[0].theorem, found[1])):
                    return theorem
        return None

    return rewrite


def same_fraction(context: Context, old: Term, new: Term) -> Theorem:
    theorem = context.meet(rules.field(old, new))
    if theorem is None:
        raise ProofError(f"a divisor of {old} may be 0")
    return theorem


def by_shape(goal: Term, facts: Sequence[Theorem], opaque: Sequence[Term]) -> Theorem:
    """Arithmetic that treats these terms as plain unknowns, which keeps the problem small."""
    claim, values = implication([fact.claim for fact in facts], goal), dict[Var, Term]()
    for term in sorted(opaque, key=lambda term: -len(list(subterms(term)))):
        values[unknown := Var(f"§{len(values)}")] = term
        claim = logic.with_hole(claim, term)(unknown)
    return logic.detach(rules.instantiate(rules.arithmetic(claim), values), *facts)


def monomial(term: Term) -> tuple[Fraction, Counter[Term]]:
    """A number, and the power of each other factor."""
    if (value := rational(term)) is not None:
        return value, Counter()
    if term.operator in (MULTIPLY, DIVIDE):
        (number, powers), (other, more) = map(monomial, term.operands)
        if term.operator is MULTIPLY:
            powers.update(more)
            return number * other, powers
        powers.subtract(more)
        return number / other, powers
    if term.operator is POWER and term.operands[1] == Number(2):
        number, powers = monomial(term.operands[0])
        return number**2, Counter({factor: 2 * count for factor, count in powers.items()})
    return Fraction(1), Counter([term])


def quotient(number: Fraction, powers: Counter[Term]) -> Term:
    """The monomial as one fraction in lowest terms."""

    above = [power(factor, count) for factor, count in powers.items() if count > 0]
    below = [power(factor, -count) for factor, count in powers.items() if count < 0]
    return monomials.quotient(
        product([Number(number.numerator), *above]), product([Number(number.denominator), *below])
    )


def tidier(term: Term) -> Term:
    """The term with the arithmetic at its top done."""
    if term.sort != REAL:
        return term
    operator, values = term.operator, [rational(operand) for operand in term.operands]
    numbers = [value for value in values if value is not None]
    if operator is DIVIDE:
        return quotient(*monomial(term))
    if operator in _ON_NUMBERS and len(numbers) == len(values):
        return Number(_ON_NUMBERS[operator](*numbers))
    if operator in (Min, Max) and term.operands[0] == term.operands[1]:
        return term.operands[0]
    if operator is MULTIPLY:
        number = reduce(
            Fraction.__mul__, (f.value for f in factors(term) if isinstance(f, Number)), Fraction(1)
        )
        rest = [factor for factor in factors(term) if not isinstance(factor, Number)]
        return product([Number(number), *rest])
    if operator in (ADD, SUBTRACT) and term.operands[0].operator in (ADD, SUBTRACT):
        start, first = term.operands[0].operands
        if isinstance(first, Number) and isinstance(term.operands[1], Number):
            shift = rational(operator(term.operands[0].operator(0, first), term.operands[1]))
            return start if not shift else start + shift if shift > 0 else start - -shift
    return term


_ON_NUMBERS: dict[object, Callable[..., Fraction | int]] = {
    ADD: Fraction.__add__,
    SUBTRACT: Fraction.__sub__,
    MULTIPLY: Fraction.__mul__,
    Min: min,
    Max: max,
    floor: Fraction.__floor__,
    ceil: Fraction.__ceil__,
}


def algebra(context: Context, term: Term) -> Theorem | None:
    new = tidier(term)
    if new == term:
        return None
    return (
        rules.arithmetic(term.eq(new))
        if term.operator in (Min, Max, floor, ceil)
        else same_fraction(context, term, new)
    )


@lemma(STANDARD, natural(n), Sum(i, Range(1, n), a).eq(n * a))
def sum_of_equal_terms(proof: Proof) -> None:
    proof.note(Sum(i, Range(1, n), a).eq(n * a), by=[linearity, size_of_range])


@lemma(STANDARD, sqrt(1).eq(1))
def root_of_one(proof: Proof) -> None:
    proof.note(sqrt(1).eq(1))


@lemma(STANDARD, a >= 0, (sqrt(a) ** 2).eq(a))
def square_of_root(proof: Proof) -> None:
    proof.note((sqrt(a) ** 2).eq(a))


@lemma(STANDARD, b > 0, (a * sqrt(1 / b)).eq(a / sqrt(b)))
def root_of_reciprocal(proof: Proof) -> None:
    inverse = proof.note((sqrt(1 / b) * sqrt(b)).eq(1))
    proof.note((a * sqrt(1 / b)).eq(a / sqrt(b)), by=inverse)


TIDYING = (
    by_lemmas(sum_of_one, sum_of_equal_terms, root_of_one, square_of_root, root_of_reciprocal),
    algebra,
)
