"""The relative-entropy bound for a held-out sample with any cover."""

from functools import reduce

from theory.bounds.extensions.holdout import (
    EMPIRICAL,
    HYPOTHESES,
    RISK,
    U,
    class_by_class,
    empirical,
    invert,
    know_range,
    loss,
    mixed,
    q,
    risk,
    z,
)
from theory.bounds.paper.eq2 import know_weight_positive, split
from theory.bounds.paper.setting import (
    SAMPLE,
    ZERO,
    C,
    N,
    S,
    chi,
    classes,
    delta,
    examples,
    i,
    j,
    law,
    mapped,
    phi,
    result,
    w,
    with_confidence,
)
from theory.bounds.paper.thm2 import know_independent
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel import rules
from theory.logic.lemmas.confidence import unit_interval, unit_mean
from theory.logic.lemmas.divergence import (
    below_inverse,
    best_rate,
    decays,
    kl,
    kl_inverse,
    mean_below_inverse,
    p,
    tilted,
    tilted_moment,
    transform,
)
from theory.logic.lemmas.exponentials import exp_ln_order, exp_order
from theory.logic.lemmas.inequalities import jensen_for_exp
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import independent_moments
from theory.logic.lemmas.numbers import exp_of_zero, ln_positive
from theory.logic.lemmas.probability import markov
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Number, Var
from theory.logic.terms.language import E, P, Sum, exp, lambdas, ln
from theory.logic.terms.sorts import REAL, function, sequence_of

t = Var("t")
budget = chi * ln(1 / delta) / N


@result(
    id="holdout-kl",
    title="The relative-entropy bound for a fixed loss",
    setting=(*SAMPLE, " Read ", 0 * ln(0), " as ", ZERO, "."),
    abbreviations=[EMPIRICAL, RISK],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    inequality=risk <= kl_inverse(empirical, budget),
)
def holdout_kl(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    know_range(proof)
    proof.note(unit_interval(risk), by=unit_mean)
    proof.note(budget > 0, "the risk is below 1", by=ln_positive)
    with proof.given(q, p, t, (ZERO < p) & (p < 1) & (p <= risk), decays(t, q, p, budget)):
        chernoff_bound(proof)
    chernoff = proof.last

    limit = proof.let(U, [q], kl_inverse(q, budget))(q)
    with proof.given(q, unit_interval(q), limit < risk):
        between = proof.let(Var("p"), [], (limit + risk) / 2)
        proof.have(
            q <= limit, "the divergence vanishes where its arguments agree", by=mean_below_inverse
        )
        proof.have(
            budget < kl(q, between),
            "a point above a supremum is not in the set",
            by=below_inverse(epsilon=budget, p=between),
        )
        with proof.obtain(t, proof.meet(best_rate(p=between, epsilon=budget), "the best rate")):
            proof.say("The divergence is the largest of the exponents, so some ", t >= 0, " has")
            proof.have(decays(t, q, between, budget).operands[1], "the best rate")
            reason = "Chernoff's bound above"
            proof.show(
                proof.meet(reduce(rules.specialize, (q, between, t), chernoff), reason).claim,
                reason,
            )
    invert(proof, statement, Lambda(q, limit), risk)


def chernoff_bound(proof: Proof) -> None:
    """P(r̂ ≤ q) ≤ δ, if the exponent at some mean p ≤ r and some rate t meets the budget."""
    mean = proof.let(Var("mu", sequence_of(REAL), 1), [i], E(S, law, loss(phi(i, S))))
    M = proof.let(Var("M"), [], transform(p, t))
    term = lambdas([i, z], tilted(loss(z), mean(i), t, M))
    Y = proof.let(Var("Y", function(REAL, S.sort, REAL), 1), [i, S], term(i, phi(i, S)))
    proof.note(exp(-t) <= 1, by=[exp_order(a=-t, b=0), exp_of_zero()])
    proof.note(M > 0)
    with proof.given(i):
        proof.have(
            E(S, law, exp(Y(i, S))) <= 1,
            "exp lies below its chord and above its tangent",
            by=tilted_moment.at(f=Lambda(S, loss(phi(i, S)))),
        )
    with proof.given(j, classes(j)):
        know_independent(proof)
        proof.have(
            E(S, law, exp(Sum(i, C(j), Y(i, S)))) <= 1,
            "the examples of a class are independent",
            by=independent_moments.at(g=term, X=Lambda(S, mapped(S))),
        )
    in_class = proof.last

    total = Sum(i, examples, Y(i, S)) / chi
    within = Sum(i, C(j), Y(i, S))
    proof.note(Sum(j, classes, w(j) / chi).eq(1), by=linearity)
    with proof.given(S):
        along_cover = split(proof, Lambda(i, Y(i, S)))
        proof.note(total.eq(mixed(within)), by=[along_cover, linearity])
    jensen = (
        proof.calc(E(S, law, exp(total)))
        .eq(E(S, law, exp(mixed(within))), "equation (2)", by=proof.last)
        .le(
            E(S, law, mixed(exp(within))),
            "Jensen's inequality: exp is convex across the classes",
            by=jensen_for_exp,
        )
    )
    moment = class_by_class(jensen, exp(within), Number(1), in_class)

    means = proof.note(
        risk.eq(1 / N * Sum(i, examples, mean(i))), by=[expectation_of_sum, linearity]
    )
    with proof.given(S, empirical <= q):
        exponent = -(t * empirical) - ln(M)
        (
            proof.calc(total)
            .eq(
                N / chi * (exponent + (1 - exp(-t)) * (risk - p) / M),
                "linearity",
                by=[means, linearity, size_of_range],
            )
            .ge(N / chi * exponent, "the last term is not negative")
            .ge(ln(1 / delta), "the assumed exponent")
            .qed()
        )
        proof.note(exp(total) >= 1 / delta, by=[proof.last, exp_ln_order(a=total, b=1 / delta)])
    (
        proof.calc(P(S, law, empirical <= q))
        .le(P(S, law, exp(total) >= 1 / delta), "one event implies the other", by=proof.last)
        .le(E(S, law, exp(total)) / (1 / delta), "Markov's inequality", by=markov)
        .le(delta, "the moment bound", by=moment)
        .qed()
    )
