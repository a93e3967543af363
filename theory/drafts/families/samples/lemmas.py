"""Symmetrization for an i.i.d. sample, link by link, with or without an absolute value."""

from collections.abc import Callable
from typing import NamedTuple

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, f, i, n, x, y
from theory.logic.axioms.probability import exchanged, sigma
from theory.logic.lemmas.bounded import STANDARD, M
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.probability import fubini, marginal
from theory.logic.lemmas.suprema import sup_of_means, sup_subadditive
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import Lemma, law
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Abs,
    Bounded,
    E,
    ForAll,
    NonEmpty,
    Range,
    Sum,
    Sup,
    iid,
    sign,
    signs,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, sequence_of

mu, nu = probability.mu, probability.nu
g = Var("g", function(ALPHA, BETA, REAL))
S, ghost = Var("S", sequence_of(BETA), 1), Var("S'", sequence_of(BETA), 1)
_examples, _sampling = Range(1, n), iid(n, nu)
_SETTING = (ForAll(y, ForAll(x, Abs(g(x, y)) <= M, within=A)), NonEmpty(A))


@lemma(STANDARD, Bounded(f), Abs(E(x, mu, f(x))) <= E(x, mu, Abs(f(x))))
def size_of_mean(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(Bounded(f)))):
        above = proof.note(E(x, mu, f(x)) <= E(x, mu, Abs(f(x))))
        negated = proof.calc(-E(x, mu, f(x))).eq(E(x, mu, -f(x)), by=linearity)
        below = negated.le(E(x, mu, Abs(f(x)))).qed()
        proof.note(Abs(E(x, mu, f(x))) <= E(x, mu, Abs(f(x))), by=[above, below])


def _gap(sample: Term = S, other: Term = ghost) -> Term:
    return g(x, sample(i)) - g(x, other(i))


def _over_both(body: Term) -> Term:
    return E(S, _sampling, E(ghost, _sampling, body))


def _over_signs(body: Term) -> Term:
    return E(sigma, signs(n), body)


class Links(NamedTuple):
    """From the largest deviation of a sum from its mean to twice the Rademacher average."""

    ghost_sample: Lemma
    random_swaps: Lemma
    two_halves: Lemma
    negation: Lemma


def _links(outer: Callable[[Term], Term]) -> Links:
    def total(term: Term) -> Term:
        return outer(Sum(i, _examples, term))

    def largest(term: Term) -> Term:
        return Sup(x, A, total(term))

    deviation = g(x, S(i)) - E(y, nu, g(x, y))
    unsigned, signed = largest(_gap()), largest(sign(sigma(i)) * _gap())
    fit = largest(sign(sigma(i)) * g(x, S(i)))
    against = largest(sign(sigma(i)) * -g(x, S(i)))
    average = E(S, _sampling, _over_signs(fit))

    @lemma(STANDARD, *_SETTING, E(S, _sampling, largest(deviation)) <= _over_both(unsigned))
    def ghost_sample(proof: Proof) -> None:
        with proof.given(S, x, A(x)):
            with proof.given(i, _examples(i)):
                drawn = proof.meet(marginal(D=_sampling.operands[1], p=i, f=g(x)), "one draw")
                proof.note(deviation.eq(E(ghost, _sampling, _gap())), by=[drawn, linearity])
            gaps = Sum(i, _examples, _gap())
            mean = proof.calc(Sum(i, _examples, deviation))
            mean.eq(Sum(i, _examples, E(ghost, _sampling, _gap())), by=proof.last)
            same = mean.eq(E(ghost, _sampling, gaps), by=probability.expectation_of_sum).qed()
            jensen = proof.meet(size_of_mean(mu=_sampling, f=Lambda(ghost, gaps)), "Jensen")
            proof.note(total(deviation) <= E(ghost, _sampling, outer(gaps)), by=[same, jensen])
        (
            proof.calc(E(S, _sampling, largest(deviation)))
            .le(E(S, _sampling, Sup(x, A, E(ghost, _sampling, total(_gap())))), by=proof.last)
            .le(_over_both(unsigned), by=sup_of_means)
            .qed()
        )

    @lemma(STANDARD, *_SETTING, _over_both(unsigned).eq(_over_both(_over_signs(signed))))
    def random_swaps(proof: Proof) -> None:
        swapped = Lambda(i, ~sigma(i))
        traded = _gap(exchanged(swapped, S, ghost), exchanged(swapped, ghost, S))
        with proof.given(sigma):
            with proof.given(S, ghost, x, i):
                cases = []
                for case, pair in ((sigma(i), (S, ghost)), (~sigma(i), (ghost, S))):
                    with proof.given(case):
                        for start, end in zip(((S, ghost), (ghost, S)), pair, strict=True):
                            proof.note(exchanged(swapped, *start)(i).eq(end(i)))
                        chain = proof.calc(traded).eq(_gap(*pair))
                        chain.eq(sign(sigma(i)) * _gap()).qed()
                    cases.append(proof.last)
                proof.know(logic.by_cases(*cases))
            exchange = law(probability.exchange_coordinates).at(I=swapped)
            chain = proof.calc(_over_both(unsigned)).eq(_over_both(largest(traded)), by=exchange)
            chain.eq(_over_both(signed), by=proof.last).qed()
        (
            proof.calc(_over_both(unsigned))
            .eq(_over_signs(_over_both(unsigned)), by=expectation_of_constant)
            .eq(_over_signs(_over_both(signed)), by=proof.last)
            .eq(E(S, _sampling, _over_signs(E(ghost, _sampling, signed))), by=fubini)
            .eq(_over_both(_over_signs(signed)), by=fubini)
            .qed()
        )

    @lemma(STANDARD, _over_signs(against).eq(_over_signs(fit)))
    def flipped(proof: Proof) -> None:
        flip = law(probability.sign_flip).at(T=Lambda(sigma, fit), epsilon=Lambda(i, FALSE))
        chain = proof.calc(_over_signs(against))
        chain.eq(_over_signs(largest(sign(sigma(i).eq(FALSE)) * g(x, S(i)))))
        chain.eq(_over_signs(fit), by=flip).qed()

    @lemma(STANDARD, E(S, _sampling, _over_signs(against)).eq(average))
    def negation(proof: Proof) -> None:
        proof.note(E(S, _sampling, _over_signs(against)).eq(average), by=flipped)

    @lemma(STANDARD, *_SETTING, _over_both(_over_signs(signed)) <= 2 * average)
    def two_halves(proof: Proof) -> None:
        halves = [fit.operands[1](x), Lambda(S, against)(ghost).operands[1](x)]
        with proof.given(S, ghost, sigma, x):
            proof.note(signed.operands[1](x) <= halves[0] + halves[1], by=linearity)
        (
            proof.calc(_over_both(_over_signs(signed)))
            .le(_over_both(_over_signs(Sup(x, A, halves[0] + halves[1]))), by=proof.last)
            .le(_over_both(_over_signs(fit + Sup(x, A, halves[1]))), by=sup_subadditive)
            .eq(average + E(S, _sampling, _over_signs(against)), by=linearity)
            .eq(2 * average, by=negation)
            .qed()
        )

    return Links(ghost_sample, random_swaps, two_halves, negation)


ONE_SIDED, TWO_SIDED = _links(lambda total: total), _links(Abs)
