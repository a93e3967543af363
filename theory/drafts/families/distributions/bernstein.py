"""Bernstein's inequality for a sum of independent bounded variables."""

from theory.logic.axioms.axiom import A, a, b, f, i, x, y
from theory.logic.axioms.probability import X, indices, mu
from theory.logic.lemmas.cumulants import exp_below_a_parabola
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import independent_moments
from theory.logic.lemmas.numbers import exp_of_negative, exp_of_sum, exp_tangent
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    Abs,
    E,
    Finite,
    ForAll,
    Independent,
    Sum,
    exp,
    indicator,
    lambdas,
)
from theory.logic.terms.sorts import BETA, REAL, function, sequence_of

q, r, v, L, M = (Var(name) for name in "qrvLM")
h = Var("h", function(REAL, BETA, REAL), 1)
sizes, variances = (Var(name, sequence_of(REAL), 1) for name in "SV")


def _is_tame(term: Term, size: Term, variance: Term) -> Term:
    below = ForAll(x, Abs(term) <= size) & ForAll(x, term <= b)
    return below & (E(x, mu, term).eq(0) & (E(x, mu, term**2) <= variance))


_weight = r**2 / (2 * (1 - r * b / 3))  # The cumulant is the variance times this.
_excess = r * f(x) - _weight * v


@lemma(EVERYTHING, _is_tame(f(x), M, v), r >= 0, r * b < 3, E(x, mu, exp(_excess)) <= 1)
def moment_bound(proof: Proof) -> None:
    cumulant = _weight * v
    with proof.given(x):
        proof.note(r * f(x) <= r * b, by=proof.note(f(x) <= b))
        below = proof.meet(exp_below_a_parabola(t=r * f(x), c=r * b), "it is at most b")
        proof.note(exp(r * f(x)) <= 1 + r * f(x) + _weight * f(x) ** 2, by=below)
    pointwise = proof.last
    moments = [proof.note(E(x, mu, f(x)).eq(0)), proof.note(E(x, mu, f(x) ** 2) <= v)]
    (
        proof.calc(E(x, mu, exp(r * f(x))))
        .le(E(x, mu, 1 + r * f(x) + _weight * f(x) ** 2), by=pointwise)
        .eq(1 + r * E(x, mu, f(x)) + _weight * E(x, mu, f(x) ** 2), by=linearity)
        .le(1 + cumulant, by=moments)
        .le(exp(cumulant), by=exp_tangent(a=cumulant))
        .qed()
    )
    (
        proof.calc(E(x, mu, exp(_excess)))
        .eq(E(x, mu, exp(r * f(x) + -cumulant)))
        .eq(E(x, mu, exp(r * f(x)) * exp(-cumulant)), by=exp_of_sum)
        .eq(E(x, mu, exp(r * f(x))) * exp(-cumulant), by=linearity)
        .le(exp(cumulant) * exp(-cumulant))
        .eq(1, by=exp_of_negative)
        .qed()
    )


def exponent(a: Term, b: Term, v: Term) -> Term:
    """That of the bound at the level a, for terms below b whose variances add up to v."""
    return a**2 / (2 * (v + b * a / 3))


def level(q: Term, b: Term, L: Term) -> Term:
    """The level at which the exponent is L, where q = √(2vL)."""
    return q + b * L / 3


def _gives(rate: Term, exponent_: Term) -> Term:
    enough = (r >= 0) & (r * b < 3) & (L <= r * a - _weight * v)
    return substitute(enough, {r: rate, L: exponent_})


# Each concludes the premise of `tail_bound` on its rate.
rate_for_level = by_arithmetic(
    "Bernstein's rate for a level",
    (b >= 0) & (v > 0) & (a >= 0),
    _gives(a / (v + b * a / 3), exponent(a, b, v)),
)
rate_for_exponent = by_arithmetic(
    "Bernstein's rate for an exponent",
    (b >= 0) & (L > 0) & (q > 0) & (q**2).eq(2 * v * L),
    level(q, b, L) <= a,
    _gives(1 / (q / (2 * L) + b / 3), L),
)
_term = h(i, X(x, i))


@lemma(
    EVERYTHING,
    Independent(mu, indices, X),
    _gives(r, L),
    ForAll(i, _is_tame(_term, sizes(i), variances(i)), within=indices),
    Sum(i, indices, variances(i)) <= v,
    ForAll(x, A(x).implies(Sum(i, indices, _term) >= a)),
    Finite(indices),
    E(x, mu, indicator(A(x))) <= exp(-L),
)
def tail_bound(proof: Proof) -> None:
    best = proof.note(_gives(r, L))
    tests = lambdas([i, y], r * h(i, y) - _weight * variances(i))
    whole = Sum(i, indices, tests(i, X(x, i)))
    with proof.given(i, indices(i)):
        proof.meet(moment_bound(f=Lambda(x, _term), M=sizes(i), v=variances(i)), "each term")
    moment = proof.meet(independent_moments(g=tests), "independence")
    with proof.given(x):
        spread = r * Sum(i, indices, _term) - _weight * Sum(i, indices, variances(i))
        split = proof.note(whole.eq(spread), by=linearity)
        event = proof.note(A(x).implies(Sum(i, indices, _term) >= a))
        small = proof.note(Sum(i, indices, variances(i)) <= v)
        beyond = proof.note(A(x).implies(whole >= L), by=[split, event, small, best])
        (
            proof.calc(indicator(A(x)))
            .le(exp(whole + -L), by=[beyond, exp_tangent(a=whole + -L)])
            .eq(exp(whole) * exp(-L), by=exp_of_sum)
            .qed()
        )
    (
        proof.calc(E(x, mu, indicator(A(x))))
        .le(E(x, mu, exp(whole) * exp(-L)), by=proof.last)
        .eq(E(x, mu, exp(whole)) * exp(-L), by=linearity)
        .le(exp(-L), by=moment)
        .qed()
    )
