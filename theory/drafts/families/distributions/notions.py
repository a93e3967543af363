"""What it means for a variable to have a named law, to be sub-Gaussian, or to be a fair game."""

from theory.logic.axioms.axiom import a, b, f, i, k, n, p, t, x
from theory.logic.axioms.means import has_mean
from theory.logic.axioms.probability import mu
from theory.logic.lemmas.binomial import mass
from theory.logic.terms.analysis import INTEGRAL, Above, Anywhere, Between, HasMean, Integrable
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    EXPECTATION,
    PI,
    Bounded,
    DependsOnly,
    E,
    ForAll,
    Range,
    Sum,
    define,
    exp,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, REAL, function, sequence_of

m, v, z, K, sigma = (Var(name) for name in ("m", "v", "z", "K", "sigma"))
test = Var("test", function(REAL, REAL))

# The same as E. Under this name it is asked to exist, and not to be of a bounded variable.
MEAN = define("mean", [mu, f], EXPECTATION(mu, f))


def _by_density(interval: Term, density: Term, point: Term) -> Term:
    """The variable f has the law of `point`, where z has this density.

    Either of the two conditions on the test function makes its integral converge absolutely.
    """
    weighted = Lambda(z, test(point) * density)
    is_tame = ForAll(z, test(point) >= 0, within=interval) | Integrable(
        interval, Lambda(z, test(point) ** 2 * density)
    )
    mean = has_mean(test(f(x)), INTEGRAL(interval, weighted))
    return ForAll(test, Integrable(interval, weighted).implies(is_tame.implies(mean)))


def _by_masses(values: Term, chance: Term) -> Term:
    return ForAll(test, has_mean(test(f(x)), Sum(k, values, chance * test(k))))


Gaussian = define(
    "gaussian",
    [mu, f, m, sigma],
    _by_density(Anywhere, exp(-(z**2) / 2) / sqrt(2 * PI), m + sigma * z),
)
Uniform = define("uniform", [mu, f, a, b], _by_density(Between(a, b), 1 / (b - a), z))
Exponential = define("exponential", [mu, f, a], _by_density(Above(0), a * exp(-(a * z)), z))
DiscreteUniform = define(
    "discrete_uniform", [mu, f, a, b], _by_masses(Range(a, b), 1 / (b - a + 1))
)
Binomial = define("binomial_law", [mu, f, n, p], _by_masses(Range(0, n), mass(n, p, k)))
NAMED_LAWS = (Gaussian, Uniform, Exponential, DiscreteUniform, Binomial)


def mean_at_most(body: Term, bound: Term) -> Term:
    return HasMean(mu, Lambda(x, body)) & (E(x, mu, body) <= bound)


def gaussian_moment(rate: Term, centre: Term, proxy: Term) -> Term:
    return exp(rate * centre + rate**2 * proxy / 2)


# f − m is sub-Gaussian, with the variance proxy v.
SubGaussian = define(
    "sub_gaussian", [mu, f, m, v], ForAll(t, mean_at_most(exp(t * f(x)), gaussian_moment(t, m, v)))
)
# The same for the upper tail alone, and up to a factor K.
LightTail = define(
    "light_tail",
    [mu, f, K, m, v],
    ForAll(t, (t > 0).implies(mean_at_most(exp(t * f(x)), K * gaussian_moment(t, m, v)))),
)

D = Var("D", function(ALPHA, sequence_of(REAL)))
stake = Var("G", function(sequence_of(REAL), REAL))
_wins_nothing = ForAll(
    stake,
    (DependsOnly(stake, Range(1, i - 1)) & Bounded(Lambda(x, stake(D(x))))).implies(
        has_mean(stake(D(x)) * D(x, i), Number(0))
    ),
)
# No bounded stake that depends on the earlier terms gains on the next. Any filtration gives this.
MartingaleDifferences = define(
    "martingale_differences", [mu, n, D], ForAll(i, _wins_nothing, within=Range(1, n))
)
