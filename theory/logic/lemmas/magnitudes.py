"""The magnitude ln|a| of a number, which turns products into sums."""

from theory.logic.axioms import basics
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas import exponentials as laws
from theory.logic.lemmas.numbers import NUMBERS, a, b, c, exp_positive, exp_tangent
from theory.logic.lemmas.sums import by_induction
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import Abs, define, exp, integer, ln, sqrt

k, n = Var("k"), Var("n")
magnitude = define("magnitude", [a], ln(Abs(a)))


def _by_logarithms(proof: Proof, *values: Term) -> None:
    """Lets what follows use the definition of these magnitudes."""
    for value in values:
        proof.know(logic.unfolding(magnitude(value)))


@lemma(NUMBERS, a > 0, magnitude(a).eq(ln(a)))
def of_positive(proof: Proof) -> None:
    proof.note(magnitude(a).eq(ln(a)), by=[logic.unfolding(magnitude(a)), _same(proof, a, a)])


def _same(proof: Proof, value: Term, size: Term) -> Theorem:
    return logic.congruence(ln, [proof.note(Abs(value).eq(size))])


_compared = (Abs(a) <= c * Abs(b)).eq(magnitude(a) <= magnitude(b) + ln(c))


@lemma(NUMBERS, (c > 0) & a.ne(0) & b.ne(0), _compared)
def compared(proof: Proof) -> None:
    _by_logarithms(proof, a, b)
    order = proof.meet(laws.ln_order(a=Abs(a), b=c * Abs(b)), "both are positive")
    split = proof.meet(laws.ln_of_product(a=c, b=Abs(b)), "both are positive")
    proof.note(_compared, by=[order, split])


def _has_the_sign_of_their_product(value: Term) -> Term:
    is_positive = ((a > 0) & (b > 0)) | ((a < 0) & (b < 0))
    return (value > 0).eq(is_positive) & value.eq(0).eq(a.eq(0) | b.eq(0))


sign_of_product = by_arithmetic("the sign of a product", _has_the_sign_of_their_product(a * b))
sign_of_quotient = by_arithmetic(
    "the sign of a quotient", b.ne(0), _has_the_sign_of_their_product(a / b)
)


@lemma(NUMBERS, a.ne(0) & b.ne(0), magnitude(a * b).eq(magnitude(a) + magnitude(b)))
def of_product(proof: Proof) -> None:
    _by_logarithms(proof, a, b, a * b)
    split = proof.meet(laws.ln_of_product(a=Abs(a), b=Abs(b)), "both are positive")
    facts = [_same(proof, a * b, Abs(a) * Abs(b)), split]
    proof.note(magnitude(a * b).eq(magnitude(a) + magnitude(b)), by=facts)


@lemma(NUMBERS, a.ne(0) & b.ne(0), magnitude(a / b).eq(magnitude(a) - magnitude(b)))
def of_quotient(proof: Proof) -> None:
    whole = logic.congruence(magnitude, [proof.note((a / b * b).eq(a))])
    split = proof.meet(of_product(a=a / b), "neither is 0")
    proof.note(magnitude(a / b).eq(magnitude(a) - magnitude(b)), by=[whole, split])


@lemma(NUMBERS, (exp(a) > 0) & magnitude(exp(a)).eq(a))
def of_exp(proof: Proof) -> None:
    proof.note(magnitude(exp(a)).eq(a), by=[of_positive(a=exp(a)), laws.ln_of_exp()])


@lemma(NUMBERS, a > 0, (a**b > 0) & magnitude(a**b).eq(b * ln(a)))
def of_power(proof: Proof) -> None:
    positive = proof.meet(laws.power_positive(), "the base is positive")
    facts = [of_positive(a=a**b), laws.ln_of_power(), positive]
    proof.note(magnitude(a**b).eq(b * ln(a)), by=facts)


@lemma(NUMBERS, a > 0, (sqrt(a) > 0) & magnitude(sqrt(a)).eq(magnitude(a) / 2))
def of_root(proof: Proof) -> None:
    facts = [of_positive(a=sqrt(a)), of_positive(), laws.ln_of_sqrt(), proof.note(sqrt(a) > 0)]
    proof.note(magnitude(sqrt(a)).eq(magnitude(a) / 2), by=facts)


@lemma(NUMBERS, a.eq(0), sqrt(a).eq(0))
def root_of_zero(proof: Proof) -> None:
    proof.note(sqrt(a).eq(0))


@lemma(NUMBERS, (c > 0) & a.ne(0), magnitude(a) <= Abs(a) / c + ln(c))
def grows_slowly(proof: Proof) -> None:
    _by_logarithms(proof, a)
    tangent = proof.meet(laws.ln_bounds(a=Abs(a) / c), "it is positive")
    split = proof.meet(laws.ln_of_quotient(a=Abs(a), b=c), "both are positive")
    proof.note(magnitude(a) <= Abs(a) / c + ln(c), by=[tangent, split])


_like_its_tangent = (Abs(ln(a)) <= 2 * Abs(a - 1)) & (Abs(a - 1) <= 2 * Abs(ln(a)))


@lemma(NUMBERS, (2 * a >= 1) & (a <= 2), _like_its_tangent)
def ln_near_one(proof: Proof) -> None:
    proof.note(_like_its_tangent, by=laws.ln_bounds())


_beyond = (a > 1) & (ln(a) > 0) & (magnitude(ln(a)) >= b)


@lemma(NUMBERS, exp(exp(b)) <= a, _beyond)
def far_out(proof: Proof) -> None:
    proof.note(a > 1, by=[exp_tangent(a=exp(b)), exp_positive(a=b), proof.note(exp(exp(b)) <= a)])
    once = proof.note(
        exp(b) <= ln(a), by=[laws.exp_ln_order(a=exp(b), b=a), proof.note(exp(exp(b)) <= a)]
    )
    proof.note(_beyond, by=[once, laws.exp_ln_order(a=b, b=ln(a)), of_positive(a=ln(a))])


_repeated = law(basics.integer_power)


@lemma(NUMBERS, integer(n) & (n >= 0), Abs(a**n).eq(Abs(a) ** n))
def size_of_whole_power(proof: Proof) -> None:
    holds = Lambda(k, Abs(a**k).eq(Abs(a) ** k))
    with proof.given(k, integer(k) & (k >= 0) & holds(k)):
        proof.note(holds(k + 1), by=[_repeated(), _repeated(a=Abs(a)), proof.note(holds(k))])
    by_induction(proof, holds, n)
