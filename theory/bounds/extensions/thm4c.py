"""Theorem 4 with one use of Theorem 2 in place of two, and so a smaller confidence term."""

from theory.bounds.paper.complexity import Q, fractional, q
from theory.bounds.paper.events import conclude, event_of
from theory.bounds.paper.setting import (
    SAMPLE,
    C,
    N,
    S,
    classes,
    delta,
    i,
    j,
    k,
    law,
    mapped,
    result,
    with_confidence,
)
from theory.bounds.paper.thm4 import (
    HYPOTHESES,
    complexity_by_classes,
    complexity_of_class,
    concentration,
    dominate_by_classes,
    mean,
    other,
    over_classes,
    points,
    radius,
    shortfall,
)
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.signs import one_sign_moves_half
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.language import Abs, E, differ_only_at, lambdas


@result(
    id="thm4c",
    title="Theorem 4 with a smaller confidence term",
    setting=SAMPLE,
    abbreviations=[mean],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    for_all=(q, Q),
    inequality=shortfall <= fractional(Q, mapped(S)) + 2 * radius(1 / delta),
    parts={"complexity": fractional(Q, mapped(S))},
)
def thm4c(proof: Proof, statement: Statement) -> None:
    G = proof.open_with(dominate_by_classes)
    fit = complexity_of_class(proof)
    part = lambdas([j, points], G.part(j, points) - fit(j, points))
    with proof.given(j, classes(j), i, C(j, i), points, other, differ_only_at(i, points, other)):
        values = {
            name: lambdas([k, q], q(sample(k))) for name, sample in (("v", points), ("v'", other))
        }
        half = proof.meet(
            one_sign_moves_half(n=N, I=C(j), A=Q, **values), "the functions take values in [0, 1]"
        )
        reason = "averaged over its own sign, one example moves the supremum by at most 1/2"
        moves = [
            proof.have(Abs(fit(j, points) - fit(j, other)) <= 1 / N, reason, by=half),
            proof.note(Abs(G.part(j, points) - G.part(j, other)) <= 1 / N, by=G.moves),
        ]
        proof.have(
            Abs(part(j, points) - part(j, other)) <= 2 / N, "the triangle inequality", by=moves
        )
    concentrated = concentration(proof, part, 2, delta, upper=True)

    pointwise, expected = complexity_by_classes(proof, fit)
    excess = over_classes(part)
    complexity = fractional(Q, mapped(S))
    with proof.given(S):
        proof.note(excess.eq(over_classes(G.part) - over_classes(fit)), by=linearity)
    difference = proof.last
    negative = (
        proof.calc(E(S, law, excess))
        .eq(E(S, law, over_classes(G.part) - over_classes(fit)), "linearity", by=difference)
        .eq(
            E(S, law, over_classes(G.part)) - E(S, law, over_classes(fit)),
            "linearity",
            by=linearity,
        )
        .le(0, "the bound on the mean", by=[G.mean, expected])
        .qed()
    )
    event = event_of(concentrated)
    with proof.given(S, event, q, Q(q)):
        (
            proof.calc(shortfall)
            .le(over_classes(G.part), "the bound by classes (5)", by=G.dominates)
            .eq(complexity + excess, "Definition 3", by=[difference, pointwise])
            .le(
                statement.inequality.operands[1],
                "the assumed event",
                by=[negative, proof.note(event)],
            )
            .qed()
        )
    conclude(proof, statement, concentrated)
