"""Expectation, product laws and independence. Every integrand is bounded, and so has a mean."""

from theory.logic.axioms.axiom import A, Axiom, F, Y, c, f, g, i, k, n, p, t, x, y
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    COIN,
    FALSE,
    TRUE,
    Abs,
    Bounded,
    BoundedDifferences,
    BoundedOn,
    DependsOnly,
    Disjoint,
    E,
    Exists,
    Finite,
    ForAll,
    Given,
    If,
    Independent,
    Lipschitz,
    NonEmpty,
    P,
    ProductLaw,
    Range,
    Subset,
    Sum,
    Sup,
    exp,
    indicator,
    natural,
    sign,
    signs,
)
from theory.logic.terms.sorts import ALPHA, BETA, BOOL, REAL, function, law_of, sequence_of, set_of

mu, nu = Var("mu", law_of(ALPHA)), Var("nu", law_of(BETA))
D = Var("D", sequence_of(law_of(ALPHA)), 1)
product = ProductLaw(n, D)
S, copy = Var("S", sequence_of(ALPHA), 1), Var("S'", sequence_of(ALPHA), 1)
sigma, flips = Var("sigma", sequence_of(BOOL), 1), Var("epsilon", sequence_of(BOOL), 1)
indices = Var("I", set_of(REAL))


def jointly_bounded(body: Term, one: Var, other: Var) -> Term:
    return Exists(Var("M"), ForAll(one, ForAll(other, Abs(body) <= Var("M"))))


def exchanged(at: Term, sample: Term, source: Term) -> Term:
    """The sample, with its coordinates in the set `at` taken from `source`."""
    return Lambda(Var("p'"), If(at(Var("p'")), source(Var("p'")), sample(Var("p'"))))


expectation_of_constant = Axiom(
    "expectation-of-constant", "A law has total mass 1.", (), E(x, mu, c).eq(c)
)
expectation_linear = Axiom(
    "expectation-linear",
    "Expectation is linear.",
    (Bounded(f), Bounded(g)),
    E(x, mu, c * f(x) + g(x)).eq(c * E(x, mu, f(x)) + E(x, mu, g(x))),
)
expectation_of_sum = Axiom(
    "expectation-of-sum",
    "Expectation commutes with finite sums.",
    (Finite(Y), ForAll(y, Bounded(Lambda(x, F(x, y))), within=Y)),
    E(x, mu, Sum(y, Y, F(x, y))).eq(Sum(y, Y, E(x, mu, F(x, y)))),
)
expectation_monotone = Axiom(
    "expectation-monotone",
    "Expectation is monotone.",
    (ForAll(x, f(x) <= g(x)), Bounded(f), Bounded(g)),
    E(x, mu, f(x)) <= E(x, mu, g(x)),
)
fubini = Axiom(
    "fubini",
    "Fubini's theorem for two laws.",
    (jointly_bounded(F(x, y), x, y),),
    E(x, mu, E(y, nu, F(x, y))).eq(E(y, nu, E(x, mu, F(x, y)))),
)

events = Var("A", sequence_of(A.sort), 1)
continuity = Axiom(
    "continuity",
    "A law is continuous along a decreasing sequence of events.",
    (
        ForAll(k, ForAll(x, events(k + 1, x).implies(events(k, x))), within=natural),
        ForAll(k, P(x, mu, events(k, x)) >= c, within=natural),
    ),
    P(x, mu, ForAll(k, events(k, x), within=natural)) >= c,
)

G = Var("G", function(S.sort, REAL))
fubini_coordinate = Axiom(
    "fubini-coordinate",
    "Fubini's theorem for a product law: one coordinate can be integrated first.",
    (Range(1, n, p), Bounded(G)),
    E(S, product, G(S)).eq(E(S, product, E(x, D(p), G(Lambda(i, If(i.eq(p), x, S(i))))))),
)
conditional_law = Axiom(
    "conditional-law",
    "The law given an event of positive probability.",
    (P(x, mu, A(x)) > 0, Bounded(f)),
    E(x, Given(mu, A), f(x)).eq(E(x, mu, indicator(A(x)) * f(x)) / P(x, mu, A(x))),
)

