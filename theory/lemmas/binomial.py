"""The binomial law, the mean of its lower tail, and its place above other sums in the convex order."""

from theory.axioms import basics, probability
from theory.axioms.axiom import a, i, n
from theory.axioms.probability import S, blocks, copy, exchanged, indices
from theory.kernel import rules
from theory.kernel.rules import Theorem
from theory.lemmas.confidence import counting, unit_interval
from theory.lemmas.linear import expectation_of_constant, linearity
from theory.lemmas.products import PRODUCTS, binomial_of_zero, binomial_step, pascal
from theory.lemmas.sums import by_induction, empty_sum, first_term, last_term, over_subset, sum_of_one
from theory.proof import logic
from theory.proof.calc import Proof, lemma
from theory.proof.lemma import law
from theory.terms.core import Lambda, Number, Term, Var
from theory.terms.language import (
    FALSE,
    Abs,
    DependsOnly,
    Disjoint,
    E,
    ForAll,
    Max,
    Range,
    Subset,
    Sum,
    Sup,
    binomial,
    define,
    indicator,
    natural,
    size,
)
from theory.terms.sorts import REAL, function

m, p, k, s, delta = Var("m"), Var("p"), Var("k"), Var("s"), Var("delta")


def mass(trials: Term, chance: Term, successes: Term) -> Term:
    return binomial(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)


def mean_shortfall(trials: Term, chance: Term, level: Term) -> Term:
    """E max(level − X, 0) for a binomial X."""
    return Sum(s, Range(0, trials), mass(trials, chance, s) * Max(level - s, 0))


# The mean of the lowest δ-fraction of Bin(m, p)/m. The maximum is at the δ-quantile.
TailMean = define("tail_mean", [m, p, delta], 1 / m * Sup(k, Range(0, m), k - 1 / delta * mean_shortfall(m, p, k)))

g = Var("g", function(REAL, REAL))


@lemma(PRODUCTS, counting(k), s.eq(k + 1), (a**s).eq(a**k * a))
def one_more_factor(proof: Proof) -> None:
    proof.calc(a**s).eq(a ** (k + 1)).eq(a**k * a, by=basics.integer_power).qed()


@lemma(PRODUCTS, counting(m), binomial(m, m + 1).eq(0))
def too_many(proof: Proof) -> None:
    proof.note(binomial(m, m + 1).eq(0), by=binomial_step(a=m, k=m))


@lemma(PRODUCTS, counting(m), Range(0, m, s), mass(m + 1, p, s + 1).eq(p * mass(m, p, s) + (1 - p) * mass(m, p, s + 1)))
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


def _mean(trials: Term, payoff: Term) -> Term:
    return Sum(s, Range(0, trials), mass(trials, p, s) * payoff)


@lemma(PRODUCTS, counting(m), _mean(m + 1, g(s)).eq((1 - p) * _mean(m, g(s)) + p * _mean(m, g(s + 1))))
def one_more_trial(proof: Proof) -> None:
    term, zero, earlier = Lambda(s, mass(m, p, s) * g(s)), Number(0), Range(0, m)
    no_success = [binomial_of_zero(a=m), binomial_of_zero(a=m + 1), one_more_factor(a=1 - p, k=m - 0, s=m + 1 - 0)]
    start = proof.note((mass(m + 1, p, zero) * g(0)).eq((1 - p) * term(0)), by=no_success)
    after_success = p * _mean(m, g(s + 1))
    (
        proof.calc(_mean(m + 1, g(s)))
        .eq((1 - p) * term(0) + Sum(s, earlier, mass(m + 1, p, s + 1) * g(s + 1)), by=[first_term, start])
        .eq(
            (1 - p) * term(0) + Sum(s, earlier, (p * mass(m, p, s) + (1 - p) * mass(m, p, s + 1)) * g(s + 1)),
            by=mass_step,
        )
        .eq((1 - p) * term(0) + ((1 - p) * Sum(s, earlier, term(s + 1)) + after_success), by=linearity)
        .eq((1 - p) * Sum(s, Range(0, m + 1), term(s)) + after_success, by=first_term(k=m, t=term))
        .eq((1 - p) * _mean(m, g(s)) + after_success, by=[last_term(a=0, k=m, t=term), too_many()])
        .qed()
    )


