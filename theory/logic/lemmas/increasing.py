"""A supremum passes through increasing continuous functions, and is below the log of a sum."""

from collections.abc import Callable

from theory.logic.axioms.axiom import A, c, f, g, k, t, x, y
from theory.logic.axioms.probability import expectation_of_sum, nu
from theory.logic.lemmas.exponentials import exp_ln_order, exp_order, ln_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained, u
from theory.logic.lemmas.moments import jensen_for_mean_exp
from theory.logic.lemmas.norms import F, M
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.products import PRODUCTS
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.hints import Hint
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Abs,
    BoundedAbove,
    E,
    Finite,
    ForAll,
    NonEmpty,
    Sum,
    Sup,
    exp,
    ln,
    sqrt,
)

_best, _some = Sup(x, A, f(x)), Var("v", u.sort)
_FINITE = (BoundedAbove(A, f), NonEmpty(A))


@lemma(
    PRODUCTS,
    ForAll(x, g(x).eq(k * f(x) + c), within=A),
    k > 0,
    BoundedAbove(A, g),
    NonEmpty(A),
    Sup(x, A, g(x)).eq(k * _best + c) & BoundedAbove(A, f),
)
def sup_of_affine(proof: Proof) -> None:
    whole = Sup(x, A, g(x))
    with proof.given(u, A(u)):
        proof.note(f(u) <= (whole - c) / k, by=[proof.note(g(u) <= whole, by=sup_upper)])
    proof.note(BoundedAbove(A, f), by=(whole - c) / k)
    with proof.given(u, A(u)):
        proof.note(g(u) <= k * _best + c, by=[proof.note(f(u) <= _best, by=sup_upper)])
    bounds = [
        proof.note(claim, by=sup_least)
        for claim in (_best <= (whole - c) / k, whole <= k * _best + c)
    ]
    proof.note(whole.eq(k * _best + c), by=bounds)


def _through(
    proof: Proof,
    curve: Callable[[Term], Term],
    inverse: Callable[[Term], Term],
    order: Callable[[Term, Term], Hint],
    inversion: Callable[[Term, Term], Hint],
) -> None:
    """`order` compares the curve at two points, and `inversion` one value with a number."""
    whole = Sup(x, A, curve(f(x)))
    with proof.given(u, A(u)):
        proof.note(
            curve(f(u)) <= curve(_best),
            by=[proof.note(f(u) <= _best, by=sup_upper), order(f(u), _best)],
        )
    proof.note(BoundedAbove(A, Lambda(x, curve(f(x)))), by=curve(_best))
    above = proof.note(whole <= curve(_best), by=sup_least)
    with proof.given(u, A(u)):
        proof.note(
            f(u) <= inverse(whole),
            by=[proof.note(curve(f(u)) <= whole, by=sup_upper), inversion(f(u), whole)],
        )
    below = proof.note(_best <= inverse(whole), by=sup_least)
    with proof.obtain(_some, logic.unfolded(proof.note(NonEmpty(A)))):
        signs = [
            proof.note(claim, by=sup_upper)
            for claim in (f(_some) <= _best, curve(f(_some)) <= whole)
        ]
        proof.note(whole.eq(curve(_best)), by=[above, below, signs, inversion(_best, whole)])


@lemma(PRODUCTS, *_FINITE, Sup(x, A, exp(f(x))).eq(exp(_best)))
def sup_of_exp(proof: Proof) -> None:
    _through(proof, exp, ln, lambda a, b: exp_order(a=a, b=b), lambda a, b: exp_ln_order(a=a, b=b))


@lemma(PRODUCTS, *_FINITE, Sup(x, A, -exp(-f(x))).eq(-exp(-_best)))
def inf_of_exp(proof: Proof) -> None:
    def inversion(a: Term, b: Term) -> Hint:
        # The supremum is negative, since it is at most the curve's value at the best point.
        return [exp_ln_order(a=-a, b=-b), proof.note(b <= -exp(-_best))]

    _through(
        proof, lambda a: -exp(-a), lambda b: -ln(-b), lambda a, b: exp_order(a=-a, b=-b), inversion
    )


@lemma(PRODUCTS, ForAll(x, f(x) > 0, within=A), *_FINITE, Sup(x, A, ln(f(x))).eq(ln(_best)))
def sup_of_ln(proof: Proof) -> None:
    _through(proof, ln, exp, lambda a, b: ln_order(a=a, b=b), lambda a, b: exp_ln_order(a=b, b=a))


@lemma(PRODUCTS, ForAll(x, f(x) >= 0, within=A), *_FINITE, Sup(x, A, sqrt(f(x))).eq(sqrt(_best)))
def sup_of_sqrt(proof: Proof) -> None:
    _through(proof, sqrt, lambda b: b**2, lambda *_: (), lambda *_: ())


_moments = Sum(x, A, E(y, nu, exp(t * F(y, x))))
_largest = Sup(x, A, F(y, x))


@lemma(
    EVERYTHING,
    ForAll(x, ForAll(y, Abs(F(y, x)) <= M(x)), within=A),
    t > 0,
    Finite(A),
    NonEmpty(A),
    E(y, nu, _largest) <= ln(_moments) / t,
)
def soft_maximum(proof: Proof) -> None:
    with proof.given(y), proof.obtain(u, proof.meet(maximum_attained(f=F(y)), "the set is finite")):
        attained = proof.calc(exp(t * _largest)).eq(
            exp(t * F(y, u)), by=proof.note(_largest.eq(F(y, u)))
        )
        attained.le(Sum(x, A, exp(t * F(y, x))), by=term_below_sum).qed()
    raised = (
        proof.calc(exp(t * E(y, nu, _largest)))
        .eq(exp(E(y, nu, t * _largest)), by=linearity)
        .le(E(y, nu, exp(t * _largest)), by=jensen_for_mean_exp)
        .le(E(y, nu, Sum(x, A, exp(t * F(y, x)))))
        .eq(_moments, by=expectation_of_sum)
        .qed()
    )
    proof.note(
        E(y, nu, _largest) <= ln(_moments) / t,
        by=[raised, exp_ln_order(a=t * E(y, nu, _largest), b=_moments)],
    )
