"""Random steps, with a writer and an evaluator that share no code with fracbound.

A step is a law of its family on random parts, and half of them are then damaged. Nothing
records whether one is true: the evaluator tests each verdict.
"""

import math
import operator
from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath

from tests.support import generated_analysis, generated_samples, generated_vectors

MP = mpmath.mp.clone()
MP.dps = 60
FAMILIES = ("algebra", "explog", "piecewise", "sums", "operators")
# Families with generators of their own. One takes the family's name and a `Random`, and gives a
# step with `family`, `claim`, `assume` and `fault(verdict)`.
EXTRA = {"convex": generated_vectors.generate, "matrices": generated_vectors.generate}
EXTRA |= dict.fromkeys(generated_analysis.FAMILIES, generated_analysis.generate)
EXTRA |= dict.fromkeys(generated_samples.FAMILIES, generated_samples.generate)


class NoValue(Exception):
    pass


FORMS = {
    "+": "({} + {})",
    "-": "({} - {})",
    "*": r"({} \cdot {})",
    "/": r"\frac{{{}}}{{{}}}",
    "^": "({})^{{{}}}",
    "sqrt": r"\sqrt{{{}}}",
    "exp": r"\exp({})",
    "ln": r"\ln({})",
    "abs": r"\left|({})\right|",
    "min": r"\min({}, {})",
    "max": r"\max({}, {})",
    "floor": r"\lfloor {} \rfloor",
    "ceil": r"\lceil {} \rceil",
    "neg": "(-{})",
    "ind": r"\mathbb{{1}}[{} \le {}]",
    "sum": r"\left(\sum_{{i=1}}^n {}\right)",
    "prod": r"\left(\prod_{{i=1}}^n {}\right)",
    "imax": r"\left(\max_{{1 \le i \le n}} {}\right)",
    "sup": r"\left(\sup_{{h \in \mathcal{{H}}}} {}\right)",
    "inf": r"\left(\inf_{{h \in \mathcal{{H}}}} {}\right)",
    "E": r"\mathbb{{E}}[{}]",
    "P": r"\mathbb{{P}}({} \le {})",
    "Var": r"\operatorname{{Var}}({})",
}


def latex(tree):
    if isinstance(tree, tuple):
        return FORMS[tree[0]].format(*map(latex, tree[1:]))
    return (
        rf"\frac{{{tree.numerator}}}{{{tree.denominator}}}"
        if isinstance(tree, Fraction)
        else f"({tree})"
        if str(tree)[0] == "-"
        else str(tree)
    )


def inexact(value):
    return (
        MP.mpf(value.numerator) / value.denominator if isinstance(value, Fraction | int) else value
    )


def snapped(value):
    """Rounding errors must not decide a tie."""
    if isinstance(value, Fraction | int):
        return Fraction(value)
    return (
        Fraction(int(MP.nint(value)))
        if abs(value - MP.nint(value)) < 1e-45 and abs(value) < 1e9
        else value
    )


def mixed(function):
    return lambda a, b: (
        function(a, b)
        if isinstance(a, Fraction) and isinstance(b, Fraction)
        else function(inexact(a), inexact(b))
    )


def difference(a, b):
    gap = mixed(operator.sub)(a, b)
    return (
        Fraction(0)
        if not isinstance(gap, Fraction) and abs(gap) <= 1e-50 * abs(inexact(a))
        else gap
    )


def defined_if(condition, compute):
    if not condition:
        raise NoValue
    return compute()


def power(a, b):
    b = snapped(b)
    if isinstance(b, Fraction) and b.denominator == 1:
        return defined_if(
            a != 0 or b >= 0, lambda: a ** int(b) if abs(b) < 50 else inexact(a) ** int(b)
        )
    return defined_if(a > 0 or (a == 0 and b > 0), lambda: inexact(a) ** inexact(b))


