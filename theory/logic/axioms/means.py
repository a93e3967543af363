"""Means of variables that need not be bounded. Each premise or conclusion says which exist."""

from theory.logic.axioms.axiom import Axiom, F, Y, c, f, g, i, x, y
from theory.logic.axioms.probability import X, indices, mu
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import Abs, Bounded, E, Finite, ForAll, Independent, Product, Sum
from theory.logic.terms.sorts import BETA, REAL, function


def has_mean(body: Term, value: Term) -> Term:
    return HasMean(mu, Lambda(x, body)) & E(x, mu, body).eq(value)


_both = (HasMean(mu, f), HasMean(mu, g))

mean_of_bounded = Axiom(
    "mean-of-bounded", "A bounded variable has a mean.", (Bounded(f),), HasMean(mu, f)
)
mean_dominated = Axiom(
    "mean-dominated",
    "A variable has a mean if one that dominates it does.",
    (ForAll(x, Abs(f(x)) <= Abs(g(x))), HasMean(mu, g)),
    HasMean(mu, f),
)
mean_linear = Axiom(
    "mean-linear",
    "Means that exist are linear.",
    _both,
    has_mean(c * f(x) + g(x), c * E(x, mu, f(x)) + E(x, mu, g(x))),
)
mean_monotone = Axiom(
    "mean-monotone",
    "Means that exist are monotone.",
    (ForAll(x, f(x) <= g(x)), *_both),
    E(x, mu, f(x)) <= E(x, mu, g(x)),
)
mean_of_sum = Axiom(
    "mean-of-sum",
    "Means that exist commute with finite sums.",
    (ForAll(y, HasMean(mu, Lambda(x, F(x, y))), within=Y), Finite(Y)),
    has_mean(Sum(y, Y, F(x, y)), Sum(y, Y, E(x, mu, F(x, y)))),
)

_factor = Var("h", function(REAL, BETA, REAL), 1)(i, X(x, i))
mean_of_product = Axiom(
    "mean-of-product",
    "The mean of a product of independent variables is the product of their means.",
    (
        Independent(mu, indices, X),
        ForAll(i, HasMean(mu, Lambda(x, _factor)), within=indices),
        Finite(indices),
    ),
    has_mean(Product(i, indices, _factor), Product(i, indices, E(x, mu, _factor))),
)
