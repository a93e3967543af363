"""Boundedness of quotients, logarithms, powers and maxima, which the paper's proofs never need."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from theory.logic.axioms.axiom import A, f, x
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import M, size_bound
from theory.logic.lemmas.exponentials import ln_bounds, real_power
from theory.logic.lemmas.maxima import finite_bounded_above, maximum_bounded, range_nonempty
from theory.logic.lemmas.numbers import a, b, c, exp_monotone
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.probability import expectation_nonnegative
from theory.logic.lemmas.products import PRODUCTS, product_bounded
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import atoms
from theory.logic.proof.hints import Hints, Library
from theory.logic.proof.lemma import Lemma
from theory.logic.terms.core import DIVIDE, LE, LT, POWER, Lambda, Number, Term, Var
from theory.logic.terms.language import PRODUCT, SUP, Abs, BoundedAbove, exp, ln

_quotient = by_arithmetic(
    "a quotient is bounded", Abs(a) <= M, (c > 0) & (c <= b), Abs(a / b) <= M / c
)


@lemma(PRODUCTS, Abs(a) <= M, (c > 0) & (c <= a), Abs(ln(a)) <= M + 1 / c)
def _logarithm(proof: Proof) -> None:
    proof.note(Abs(ln(a)) <= M + 1 / c, by=ln_bounds())


@cache
def _power(exponent: Term) -> Lemma:
    count = rational(exponent) or 1
    limit = (1 + M) ** -(-count.numerator // count.denominator)
    return by_arithmetic(
        "a power is bounded",
        Abs(a) <= M,
        *([a >= 0] if count.denominator > 1 else []),
        Abs(a**exponent) <= limit,
    )


def _ends(
    context: Context, atom: Term, varying: frozenset[Var]
) -> Iterator[tuple[Term, Theorem | None]]:
    """Constants that bound an atom, with the fact that says so."""
    for fact in context.consequences([atom]):
        if fact.claim.operator in (LE, LT) and atom in fact.claim.operands:
            yield from (
                (side, fact) for side in fact.claim.operands if varying.isdisjoint(side.free)
            )
    if atom.operator is exp and (size := size_bound(context, atom.operands[0], varying)):
        lowest = -size.claim.operands[1]
        below = context.prove(lowest <= atom.operands[0], Hints.of(size))
        yield exp(lowest), below and logic.detach(exp_monotone(a=lowest, b=atom.operands[0]), below)
    yield Number(0), None


def _away_from_zero(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    """⊢ c > 0 and c ≤ term, for a constant c: the term at some corner of its atoms' ranges."""
    moving = [atom for atom in atoms(term) if not varying.isdisjoint(atom.free)]
    for corner in islice(product(*(list(_ends(context, atom, varying)) for atom in moving)), 9):
        value = term
        for atom, (end, _) in zip(moving, corner, strict=True):
            value = logic.with_hole(value, atom)(end)
        if theorem := context.prove(
            (value > 0) & (value <= term), Hints.of([fact for _, fact in corner if fact])
        ):
            return theorem
    return None


def further_bounds(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    operator, operands = term.operator, term.operands
    if operator is DIVIDE or operator is ln:
        size = size_bound(context, operands[0], varying)
        floor = size and _away_from_zero(context, operands[-1], varying)
        if size is None or floor is None:
            return None
        values = {
            "a": operands[0],
            "M": size.claim.operands[1],
            "c": floor.claim.operands[0].operands[0],
        }
        return logic.detach(
            _logarithm(**values) if operator is ln else _quotient(b=operands[1], **values),
            size,
            floor,
        )
    if (
        operator is POWER
        and (count := rational(operands[1])) is not None
        and 0 < count <= 12
        and count.denominator < 5
    ):
        size = size_bound(context, operands[0], varying)
        return size and context.meet(
            _power(operands[1])(a=operands[0], M=size.claim.operands[1]), size
        )
    if operator is POWER:
        same = context.meet(real_power(a=operands[0], b=operands[1]))
        size = same and size_bound(context, same.claim.operands[1], varying)
        place = logic.hole(term.sort)
        return (
            same
            and size
            and rules.rewrite(
                logic.symmetric(same), Lambda(place, Abs(place) <= size.claim.operands[1]), size
            )
        )
    if operator in (SUP, PRODUCT) and varying.isdisjoint(operands[0].free):
        index = context.fresh(operands[1])
        size = size_bound(context.assuming(operands[0](index)), operands[1](index), varying)
        bounded = maximum_bounded if operator is SUP else product_bounded
        whole = size and bounded(
            A=operands[0], f=operands[1], g=Lambda(index, size.claim.operands[1])
        )
        return (
            whole and size and context.meet(whole, logic.close([index, operands[0](index)], size))
        )
    return None


@lemma(PRODUCTS, BoundedAbove(A, Lambda(x, -exp(f(x)))))
def exp_bounded_below(proof: Proof) -> None:
    proof.note(BoundedAbove(A, Lambda(x, -exp(f(x)))), by=Number(0))


def assumed_bound(context: Context, goal: Term) -> Theorem | None:
    """A supremum is finite if an assumption bounds all its values by a constant."""
    general = [
        rule for rule in context.rules if rule.variables and rule.conclusion.operator in (LE, LT)
    ]
    for rule in general if goal.operator is BoundedAbove else ():
        small, large = rule.conclusion.operands
        limit = large if rule.variables.isdisjoint(large.free) else -small
        if (
            small.operator is not Abs
            and rule.variables.isdisjoint(limit.free)
            and rule.conclusion.free & goal.free
        ):
            meaning = logic.unfolding(goal).claim.operands[1]
            if bound := context.prove(meaning.operands[0](limit)):
                return logic.folded(goal, logic.exists_introduction(meaning, limit, bound))
    return None


EVERYTHING = PRODUCTS + Library(
    facts=(
        range_nonempty,
        finite_bounded_above,
        exp_bounded_below,
        sum_nonnegative,
        expectation_nonnegative,
    ),
    solvers=(assumed_bound,),
    bounds=(further_bounds,),
)
