"""Proves a rate, by comparing magnitudes once sums and cancellations have been bounded."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import log

from flint import arb, fmpq

from theory.drafts.families.calculus.evaluating import facts_about
from theory.drafts.families.rates.claims import FACTOR, Comparison, Limit, Rate
from theory.logic.kernel import rules
from theory.logic.kernel.evaluation import World
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.numbers import exp_positive
from theory.logic.proof import logic
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import RELATIONS
from theory.logic.proof.matching import head_of
from theory.logic.search.growth import Magnitudes
from theory.logic.search.logarithms import identity
from theory.logic.search.polynomials import ONE, as_quotient, simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Sample, Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import ADD, SUBTRACT, Number, Term, Var, substitute

_LOGARITHMS = Number(8)  # The power of a logarithm that is tried for Õ.
_SMALL = Var("ε§small")
_HIGHEST_ORDER = 5


def compared(scope: Scope, varying: set[Var], limits: Sequence[Limit], *terms: Term) -> Magnitudes:
    """The magnitudes of the terms, with what is known of the sums and the cancellations in them."""
    sizes = Magnitudes(scope, varying, terms)
    for part in list(sizes.parts):
        if part.operator is L.SUM and not any(v.sort.is_function for v in part.free):
            for fact in facts_about(scope.context, part):
                sizes.know(fact)
        elif part.operator in (ADD, SUBTRACT) and not part.free.isdisjoint(varying):
            for fact in _without_cancellation(scope, part, limits):
                sizes.know(fact)
    return sizes


def _without_cancellation(scope: Scope, part: Term, limits: Sequence[Limit]) -> Iterator[Theorem]:
    if not any(inner.operator is SUBTRACT for inner in arithmetic_parts(part)):
        return
    form = as_quotient(part)
    if form is None or len(form.monomials) > _HIGHEST_ORDER:
        return
    if (same := identity(scope, part, form.term)) and form.term != part:
        yield same
    for limit in limits:
        if form.above.free == {limit.symbol}:
            yield from _by_its_first_term(scope, part if form.below == ONE else form.above, limit)


def _by_its_first_term(scope: Scope, term: Term, limit: Limit) -> Iterator[Theorem]:
    """⊢ the term lies within a factor 2 of the first term of its series, if others cancel."""
    small = limit.symbol if limit.is_to_zero else 1 / limit.symbol
    first = _first_term(term, limit)
    if first is None:
        return
    coefficient, degree = first
    # As a function of ε that has a value at 0, so that its derivatives can be followed from there.
    inverse = _SMALL if limit.is_to_zero else 1 / _SMALL
    form = as_quotient(_plainly(substitute(term, {limit.symbol: inverse})))
    near = Number(Fraction(1, 16))
    is_signed = limit.is_two_sided
    guards = [_SMALL >= (-near if is_signed else 0), _SMALL <= near]
    points = [near / 2, near / 64, *([-near / 2] if is_signed else [])]
    inside = Scope(scope.context, [Sample(World(), {})], scope.budget, scope.search)
    inside = inside.assuming(*guards, fixing=_SMALL, among=points)
    if form is None:
        return
    leading = simplified(Number(coefficient) * _SMALL**degree * form.below)
    for claim in _around(form.above, leading):
        for sign in (_SMALL >= 0, _SMALL <= 0)[: 1 + is_signed]:
            there = inside.assuming(sign)
            if found := next(filter(None, (there.prove(claim, d) for d in range(4))), None):
                general = rules.instantiate(logic.close([*guards, sign], found), {_SMALL: small})
                yield from _carried(scope, general, term, form.above, form.below, small)


def _around(term: Term, leading: Term) -> list[Term]:
    """Which two of these hold depends on the sign of the leading term."""
    half, twice = leading / 2, 2 * leading
    return [half <= term, term <= twice, twice <= term, term <= half]


def _carried(
    scope: Scope, general: Theorem, term: Term, above: Term, below: Term, small: Term
) -> Iterator[Theorem]:
    """A bound on the numerator as a function of ε, in terms of the symbol itself."""
    *_, sign, bound = _premises_and_conclusion(general.claim)
    there = scope if scope.side(sign) else scope.assuming(sign)
    known = there.meet(general)
    numerator, denominator = (substitute(part, {_SMALL: small}) for part in (above, below))
    same = known and there.prove(numerator.eq(term * denominator), 0)
    if known and same:
        found = logic.transport(logic.replacing(bound, same), known)
        named = cite("the first term of a series", found)
        yield named if there is scope else rules.discharge(sign, named)


def _premises_and_conclusion(claim: Term) -> list[Term]:
    if claim.operator in RELATIONS:
        return [claim]
    return [claim.operands[0], *_premises_and_conclusion(claim.operands[1])]


def _plainly(term: Term) -> Term:
    if not term.operands or any(part.sort != term.sort for part in term.operands):
        return term
    parts = [_plainly(part) for part in term.operands]
    is_curve = term.operator in (L.exp, L.ln, L.sqrt)
    return head_of(term)(*(map(simplified, parts) if is_curve else parts))


def _first_term(term: Term, limit: Limit) -> tuple[Fraction, int] | None:
    """c and k with term ≈ c·εᵏ, if that is far smaller than one of its curved parts."""
    points = [fmpq(10) ** (-digits if limit.is_to_zero else digits) for digits in (5, 7)]
    curved = [p for p in arithmetic_parts(term) if p.operator in (L.exp, L.ln, L.sqrt) and p.free]
    rows = [[Sample(World(), {limit.symbol: x})(p) for x in points] for p in (term, *curved)]
    if not curved or any(v is None or not 1e-100 < abs(v) < 1e100 for row in rows for v in row):
        return None
    degrees = [log(abs(float(arb(near / nearer)))) / log(100) for near, nearer in rows]
    degree = round(degrees[0])
    is_a_power = abs(degree - degrees[0]) < 0.01 and abs(degree) <= _HIGHEST_ORDER
    is_lost = any(
        abs(rows[0][1]) * 1000 < abs(row[1]) * 10 ** (7 * (not limit.is_to_zero))
        for row in rows[1:]
    )
    if not (is_a_power and is_lost):
        return None
    return Fraction(f"{float(arb(rows[0][1])) * 1e7**degree:.1e}"), degree


def _eventually(scope: Scope, rate: Rate, comparison: Comparison) -> Theorem | None:
    """⊢ the formula for one comparison."""
    inside = scope.assuming(*([FACTOR > 0] if rate.is_little else []), *rate.all_guards)
    large = rate.larger_side(comparison, _LOGARITHMS)
    sides = [comparison.small, FACTOR * large if rate.is_little else large]
    sizes = compared(inside, set(rate.varying), rate.limits, *sides)
    start = sizes.at_infinity([limit.growing for limit in rate.limits])
    level = start.operands[0].operands[0]
    factor = FACTOR if rate.is_little else L.exp(level)
    bound = sides[1] if rate.is_little else sizes.multiple(large, level)
    sizes.compare([comparison.small, bound], ONE)
    found = sizes.prove(comparison.small <= bound)
    # With nothing left that meets the guards, any rate would hold.
    if found is None or sizes.prove(L.FALSE):
        return None
    far = [start <= limit.growing for limit in rate.limits]
    general = logic.close([*rate.varying, *rate.all_guards, *far], found)
    formula = rate.formula(comparison)
    if rate.is_little:
        some_start = formula.operands[0](FACTOR).operands[1]
        return logic.close(
            [FACTOR, FACTOR > 0], logic.exists_introduction(some_start, start, general)
        )
    some_factor = formula.operands[0](_LOGARITHMS)
    some_start = some_factor.operands[0](factor).operands[1]
    both = logic.both(exp_positive(a=level), logic.exists_introduction(some_start, start, general))
    with_factor = logic.exists_introduction(some_factor, factor, both)
    return logic.exists_introduction(formula, _LOGARITHMS, with_factor)


def prove(scope: Scope, rate: Rate, goal: Term) -> Theorem | None:
    """⊢ the goal, which is the rate's claim at some values of its fixed symbols."""
    named = goal.operands[0]
    rate = rate.at(dict(zip(rate.fixed, named.operands, strict=True)))
    # The step's own assumptions on the varying symbols are about other variables of those names.
    apart = Context(scope.context.library)
    for claim, fact in scope.context.facts.items():
        if claim.free.union(*(h.free for h in fact.hypotheses)).isdisjoint(rate.varying):
            apart.learn(fact)
    inside = Scope(apart, [], scope.budget, scope.search)
    parts = [_eventually(inside, rate, comparison) for comparison in rate.comparisons]
    if not all(parts):
        return None
    holds = reduce(logic.both, filter(None, parts))
    return through(scope, goal, [holds.claim], holds, logic.unfolding(named))
