"""Massart's lemma: the Rademacher average of a finite class grows like the root of its log size."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import i, n, p, t, x
from theory.logic.axioms.probability import expectation_of_sum, indices, sigma
from theory.logic.lemmas.bounded import STANDARD, sum_bounded
from theory.logic.lemmas.exponentials import exp_ln_order, ln_of_one, ln_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained, maximum_bounded
from theory.logic.lemmas.moments import hoeffding_lemma, independent_moments, jensen_for_mean_exp
from theory.logic.lemmas.numbers import discriminant, exp_of_negative, exp_of_sum
from theory.logic.lemmas.probability import marginal
from theory.logic.lemmas.sums import size_at_least_one, term_below_sum
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    COIN,
    Abs,
    E,
    Finite,
    ForAll,
    Independent,
    NonEmpty,
    Range,
    Subset,
    Sum,
    Sup,
    exp,
    lambdas,
    ln,
    sign,
    signs,
    size,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, function, sequence_of, set_of

T = Var("T", set_of(ALPHA))
v = Var("v", function(REAL, ALPHA, REAL), 1)
a = Var("a", sequence_of(REAL), 1)
c = Var("c", sequence_of(REAL), 1)
R = Var("R")
u = Var("u", ALPHA)
toss = Var("s", BOOL)
AMONG_SIGNS = Subset(indices, Range(1, n))


def averaged(term: Term) -> Term:
    return E(sigma, signs(n), term)


def signed(term: Term) -> Term:
    return Sum(i, indices, sign(sigma(i)) * term)


@lemma(STANDARD, Range(1, n, i), averaged(sign(sigma(i))).eq(0))
def sign_centred(proof: Proof) -> None:
    (
        proof.calc(averaged(sign(sigma(i))))
        .eq(E(toss, COIN, sign(toss)), by=marginal.at(f=Lambda(toss, sign(toss)), p=i))
        .eq(0, by=probability.fair_coin)
        .qed()
    )


@lemma(STANDARD, AMONG_SIGNS, averaged(signed(a(i))).eq(0))
def signed_sum_centred(proof: Proof) -> None:
    with proof.given(i, indices(i)):
        proof.note(averaged(sign(sigma(i)) * a(i)).eq(0), by=[sign_centred, linearity])
    each = proof.last
    (
        proof.calc(averaged(signed(a(i))))
        .eq(Sum(i, indices, averaged(sign(sigma(i)) * a(i))), by=expectation_of_sum)
        .eq(Sum(i, indices, 0), by=each)
        .eq(0, by=linearity)
        .qed()
    )


_penalty = t**2 * Sum(i, indices, a(i) ** 2) / 2


@lemma(STANDARD, AMONG_SIGNS, averaged(exp(t * signed(a(i)) - _penalty)) <= 1)
def signed_sum_moment(proof: Proof) -> None:
    """A sum of signs is sub-Gaussian."""
    cost = (t * a(i)) ** 2 / 2
    term = lambdas([i, toss], t * a(i) * sign(toss) - cost)
    with proof.given(i, indices(i)):
        one = sign(sigma(i))
        centred = exp(t * a(i) * (one - averaged(one)))
        proof.note(averaged(one).eq(0), by=sign_centred)
        bound = hoeffding_lemma(mu=signs(n), f=Lambda(sigma, one), a=-1, b=1, t=t * a(i))
        bound = proof.meet(bound, "Hoeffding's lemma")
        moment = proof.calc(averaged(centred)).le(bound.claim.operands[1], by=bound)
        moment.eq(exp(cost), by=proof.note(cost >= 0)).qed()
        small = proof.last
        (
            proof.calc(averaged(exp(term(i, sigma(i)))))
            .eq(averaged(exp(centred.operands[0] + -cost)), by=sign_centred)
            .eq(averaged(centred * exp(-cost)), by=exp_of_sum)
            .eq(averaged(centred) * exp(-cost), by=linearity)
            .le(exp(cost) * exp(-cost), by=small)
            .eq(1, by=exp_of_negative)
            .qed()
        )
    coordinates = lambdas([sigma, i], sigma(i))
    apart = law(probability.disjoint_blocks).at(B=lambdas([i, p], p.eq(i)))
    proof.note(Independent(signs(n), indices, coordinates), by=apart)
    (
        proof.calc(averaged(exp(t * signed(a(i)) - _penalty)))
        .eq(averaged(exp(Sum(i, indices, term(i, sigma(i))))), by=linearity)
        .le(1, by=independent_moments.at(g=term, X=coordinates))
        .qed()
    )


FINITE = (Finite(T), NonEmpty(T), AMONG_SIGNS)
_best = Sup(x, T, signed(v(i, x)))


def _know_bounded(proof: Proof, value: Term) -> None:
    with proof.given(sigma):
        with proof.given(x, T(x)):
            proof.note(Abs(signed(value)) <= Sum(i, indices, Abs(value)), by=sum_bounded)
        most = Sum(x, T, Sum(i, indices, Abs(value)))
        within = maximum_bounded.at(g=Lambda(x, Sum(i, indices, Abs(value))))
        proof.note(Abs(Sup(x, T, signed(value))) <= most, by=within)


@lemma(STANDARD, Finite(T), NonEmpty(T), (size(T) >= 1) & (ln(size(T)) >= 0))
def log_size(proof: Proof) -> None:
    proof.meet(size_at_least_one(A=T), "it has a member")
    proof.note(ln(size(T)) >= 0, by=[proof.last, ln_order(a=1, b=size(T)), ln_of_one()])


_spread = Sum(i, indices, (v(i, x) - c(i)) ** 2)
WITHIN_RADIUS = ForAll(x, _spread <= R**2, within=T)


@lemma(STANDARD, *FINITE, WITHIN_RADIUS, t * averaged(_best) - t**2 * R**2 / 2 <= ln(size(T)))
def soft_maximum(proof: Proof) -> None:
    """The largest exponential is at most the sum of them all."""
    _know_bounded(proof, v(i, x))
    exponent = t * (_best - signed(c(i))) - t**2 * R**2 / 2
    one = Lambda(x, exp(t * signed(v(i, x) - c(i)) - t**2 * _spread / 2))
    with proof.given(sigma):
        attained = proof.meet(maximum_attained(A=T, f=Lambda(x, signed(v(i, x)))), "it is finite")
        with proof.obtain(u, attained):
            facts = [
                proof.note(_best.eq(signed(v(i, u)))),
                proof.note(signed(v(i, u) - c(i)).eq(signed(v(i, u)) - signed(c(i))), by=linearity),
                proof.note(Lambda(x, _spread)(u) <= R**2),
            ]
            proof.note(exponent <= one(u).operands[0], by=facts)
            chain = proof.calc(exp(exponent)).le(one(u), by=proof.last)
            chain.le(Sum(x, T, one(x)), by=term_below_sum.at(u=u)).qed()
    pointwise = proof.last
    centred = proof.meet(signed_sum_centred(a=c), "the signs have mean 0")
    with proof.given(x, T(x)):
        proof.meet(signed_sum_moment(a=Lambda(i, v(i, x) - c(i))), "each sum is sub-Gaussian")
    each = proof.last
    mean = t * averaged(_best) - t**2 * R**2 / 2
    (
        proof.calc(exp(mean))
        .eq(exp(averaged(exponent)), by=[centred, linearity])
        .le(averaged(exp(exponent)), by=jensen_for_mean_exp)
        .le(averaged(Sum(x, T, one(x))), by=pointwise)
        .eq(Sum(x, T, averaged(one(x))), by=expectation_of_sum)
        .le(size(T), by=each)
        .qed()
    )
    proof.note(mean <= ln(size(T)), by=[proof.last, exp_ln_order(a=mean, b=size(T))])


@lemma(STANDARD, *FINITE, R >= 0, WITHIN_RADIUS, averaged(_best) <= R * sqrt(2 * ln(size(T))))
def massart_lemma(proof: Proof) -> None:
    """For vectors within R of any centre c."""
    logarithm = ln(size(T))
    positive = proof.meet(log_size(), "the set is not empty")
    with proof.given(t):
        each_rate = proof.meet(soft_maximum(), "the soft maximum")
        proof.note(R**2 * t**2 - 2 * averaged(_best) * t + 2 * logarithm >= 0, by=each_rate)
    best_rate = proof.meet(
        discriminant(a=R**2, b=averaged(_best), c=2 * logarithm), "the best rate"
    )
    proof.note(averaged(_best) <= R * sqrt(2 * logarithm), by=[best_rate, positive])
