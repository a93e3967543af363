"""Cauchy-Schwarz and Jensen, for weighted sums, for expectations and for vectors."""

from theory.logic.axioms import vectors
from theory.logic.axioms.axiom import A, f, g, t, x
from theory.logic.axioms.probability import mu
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import discriminant, exp_above_tangents
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.probability import expectation_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Number, Var
from theory.logic.terms.language import (
    Abs,
    Bounded,
    E,
    Finite,
    ForAll,
    Sum,
    exp,
    inner,
    norm,
    plus,
    scale,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, REAL, VECTOR, function

w, M = Var("w", function(ALPHA, REAL)), Var("M")
u, v = Var("u", VECTOR), Var("v", VECTOR)
weights = ForAll(x, w(x) >= 0, within=A)
inner_symmetric, inner_linear = law(vectors.inner_symmetric), law(vectors.inner_linear)
inner_nonnegative, inner_of_sum = law(vectors.inner_nonnegative), law(vectors.inner_of_sum)


@lemma(
    STANDARD,
    weights,
    Finite(A),
    Sum(x, A, w(x) * f(x) * g(x)) ** 2 <= Sum(x, A, w(x) * f(x) ** 2) * Sum(x, A, w(x) * g(x) ** 2),
)
def weighted_cauchy_schwarz(proof: Proof) -> None:
    a, b, c = (Sum(x, A, term) for term in (w(x) * f(x) ** 2, w(x) * f(x) * g(x), w(x) * g(x) ** 2))
    with proof.given(t):
        squares = proof.calc(0).le(Sum(x, A, w(x) * (t * f(x) - g(x)) ** 2), by=sum_nonnegative)
        squares.eq(a * t**2 - 2 * b * t + c, by=linearity).qed()
    proof.note(b**2 <= a * c, by=[discriminant, sum_nonnegative])


@lemma(
    STANDARD,
    weights,
    ForAll(x, f(x) >= 0, within=A),
    Finite(A),
    Sum(x, A, w(x) * sqrt(f(x))) <= sqrt(Sum(x, A, w(x)) * Sum(x, A, w(x) * f(x))),
)
def cauchy_schwarz_for_roots(proof: Proof) -> None:
    (
        proof.calc(Sum(x, A, w(x) * sqrt(f(x))) ** 2)
        .eq(Sum(x, A, w(x) * 1 * sqrt(f(x))) ** 2)
        .le(
            Sum(x, A, w(x) * Number(1) ** 2) * Sum(x, A, w(x) * sqrt(f(x)) ** 2),
            by=weighted_cauchy_schwarz,
        )
        .eq(Sum(x, A, w(x)) * Sum(x, A, w(x) * f(x)))
        .qed()
    )


_mean = Sum(x, A, w(x) * f(x))
_is_distribution = (weights, Sum(x, A, w(x)).eq(1), Finite(A))


@lemma(
    STANDARD,
    *_is_distribution,
    ForAll(x, f(x) >= 0, within=A),
    Sum(x, A, w(x) * sqrt(f(x))) <= sqrt(_mean),
)
def jensen_for_sqrt(proof: Proof) -> None:
    chain = proof.calc(Sum(x, A, w(x) * sqrt(f(x))))
    chain.le(sqrt(Sum(x, A, w(x)) * _mean), by=cauchy_schwarz_for_roots).eq(sqrt(_mean)).qed()


@lemma(STANDARD, *_is_distribution, exp(_mean) <= Sum(x, A, w(x) * exp(f(x))))
def jensen_for_exp(proof: Proof) -> None:
    (
        proof.calc(exp(_mean))
        .eq(Sum(x, A, w(x) * (exp(_mean) * (1 + f(x) - _mean))), by=linearity)
        .le(Sum(x, A, w(x) * exp(f(x))), by=exp_above_tangents)
        .qed()
    )


@lemma(STANDARD, ForAll(x, f(x) >= 0), Bounded(f), E(x, mu, sqrt(f(x))) <= sqrt(E(x, mu, f(x))))
def jensen_for_mean_root(proof: Proof) -> None:
    mean = E(x, mu, sqrt(f(x)))
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        variance = (
            proof.calc(0)
            .le(E(x, mu, (sqrt(f(x)) - mean) ** 2), by=expectation_nonnegative)
            .eq(E(x, mu, sqrt(f(x)) ** 2) - mean**2, by=linearity)
            .eq(E(x, mu, f(x)) - mean**2)
            .qed()
        )
        proof.note(mean <= sqrt(E(x, mu, f(x))), by=variance)


@lemma(STANDARD, inner(u, v) ** 2 <= inner(u, u) * inner(v, v))
def cauchy_schwarz_squared(proof: Proof) -> None:
    with proof.given(t):
        gap = plus(v, scale(-t, u))
        (
            proof.calc(0)
            .le(inner(gap, gap), by=inner_nonnegative)
            .eq(inner(gap, v) - t * inner(gap, u), by=inner_linear)
            .eq(inner(v, gap) - t * inner(u, gap), by=inner_symmetric)
            .eq(
                inner(v, v) - t * inner(v, u) - t * (inner(u, v) - t * inner(u, u)), by=inner_linear
            )
            .eq(inner(u, u) * t**2 - 2 * inner(u, v) * t + inner(v, v), by=inner_symmetric)
            .qed()
        )
    proof.note(inner(u, v) ** 2 <= inner(u, u) * inner(v, v), by=[discriminant, inner_nonnegative])


@lemma(STANDARD, norm(u) >= 0)
def norm_nonnegative(proof: Proof) -> None:
    proof.note(norm(u) >= 0, by=[definition_of(norm), inner_nonnegative(u=u)])


@lemma(STANDARD, Abs(inner(u, v)) <= norm(u) * norm(v))
def cauchy_schwarz(proof: Proof) -> None:
    facts = [cauchy_schwarz_squared(), inner_nonnegative(u=u), inner_nonnegative(u=v)]
    proof.note(Abs(inner(u, v)) <= norm(u) * norm(v), by=[definition_of(norm), facts])
