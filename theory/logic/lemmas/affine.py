"""What becomes of a range, a Lipschitz constant and a variance under an affine map."""

from theory.logic.axioms.axiom import a, b, c, f, g, p, t, x
from theory.logic.axioms.probability import mu
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import VARIANCE, Abs, Bounded, E, ForAll, Lipschitz
from theory.logic.terms.sorts import REAL, function

u, v = Var("u", function(REAL, REAL)), Var("v", function(REAL, REAL))
L, M, s = Var("L"), Var("M"), Var("s")

size_from_range = by_arithmetic(
    "a value in a range is bounded", (a <= t) & (t <= b), Abs(t) <= Abs(a) + Abs(b)
)


@lemma(
    STANDARD, Lipschitz(u, L), ForAll(t, v(t).eq(c * u(t) + p)), (Abs(c) * L).eq(M), Lipschitz(v, M)
)
def affine_lipschitz(proof: Proof) -> None:
    proof.know(logic.unfolded(proof.note(Lipschitz(u, L))))
    with proof.given(s, t):
        (
            proof.calc(Abs(v(s) - v(t)))
            .eq(Abs(c) * Abs(u(s) - u(t)), by=[proof.note(v(r).eq(c * u(r) + p)) for r in (s, t)])
            .le(Abs(c) * (L * Abs(s - t)), by=proof.note(Abs(u(s) - u(t)) <= L * Abs(s - t)))
            .eq(M * Abs(s - t), by=proof.note((Abs(c) * L).eq(M)))
            .qed()
        )
    proof.know(logic.folded(Lipschitz(v, M), proof.last))


@lemma(
    STANDARD,
    ForAll(x, g(x).eq(c * f(x) + p)),
    Bounded(f),
    VARIANCE(mu, g).eq(c**2 * VARIANCE(mu, f)),
)
def affine_variance(proof: Proof) -> None:
    def spread(value: Term) -> Term:
        return E(x, mu, (value - E(x, mu, value)) ** 2)

    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        (
            proof.calc(VARIANCE(mu, g))
            .eq(spread(g(x)), by=definition_of(VARIANCE))
            .eq(spread(c * f(x) + p), by=proof.note(ForAll(x, g(x).eq(c * f(x) + p))))
            .eq(c**2 * spread(f(x)), by=linearity)
            .eq(c**2 * VARIANCE(mu, f), by=definition_of(VARIANCE))
            .qed()
        )
