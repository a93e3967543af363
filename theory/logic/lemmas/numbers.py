"""Monotonicity of arithmetic, and first consequences of the laws of exp, ln and the square root."""

from theory.logic.axioms import basics
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.hints import Library
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Var
from theory.logic.terms.language import ForAll, exp, ln, sqrt

a, b, c, d, t = (Var(name) for name in "abcdt")
exp_of_sum, exp_tangent, exp_of_ln = (
    law(basics.exp_of_sum),
    law(basics.exp_tangent),
    law(basics.exp_of_ln),
)

ARITHMETIC = Library(
    signs=(law(basics.square_root),),
    descents=(
        by_arithmetic("adding inequalities", a <= b, c <= d, a + c <= b + d),
        by_arithmetic("subtracting inequalities", a <= b, d <= c, a - c <= b - d),
        by_arithmetic("negating an inequality", b <= a, -a <= -b),
        by_arithmetic("scaling on the left", a <= b, c >= 0, c * a <= c * b),
        by_arithmetic("scaling on the right", a <= b, c >= 0, a * c <= b * c),
        by_arithmetic("dividing an inequality", a <= b, c > 0, a / c <= b / c),
    ),
)


@lemma(ARITHMETIC, exp(0).eq(1))
def exp_of_zero(proof: Proof) -> None:
    square = proof.calc(exp(0)).eq(exp(a - a + (a - a))).eq(exp(a - a) * exp(a - a), by=exp_of_sum)
    square.eq(exp(0) * exp(0)).qed()
    proof.note(exp(0).eq(1), by=[proof.last, exp_tangent(a=0)])


@lemma(ARITHMETIC, (exp(a) * exp(-a)).eq(1))
def exp_of_negative(proof: Proof) -> None:
    proof.calc(exp(a) * exp(-a)).eq(exp(a + -a), by=exp_of_sum).eq(exp(0)).eq(
        1, by=exp_of_zero
    ).qed()


@lemma(ARITHMETIC, exp(a) > 0)
def exp_positive(proof: Proof) -> None:
    proof.note(exp(a) > 0, by=[exp_of_negative(), exp_tangent(), exp_tangent(a=-a)])


@lemma(ARITHMETIC, exp(b) * (1 + a - b) <= exp(a))
def exp_above_tangents(proof: Proof) -> None:
    (
        proof.calc(exp(b) * (1 + a - b))
        .le(exp(b) * exp(a - b), by=[exp_tangent(a=a - b), exp_positive])
        .eq(exp(b + (a - b)), by=exp_of_sum)
        .eq(exp(a))
        .qed()
    )


@lemma(ARITHMETIC, a <= b, exp(a) <= exp(b))
def exp_monotone(proof: Proof) -> None:
    proof.note(exp(a) <= exp(b), by=[exp_above_tangents(a=b, b=a), exp_positive()])


@lemma(ARITHMETIC, a <= b, a >= 0, sqrt(a) <= sqrt(b))
def sqrt_monotone(proof: Proof) -> None:
    proof.note(sqrt(a) <= sqrt(b))


@lemma(ARITHMETIC, a > 1, ln(a) > 0)
def ln_positive(proof: Proof) -> None:
    proof.note(ln(a) > 0, by=[exp_of_ln(), exp_monotone(a=ln(a), b=0), exp_of_zero()])


@lemma(ARITHMETIC, a > 0, exp(-ln(1 / a)).eq(a))
def exp_of_minus_ln(proof: Proof) -> None:
    proof.note(exp(-ln(1 / a)).eq(a), by=[exp_of_ln(a=1 / a), exp_of_negative(a=ln(1 / a))])


@lemma(ARITHMETIC, ForAll(t, 0 <= a * t**2 - 2 * b * t + c), a >= 0, b**2 <= a * c)
def discriminant(proof: Proof) -> None:
    at = [proof.note(0 <= a * x**2 - 2 * b * x + c) for x in (b / a, (c + 1) / (2 * b))]
    proof.note(b**2 <= a * c, by=at)


NUMBERS = ARITHMETIC + Library(signs=(exp_positive,), descents=(exp_monotone, sqrt_monotone))
