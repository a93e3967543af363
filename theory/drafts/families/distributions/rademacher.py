"""Rademacher averages: Massart's lemma, the contraction lemma, and the symmetry of signs."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from theory.drafts.families.distributions import means
from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, i, n, x
from theory.logic.axioms.probability import v
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.massart import massart_lemma
from theory.logic.lemmas.signs import signs_symmetric
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.formulas import oriented
from theory.logic.proof.lemma import law
from theory.logic.search.binders import beneath, congruent, ends, like
from theory.logic.search.lifting import needs_a_bound, totals_in
from theory.logic.search.normal import equal, normal, value
from theory.logic.search.polynomials import ONE, as_quotient, gap, simplified
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, POWER, Lambda, Number, Term, Var, subterms
from theory.logic.terms.language import ForAll, Range, Sum, Sup, lambdas
from theory.logic.terms.sorts import BOOL, REAL, sequence_of

_one, _other = Var("z", sequence_of(REAL), 1), Var("z'", sequence_of(REAL), 1)
_best_fit = Lambda(_one, Sup(x, A, Sum(i, Range(1, n), _one(i) * v(i, x))))


@lemma(STANDARD, L.DependsOnly(_best_fit, Range(1, n)))
def fit_depends_on_its_signs(proof: Proof) -> None:
    with proof.given(_one, _other, ForAll(i, _one(i).eq(_other(i)), within=Range(1, n))):
        with proof.given(x, i, Range(1, n, i)):
            same = proof.note(_one(i).eq(_other(i)))
            proof.note((_one(i) * v(i, x)).eq(_other(i) * v(i, x)), by=same)
        proof.note(_best_fit(_one).eq(_best_fit(_other)), by=proof.last)
    proof.know(logic.folded(L.DependsOnly(_best_fit, Range(1, n)), proof.last))


class Average(NamedTuple):
    """E sup Σ σᵢ v(i, x), over the x of a set and the i from 1 to n."""

    atom: Term
    members: Term
    length: Term
    values: Term  # v.
    same: Theorem  # ⊢ atom = that mean under the law of signs.

    @property
    def places(self) -> dict[str, Term]:
        return {"I": Range(1, self.length), "n": self.length}


def by_laws_of_signs(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """For a goal about means of suprema of sums with independent signs."""
    if by_laws_of_signs in scope.settled or not any(map(_has_signs, totals_in([goal]))):
        return None
    scope = scope.knowing(settled=by_laws_of_signs)
    same = normal(scope, goal)
    tidy = value(same)
    averages = list(filter(None, (_as_average(scope, atom) for atom in totals_in([tidy]))))
    known = [average.same for average in averages]
    for one, other in permutations(averages, 2):
        compared = _compared(scope, tidy, one, other)
        if compared and (
            theorem := Premises(scope, tidy)
            .add([*known, compared])
            .about_each(*scope.search.signs, wide=False)
            .close()
        ):
            return logic.transport(logic.symmetric(same), theorem)
    for average in averages if goal.operator is not EQ else ():
        if needs_a_bound(tidy, average.atom) and (theorem := _by_massart(scope, tidy, average)):
            return logic.transport(logic.symmetric(same), theorem)
    return None


def _has_signs(atom: Term) -> bool:
    suprema = (part for part in subterms(atom) if part.operator is L.SUP)
    has_sum = any(part.operator is L.SUM for supremum in suprema for part in subterms(supremum))
    return atom.operator is L.EXPECTATION and has_sum


def _as_average(scope: Scope, atom: Term) -> Average | None:
    under_mean, outcome, _ = beneath(scope, atom)
    best = atom.operands[1](outcome)
    if atom.operator is not L.EXPECTATION or best.operator is not L.SUP:
        return None
    inside, member, _ = beneath(under_mean, best)
    term = fit = best.operands[1](member)
    sums = [total for total in totals_in([fit]) if outcome in total.free]
    if not sums or ends(sums[0])[:1] != (ONE,):
        return None
    _, index, _ = beneath(inside, sums[0])
    for total in sums:
        term = logic.with_hole(term, total)(total.operands[1](index))
    sign = next(iter(means.leaves(term, outcome)), ONE)
    sign = L.sign(sign) if sign.sort == BOOL else sign
    values = lambdas([index, member], simplified(term / sign))
    signs = lambdas([outcome, index], sign)
    if outcome in values.free | best.operands[0].free or member in signs.free:
        return None
    members, count = best.operands[0], ends(sums[0])[1]
    gathered = equal(inside, fit, like(sums[0], index, sign * values(index, member)))
    gathered = gathered and congruent(under_mean, best, member, gathered)
    gathered = gathered and congruent(scope, atom, outcome, gathered)
    if gathered and atom.operands[0] != L.signs(count):
        local = fit_depends_on_its_signs(A=members, n=count, v=values)
        of_signs = _under_their_law(scope, atom.operands[0], signs, local)
        gathered = of_signs and logic.replace_right(gathered, of_signs)
    return gathered and Average(atom, members, count, values, gathered)


def _under_their_law(scope: Scope, mu: Term, signs: Term, local: Theorem) -> Theorem | None:
    """⊢ the mean of a function of these variables alone = its mean under the law of signs."""
    function, indices = local.claim.operands
    rule = law(probability.law_of_signs)(mu=mu, n=indices.operands[1], X=signs, g=function)
    apart = means.independence(scope, rule.claim.operands[0])
    fair = apart and scope.prove(rule.claim.operands[1].operands[0], 0)
    return apart and fair and logic.detach(rule, apart, fair, local)


def _terms(scope: Scope, average: Average) -> tuple[Scope, Var, Var]:
    """The scope of any one index and any one member, and those two."""
    under_sum, index, _ = beneath(scope, L.size(Range(1, average.length)))
    inside, member, _ = beneath(under_sum, L.size(average.members))
    return inside, index, member


def _compared(scope: Scope, goal: Term, one: Average, other: Average) -> Theorem | None:
    """⊢ the one average ≤ a multiple of the other, or that they are equal."""
    if (one.members, one.length) != (other.members, other.length):
        return None
    inside, index, member = _terms(scope, one)
    outer, inner = one.values(index, member), other.values(index, member)
    ratio = simplified(outer / inner)
    if member not in ratio.free and inside.side((ratio**2).eq(1)):
        return _by_symmetry(scope, one, other, Lambda(index, ratio.eq(1)))
    curve = Lambda(index, logic.with_hole(outer, inner))
    form = as_quotient(gap(goal))
    slopes = [form.coefficients(average.atom) for average in (one, other)] if form else []
    if member in curve.free or not slopes or not all(slope and 1 in slope for slope in slopes):
        return None
    small, large = (slope[1] for slope in slopes if slope)
    rule = law(probability.contraction)(
        A=one.members, v=other.values, u=curve, L=simplified(-large / small), **one.places
    )
    under_sum, _, guards = beneath(scope, L.size(Range(1, one.length)))
    lipschitz = L.Lipschitz(curve(index), simplified(-large / small))
    meaning = under_sum.prove(value(logic.unfolding(lipschitz)), 1)
    if meaning is None:
        return None
    each = logic.close([index, *guards], logic.folded(lipschitz, meaning))
    return scope.knowing(each).meet(cite("the contraction lemma", rule), 0)


def _by_symmetry(scope: Scope, one: Average, other: Average, flips: Term) -> Theorem | None:
    rule = signs_symmetric(A=one.members, v=other.values, epsilon=flips, **one.places)
    flipped = scope.meet(cite("the symmetry of signs", rule), 0)
    same = flipped and scope.prove(value(one.same).eq(flipped.claim.operands[0]), 0)
    return same and flipped and logic.replace_right(same, flipped)


def _by_massart(scope: Scope, goal: Term, average: Average) -> Theorem | None:
    """The goal, with the bound of Massart's lemma put for the average."""
    balls = [(Number(0), radius) for radius in _radii(scope, average)]
    for centre, radius in dict.fromkeys([*balls, *_around_ranges(scope, average)]):
        rule = massart_lemma(
            T=average.members, v=average.values, R=radius, c=Lambda(i, centre), **average.places
        )
        limit = rule.claim
        while limit.operator is not LE:
            limit = limit.operands[1]
        stronger = logic.with_hole(goal, average.atom)(limit.operands[1])
        bound = scope.plausible(stronger) and scope.meet(cite("Massart's lemma", rule), 1)
        if bound and (enough := scope.prove(stronger, 1)):
            premises = Premises(scope, goal).add([average.same, bound, enough])
            return premises.about_each(*scope.search.signs, wide=False).close()
    return None


