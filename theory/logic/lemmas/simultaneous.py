"""Finitely many likely events hold together."""

from theory.logic.axioms.axiom import A, c, x, y
from theory.logic.axioms.probability import nu
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.probability import complement
from theory.logic.lemmas.unions import F, some_fails, union_over_set
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda
from theory.logic.terms.language import Exists, Finite, ForAll, P, Sum, size

_all = ForAll(x, F(x, y), within=A)


@lemma(
    STANDARD,
    ForAll(x, P(y, nu, F(x, y)) >= 1 - c, within=A),
    Finite(A),
    P(y, nu, _all) >= 1 - size(A) * c,
)
def all_at_once(proof: Proof) -> None:
    with proof.given(x, A(x)):
        sides = [complement(mu=nu, A=F(x)), proof.note(P(y, nu, F(x, y)) >= 1 - c)]
        proof.note(P(y, nu, ~F(x, y)) <= c, by=sides)
    with proof.given(y, ~_all):
        proof.meet(some_fails(p=Lambda(x, F(x, y))), "one of them fails")
    fails = (
        proof.calc(P(y, nu, ~_all))
        .le(P(y, nu, Exists(x, ~F(x, y), within=A)), by=proof.last)
        .le(Sum(x, A, P(y, nu, ~F(x, y))), by=union_over_set)
        .le(Sum(x, A, c))
        .eq(size(A) * c, by=linearity)
        .qed()
    )
    proof.note(P(y, nu, _all) >= 1 - size(A) * c, by=[fails, complement(mu=nu, A=Lambda(y, _all))])
