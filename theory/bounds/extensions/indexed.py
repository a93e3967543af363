"""A loss ℓ(h, z) of a hypothesis h from any set, with its risk and its empirical risk."""

from theory.bounds.extensions import holdout
from theory.bounds.paper.setting import S, law
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.terms.core import Term, Var, substitute
from theory.logic.terms.language import E
from theory.logic.terms.sorts import BETA, GAMMA, REAL, function, set_of

h, H = Var("h", GAMMA), Var("H_cal", set_of(GAMMA))
loss = Var(holdout.loss.name, function(GAMMA, BETA, REAL))


def risks(member: Var, own_loss: Term) -> tuple[Abbreviation, Abbreviation]:
    """r̂(member) and r(member), where the member has this loss on an example."""
    mean = substitute(holdout.empirical, {holdout.loss: own_loss})
    sort = function(member.sort, REAL)
    return (
        Abbreviation(Var(holdout.r_hat.name, sort), (member,), mean),
        Abbreviation(Var(holdout.r.name, sort), (member,), E(S, law, mean)),
    )


EMPIRICAL, RISK = risks(h, loss(h))
empirical, risk = EMPIRICAL.meaning, RISK.meaning
