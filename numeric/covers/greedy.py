"""Colourings, cliques and reductions that take time linear in the edges."""

from collections.abc import Iterable
from itertools import count

from numeric.covers.graph import Graph
from numeric.covers.solution import Exact, Search, Solution, coloured

_PATIENCE = 6  # Rounds of recolouring without a gain.


def quick(graph: Graph) -> Solution:
    """A colouring and a clique. Their sizes agree on bipartite and chordal graphs, so on clusters and windows.

    Maximum cardinality search: the next vertex is one with the most coloured neighbours. In a chordal graph those
    form a clique, and in a bipartite graph they all have one colour.
    """
    seen, order = [0] * len(graph), list[int]()
    buckets: list[list[int]] = [graph.degrees.argsort(kind="stable").tolist()]
    most, crowded = 0, buckets[0][-1]
    while buckets:
        if not buckets[-1]:
            buckets.pop()
        elif seen[v := buckets[-1].pop()] >= 0:
            if seen[v] > most:
                most, crowded = seen[v], v
            seen[v] = -1
            order.append(v)
            buckets.append([])
            for u in graph.neighbours(v):
                if seen[u] >= 0:
                    seen[u] += 1
                    buckets[seen[u]].append(u)
    earlier = order[: order.index(crowded)]
    cliques = _clique(graph, [crowded, *reversed(earlier)]), _clique(graph, order)
    return coloured(_first_fit(graph, order), max(cliques, key=len))


def _clique(graph: Graph, order: list[int]) -> list[int]:
    clique, common = order[:1], set(graph.neighbours(order[0]))
    for v in order:
        if v in common:
            clique.append(v)
            common.intersection_update(graph.neighbours(v))
    return clique


def _first_fit(graph: Graph, order: Iterable[int]) -> list[int]:
    colours = [-1] * len(graph)
    for v in order:
        taken = set(map(colours.__getitem__, graph.neighbours(v)))
        colours[v] = next(colour for colour in count() if colour not in taken)
    return colours


def recoloured(graph: Graph, start: Solution, enough: Exact, search: Search) -> Solution:
    """Colour again, class by class in another order, which never takes more colours."""
    layout, idle = start.layout(), 0
    colours = [int(layout[v][0][0]) for v in range(len(graph))]
    while idle < _PATIENCE and (used := max(colours) + 1) > enough and search.remaining:
        colours = _first_fit(graph, sorted(range(len(graph)), key=colours.__getitem__, reverse=True))
        idle = idle + 1 if max(colours) + 1 == used else 0
    return coloured(colours, start.dual.numerators)


def peeled(graph: Graph, weight: int) -> list[int]:
    """Vertices that a cover of this weight always has room for, if they are put back last to first."""
    degrees: list[int] = graph.degrees.tolist()
    order = [v for v, degree in enumerate(degrees) if degree < weight]
    for v in order:
        for u in graph.neighbours(v):
            degrees[u] -= 1
            if degrees[u] == weight - 1:
                order.append(u)
    return order
