"""Sauer's lemma for the growth function, and the usual bounds on its sum of binomials."""

from theory.drafts.families.calculus.lemmas import binomial_theorem
from theory.logic.axioms import basics, shattering
from theory.logic.kernel import rules
from theory.logic.lemmas.confidence import counting
from theory.logic.lemmas.exponentials import (
    exp_order,
    ln_bounds,
    ln_of_exp,
    ln_of_one,
    ln_of_power,
    ln_of_product,
    ln_order,
    power_positive,
    real_power,
)
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import exp_of_zero
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.products import binomial_of_zero, binomial_step
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import (
    by_induction,
    fewer_terms,
    last_term,
    size_at_least_one,
    sum_of_one,
    term_below_sum,
)
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Var
from theory.logic.terms.language import (
    TRUE,
    BoundedAbove,
    NonEmpty,
    Range,
    Sum,
    binomial,
    exp,
    integer,
    ln,
    natural,
    size,
)
from theory.logic.terms.shattering import (
    H,
    S,
    VCAtMost,
    d,
    growth,
    i,
    label,
    labellings,
    n,
    small_subsets,
)

k, x = Var("k"), Var("x")
_growth, _subsets = growth(H, label, n), small_subsets(n, d)


@lemma(
    EVERYTHING,
    VCAtMost(H, label, d),
    NonEmpty(H),
    counting(n),
    d >= 0,
    (Number(1) <= _growth) & (_growth <= _subsets),
)
def sauer(proof: Proof) -> None:
    with proof.given(S):
        proof.meet(law(shattering.sauer)(), "Sauer's lemma")
    meaning = logic.unfolding(_growth)
    largest = meaning.claim.operands[1]
    proof.note(NonEmpty(Lambda(S, TRUE)), by=S)
    proof.note(BoundedAbove(*largest.operands), by=_subsets)
    chain = proof.calc(1).le(size(labellings), by=size_at_least_one)
    chain.le(largest, by=sup_upper.at(u=S)).eq(_growth, by=meaning).qed()
    proof.calc(_growth).eq(largest, by=meaning).le(_subsets, by=sup_least).qed()


@lemma(EVERYTHING, VCAtMost(H, label, k), k <= d, VCAtMost(H, label, d))
def looser_dimension(proof: Proof) -> None:
    known = logic.unfolded(proof.note(VCAtMost(H, label, k)))
    with proof.given(n, S):
        shattered = rules.specialize(rules.specialize(known, n), S)
        proof.note(shattered.claim.operands[0].implies(n <= d), by=shattered)
    proof.know(logic.folded(VCAtMost(H, label, d), proof.last))


@lemma(EVERYTHING, counting(n), counting(k), binomial(n, k) >= 0)
def binomial_nonnegative(proof: Proof) -> None:
    holds = Lambda(i, (binomial(n, i) >= 0) & ((i <= n) | binomial(n, i).eq(0)))
    proof.note(holds(0), by=binomial_of_zero(a=n))
    with proof.given(i, integer(i) & (i >= 0) & holds(i)):
        step = proof.meet(binomial_step(a=n, k=i), "a step of the binomial")
        order = proof.note((i > n) | i.eq(n) | (i + 1 <= n))
        for part in holds(i + 1).operands:
            proof.note(part, by=[step, order, proof.note(holds(i))])
        proof.note(holds(i + 1))
    by_induction(proof, holds, k)


def _note_terms(proof: Proof) -> None:
    with proof.given(i, counting(i)):
        proof.meet(binomial_nonnegative(k=i), "no term is negative")


@lemma(EVERYTHING, counting(n), counting(d), (Number(1) <= _subsets) & (_subsets <= (n + 1) ** d))
def below_a_power(proof: Proof) -> None:
    _note_terms(proof)
    term = Lambda(i, binomial(n, i))
    holds = Lambda(k, small_subsets(n, k) <= (n + 1) ** k)
    proof.note(holds(0), by=[sum_of_one(a=0, t=term), binomial_of_zero(a=n)])
    with proof.given(k, integer(k) & (k >= 0) & holds(k)):
        last = proof.meet(term_below_sum(A=Range(0, k), f=term, u=k), "one term")
        step = proof.meet(binomial_step(a=n, k=k), "a step of the binomial")
        signs = [proof.note(term(k) >= 0), proof.note(term(k + 1) >= 0)]
        (
            proof.calc(small_subsets(n, k + 1))
            .eq(small_subsets(n, k) + term(k + 1), by=last_term(a=0, t=term))
            .le(small_subsets(n, k) + n * term(k), by=[step, signs])
            .le(small_subsets(n, k) * (n + 1), by=last)
            .le((n + 1) ** k * (n + 1), by=proof.note(holds(k)))
            .eq((n + 1) ** (k + 1), by=law(basics.integer_power)(a=n + 1))
            .qed()
        )
    by_induction(proof, holds, d)
    first = proof.meet(term_below_sum(A=Range(0, d), f=term, u=0), "the first term")
    proof.note(_subsets >= 1, by=[first, binomial_of_zero(a=n)])


