"""Theorem 4 for the losses of a class of predictors, once the class bounds their complexity."""

from collections.abc import Callable, Sequence

from theory.bounds.extensions import holdout
from theory.bounds.extensions.holdout import z
from theory.bounds.extensions.indexed import risks
from theory.bounds.paper.complexity import Q, average_fit, fractional, mean_fractional, sigma
from theory.bounds.paper.eq2 import cauchy_schwarz_over_cover, know_weight_positive
from theory.bounds.paper.events import conclude, event_of, for_member
from theory.bounds.paper.kernels import H, h
from theory.bounds.paper.setting import (
    CONFIDENT,
    COVER,
    INDEPENDENT_COVER,
    SAMPLE,
    C,
    N,
    S,
    Z,
    chi,
    classes,
    delta,
    i,
    j,
    kappa,
    law,
    mapped,
    result,
    w,
    with_confidence,
)
from theory.bounds.paper.thm4 import by_definition, radius, thm4a
from theory.bounds.paper.thm6 import L, unfolded
from theory.logic.axioms.axiom import t
from theory.logic.axioms.probability import contraction
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.order import in_image, sup_over_image
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.calc import Chain, Proof, lemma
from theory.logic.proof.lemma import law as axiom
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    E,
    ForAll,
    Image,
    Lipschitz,
    NonEmpty,
    Sum,
    Sup,
    lambdas,
    sign,
    signs,
    size,
    sqrt,
)
from theory.logic.terms.sorts import BETA, REAL, function

loss = Var(holdout.loss.name, function(REAL, BETA, REAL))  # Of a prediction, on an example.
own_loss = Lambda(z, loss(h(z), z))
EMPIRICAL, RISK = risks(h, own_loss)
LIPSCHITZ = (ForAll(z, Lipschitz(Lambda(t, loss(t, z)), L)), L > 0)
# The Rademacher average of the losses on the class j of the cover.
loss_fit = E(sigma, signs(N), Sup(h, H, Sum(i, C(j), sign(sigma(i)) * own_loss(Z(i)))))

ABOUT_THE_LOSS = (
    " Let ",
    loss(t, z),
    " be the loss of the prediction ",
    t,
    " on an example ",
    z,
    ".",
)
_losses = Image(Lambda(h, own_loss), H)


def uniform_bound(
    complexity: Term, hypotheses: Sequence[Term], setting: Gloss = ()
) -> Callable[[Callable[[Proof, Term], object]], Statement]:
    """State the bound with this complexity term.

    The decorated function shows for any examples z that the losses' complexity is at most that.
    """

    def declare(bound_complexity: Callable[[Proof, Term], object]) -> Statement:
        @result(
            id=bound_complexity.__name__,
            title="A uniform bound",
            setting=(*SAMPLE, *setting, *ABOUT_THE_LOSS),
            abbreviations=[EMPIRICAL, RISK],
            hypotheses=(
                *INDEPENDENT_COVER,
                ForAll(t, ForAll(z, unit_interval(loss(t, z)))),
                NonEmpty(H),
                *hypotheses,
                *CONFIDENT,
            ),
            confidence=with_confidence,
            for_all=(h, H),
            inequality=RISK.meaning <= EMPIRICAL.meaning + complexity + radius(1 / delta),
            parts={"r_hat": EMPIRICAL.meaning},
        )
        def bound(proof: Proof, statement: Statement) -> None:
            know_weight_positive(proof)
            proof.let(Var("Q_cal", Q.sort), [], _losses)
            proof.say("Let ", Z, " be any sequence of examples.")
            with proof.given(Z):
                bound_complexity(proof, complexity)
            _by_theorem_4(proof, statement, complexity)

        return bound

    return declare


def _by_theorem_4(proof: Proof, statement: Statement, complexity: Term) -> None:
    everywhere = proof.last
    on_sample = Lambda(Z, unfolded(loss_fit))(mapped(S))
    mean = (
        proof.calc(mean_fractional(_losses))
        .eq(E(S, law, fractional(_losses, mapped(S))), by=by_definition)
        .eq(E(S, law, unfolded(average_fit(_losses, mapped(S), C(j)))), by=by_definition)
        .eq(E(S, law, on_sample), by=sup_over_image)
        .le(E(S, law, complexity), by=rules.generalize(S, rules.specialize(everywhere, mapped(S))))
        .eq(complexity, by=expectation_of_constant)
        .qed()
    )
    proof.show(mean.claim, "the bound above holds on every sample")
    likely = proof.apply(thm4a.theorem, {Q: _losses}, "Theorem 4a")
    saying = (
        *("By Theorem 4a, the first inequality below holds with probability at least ", 1 - delta),
        *(" for all ", H(h), " at once."),
    )
    with proof.given(S, event_of(likely), h, H(h), saying=saying):
        proof.note(_losses(own_loss), by=in_image.at(u=h))
        deviation = for_member(proof, event_of(likely), own_loss)
        (
            proof.calc(RISK.meaning)
            .le(EMPIRICAL.meaning + deviation.claim.operands[1], "Theorem 4a", by=deviation)
            .le(statement.inequality.operands[1], "the bound on the complexity", by=mean)
            .qed()
        )
    conclude(proof, statement, likely)


def contracted(proof: Proof) -> Chain:
    """A chain from the complexity of the losses to L times that of the predictors."""
    contract = axiom(contraction).at(
        u=lambdas([i, t], loss(t, Z(i))), v=lambdas([i, h], h(Z(i))), L=L
    )
    return proof.calc(unfolded(loss_fit)).le(
        unfolded(L * average_fit(H, Z, C(j), h)), "the contraction lemma", by=contract
    )


def over_the_cover(chain: Chain, rate: Term, complexity: Term) -> Theorem:
    """Finish a chain that has reached the weighted sum of rate·√|Cⱼ|."""
    proof = chain.proof
    roots = Sum(j, classes, w(j) * sqrt(size(C(j))))
    weighted = cauchy_schwarz_for_counts(C=C, w=w, N=N, kappa=kappa, chi=chi)
    return (
        chain.eq(2 * rate / N * roots, "linearity", by=linearity)
        .le(
            2 * rate / N * sqrt(chi * N),
            "Cauchy-Schwarz, and the cover is exact",
            by=proof.meet(weighted, "the cover"),
        )
        .eq(complexity, "algebra")
        .qed()
    )


@lemma(STANDARD, *COVER, Sum(j, classes, w(j) * sqrt(size(C(j)))) <= sqrt(chi * N))
def cauchy_schwarz_for_counts(proof: Proof) -> None:
    cauchy_schwarz_over_cover(proof, Lambda(i, 1))
    roots, limit = proof.last.claim.operands
    proof.calc(roots).le(limit).eq(sqrt(chi * N), by=size_of_range).qed()
