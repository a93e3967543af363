"""In the convex order, the binomial law tops independent sums of [0, 1] variables of one mean."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import a, i, n
from theory.logic.axioms.probability import S, blocks, copy, exchanged, indices
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.binomial import (
    binomial_mean,
    k,
    mass,
    mean_shortfall,
    one_more_trial,
    p,
    s,
)
from theory.logic.lemmas.confidence import counting, unit_interval
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.products import PRODUCTS, binomial_of_zero
from theory.logic.lemmas.sums import by_induction, empty_sum, last_term, over_subset, sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Abs,
    DependsOnly,
    Disjoint,
    E,
    ForAll,
    Max,
    ProductLaw,
    Range,
    Subset,
    Sum,
    indicator,
    natural,
    size,
)
from theory.logic.terms.sorts import REAL, function

sample = ProductLaw(Var("n'"), probability.D)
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
    exchange = law(probability.exchange_coordinates).at(
        I=indices, J=Lambda(S, Lambda(copy, F(S) * G(S)))
    )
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


_dominated = Lambda(
    k, counting(_count(k)) & ForAll(a, _shortfall(k, a) <= mean_shortfall(_count(k), p, a))
)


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
            .eq(
                mass(zero, p, zero) * Max(a - 0, 0),
                by=[expectation_of_constant, binomial_of_zero(a=0)],
            )
            .eq(mean_shortfall(zero, p, a), by=sum_of_one)
            .le(
                mean_shortfall(_count(zero), p, a),
                by=proof.note(
                    mean_shortfall(zero, p, a).eq(mean_shortfall(_count(zero), p, a)), by=none
                ),
            )
            .qed()
        )
    with proof.given(k, counting(k) & _dominated(k)):
        counted = proof.note(_count(k + 1).eq(_count(k) + indicator(indices(k + 1))), by=last_term)
        proof.know(
            rules.rewrite(
                logic.symmetric(counted), counting, proof.note(counting(counted.claim.operands[1]))
            )
        )
        with proof.given(S):
            proof.note(
                _total(k + 1).eq(_total(k) + indicator(indices(k + 1)) * X(k + 1, S)), by=last_term
            )
        grown = [counted, proof.last]
        with proof.given(indices(k + 1)):
            _one_more_term(proof, grown)
        if_used = proof.last
        with proof.given(~indices(k + 1)):
            unused = [*grown, proof.note(~indices(k + 1))]
            same = proof.note(
                mean_shortfall(_count(k), p, a).eq(mean_shortfall(_count(k + 1), p, a)), by=unused
            )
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
        .eq(
            mean_shortfall(size(indices), p, a),
            by=proof.note(_count(n).eq(size(indices)), by=over_subset),
        )
        .qed()
    )


def _one_more_term(proof: Proof, grown: list[Theorem]) -> None:
    used, new, count = [*grown, proof.note(indices(k + 1))], X(k + 1, S), _count(k)
    mixed, apart = (
        exchanged(blocks(k + 1), S, copy),
        logic.unfolded(proof.note(Disjoint(blocks, indices))),
    )
    with proof.given(S, copy, i, Range(1, k, i)):
        with proof.given(indices(i)):
            with proof.given(s, blocks(i, s)):
                with proof.given(blocks(k + 1, s)):
                    proof.note(FALSE, by=proof.note(i.eq(k + 1), by=apart))
                proof.note(mixed(s).eq(S(s)), by=proof.last)
            proof.note(
                X(i, mixed).eq(X(i, S)), by=logic.unfolded(proof.note(DependsOnly(X(i), blocks(i))))
            )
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
            .eq(
                _shortfall(k, a) + p * E(S, sample, drop),
                by=[independent, proof.note(E(S, sample, new).eq(p))],
            )
            .eq((1 - p) * _shortfall(k, a) + p * _shortfall(k, a - 1), by=linearity)
            .le((1 - p) * mean_shortfall(count, p, a) + p * mean_shortfall(count, p, a - 1))
            .eq(
                (1 - p) * mean_shortfall(count, p, a)
                + p * binomial_mean(count, Max(a - (s + 1), 0))
            )
            .eq(
                mean_shortfall(count + 1, p, a),
                by=one_more_trial(m=count, g=Lambda(s, Max(a - s, 0))),
            )
            .eq(mean_shortfall(_count(k + 1), p, a), by=used)
            .qed()
        )
    proof.note(_dominated(k + 1))
