"""Definition 3, and the Rademacher complexities that it extends."""

from theory.bounds.paper.setting import (
    C,
    N,
    S,
    Z,
    classes,
    examples,
    i,
    j,
    kappa,
    law,
    mapped,
    phi,
    w,
)
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import E, Sum, Sup, define, iid, sign, signs, size
from theory.logic.terms.sorts import BETA, BOOL, REAL, function, law_of, sequence_of, set_of

q = Var("q", function(BETA, REAL))
Q = Var("Q_cal", set_of(q.sort))
sigma = Var("sigma", sequence_of(BOOL), 1)
_A, _mu, _D = Var("A", set_of(REAL)), Var("mu", law.sort), Var("D", law_of(BETA))


def best_fit(functions: Term, points: Term, among: Term, member: Var = q) -> Term:
    """sup_q Σᵢ σᵢ q(zᵢ)."""
    return Sup(member, functions, Sum(i, among, sign(sigma(i)) * member(points(i))))


def average_fit(
    functions: Term, points: Term, among: Term, member: Var = q, count: Term = N
) -> Term:
    return E(sigma, signs(count), best_fit(functions, points, among, member))


# The paper omits the factor 2/k here (erratum E1).
Rademacher = define("rademacher", [Q, Z, _A, N], 2 / size(_A) * average_fit(Q, Z, _A))
MeanRademacher = define(
    "mean_rademacher", [Q, _D, N], E(Z, iid(N, _D), Rademacher(Q, Z, examples, N))
)
FractionalRademacher = define(
    "fractional_rademacher",
    [Q, Z, N, kappa, C, w],
    2 / N * Sum(j, classes, w(j) * average_fit(Q, Z, C(j))),
)
MeanFractionalRademacher = define(
    "mean_fractional_rademacher",
    [Q, phi, _mu, N, kappa, C, w],
    E(S, _mu, FractionalRademacher(Q, mapped(S), N, kappa, C, w)),
)
COMPLEXITIES = (Rademacher, MeanRademacher, FractionalRademacher, MeanFractionalRademacher)


def fractional(functions: Term, points: Term) -> Term:
    return FractionalRademacher(functions, points, N, kappa, C, w)


def mean_fractional(functions: Term) -> Term:
    return MeanFractionalRademacher(functions, phi, law, N, kappa, C, w)
