"""Theorem 7 on a whole grid of radii at once, so that the radius may be chosen after training."""

from theory.bounds.extensions import margins
from theory.bounds.extensions.thm4c import thm4c
from theory.bounds.paper import thm7a, thm7b
from theory.bounds.paper.eq8 import H, h
from theory.bounds.paper.events import conclude
from theory.bounds.paper.kernels import B, InKernelBall
from theory.bounds.paper.pairs import n_minus, n_plus
from theory.bounds.paper.setting import CONFIDENT, delta, k, n, result
from theory.bounds.paper.thm7a import IID_SAMPLE, K, S, law
from theory.logic.lemmas.confidence import countable_union_bound, counting, share
from theory.logic.lemmas.exponentials import power_positive
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Block
from theory.logic.terms.core import Lambda, Var, substitute
from theory.logic.terms.language import ForAll, Min, NonEmpty, P, natural
from theory.logic.terms.sorts import REAL, function, sequence_of, set_of

smallest, a = Var("B_0"), Var("a")
balls = Var("H_cal", sequence_of(H.sort), 1)
radius = smallest * a**k
odds = (k + 1) * (k + 2) / delta
GRID = (
    smallest > 0,
    a > 1,
    ForAll(k, NonEmpty(balls(k)), within=counting),
    ForAll(k, InKernelBall(balls(k), K, radius), within=counting),
)
in_a_ball = (h, Lambda(h, counting(k) & balls(k, h)))


@result(
    id="thm7a-uniform",
    title="Theorem 7 for classification, uniformly in the radius",
    setting=IID_SAMPLE,
    abbreviations=thm7a.thm7a.abbreviations,
    hypotheses=(natural(n), *GRID, *CONFIDENT),
    confidence=thm7a.thm7a.confidence,
    for_all=in_a_ball,
    uniform_in=k,
    inequality=substitute(
        margins.with_last_term(thm7a.thm7a, margins.confidence(n, odds)), {B: radius}
    ),
)
def thm7a_uniform(proof: Proof, statement: Statement) -> None:
    over_the_grid(proof, statement, margins.classification)


_for_pairs = substitute(margins.confidence(Min(n_plus, n_minus), odds), thm7b.observed)


@result(
    id="thm7b-uniform",
    title="Theorem 7 for bipartite ranking, uniformly in the radius",
    setting=IID_SAMPLE,
    abbreviations=thm7b.thm7b.abbreviations,
    hypotheses=(natural(n), thm7b.BOTH_LABELS, *GRID, *CONFIDENT),
    confidence=thm7b.thm7b.confidence,
    provided=thm7b.thm7b.provided,
    for_all=in_a_ball,
    uniform_in=k,
    inequality=substitute(margins.with_last_term(thm7b.thm7b, _for_pairs), {B: radius}),
)
def thm7b_uniform(proof: Proof, statement: Statement) -> None:
    over_the_grid(proof, statement, margins.ranking)


def over_the_grid(proof: Proof, statement: Statement, for_one_radius: Statement) -> None:
    """Give each radius a share of the risk."""
    risk = proof.let(Var("delta", sequence_of(REAL), 1), [k], share(delta, k))
    values = {H: balls(k), B: radius, delta: risk(k)}
    without_risk = statement.inequality.operands[1].operands[0]
    proof.let(Var("b", function(REAL, h.sort, REAL), 1), [k, h], without_risk)
    event = substitute(for_one_radius.event, values)
    events = proof.let(Var("E_cal", function(REAL, set_of(S.sort)), 1), [k, S], event)
    with proof.given(k, counting(k)):
        reason = "Theorem 7 for this radius, with Theorem 4c in place of 4b in its proof"
        proof.note(radius > 0, "the radii are positive", by=power_positive)
        proof.show(proof.apply(for_one_radius.theorem, values, reason).claim, reason)
    reason = "the union bound: the shares of the risk add up to it"
    everywhere = ForAll(k, events(k, S), within=counting)
    likely = proof.meet(countable_union_bound(mu=law, A=events), reason)
    proof.show(P(S, law, everywhere) >= 1 - delta, reason)

    provided = [] if statement.provided is None else [statement.provided]
    with proof.given(S, everywhere, *provided, k, h, counting(k) & balls(k, h)):
        left, right = substitute(for_one_radius.inequality, values).operands
        last_term = statement.inequality.operands[1].operands[1]
        same = proof.note(
            right.operands[1].eq(last_term),
            "the share of the risk",
            by=proof.note((1 / risk(k)).eq(odds)),
        )
        chain = proof.calc(left).le(right, "the assumed event")
        chain.eq(statement.inequality.operands[1], "the share of the risk", by=same).qed()
    conclude(proof, statement, likely)
    sharper = ("A sharper form of Theorem 4.", " In its setting we prove what we call Theorem 4c.")
    proof.transcript[:] = [
        Block((), sharper, [*thm4c.abbreviations, *thm4c.proof.transcript]),
        Block((), ("All radii at once.",), list(proof.transcript)),
    ]
