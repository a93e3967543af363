"""The divergence between two Bernoulli laws, and its inverse."""

from theory.terms.core import Lambda, Number, Term, Var
from theory.terms.language import Sup, define, ln

q, p = Var("q"), Var("p")
ZERO = Number(0)
# A factor 0 cancels a logarithm that has no value, so 0 ln 0 is 0.
kl = define("kl", [q, p], q * ln(q / p) + (1 - q) * ln((1 - q) / (1 - p)))


def within_divergence(mean: Term, budget: Term) -> Term:
    return Lambda(p, ((ZERO < p) & (p < 1)) & (kl(mean, p) <= budget))


def kl_inverse(mean: Term, budget: Term) -> Term:
    return Sup(p, within_divergence(mean, budget), p)
