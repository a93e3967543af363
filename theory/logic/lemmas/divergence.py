"""The divergence between two Bernoulli laws, its inverse, and the Chernoff bound behind it."""

from theory.logic.axioms.axiom import f, t, x
from theory.logic.axioms.probability import mu
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.exponentials import (
    exp_ln_order,
    exp_order,
    ln_of_exp,
    ln_of_one,
    ln_of_quotient,
)
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import (
    exp_above_tangents,
    exp_of_ln,
    exp_of_negative,
    exp_of_sum,
    exp_of_zero,
)
from theory.logic.lemmas.order import sup_upper
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import E, Exists, ForAll, Max, Sup, define, exp, ln

q, p, epsilon, M = Var("q"), Var("p"), Var("epsilon"), Var("M")
ZERO = Number(0)
# A factor 0 cancels a logarithm that has no value, so 0 ln 0 is 0.
kl = define("kl", [q, p], q * ln(q / p) + (1 - q) * ln((1 - q) / (1 - p)))


def within_divergence(mean: Term, budget: Term) -> Term:
    return Lambda(p, ((ZERO < p) & (p < 1)) & (kl(mean, p) <= budget))


def kl_inverse(mean: Term, budget: Term) -> Term:
    return Sup(p, within_divergence(mean, budget), p)


def transform(mean: Term, rate: Term) -> Term:
    """E exp(−tX) for a Bernoulli variable X."""
    return 1 - mean + mean * exp(-rate)


def tilted(value: Term, mean: Term, rate: Term, scale: Term) -> Term:
    """−tX, less the tangent at `scale` of the logarithm of the transform."""
    return -(rate * value) - (ln(scale) + (transform(mean, rate) - scale) / scale)


_mean = E(x, mu, f(x))
_as_logarithms = definition_of(kl)


@lemma(STANDARD, unit_interval(q), exp(-(t * q)) <= transform(q, t))
def below_the_chord(proof: Proof) -> None:
    tangents = [exp_above_tangents(a=end, b=-(t * q)) for end in (ZERO, -t)]
    proof.note(exp(-(t * q)) <= transform(q, t), by=[tangents, exp_of_zero()])


@lemma(
    STANDARD, ForAll(x, unit_interval(f(x))), M > 0, E(x, mu, exp(tilted(f(x), _mean, t, M))) <= 1
)
def tilted_moment(proof: Proof) -> None:
    shift = tilted(f(x), _mean, t, M).operands[1]
    tangent = [exp_above_tangents(a=shift, b=ln(M)), exp_of_ln(a=M)]
    (
        proof.calc(E(x, mu, exp(tilted(f(x), _mean, t, M))))
        .eq(E(x, mu, exp(-(t * f(x)) + -shift)))
        .eq(E(x, mu, exp(-(t * f(x))) * exp(-shift)), by=exp_of_sum)
        .le(E(x, mu, transform(f(x), t) * exp(-shift)), by=below_the_chord)
        .eq(transform(_mean, t) * exp(-shift), by=linearity)
        .le(exp(shift) * exp(-shift), by=proof.note(transform(_mean, t) <= exp(shift), by=tangent))
        .eq(1, by=exp_of_negative)
        .qed()
    )


@lemma(STANDARD, q.eq(0), p < 1, kl(q, p).eq(-ln(1 - p)))
def kl_from_zero(proof: Proof) -> None:
    inverse = (
        proof.calc(ln((1 - q) / (1 - p)))
        .eq(ln(1 / (1 - p)))
        .eq(-ln(1 - p), by=[ln_of_quotient, ln_of_one])
    )
    proof.note(kl(q, p).eq(-ln(1 - p)), by=[_as_logarithms, inverse.qed()])


@lemma(STANDARD, q.eq(1), p > 0, kl(q, p).eq(-ln(p)))
def kl_from_one(proof: Proof) -> None:
    inverse = proof.calc(ln(q / p)).eq(ln(1 / p)).eq(-ln(p), by=[ln_of_quotient, ln_of_one])
    proof.note(kl(q, p).eq(-ln(p)), by=[_as_logarithms, inverse.qed()])


_inverse = kl_inverse(q, epsilon)


