"""Bounds on the exponential moment of one variable with values in [0, 1]."""

from theory.logic.axioms.axiom import c, f, t, x
from theory.logic.axioms.probability import mu
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.concavity import exp_below_its_approximant
from theory.logic.lemmas.confidence import unit_interval, unit_mean
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import hoeffding_lemma
from theory.logic.lemmas.numbers import exp_of_negative, exp_of_sum, exp_tangent
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.monomials import ONE
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import VARIANCE, E, ForAll, exp

_mean = E(x, mu, f(x))
_in_range = ForAll(x, unit_interval(f(x)))
_shortfall = t * (_mean - f(x))


@lemma(STANDARD, _in_range, E(x, mu, exp(_shortfall)) <= exp(c), E(x, mu, exp(_shortfall - c)) <= 1)
def less_its_cumulant(proof: Proof) -> None:
    (
        proof.calc(E(x, mu, exp(_shortfall - c)))
        .eq(E(x, mu, exp(_shortfall + -c)))
        .eq(E(x, mu, exp(_shortfall) * exp(-c)), by=exp_of_sum)
        .eq(E(x, mu, exp(_shortfall)) * exp(-c), by=linearity)
        .le(exp(c) * exp(-c))
        .eq(1, by=exp_of_negative)
        .qed()
    )


@lemma(STANDARD, _in_range, E(x, mu, exp(_shortfall - t**2 / 8)) <= 1)
def hoeffding_moment(proof: Proof) -> None:
    bound = proof.meet(hoeffding_lemma(a=0, b=1, t=-t), "Hoeffding's lemma")
    moment, limit = bound.claim.operands
    proof.calc(E(x, mu, exp(_shortfall))).eq(moment).le(limit).eq(exp(t**2 / 8)).qed()
    proof.meet(less_its_cumulant(c=t**2 / 8), "the cumulant")


V = Var("V")


def bernstein_cumulant(rate: Term, variance: Term) -> Term:
    return rate**2 * variance / (2 * (1 - rate / 3))


@lemma(STANDARD, t <= c, c < 3, exp(t) <= 1 + t + t**2 / (2 * (1 - c / 3)))
def exp_below_a_parabola(proof: Proof) -> None:
    chain = proof.calc(exp(t)).le(
        1 + t + bernstein_cumulant(t, ONE), by=exp_below_its_approximant()
    )
    chain.le(1 + t + t**2 / (2 * (1 - c / 3))).qed()


@lemma(
    STANDARD,
    _in_range,
    t >= 0,
    t < 3,
    VARIANCE(mu, f) <= V,
    E(x, mu, exp(_shortfall - bernstein_cumulant(t, V))) <= 1,
)
def bernstein_moment(proof: Proof) -> None:
    cumulant = bernstein_cumulant(t, V)
    parabola = 1 + _shortfall + bernstein_cumulant(t, (_mean - f(x)) ** 2)
    mean = proof.note(unit_interval(_mean), by=unit_mean)
    with proof.given(x):
        proof.note(_mean - f(x) <= 1, by=[mean, proof.note(unit_interval(f(x)))])
        proof.note(_shortfall <= t, by=proof.last)
        below = proof.meet(exp_below_a_parabola(t=_shortfall, c=t), "the shortfall is at most 1")
        proof.note(exp(_shortfall) <= parabola, by=below)
    (
        proof.calc(E(x, mu, exp(_shortfall)))
        .le(E(x, mu, parabola), by=proof.last)
        .eq(1 + bernstein_cumulant(t, VARIANCE(mu, f)), by=[definition_of(VARIANCE), linearity])
        .le(1 + cumulant, by=proof.note(VARIANCE(mu, f) <= V))
        .le(exp(cumulant), by=exp_tangent(a=cumulant))
        .qed()
    )
    proof.meet(less_its_cumulant(c=cumulant), "the cumulant")
