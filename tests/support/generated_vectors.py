"""Random steps of convex analysis and of linear algebra, evaluated by mpmath alone.

A step is a law on random parts, often with a wrong factor or an assumption left out. A proof is
tried on worlds unlike fracbound's examples: dense matrices, functions that couple coordinates, and
a ball. A counterexample is rebuilt from its printed values, and its assumptions are checked anew.
"""

import operator
import re
from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath

MP = mpmath.mp.clone()
MP.dps = 60
TINY = MP.mpf(10) ** -28


class Part(NamedTuple):
    tex: str
    at: object  # From a world to the value.


def made(template, function, *parts):
    texts = iter(part.tex for part in parts)
    tex = re.sub("#", lambda _: next(texts), template)
    return Part(tex, lambda world: function(*(part.at(world) for part in parts)))


def symbol(name):
    return Part(name, lambda world: world[name])


def number(value):
    value = Fraction(value)
    return Part(rf"\frac{{{value.numerator}}}{{{value.denominator}}}", lambda _: exact(value))


def exact(value):
    return MP.mpf(Fraction(value).numerator) / Fraction(value).denominator


def binary(template, function):
    return lambda one, other: made(template, function, one, other)


def unary(template, function):
    return lambda part: made(template, function, part)


def called(name):
    return lambda p: Part(f"{name}({p.tex})", lambda world: world[name](p.at(world)))


def largest_eigenvalue(matrix):
    return max(MP.eigsy((matrix + matrix.T) / 2, eigvals_only=True))


plus = binary("(# + #)", operator.add)
minus = binary("(# - #)", operator.sub)
times = binary("# #", operator.mul)
scaled = binary(r"# \cdot #", operator.mul)
over = binary(r"\frac{#}{#}", operator.truediv)
dot = binary(r"\langle #, # \rangle", lambda u, v: (u.T * v)[0])
norm = unary(r"\|#\|", MP.norm)
square = unary(r"\|#\|^2", lambda v: MP.norm(v) ** 2)
transpose = unary(r"(#)^\top", lambda m: m.T)
inverse = unary("(#)^{-1}", MP.inverse)
trace = unary(r"\operatorname{tr}(#)", lambda m: sum(m[i, i] for i in range(m.rows)))
det = unary(r"\det(#)", MP.det)
frobenius = unary(r"\|#\|_F", lambda m: MP.mnorm(m, "f"))
spectral = unary(r"\|#\|_{\mathrm{op}}", lambda m: MP.sqrt(abs(largest_eigenvalue(m.T * m))))
f, gradient, project = map(called, ("f", r"\nabla f", r"\Pi"))
x, y, A, B, S, mu, beta, L = map(symbol, (*"xyABS", r"\mu", r"\beta", "L"))


def pairs(world):
    random = Random(0)
    for size in (1, 1, 1, 10, 10, 100, Fraction(1, 100)):
        yield [some(random, world["x"].rows, 1) * exact(size) for _ in "uv"]


def bends(world):
    """The mean curvature of f between some pairs of points."""
    slope = world[r"\nabla f"]
    return [((slope(u) - slope(v)).T * (u - v))[0] / MP.norm(u - v) ** 2 for u, v in pairs(world)]


def is_definite(matrix):
    return matrix == matrix.T and largest_eigenvalue(-matrix) < 0


NEAR = MP.mpf(10) ** -15  # A gradient is known only by differences.
ASSUMPTIONS = {
    "convex": (r"f \text{ is convex}", lambda w: min(bends(w)) >= -NEAR),
    "strong": (
        r"f \text{ is } \mu\text{-strongly convex}",
        lambda w: min(bends(w)) >= w[r"\mu"] - NEAR,
    ),
    "smooth": (
        r"f \text{ is } \beta\text{-smooth}",
        lambda w: max(map(abs, bends(w))) <= w[r"\beta"] + NEAR,
    ),
    "lipschitz": (
        r"f \text{ is } L\text{-Lipschitz}",
        lambda w: all(MP.norm(w[r"\nabla f"](u)) <= w["L"] + NEAR for u, _ in pairs(w)),
    ),
    "projection": (
        r"K \text{ is closed and convex}; \Pi \text{ is the projection onto } K",
        lambda w: True,
    ),
    "definite": (r"S \text{ is positive definite}", lambda w: is_definite(w["S"])),
    "invertible": (r"A, B \text{ are invertible}", lambda w: MP.det(w["A"] * w["B"]) != 0),
}
DECLARATIONS = {
    "convex": [r"x, y \in \mathbb{R}^n", r"f \text{ is differentiable}", r"\mu, \beta, L > 0"],
    "matrices": [r"x, y \in \mathbb{R}^n", r"A, B, S \in \mathbb{R}^{n \times n}"],
}


