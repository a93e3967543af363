"""From one function to a finite class, by the union bound."""

from functools import cache

from theory.bounds.derived.building import EARLIER, apply_at_risk, at_risk, built_on
from theory.bounds.extensions import holdout
from theory.bounds.extensions.indexed import EMPIRICAL, RISK, H, empirical, h, loss
from theory.bounds.paper.setting import CONFIDENT, S, delta, law
from theory.bounds.structures.corollary import Substitution
from theory.bounds.structures.steps import as_steps
from theory.logic.lemmas.simultaneous import all_at_once
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Entry
from theory.logic.terms.core import Var
from theory.logic.terms.language import Finite, ForAll, P, lambdas, natural, size

M = Var("M")


@cache
def finite_class(single: Statement) -> Statement:
    """A bound for one loss, at the risk δ/M for each of at most M hypotheses."""
    put = Substitution({holdout.loss: loss(h)})
    risk = delta / M

    def for_one() -> list[Entry]:
        entries = put.rewording.entries(single.proof.transcript)
        return as_steps(entries, "One hypothesis.", " Fix ", H(h), ".")

    def argue(proof: Proof, statement: Statement) -> None:
        proof.note((risk > 0) & (risk < 1))
        with proof.given(h, H(h)):
            apply_at_risk(proof, single, risk, put.values)
            proof.show(
                P(S, law, statement.inequality) >= 1 - risk, f"{EARLIER}, which holds for any risk"
            )
        each = lambdas([h, S], statement.inequality)
        together = proof.meet(all_at_once(A=H, F=each, nu=law, c=risk), "the union bound")
        (
            proof.calc(statement.claim.operands[0])
            .ge(together.claim.operands[1], "the union bound", by=together)
            .ge(1 - delta, "the size of the class")
            .qed()
        )

    each_member = [
        ForAll(h, put(claim), within=H) if holdout.loss in claim.free else claim
        for claim in single.hypotheses
        if claim not in CONFIDENT
    ]
    return built_on(
        for_one,
        single,
        ("The whole class.",),
        argue,
        hypotheses=(*each_member, Finite(H), natural(M), size(H) <= M, *CONFIDENT),
        for_all=(h, H),
        inequality=at_risk(put(single.inequality), risk),
        abbreviations=[EMPIRICAL, RISK],
        parts={"r_hat": empirical},
    )