@lemma(STANDARD, within_divergence(q, epsilon)(p), p <= _inverse)
def below_inverse(proof: Proof) -> None:
    proof.note(p <= _inverse, by=[sup_upper.at(u=p), Number(1)])


@lemma(STANDARD, unit_interval(q), epsilon > 0, q <= _inverse)
def mean_below_inverse(proof: Proof) -> None:
    """p = q has divergence 0, but at the two ends it is not in the open interval."""
    least = exp(-epsilon)
    proof.note(least < 1, by=[exp_order(a=-epsilon, b=0), exp_of_zero()])

    def by_member(member: Term, *facts: Theorem) -> Theorem:
        proof.note(kl(q, member) <= epsilon, by=facts)
        proof.note(q <= _inverse, by=proof.meet(below_inverse(p=member), "it lies in the set"))
        return proof.last

    cases = []
    with proof.given(q.eq(0)):
        log = proof.calc(ln(1 - (1 - least))).eq(ln(least)).eq(-epsilon, by=ln_of_exp).qed()
        by_member(1 - least, kl_from_zero(p=1 - least), log)
    cases.append(proof.last)
    with proof.given((q > 0) & (q < 1)):
        logs = [proof.calc(ln(a / a)).eq(ln(1)).eq(0, by=ln_of_one).qed() for a in (q, 1 - q)]
        by_member(q, logic.unfolding(kl(q, q)), *logs)
    cases.append(proof.last)
    with proof.given(q.eq(1) & (_inverse < 1)):
        close = Max(least, (_inverse + 1) / 2)
        by_member(close, kl_from_one(p=close), exp_ln_order(a=-epsilon, b=close))
    proof.note(q <= _inverse, by=[cases, proof.last])


def decays(rate: Term, level: Term, mean: Term, budget: Term) -> Term:
    """Chernoff's exponent at this rate is at least the budget."""
    return (rate >= 0) & (rate * level + ln(transform(mean, rate)) <= -budget)


_some_rate = Exists(t, decays(t, q, p, epsilon))


@lemma(STANDARD, q >= 0, q < p, p < 1, epsilon > 0, epsilon < kl(q, p), _some_rate)
def best_rate(proof: Proof) -> None:
    def by_factor(factor: Term, value: Term) -> list[Theorem]:
        """The rate t with exp(−t) = factor, at which the transform has this value."""
        rate = -ln(factor)
        proof.note((factor > 0) & (factor <= 1))
        undone = proof.calc(exp(-rate)).eq(exp(ln(factor))).eq(factor, by=exp_of_ln).qed()
        proof.note(
            rate >= 0,
            by=[
                exp_ln_order(a=0, b=factor),
                exp_of_zero(),
                proof.note(factor > 0),
                proof.note(factor <= 1),
            ],
        )
        proof.note(transform(p, rate).eq(value), by=undone)
        return [proof.note(ln(transform(p, rate)).eq(ln(value))), proof.note(epsilon < kl(q, p))]

    with proof.given(q.eq(0)):
        least = exp(-epsilon)
        proof.note(least < 1, by=[exp_order(a=-epsilon, b=0), exp_of_zero()])
        proof.note(
            1 - p < least,
            by=[kl_from_zero(), exp_ln_order(a=-epsilon, b=1 - p), proof.note(epsilon < kl(q, p))],
        )
        factor = (least - (1 - p)) / p
        proof.note(
            decays(-ln(factor), q, p, epsilon), by=[by_factor(factor, least), ln_of_exp(a=-epsilon)]
        )
        proof.note(_some_rate, by=-ln(factor))
    at_zero = proof.last
    with proof.given(q.ne(0)):
        low, high = q / p, (1 - q) / (1 - p)
        factor = low / high
        logs = [
            proof.meet(ln_of_quotient(a=a, b=high), "both are positive") for a in (low, Number(1))
        ]
        facts = [*by_factor(factor, 1 / high), *logs, ln_of_one(), logic.unfolding(kl(q, p))]
        proof.note(decays(-ln(factor), q, p, epsilon), by=facts)
        proof.note(_some_rate, by=-ln(factor))
    proof.know(logic.by_cases(at_zero, proof.last))
