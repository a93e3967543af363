"""The union bound, and the ways in which an event can be a union."""

from theory.logic.axioms.axiom import A, f, x, y
from theory.logic.axioms.probability import expectation_of_sum, nu
from theory.logic.kernel import rules
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.probability import as_mean
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import (
    INF,
    E,
    Exists,
    Finite,
    ForAll,
    NonEmpty,
    P,
    Sum,
    Sup,
    indicator,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, set_of

u, holds, test = Var("u", ALPHA), Var("p", set_of(ALPHA)), Var("p", set_of(REAL))
B, C, F = Var("B", set_of(BETA)), Var("C", set_of(BETA)), Var("F", function(ALPHA, set_of(BETA)))


@lemma(STANDARD, Finite(A), P(y, nu, Exists(x, F(x, y), within=A)) <= Sum(x, A, P(y, nu, F(x, y))))
def union_over_set(proof: Proof) -> None:
    some, count = Exists(x, F(x, y), within=A), Sum(x, A, indicator(F(x, y)))
    with proof.given(y):
        with proof.given(some), proof.obtain(u, proof.note(some)):
            proof.note(
                count >= 1, by=proof.note(indicator(F(u, y)) <= count, by=term_below_sum.at(u=u))
            )
        proof.note(
            indicator(some) <= count, by=[proof.last, proof.note(count >= 0, by=sum_nonnegative)]
        )
    pointwise = proof.last
    (
        proof.calc(P(y, nu, some))
        .eq(E(y, nu, indicator(some)), by=as_mean)
        .le(E(y, nu, count), by=pointwise)
        .eq(Sum(x, A, E(y, nu, indicator(F(x, y)))), by=expectation_of_sum)
        .eq(Sum(x, A, P(y, nu, F(x, y))), by=as_mean)
        .qed()
    )


@lemma(STANDARD, P(y, nu, B(y) | C(y)) <= P(y, nu, B(y)) + P(y, nu, C(y)))
def union_of_two(proof: Proof) -> None:
    (
        proof.calc(P(y, nu, B(y) | C(y)))
        .eq(E(y, nu, indicator(B(y) | C(y))), by=as_mean)
        .le(E(y, nu, indicator(B(y)) + indicator(C(y))))
        .eq(P(y, nu, B(y)) + P(y, nu, C(y)), by=[as_mean, linearity])
        .qed()
    )


@lemma(STANDARD, ~ForAll(x, holds(x), within=A), Exists(x, ~holds(x), within=A))
def some_fails(proof: Proof) -> None:
    fails = Exists(x, ~holds(x), within=A)
    with proof.given(~fails), proof.given(u, A(u)):
        with proof.given(~holds(u)):
            proof.note(fails, by=u)
        proof.note(holds(u), by=[proof.last, proof.note(~fails)])
    proof.know(rules.arithmetic(fails, proof.last, proof.note(~ForAll(x, holds(x), within=A))))


@lemma(STANDARD, Finite(A), NonEmpty(A), test(Sup(x, A, f(x))), Exists(x, test(f(x)), within=A))
def at_the_maximiser(proof: Proof) -> None:
    with proof.obtain(u, proof.meet(maximum_attained(), "the set is finite")):
        proof.know(
            rules.rewrite(
                proof.note(Sup(x, A, f(x)).eq(f(u))), test, proof.note(test(Sup(x, A, f(x))))
            )
        )
        proof.note(Exists(x, test(f(x)), within=A), by=u)


@lemma(STANDARD, Finite(A), NonEmpty(A), test(INF(A, f)), Exists(x, test(f(x)), within=A))
def at_the_minimiser(proof: Proof) -> None:
    with proof.obtain(u, proof.meet(maximum_attained(f=Lambda(x, -f(x))), "the set is finite")):
        least = proof.note(
            INF(A, f).eq(f(u)),
            by=[logic.unfolding(INF(A, f)), proof.note(Sup(x, A, -f(x)).eq(-f(u)))],
        )
        proof.know(rules.rewrite(least, test, proof.note(test(INF(A, f)))))
        proof.note(Exists(x, test(f(x)), within=A), by=u)