add, times = (lambda a, b: difference(a, -b)), mixed(operator.mul)
OPERATIONS = {
    "+": add,
    "-": difference,
    "*": times,
    "/": lambda a, b: defined_if(b != 0, lambda: mixed(operator.truediv)(a, b)),
    "^": power,
    "sqrt": lambda a: defined_if(a >= 0, lambda: MP.sqrt(inexact(a))),
    "neg": operator.neg,
    "abs": abs,
    "exp": lambda a: MP.exp(inexact(a)),
    "ln": lambda a: defined_if(a > 0, lambda: MP.log(inexact(a))),
    "min": lambda a, b: a if difference(a, b) <= 0 else b,
    "max": lambda a, b: b if difference(a, b) <= 0 else a,
    "floor": lambda a: Fraction(math.floor(snapped(a))),
    "ceil": lambda a: Fraction(math.ceil(snapped(a))),
    "ind": lambda a, b: Fraction(difference(a, b) <= 0),
}


def folded(name, values):
    result = values[0]
    for more in values[1:]:
        result = OPERATIONS[name](result, more)
    return result


def value(tree, world, at=None):
    """`world` looks a symbol up by its name; `at` is the index, member or outcome."""
    if isinstance(tree, str):
        return world(
            tree[0] + f"_{{{at}}}"
            if "_" in tree
            else f"{tree[0]}({at})"
            if tree[0] in "XYfg"
            else tree
        )
    if not isinstance(tree, tuple):
        return Fraction(tree)
    name, *parts = tree
    if name in OPERATIONS:
        return OPERATIONS[name](*(value(part, world, at) for part in parts))
    if name in ("P", "Var"):
        return value(
            ("E", ("ind", *parts) if name == "P" else ("^", ("-", parts[0], ("E", parts[0])), 2)),
            world,
        )
    if name == "E":
        return folded(
            "+",
            [
                times(world(rf"\mathbb{{P}}({w})"), value(parts[0], world, w))
                for w in world("outcomes")
            ],
        )
    places = world("members") if name in ("sup", "inf") else range(1, int(world("n")) + 1)
    return folded(
        {"sum": "+", "prod": "*", "inf": "min"}.get(name, "max"),
        [value(parts[0], world, at) for at in places],
    )


class Generated(NamedTuple):
    family: str
    left: object
    relation: str
    right: object
    ranges: dict  # Each symbol's kind of range.

    @property
    def claim(self):
        return f"{latex(self.left)} {self.relation} {latex(self.right)}"

    @property
    def assume(self):
        declarations = {
            "sums": [r"n \in \mathbb{N}"],
            "operators": [r"X, Y \text{ random}", r"f, g \text{ functions}"],
        }
        return declarations.get(self.family, []) + [
            RANGES[kind][0].format(name) for name, kind in self.ranges.items()
        ]

    def holds(self, world):
        gap = difference(value(self.left, world), value(self.right, world))
        return {r"\le": gap <= 0, "<": gap < 0, "=": gap == 0, r"\ge": gap >= 0}[self.relation]

    def fault(self, verdict):
        return fault(self, verdict)

    def allows(self, name, number):
        return all(
            RANGES[kind][1](number) for symbol, kind in self.ranges.items() if symbol[0] == name[0]
        )


RANGES = {
    "positive": ("{} > 0", lambda x: x > 0),
    "nonnegative": (r"{} \ge 0", lambda x: x >= 0),
    "unit": (r"0 < {} \le 1", lambda x: 0 < x <= 1),
    "large": (r"{} \ge 1", lambda x: x >= 1),
    "natural": (r"{} \in \mathbb{{N}}", lambda x: x >= 1 and x.denominator == 1),
}
HALF, LE = Fraction(1, 2), r"\le"


def part(random, leaves, operations, depth=1):
    if depth == 0 or random.random() < 0.45:
        return random.choice(leaves) if random.random() < 0.85 else random.choice([1, 2, 3, HALF])
    name = random.choice(operations)
    arity = 2 if name in ("+", "-", "*", "/", "min", "max") else 1
    return (name, *(part(random, leaves, operations, depth - 1) for _ in range(arity)))