def convex_laws(random, c):
    middle = times(number("1/2"), plus(x, y))
    p, q = random.sample([x, y, x, middle, minus(x, y), minus(x, gradient(x))], 2)
    way = minus(q, p)
    turn = minus(gradient(q), gradient(p))
    rise = minus(minus(f(q), f(p)), dot(gradient(p), way))
    half = scaled(c, number("1/2"))
    step = minus(p, times(over(number(1), beta), gradient(p)))
    moved = minus(project(q), project(p))
    return [
        ("convex", minus(f(p), f(q)), dot(gradient(p), times(c, minus(p, q)))),
        ("convex", f(times(number("1/2"), plus(p, q))), scaled(half, plus(f(p), f(q)))),
        ("strong", scaled(half, scaled(mu, square(way))), rise),
        ("strong", scaled(mu, square(way)), scaled(c, dot(turn, way))),
        ("strong", rise, scaled(half, over(square(turn), mu))),
        ("smooth", rise, scaled(half, scaled(beta, square(way)))),
        ("smooth", f(step), minus(f(p), scaled(half, over(square(gradient(p)), beta)))),
        ("convex smooth", over(square(turn), beta), scaled(c, dot(turn, way))),
        ("lipschitz", minus(f(p), f(q)), scaled(c, scaled(L, norm(way)))),
        ("lipschitz", norm(gradient(p)), scaled(c, L)),
        ("projection", square(moved), scaled(c, dot(moved, way))),
        ("projection", norm(moved), scaled(c, norm(way))),
    ]


def matrix_laws(random, c):
    P, Q = random.sample([A, B, A, B, transpose(A), plus(A, B), times(A, B)], 2)
    R, T = random.choice([(P, Q), (P, Q), (Q, P)])
    crossed = times(transpose(T), transpose(R))
    by_inverse = plus(dot(x, times(S, x)), scaled(c, dot(y, times(inverse(S), y))))
    return [
        ("", transpose(times(P, Q)), "=", crossed),
        ("", trace(times(P, times(Q, S))), "=", trace(times(S, times(R, T)))),
        ("", dot(times(P, x), times(Q, y)), "=", dot(x, times(times(transpose(R), T), y))),
        ("", det(times(P, Q)), "=", scaled(c, scaled(det(Q), det(P)))),
        ("invertible", inverse(times(A, B)), "=", times(*map(inverse, random.sample([A, B], 2)))),
        ("", norm(times(P, x)), scaled(c, scaled(spectral(R), norm(x)))),
        ("", spectral(P), scaled(c, frobenius(R))),
        ("", trace(times(P, Q)), scaled(c, scaled(frobenius(P), frobenius(Q)))),
        ("definite", scaled(number(2), dot(x, y)), by_inverse),
        ("definite", number(0), r"\preceq", times(transpose(P), times(S, R))),
    ]


class Generated(NamedTuple):
    family: str
    needs: list
    left: Part
    relation: str
    right: Part

    @property
    def claim(self):
        left = "0" if self.relation == r"\preceq" else self.left.tex
        return f"{left} {self.relation} {self.right.tex}"

    @property
    def assume(self):
        return DECLARATIONS[self.family] + [ASSUMPTIONS[name][0] for name in self.needs]

    def excess(self, world):
        """By how much the step fails."""
        if self.relation == r"\preceq":
            return largest_eigenvalue(-self.right.at(world))
        gap = self.left.at(world) - self.right.at(world)
        if self.relation == "=":
            return MP.mnorm(gap, "f") if isinstance(gap, MP.matrix) else abs(gap)
        return gap if self.relation == r"\le" else -gap

    def fault(self, verdict):
        """What the evaluator has against the verdict, if anything."""
        if verdict.verdict in ("unread", "vacuous") or "failed on it" in verdict.reason:
            return f"{verdict.verdict}: {verdict.reason}"
        if verdict.verdict == "refuted":
            world = claimed_world(verdict.counterexample["values"])
            if unmet := [name for name in self.needs if not ASSUMPTIONS[name][1](world)]:
                return f"the counterexample is not {unmet[0]}"
            return None if self.excess(world) > TINY else "the counterexample satisfies the step"
        for seed in range(12 if verdict.verdict == "proved" else 0):
            if self.excess(random_world(self.needs, Random(seed))) > NEAR:
                return f"proved, but not in world {seed}"
        return None


