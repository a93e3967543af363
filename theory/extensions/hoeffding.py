"""Hoeffding's bound for a held-out sample with any cover."""

from theory.extensions.holdout import EMPIRICAL, HYPOTHESES, RISK, empirical, risk
from theory.extensions.pending import unproved
from theory.paper.setting import SAMPLE, delta, result, with_confidence
from theory.paper.thm4 import radius
from theory.proof.calc import Proof
from theory.proof.statement import Statement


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
    unproved()
