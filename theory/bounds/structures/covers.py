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
            f"this cover is too large to list: it takes {steps:,} steps, and the limit is {MOST_STEPS:,}"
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
    """The rounds of a tournament. With an even number of players, the last meets whoever would rest."""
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

    The inputs are dealt out in turn. Each class adds the input to one of its unfinished sets, or skips it.
    An integral flow chooses, so that every unfinished set stays as frequent as its completions.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import maximum_flow

    per_class, total = n // k, comb(n, k)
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
        ends, shape = tuple(zip(*arcs, strict=True)), (skip + 1 + len(nodes),) * 2
        network = coo_array((list(arcs.values()), ends), shape=shape, dtype="int32").tocsr()
        flow, parts = maximum_flow(network, source, sink).flow.tocoo(), list(nodes)
        chosen = (flow.data > 0) & (flow.row < source) & (flow.col > skip)
        for c, node in zip(flow.row[chosen].tolist(), flow.col[chosen].tolist(), strict=True):
            classes[c][classes[c].index(parts[node - skip - 1])] += (dealt,)
    numbers = {support: example for example, support in enumerate(combinations(range(n), k))}
    return merged((Fraction(1, copies), map(numbers.__getitem__, sets)) for sets in classes)


def konig(edges: Sequence[Support]) -> list[CoverClass]:
    """Colour the edges of a bipartite multigraph with Δ colours, by exchanging two along a path."""
    edge_at = defaultdict[int, dict[int, int]](dict)
    freed = defaultdict[int, list[int]](
        list
    )  # Colours below `fresh` that an exchange may have freed.
    fresh, colours = Counter[int](), [0] * len(edges)

    def free_colour(vertex: int) -> int:
        while freed[vertex] and freed[vertex][-1] in edge_at[vertex]:
            freed[vertex].pop()
        while fresh[vertex] in edge_at[vertex]:
            fresh[vertex] += 1
        return freed[vertex][-1] if freed[vertex] else fresh[vertex]

    for edge, (user, item) in enumerate(edges):
        wanted, spare = free_colour(user), free_colour(item)
        path, vertex, colour = [], item, wanted
        while colour in edge_at[vertex]:
            path.append(edge_at[vertex][colour])
            vertex, colour = sum(edges[path[-1]]) - vertex, wanted + spare - colour
        if path:
            freed[vertex].append(colours[path[-1]])
        for changed in path:
            for end in edges[changed]:
                del edge_at[end][colours[changed]]
            colours[changed] = wanted + spare - colours[changed]
        colours[edge] = wanted
        for changed in (*path, edge):
            for end in edges[changed]:
                edge_at[end][colours[changed]] = changed
    return by_colour(colours)


def first_fit(supports: Sequence[Support]) -> list[CoverClass]:
    """Each example takes the first colour that none of its inputs has seen. This need not be optimal."""
    seen, colours = defaultdict[int, int](int), []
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
    """The examples that use the busiest input. No two are independent, so χ is at least their number."""
    busiest = Counter(p for support in supports for p in support).most_common(1)[0][0]
    return [example for example, support in enumerate(supports) if busiest in support]