def laws(family, random):
    def square(t):
        return "^", t, 2

    a, b = (
        part(
            random,
            ["x", "y"],
            {"algebra": "+-*/", "explog": "+*"}.get(family, ["+", "-", "neg", "abs"]),
        )
        for _ in "ab"
    )
    c = random.choice(["x", 2, HALF])
    u, v = (part(random, ["a_i", "b_i"], ["+", "*", "abs"]) for _ in "uv")
    U, V = (part(random, ["X", "Y"], ["+", "-", "abs"]) for _ in "UV")
    f, g = (part(random, ["f(h)", "g(h)"], ["+", "neg", "abs"]) for _ in "fg")
    return {
        "algebra": [
            (("*", 2, ("*", a, b)), LE, ("+", square(a), square(b))),
            (("*", ("+", a, b), ("-", a, b)), "=", ("-", square(a), square(b))),
            (("/", ("*", a, b), b), "=", a),
            (("sqrt", square(a)), "=", ("abs", a)),
            (("sqrt", ("*", "x", "y")), LE, ("/", ("+", "x", "y"), 2)),
            (2, LE, ("+", a, ("/", 1, a))),
            (square(("^", a, HALF)), "=", a),
            (("*", ("^", a, -2), ("^", a, 3)), "=", a),
        ],
        "explog": [
            (("+", 1, a), LE, ("exp", a)),
            (("ln", a), LE, ("-", a, 1)),
            (("ln", ("*", a, b)), "=", ("+", ("ln", a), ("ln", b))),
            (("exp", ("-", a, b)), "=", ("/", ("exp", a), ("exp", b))),
            (("exp", ("ln", a)), "=", a),
            (("ln", square(a)), "=", ("*", 2, ("ln", a))),
            (("^", "x", ("+", "y", 1)), "=", ("*", "x", ("^", "x", "y"))),
            (("ln", a), "<", ("ln", ("+", a, b))),
            (("-", "x", ("/", square("x"), 2)), LE, ("ln", ("+", 1, "x"))),
        ],
        "piecewise": [
            (("abs", ("+", a, b)), LE, ("+", ("abs", a), ("abs", b))),
            (("+", ("min", a, b), ("max", a, b)), "=", ("+", a, b)),
            (("floor", a), LE, ("ceil", a)),
            (("-", a, 1), "<", ("floor", a)),
            (("floor", ("+", a, 2)), "=", ("+", ("floor", a), 2)),
            (("ind", a, 0), LE, ("max", 0, ("-", 1, a))),
            (("*", 2, ("floor", ("/", a, 2))), r"\ge", ("-", a, 2)),
            (("-", "x", 1), LE, ("*", 2, ("floor", ("/", "x", 2)))),
            (("max", ("*", c, a), ("*", c, b)), "=", ("*", c, ("max", a, b))),
        ],
        "sums": [
            (("sum", ("+", ("*", c, u), v)), "=", ("+", ("*", c, ("sum", u)), ("sum", v))),
            (("abs", ("sum", u)), LE, ("sum", ("abs", u))),
            (("sum", ("min", u, v)), LE, ("sum", u)),
            (("sum", ("+", u, c)), "=", ("+", ("sum", u), ("*", "n", c))),
            (("imax", ("+", u, v)), LE, ("+", ("imax", u), ("imax", v))),
            (("imax", u), LE, ("sum", ("abs", u))),
            (("prod", ("*", "a_i", "b_i")), "=", ("*", ("prod", "a_i"), ("prod", "b_i"))),
            (0, LE, ("sum", ("*", u, v))),
        ],
        "operators": [
            (("E", ("+", ("*", c, U), V)), "=", ("+", ("*", c, ("E", U)), ("E", V))),
            (("E", ("min", U, V)), LE, ("E", U)),
            (("P", ("max", U, V), c), LE, ("P", U, c)),
            (("Var", ("+", U, c)), "=", ("Var", U)),
            (("P", 2, ("abs", U)), LE, ("/", ("E", ("abs", U)), 2)),
            (("sup", ("+", f, g)), LE, ("+", ("sup", f), ("sup", g))),
            (("inf", f), LE, ("sup", ("max", f, g))),
            (("sup", ("neg", f)), "=", ("neg", ("inf", f))),
        ],
    }[family]


