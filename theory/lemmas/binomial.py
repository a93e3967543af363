"""The binomial law, and the mean of its lower tail."""

from theory.terms.core import Term, Var
from theory.terms.language import Max, Range, Sum, Sup, binomial, define

m, p, k, s, delta = Var("m"), Var("p"), Var("k"), Var("s"), Var("delta")


def mass(trials: Term, chance: Term, successes: Term) -> Term:
    return binomial(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)


def mean_shortfall(trials: Term, chance: Term, level: Term) -> Term:
    """E max(level − X, 0) for a binomial X."""
    return Sum(s, Range(0, trials), mass(trials, chance, s) * Max(level - s, 0))


# The mean of the lowest δ-fraction of Bin(m, p)/m. The maximum is at the δ-quantile.
TailMean = define("tail_mean", [m, p, delta], 1 / m * Sup(k, Range(0, m), k - 1 / delta * mean_shortfall(m, p, k)))
