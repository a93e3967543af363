"""Hoeffding's bound for a held-out sample with any cover."""

from theory.bounds.extensions.holdout import EMPIRICAL, HYPOTHESES, RISK, empirical, loss, risk
from theory.bounds.paper import thm2
from theory.bounds.paper.eq2 import know_weight_positive, split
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
    law,
    phi,
    result,
    with_confidence,
)
from theory.bounds.paper.thm4 import concentration, other, over_classes, points, radius
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.sums import sums_differ_in_one_term
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda
from theory.logic.terms.language import Abs, E, Sum, differ_only_at


@result(
    id="holdout-hoeffding",
    title="Hoeffding's bound for a fixed loss",
    setting=SAMPLE,
    abbreviations=[EMPIRICAL, RISK],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    inequality=risk <= empirical + radius(1 / delta),
)
def holdout_hoeffding(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    part = proof.let(thm2.part, [j, points], 1 / N * Sum(i, C(j), loss(points(i))))
    with proof.given(j, classes(j), i, C(j, i), points, other, differ_only_at(i, points, other)):
        (
            proof.calc(Abs(part(j, points) - part(j, other)))
            .eq(
                Abs(loss(points(i)) - loss(other(i))) / N,
                "one term changes",
                by=sums_differ_in_one_term.at(u=i),
            )
            .le(1 / N, "the loss lies in [0, 1]")
            .qed()
        )
    likely = concentration(proof, part, 1, delta, upper=False)
    with proof.given(S):
        along_cover = split(proof, Lambda(i, loss(phi(i, S))))
        proof.have(over_classes(part).eq(empirical), "equation (2)", by=[along_cover, linearity])
    pointwise = proof.last
    same_mean = proof.note(E(S, law, over_classes(part)).eq(risk), by=pointwise)
    with proof.given(S, event_of(likely)):
        proof.have(
            statement.inequality,
            "the assumed event",
            by=[proof.note(event_of(likely)), pointwise, same_mean],
        )
    conclude(proof, statement, likely)
