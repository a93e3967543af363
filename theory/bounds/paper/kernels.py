"""The ball of a kernel's Hilbert space, which replaces the paper's class (erratum E6)."""

from contextlib import AbstractContextManager

from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.inequalities import cauchy_schwarz, norm_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Var
from theory.logic.terms.language import Abs, Exists, ForAll, define, inner, norm, sqrt
from theory.logic.terms.sorts import BETA, REAL, VECTOR, function, set_of

x, other = Var("x", BETA), Var("x'", BETA)
K, B = Var("K", function(BETA, BETA, REAL)), Var("B")
h = Var("h", function(BETA, REAL))
H = Var("H_cal", set_of(h.sort))
Phi, theta = Var("Phi", function(BETA, VECTOR)), Var("theta", VECTOR)

is_feature_map = ForAll(x, ForAll(other, K(x, other).eq(inner(Phi(x), Phi(other)))))
has_weights = Exists(theta, (norm(theta) <= B) & ForAll(x, h(x).eq(inner(theta, Phi(x)))))

# The kernels with a feature map are the positive semidefinite ones, and the functions with such
# weights are those of RKHS norm at most B (Moore-Aronszajn).
InKernelBall = define(
    "in_kernel_ball", [H, K, B], Exists(Phi, is_feature_map & ForAll(h, has_weights, within=H))
)


def with_features(proof: Proof) -> AbstractContextManager[Theorem]:
    """A block in which Φ is a feature map of K."""
    return proof.obtain(
        Phi, logic.unfolded(proof.note(InKernelBall(H, K, B), "the class lies in a kernel's ball"))
    )


def with_weights(proof: Proof) -> AbstractContextManager[Theorem]:
    """A block, within that one, in which θ represents h."""
    return proof.obtain(theta, proof.note(has_weights, "the class lies in a kernel's ball"))


@lemma(STANDARD, InKernelBall(H, K, B), H(h), Abs(h(x)) <= B * sqrt(K(x, x)))
def value_bounded(proof: Proof) -> None:
    with with_features(proof), with_weights(proof):
        (
            proof.calc(Abs(h(x)))
            .eq(Abs(inner(theta, Phi(x))))
            .le(B * norm(Phi(x)), by=[cauchy_schwarz, norm_nonnegative])
            .eq(B * sqrt(inner(Phi(x), Phi(x))), by=definition_of(norm))
            .eq(B * sqrt(K(x, x)))
            .qed()
        )