sample = probability.ProductLaw(Var("n'"), probability.D)
F, G = Var("F", function(S.sort, REAL)), Var("G", function(S.sort, REAL))
M = Var("M")


@lemma(
    PRODUCTS,
    DependsOnly(F, indices),
    ForAll(S, ForAll(copy, G(exchanged(indices, S, copy)).eq(G(S)))),
    ForAll(S, unit_interval(F(S))),
    ForAll(S, Abs(G(S)) <= M),
    E(S, sample, F(S) * G(S)).eq(E(S, sample, F(S)) * E(S, sample, G(S))),
)
def separate_coordinates(proof: Proof) -> None:
    mixed, local = exchanged(indices, S, copy), logic.unfolded(proof.note(DependsOnly(F, indices)))
    with proof.given(S, copy):
        with proof.given(i, indices(i)):
            proof.note(mixed(i).eq(copy(i)), by=proof.note(indices(i)))
        proof.note(F(mixed).eq(F(copy)), by=local)
    from_copy = proof.last
    exchange = law(probability.exchange_coordinates).at(I=indices, J=Lambda(S, Lambda(copy, F(S) * G(S))))
    (
        proof.calc(E(S, sample, F(S) * G(S)))
        .eq(E(S, sample, E(copy, sample, F(S) * G(S))), by=expectation_of_constant)
        .eq(E(S, sample, E(copy, sample, F(mixed) * G(mixed))), by=exchange)
        .eq(E(S, sample, E(copy, sample, F(copy) * G(S))), by=from_copy)
        .eq(E(S, sample, F(S)) * E(S, sample, G(S)), by=linearity)
        .qed()
    )


X = Var("X", function(REAL, S.sort, REAL), 1)


def _count(upto: Term) -> Term:
    return Sum(i, Range(1, upto), indicator(indices(i)) * 1)


def _total(upto: Term, at: Term = S) -> Term:
    return Sum(i, Range(1, upto), indicator(indices(i)) * X(i, at))


def _shortfall(upto: Term, level: Term) -> Term:
    return E(S, sample, Max(level - _total(upto), 0))


_dominated = Lambda(k, counting(_count(k)) & ForAll(a, _shortfall(k, a) <= mean_shortfall(_count(k), p, a)))