def _around_ranges(scope: Scope, average: Average) -> Iterator[tuple[Term, Term]]:
    """The centre and the radius of the ball round each range of the values."""
    inside, index, member = _terms(scope, average)
    term = average.values(index, member)
    claims = [oriented(fact.claim) for fact in inside.context.consequences([term])]
    sides = [claim.operands for claim in claims if claim.operator is LE]
    lows = [low for low, high in sides if high == term and {index, member}.isdisjoint(low.free)]
    highs = [high for low, high in sides if low == term and {index, member}.isdisjoint(high.free)]
    for low, high in product(lows, highs):
        yield simplified((low + high) / 2), simplified((high - low) / 2) * L.sqrt(average.length)


def _radii(scope: Scope, average: Average) -> Iterator[Term]:
    """What the assumptions suggest for the greatest length of the vectors."""
    inside, index, member = _terms(scope, average)
    term = average.values(index, member)
    squares = Sum(index, Range(1, average.length), term**2)
    for fact in inside.context.consequences([term, L.Abs(term), squares, L.sqrt(squares)]):
        claim = oriented(fact.claim)
        if claim.operator is LE and {index, member}.isdisjoint(claim.operands[1].free):
            small, large = claim.operands
            if small == squares:
                is_square = large.operator is POWER and large.operands[1] == Number(2)
                yield large.operands[0] if is_square else L.sqrt(large)
            elif small == L.sqrt(squares):
                yield large
            elif small in (term, L.Abs(term)) and not any("§" in v.name for v in large.free):
                yield large * L.sqrt(average.length)
