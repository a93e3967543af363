"""Suprema over finite sets, which need no premise of boundedness."""

from theory.logic.axioms import suprema
from theory.logic.axioms.axiom import A, a, b, f, g, x
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.products import PRODUCTS
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Var
from theory.logic.terms.language import (
    Abs,
    BoundedAbove,
    Exists,
    Finite,
    ForAll,
    NonEmpty,
    Range,
    Sum,
    Sup,
    ceil,
)
from theory.logic.terms.sorts import ALPHA

u = Var("u", ALPHA)


@lemma(PRODUCTS, ceil(a) <= b, NonEmpty(Range(a, b)))
def range_nonempty(proof: Proof) -> None:
    proof.note(NonEmpty(Range(a, b)), by=ceil(a))


@lemma(PRODUCTS, Finite(A), BoundedAbove(A, f))
def finite_bounded_above(proof: Proof) -> None:
    total = Sum(x, A, Abs(f(x)))
    with proof.given(u, A(u)):
        proof.calc(f(u)).le(Abs(f(u))).le(total, by=term_below_sum).qed()
    proof.note(BoundedAbove(A, f), by=total)


@lemma(PRODUCTS, Finite(A), NonEmpty(A), Exists(u, Sup(x, A, f(x)).eq(f(u)), within=A))
def maximum_attained(proof: Proof) -> None:
    proof.note(BoundedAbove(A, f), by=finite_bounded_above)
    with proof.obtain(u, proof.meet(law(suprema.finite_maximum)(), "the set is finite")):
        sides = [
            proof.note(Sup(x, A, f(x)) <= f(u), by=sup_least),
            proof.note(f(u) <= Sup(x, A, f(x)), by=sup_upper),
        ]
        proof.note(Sup(x, A, f(x)).eq(f(u)), by=sides)
        proof.note(Exists(u, Sup(x, A, f(x)).eq(f(u)), within=A), by=u)


@lemma(
    PRODUCTS,
    ForAll(x, Abs(f(x)) <= g(x), within=A),
    Finite(A),
    NonEmpty(A),
    Abs(Sup(x, A, f(x))) <= Sum(x, A, g(x)),
)
def maximum_bounded(proof: Proof) -> None:
    with proof.given(x, A(x)):
        proof.note(g(x) >= 0, by=proof.note(Abs(f(x)) <= g(x)))
    with proof.obtain(u, proof.meet(maximum_attained(), "the set is finite")):
        proof.calc(Abs(Sup(x, A, f(x)))).eq(Abs(f(u))).le(g(u)).le(
            Sum(x, A, g(x)), by=term_below_sum
        ).qed()
