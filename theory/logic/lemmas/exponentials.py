"""The laws of exp, ln and real powers."""

from theory.logic.axioms import basics
from theory.logic.lemmas.numbers import (
    NUMBERS,
    a,
    b,
    exp_above_tangents,
    exp_of_ln,
    exp_of_sum,
    exp_of_zero,
    exp_positive,
)
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Term
from theory.logic.terms.language import exp, ln, sqrt

real_power = law(basics.real_power)


def _same_order(one: Term, other: Term, image: Term, other_image: Term) -> Term:
    return (one <= other).eq(image <= other_image) & (other <= one).eq(other_image <= image)


@lemma(NUMBERS, _same_order(a, b, exp(a), exp(b)))
def exp_order(proof: Proof) -> None:
    facts = [exp_above_tangents(), exp_above_tangents(a=b, b=a), exp_positive(), exp_positive(a=b)]
    proof.note(_same_order(a, b, exp(a), exp(b)), by=facts)


@lemma(NUMBERS, b > 0, _same_order(a, ln(b), exp(a), b))
def exp_ln_order(proof: Proof) -> None:
    proof.note(_same_order(a, ln(b), exp(a), b), by=[exp_order(b=ln(b)), exp_of_ln(a=b)])


@lemma(NUMBERS, a > 0, b > 0, _same_order(a, b, ln(a), ln(b)))
def ln_order(proof: Proof) -> None:
    proof.note(_same_order(a, b, ln(a), ln(b)), by=[exp_ln_order(a=ln(a)), exp_of_ln()])


@lemma(NUMBERS, exp(a).eq(b), ln(b).eq(a))
def ln_inverts(proof: Proof) -> None:
    proof.note(ln(b).eq(a), by=[exp_ln_order(), exp_positive(), proof.note(exp(a).eq(b))])


@lemma(NUMBERS, ln(exp(a)).eq(a))
def ln_of_exp(proof: Proof) -> None:
    proof.note(ln(exp(a)).eq(a), by=ln_inverts)


@lemma(NUMBERS, ln(1).eq(0))
def ln_of_one(proof: Proof) -> None:
    proof.note(ln(1).eq(0), by=[ln_inverts, exp_of_zero])


@lemma(NUMBERS, a > 0, b > 0, ln(a * b).eq(ln(a) + ln(b)))
def ln_of_product(proof: Proof) -> None:
    proof.calc(exp(ln(a) + ln(b))).eq(exp(ln(a)) * exp(ln(b)), by=exp_of_sum).eq(
        a * b, by=exp_of_ln
    ).qed()
    proof.note(ln(a * b).eq(ln(a) + ln(b)), by=ln_inverts)


@lemma(NUMBERS, a > 0, b > 0, ln(a / b).eq(ln(a) - ln(b)))
def ln_of_quotient(proof: Proof) -> None:
    whole = proof.calc(ln(a)).eq(ln(a / b * b)).eq(ln(a / b) + ln(b), by=ln_of_product).qed()
    proof.note(ln(a / b).eq(ln(a) - ln(b)), by=whole)


@lemma(NUMBERS, a > 0, ln(a**b).eq(b * ln(a)))
def ln_of_power(proof: Proof) -> None:
    proof.calc(ln(a**b)).eq(ln(exp(b * ln(a))), by=real_power).eq(b * ln(a), by=ln_of_exp).qed()


@lemma(NUMBERS, a > 0, ln(sqrt(a)).eq(ln(a) / 2))
def ln_of_sqrt(proof: Proof) -> None:
    whole = (
        proof.calc(ln(a))
        .eq(ln(sqrt(a) * sqrt(a)))
        .eq(ln(sqrt(a)) + ln(sqrt(a)), by=ln_of_product)
        .qed()
    )
    proof.note(ln(sqrt(a)).eq(ln(a) / 2), by=whole)


@lemma(NUMBERS, a > 0, a**b > 0)
def power_positive(proof: Proof) -> None:
    proof.note(a**b > 0, by=real_power())


@lemma(NUMBERS, exp(b * a).eq(exp(a) ** b))
def exp_of_multiple(proof: Proof) -> None:
    proof.calc(exp(b * a)).eq(exp(b * ln(exp(a))), by=ln_of_exp).eq(
        exp(a) ** b, by=real_power
    ).qed()


@lemma(NUMBERS, a > 0, b > 0, b * (ln(a) - ln(b)) <= a - b)
def ln_below_tangents(proof: Proof) -> None:
    facts = [exp_above_tangents(a=ln(a), b=ln(b)), exp_of_ln(), exp_of_ln(a=b)]
    proof.note(b * (ln(a) - ln(b)) <= a - b, by=facts)


@lemma(NUMBERS, a > 0, (ln(a) <= a - 1) & (a - 1 <= a * ln(a)))
def ln_bounds(proof: Proof) -> None:
    facts = [ln_below_tangents(b=1), ln_below_tangents(a=1, b=a), ln_of_one()]
    proof.note((ln(a) <= a - 1) & (a - 1 <= a * ln(a)), by=facts)
