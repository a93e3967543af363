"""The binomial tail-mean bound, for classes of one size and losses of one mean."""

from theory.bounds.extensions.holdout import (
    EMPIRICAL,
    HYPOTHESES,
    U,
    class_by_class,
    empirical,
    invert,
    know_range,
    loss,
    mixed,
    q,
    r,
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
    n,
    phi,
    result,
    support,
    w,
    with_confidence,
)
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.binomial import TailMean, k, m, mean_shortfall, p
from theory.logic.lemmas.confidence import unit_interval, unit_mean
from theory.logic.lemmas.convex_order import convex_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_nonnegative, sup_upper
from theory.logic.lemmas.probability import expectation_nonnegative, markov
from theory.logic.lemmas.sums import size_of_range
from theory.logic.lemmas.suprema import sup_approached
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Number, Var
from theory.logic.terms.language import (
    DependsOnly,
    E,
    ForAll,
    Max,
    NonEmpty,
    P,
    Range,
    Sum,
    Sup,
    lambdas,
    natural,
    size,
)
from theory.logic.terms.sorts import REAL, function

ONE_SIZE = ForAll(j, size(C(j)).eq(m), within=classes)
ONE_MEAN = ForAll(i, E(S, law, loss(phi(i, S))).eq(r), within=examples)
plausible = Lambda(p, unit_interval(p) & (TailMean(m, p, delta) <= q))
limit = Lambda(q, Sup(p, plausible, p))
hinge = Max(k - m * empirical, 0)


@result(
    id="tail-mean",
    title="The binomial tail-mean bound for a fixed loss",
    setting=(
        *SAMPLE,
        " Write ",
        TailMean(m, p, delta),
        " for the mean of the lowest ",
        delta,
        "-fraction of the law of a binomial proportion.",
    ),
    abbreviations=[EMPIRICAL],
    hypotheses=(*HYPOTHESES, natural(m), ONE_SIZE, ONE_MEAN),
    confidence=with_confidence,
    inequality=r <= limit(empirical),
)
def tail_mean(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    know_range(proof)
    first_loss = E(S, law, loss(phi(1, S)))
    proof.note(
        unit_interval(r), by=[proof.note(first_loss.eq(r), "the losses have one mean"), unit_mean]
    )
    binomial = proof.let(Var("G", function(REAL, REAL)), [k], mean_shortfall(m, r, k))
    dominated = below_the_binomial(proof)

    proof.let(U, [q], limit(q))
    with proof.given(q, unit_interval(q), limit(q) < r):
        with proof.given(plausible(r)):
            proof.note(r <= limit(q), by=[sup_upper.at(u=r), Number(1)])
        beyond = proof.have(
            q < TailMean(m, r, delta), "a point above a supremum is not in the set", by=proof.last
        )
        levels = Range(0, m)
        value = Lambda(k, k - 1 / delta * binomial(k))
        proof.note(m * q < Sup(k, levels, value(k)), by=[beyond, definition_of(TailMean)])
        proof.note(NonEmpty(levels), by=ZERO)
        with proof.obtain(k, proof.meet(sup_approached(A=levels, f=value, c=m * q), "the maximum")):
            proof.say("So for some ", k, ",")
            gap = k - m * q
            proof.have(binomial(k) < delta * gap, "the definition of the tail mean")
            moment = proof.note(E(S, law, hinge) <= binomial(k), by=dominated)
            proof.note(
                gap > 0, by=[moment, expectation_nonnegative, proof.note(binomial(k) < delta * gap)]
            )
            (
                proof.calc(P(S, law, empirical <= q))
                .le(P(S, law, hinge >= gap), "one event implies the other")
                .le(E(S, law, hinge) / gap, "Markov's inequality", by=markov)
                .le(binomial(k) / gap, "the comparison with the binomial law", by=moment)
                .le(delta, "the inequality above")
                .qed()
            )
    invert(proof, statement, limit, r)


def below_the_binomial(proof: Proof) -> Theorem:
    """E max(k − m r̂, 0) is at most what it would be if m r̂ were binomial."""
    T = proof.let(Var("T", function(REAL, S.sort, REAL), 1), [j, S], Sum(i, C(j), loss(phi(i, S))))
    with proof.given(k, j, classes(j)):
        with proof.given(i, C(j, i)):
            local = logic.unfolded(proof.note(DependsOnly(phi(i), support(i))))
            proof.note(DependsOnly(Lambda(S, loss(phi(i, S))), support(i)), by=local)
        order = convex_order(
            n=N, I=C(j), X=lambdas([i, S], loss(phi(i, S))), B=support, p=r, a=k, **{"n'": n}
        )
        reason = (
            "the losses of a class are independent, "
            "and each is below a Bernoulli variable in the convex order"
        )
        counted = proof.note(size(C(j)).eq(m), "the classes have one size")
        (
            proof.calc(E(S, law, Max(k - T(j, S), 0)))
            .le(mean_shortfall(size(C(j)), r, k), reason, by=proof.meet(order, reason))
            .eq(mean_shortfall(m, r, k), "the classes have one size", by=counted)
            .qed()
        )
    in_class = proof.last
    count = proof.calc(N).eq(size(examples), by=size_of_range)
    count.eq(Sum(j, classes, w(j) * size(C(j))), by=split(proof, Lambda(i, 1))).eq(
        Sum(j, classes, w(j) * m)
    )
    proof.show(
        count.eq(chi * m, by=linearity).qed().claim, "equation (2): the classes have one size"
    )

    own = Max(k - T(j, S), 0)
    with proof.given(k, S):
        along_cover = split(proof, Lambda(i, loss(phi(i, S))))
        gap = proof.calc(k - m * empirical).eq(mixed(k - T(j, S)), by=[along_cover, linearity])
        proof.note(hinge <= mixed(own), by=[gap.le(mixed(own)).qed(), sum_nonnegative])
    convex = proof.last
    with proof.given(k):
        chain = proof.calc(E(S, law, hinge))
        chain.le(E(S, law, mixed(own)), "equation (2), and convexity across the classes", by=convex)
        class_by_class(chain, own, mean_shortfall(m, r, k), in_class)
    return proof.last