_CONFUSED = {
    "+": "-",
    "-": "+",
    "*": "+",
    "min": "max",
    "max": "min",
    "floor": "ceil",
    "ceil": "floor",
    "abs": "neg",
    "sup": "inf",
    "inf": "sup",
    "sum": "imax",
    "imax": "sum",
    "Var": "E",
    "ln": "sqrt",
}


def damaged(random, tree):
    if isinstance(tree, tuple) and random.random() < 0.75:
        if tree[0] in _CONFUSED and random.random() < 0.5:
            return (_CONFUSED[tree[0]], *tree[1:])
        at = 1 if tree[0] == "^" else random.randrange(1, len(tree))
        return (*tree[:at], damaged(random, tree[at]), *tree[at + 1 :])
    return random.choice(
        [("*", Fraction(99, 100), tree), ("-", tree, Fraction(1, 1000)), ("neg", tree)]
    )


def generate(seed, families=FAMILIES):
    random = Random(seed)
    family = families[seed % len(families)]
    if family in EXTRA:
        return EXTRA[family](family, random)
    left, relation, right = random.choice(laws(family, random))
    if (harm := random.random()) < 0.3:
        right = damaged(random, right)
    elif harm < 0.5:
        relation = {LE: random.choice(["<", "=", r"\ge"]), "=": "<", "<": r"\ge", r"\ge": "="}[
            relation
        ]
    symbols = {"sums": ["x", "a_i", "b_i"], "operators": ["x", "X"]}.get(family, ["x", "y"])
    likely = 0.9 if family in ("algebra", "explog") else 0.4
    return Generated(
        family,
        left,
        relation,
        right,
        {name: random.choice(list(RANGES)) for name in symbols if random.random() < likely},
    )


def random_world(step, random):
    table = {
        "n": Fraction(random.randint(1, 4)),
        "outcomes": ["u", "v", "w"],
        "members": [1, 2, 3][: random.randint(1, 3)],
    }
    weights = [random.randint(1, 4) for _ in "uvw"]
    table |= {
        rf"\mathbb{{P}}({w})": Fraction(weight, sum(weights))
        for w, weight in zip("uvw", weights, strict=True)
    }

    def look_up(name):
        while name not in table:
            number = Fraction(random.randint(-6, 6), random.choice([1, 1, 2, 3, 100]))
            table.update({name: number} if step.allows(name, number) else {})
        return table[name]

    return look_up


def claimed_world(step, values):
    """The world of a counterexample. It must meet the assumptions, and give every value."""
    table = {name: Fraction(text) for name, text in values.items() if name != r"\mathcal{H}"}
    masses = {name[11:-1]: mass for name, mass in table.items() if name.startswith(r"\mathbb{P}")}
    assert not masses or (sum(masses.values()) == 1 and min(masses.values()) > 0)
    assert all(step.allows(name, number) for name, number in table.items())
    assert step.family != "sums" or (table["n"] >= 1 and table["n"].denominator == 1)
    return (
        table
        | {"outcomes": list(masses), "members": values.get(r"\mathcal{H}", "{}")[1:-1].split(", ")}
    ).__getitem__


def fault(step, verdict):
    """What the evaluator has against the verdict, if anything."""
    if verdict.verdict == "unread" or "failed on it" in verdict.reason:
        return verdict.reason
    if verdict.verdict == "refuted":
        try:
            return (
                "the counterexample satisfies the step"
                if step.holds(claimed_world(step, verdict.counterexample["values"]))
                else None
            )
        except (AssertionError, KeyError, NoValue, ValueError) as error:
            return f"the counterexample is not one: {error!r}"
    for seed in range(40 if verdict.verdict in ("proved", "vacuous") else 0):
        try:
            if not step.holds(random_world(step, Random(seed))) or verdict.verdict == "vacuous":
                return f"{verdict.verdict}, but not in world {seed}"
        except NoValue:
            if verdict.verdict == "proved":
                return f"proved, but undefined in world {seed}"
    return None
