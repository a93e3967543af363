"""Hoeffding's bound for independent clusters of any sizes.

A cover has the weight of the largest cluster, and so gives N max m. Here it is Σ m².
"""

from theory.bounds.extensions.holdout import r, r_hat
from theory.bounds.paper.events import conclude, event_of
from theory.bounds.paper.setting import (
    CONFIDENT,
    ZERO,
    N,
    S,
    delta,
    i,
    law,
    n,
    p,
    result,
    with_confidence,
)
from theory.logic.axioms.probability import disjoint_blocks
from theory.logic.lemmas.concentration import hoeffding, scaled_tail
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import exp_of_minus_ln, ln_positive
from theory.logic.lemmas.probability import tail_to_confidence
from theory.logic.lemmas.sums import sum_positive
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.lemma import law as axiom
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Number, Var
from theory.logic.terms.language import (
    Abs,
    E,
    ForAll,
    Independent,
    NonEmpty,
    P,
    Range,
    Sum,
    exp,
    lambdas,
    ln,
    natural,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, REAL, function, sequence_of

m = Var("m", sequence_of(REAL), 1)
L = Var("L", function(REAL, ALPHA, REAL), 1)
x = Var("x", ALPHA)
clusters = Range(1, n)
total = Sum(i, clusters, L(i, S(i)))
empirical = 1 / N * total
risk = E(S, law, empirical)
squares = Sum(i, clusters, m(i) ** 2)
radius = sqrt(squares * ln(1 / delta) / (2 * N**2))


@result(
    id="holdout-clusters",
    title="Hoeffding's bound for clusters of unequal sizes",
    setting=(
        "Let ",
        S,
        " be drawn from ",
        law,
        ". The cluster ",
        S(i),
        " has ",
        m(i),
        " examples, whose losses add up to ",
        L(i, S(i)),
        ".",
    ),
    abbreviations=[
        Abbreviation(Var("V"), (), squares),
        Abbreviation(r_hat, (), empirical),
        Abbreviation(r, (), risk),
    ],
    hypotheses=(
        natural(n),
        ForAll(i, m(i) > 0, within=clusters),
        N.eq(Sum(i, clusters, m(i))),
        ForAll(i, ForAll(x, (ZERO <= L(i, x)) & (L(i, x) <= m(i))), within=clusters),
        *CONFIDENT,
    ),
    confidence=with_confidence,
    inequality=risk <= empirical + radius,
)
def holdout_clusters(proof: Proof, statement: Statement) -> None:
    proof.note(NonEmpty(clusters), by=Number(1))
    proof.note(N > 0, by=proof.note(Sum(i, clusters, m(i)) > 0, by=sum_positive))
    signs = [
        proof.note(squares > 0, by=sum_positive),
        proof.note(ln(1 / delta) > 0, by=ln_positive),
    ]
    with proof.given(i, clusters(i), x):
        proof.note(Abs(L(i, x)) <= m(i), by=proof.note((ZERO <= L(i, x)) & (L(i, x) <= m(i))))
    inputs = lambdas([S, i], S(i))
    apart = axiom(disjoint_blocks).at(B=lambdas([i, p], p.eq(i)))
    proof.note(Independent(law, clusters, inputs), "the clusters are independent", by=apart)
    zero = Lambda(i, 0)
    tails = hoeffding(
        mu=law,
        I=clusters,
        X=inputs,
        Y=lambdas([i, S], L(i, S(i))),
        q=L,
        gamma=Lambda(i, 1),
        d=zero,
        a=zero,
        b=m,
    )
    widths = proof.note(Sum(i, clusters, (1 * (m(i) - 0)) ** 2).eq(squares), by=linearity)
    proof.note(widths.claim.operands[0] > 0, by=[widths, signs])
    proof.meet(tails, "Hoeffding's inequality")
    proof.let(Var("epsilon"), [], radius)
    proof.note(radius >= 0, by=signs)
    proof.note((-1 / N) ** 2 * widths.claim.operands[0] > 0, by=[widths, signs])
    tail = scaled_tail(mu=law, f=Lambda(S, total), V=widths.claim.operands[0], a=-1 / N, t=radius)
    chance, limit = proof.meet(tail, "Hoeffding's inequality").claim.operands
    mean = proof.note(risk.eq(E(S, law, total) / N), by=linearity)
    exceeds = P(S, law, risk - empirical > radius)
    unlikely = proof.note(exceeds <= chance, by=mean)
    (
        proof.calc(exceeds)
        .le(
            exp(-(2 * N**2 * radius**2 / squares)),
            "Hoeffding's inequality",
            by=[
                unlikely,
                proof.note(chance <= limit),
                proof.note(limit.eq(exp(-(2 * N**2 * radius**2 / squares))), by=[widths, signs]),
            ],
        )
        .eq(exp(-ln(1 / delta)), "algebra", by=signs)
        .eq(delta, "the exponential undoes the logarithm", by=exp_of_minus_ln)
        .qed()
    )
    likely = proof.note(P(S, law, risk - empirical <= radius) >= 1 - delta, by=tail_to_confidence)
    with proof.given(S, event_of(likely)):
        proof.note(statement.inequality, "the assumed event", by=proof.note(event_of(likely)))
    conclude(proof, statement, likely)
