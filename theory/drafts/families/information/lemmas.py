"""Entropy, relative entropy and total variation on a finite set. A term with p = 0 counts 0."""

from theory.logic.axioms.axiom import A, a, b, c, f, t, x
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.concavity import bernoulli_cumulant
from theory.logic.lemmas.divergence import kl, transform
from theory.logic.lemmas.exponentials import ln_bounds, ln_of_one
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import exp_of_ln, exp_of_sum, exp_of_zero, exp_tangent
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Abs,
    Finite,
    ForAll,
    Max,
    Min,
    Sum,
    define,
    exp,
    indicator,
    ln,
    size,
)

p, q = Var("p", f.sort), Var("q", f.sort)
_divergence = Sum(x, A, p(x) * ln(p(x) / q(x)))
_distance = Sum(x, A, Abs(p(x) - q(x)))
_information = Sum(x, A, p(x) * ln(p(x)))

KL = define("finite_divergence", [A, p, q], _divergence)
ENTROPY = define("entropy", [A, p], -_information)
VARIATION = define("total_variation", [A, p, q], _distance / 2)


def is_distribution(domain: Term, masses: Term) -> Term:
    index = Var("i§mass", domain.sort.parts[0])
    return ForAll(index, masses(index) >= 0, within=domain) & Sum(index, domain, masses(index)).eq(
        1
    )


def supports(larger: Term, smaller: Term) -> Term:
    return (smaller > 0).implies(larger > 0)


_supported = ForAll(x, (q(x) >= 0) & supports(q(x), p(x)), within=A)
_BOTH = (is_distribution(A, p), is_distribution(A, q), _supported, Finite(A))
_young = a * c - a * ln(a / b) <= b * exp(c) - a


@lemma(EVERYTHING, (a >= 0) & (b >= 0) & supports(b, a), _young)
def tangent_of_entropy(proof: Proof) -> None:
    with proof.given(a > 0):
        excess = c - ln(a / b)
        chain = proof.calc(exp(c)).eq(exp(excess + ln(a / b)))
        split = chain.eq(exp(excess) * (a / b), by=[exp_of_sum, exp_of_ln]).qed()
        proof.note(_young, by=[split, exp_tangent(a=excess)])
    proof.note(_young, by=proof.last)


def _at_a_point(proof: Proof, claim: Term, gain: Term, *facts: Theorem) -> None:
    """A claim at x, from the tangent with this gain."""
    known = [proof.note(part) for part in (p(x) >= 0, q(x) >= 0, supports(q(x), p(x)))]
    tangent = proof.step(tangent_of_entropy(a=p(x), b=q(x), c=gain).claim.operands[0], "", known)
    proof.note(
        claim, by=[logic.detach(tangent_of_entropy(a=p(x), b=q(x), c=gain), tangent), *facts]
    )


_partition = Sum(x, A, q(x) * exp(f(x)))


@lemma(
    EVERYTHING,
    is_distribution(A, p),
    _supported,
    Finite(A),
    _partition > 0,
    Sum(x, A, p(x) * f(x)) <= _divergence + ln(_partition),
)
def change_of_measure(proof: Proof) -> None:
    """Donsker and Varadhan's inequality. The weights q need not add up to 1."""
    gain = f(x) - ln(_partition)
    small = p(x) * f(x) - ln(_partition) * p(x) - p(x) * ln(p(x) / q(x))
    large = 1 / _partition * (q(x) * exp(f(x))) - p(x)
    with proof.given(x, A(x)):
        chain = proof.calc(exp(f(x))).eq(exp(gain + ln(_partition)))
        split = chain.eq(exp(gain) * _partition, by=[exp_of_sum, exp_of_ln]).qed()
        _at_a_point(proof, small <= large, gain, split, proof.note(_partition > 0))
    summed = proof.note(Sum(x, A, small) <= Sum(x, A, large), by=proof.last)
    facts = [summed, proof.note(Sum(x, A, p(x)).eq(1)), proof.note(_partition > 0)]
    proof.note(Sum(x, A, p(x) * f(x)) <= _divergence + ln(_partition), by=[facts, linearity])


@lemma(EVERYTHING, *_BOTH, _distance**2 / 2 <= _divergence)
def pinsker(proof: Proof) -> None:
    """Change the measure on the set where p exceeds q, and use Hoeffding's lemma."""
    exceeds = indicator(p(x) > q(x))
    high, low = (Sum(x, A, masses(x) * exceeds) for masses in (p, q))
    totals = [proof.note(Sum(x, A, masses(x)).eq(1)) for masses in (p, q)]
    chain = proof.calc(_distance).eq(
        Sum(x, A, 2 * (p(x) * exceeds) - 2 * (q(x) * exceeds) - p(x) + q(x))
    )
    distance = chain.eq(2 * (high - low), by=[linearity, *totals]).qed()
    with proof.given(x, A(x)):
        proof.note((q(x) * exceeds >= 0) & (q(x) * exceeds <= q(x)), by=proof.note(q(x) >= 0))
    each = proof.last
    proof.note(low >= 0, by=sum_nonnegative)
    proof.calc(low).le(Sum(x, A, q(x)), by=each).eq(1).qed()
    with proof.given(t):
        gain = -t * exceeds
        with proof.given(x):
            ends = [
                proof.note((p(x) > q(x)).implies(exp(gain).eq(exp(-t)))),
                proof.note((p(x) <= q(x)).implies(exp(gain).eq(exp(0)))),
            ]
            proof.note(
                (q(x) * exp(gain)).eq(q(x) + (exp(-t) - 1) * (q(x) * exceeds)),
                by=[*ends, exp_of_zero()],
            )
        partition = Sum(x, A, q(x) * exp(gain))
        chain = proof.calc(partition).eq(
            Sum(x, A, q(x) + (exp(-t) - 1) * (q(x) * exceeds)), by=proof.last
        )
        same = chain.eq(transform(low, t), by=[linearity, *totals]).qed()
        proof.note(partition > 0, by=[same, proof.note(low >= 0), proof.note(low <= 1)])
        changed = proof.meet(change_of_measure(f=Lambda(x, gain)), "the weights are right")
        cumulant = proof.meet(bernoulli_cumulant(p=low), "Hoeffding's lemma")
        mean = proof.note(Sum(x, A, p(x) * gain).eq(-t * high), by=linearity)
        facts = [changed, cumulant, logic.congruence(ln, [same]), mean]
        proof.note(-t * (high - low) - t**2 / 8 <= _divergence, by=facts)
    best = rules.specialize(proof.last, -4 * (high - low))
    proof.note(_distance**2 / 2 <= _divergence, by=[best, distance])


