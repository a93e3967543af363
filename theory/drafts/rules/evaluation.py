"""Floating-point values of formulas at sample points. They are evidence, and never a proof.

What has no value of its own, such as f in f(x), a sum's sign or an inner product, is taken for a
positive factor. That is enough to tell which of two formulas of one shape is the greater.
"""

import math
import operator
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand, alone, written

_TRIALS = 200
_SAMPLES = 24
_FEWEST_SAMPLES = 6
# By custom these count something, and those are small.
_COUNTS = {*"nmNMTKdkt"}
_SMALL = {r"\delta", r"\epsilon", r"\varepsilon", r"\eta"}
_CONSTANTS = {"e": math.e, r"\mathrm{e}": math.e, r"\pi": math.pi}
_FUNCTIONS: dict[str, Callable[[float], float]] = {r"\exp": math.exp, r"\ln": math.log}
_COMPARISONS = {"<": operator.lt, r"\le": operator.le, ">": operator.gt, r"\ge": operator.ge}


class Point:
    """A value for each symbol, drawn when it is first needed."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.values = dict(_CONSTANTS)

    def symbol(self, name: str) -> float:
        if name not in self.values:
            least = 0.7 if name in _COUNTS else -3
            most = -0.1 if name in _SMALL else 3
            self.values[name] = math.exp(self.random.uniform(least, most))
        return self.values[name]

    def value(self, listing: Listing) -> float:
        """Raises `ArithmeticError` or `ValueError` where it has none."""
        relation = listing.relation
        if relation is None or relation.signs:
            return self.symbol(written(listing))
        return math.fsum(self.summand(summand) for summand in relation.sides[0])

    def summand(self, summand: Summand) -> float:
        return math.pow(-1, summand.signs.count("-")) * self.product(summand.items)

    def product(self, items: Sequence[Item]) -> float:
        if not items:
            return 1
        first, *rest = items
        if first.text == "/":
            return 1 / self.product(rest)
        if first.text in _FUNCTIONS and rest:
            reach = 1 if rest[0].kind in ("fenced", "fraction") else _reach(rest)
            argument = [self.base(rest[0], is_factor=False)] if reach == 1 else []
            inner = self.raised(argument[0], rest[0]) if argument else self.product(rest[:reach])
            value = _positive(_FUNCTIONS[first.text](inner))
            return self.raised(value, first) * self.product(rest[reach:])
        return self.raised(self.base(first), first) * self.product(rest)

    def raised(self, base: float, item: Item) -> float:
        return base if item.above is None else math.pow(base, self.value(item.above))

    def base(self, item: Item, is_factor: bool = True) -> float:
        if item.kind == "NUMBER":
            return float(item.text)
        if item.kind == "TIMES":
            return 1
        if item.text == r"\frac":
            above, below = map(self.value, item.parts)
            return (_positive(above) if is_factor else above) / _positive(below)
        if item.kind == "root":
            degree = self.value(item.parts[0]) if len(item.parts) > 1 else 2
            return math.pow(self.value(item.parts[-1]), 1 / degree)
        if item.is_bracket():
            inside = self.value(item.parts[0])
            return _positive(inside) if is_factor else inside
        if item.is_bracket("||", r"\|\|"):
            return abs(self.value(item.parts[0]))
        return self.symbol(written(alone(replace(item, above=None))))

    def obeys(self, condition: Chain) -> bool:
        values = [self.value(side.tree) for side in condition.formulas]
        links = zip(condition.signs, values, values[1:], strict=False)
        if condition.signs[0].text == r"\in" and (ends := _interval(condition.formulas[1])):
            return self.value(ends[0]) <= values[0] <= self.value(ends[1])
        return all(_COMPARISONS[s.text](a, b) for s, a, b in links if s.text in _COMPARISONS)


def _positive(value: float) -> float:
    """A factor of a bound, such as ln n or 1 − γ, is meant to be positive."""
    if value <= 0:
        raise ValueError("a factor is not positive")
    return value


def _reach(items: Sequence[Item]) -> int:
    """How many of the items after ln are its argument."""
    ends = (at for at, item in enumerate(items) if at and item.kind not in ("NAME", "NUMBER"))
    return next(ends, len(items))


def _interval(formula: Formula) -> list[Listing]:
    item = formula.tree.item
    if item is None or not item.is_bracket("()", "[]", "(]", "[)") or r"\infty" in formula.names:
        return []
    ends = item.parts[0].split(",")
    return ends if len(ends) == 2 else []


def sampled(
    one: Formula, other: Formula, conditions: Sequence[Chain] = ()
) -> list[tuple[float, float]]:
    """The values of both where the conditions hold; none if there are too few such points."""

    def pairs() -> Iterator[tuple[float, float]]:
        for seed in range(_TRIALS):
            point = Point(seed)
            with suppress(ArithmeticError, ValueError):
                if all(map(point.obeys, conditions)):
                    yield point.value(one.tree), point.value(other.tree)

    found = [pair for pair, _ in zip(pairs(), range(_SAMPLES), strict=False)]
    return found if len(found) >= _FEWEST_SAMPLES else []
