"""Hölder's inequality, from the convexity of exp."""

from theory.logic.axioms import basics
from theory.logic.axioms.axiom import A, f, g, x
from theory.logic.lemmas.exponentials import ln_of_quotient, power_positive, real_power
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import h
from theory.logic.lemmas.numbers import a, b, exp_above_tangents, exp_of_ln, exp_of_sum
from theory.logic.lemmas.order import sum_nonnegative, sum_of_zeros
from theory.logic.lemmas.products import PRODUCTS
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import Finite, ForAll, Sum, exp, ln

s, t, F, G = (Var(name) for name in "stFG")
_shares = (s > 0) & (t > 0) & (s + t).eq(1)
power_of_zero = law(basics.power_of_zero)


def _mean(one: Term, other: Term) -> Term:
    return one**s * other**t


@lemma(PRODUCTS, _shares, exp(s * a + t * b) <= s * exp(a) + t * exp(b))
def exp_convex(proof: Proof) -> None:
    m = s * a + t * b
    tangents = proof.calc(exp(m)).eq(s * (exp(m) * (1 + a - m)) + t * (exp(m) * (1 + b - m)))
    tangents.le(s * exp(a) + t * exp(b), by=exp_above_tangents).qed()


@lemma(PRODUCTS, a > 0, b > 0, _mean(a, b).eq(exp(s * ln(a) + t * ln(b))))
def _by_logarithms(proof: Proof) -> None:
    chain = proof.calc(_mean(a, b)).eq(exp(s * ln(a)) * exp(t * ln(b)), by=real_power)
    chain.eq(exp(s * ln(a) + t * ln(b)), by=exp_of_sum).qed()


_scaled = _mean(F, G) * (s * (a / F) + t * (b / G))


@lemma(PRODUCTS, _shares, a >= 0, b >= 0, F > 0, G > 0, _mean(a, b) <= _scaled)
def young(proof: Proof) -> None:
    whole, part = s * ln(F) + t * ln(G), s * ln(a / F) + t * ln(b / G)
    scale = proof.note(_mean(F, G) > 0, by=power_positive)
    with proof.given((a > 0) & (b > 0)):
        (
            proof.calc(_mean(a, b))
            .eq(exp(s * ln(a) + t * ln(b)), by=_by_logarithms)
            .eq(exp(whole + part), by=[ln_of_quotient(b=F), ln_of_quotient(a=b, b=G)])
            .eq(exp(whole) * exp(part), by=exp_of_sum)
            .le(exp(whole) * (s * exp(ln(a / F)) + t * exp(ln(b / G))), by=exp_convex)
            .eq(_scaled, by=[_by_logarithms, exp_of_ln])
            .qed()
        )
    positive = proof.last
    with proof.given(~((a > 0) & (b > 0))):
        zero = proof.calc(_mean(a, b)).eq(0, by=[power_of_zero(b=s), power_of_zero(a=b, b=t)])
        zero.le(_scaled, by=[scale, proof.note(s * (a / F) + t * (b / G) >= 0)]).qed()
    proof.know(logic.by_cases(positive, proof.last))


_dominated = (f(x) >= 0) & (g(x) >= 0) & (h(x) <= _mean(f(x), g(x)))
_F, _G = Sum(x, A, f(x)), Sum(x, A, g(x))


@lemma(
    PRODUCTS, ForAll(x, _dominated, within=A), _shares, Finite(A), Sum(x, A, h(x)) <= _mean(_F, _G)
)
def holder(proof: Proof) -> None:
    proof.note((_F >= 0) & (_G >= 0), by=sum_nonnegative)
    with proof.given((_F > 0) & (_G > 0)):
        (
            proof.calc(Sum(x, A, h(x)))
            .le(Sum(x, A, _mean(f(x), g(x))))
            .le(Sum(x, A, _mean(_F, _G) * (s * (f(x) / _F) + t * (g(x) / _G))), by=young)
            .eq(_mean(_F, _G) * (s * (_F / _F) + t * (_G / _G)), by=linearity)
            .eq(_mean(_F, _G))
            .qed()
        )
    positive = proof.last
    with proof.given(~((_F > 0) & (_G > 0))):
        with proof.given(x, A(x)):
            small = [
                proof.note(term(x) <= whole, by=term_below_sum)
                for term, whole in ((f, _F), (g, _G))
            ]
            zero = proof.note(
                _mean(f(x), g(x)).eq(0),
                by=[small, power_of_zero(a=f(x), b=s), power_of_zero(a=g(x), b=t)],
            )
            proof.note(h(x) <= 0, by=[zero, proof.note(_dominated)])
        chain = proof.calc(Sum(x, A, h(x))).le(Sum(x, A, 0)).eq(0, by=sum_of_zeros)
        chain.eq(_mean(_F, _G), by=[power_of_zero(a=_F, b=s), power_of_zero(a=_G, b=t)]).qed()
    proof.know(logic.by_cases(positive, proof.last))