_overlap = Sum(x, A, Min(p(x), q(x)))
_excess = Sum(x, A, Max(p(x) - q(x), 0))
_by_overlap = (_distance / 2).eq(1 - _overlap) & (_distance / 2).eq(_excess) & (_overlap >= 0)


@lemma(EVERYTHING, is_distribution(A, p), is_distribution(A, q), Finite(A), _by_overlap)
def variation_by_overlap(proof: Proof) -> None:
    totals = [proof.note(Sum(x, A, masses(x)).eq(1)) for masses in (p, q)]
    for total, terms in (
        (_overlap, (p(x) + q(x) - Abs(p(x) - q(x))) / 2),
        (_excess, (p(x) - q(x) + Abs(p(x) - q(x))) / 2),
    ):
        value = 1 - _distance / 2 if total == _overlap else _distance / 2
        proof.calc(total).eq(Sum(x, A, terms)).eq(value, by=[linearity, *totals]).qed()
    proof.note(_overlap >= 0, by=sum_nonnegative)


_chi_square = Sum(x, A, p(x) ** 2 / q(x)) - 1


@lemma(EVERYTHING, *_BOTH, _divergence <= _chi_square)
def below_chi_square(proof: Proof) -> None:
    with proof.given(x, A(x)):
        known = [proof.note(p(x) >= 0), proof.note(supports(q(x), p(x))), ln_bounds(a=p(x) / q(x))]
        proof.note(p(x) * ln(p(x) / q(x)) <= p(x) ** 2 / q(x) - p(x), by=known)
    chain = proof.calc(_divergence).le(Sum(x, A, p(x) ** 2 / q(x) - p(x)), by=proof.last)
    chain.eq(_chi_square, by=[linearity, proof.note(Sum(x, A, p(x)).eq(1))]).qed()


@lemma(
    EVERYTHING,
    is_distribution(A, p),
    Finite(A),
    (_information <= 0) & (-_information <= ln(size(A))),
)
def entropy_bounds(proof: Proof) -> None:
    total = proof.note(Sum(x, A, p(x)).eq(1))
    with proof.given(x, A(x)):
        facts = [
            proof.note(p(x) <= Sum(x, A, p(x)), by=term_below_sum),
            total,
            proof.note(p(x) >= 0),
        ]
        proof.note((p(x) <= 1) & (p(x) * ln(p(x)) <= 0 * p(x)), by=[*facts, ln_bounds(a=p(x))])
    each = proof.last
    proof.calc(_information).le(Sum(x, A, 0 * p(x)), by=each).eq(0, by=linearity).qed()
    proof.calc(1).eq(Sum(x, A, p(x))).le(size(A), by=each).qed()
    count = proof.calc(Sum(x, A, 1 * exp(0))).eq(size(A), by=exp_of_zero).qed()
    proof.note(Sum(x, A, 1 * exp(0)) > 0, by=[count, proof.note(size(A) >= 1)])
    changed = proof.meet(change_of_measure(q=Lambda(x, 1), f=Lambda(x, 0)), "equal weights")
    facts = [
        proof.note(Sum(x, A, p(x) * ln(p(x) / 1)).eq(_information), by=ln_of_one),
        proof.note(Sum(x, A, p(x) * 0).eq(0), by=linearity),
    ]
    proof.note(-_information <= ln(size(A)), by=[changed, logic.congruence(ln, [count]), *facts])


@lemma(EVERYTHING, (0 <= a) & (a <= 1), (0 < b) & (b < 1), 2 * (a - b) ** 2 <= kl(a, b))
def binary_pinsker(proof: Proof) -> None:
    rate = 4 * (b - a)
    total = transform(b, rate)
    proof.note(total > 0)
    facts = [
        logic.unfolding(kl(a, b)),
        proof.meet(bernoulli_cumulant(p=b, t=rate), "Hoeffding's lemma"),
    ]
    tangents = []
    for mass, weight, gain in ((a, b, -rate), (1 - a, 1 - b, 0 * rate)):
        shifted = gain - ln(total)
        chain = proof.calc(exp(gain)).eq(exp(shifted + ln(total)))
        split = chain.eq(exp(shifted) * total, by=[exp_of_sum, exp_of_ln]).qed()
        tangent = proof.meet(tangent_of_entropy(a=mass, b=weight, c=shifted), "they are masses")
        bound = tangent.claim.operands[0] <= weight * exp(gain) / total - mass
        tangents.append(proof.note(bound, by=[tangent, split, proof.note(total > 0)]))
    level = proof.calc(exp(0 * rate)).eq(exp(0)).eq(1, by=exp_of_zero).qed()
    whole = proof.note((b * exp(-rate) / total + (1 - b) * exp(0 * rate) / total).eq(1), by=level)
    proof.note(2 * (a - b) ** 2 <= kl(a, b), by=[*facts, *tangents, whole])