@lemma(
    EVERYTHING,
    counting(n),
    counting(d),
    d <= n,
    (x > 0) & (x <= 1),
    x**d * _subsets <= (x + 1) ** n,
)
def below_the_whole_sum(proof: Proof) -> None:
    _note_terms(proof)
    whole = logic.conjuncts(logic.conjuncts(proof.meet(binomial_theorem(y=1), "the whole"))[0])[0]
    term = whole.claim.operands[0].operands[1]
    log_sign = proof.note(ln(x) <= 0, by=ln_bounds(a=x))
    with proof.given(i, Range(0, n, i)):
        one = proof.calc(Number(1) ** (n - i)).eq(exp((n - i) * ln(1)), by=real_power)
        one.eq(exp(0), by=ln_of_one).eq(1, by=exp_of_zero).qed()
        proof.note(term(i).eq(binomial(n, i) * x**i), by=proof.last)
    plain = proof.last
    with proof.given(i, Range(0, n, i)):
        proof.note(binomial(n, i) * x**i >= 0, by=[power_positive, proof.note(binomial(n, i) >= 0)])
    with proof.given(i, Range(0, d, i)):
        powers = proof.calc(x**d).eq(exp(d * ln(x)), by=real_power)
        powers.le(exp(i * ln(x)), by=[exp_order(a=d * ln(x), b=i * ln(x)), log_sign])
        powers.eq(x**i, by=real_power).qed()
        facts = [proof.last, proof.note(binomial(n, i) >= 0)]
        proof.note(x**d * binomial(n, i) <= binomial(n, i) * x**i, by=facts)
    (
        proof.calc(x**d * _subsets)
        .eq(Sum(i, Range(0, d), x**d * binomial(n, i)), by=linearity)
        .le(Sum(i, Range(0, d), binomial(n, i) * x**i), by=proof.last)
        .le(Sum(i, Range(0, n), binomial(n, i) * x**i), by=fewer_terms)
        .eq(whole.claim.operands[0], by=plain)
        .eq((x + 1) ** n, by=whole)
        .qed()
    )


base = exp(1) * n / d


@lemma(EVERYTHING, natural(n), natural(d), d <= n, _subsets <= base**d)
def below_a_ratio(proof: Proof) -> None:
    share = d / n
    weighted = proof.meet(below_the_whole_sum(x=share), "weigh each term by a power of d/n")
    rate = proof.note(n * ln(share + 1) <= d, by=proof.note(ln(share + 1) <= share, by=ln_bounds))
    proof.note(base > 0)
    logs = (
        proof.calc(ln(base) + ln(share))
        .eq(ln(base * share), by=ln_of_product)
        .eq(ln(exp(1)))
        .eq(1, by=ln_of_exp)
        .qed()
    )
    (
        proof.calc((share + 1) ** n)
        .eq(exp(n * ln(share + 1)), by=real_power)
        .le(exp(d), by=[exp_order(a=n * ln(share + 1), b=d), rate])
        .eq(exp(d * ln(share) + d * ln(base)), by=logs)
        .eq(exp(d * ln(share)) * exp(d * ln(base)), by=basics.exp_of_sum)
        .eq(share**d * base**d, by=real_power)
        .qed()
    )
    facts = [weighted, proof.last, proof.note(share**d > 0, by=power_positive)]
    proof.note(_subsets <= base**d, by=facts)


@lemma(EVERYTHING, x <= k**d, x >= 1, k > 0, (Number(0) <= ln(x)) & (ln(x) <= d * ln(k)))
def in_logarithms(proof: Proof) -> None:
    proof.note(ln(x) >= 0, by=[ln_order(a=1, b=x), ln_of_one()])
    chain = proof.calc(ln(x)).le(ln(k**d), by=[ln_order(a=x, b=k**d), proof.note(x <= k**d)])
    chain.eq(d * ln(k), by=ln_of_power).qed()
