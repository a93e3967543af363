"""The binomial tail-mean bound, for a cover whose classes have one size and losses that have one mean."""

from theory.extensions.holdout import EMPIRICAL, HYPOTHESES, empirical, loss, r
from theory.extensions.pending import unproved
from theory.lemmas.binomial import TailMean, m, p
from theory.paper.setting import SAMPLE, ZERO, C, S, classes, delta, examples, i, j, law, phi, result, with_confidence
from theory.proof.calc import Proof
from theory.proof.statement import Statement
from theory.terms.core import Lambda
from theory.terms.language import E, ForAll, Sup, natural, size

plausible = Lambda(p, ((ZERO <= p) & (p <= 1)) & (TailMean(m, p, delta) <= empirical))


@result(
    id="tail-mean",
    title="The binomial tail-mean bound for a fixed loss",
    setting=SAMPLE,
    abbreviations=[EMPIRICAL],
    hypotheses=(
        *HYPOTHESES,
        natural(m),
        ForAll(j, size(C(j)).eq(m), within=classes),
        ForAll(i, E(S, law, loss(phi(i, S))).eq(r), within=examples),
    ),
    confidence=with_confidence,
    inequality=r <= Sup(p, plausible, p),
)
def tail_mean(proof: Proof, statement: Statement) -> None:
    unproved()