def generate(family, random):
    factor = number(random.choice([1, 1, 1, 1, 2, "1/2", "99/100"]))
    laws = {"convex": convex_laws, "matrices": matrix_laws}[family](random, factor)
    needs, left, *relation, right = random.choice(laws)
    kept = [name for name in needs.split() if name == "projection" or random.random() < 0.85]
    relation = relation or [random.choice([r"\le"] * 6 + [r"\ge", "="])]
    return Generated(family, kept, left, relation[0], right)


def some(random, rows, columns):
    return MP.matrix([[random.uniform(-2, 2) for _ in range(columns)] for _ in range(rows)])


def random_world(needs, random):
    """f is a quadratic plus a softplus, and has no property that is not asked of it."""
    n = random.randint(1, 3)
    world = {name: some(random, n, n if name.isupper() else 1) for name in "xyABS"}
    Q, tilt, ridge = some(random, n, n), some(random, n, 1), some(random, n, 1)
    is_convex = "convex" in needs or "strong" in needs
    Q = (Q.T * Q if is_convex else Q + Q.T) * ("lipschitz" not in needs)
    weight = random.choice([0, 1] if is_convex else [0, 1, -1])
    if "definite" in needs:
        world["S"] = world["S"].T * world["S"]

    def value(u):
        return (u.T * Q * u / 2 + tilt.T * u)[0] + weight * MP.log(1 + MP.exp((ridge.T * u)[0]))

    steepest = max(largest_eigenvalue(Q), largest_eigenvalue(-Q))
    return world | {
        "f": value,
        r"\nabla f": differenced(value),
        r"\Pi": lambda u: u / max(1, MP.norm(u)),
        r"\mu": -largest_eigenvalue(-Q) if "strong" in needs else exact(random.randint(1, 3)),
        r"\beta": steepest + abs(weight) * MP.norm(ridge) ** 2 / 4 + TINY,
        "L": MP.norm(tilt) + abs(weight) * MP.norm(ridge),
    }


def differenced(function):
    def slope(u):
        steps = [MP.eye(u.rows)[:, at] * TINY for at in range(u.rows)]
        return MP.matrix([(function(u + step) - function(u - step)) / 2 / TINY for step in steps])

    return slope


def claimed_world(values):
    """An entry that is not printed may be anything."""
    n = int(values["n"])
    indices = range(1, n + 1)

    def given(name):
        return exact(values.get(name, 0))

    world = {name: given(name) for name in (r"\mu", r"\beta", "L")}
    world |= {v: MP.matrix([given(f"{v}_{{{i}}}") for i in indices]) for v in "xy"}
    for name in "ABS":
        world[name] = MP.matrix([[given(f"{name}_{{{i},{j}}}") for j in indices] for i in indices])
    low, high = map(exact, re.findall(r"[-\d./]+", values.get("K", "[0, 0]"))[:2])
    world[r"\Pi"] = lambda u: u.apply(lambda entry: max(low, min(entry, high)))
    world["f"] = lambda u: formula_at(values.get("f(u)", "0"), u)
    return world | {r"\nabla f": differenced(world["f"])}


def formula_at(text, u):
    total = 0
    for sign, term in re.findall(r"(^|- |\+ )(?!- )(.+?)(?= [-+] |$)", text):
        size, shape = re.fullmatch(r"([\d./]*) ?(.*)", term).groups()
        s = u[int(found[1]) - 1 if (found := re.search(r"u_(\d+)", shape)) else 0]
        if shape.startswith("huber"):
            r = exact(shape[:-1].split(", ")[1])
            value = s**2 / 2 if abs(s) <= r else r * (abs(s) - r / 2)
        elif shape.startswith("max"):
            value = max(s, 0) ** 2
        else:
            value = s**2 if shape.endswith("^2") else s if shape else 1
        total += (-1 if sign == "- " else 1) * exact(size or 1) * value
    return total
