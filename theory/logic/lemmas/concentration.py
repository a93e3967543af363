"""McDiarmid's and Hoeffding's inequalities on any space, for strict or weak tails of any scale."""

from theory.logic.axioms.axiom import a, b, c, f, i, n, p, t, x
from theory.logic.axioms.probability import X, beta, indices, mcdiarmid_moment, mu, statistic
from theory.logic.kernel import rules
from theory.logic.lemmas.bounded import STANDARD, probability_bounded
from theory.logic.lemmas.differences import oscillation
from theory.logic.lemmas.numbers import (
    exp_above_tangents,
    exp_monotone,
    exp_of_ln,
    exp_of_sum,
    exp_tangent,
)
from theory.logic.lemmas.order import below_largest_size
from theory.logic.lemmas.probability import chernoff
from theory.logic.lemmas.sums import sums_differ_in_one_term
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    FALSE,
    TRUE,
    Abs,
    Bounded,
    BoundedDifferences,
    BoundedOn,
    DependsOnly,
    E,
    Exists,
    Finite,
    ForAll,
    Independent,
    Max,
    Min,
    P,
    Range,
    Sum,
    Sup,
    define,
    differ_only_at,
    exp,
    lambdas,
    ln,
    natural,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, sequence_of

s, V, M = Var("s"), Var("V"), Var("M")
Z, other = Var("z", sequence_of(BETA), 1), Var("z'", sequence_of(BETA), 1)
deviation = f(x) - E(x, mu, f(x))


def gaussian(threshold: Term, spread: Term) -> Term:
    return exp(-(2 * threshold**2 / spread))


# Both tails of f about its mean are those that McDiarmid's inequality gives for Σ βᵢ² = V.
Tails = define(
    "tails",
    [mu, f, V],
    ForAll(
        s,
        (s > 0).implies(
            (P(x, mu, deviation > s) <= gaussian(s, V))
            & (P(x, mu, E(x, mu, f(x)) - f(x) > s) <= gaussian(s, V))
        ),
    ),
)
# f is a function of the Xᵢ, and a change of Xᵢ alone moves it by at most βᵢ.
HasDifferences = define(
    "has_differences",
    [f, indices, X, beta],
    Exists(
        statistic,
        ForAll(x, f(x).eq(statistic(X(x))))
        & DependsOnly(statistic, indices)
        & BoundedDifferences(statistic, indices, beta),
    ),
)


@lemma(
    STANDARD,
    ForAll(s, ((s > 0) & (s < t)).implies(p <= gaussian(s, V))),
    p <= 1,
    V > 0,
    t >= 0,
    p <= gaussian(t, V),
)
def bound_at_the_limit(proof: Proof) -> None:
    """Were p above the bound at t, it would be above the bound a little before t."""
    with proof.given(gaussian(t, V) < p):
        proof.note(p > 0, by=proof.note(gaussian(t, V) > 0))
        inverse = proof.note(exp(ln(p)).eq(p), by=exp_of_ln)
        negative = proof.note(ln(p) <= 0, by=[inverse, exp_tangent(a=ln(p))])
        beyond = proof.note(
            -(2 * t**2 / V) < ln(p), by=[inverse, exp_monotone(a=ln(p), b=-(2 * t**2 / V))]
        )
        square = (t**2 - V * ln(p) / 2) / 2
        between = proof.note(
            (square > 0) & (square < t**2) & (-(2 * square / V) < ln(p)), by=[negative, beyond]
        )
        before, exponent = sqrt(square), -(2 * sqrt(square) ** 2 / V)
        proof.note((before > 0) & (before < t), by=between)
        facts = [proof.note(p <= exp(exponent)), proof.note(exponent < ln(p), by=between), inverse]
        proof.note(FALSE, by=[*facts, exp_above_tangents(a=ln(p), b=exponent)])
    proof.note(p <= gaussian(t, V), by=proof.last)


