"""Theorem 2 before its last step, Cauchy-Schwarz, which loses where the classes differ."""

from theory.bounds.paper.setting import SAMPLE, C, S, classes, i, j, law, mapped, result, w
from theory.bounds.paper.thm2 import beta, deviation, epsilon, f, lower_tail, thm2, upper_tail
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.language import E, P, Sum, exp, sqrt

tail = exp(-(2 * epsilon**2 / Sum(j, classes, w(j) * sqrt(Sum(i, C(j), beta(i) ** 2))) ** 2))


@result(
    id="thm2-sharp",
    title="Theorem 2, class by class",
    setting=SAMPLE,
    hypotheses=thm2.hypotheses,
    inequality=P(S, law, deviation(f) > epsilon) <= tail,
    also=[P(S, law, E(S, law, f(mapped(S))) - f(mapped(S)) > epsilon) <= tail],
)
def thm2_sharp(proof: Proof, statement: Statement) -> None:
    proof.open_with(upper_tail)
    upper = proof.note(statement.inequality, "the upper tail")
    lower_tail(proof, upper, statement.also[0])
