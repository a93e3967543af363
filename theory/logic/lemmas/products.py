"""Finite products, factorials and binomial coefficients."""

from theory.logic.axioms import basics, sums
from theory.logic.axioms.axiom import A, a, b, c, f, g, i, k, n, x
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.numbers import exp_of_ln, exp_of_zero
from theory.logic.lemmas.order import sum_of_zeros
from theory.logic.lemmas.sums import by_induction, t
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.hints import Library
from theory.logic.proof.lemma import law
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Number, Term
from theory.logic.terms.language import (
    Abs,
    Finite,
    ForAll,
    Product,
    Range,
    Sum,
    binomial,
    exp,
    factorial,
    integer,
    ln,
    sqrt,
)

product_congruence, product_monotone = law(sums.product_congruence), law(sums.product_monotone)
product_of_range, product_of_products = law(sums.product_of_range), law(sums.product_of_products)
exp_of_finite_sum = law(sums.exp_of_finite_sum)
PRODUCTS = STANDARD + Library(descents=(product_congruence, product_monotone))
_positive = ForAll(x, f(x) > 0, within=A)


@lemma(PRODUCTS, integer(b), b < a, Product(i, Range(a, b), t(i)).eq(1))
def empty_product(proof: Proof) -> None:
    proof.note(Product(i, Range(a, b), t(i)).eq(1), by=product_of_range())


@lemma(
    PRODUCTS,
    integer(k),
    a <= k + 1,
    Product(i, Range(a, k + 1), t(i)).eq(Product(i, Range(a, k), t(i)) * t(k + 1)),
)
def last_factor(proof: Proof) -> None:
    longer = proof.calc(Product(i, Range(a, k + 1), t(i)))
    longer.eq(Product(i, Range(a, k + 1 - 1), t(i)) * t(k + 1), by=product_of_range(b=k + 1))
    longer.eq(Product(i, Range(a, k), t(i)) * t(k + 1)).qed()


@lemma(PRODUCTS, _positive, Finite(A), Product(x, A, f(x)).eq(exp(Sum(x, A, ln(f(x))))))
def product_by_logarithms(proof: Proof) -> None:
    chain = proof.calc(Product(x, A, f(x))).eq(Product(x, A, exp(ln(f(x)))), by=exp_of_ln)
    chain.eq(exp(Sum(x, A, ln(f(x)))), by=exp_of_finite_sum).qed()


@lemma(PRODUCTS, Finite(A), Product(x, A, 1).eq(1))
def product_of_ones(proof: Proof) -> None:
    chain = proof.calc(Product(x, A, 1)).eq(Product(x, A, exp(0)), by=exp_of_zero)
    chain.eq(exp(Sum(x, A, 0)), by=exp_of_finite_sum).eq(exp(0), by=sum_of_zeros).eq(
        1, by=exp_of_zero
    ).qed()


@lemma(PRODUCTS, ForAll(x, f(x) >= 0, within=A), Finite(A), Product(x, A, f(x)) >= 0)
def product_nonnegative(proof: Proof) -> None:
    root = Product(x, A, sqrt(f(x)))
    chain = proof.calc(Product(x, A, f(x))).eq(Product(x, A, sqrt(f(x)) * sqrt(f(x))))
    chain.eq(root * root, by=product_of_products).ge(0).qed()


@lemma(
    PRODUCTS,
    ForAll(x, Abs(f(x)) <= g(x), within=A),
    Finite(A),
    Abs(Product(x, A, f(x))) <= Product(x, A, g(x)),
)
def product_bounded(proof: Proof) -> None:
    small, large = Product(x, A, f(x)), Product(x, A, g(x))
    with proof.given(x, A(x)):
        proof.note((g(x) >= 0) & (f(x) * f(x) <= g(x) * g(x)), by=proof.note(Abs(f(x)) <= g(x)))
    squares = proof.calc(small * small).eq(Product(x, A, f(x) * f(x)), by=product_of_products)
    squares.le(Product(x, A, g(x) * g(x))).eq(large * large, by=product_of_products).qed()
    proof.note(Abs(small) <= large, by=[proof.last, proof.note(large >= 0, by=product_nonnegative)])