@lemma(
    STANDARD,
    Tails(mu, f, V),
    a**2 * V > 0,
    t >= 0,
    P(x, mu, a * deviation >= t) <= gaussian(t, a**2 * V),
)
def scaled_tail(proof: Proof) -> None:
    tails, reached = logic.unfolded(proof.note(Tails(mu, f, V))), P(x, mu, a * deviation >= t)
    with proof.given(s, (s > 0) & (s < t)):
        cases = []
        for case, size, side in ((a > 0, a, 0), (~(a > 0), -a, 1)):
            with proof.given(case):
                both = logic.detach(rules.specialize(tails, s / size), proof.note(s / size > 0))
                tail = logic.conjuncts(both)[side]
                chain = proof.calc(reached).le(tail.claim.operands[0], by=proof.note(size > 0))
                chain.le(tail.claim.operands[1], by=tail).eq(
                    gaussian(s, a**2 * V), by=proof.note(V > 0)
                ).qed()
            cases.append(proof.last)
        proof.know(logic.by_cases(*cases))
    proof.note(reached <= 1, by=probability_bounded(mu=mu, A=reached.operands[1]))
    proof.meet(bound_at_the_limit(p=reached, V=a**2 * V), "the limit from below")


_energy = Sum(i, indices, beta(i) ** 2)


@lemma(
    STANDARD,
    Independent(mu, indices, X),
    HasDifferences(f, indices, X, beta),
    Finite(indices),
    Bounded(f),
    _energy > 0,
    Tails(mu, f, _energy),
)
def mcdiarmid(proof: Proof) -> None:
    with (
        proof.obtain(statistic, logic.unfolded(proof.note(HasDifferences(f, indices, X, beta)))),
        proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))),
    ):
        same = logic.abstraction(x, proof.note(statistic(X(x)).eq(f(x))))
        moment = proof.meet(law(mcdiarmid_moment)(), "the moment bound")
        shape = Lambda(f, E(x, mu, exp(t * deviation)) <= moment.claim.operands[1])
        moments = rules.generalize(t, rules.rewrite(same, shape, moment))
        with proof.given(s, s > 0):
            rate, tails = 4 * s / _energy, []
            for excess, signed in ((deviation, rate), (E(x, mu, f(x)) - f(x), -rate)):
                at_rate, discount = rules.specialize(moments, signed), exp(-(rate * s))
                exponent = at_rate.claim.operands[1].operands[0]
                tails.append(
                    proof.calc(P(x, mu, excess > s))
                    .le(discount * E(x, mu, exp(rate * excess)), "Markov's inequality", by=chernoff)
                    .eq(discount * at_rate.claim.operands[0], "algebra", by=proof.note(_energy > 0))
                    .le(discount * exp(exponent), "the moment bound", by=at_rate)
                    .eq(exp(-(rate * s) + exponent), "the law of exponents", by=exp_of_sum)
                    .eq(
                        gaussian(s, _energy), "the rate is the best one", by=proof.note(_energy > 0)
                    )
                    .qed()
                )
            proof.know(logic.both(*tails))
        proof.know(logic.folded(Tails(mu, f, _energy), proof.last))


@lemma(STANDARD, HasDifferences(f, Range(1, n), X, beta), natural(n), Bounded(f))
def differences_bound(proof: Proof) -> None:
    total = Sum(i, Range(1, n), beta(i))
    with proof.obtain(
        statistic, logic.unfolded(proof.note(HasDifferences(f, Range(1, n), X, beta)))
    ):
        with proof.given(x):
            near = proof.meet(
                oscillation(g=statistic, I=Range(1, n), Z=X(x), Y=Z), "the differences add up"
            )
            proof.note(
                Abs(f(x)) <= Abs(statistic(Z)) + total,
                by=[near, proof.note(f(x).eq(statistic(X(x))))],
            )
        proof.note(Bounded(f))


