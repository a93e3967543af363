"""Bounds on the exponential moment of one variable with values in [0, 1]."""

from theory.logic.axioms.axiom import c, f, t, x
from theory.logic.axioms.probability import mu
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import hoeffding_lemma
from theory.logic.lemmas.numbers import exp_of_negative, exp_of_sum
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.language import E, ForAll, exp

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
