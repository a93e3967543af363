"""What the solver's parts hand to each other.

A cover of weight W is laid out on the interval [0, W): each example holds a share of length 1, and
dependent examples hold disjoint shares. Covers of separate components then combine by sharing one
interval.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from theory.errors import InputError

MOST_LISTED = 20_000_000  # Members, over all the classes of a cover.

Exact: TypeAlias = int | Fraction
Share: TypeAlias = list[tuple[Exact, Exact]]
Layout: TypeAlias = dict[int, Share]


@dataclass(frozen=True)
class Dual:
    """A lower bound: no independent set has numerators that add up to more than the denominator."""

    numerators: Mapping[int, int]
    denominator: int = 1
    cliques: Sequence[Sequence[int]] = ()
    """Cliques that let the checker count, where it would otherwise search."""

    @classmethod
    def uniform(cls, members: Iterable[int], denominator: int = 1) -> "Dual":
        return cls(dict.fromkeys(members, 1), denominator)

    @classmethod
    def of(cls, weights: Mapping[int, Fraction]) -> "Dual":
        denominator = math.lcm(*{weight.denominator for weight in weights.values()})
        return cls(
            {member: int(weight * denominator) for member, weight in weights.items()}, denominator
        )

    @cached_property
    def value(self) -> Fraction:
        return Fraction(sum(self.numerators.values()), self.denominator)

    def renamed(self, names: Sequence[int]) -> "Dual":
        cliques = [[names[member] for member in clique] for clique in self.cliques]
        return Dual(
            {names[member]: y for member, y in self.numerators.items()}, self.denominator, cliques
        )


def stronger(*duals: Dual | None) -> Dual:
    """The first of the strongest."""
    return max(filter(None, duals), key=lambda dual: dual.value)


@dataclass(frozen=True)
class Solution:
    weight: Exact
    dual: Dual
    method: str
    layout: Callable[[], Layout]
    """Called only for a certificate: a closed form gives the weight without it."""

    @property
    def optimal(self) -> bool:
        return self.weight == self.dual.value

    def renamed(self, names: Sequence[int]) -> "Solution":
        def layout() -> Layout:
            return {names[member]: share for member, share in self.layout().items()}

        return replace(self, dual=self.dual.renamed(names), layout=layout)


class OutOfTime(Exception):
    """Ends a search. The solver catches it, and returns the best that it has."""


class Search:
    """One run's deadline, whether its cover will be listed, and who hears of its progress."""

    def __init__(
        self,
        timeout: float | None = None,
        listing: bool = False,
        progress: Callable[[float, float], object] | None = None,
    ) -> None:
        self.limited, self.listing = timeout is not None, listing
        self.deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        self.report = progress or (lambda lower, upper: None)

    @property
    def remaining(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def tick(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime

    def portion(self, fraction: float) -> "Search":
        """A search that ends after this fraction of the remaining time."""
        return Search(
            self.remaining * fraction if self.limited else None, self.listing, self.report
        )

    def settle(self, reason: str) -> None:
        """Refuses, unless a timeout shows that a cover which may not be optimal will do."""
        if not self.limited:
            raise InputError(f"{reason}; with --timeout you get a valid cover and a lower bound")


def coloured(colours: Sequence[int], dual: Dual) -> Solution:
    """A proper colouring with the colours 0, 1, ..."""
    return Solution(max(colours) + 1, dual, "colouring", lambda: by_colour(colours))


def by_colour(colours: Iterable[int]) -> Layout:
    return {member: [(colour, colour + 1)] for member, colour in enumerate(colours)}


def laid_out(classes: Iterable[tuple[Exact, Iterable[int]]]) -> Layout:
    """Each member keeps the first 1 of its classes' weights, which makes a cover exact."""
    layout, needs = defaultdict[int, Share](list), dict[int, Exact]()
    start: Exact = 0
    for weight, members in classes:
        weight = int(weight) if weight.denominator == 1 else weight
        whole = (start, start + weight)
        for member in members:
            if need := needs.get(member, 1):
                layout[member].append(whole if weight <= need else (start, start + need))
                needs[member] = need - min(weight, need)
        start = whole[1]
    return dict(layout)


def first_free(taken: Iterable[tuple[Exact, Exact]]) -> Share:
    """The earliest share that avoids these intervals. It ends by their total length plus 1."""
    share: Share = []
    at: Exact = 0
    need: Exact = 1
    for start, end in sorted(taken):
        if start - at >= need:
            break
        if start > at:
            share.append((at, start))
            need -= start - at
        at = max(at, end)
    return [*share, (at, at + need)]


def joined(intervals: Share) -> Share:
    """Disjoint intervals, with those that touch made one."""
    result: Share = []
    for start, end in sorted(intervals):
        result.append((result.pop()[0] if result and result[-1][1] == start else start, end))
    return result


def classes(layout: Layout) -> list[tuple[Fraction, tuple[int, ...]]]:
    """The cover that a layout stands for: a class from each end of an interval to the next."""
    ends = sorted({end for share in layout.values() for interval in share for end in interval})
    places = {end: place for place, end in enumerate(ends)}
    spans = [
        (member, places[start], places[end])
        for member in sorted(layout)
        for start, end in layout[member]
    ]
    if (count := sum(last - first for _, first, last in spans)) > MOST_LISTED:
        raise InputError(
            f"a certificate may list at most {MOST_LISTED:,} members, and this cover has {count:,}"
        )
    holders: list[list[int]] = [[] for _ in ends]
    for member, first, last in spans:
        for place in range(first, last):
            holders[place].append(member)
    weights = defaultdict[tuple[int, ...], Fraction](Fraction)
    for place, members in enumerate(holders):
        if members:
            weights[tuple(members)] += ends[place + 1] - ends[place]
    return [(weight, members) for members, weight in weights.items()]
