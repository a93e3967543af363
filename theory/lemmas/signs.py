"""Rademacher signs are orthonormal and symmetric."""

from theory.axioms import probability
from theory.axioms.axiom import A, i, k, n, x
from theory.axioms.probability import flips, indices, sigma
from theory.lemmas.bounded import STANDARD
from theory.lemmas.linear import expectation_of_constant
from theory.lemmas.probability import two_marginals
from theory.proof import logic
from theory.proof.calc import Proof, lemma
from theory.proof.lemma import law
from theory.terms.core import Lambda, Term, Var
from theory.terms.language import COIN, E, Range, Subset, Sum, Sup, indicator, sign, signs
from theory.terms.sorts import ALPHA, BOOL, REAL, function

one, other = Var("s", BOOL), Var("s'", BOOL)
v = Var("v", function(REAL, ALPHA, REAL), 1)
_correlation = E(sigma, signs(n), sign(sigma(i)) * sign(sigma(k)))


@lemma(STANDARD, Range(1, n, i), Range(1, n, k), _correlation.eq(indicator(k.eq(i))))
def signs_orthonormal(proof: Proof) -> None:
    with proof.given(i.eq(k)):
        with proof.given(sigma):
            proof.note((sign(sigma(i)) * sign(sigma(k))).eq(1), by=proof.note(sigma(i).eq(sigma(k))))
        proof.calc(_correlation).eq(E(sigma, signs(n), 1)).eq(indicator(k.eq(i)), by=expectation_of_constant).qed()
    same = proof.last
    with proof.given(i.ne(k)):
        (
            proof.calc(_correlation)
            .eq(
                E(one, COIN, E(other, COIN, sign(one) * sign(other))),
                by=two_marginals.at(F=Lambda(one, Lambda(other, sign(one) * sign(other))), i=i, k=k),
            )
            .eq(indicator(k.eq(i)), by=probability.fair_coin)
            .qed()
        )
    proof.know(logic.by_cases(same, proof.last))


def _average(signed: Term) -> Term:
    return E(sigma, signs(n), Sup(x, A, Sum(i, indices, signed)))


@lemma(
    STANDARD,
    Subset(indices, Range(1, n)),
    _average(sign(sigma(i)) * (sign(flips(i)) * v(i, x))).eq(_average(sign(sigma(i)) * v(i, x))),
)
def signs_symmetric(proof: Proof) -> None:
    plain = _average(sign(sigma(i)) * v(i, x))
    (
        proof.calc(_average(sign(sigma(i)) * (sign(flips(i)) * v(i, x))))
        .eq(_average(sign(sigma(i).eq(flips(i))) * v(i, x)))
        .eq(plain, by=[law(probability.sign_flip).at(T=plain.operands[1], epsilon=flips)])
        .qed()
    )
