"""Rademacher signs are orthonormal and symmetric, and one term matters little to their best fit."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, i, k, n, x
from theory.logic.axioms.probability import flips, indices, sigma
from theory.logic.lemmas.bounded import STANDARD, note_size_bound
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.probability import fubini_coordinate, two_marginals
from theory.logic.lemmas.sums import sums_differ_in_one_term
from theory.logic.lemmas.suprema import sups_either_way
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    COIN,
    FALSE,
    TRUE,
    Abs,
    E,
    ForAll,
    If,
    NonEmpty,
    Range,
    Subset,
    Sum,
    Sup,
    indicator,
    sign,
    signs,
)
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, function

one, other = Var("s", BOOL), Var("s'", BOOL)
v = Var("v", function(REAL, ALPHA, REAL), 1)
_correlation = E(sigma, signs(n), sign(sigma(i)) * sign(sigma(k)))


@lemma(STANDARD, Range(1, n, i), Range(1, n, k), _correlation.eq(indicator(k.eq(i))))
def signs_orthonormal(proof: Proof) -> None:
    with proof.given(i.eq(k)):
        with proof.given(sigma):
            proof.note(
                (sign(sigma(i)) * sign(sigma(k))).eq(1), by=proof.note(sigma(i).eq(sigma(k)))
            )
        proof.calc(_correlation).eq(E(sigma, signs(n), 1)).eq(
            indicator(k.eq(i)), by=expectation_of_constant
        ).qed()
    same = proof.last
    with proof.given(i.ne(k)):
        (
            proof.calc(_correlation)
            .eq(
                E(one, COIN, E(other, COIN, sign(one) * sign(other))),
                by=two_marginals.at(
                    F=Lambda(one, Lambda(other, sign(one) * sign(other))), i=i, k=k
                ),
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


changed = Var("v'", v.sort, 1)


def _total(values: Term, own_sign: Term) -> Term:
    """The signed sum, with the i-th sign replaced."""
    return Sum(k, indices, sign(If(k.eq(i), own_sign, sigma(k))) * values(k, x))


def _fit(values: Term) -> Term:
    return E(sigma, signs(n), Sup(x, A, Sum(k, indices, sign(sigma(k)) * values(k, x))))


def _in_unit_range(values: Term) -> Term:
    return ForAll(x, ForAll(k, (Number(0) <= values(k, x)) & (values(k, x) <= 1)), within=A)


def _rest(values: Term) -> Term:
    return Sum(k, indices, indicator(k.ne(i)) * sign(sigma(k)) * values(k, x))


_PLACED = (Subset(indices, Range(1, n)), indices(i), NonEmpty(A))
_gain = _fit(v) - E(sigma, signs(n), Sup(x, A, _rest(v)))


@lemma(STANDARD, *_PLACED, _in_unit_range(v), (Number(0) <= _gain) & (2 * _gain <= 1))
def gain_from_one_term(proof: Proof) -> None:
    rest, own = _rest(v), v(i, x)
    with proof.given(sigma, x, one):
        apart = proof.note(
            (_total(v, one) - rest).eq(_total(v, one).operands[1](i) - rest.operands[1](i)),
            by=sums_differ_in_one_term.at(u=i),
        )
        proof.note(_total(v, one).eq(rest + sign(one) * own), by=apart)
    split = proof.last
    without = Sup(x, A, rest)
    either_way = (Sup(x, A, rest + own) + Sup(x, A, rest - own)) / 2
    averaged = (
        proof.calc(_fit(v))
        .eq(
            E(sigma, signs(n), E(one, COIN, Sup(x, A, _total(v, one)))),
            by=fubini_coordinate.at(p=i),
        )
        .eq(E(sigma, signs(n), E(one, COIN, Sup(x, A, rest + sign(one) * own))), by=split)
        .eq(
            E(
                sigma,
                signs(n),
                (Sup(x, A, rest + sign(TRUE) * own) + Sup(x, A, rest + sign(FALSE) * own)) / 2,
            ),
            by=probability.fair_coin,
        )
        .eq(E(sigma, signs(n), either_way))
        .qed()
    )
    with proof.given(sigma):
        with proof.given(x, A(x)):
            limit = note_size_bound(proof, rest, x).claim.operands[1]
        gain = proof.meet(
            sups_either_way(f=Lambda(x, rest), g=v(i), M=limit), "the other terms are bounded"
        )
        proof.note((without <= either_way) & (either_way <= without + Number(1) / 2), by=gain)
    low = proof.note(E(sigma, signs(n), without) <= E(sigma, signs(n), either_way))
    high = proof.note(E(sigma, signs(n), either_way) <= E(sigma, signs(n), without + Number(1) / 2))
    proof.note((Number(0) <= _gain) & (2 * _gain <= 1), by=[averaged, low, high, linearity])


@lemma(
    STANDARD,
    *_PLACED,
    _in_unit_range(v),
    _in_unit_range(changed),
    ForAll(k, k.ne(i).implies(ForAll(x, v(k, x).eq(changed(k, x))))),
    2 * Abs(_fit(v) - _fit(changed)) <= 1,
)
def one_sign_moves_half(proof: Proof) -> None:
    gains = [
        proof.meet(gain_from_one_term(v=values), "the values lie in [0, 1]")
        for values in (v, changed)
    ]
    with proof.given(sigma, x, k):
        elsewhere = proof.note(k.ne(i).implies(v(k, x).eq(changed(k, x))))
        proof.note(_rest(v).operands[1](k).eq(_rest(changed).operands[1](k)), by=elsewhere)
    before, after = (E(sigma, signs(n), Sup(x, A, _rest(values))) for values in (v, changed))
    proof.note(
        2 * Abs(_fit(v) - _fit(changed)) <= 1,
        by=[gains, proof.note(before.eq(after), by=proof.last)],
    )
