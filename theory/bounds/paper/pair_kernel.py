"""The remark after Theorem 7: scorers of pairs lie in the ball of the pair kernel."""

from theory.bounds.paper.eq8 import H, h, x
from theory.bounds.paper.kernels import B, InKernelBall, theta, value_bounded
from theory.bounds.paper.thm7a import K
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.inequalities import inner_linear, inner_symmetric
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Abs,
    Exists,
    ForAll,
    Image,
    first,
    inner,
    lambdas,
    norm,
    plus,
    scale,
    second,
    sqrt,
)
from theory.logic.terms.sorts import GAMMA, VECTOR, function, pair_of, set_of

u, v, other = Var("u", pair_of(GAMMA, GAMMA)), Var("v", pair_of(GAMMA, GAMMA)), Var("x'", GAMMA)
Phi = Var("Phi", function(GAMMA, VECTOR))
scorer = Lambda(u, h(first(u)) - h(second(u)))
scorers = Image(Lambda(h, scorer), H)
pair_kernel = lambdas(
    [u, v],
    K(first(u), first(v))
    + K(second(u), second(v))
    - K(first(u), second(v))
    - K(second(u), first(v)),
)
features = Lambda(u, plus(Phi(first(u)), scale(-1, Phi(second(u)))))


def scorers_in_ball(proof: Proof) -> None:
    """Establish that K is symmetric, and that the scorers lie in the pair kernel's ball."""
    with proof.obtain(
        Phi, logic.unfolded(proof.note(InKernelBall(H, K, B), "the class lies in a kernel's ball"))
    ):
        proof.say(
            "Let ",
            Phi,
            " be a feature map of ",
            K,
            ", and let ",
            u,
            " and ",
            v,
            " be pairs of inputs.",
        )
        proof.let(Var("G_cal", set_of(scorer.sort)), [], scorers)
        proof.let(Var("K'", pair_kernel.sort), [u, v], pair_kernel(u, v))
        proof.let(Var("Psi", features.sort), [u], features(u))
        with proof.given(x, other):
            swapped = proof.calc(K(x, other)).eq(inner(Phi(x), Phi(other)))
            swapped.eq(inner(Phi(other), Phi(x)), by=inner_symmetric).eq(K(other, x)).qed()
        symmetric = proof.last
        with proof.given(u, v):
            features_of_pairs(proof, symmetric)
        with proof.given(h, H(h), saying=("Let ", H(h), " have the weights ", theta, ".")):
            weights_of_scorer(proof)
        proof.know(
            logic.both(symmetric, proof.note(InKernelBall(scorers, pair_kernel, B), by=features))
        )
    proof.say("So ", InKernelBall(scorers, pair_kernel, B), ".")
    g = Var("g", scorer.sort)
    bounded = ForAll(g, ForAll(u, Abs(g(u)) <= B * sqrt(pair_kernel(u, u))), within=scorers)
    proof.note(bounded, by=value_bounded.at(H_cal=scorers, K=pair_kernel))


def features_of_pairs(proof: Proof, symmetric: Theorem) -> None:
    values = []
    for a in (first(u), second(u)):
        for b in (first(v), second(v)):
            values.append(
                proof.calc(K(a, b)).eq(K(b, a), by=symmetric).eq(inner(Phi(b), Phi(a))).qed()
            )
    (
        proof.calc(pair_kernel(u, v))
        .eq(
            inner(Phi(first(v)), features(u)) - inner(Phi(second(v)), features(u)),
            "linearity",
            by=[values, inner_linear],
        )
        .eq(
            inner(features(u), Phi(first(v))) - inner(features(u), Phi(second(v))),
            "symmetry",
            by=inner_symmetric,
        )
        .eq(inner(features(u), features(v)), "linearity", by=inner_linear)
        .qed()
    )


def weights_of_scorer(proof: Proof) -> None:
    def has_weights(point: Var, value: Term, feature: Term) -> Term:
        return Exists(theta, (norm(theta) <= B) & ForAll(point, value.eq(inner(theta, feature))))

    with proof.obtain(theta, proof.note(has_weights(x, h(x), Phi(x)))):
        with proof.given(u):
            (
                proof.calc(scorer(u))
                .eq(
                    inner(theta, Phi(first(u))) - inner(theta, Phi(second(u))),
                    "the function is linear in the features",
                )
                .eq(inner(theta, features(u)), "linearity", by=inner_linear)
                .qed()
            )
        proof.note(has_weights(u, scorer(u), features(u)), by=theta)
