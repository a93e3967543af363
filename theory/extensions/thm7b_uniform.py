"""Theorem 7 for ranking on a whole grid of radii at once, so that the radius may be chosen after training."""

from theory.extensions.pending import unproved
from theory.paper import thm7b
from theory.paper.eq8 import H, h
from theory.paper.kernels import B, InKernelBall
from theory.paper.pairs import n_minus, n_plus
from theory.paper.setting import CONFIDENT, delta, k, result
from theory.paper.thm7a import K
from theory.proof.calc import Proof
from theory.proof.statement import Statement
from theory.terms.core import Lambda, Var, substitute
from theory.terms.language import ForAll, Min, NonEmpty, integer, ln, sqrt
from theory.terms.sorts import sequence_of

smallest, a = Var("B_0"), Var("a")
balls = Var("H_cal", sequence_of(H.sort), 1)
on_grid = integer(k) & (k >= 0)
radius = smallest * a**k
complexity = substitute(thm7b.complexity, {B: radius})
confidence = 2 * sqrt(ln((k + 1) * (k + 2) / delta) / (2 * Min(n_plus, n_minus)))


@result(
    id="thm7b-uniform",
    title="Theorem 7 for bipartite ranking, uniformly in the radius",
    setting=thm7b.thm7b.setting,
    abbreviations=thm7b.thm7b.abbreviations,
    hypotheses=(
        *thm7b.thm7b.hypotheses[:2],
        smallest > 0,
        a > 1,
        ForAll(k, on_grid.implies(NonEmpty(balls(k)))),
        ForAll(k, on_grid.implies(InKernelBall(balls(k), K, radius))),
        *CONFIDENT,
    ),
    confidence=thm7b.thm7b.confidence,
    provided=thm7b.thm7b.provided,
    for_all=(h, Lambda(h, on_grid & balls(k, h))),
    uniform_in=k,
    inequality=substitute(thm7b.risk <= thm7b.empirical + complexity + confidence, thm7b.observed),
)
def thm7b_uniform(proof: Proof, statement: Statement) -> None:
    unproved()
