"""The relative entropy of two laws, and what Chernoff's exponent at all rates says of a mean."""

from theory.logic.axioms.axiom import c, f, g, t, x
from theory.logic.lemmas.all_rates import transform_positive
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.concavity import bernoulli_cumulant
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.divergence import (
    below_inverse,
    best_rate,
    kl,
    kl_inverse,
    mean_below_inverse,
    q,
    transform,
)
from theory.logic.lemmas.exponentials import exp_order, ln_of_one, ln_order
from theory.logic.lemmas.linear import expectation_of_constant
from theory.logic.lemmas.numbers import exp_of_zero
from theory.logic.lemmas.order import sup_upper
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Bounded,
    BoundedAbove,
    E,
    ForAll,
    Sup,
    define,
    exp,
    ln,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, law_of

Q, P, r = Var("Q", law_of(ALPHA)), Var("P", law_of(ALPHA)), Var("r")
_tests = Lambda(g, Bounded(g))
_gain = Lambda(g, E(x, Q, g(x)) - ln(E(x, P, exp(g(x)))))

# Donsker and Varadhan's form, which needs no density. Where Q has one, this is E_Q ln(dQ/dP).
KL = define("relative_entropy", [Q, P], Sup(g, _tests, _gain(g)))
FiniteKL = define("finite_relative_entropy", [Q, P], BoundedAbove(_tests, _gain))


@lemma(STANDARD, FiniteKL(Q, P), Bounded(f), E(x, Q, f(x)) <= KL(Q, P) + ln(E(x, P, exp(f(x)))))
def change_of_measure(proof: Proof) -> None:
    proof.know(logic.unfolded(proof.note(FiniteKL(Q, P))))
    below = proof.meet(sup_upper(A=_tests, f=_gain, u=f), "the function is bounded")
    proof.note(_gain(f) <= KL(Q, P), by=[below, definition_of(KL)])


@lemma(STANDARD, FiniteKL(Q, P), KL(Q, P) >= 0)
def relative_entropy_nonnegative(proof: Proof) -> None:
    nothing = (
        proof.calc(ln(E(x, P, exp(0))))
        .eq(ln(exp(0)), by=expectation_of_constant)
        .eq(ln(1), by=exp_of_zero)
        .eq(0, by=ln_of_one)
        .qed()
    )
    at_zero = proof.meet(change_of_measure(f=Lambda(x, 0)), "a constant is bounded")
    proof.note(KL(Q, P) >= 0, by=[at_zero, nothing, expectation_of_constant])


def exponent(level: Term, mean: Term, rate: Term = t) -> Term:
    """Chernoff's exponent for a Bernoulli variable of this mean to fall to this level."""
    return -(rate * level) - ln(transform(mean, rate))


_at_every_rate = ForAll(t, (t >= 0).implies(exponent(q, r) <= c))
_SETTING = (unit_interval(q), unit_interval(r), c > 0, _at_every_rate)


@lemma(STANDARD, *_SETTING, r <= kl_inverse(q, c))
def below_the_inverse(proof: Proof) -> None:
    limit = kl_inverse(q, c)
    between = (limit + r) / 2
    with proof.given(limit < r):
        proof.note(q <= limit, by=mean_below_inverse)
        proof.note(c < kl(q, between), by=below_inverse(epsilon=c, p=between))
        best = best_rate(p=between, epsilon=(c + kl(q, between)) / 2)
        with proof.obtain(t, proof.meet(best, "the best rate")) as decays:
            proof.note(exp(-t) <= 1, by=[exp_order(a=-t, b=0), exp_of_zero()])
            low, high = transform(r, t), transform(between, t)
            facts = [proof.meet(transform_positive(q=r), "a mean"), proof.note(low <= high)]
            order = proof.note(ln(low) <= ln(high), by=[facts, ln_order(a=low, b=high)])
            beyond = proof.note(c < kl(q, between))
            proof.note(FALSE, by=[order, decays, beyond, proof.note(exponent(q, r) <= c)])
    proof.note(r <= limit, by=proof.last)


@lemma(STANDARD, *_SETTING, r <= q + sqrt(c / 2))
def below_the_root(proof: Proof) -> None:
    """Pinsker's inequality, in the form that a bound needs."""
    rate = 4 * sqrt(c / 2)
    facts = [
        proof.note(exponent(q, r, rate) <= c),
        proof.meet(bernoulli_cumulant(p=r, t=rate), "Hoeffding's lemma"),
    ]
    proof.note(r <= q + sqrt(c / 2), by=facts)
