"""Theorem 4 with one use of Theorem 2 in place of two, and so a smaller confidence term."""

from theory.extensions.pending import unproved
from theory.paper.complexity import Q, fractional, q
from theory.paper.setting import SAMPLE, S, delta, mapped, result, with_confidence
from theory.paper.thm4 import HYPOTHESES, mean, radius, shortfall
from theory.proof.calc import Proof
from theory.proof.statement import Statement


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
    unproved()
