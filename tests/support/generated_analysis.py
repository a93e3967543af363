"""Random steps of calculus, distributions, information and rates, judged by mpmath alone.

A step is a textbook formula with random numbers in it, often with a wrong factor or a wrong
relation. Its left side is worked out numerically, so the judge does not rest on the formula. A
rate is judged by the exponents of its terms.
"""

from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath

MP = mpmath.mp.clone()
MP.dps = 20
NEAR = 1e-9


def real(value):
    return MP.mpf(Fraction(value).numerator) / Fraction(value).denominator


def tex(value):
    value = Fraction(value)
    fraction = rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    text = str(abs(value)) if value.denominator == 1 else fraction
    return f"(-{text})" if value < 0 else text


def some(random, *values):
    return Fraction(random.choice(values))


def gaussian_mean(f):
    return MP.quad(lambda z: f(z) * MP.npdf(z), [-MP.inf, -8, 0, 8, MP.inf])


def calculus(random):
    """Each law has two sides, and their values as functions of 0 < a < 1."""
    k, c, p = random.randint(0, 3), some(random, 1, 2, "1/2"), some(random, "3/2", 2, "5/2")
    C, P = real(c), real(p)
    return [
        (
            rf"\int_0^\infty x^{k} e^{{-{tex(c)} a x}} dx",
            rf"\frac{{{k}!}}{{({tex(c)} a)^{k + 1}}}",
            lambda a: MP.quad(lambda x: x**k * MP.exp(-C * x), [0, 5, MP.inf]) / a ** (k + 1),
            lambda a: MP.factorial(k) / (C * a) ** (k + 1),
        ),
        (
            rf"\int_a^{{{k + 1}}} x^{{-{tex(p)}}} dx",
            rf"\frac{{a^{{1 - {tex(p)}}} - {k + 1}^{{1 - {tex(p)}}}}}{{{tex(p)} - 1}}",
            lambda a: MP.quad(lambda u: MP.exp(u * (1 - P)), [MP.ln(a), MP.ln(k + 1)]),
            lambda a: (a ** (1 - P) - (k + 1) ** (1 - P)) / (P - 1),
        ),
        (
            rf"\int_0^{k + 1} |x - a| dx",
            rf"\frac{{a^2 + ({k + 1} - a)^2}}{{2}}",
            lambda a: MP.quad(lambda x: abs(x - a), [0, a, k + 1]),
            lambda a: (a**2 + (k + 1 - a) ** 2) / 2,
        ),
        (
            rf"\sum_{{t={k}}}^\infty {tex(c)} a^t",
            rf"\frac{{{tex(c)} a^{k}}}{{1 - a}}",
            lambda a: MP.nsum(lambda t: C * a**t, [k, MP.inf], method="shanks"),
            lambda a: C * a**k / (1 - a),
        ),
        (
            rf"\sum_{{t={k + 1}}}^\infty t^{{-{tex(p)}}}",
            rf"\frac{{{k + 1}^{{1 - {tex(p)}}}}}{{{tex(p)} - 1}}",
            lambda _: MP.zeta(P, k + 1),
            lambda _: (k + 1) ** (1 - P) / (P - 1),
        ),
        (
            rf"\frac{{d}}{{da}} \big(a^{k} \ln(1 + {tex(c)} a)\big)",
            rf"{k} a^{{{k - 1}}} \ln(1 + {tex(c)} a) + \frac{{{tex(c)} a^{k}}}{{1 + {tex(c)} a}}",
            lambda a: MP.diff(lambda x: x**k * MP.ln(1 + C * x), a),
            lambda a: k * a ** (k - 1) * MP.ln(1 + C * a) + C * a**k / (1 + C * a),
        ),
    ]


def distributions(random):
    k, c = random.randint(1, 3), some(random, 1, 2, "1/2", -1)
    C = real(c)
    return [
        (
            r"X \sim N(1, a^2)",
            rf"\mathbb{{E}}[e^{{{tex(c)} X}}]",
            rf"e^{{{tex(c)} + {tex(c * c)} a^2/2}}",
            lambda a: gaussian_mean(lambda z: MP.exp(C * (1 + a * z))),
            lambda a: MP.exp(C + C * C * a * a / 2),
        ),
        (
            r"X \sim N(0, 1)",
            rf"\Pr(|X| > {k} a)",
            rf"2 e^{{-{k * k} a^2/2}}",
            lambda a: 2 * MP.ncdf(-k * a),
            lambda a: 2 * MP.exp(-((k * a) ** 2) / 2),
        ),
        (
            r"X \sim U[0, a]",
            rf"\mathbb{{E}}[X^{k}]",
            rf"\frac{{a^{k}}}{{{k + 1}}}",
            lambda a: MP.quad(lambda x: x**k / a, [0, a]),
            lambda a: a**k / (k + 1),
        ),
        (
            r"X \sim \mathrm{Ber}(a)",
            rf"\mathbb{{E}}[(X - a)^{k + 1}]",
            r"a (1 - a)",
            lambda a: a * (1 - a) ** (k + 1) + (1 - a) * (-a) ** (k + 1),
            lambda a: a * (1 - a),
        ),
        (
            r"X \text{ Rademacher}",
            rf"\mathbb{{E}}[e^{{{tex(c)} a X}}]",
            rf"e^{{{tex(c * c)} a^2/2}}",
            lambda a: MP.cosh(C * a),
            lambda a: MP.exp((C * a) ** 2 / 2),
        ),
    ]


