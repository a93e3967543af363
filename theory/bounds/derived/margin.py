"""From a Lipschitz loss to the rate of misclassification, by the ramp loss at a margin ρ."""

from functools import cache

from theory.bounds.derived import uniform
from theory.bounds.derived.building import EARLIER, built_on
from theory.bounds.extensions.holdout import z
from theory.bounds.extensions.indexed import risks
from theory.bounds.paper.eq8 import ramp
from theory.bounds.paper.events import conclude, event_of, for_member
from theory.bounds.paper.kernels import H, h
from theory.bounds.paper.setting import S, delta
from theory.bounds.paper.thm6 import L
from theory.bounds.structures.corollary import summands
from theory.bounds.structures.simplifying import monomial, quotient
from theory.logic.axioms.axiom import t
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Block, Entry, Remark
from theory.logic.terms.core import Lambda, Var, substitute
from theory.logic.terms.language import ForAll, Lipschitz, indicator, lambdas
from theory.logic.terms.sorts import BETA, REAL, function

rho, y = Var("rho"), Var("y", function(BETA, REAL))
_ramp_loss = lambdas([t, z], ramp(y(z) * t / rho))
_label = y(z).eq(1) | y(z).eq(-1)
_EMPIRICAL, _RAMP_RISK = risks(h, Lambda(z, _ramp_loss(h(z), z)))
_ERRORS, _RISK = risks(h, Lambda(z, indicator(y(z) * h(z) <= 0)))


@cache
def at_a_margin(bound: Statement) -> Statement:
    values = {uniform.loss: _ramp_loss, L: 1 / rho}
    _, complexity, confidence = summands(substitute(bound.inequality.operands[1], values))
    factor, root = complexity.operands
    limit = _EMPIRICAL.meaning + quotient(*monomial(factor)) * root + confidence

    def argue(proof: Proof, statement: Statement) -> None:
        with proof.given(z):
            proof.note(Lipschitz(Lambda(t, _ramp_loss(t, z)), 1 / rho), by=proof.note(_label))
        likely = proof.apply(bound.theorem, values, EARLIER)
        saying = (
            "From here on the risks are those of the theorem. ",
            *("The ramp loss ", _ramp_loss(t, z), " lies in [0, 1] and is ", 1 / rho),
            *("-Lipschitz in ", t, ", so its bound holds with probability at least ", 1 - delta),
            *(". Suppose that it holds, and let ", H(h), "."),
        )
        with proof.given(S, event_of(likely), h, H(h), saying=saying):
            for_ramp = for_member(proof, event_of(likely), h)
            (
                proof.calc(_RISK.meaning)
                .le(_RAMP_RISK.meaning, "the ramp lies above the 0-1 loss", by=for_ramp)
                .le(limit, "the assumed bound", by=for_ramp)
                .qed()
            )
        conclude(proof, statement, likely)

    def earlier() -> list[Entry]:
        first = (
            *("We first treat any loss ", uniform.loss(t, z), " with values in [0, 1] that is "),
            *(L, "-Lipschitz in ", t, "."),
        )
        general = Block((), ("Any loss.",), [*bound.abbreviations, *bound.proof.transcript])
        return [Remark(first), general]

    kept = [claim for claim in bound.hypotheses if claim.free.isdisjoint(values)]
    return built_on(
        earlier,
        bound,
        ("The ramp loss.",),
        argue,
        setting=(
            *bound.setting[: -len(uniform.ABOUT_THE_LOSS)],
            " Let ",
            y(z),
            " be the label of an example ",
            z,
            ".",
        ),
        hypotheses=(*kept[:-1], ForAll(z, _label), rho > 0, kept[-1]),
        inequality=_RISK.meaning <= limit,
        abbreviations=[_EMPIRICAL, _RISK],
        parts={"r_hat": _EMPIRICAL.meaning},
    )
