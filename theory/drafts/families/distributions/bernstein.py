"""Bernstein's inequality for a sum of independent bounded variables."""

from theory.logic.axioms.axiom import A, a, b, f, i, x, y
from theory.logic.axioms.probability import X, indices, mu
from theory.logic.lemmas.cumulants import bernstein_cumulant, exp_below_a_parabola
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import independent_moments
from theory.logic.lemmas.numbers import exp_of_negative, exp_of_sum, exp_tangent
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import Abs, E, ForAll, Sum, exp, indicator, lambdas
from theory.logic.terms.sorts import BETA, REAL, function, sequence_of

r, v, M = Var("r"), Var("v"), Var("M")
h = Var("h", function(REAL, BETA, REAL), 1)
sizes, variances = (Var(name, sequence_of(REAL), 1) for name in "SV")


def _cumulant(rate: Term, variance: Term) -> Term:
    """That of variables below 1, scaled to those below b."""
    return bernstein_cumulant(rate * b, variance / b**2)


def _is_tame(term: Term, size: Term, variance: Term) -> Term:
    below = ForAll(x, Abs(term) <= size) & ForAll(x, term <= b)
    return below & (E(x, mu, term).eq(0) & (E(x, mu, term**2) <= variance))


_weight = r**2 / (2 * (1 - r * b / 3))  # The cumulant is the variance times this.
_excess = r * f(x) - _cumulant(r, v)


@lemma(EVERYTHING, _is_tame(f(x), M, v), b > 0, r >= 0, r * b < 3, E(x, mu, exp(_excess)) <= 1)
def moment_bound(proof: Proof) -> None:
    cumulant = _cumulant(r, v)
    with proof.given(x):
        proof.note(f(x) / b <= 1, by=proof.note(f(x) <= b))
        below = proof.meet(exp_below_a_parabola(t=r * b, a=f(x) / b), "it is at most b")
        chain = proof.calc(exp(r * f(x))).eq(below.claim.operands[0])
        chain.le(1 + r * f(x) + _weight * f(x) ** 2, by=below).qed()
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


def best_rate(a: Term, b: Term, v: Term) -> Term:
    return a / (v + b * a / 3)


def tail(a: Term, b: Term, v: Term) -> Term:
    """The bound at the level a, for terms below b whose variances add up to v."""
    return exp(-(a * best_rate(a, b, v) / 2))


_term = h(i, X(x, i))
_exponent = tail(a, b, v).operands[0].operands[0]
_at_best_rate = by_arithmetic(
    "Bernstein's rate",
    (b > 0) & (v > 0) & (a >= 0),
    r.eq(best_rate(a, b, v)),
    (r >= 0) & (r * b < 3) & (r * a - _cumulant(r, v)).eq(_exponent),
)


@lemma(
    EVERYTHING,
    L.Independent(mu, indices, X),
    r.eq(best_rate(a, b, v)),
    ForAll(i, _is_tame(_term, sizes(i), variances(i)), within=indices),
    (b > 0) & (v > 0) & (a >= 0),
    Sum(i, indices, variances(i)) <= v,
    ForAll(x, A(x).implies(Sum(i, indices, _term) >= a)),
    L.Finite(indices),
    E(x, mu, indicator(A(x))) <= tail(a, b, v),
)
def tail_bound(proof: Proof) -> None:
    best = proof.meet(_at_best_rate(), "the best rate")
    tests = lambdas([i, y], r * h(i, y) - _cumulant(r, variances(i)))
    whole = Sum(i, indices, tests(i, X(x, i)))
    with proof.given(i, indices(i)):
        proof.meet(moment_bound(f=Lambda(x, _term), M=sizes(i), v=variances(i)), "each term")
    moment = proof.meet(independent_moments(g=tests), "independence")
    with proof.given(x):
        spread = r * Sum(i, indices, _term) - _weight * Sum(i, indices, variances(i))
        chain = proof.calc(whole).eq(Sum(i, indices, r * _term - _weight * variances(i)))
        split = chain.eq(spread, by=linearity).qed()
        event = proof.note(A(x).implies(Sum(i, indices, _term) >= a))
        small = proof.note(Sum(i, indices, variances(i)) <= v)
        beyond = proof.note(A(x).implies(whole >= _exponent), by=[split, event, small, best])
        (
            proof.calc(indicator(A(x)))
            .le(exp(whole + -_exponent), by=[beyond, exp_tangent(a=whole + -_exponent)])
            .eq(exp(whole) * exp(-_exponent), by=exp_of_sum)
            .qed()
        )
    (
        proof.calc(E(x, mu, indicator(A(x))))
        .le(E(x, mu, exp(whole) * exp(-_exponent)), by=proof.last)
        .eq(E(x, mu, exp(whole)) * exp(-_exponent), by=linearity)
        .le(exp(-_exponent), by=moment)
        .qed()
    )