@lemma(STANDARD, Bounded(f), ForAll(x, Abs(f(x)) <= Sup(x, Lambda(x, TRUE), Abs(f(x)))))
def largest_size(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        proof.note(BoundedOn(Lambda(x, TRUE), f))
    with proof.given(x):
        proof.meet(below_largest_size(A=Lambda(x, TRUE), u=x), "a bounded function")


# A sum of terms Yᵢ = γᵢ qᵢ(Xᵢ) + dᵢ, where qᵢ(Xᵢ) lies between the ends aᵢ and bᵢ.
Y, q, value = (
    Var("Y", function(REAL, ALPHA, REAL), 1),
    Var("q", function(REAL, BETA, REAL), 1),
    Var("z", BETA),
)
weight, shift, low, high = (Var(name, beta.sort, 1) for name in ("gamma", "d", "a", "b"))
TERMS = (
    ForAll(i, ForAll(x, Y(i, x).eq(weight(i) * q(i, X(x, i)) + shift(i))), within=indices),
    ForAll(i, ForAll(x, (low(i) <= q(i, X(x, i))) & (q(i, X(x, i)) <= high(i))), within=indices),
)
total = Lambda(x, Sum(i, indices, Y(i, x)))
spread = Sum(i, indices, (weight(i) * (high(i) - low(i))) ** 2)
# The same terms as functions of any value, which are clipped to their ranges.
clipped = lambdas([i, value], weight(i) * Max(low(i), Min(high(i), q(i, value))) + shift(i))
clipped_sum = Lambda(Z, Sum(i, indices, clipped(i, Z(i))))
width = Lambda(i, Abs(weight(i) * (high(i) - low(i))))
_clipping = by_arithmetic(
    "clipped values are close",
    Abs(c * Max(a, Min(b, s)) + p - (c * Max(a, Min(b, t)) + p)) <= Abs(c * (b - a)),
)


@lemma(STANDARD, *TERMS, Finite(indices), ForAll(x, total(x).eq(clipped_sum(X(x)))))
def clipping_changes_nothing(proof: Proof) -> None:
    with proof.given(x):
        with proof.given(i, indices(i)):
            facts = [
                proof.note(premise.operands[0](i).operands[1].operands[0](x)) for premise in TERMS
            ]
            proof.note(Y(i, x).eq(clipped(i, X(x, i))), by=facts)
        proof.note(total(x).eq(clipped_sum(X(x))), by=proof.last)


@lemma(STANDARD, Finite(indices), DependsOnly(clipped_sum, indices))
def sum_depends_on_its_terms(proof: Proof) -> None:
    with proof.given(Z, other, ForAll(i, Z(i).eq(other(i)), within=indices)):
        with proof.given(i, indices(i)):
            proof.know(logic.replacing(clipped(i, Z(i)), proof.note(Z(i).eq(other(i)))))
        proof.note(clipped_sum(Z).eq(clipped_sum(other)), by=proof.last)
    proof.know(logic.folded(DependsOnly(clipped_sum, indices), proof.last))


@lemma(STANDARD, Finite(indices), Sum(i, indices, width(i) ** 2).eq(spread))
def squared_widths(proof: Proof) -> None:
    proof.note(Sum(i, indices, width(i) ** 2).eq(spread))


@lemma(
    STANDARD,
    Independent(mu, indices, X),
    *TERMS,
    Finite(indices),
    Bounded(total),
    spread > 0,
    Tails(mu, total, spread),
)
def hoeffding(proof: Proof) -> None:
    k = Var("k")
    with proof.given(k, indices(k), Z, other, differ_only_at(k, Z, other)):
        with proof.given(i, indices(i), i.ne(k)):
            proof.know(logic.replacing(clipped(i, Z(i)), proof.note(Z(i).eq(other(i)))))
        terms = {"f": Lambda(i, clipped(i, Z(i))), "g": Lambda(i, clipped(i, other(i)))}
        one_term = proof.meet(sums_differ_in_one_term(A=indices, u=k, **terms), "one term changes")
        close = _clipping(
            a=low(k), b=high(k), c=weight(k), p=shift(k), s=q(k, Z(k)), t=q(k, other(k))
        )
        proof.know(logic.transport(logic.replacing(close.claim, logic.symmetric(one_term)), close))
    differences = logic.folded(BoundedDifferences(clipped_sum, indices, width), proof.last)
    parts = [
        proof.meet(fact(), "a sum of bounded terms")
        for fact in (clipping_changes_nothing, sum_depends_on_its_terms)
    ]
    claim = HasDifferences(total, indices, X, width)
    meaning = logic.unfolding(claim).claim.operands[1]
    proof.know(
        logic.folded(
            claim,
            logic.exists_introduction(
                meaning, clipped_sum, logic.both(logic.both(*parts), differences)
            ),
        )
    )
    same = proof.meet(squared_widths(), "squares")
    proof.note(same.claim.operands[0] > 0, by=same)
    tails = proof.meet(mcdiarmid(mu=mu, f=total, beta=width), "McDiarmid's inequality")
    proof.know(rules.rewrite(same, Tails(mu, total), tails))
