"""The supremum of a sum, of a multiple, of a mean, and of nearby functions."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, F, b, c, f, g, x, y
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Number, Var
from theory.logic.terms.language import FALSE, Abs, BoundedAbove, E, Exists, ForAll, NonEmpty, Sup
from theory.logic.terms.sorts import ALPHA

nu, u, M = probability.nu, Var("u", ALPHA), Var("M")


@lemma(STANDARD, NonEmpty(A), Sup(x, A, c).eq(c))
def sup_of_constant(proof: Proof) -> None:
    proof.note(Sup(x, A, c) <= c, by=sup_least)
    with proof.obtain(u, logic.unfolded(proof.note(NonEmpty(A)))):
        proof.note(c <= Sup(x, A, c), by=sup_upper.at(u=u))


@lemma(STANDARD, A(u), ForAll(x, f(x) <= f(u), within=A), Sup(x, A, f(x)).eq(f(u)))
def sup_attained(proof: Proof) -> None:
    proof.note(NonEmpty(A), by=u)
    proof.note(BoundedAbove(A, f), by=f(u))
    sides = [
        proof.note(Sup(x, A, f(x)) <= f(u), by=sup_least),
        proof.note(f(u) <= Sup(x, A, f(x)), by=sup_upper),
    ]
    proof.note(Sup(x, A, f(x)).eq(f(u)), by=sides)


@lemma(
    STANDARD,
    NonEmpty(A),
    BoundedAbove(A, f),
    BoundedAbove(A, g),
    Sup(x, A, f(x) + g(x)) <= Sup(x, A, f(x)) + Sup(x, A, g(x)),
)
def sup_subadditive(proof: Proof) -> None:
    proof.note(
        Sup(x, A, f(x) + g(x)) <= Sup(x, A, f(x)) + Sup(x, A, g(x)), by=[sup_least, sup_upper]
    )


@lemma(
    STANDARD,
    ForAll(x, Abs(f(x) - g(x)) <= b, within=A),
    NonEmpty(A),
    BoundedAbove(A, f),
    BoundedAbove(A, g),
    Abs(Sup(x, A, f(x)) - Sup(x, A, g(x))) <= b,
)
def sups_are_close(proof: Proof) -> None:
    for one, other in ((f, g), (g, f)):
        with proof.given(u, A(u)):
            proof.calc(one(u)).le(other(u) + b).le(Sup(x, A, other(x)) + b, by=sup_upper).qed()
        proof.note(Sup(x, A, one(x)) <= Sup(x, A, other(x)) + b, by=sup_least)


_uniformly_bounded = Exists(M, ForAll(y, ForAll(x, Abs(F(x, y)) <= M, within=A)))


@lemma(
    STANDARD,
    NonEmpty(A),
    _uniformly_bounded,
    Sup(x, A, E(y, nu, F(x, y))) <= E(y, nu, Sup(x, A, F(x, y))),
)
def sup_of_means(proof: Proof) -> None:
    with proof.obtain(M, proof.note(_uniformly_bounded)):
        proof.note(
            Sup(x, A, E(y, nu, F(x, y))) <= E(y, nu, Sup(x, A, F(x, y))), by=[sup_least, sup_upper]
        )


@lemma(STANDARD, NonEmpty(A), c < Sup(x, A, f(x)), Exists(u, c < f(u), within=A))
def sup_approached(proof: Proof) -> None:
    exceeded = Exists(u, c < f(u), within=A)
    with proof.given(~exceeded):
        with proof.given(u, A(u)):
            with proof.given(c < f(u)):
                proof.note(exceeded, by=u)
            proof.note(f(u) <= c, by=[proof.last, proof.note(~exceeded)])
        proof.note(FALSE, by=proof.note(Sup(x, A, f(x)) <= c, by=sup_least))
    proof.note(exceeded, by=proof.last)


_either_way = (Sup(x, A, f(x) + g(x)) + Sup(x, A, f(x) - g(x))) / 2
_gain = _either_way - Sup(x, A, f(x))


@lemma(
    STANDARD,
    ForAll(x, Abs(f(x)) <= M, within=A),
    ForAll(x, (Number(0) <= g(x)) & (g(x) <= 1), within=A),
    NonEmpty(A),
    (Number(0) <= _gain) & (2 * _gain <= 1),
)
def sups_either_way(proof: Proof) -> None:
    with proof.given(u, A(u)):
        below = [
            proof.note(t(u) <= Sup(x, A, t(x)), by=sup_upper.at(u=u))
            for t in (f, Lambda(x, f(x) + g(x)), Lambda(x, f(x) - g(x)))
        ]
        largest = Sup(x, A, f(x))
        proof.note(
            (f(u) <= _either_way) & (f(u) + g(u) <= largest + 1) & (f(u) - g(u) <= largest),
            by=below,
        )
    bounds = (
        largest <= _either_way,
        Sup(x, A, f(x) + g(x)) <= largest + 1,
        Sup(x, A, f(x) - g(x)) <= largest,
    )
    proof.note(
        (Number(0) <= _gain) & (2 * _gain <= 1),
        by=[proof.note(bound, by=sup_least) for bound in bounds],
    )
