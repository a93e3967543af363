"""Optimal covers that can be written down, and the supports that they cover.

Inputs and examples are numbered from 0, an example by its place among the supports.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, count, product
from math import comb, gcd
from typing import NamedTuple, TypeAlias

from theory.errors import InputError

Support: TypeAlias = tuple[int, ...]
MOST_STEPS = 5_000_000


class CoverClass(NamedTuple):
    """Examples that share no input, and their weight in a cover."""

    weight: Fraction
    members: tuple[int, ...]


def _require_few(steps: int) -> None:
    if steps > MOST_STEPS:
        raise InputError(
            f"this cover is too large to list: it takes {steps:,} steps, and the limit is "
            f"{MOST_STEPS:,}"
        )


def by_colour(colours: Iterable[Hashable]) -> list[CoverClass]:
    """One class of weight 1 for each colour, given the colour of each example."""
    classes = defaultdict[Hashable, list[int]](list)
    for example, colour in enumerate(colours):
        classes[colour].append(example)
    return [CoverClass(Fraction(1), tuple(members)) for members in classes.values()]


def merged(classes: Iterable[tuple[Fraction, Iterable[int]]]) -> list[CoverClass]:
    """Each class once, with its weights added up."""
    weights = defaultdict[tuple[int, ...], Fraction](Fraction)
    for weight, members in classes:
        weights[tuple(sorted(members))] += weight
    return [CoverClass(weight, members) for members, weight in weights.items() if members]


def repeated(cover: Iterable[CoverClass], copies: int) -> list[CoverClass]:
    """The cover for `copies` successive examples on each support."""
    return [
        CoverClass(w, tuple(i * copies + copy for i in members))
        for w, members in cover
        for copy in range(copies)
    ]


def blocks(sizes: Sequence[int]) -> list[range]:
    """Successive ranges of these sizes."""
    return [range(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]


def cross_pairs(sizes: Sequence[int]) -> Iterator[Support]:
    """The pairs of inputs from different blocks."""
    return (pair for one, other in combinations(blocks(sizes), 2) for pair in product(one, other))


def cyclic_colours(rows: int, columns: int) -> Iterator[int]:
    return ((column - row) % max(rows, columns) for row in range(rows) for column in range(columns))


def round_robin(n: int) -> list[CoverClass]:
    """The rounds of a tournament. Of an even number of players, the last meets who would rest."""
    rounds = n - 1 + n % 2
    return by_colour((i + (i if j == rounds else j)) % rounds for i, j in combinations(range(n), 2))


def rotations(n: int, width: int) -> list[CoverClass]:
    """Every rotation of as many cyclic windows as fit side by side."""
    fitting = n // width
    if fitting * width == n:
        return by_colour(start % width for start in range(n))
    _require_few(n * fitting)
    return merged(
        (Fraction(1, fitting), ((first + t * width) % n for t in range(fitting)))
        for first in range(n)
    )


def baranyai(n: int, k: int) -> list[CoverClass]:
    """Classes of ⌊n/k⌋ disjoint k-sets that use every k-set equally often, by Baranyai's induction.

    The inputs are dealt out in turn. Each class adds the input to one of its unfinished sets, or
    skips it. An integral flow chooses, so that every unfinished set stays as frequent as its
    completions.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import maximum_flow

    per_class = n // k
    total = comb(n, k)
    if k == 2 or per_class in (1, n):
        return round_robin(n) if k == 2 else by_colour(range(total) if per_class == 1 else [0] * n)
    copies = per_class // gcd(total, per_class)
    _require_few(total * copies * n)
    classes: list[list[Support]] = [[()] * per_class for _ in range(total * copies // per_class)]
    source, sink, skip = range(len(classes), len(classes) + 3)
    for dealt in range(n):
        nodes = defaultdict[Support, int](count(skip + 1).__next__)
        arcs = {(source, c): 1 for c in range(len(classes))}
        for c, sets in enumerate(classes):
            arcs |= {(c, nodes[part]): 1 for part in sets if len(part) < k}
            if per_class * k - sum(map(len, sets)) < n - dealt:
                arcs[c, skip] = 1
        demands = {
            (node, sink): copies * comb(n - dealt - 1, k - len(part) - 1)
            for part, node in nodes.items()
        }
        arcs |= demands | {(skip, sink): len(classes) - sum(demands.values())}
        ends = tuple(zip(*arcs, strict=True))
        shape = (skip + 1 + len(nodes),) * 2
        network = coo_array((list(arcs.values()), ends), shape=shape, dtype="int32").tocsr()
        flow = maximum_flow(network, source, sink).flow.tocoo()
        parts = list(nodes)
        chosen = (flow.data > 0) & (flow.row < source) & (flow.col > skip)
        for c, node in zip(flow.row[chosen].tolist(), flow.col[chosen].tolist(), strict=True):
            classes[c][classes[c].index(parts[node - skip - 1])] += (dealt,)
    numbers = {support: example for example, support in enumerate(combinations(range(n), k))}
    return merged((Fraction(1, copies), map(numbers.__getitem__, sets)) for sets in classes)


class _EdgeColouring:
    """A proper colouring of some of the edges of a bipartite multigraph."""

    def __init__(self, edges: Sequence[Support]) -> None:
        self.edges = edges
        self.colours = [0] * len(edges)
        self._edge_at = defaultdict[int, dict[int, int]](dict)
        self._fresh = Counter[int]()
        # Colours below the fresh one that an exchange may have freed.
        self._freed = defaultdict[int, list[int]](list)

    def add(self, edge: int) -> None:
        user, item = self.edges[edge]
        wanted = self._free_colour(user)
        self._exchange(item, wanted, self._free_colour(item))
        self._paint(edge, wanted)

    def _free_colour(self, vertex: int) -> int:
        freed = self._freed[vertex]
        while freed and freed[-1] in self._edge_at[vertex]:
            freed.pop()
        while self._fresh[vertex] in self._edge_at[vertex]:
            self._fresh[vertex] += 1
        return freed[-1] if freed else self._fresh[vertex]

    def _exchange(self, vertex: int, wanted: int, spare: int) -> None:
        """Free the wanted colour at the vertex, along the path on which the two alternate."""
        path = []
        colour = wanted
        while colour in self._edge_at[vertex]:
            path.append(self._edge_at[vertex][colour])
            vertex = sum(self.edges[path[-1]]) - vertex
            colour = wanted + spare - colour
        if path:
            self._freed[vertex].append(self.colours[path[-1]])
        for edge in path:
            for end in self.edges[edge]:
                del self._edge_at[end][self.colours[edge]]
        for edge in path:
            self._paint(edge, wanted + spare - self.colours[edge])

    def _paint(self, edge: int, colour: int) -> None:
        self.colours[edge] = colour
        for end in self.edges[edge]:
            self._edge_at[end][colour] = edge


def konig(edges: Sequence[Support]) -> list[CoverClass]:
    """Colour the edges of a bipartite multigraph with Δ colours, by exchanging two along a path."""
    colouring = _EdgeColouring(edges)
    for edge in range(len(edges)):
        colouring.add(edge)
    return by_colour(colouring.colours)


def first_fit(supports: Sequence[Support]) -> list[CoverClass]:
    """Each example takes the first colour that none of its inputs has seen: not always optimal."""
    seen = defaultdict[int, int](int)
    colours = []
    for support in supports:
        taken = 0
        for p in support:
            taken |= seen[p]
        colour = ~taken & (taken + 1)
        colours.append(colour.bit_length())
        for p in support:
            seen[p] |= colour
    return by_colour(colours)


def star(supports: Sequence[Support]) -> list[int]:
    """The examples that use the busiest input. No two are independent, so χ is at least so many."""
    busiest = Counter(p for support in supports for p in support).most_common(1)[0][0]
    return [example for example, support in enumerate(supports) if busiest in support]
