"""The binomial law, and the mean of its lower tail."""

from theory.logic.axioms import basics
from theory.logic.axioms.axiom import a
from theory.logic.lemmas.confidence import counting
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.products import PRODUCTS, binomial_of_zero, binomial_step, pascal
from theory.logic.lemmas.sums import first_term, last_term
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import Max, Range, Sum, Sup, binomial, define
from theory.logic.terms.sorts import REAL, function

m, p, k, s, delta = Var("m"), Var("p"), Var("k"), Var("s"), Var("delta")


def mass(trials: Term, chance: Term, successes: Term) -> Term:
    return binomial(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)


def binomial_mean(trials: Term, payoff: Term, chance: Term = p) -> Term:
    """The mean of a payoff in the number s of successes."""
    return Sum(s, Range(0, trials), mass(trials, chance, s) * payoff)


def mean_shortfall(trials: Term, chance: Term, level: Term) -> Term:
    """E max(level − X, 0) for a binomial X."""
    return binomial_mean(trials, Max(level - s, 0), chance)


# The mean of the lowest δ-fraction of Bin(m, p)/m. The maximum is at the δ-quantile.
TailMean = define(
    "tail_mean", [m, p, delta], 1 / m * Sup(k, Range(0, m), k - 1 / delta * mean_shortfall(m, p, k))
)

g = Var("g", function(REAL, REAL))


@lemma(PRODUCTS, counting(k), s.eq(k + 1), (a**s).eq(a**k * a))
def one_more_factor(proof: Proof) -> None:
    proof.calc(a**s).eq(a ** (k + 1)).eq(a**k * a, by=basics.integer_power).qed()


@lemma(PRODUCTS, counting(m), binomial(m, m + 1).eq(0))
def too_many(proof: Proof) -> None:
    proof.note(binomial(m, m + 1).eq(0), by=binomial_step(a=m, k=m))


@lemma(
    PRODUCTS,
    counting(m),
    Range(0, m, s),
    mass(m + 1, p, s + 1).eq(p * mass(m, p, s) + (1 - p) * mass(m, p, s + 1)),
)
def mass_step(proof: Proof) -> None:
    misses, more = (1 - p) ** (m - s), binomial(m, s + 1)
    with proof.given(s.eq(m)):
        proof.calc(more).eq(binomial(m, m + 1)).eq(0, by=too_many).qed()
    last_miss = (more * misses).eq(more * (1 - p) ** (m - (s + 1)) * (1 - p))
    facts = [
        proof.note(last_miss, by=[proof.last, one_more_factor(a=1 - p, k=m - (s + 1), s=m - s)]),
        proof.note(((1 - p) ** (m + 1 - (s + 1))).eq(misses)),
        proof.meet(one_more_factor(a=p, k=s, s=s + 1), "one more success"),
        proof.meet(pascal(a=m, k=s), "Pascal's rule"),
    ]
    proof.note(mass(m + 1, p, s + 1).eq(p * mass(m, p, s) + (1 - p) * mass(m, p, s + 1)), by=facts)


@lemma(
    PRODUCTS,
    counting(m),
    binomial_mean(m + 1, g(s)).eq(
        (1 - p) * binomial_mean(m, g(s)) + p * binomial_mean(m, g(s + 1))
    ),
)
def one_more_trial(proof: Proof) -> None:
    term, zero, earlier = Lambda(s, mass(m, p, s) * g(s)), Number(0), Range(0, m)
    no_success = [
        binomial_of_zero(a=m),
        binomial_of_zero(a=m + 1),
        one_more_factor(a=1 - p, k=m - 0, s=m + 1 - 0),
    ]
    start = proof.note((mass(m + 1, p, zero) * g(0)).eq((1 - p) * term(0)), by=no_success)
    after_success = p * binomial_mean(m, g(s + 1))
    (
        proof.calc(binomial_mean(m + 1, g(s)))
        .eq(
            (1 - p) * term(0) + Sum(s, earlier, mass(m + 1, p, s + 1) * g(s + 1)),
            by=[first_term, start],
        )
        .eq(
            (1 - p) * term(0)
            + Sum(s, earlier, (p * mass(m, p, s) + (1 - p) * mass(m, p, s + 1)) * g(s + 1)),
            by=mass_step,
        )
        .eq(
            (1 - p) * term(0) + ((1 - p) * Sum(s, earlier, term(s + 1)) + after_success),
            by=linearity,
        )
        .eq((1 - p) * Sum(s, Range(0, m + 1), term(s)) + after_success, by=first_term(k=m, t=term))
        .eq(
            (1 - p) * binomial_mean(m, g(s)) + after_success,
            by=[last_term(a=0, k=m, t=term), too_many()],
        )
        .qed()
    )
