"""The relative-entropy bound for a held-out sample with any cover."""

from theory.extensions.holdout import EMPIRICAL, HYPOTHESES, RISK, empirical, risk
from theory.extensions.pending import unproved
from theory.lemmas.divergence import kl_inverse
from theory.paper.setting import SAMPLE, N, chi, delta, result, with_confidence
from theory.proof.calc import Proof
from theory.proof.statement import Statement
from theory.terms.language import ln

budget = chi * ln(1 / delta) / N


@result(
    id="holdout-kl",
    title="The relative-entropy bound for a fixed loss",
    setting=SAMPLE,
    abbreviations=[EMPIRICAL, RISK],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    inequality=risk <= kl_inverse(empirical, budget),
)
def holdout_kl(proof: Proof, statement: Statement) -> None:
    unproved()
