"""Finite sets and the laws of finite sums and products."""

from theory.logic.axioms.axiom import A, Axiom, B, F, Y, a, b, c, f, g, i, k, x, y
from theory.logic.terms.core import Var
from theory.logic.terms.language import (
    Finite,
    ForAll,
    If,
    Product,
    Range,
    Subset,
    Sum,
    exp,
    indicator,
    integer,
    nth,
    size,
)
from theory.logic.terms.sorts import ALPHA, REAL, sequence_of, set_of

member = Var("u", ALPHA)
term = Var("t", sequence_of(REAL), 1)
numbers = Var("I", set_of(REAL))

range_finite = Axiom(
    "range-finite", "A bounded set of integers is finite.", (), Finite(Range(a, b))
)
subset_finite = Axiom(
    "subset-finite", "A subset of a finite set is finite.", (Subset(A, B), Finite(B)), Finite(A)
)
listing = Axiom(
    "listing",
    "A finite set of numbers has a whole number of members, and they can "
    "be listed in increasing order.",
    (Finite(numbers),),
    integer(size(numbers))
    & ForAll(
        i,
        numbers(nth(numbers, i))
        & ForAll(
            k, (i < k).implies(nth(numbers, i) < nth(numbers, k)), within=Range(1, size(numbers))
        ),
        within=Range(1, size(numbers)),
    ),
)
sum_linear = Axiom(
    "sum-linear",
    "A finite sum is linear.",
    (Finite(A),),
    Sum(x, A, c * f(x) + g(x)).eq(c * Sum(x, A, f(x)) + Sum(x, A, g(x))),
)
sum_monotone = Axiom(
    "sum-monotone",
    "A finite sum is monotone in its terms.",
    (ForAll(x, f(x) <= g(x), within=A), Finite(A)),
    Sum(x, A, f(x)) <= Sum(x, A, g(x)),
)
sum_exchange = Axiom(
    "sum-exchange",
    "Finite sums commute.",
    (Finite(A), Finite(Y)),
    Sum(x, A, Sum(y, Y, F(x, y))).eq(Sum(y, Y, Sum(x, A, F(x, y)))),
)
sum_over_subset = Axiom(
    "sum-over-subset",
    "A sum over a subset leaves out the other terms.",
    (Subset(A, B), Finite(B)),
    Sum(x, B, indicator(A(x)) * f(x)).eq(Sum(x, A, f(x))),
)
sum_of_one_term = Axiom(
    "sum-of-one-term",
    "A sum of one term is that term.",
    (A(member), Finite(A)),
    Sum(x, A, indicator(x.eq(member)) * f(x)).eq(f(member)),
)
sum_shift = Axiom(
    "sum-shift",
    "The index of a sum can be shifted.",
    (integer(k),),
    Sum(i, Range(a, b), term(k + i)).eq(Sum(i, Range(k + a, k + b), term(i))),
)
product_of_range = Axiom(
    "product-of-range",
    "An empty product is 1, and a longer one gains its last factor.",
    (integer(b),),
    Product(i, Range(a, b), term(i)).eq(
        If(b < a, 1, Product(i, Range(a, b - 1), term(i)) * term(b))
    ),
)
product_congruence = Axiom(
    "product-congruence",
    "A finite product depends only on its factors.",
    (ForAll(x, f(x).eq(g(x)), within=A), Finite(A)),
    Product(x, A, f(x)).eq(Product(x, A, g(x))),
)
product_monotone = Axiom(
    "product-monotone",
    "A finite product of non-negative factors is monotone in them.",
    (ForAll(x, f(x) <= g(x), within=A), ForAll(x, f(x) >= 0, within=A), Finite(A)),
    Product(x, A, f(x)) <= Product(x, A, g(x)),
)
product_of_products = Axiom(
    "product-of-products",
    "Factors can be regrouped.",
    (Finite(A),),
    Product(x, A, f(x) * g(x)).eq(Product(x, A, f(x)) * Product(x, A, g(x))),
)
exp_of_finite_sum = Axiom(
    "exp-of-finite-sum",
    "exp turns finite sums into products.",
    (Finite(A),),
    exp(Sum(x, A, f(x))).eq(Product(x, A, exp(f(x)))),
)
