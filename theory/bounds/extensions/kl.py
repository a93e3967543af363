"""The relative-entropy bound for a held-out sample with any cover."""

from functools import reduce

from theory.bounds.extensions.holdout import (
    EMPIRICAL,
    HYPOTHESES,
    RISK,
    U,
    empirical,
    invert,
    know_range,
    loss,
    q,
    risk,
    z,
)
from theory.bounds.extensions.moments import (
    Moment,
    budget,
    means,
    moment_over_cover,
    name_means,
    unlikely,
)
from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import (
    SAMPLE,
    ZERO,
    N,
    S,
    chi,
    delta,
    i,
    phi,
    result,
    with_confidence,
)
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
from theory.logic.lemmas.exponentials import exp_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import exp_of_zero, ln_positive
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import exp, lambdas, ln

t = Var("t")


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
    by_relative_entropy(proof, statement, moment_over_cover)


def by_relative_entropy(proof: Proof, statement: Statement, over: Moment) -> None:
    know_weight_positive(proof)
    know_range(proof)
    proof.note(unit_interval(risk), by=unit_mean)
    proof.note(budget > 0, "the risk is below 1", by=ln_positive)
    with proof.given(q, p, t, (ZERO < p) & (p < 1) & (p <= risk), decays(t, q, p, budget)):
        chernoff_bound(proof, over)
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


def chernoff_bound(proof: Proof, over: Moment) -> None:
    """P(r̂ ≤ q) ≤ δ, if the exponent at some mean p ≤ r and some rate t meets the budget."""
    average = name_means(proof)
    M = proof.let(Var("Psi"), [], transform(p, t))
    proof.note(exp(-t) <= 1, by=[exp_order(a=-t, b=0), exp_of_zero()])
    proof.note(M > 0)
    total, moment = over(
        proof,
        lambdas([i, z], tilted(loss(z), means(i), t, M)),
        "exp lies below its chord and above its tangent",
        tilted_moment.at(f=Lambda(S, loss(phi(i, S)))),
    )
    with proof.given(S, empirical <= q):
        exponent = -(t * empirical) - ln(M)
        (
            proof.calc(total)
            .eq(
                N / chi * (exponent + (1 - exp(-t)) * (risk - p) / M),
                "linearity",
                by=[average, linearity, size_of_range],
            )
            .ge(N / chi * exponent, "the last term is not negative")
            .ge(ln(1 / delta), "the assumed exponent")
            .qed()
        )
    unlikely(proof, empirical <= q, total, moment)
