"""Bernstein's bound for a held-out sample with any cover."""

from theory.bounds.extensions.holdout import EMPIRICAL, HYPOTHESES, RISK, empirical, loss, risk
from theory.bounds.extensions.moments import budget, deviation_bound
from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import (
    SAMPLE,
    N,
    S,
    chi,
    delta,
    examples,
    i,
    law,
    phi,
    result,
    with_confidence,
)
from theory.logic.lemmas.cumulants import V, bernstein_cumulant, bernstein_moment
from theory.logic.lemmas.numbers import ln_positive
from theory.logic.proof.calc import Proof, by_arithmetic
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import VARIANCE, ForAll, ln, sqrt

_loss = Lambda(S, loss(phi(i, S)))
_root = sqrt(2 * V * chi * ln(1 / delta) / N)
_linear = chi * ln(1 / delta) / (3 * N)
_s, _c, _u = Var("s"), Var("c"), Var("u")


def _rate(root: Term) -> Term:
    return 3 * root / (3 * V + root)


def _exponent(root: Term, linear: Term) -> Term:
    return _rate(root) * (root + linear) - bernstein_cumulant(_rate(root), V)


_best_rate = by_arithmetic(
    "Bernstein's rate",
    V > 0,
    (_s > 0) & (_s**2).eq(2 * V * _u) & (3 * _c).eq(_u),
    ((_rate(_s) > 0) & (_rate(_s) < 3)) & _exponent(_s, _c).eq(_u),
)


@result(
    id="holdout-bernstein",
    title="Bernstein's bound for a fixed loss",
    setting=SAMPLE,
    abbreviations=[EMPIRICAL, RISK],
    hypotheses=(
        *HYPOTHESES[:-1],
        ForAll(i, VARIANCE(law, _loss) <= V, within=examples),
        V > 0,
        HYPOTHESES[-1],
    ),
    confidence=with_confidence,
    inequality=risk <= empirical + _root + _linear,
)
def holdout_bernstein(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    proof.note(ln(1 / delta) > 0, "the risk is below 1", by=ln_positive)
    root = proof.let(_s, [], _root)
    rate = proof.let(Var("t"), [], _rate(root))
    best = proof.meet(_best_rate(s=root, c=_linear, u=budget), "the square of the root")
    proof.have(rate < 3, "the variance is positive", by=best)
    proof.have(_exponent(root, _linear).eq(budget), "algebra", by=best)
    deviation_bound(
        proof,
        statement,
        rate,
        bernstein_cumulant(rate, V),
        "Bernstein's bound on the exponential moment",
        bernstein_moment.at(f=_loss),
    )