H = Var("H", function(flips.sort, S.sort, REAL))
sides = ProductLaw(n, Lambda(p, If(A(copy(p)), Given(D(p), A), Given(D(p), Lambda(x, ~A(x))))))
tower = Axiom(
    "tower",
    "The tower rule: given which of them lie in a set, independent "
    "coordinates are still independent.",
    (
        ForAll(p, (P(x, D(p), A(x)) > 0) & (P(x, D(p), A(x)) < 1), within=Range(1, n)),
        jointly_bounded(H(flips, S), flips, S),
    ),
    E(S, product, H(Lambda(p, A(S(p))), S)).eq(
        E(copy, product, E(S, sides, H(Lambda(p, A(copy(p))), S)))
    ),
)

blocks = Var("B", sequence_of(set_of(REAL)), 1)
functions = Var("X", function(S.sort, sequence_of(BETA)))
disjoint_blocks = Axiom(
    "disjoint-blocks",
    "Functions of disjoint blocks of independent variables are mutually independent.",
    (
        ForAll(i, DependsOnly(Lambda(S, functions(S, i)), blocks(i)), within=indices),
        Disjoint(blocks, indices),
        Finite(indices),
    ),
    Independent(product, indices, functions),
)

J = Var("J", function(S.sort, S.sort, REAL))
exchange_coordinates = Axiom(
    "exchange-coordinates",
    "Exchanging coordinates between two independent copies of a product "
    "law leaves the joint law unchanged.",
    (jointly_bounded(J(S, copy), S, copy),),
    E(S, product, E(copy, product, J(S, copy))).eq(
        E(S, product, E(copy, product, J(exchanged(indices, S, copy), exchanged(indices, copy, S))))
    ),
)

X = Var("X", function(ALPHA, sequence_of(BETA)))
statistic, beta = Var("g", function(sequence_of(BETA), REAL)), Var("beta", sequence_of(REAL), 1)
mcdiarmid_moment = Axiom(
    "mcdiarmid-moment",
    "McDiarmid's moment bound, for a function with bounded differences of independent arguments.",
    (
        Finite(indices),
        Independent(mu, indices, X),
        DependsOnly(statistic, indices),
        BoundedDifferences(statistic, indices, beta),
    ),
    E(x, mu, exp(t * (statistic(X(x)) - E(x, mu, statistic(X(x))))))
    <= exp(t**2 * Sum(i, indices, beta(i) ** 2) / 8),
)

toss, payoff = Var("b", BOOL), Var("f", function(BOOL, REAL))
fair_coin = Axiom(
    "fair-coin",
    "A Rademacher sign is +1 or −1 with equal probability.",
    (),
    E(toss, COIN, payoff(toss)).eq((payoff(TRUE) + payoff(FALSE)) / 2),
)

T = Var("T", function(sigma.sort, REAL))
sign_flip = Axiom(
    "sign-flip",
    "Multiplying Rademacher signs by fixed signs leaves their law unchanged.",
    (DependsOnly(T, Range(1, n)),),
    E(sigma, signs(n), T(Lambda(i, sigma(i).eq(flips(i))))).eq(E(sigma, signs(n), T(sigma))),
)

tosses = Var("X", function(ALPHA, sequence_of(REAL)))
of_signs = Var("g", function(sequence_of(REAL), REAL))
_is_fair = ForAll(x, tosses(x, i).eq(-1) | tosses(x, i).eq(1)) & E(x, mu, tosses(x, i)).eq(0)
law_of_signs = Axiom(
    "law-of-signs",
    "Independent variables with the values ±1 and the mean 0 have the law of Rademacher signs.",
    (
        Independent(mu, Range(1, n), tosses),
        ForAll(i, _is_fair, within=Range(1, n)),
        DependsOnly(of_signs, Range(1, n)),
    ),
    E(x, mu, of_signs(tosses(x))).eq(E(sigma, signs(n), of_signs(Lambda(i, sign(sigma(i)))))),
)

u, v, L = (
    Var("u", function(REAL, REAL, REAL), 1),
    Var("v", function(REAL, ALPHA, REAL), 1),
    Var("L"),
)
contraction = Axiom(
    "contraction",
    "The contraction lemma for Rademacher averages, without absolute values.",
    (
        Subset(indices, Range(1, n)),
        NonEmpty(A),
        ForAll(i, BoundedOn(A, v(i)), within=indices),
        ForAll(i, Lipschitz(u(i), L), within=indices),
    ),
    E(sigma, signs(n), Sup(x, A, Sum(i, indices, sign(sigma(i)) * u(i, v(i, x)))))
    <= L * E(sigma, signs(n), Sup(x, A, Sum(i, indices, sign(sigma(i)) * v(i, x)))),
)
