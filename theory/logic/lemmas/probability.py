"""Events, Markov's inequality, and the marginals of a product law."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, B, a, b, f, g, i, k, n, p, t, x
from theory.logic.axioms.probability import D, S, mu, product
from theory.logic.lemmas.bounded import STANDARD, expectation_bounded
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.numbers import exp_monotone, exp_of_negative
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Var
from theory.logic.terms.language import (
    PROBABILITY,
    Abs,
    Bounded,
    E,
    ForAll,
    If,
    P,
    Range,
    exp,
    indicator,
)
from theory.logic.terms.sorts import ALPHA, REAL, function, set_of

M, other = Var("M"), Var("x'", ALPHA)
C, F = Var("C", set_of(ALPHA)), Var("F", function(ALPHA, ALPHA, REAL))
as_mean = definition_of(PROBABILITY)
fubini, fubini_coordinate = law(probability.fubini), law(probability.fubini_coordinate)


@lemma(STANDARD, ForAll(x, f(x) >= 0), Bounded(f), E(x, mu, f(x)) >= 0)
def expectation_nonnegative(proof: Proof) -> None:
    proof.calc(0).eq(E(x, mu, 0), by=expectation_of_constant).le(E(x, mu, f(x))).qed()


@lemma(
    STANDARD,
    ForAll(x, Abs(f(x) - g(x)) <= b),
    Bounded(f),
    Bounded(g),
    Abs(E(x, mu, f(x)) - E(x, mu, g(x))) <= b,
)
def means_are_close(proof: Proof) -> None:
    with (
        proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))),
        proof.obtain(a, logic.unfolded(proof.note(Bounded(g)))),
    ):
        chain = proof.calc(Abs(E(x, mu, f(x)) - E(x, mu, g(x)))).eq(
            Abs(E(x, mu, f(x) - g(x))), by=linearity
        )
        chain.le(b, by=expectation_bounded).qed()


@lemma(STANDARD, (P(x, mu, A(x)) + P(x, mu, ~A(x))).eq(1))
def complement(proof: Proof) -> None:
    (
        proof.calc(P(x, mu, A(x)) + P(x, mu, ~A(x)))
        .eq(E(x, mu, indicator(A(x)) + indicator(~A(x))), by=[as_mean, linearity])
        .eq(E(x, mu, 1))
        .eq(1, by=expectation_of_constant)
        .qed()
    )


@lemma(STANDARD, ForAll(x, A(x)), P(x, mu, A(x)).eq(1))
def certain(proof: Proof) -> None:
    with proof.given(x):
        proof.note(indicator(A(x)).eq(1), by=proof.note(A(x)))
    mean = proof.calc(P(x, mu, A(x))).eq(E(x, mu, indicator(A(x))), by=as_mean)
    mean.eq(E(x, mu, 1)).eq(1, by=expectation_of_constant).qed()


@lemma(STANDARD, P(x, mu, f(x) > t) <= a, P(x, mu, f(x) <= t) >= 1 - a)
def tail_to_confidence(proof: Proof) -> None:
    same = proof.note(P(x, mu, ~(f(x) > t)) <= P(x, mu, f(x) <= t))
    proof.note(P(x, mu, f(x) <= t) >= 1 - a, by=[same, complement])


@lemma(
    STANDARD,
    ForAll(x, (A(x) & B(x)).implies(C(x))),
    P(x, mu, C(x)) >= P(x, mu, A(x)) + P(x, mu, B(x)) - 1,
)
def union_bound(proof: Proof) -> None:
    with proof.given(x):
        both = proof.note((A(x) & B(x)).implies(C(x)))
        proof.note(indicator(A(x)) + indicator(B(x)) - 1 <= indicator(C(x)), by=both)
    (
        proof.calc(P(x, mu, A(x)) + P(x, mu, B(x)) - 1)
        .eq(E(x, mu, indicator(A(x)) + indicator(B(x)) - 1), by=[as_mean, linearity])
        .le(E(x, mu, indicator(C(x))))
        .eq(P(x, mu, C(x)), by=as_mean)
        .qed()
    )


@lemma(STANDARD, a > 0, ForAll(x, f(x) >= 0), Bounded(f), P(x, mu, f(x) >= a) <= E(x, mu, f(x)) / a)
def markov(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        (
            proof.calc(P(x, mu, f(x) >= a))
            .eq(E(x, mu, indicator(f(x) >= a)), by=as_mean)
            .le(E(x, mu, f(x) / a))
            .eq(E(x, mu, f(x)) / a, by=linearity)
            .qed()
        )


@lemma(STANDARD, t >= 0, Bounded(f), P(x, mu, f(x) > a) <= exp(-(t * a)) * E(x, mu, exp(t * f(x))))
def chernoff(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        (
            proof.calc(P(x, mu, f(x) > a))
            .le(P(x, mu, exp(t * f(x)) >= exp(t * a)), by=exp_monotone)
            .le(E(x, mu, exp(t * f(x))) / exp(t * a), by=markov)
            .eq(exp(-(t * a)) * E(x, mu, exp(t * f(x))), by=exp_of_negative(a=t * a))
            .qed()
        )


@lemma(STANDARD, Range(1, n, p), Bounded(f), E(S, product, f(S(p))).eq(E(x, D(p), f(x))))
def marginal(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        (
            proof.calc(E(S, product, f(S(p))))
            .eq(E(S, product, E(x, D(p), f(If(p.eq(p), x, S(p))))), by=fubini_coordinate.at(p=p))
            .eq(E(S, product, E(x, D(p), f(x))))
            .eq(E(x, D(p), f(x)), by=expectation_of_constant)
            .qed()
        )


_bounded = probability.jointly_bounded(F(x, other), x, other)


@lemma(
    STANDARD,
    Range(1, n, i),
    Range(1, n, k),
    i.ne(k),
    _bounded,
    E(S, product, F(S(i), S(k))).eq(E(x, D(i), E(other, D(k), F(x, other)))),
)
def two_marginals(proof: Proof) -> None:
    resampled = F(If(i.eq(k), other, S(i)), If(k.eq(k), other, S(k)))
    with proof.obtain(M, proof.note(_bounded)):
        (
            proof.calc(E(S, product, F(S(i), S(k))))
            .eq(E(S, product, E(other, D(k), resampled)), by=fubini_coordinate.at(p=k))
            .eq(E(S, product, E(other, D(k), F(S(i), other))))
            .eq(E(x, D(i), E(other, D(k), F(x, other))), by=marginal)
            .qed()
        )
