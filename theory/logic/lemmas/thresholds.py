"""When the terms of a bound add up to at most ε. Each lemma takes the main condition first."""

from theory.logic.axioms.axiom import a, b, c
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.exponentials import exp_ln_order, ln_below_tangents
from theory.logic.lemmas.numbers import exp_of_negative, exp_positive
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Var
from theory.logic.terms.language import exp, ln, sqrt

d, m, x, y, delta, epsilon = (Var(name) for name in ("d", "m", "x", "y", "delta", "epsilon"))


@lemma(STANDARD, a * exp(-b) <= delta, a > 0, ln(a / delta) <= b)
def logarithm_below(proof: Proof) -> None:
    positive = proof.note(delta > 0, by=exp_positive(a=-b))
    ratio = proof.note(
        a / delta <= exp(b),
        by=[exp_of_negative(a=b), exp_positive(a=b), proof.note(a * exp(-b) <= delta)],
    )
    proof.note(ln(a / delta) <= b, by=[exp_ln_order(a=b, b=a / delta), ratio, positive])


@lemma(STANDARD, c**2 * a <= epsilon**2, a >= 0, epsilon >= 0, c * sqrt(a) <= epsilon)
def one_root(proof: Proof) -> None:
    proof.note(c * sqrt(a) <= epsilon)


_two = c * sqrt(a) + d * sqrt(b)


@lemma(
    STANDARD, 2 * (c**2 * a + d**2 * b) <= epsilon**2, a >= 0, b >= 0, epsilon >= 0, _two <= epsilon
)
def two_roots(proof: Proof) -> None:
    squares = [proof.note(((k * sqrt(v)) ** 2).eq(k**2 * v)) for k, v in ((c, a), (d, b))]
    proof.note(2 * ((c * sqrt(a)) ** 2 + (d * sqrt(b)) ** 2) <= epsilon**2, by=squares)
    general = by_arithmetic(
        "two terms", 2 * (x**2 + y**2) <= epsilon**2, epsilon >= 0, x + y <= epsilon
    )
    proof.meet(general(x=c * sqrt(a), y=d * sqrt(b)), "the squares are small")


@lemma(STANDARD, a + 2 * epsilon * b <= epsilon**2, a >= 0, epsilon > 0, sqrt(a) + b <= epsilon)
def root_and_line(proof: Proof) -> None:
    proof.note(sqrt(a) + b <= epsilon)


@lemma(STANDARD, (a * m).eq(b), a >= 0, m > 0, (sqrt(a) * sqrt(m)).eq(sqrt(b)))
def root_times_root(proof: Proof) -> None:
    proof.note((sqrt(a) * sqrt(m)).eq(sqrt(b)))


@lemma(STANDARD, m >= b**2 / epsilon**2, (a * sqrt(m)).eq(b), m > 0, epsilon > 0, a <= epsilon)
def over_a_root(proof: Proof) -> None:
    proof.note(a <= epsilon, by=proof.note((a * sqrt(m)).eq(b)))


_halved = 2 * a * ln(x) <= 2 * a * ln(y) + m + c


@lemma(STANDARD, x.eq(b * (m + c)), y.eq(2 * a * b), a > 0, b > 0, m + c > 0, _halved)
def logarithm_below_half(proof: Proof) -> None:
    proof.note(_halved, by=ln_below_tangents(a=x, b=y))
