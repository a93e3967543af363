"""Hoeffding's bound for a held-out sample with any cover."""

from theory.bounds.extensions.holdout import EMPIRICAL, HYPOTHESES, RISK, empirical, loss, risk
from theory.bounds.extensions.moments import Moment, budget, deviation_bound, moment_over_cover
from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import SAMPLE, S, delta, i, phi, result, with_confidence
from theory.bounds.paper.thm4 import radius
from theory.logic.lemmas.cumulants import hoeffding_moment
from theory.logic.lemmas.numbers import ln_positive
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Var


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
    by_hoeffding(proof, statement, moment_over_cover)


def by_hoeffding(proof: Proof, statement: Statement, over: Moment) -> None:
    know_weight_positive(proof)
    proof.note(budget > 0, "the risk is below 1", by=ln_positive)
    width = radius(1 / delta)
    rate = proof.let(Var("t"), [], 4 * width)
    proof.note(rate > 0, by=proof.last)
    penalty = rate**2 / 8
    proof.have((rate * width - penalty).eq(budget), "algebra", by=proof.note(budget > 0))
    moment = hoeffding_moment.at(f=Lambda(S, loss(phi(i, S))))
    deviation_bound(proof, statement, rate, penalty, "Hoeffding's lemma", moment, over)