@lemma(PRODUCTS, integer(n), n >= 0, Product(i, Range(1, n), c).eq(c**n))
def product_of_constant(proof: Proof) -> None:
    holds = Lambda(k, Product(i, Range(1, k), c).eq(c**k))
    proof.note(holds(0), by=empty_product)
    with proof.given(k, integer(k) & (k >= 0) & holds(k)):
        proof.note(
            holds(k + 1), by=[last_factor, law(basics.integer_power)(a=c), proof.note(holds(k))]
        )
    by_induction(proof, holds, n)


_as_product = definition_of(factorial, binomial)
_counting = (integer(k), k >= 0)


@lemma(PRODUCTS, *_counting, factorial(k + 1).eq(factorial(k) * (k + 1)))
def factorial_step(proof: Proof) -> None:
    proof.note(factorial(k + 1).eq(factorial(k) * (k + 1)), by=[_as_product, last_factor])


@lemma(PRODUCTS, factorial(0).eq(1))
def factorial_of_zero(proof: Proof) -> None:
    proof.note(factorial(0).eq(1), by=[_as_product, empty_product])


@lemma(PRODUCTS, factorial(n) >= 1)
def factorial_positive(proof: Proof) -> None:
    ones = (
        proof.calc(1)
        .eq(Product(i, Range(1, n), 1), by=product_of_ones)
        .le(Product(i, Range(1, n), i))
    )
    ones.eq(factorial(n), by=_as_product).qed()


@lemma(PRODUCTS, binomial(a, 0).eq(1))
def binomial_of_zero(proof: Proof) -> None:
    proof.note(binomial(a, 0).eq(1), by=[_as_product, empty_product])


@lemma(PRODUCTS, *_counting, (binomial(a, k + 1) * (k + 1)).eq(binomial(a, k) * (a - k)))
def binomial_step(proof: Proof) -> None:
    proof.note(
        (binomial(a, k + 1) * (k + 1)).eq(binomial(a, k) * (a - k)), by=[_as_product, last_factor]
    )


def _by_factorials(chosen: Term) -> Term:
    return (binomial(n, chosen) * factorial(chosen) * factorial(n - chosen)).eq(factorial(n))


@lemma(PRODUCTS, *_counting, integer(n), k <= n, _by_factorials(k))
def binomial_by_factorials(proof: Proof) -> None:
    holds = Lambda(i, (i <= n).implies(_by_factorials(i)))
    proof.note(
        _by_factorials(Number(0)),
        by=[
            binomial_of_zero(a=n),
            factorial_of_zero(),
            proof.note(factorial(n - 0).eq(factorial(n))),
        ],
    )
    with proof.given(i, integer(i) & (i >= 0) & holds(i)), proof.given(i + 1 <= n):
        rest = proof.calc(factorial(n - i)).eq(factorial(n - (i + 1) + 1))
        rest.eq(factorial(n - (i + 1)) * (n - (i + 1) + 1), by=factorial_step).qed()
        (
            proof.calc(binomial(n, i + 1) * factorial(i + 1) * factorial(n - (i + 1)))
            .eq(
                binomial(n, i + 1) * (factorial(i) * (i + 1)) * factorial(n - (i + 1)),
                by=factorial_step,
            )
            .eq(binomial(n, i + 1) * (i + 1) * factorial(i) * factorial(n - (i + 1)))
            .eq(binomial(n, i) * (n - i) * factorial(i) * factorial(n - (i + 1)), by=binomial_step)
            .eq(binomial(n, i) * factorial(i) * factorial(n - i), by=proof.last)
            .eq(factorial(n), by=proof.note(holds(i)))
            .qed()
        )
    by_induction(proof, holds, k)
    proof.note(_by_factorials(k), by=proof.last)


def _pascal(chosen: Term) -> Term:
    return binomial(a + 1, chosen + 1).eq(binomial(a, chosen) + binomial(a, chosen + 1))


@lemma(PRODUCTS, *_counting, _pascal(k))
def pascal(proof: Proof) -> None:
    def steps(chosen: Term) -> list[Theorem]:
        return [
            proof.meet(binomial_step(a=top, k=chosen), "a step of the binomial")
            for top in (a, a + 1)
        ]

    holds = Lambda(i, _pascal(i))
    proof.note(holds(0), by=[steps(Number(0)), binomial_of_zero(), binomial_of_zero(a=a + 1)])
    with proof.given(i, integer(i) & (i >= 0) & holds(i)):
        proof.note(holds(i + 1), by=[steps(i), steps(i + 1), proof.note(holds(i))])
    by_induction(proof, holds, k)
