"""Random bounds on growth functions, tails and Rademacher averages, judged by enumeration.

A step has the shape of a known theorem, with constants that are right, loose or too small. A
world holds the numbers, a law on a few points and a few functions, and every mean is a sum.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, e, exp, log, prod, sqrt
from random import Random
from types import SimpleNamespace as World
from typing import NamedTuple

from tests.support.generated_analysis import some, tex

NEAR = 1e-12
SIGN = [(-1, Fraction(1, 2)), (1, Fraction(1, 2))]


class Bound(NamedTuple):
    family: str
    assume: list[str]
    claim: str
    gap: object  # From a world to left − right.
    allows: object  # Whether a world meets the assumptions.
    worlds: list
    world_of: object  # From the values of a counterexample to a world.

    def fault(self, verdict):
        if verdict.verdict in ("unread", "vacuous") or "failed on it" in verdict.reason:
            return f"{verdict.verdict}: {verdict.reason}"
        if verdict.verdict == "proved":
            is_false = any(self.gap(w) > NEAR for w in self.worlds if self.allows(w))
            return "proved, but it fails in a world" if is_false else None
        if verdict.verdict != "refuted":
            return None
        world = self.world_of(verdict.counterexample["values"])
        if not self.allows(world):
            return "the counterexample breaks an assumption"
        return None if self.gap(world) > 0 else "the counterexample satisfies the step"


def mean(law, count, payoff):
    """Over so many independent draws."""
    rows = (zip(*draws, strict=True) for draws in product(law, repeat=count))
    return sum(prod(masses) * payoff(points) for points, masses in rows)


def some_law(random, points):
    weights = [random.choice([1, 1, 2, 9, 50]) for _ in points]
    return [(p, Fraction(w, sum(weights))) for p, w in zip(points, weights, strict=True)]


def law_in(values, name):
    """That of the first member of the sample."""
    law = Counter()
    for key, text in values.items():
        if found := re.fullmatch(rf"{name}_\{{1\}}\((.*)\)", key):
            law[Fraction(text)] += Fraction(values[rf"\mathbb{{P}}({found[1]})"])
    return list(law.items())


def is_law(law):
    return sum(mass for _, mass in law) == 1 and all(mass >= 0 for _, mass in law)


def subsets(n, d):
    return sum(comb(n, i) for i in range(d + 1))


def growth(random):
    """The class of a world holds all sets of at most `size` points."""
    k, c, extra = random.randint(1, 3), some(random, 1, 1, 2, "1/2"), random.choice([0, 0, 1])
    m, shift = random.choice([k, k, k + 1, 1]), random.choice([0, 1, 1, 2])
    left, count = random.choice(
        [
            (rf"\Pi_H({k} n)", lambda w: subsets(k * w.n, w.size)),
            (rf"\sum_{{i=0}}^d \binom{{{k} n}}{{i}}", lambda w: subsets(k * w.n, w.d)),
        ]
    )
    base, size = random.choice(
        [
            (rf"\frac{{{m} e n}}{{d}}", lambda w: m * e * w.n / w.d),
            (rf"\frac{{{m + extra} n}}{{d}}", lambda w: Fraction((m + extra) * w.n, w.d)),
            (f"{m} n + {shift}", lambda w: m * w.n + shift),
        ]
    )
    claim, gap = random.choice(
        [
            (rf"{left} \le {tex(c)} ({base})^d", lambda w: count(w) - c * size(w) ** w.d),
            (
                rf"\ln ({left}) \le {tex(c)} d \ln ({base})",
                lambda w: log(count(w)) - c * w.d * log(size(w)),
            ),
        ]
    )
    is_long, is_exact = random.random() < 0.8, random.random() < 0.5
    assume = [r"n, d \in \mathbb{N}", *[r"d \le n"] * is_long]
    if "H" in left:
        assume.append(rf"H \text{{ has VC dimension {'' if is_exact else 'at most '}}} d")

    def allows(w):
        fits = w.size == w.d or (w.size < w.d and not is_exact)
        return min(w.n, w.d) >= 1 and fits and (w.d <= w.n or not is_long)

    def world_of(values):
        d = int(values["d"])
        return World(n=int(values["n"]), d=d, size=int(values.get(r"\mathrm{VCdim}(H)", d)))

    worlds = [World(n=n, d=d, size=d) for n in (1, 2, 3, 5, 30) for d in (1, 2, 3, 5, 20)]
    return Bound("growth", assume, claim, gap, allows, worlds, world_of)


def tails(random):
    """Of a sum of centred variables within [−b, b], whose variances add up to at most v."""
    b = some(random, 1, 2, 3, "1/2")
    p, q = some(random, 2, 2, 2, 3, 1, "1/4"), some(random, "2/3", "2/3", 1, 2, "1/10")
    is_two_sided = random.random() < 0.4
    factor = random.choice([1, 1 + is_two_sided, 2])
    level, bound, sides = random.choice(
        [
            (
                "t",
                rf"\frac{{t^2}}{{{tex(p * b * b)} n}}",
                lambda w: (w.t, w.t**2 / (p * b * b * w.n)),
            ),
            (
                "t",
                rf"\frac{{t^2}}{{{tex(p)} v + {tex(q * b)} t}}",
                lambda w: (w.t, w.t**2 / (p * w.v + q * b * w.t)),
            ),
            (
                rf"\sqrt{{{tex(p)} v t}} + {tex(q * b / 2)} t",
                "t",
                lambda w: (sqrt(p * w.v * w.t) + q * b * w.t / 2 - NEAR, w.t),
            ),
        ]
    )
    total = r"\sum_{i=1}^n X_i"
    total = f"|{total}|" if is_two_sided else total
    claim = rf"\Pr({total} \ge {level}) \le {factor} \exp(-{bound})"
    assume = [r"X_i \text{ i.i.d.}", r"\mathbb{E}[X_i] = 0", rf"|X_i| \le {tex(b)}"]
    assume += [r"n \in \mathbb{N}", "t > 0"]
    assume += [r"\sum_{i=1}^n \mathbb{E}[X_i^2] \le v", "v > 0"] * ("v" in level + bound)

    def gap(w):
        least, exponent = sides(w)
        size = abs if is_two_sided else Fraction
        return mean(w.law, w.n, lambda x: size(sum(x)) >= least) - factor * exp(-exponent)

    def allows(w):
        is_centred = is_law(w.law) and mean(w.law, 1, sum) == 0
        is_tame = all(abs(x) <= b for x, mass in w.law if mass)
        return is_centred and is_tame and w.t > 0 and w.n * mean(w.law, 1, square) <= w.v

    def world_of(values):
        n = int(values["n"])
        v = Fraction(values.get("v", n * b * b))
        return World(n=n, t=Fraction(values["t"]), v=v, law=law_in(values, "X"))

    worlds = []
    for odds, n, share in product((1, 3, 50), (1, 2, 5), ("1/4", "1/2", 1, 3)):
        law = [(b, Fraction(1, odds + 1)), (-b / odds, Fraction(odds, odds + 1))]
        worlds.append(World(n=n, t=n * b * Fraction(share), v=n * b * b / odds, law=law))
    return Bound("tails", assume, claim, gap, allows, worlds, world_of)


def square(points):
    return points[0] ** 2


# Each is a sum over i, as a function of f, the sample, the ghost sample, the signs and E f.
SUMMANDS = {
    r"f(Z_i) - \mathbb{E}[f(Z_1)]": lambda f, z, y, s, centre: f[z] - centre,
    r"\mathbb{E}[f(Z_1)] - f(Z_i)": lambda f, z, y, s, centre: centre - f[z],
    r"f(Z_i) - f(Z_i')": lambda f, z, y, s, centre: f[z] - f[y],
    r"\sigma_i (f(Z_i) - f(Z_i'))": lambda f, z, y, s, centre: s * (f[z] - f[y]),
    r"\sigma_i f(Z_i)": lambda f, z, y, s, centre: s * f[z],
    r"-\sigma_i f(Z_i)": lambda f, z, y, s, centre: -s * f[z],
}


def average(summand, is_absolute):
    """The LaTeX of E sup Σ, and its value as a function of the world."""
    total = rf"\sum_{{i=1}}^n ({summand})"
    size = abs if is_absolute else Fraction

    def value(w):
        centres = [sum(mass * f[z] for z, mass in w.law) for f in w.functions]
        triples = [((z, y, s), p * q * r) for (z, p), (y, q), (s, r) in product(w.law, w.law, SIGN)]

        def best(draws):
            pairs = zip(w.functions, centres, strict=True)
            return max(size(sum(SUMMANDS[summand](f, *d, c) for d in draws)) for f, c in pairs)

        return mean(triples, w.n, best)

    return rf"\mathbb{{E}} \sup_{{f \in F}} {f'|{total}|' if is_absolute else total}", value


def samples(random):
    first, second = random.sample(list(SUMMANDS), 2)
    if random.random() < 0.7:
        first, second = sorted((first, second), key=list(SUMMANDS).index)
    is_absolute = random.random() < 0.4
    left, small = average(first, is_absolute)
    right, large = average(second, is_absolute != (random.random() < 0.15))
    factor = some(random, 1, 1, 2, 2, 2, 3, "1/2", "3/2")
    assume = [r"Z_i \text{ i.i.d.}", r"n \in \mathbb{N}"]
    assume += [r"Z' \text{ is an independent copy of } Z"] * ("'" in left + right)
    if r"\sigma" in left + right:
        assume += [r"\sigma_i \text{ i.i.d. Rademacher}"]
        assume += [r"\sigma \text{ is independent of } " + ("(Z, Z')" if assume[3:] else "Z")]

    def world_of(values):
        tables = {name: {} for name in values["F"][1:-1].split(", ")}
        for key, text in values.items():
            if (found := re.fullmatch(r"(.*)\((.*)\)", key)) and found[1] in tables:
                tables[found[1]][Fraction(found[2])] = Fraction(text)
        return World(n=int(values["n"]), law=law_in(values, "Z"), functions=[*tables.values()])

    worlds = []
    for n, count in [(1, 1), (1, 2), (1, 2), (1, 3), (2, 2), (2, 3)] * 2:
        functions = [{z: random.randint(-2, 2) for z in (0, 1)} for _ in range(count)]
        worlds.append(World(n=n, law=some_law(random, (0, 1)), functions=functions))
    return Bound(
        "samples",
        assume,
        rf"{left} \le {tex(factor)} {right}",
        lambda w: small(w) - factor * large(w),
        lambda w: is_law(w.law) and w.n >= 1,
        worlds,
        world_of,
    )


FAMILIES = {"growth": growth, "tails": tails, "samples": samples}


def generate(family: str, random: Random):
    return FAMILIES[family](random)
