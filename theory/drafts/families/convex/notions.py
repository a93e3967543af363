"""The notions of convex analysis, as definitions. Trusted to mean what their names say.

A vector is a function on the finite set I of coordinates. A set of vectors is its membership test.
"""

from theory.logic.terms.core import Lambda, Operand, Term, Var
from theory.logic.terms.language import (
    TRUE,
    Abs,
    Exists,
    ForAll,
    Range,
    Sum,
    define,
    implication,
    sqrt,
)
from theory.logic.terms.sorts import REAL, function, sequence_of, set_of

VECTOR = sequence_of(REAL)
INDICES = Var("I", set_of(REAL))
K = Var("K", set_of(VECTOR))
f, N, M = (Var(name, function(VECTOR, REAL)) for name in "fNM")
G = Var("G", function(VECTOR, VECTOR))
u, v, z = (Var(name, VECTOR) for name in "uvz")
phi = Var("phi", function(REAL, REAL))
a, b, c, m, s, t, mu, beta, L = map(Var, ("a", "b", "c", "m", "s", "t", "mu", "beta", "L"))
epsilon, delta = Var("epsilon"), Var("delta")
k = Var("κ§convex")

EVERYWHERE = Lambda(u, TRUE)
LINE = Range(0, 0)  # A number is a vector with this one coordinate.


def minus(one: Term, other: Term) -> Term:
    return Lambda(k, one(k) - other(k))


def along(start: Term, end: Term, share: Operand) -> Term:
    """The point that lies this share of the way from the start to the end."""
    return Lambda(k, start(k) + share * (end(k) - start(k)))


def dot(one: Term, other: Term, indices: Term = INDICES) -> Term:
    return Sum(k, indices, one(k) * other(k))


def square(vector: Term, indices: Term = INDICES) -> Term:
    return Sum(k, indices, vector(k) ** 2)


def euclidean(indices: Term = INDICES) -> Term:
    return Lambda(u, sqrt(square(u, indices)))


def agree(one: Term, other: Term) -> Term:
    return ForAll(k, one(k).eq(other(k)), within=INDICES)


def for_all(*variables: Var, claim: Term) -> Term:
    return ForAll(variables[0], for_all(*variables[1:], claim=claim)) if variables else claim


_between = [K(u), K(v), t >= 0, t <= 1, agree(z, along(u, v, t))]
ConvexSet = define(
    "convex_set", [INDICES, K], for_all(u, v, t, z, claim=implication(_between, K(z)))
)

# c·f is μ-strongly convex on K, where Q is the square of a norm. c is 1, or −1 for a concave f.
Q = Var("Q", f.sort)
below_chord = c * f(z) <= c * (f(u) + t * (f(v) - f(u))) - mu / 2 * t * (1 - t) * Q(minus(v, u))
Convex = define(
    "convex",
    [INDICES, K, f, c, mu, Q],
    for_all(u, v, t, z, claim=implication(_between, below_chord)),
)

near_tangent = (Abs(t - s) <= delta).implies(
    Abs(phi(t) - phi(s) - m * (t - s)) <= epsilon * Abs(t - s)
)
Derivative = define(
    "derivative",
    [phi, s, m],
    ForAll(epsilon, (epsilon > 0).implies(Exists(delta, (delta > 0) & ForAll(t, near_tangent)))),
)

# G gives the derivative of f along every line.
on_line = Lambda(t, f(along(u, v, t)))
Gradient = define(
    "gradient",
    [INDICES, f, G],
    for_all(u, v, s, claim=Derivative(on_line, s, dot(G(along(u, v, s)), minus(v, u)))),
)

_varies_little = square(minus(G(v), G(u))) <= beta**2 * square(minus(v, u))
Smooth = define(
    "smooth",
    [INDICES, K, f, G, beta],
    Gradient(INDICES, f, G) & for_all(u, v, claim=implication([K(u), K(v)], _varies_little)),
)

Lipschitz = define(
    "lipschitz_in",
    [INDICES, K, f, L, N],
    for_all(u, v, claim=implication([K(u), K(v)], Abs(f(v) - f(u)) <= L * N(minus(v, u)))),
)

Minimises = define("minimises", [INDICES, K, f, z], K(z) & ForAll(v, f(z) <= f(v), within=K))

Projects = define(
    "projects",
    [INDICES, K, G],
    ForAll(u, Minimises(INDICES, K, Lambda(v, square(minus(v, u))), G(u))),
)

# These two say no more than proofs use, and so hold of every norm and its dual.
_combined = agree(z, Lambda(k, a * u(k) + b * v(k)))
Norm = define(
    "norm_on",
    [INDICES, N],
    ForAll(u, N(u) >= 0)
    & for_all(u, v, a, b, z, claim=_combined.implies(N(z) <= Abs(a) * N(u) + Abs(b) * N(v))),
)
Dual = define("dual", [INDICES, N, M], for_all(u, v, claim=Abs(dot(u, v)) <= M(u) * N(v)))