def divergence(p, q):
    return MP.fsum(a * MP.ln(a / b) for a, b in zip(p, q, strict=True) if a)


def variation(p, q):
    return MP.fsum(abs(a - b) for a, b in zip(p, q, strict=True)) / 2


QUANTITIES = {
    r"\mathrm{KL}(p \| q)": divergence,
    r"2 \mathrm{TV}(p, q)^2": lambda p, q: 2 * variation(p, q) ** 2,
    r"\mathrm{TV}(p, q)": variation,
    "H(p)": lambda p, _: -divergence(p, [1] * len(p)),
    r"\ln K": lambda p, _: MP.ln(len(p)),
    "1": lambda *_: 1,
}
LAWS_OF_INFORMATION = [(1, 0), (2, 5), (3, 4), (1, 2), (2, 0), (0, 4)]


class Formula(NamedTuple):
    """left relation factor·right, for every a between 0 and 1."""

    family: str
    assume: list[str]
    claim: str
    relation: str
    gap: object  # From the parameters to left − factor·right.
    samples: list

    def fails_at(self, parameters, tolerance):
        gap = self.gap(*parameters)
        return {"=": abs(gap), r"\le": gap, r"\ge": -gap}[self.relation] > tolerance

    def fault(self, verdict):
        if verdict.verdict in ("unread", "vacuous"):
            return f"{verdict.verdict}: {verdict.reason}"
        if verdict.verdict == "proved" and any(self.fails_at(s, NEAR) for s in self.samples):
            return "proved, but it fails at a sample"
        if verdict.verdict != "refuted":
            return None
        parameters = self.claimed(verdict.counterexample["values"])
        if parameters is None:
            return "the counterexample breaks an assumption"
        return None if self.fails_at(parameters, 1e-16) else "the counterexample satisfies the step"

    def claimed(self, values):
        if self.family != "information":
            a = Fraction(values.get("a", "1/2"))
            return [real(a)] if 0 < a < 1 else None
        p, q = (
            [Fraction(v) for n, v in sorted(values.items()) if n[:2] == s] for s in ("p_", "q_")
        )
        are_laws = sum(p) == sum(q) == 1 and min(p) >= 0 and min(q) > 0
        return [list(map(real, p)), list(map(real, q))] if are_laws else None


def some_law(random, size):
    weights = [real(random.choice([1, 1, 2, 9, 50])) for _ in range(size)]
    return [weight / sum(weights) for weight in weights]


def formula(family, random):
    factor = some(random, 1, 1, 1, 1, 2, "1/2", "99/100")
    relation = random.choice([r"\le", r"\le", r"\ge", "="])
    if family == "information":
        names = list(QUANTITIES)
        left, right = (names[at] for at in random.choice(LAWS_OF_INFORMATION))
        one, other = (QUANTITIES[side] for side in (left, right))
        assume = [r"p, q \in \Delta_K", r"q_j > 0 \text{ for all } j \in [K]"]
        samples = [[some_law(random, size), some_law(random, size)] for size in [1, 2, 2, 3, 5] * 4]
    else:
        *assume, left, right, one, other = random.choice(LAWS[family](random))
        assume.append("0 < a < 1")
        samples = [[real(a)] for a in ("1/10", "1/2", "9/10")]

    def gap(*parameters):
        small, large = one(*parameters), real(factor) * other(*parameters)
        return (small - large) / (1 + abs(large))

    claim = rf"{left} {relation} {tex(factor)} \cdot \big({right}\big)"
    return Formula(family, assume, claim, relation, gap, samples)


class Rate(NamedTuple):
    family: str
    assume: list[str]
    claim: str
    is_true: bool

    def fault(self, verdict):
        wrong = ("refuted" if self.is_true else "proved", "unread", "vacuous")
        return f"{verdict.verdict}: {verdict.reason}" if verdict.verdict in wrong else None


def rate(random):
    """A sum of terms c·Tᵃ·(ln T)ᵇ grows like the one whose (a, b) is last in order."""

    def exponents():
        return some(random, -1, "-1/2", 0, "1/3", "1/2", "2/3", 1, 2), random.choice([0, 0, 1, 2])

    def term(a, b):
        return rf"{random.randint(1, 9)} T^{{{a}}}" + (rf" (\ln T)^{b}" if b else "")

    terms = [exponents() for _ in range(random.randint(1, 3))]
    top = max(terms)
    bound = random.choice([top, top, (top[0], 0), exponents()])
    truths = {
        "O": top <= bound,
        "o": top < bound,
        r"\Omega": top >= bound,
        r"\Theta": top == bound,
        r"\tilde{O}": top[0] <= bound[0],
    }
    order = random.choice(list(truths))
    claim = rf"{' + '.join(term(*pair) for pair in terms)} = {order}({term(*bound)})"
    return Rate("rates", random.choice([[r"T \to \infty"], []]), claim, truths[order])


LAWS = {"calculus": calculus, "distributions": distributions}
FAMILIES = (*LAWS, "information", "rates")


def generate(family: str, random: Random):
    return rate(random) if family == "rates" else formula(family, random)
