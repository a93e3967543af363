"""A class of finite VC dimension, with any loss."""

from theory.bounds.derived.uniform import loss, loss_fit, over_the_cover, uniform_bound
from theory.bounds.extensions.classes import Labels, d, labelling
from theory.bounds.paper.complexity import sigma
from theory.bounds.paper.kernels import H, h
from theory.bounds.paper.setting import C, N, Z, chi, classes, i, j
from theory.bounds.paper.thm6 import unfolded
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.exponentials import ln_of_one, ln_of_power, ln_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.massart import massart_lemma
from theory.logic.lemmas.numbers import exp_tangent, ln_positive
from theory.logic.lemmas.order import sum_congruence, sum_nonnegative, sup_over_image
from theory.logic.lemmas.sums import sum_positive, term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    E,
    Image,
    NonEmpty,
    Sum,
    Sup,
    exp,
    lambdas,
    ln,
    natural,
    sign,
    signs,
    size,
    sqrt,
)
from theory.logic.terms.sorts import REAL, sequence_of

_base = exp(1) * N / d
_half = Number(1) / 2
_labels = Var("u", sequence_of(REAL), 1)
_labellings = Image(labelling, H)
_values = lambdas([i, _labels], loss(_labels(i), Z(i)))


@uniform_bound(
    sqrt(2 * d * chi * ln(_base) / N),
    (natural(d), d <= N, Labels(H, N, _base**d)),
    setting=(
        *(" Let ", H, " be a class of classifiers of VC dimension at most ", d),
        ", so that Sauer's lemma gives the number of labellings below.",
    ),
)
def vc_class(proof: Proof, complexity: Term) -> None:
    counted = rules.specialize(logic.unfolded(proof.note(Labels(H, N, _base**d))), Z)
    proof.know(counted)
    count = size(_labellings)
    proof.note(_base > 1, by=exp_tangent(a=1))
    facts = [
        proof.note(count > 0, by=sum_positive),
        ln_order(a=count, b=_base**d),
        proof.meet(ln_of_power(a=_base, b=d), "the base is positive"),
        counted,
    ]
    proof.note(ln(_base) > 0, by=ln_positive)
    proof.note(ln(count) <= d * ln(_base), by=facts)
    roots = proof.note(
        sqrt(2 * ln(count)) <= sqrt(2 * d * ln(_base)), by=[proof.last, _nonnegative(proof, count)]
    )
    rate = sqrt(2 * d * ln(_base)) / 2
    with proof.given(j, classes(j)):
        members = proof.note(size(C(j)) >= 0, by=sum_nonnegative).claim.operands[0]
        radius = sqrt(members) / 2
        with proof.given(_labels):
            with proof.given(i):
                in_range = proof.note(unit_interval(_values(i, _labels)))
                proof.note((_values(i, _labels) - _half) ** 2 <= _half**2, by=in_range)
            squares = proof.calc(Sum(i, C(j), (_values(i, _labels) - _half) ** 2))
            squares.le(Sum(i, C(j), _half**2)).eq(radius**2, by=linearity).qed()
        massart = massart_lemma(T=_labellings, I=C(j), n=N, v=_values, c=Lambda(i, _half), R=radius)
        average, limit = proof.meet(massart, "Massart's lemma").claim.operands
        signed = Sum(i, C(j), sign(sigma(i)) * _values(i, labelling(h)))
        (
            proof.calc(loss_fit)
            .eq(E(sigma, signs(N), Sup(h, H, signed)), by=sum_congruence)
            .eq(average, by=sup_over_image)
            .le(limit)
            .le(rate * sqrt(members), by=roots)
            .qed()
        )
        proof.show(proof.last.claim, "Massart's lemma, for the losses of the labellings less 1/2")
    chain = proof.calc(unfolded(loss_fit))
    chain.le(unfolded(rate * sqrt(size(C(j)))), "the bound for each class", by=proof.last)
    over_the_cover(chain, rate, complexity)


def _nonnegative(proof: Proof, count: Term) -> Theorem:
    with proof.obtain(_labels, logic.unfolded(proof.note(NonEmpty(_labellings)))):
        proof.note(count >= 1, by=term_below_sum.at(u=_labels))
    return proof.note(ln(count) >= 0, by=[proof.last, ln_order(a=1, b=count), ln_of_one()])
