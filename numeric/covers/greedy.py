"""Colourings, cliques and reductions that take time linear in the edges."""

from contextlib import suppress

from theory.covers.graph import Graph
from theory.covers.solution import Exact, OutOfTime, Search

_PATIENCE = 6  # Rounds of recolouring without a gain.


def quick(graph: Graph) -> tuple[list[int], list[int]]:
    """A colouring and a clique.

    Their sizes agree on bipartite and chordal graphs, so on clusters and windows.

    Maximum cardinality search: the next vertex is one with the most coloured neighbours. In a
    chordal graph those form a clique, and in a bipartite graph they all have one colour.
    """
    # Until a vertex is coloured, its state counts its coloured neighbours. After that it is
    # ~colour.
    state, order = [0] * len(graph), list[int]()
    buckets: list[list[int]] = [graph.degrees.argsort(kind="stable").tolist()]
    most, crowded = 0, buckets[0][-1]
    while buckets:
        if not buckets[-1]:
            buckets.pop()
        elif state[v := buckets[-1].pop()] >= 0:
            if state[v] > most:
                most, crowded = state[v], v
            buckets.append([])
            taken = set()
            for u in graph.neighbours(v):
                if (seen := state[u]) < 0:
                    taken.add(~seen)
                else:
                    state[u] = seen + 1
                    buckets[seen + 1].append(u)
            state[v] = ~_least_outside(taken)
            order.append(v)
    earlier = order[: order.index(crowded)]
    clique = max(_clique(graph, [crowded, *reversed(earlier)]), _clique(graph, order), key=len)
    return [~own for own in state], clique


def _least_outside(taken: set[int]) -> int:
    colour = 0
    while colour in taken:
        colour += 1
    return colour


def _clique(graph: Graph, order: list[int]) -> list[int]:
    clique, common = order[:1], set(graph.neighbours(order[0]))
    for v in order:
        if v in common:
            clique.append(v)
            common.intersection_update(graph.neighbours(v))
    return clique


def recoloured(graph: Graph, colours: list[int], enough: Exact, search: Search) -> list[int]:
    """Colour again, class by class from the last, which never takes more colours."""
    idle = 0
    with suppress(OutOfTime):
        while idle < _PATIENCE and (used := max(colours) + 1) > enough:
            fresh = [-1] * len(graph)
            for v in sorted(range(len(graph)), key=colours.__getitem__, reverse=True):
                search.tick()
                fresh[v] = _least_outside(set(map(fresh.__getitem__, graph.neighbours(v))))
            colours, idle = fresh, idle + 1 if max(fresh) + 1 == used else 0
    return colours


def peeled(graph: Graph, weight: int) -> list[int]:
    """Vertices that a cover of this weight always has room for, if put back last to first."""
    degrees: list[int] = graph.degrees.tolist()
    order = [v for v, degree in enumerate(degrees) if degree < weight]
    for v in order:
        for u in graph.neighbours(v):
            degrees[u] -= 1
            if degrees[u] == weight - 1:
                order.append(u)
    return order