@lemma(
    PRODUCTS,
    natural(n),
    Subset(indices, Range(1, n)),
    ForAll(i, DependsOnly(X(i), blocks(i)), within=indices),
    Disjoint(blocks, indices),
    ForAll(i, ForAll(S, unit_interval(X(i, S)))),
    ForAll(i, E(S, sample, X(i, S)).eq(p), within=indices),
    unit_interval(p),
    E(S, sample, Max(a - Sum(i, indices, X(i, S)), 0)) <= mean_shortfall(size(indices), p, a),
)
def convex_order(proof: Proof) -> None:
    """Replace the independent terms by Bernoulli variables, one at a time."""
    zero = Number(0)
    none = proof.note(_count(zero).eq(0), by=empty_sum)
    with proof.given(a):
        (
            proof.calc(_shortfall(zero, a))
            .eq(E(S, sample, Max(a - 0, 0)), by=empty_sum)
            .eq(mass(zero, p, zero) * Max(a - 0, 0), by=[expectation_of_constant, binomial_of_zero(a=0)])
            .eq(mean_shortfall(zero, p, a), by=sum_of_one)
            .le(
                mean_shortfall(_count(zero), p, a),
                by=proof.note(mean_shortfall(zero, p, a).eq(mean_shortfall(_count(zero), p, a)), by=none),
            )
            .qed()
        )
    with proof.given(k, counting(k) & _dominated(k)):
        counted = proof.note(_count(k + 1).eq(_count(k) + indicator(indices(k + 1))), by=last_term)
        proof.know(rules.rewrite(logic.symmetric(counted), counting, proof.note(counting(counted.claim.operands[1]))))
        with proof.given(S):
            proof.note(_total(k + 1).eq(_total(k) + indicator(indices(k + 1)) * X(k + 1, S)), by=last_term)
        grown = [counted, proof.last]
        with proof.given(indices(k + 1)):
            _one_more_term(proof, grown)
        if_used = proof.last
        with proof.given(~indices(k + 1)):
            unused = [grown, proof.note(~indices(k + 1))]
            same = proof.note(mean_shortfall(_count(k), p, a).eq(mean_shortfall(_count(k + 1), p, a)), by=unused)
            with proof.given(a):
                chain = proof.calc(_shortfall(k + 1, a)).eq(_shortfall(k, a), by=unused)
                chain.le(mean_shortfall(_count(k), p, a)).eq(same.claim.operands[1], by=same).qed()
            proof.note(_dominated(k + 1))
        proof.know(logic.by_cases(if_used, proof.last))
    by_induction(proof, _dominated, n)
    (
        proof.calc(E(S, sample, Max(a - Sum(i, indices, X(i, S)), 0)))
        .eq(_shortfall(n, a), by=over_subset)
        .le(mean_shortfall(_count(n), p, a))
        .eq(mean_shortfall(size(indices), p, a), by=proof.note(_count(n).eq(size(indices)), by=over_subset))
        .qed()
    )


def _one_more_term(proof: Proof, grown: list[Theorem]) -> None:
    used, new, count = [grown, proof.note(indices(k + 1))], X(k + 1, S), _count(k)
    mixed, apart = exchanged(blocks(k + 1), S, copy), logic.unfolded(proof.note(Disjoint(blocks, indices)))
    with proof.given(S, copy, i, Range(1, k, i)):
        with proof.given(indices(i)):
            with proof.given(s, blocks(i, s)):
                with proof.given(blocks(k + 1, s)):
                    proof.note(FALSE, by=proof.note(i.eq(k + 1), by=apart))
                proof.note(mixed(s).eq(S(s)), by=proof.last)
            proof.note(X(i, mixed).eq(X(i, S)), by=logic.unfolded(proof.note(DependsOnly(X(i), blocks(i)))))
        proof.note(_total(k, mixed).operands[1](i).eq(_total(k).operands[1](i)), by=proof.last)
    with proof.given(S, copy):
        proof.note(_total(k, mixed).eq(_total(k)))
    with proof.given(a):
        drop = Max(a - 1 - _total(k), 0) - Max(a - _total(k), 0)
        separate = separate_coordinates(F=X(k + 1), G=Lambda(S, drop), I=blocks(k + 1), M=1)
        independent = proof.meet(separate, "the blocks are disjoint")
        (
            proof.calc(_shortfall(k + 1, a))
            .eq(E(S, sample, Max(a - (_total(k) + new), 0)), by=used)
            .le(E(S, sample, Max(a - _total(k), 0) + new * drop))
            .eq(_shortfall(k, a) + E(S, sample, new * drop), by=linearity)
            .eq(_shortfall(k, a) + p * E(S, sample, drop), by=[independent, proof.note(E(S, sample, new).eq(p))])
            .eq((1 - p) * _shortfall(k, a) + p * _shortfall(k, a - 1), by=linearity)
            .le((1 - p) * mean_shortfall(count, p, a) + p * mean_shortfall(count, p, a - 1))
            .eq((1 - p) * mean_shortfall(count, p, a) + p * _mean(count, Max(a - (s + 1), 0)))
            .eq(mean_shortfall(count + 1, p, a), by=one_more_trial(m=count, g=Lambda(s, Max(a - s, 0))))
            .eq(mean_shortfall(_count(k + 1), p, a), by=used)
            .qed()
        )
    proof.note(_dominated(k + 1))
