"""Recognises a structure in a connected graph, however its vertices are numbered.

Each recogniser guesses the inputs that the examples use, and then confirms that they give exactly
this graph.
"""

from collections import defaultdict, deque
from itertools import count

import numpy as np

import theory
from numeric.covers.multigraphs import matchings, with_stars
from theory.covers.graph import Graph, Integers
from theory.covers.solution import Dual, Layout, Search, Solution


def recognised(graph: Graph, search: Search) -> Solution | Dual | None:
    """A closed form, or a lower bound if the structure gives only that."""
    if (ring := _ring(graph)) is not None:
        return _cyclic_windows(ring, int(graph.degrees[0]) // 2 + 1)
    if (ends := _root(graph)) is None:
        return None
    return with_stars(matchings(ends, search), ends)


def _ring(graph: Graph) -> list[int] | None:
    """An order round a circle, in which each vertex is adjacent to just the nearest few."""
    degree = int(graph.degrees[0])
    if degree % 2 or (graph.degrees != degree).any():
        return None
    around = graph.targets.reshape(-1, degree)
    ring, placed, near = [0], {0}, np.zeros(len(graph), bool)
    near[around[0]] = True
    # Nearest first, and later in the order met: the next vertex is then nearly always at the front.
    waiting = deque(around[0][np.argsort(-near[around[around[0]]].sum(axis=1))].tolist())
    while len(ring) < len(graph):
        for _ in range(len(waiting)):
            if near[u := waiting.popleft()] and u not in placed:
                if (
                    np.count_nonzero(shared := near[around[u]]) == degree - 2
                ):  # All but the two far ends.
                    break
                waiting.append(u)
        else:
            return None
        near[around[ring[-1]]], near[around[u]] = False, True
        ring.append(u)
        placed.add(u)
        waiting.extend(around[u][~shared].tolist())
    places = np.argsort(ring)
    apart = np.abs(places[graph.sources] - places[graph.targets])
    return ring if np.minimum(apart, len(ring) - apart).max() == degree // 2 else None


def _cyclic_windows(ring: list[int], width: int) -> Solution:
    chi = theory.structure(f"cyclic-windows:{len(ring)},{width}").chi

    def layout() -> Layout:
        # Successive shares wind round the interval, and close up because χ divides the ring's
        # length.
        starts = ((v, place % chi) for place, v in enumerate(ring))
        return {
            v: [(at, at + 1)] if at + 1 <= chi else [(0, at + 1 - chi), (at, chi)]
            for v, at in starts
        }

    twice = ring + ring
    windows = [twice[start : start + width] for start in range(len(ring))]
    return Solution(
        chi, Dual(dict.fromkeys(ring, 1), len(ring) // width, windows), "cyclic-windows", layout
    )


def _root(graph: Graph) -> Integers | None:
    """The two ends of each edge of a multigraph whose line graph this is."""
    # Parallel edges are vertices with the same closed neighbourhood, and so with the same sum of
    # random marks.
    marks = np.random.default_rng(0).integers(1 << 40, size=len(graph))
    _, firsts, twins = np.unique(
        graph.matrix @ marks + marks, return_index=True, return_inverse=True
    )
    kept, ends, stars = set(firsts.tolist()), defaultdict[int, list[int]](list), count()

    def near(v: int) -> set[int]:
        return kept.intersection(graph.neighbours(v))

    members: dict[int, set[int]] = {}
    for v in sorted(kept):
        around = near(v)
        while left := around.difference(*(members[star] for star in ends[v])):
            u = min(left)
            common = left & near(u)
            if len(common) > 2:
                # The third side of a triangle meets both edges, and no other edge of their star.
                common = {w for w in common if not common.isdisjoint(graph.neighbours(w))}
            members[star := next(stars)] = common | {u, v}
            for member in members[star]:
                ends[member].append(star)
                if len(ends[member]) > 2:
                    return None
    for own in ends.values():
        own.extend(next(stars) for _ in range(2 - len(own)))
    root = np.array([ends[v] for v in firsts.tolist()])[twins]
    return root if _is_line_graph(graph, root) else None


def _is_line_graph(graph: Graph, ends: Integers) -> bool:
    """Adjacent vertices share an end, and each has as many neighbours as others share one."""
    one, other = (np.ascontiguousarray(side, np.int32) for side in np.sort(ends).T)
    v, u = graph.sources, graph.targets
    meet = (one[v] == one[u]) | (one[v] == other[u]) | (other[v] == one[u]) | (other[v] == other[u])
    _, pair, copies = np.unique(
        one.astype(np.int64) << 32 | other, return_inverse=True, return_counts=True
    )
    sharing = np.bincount(ends.ravel())[ends].sum(axis=1) - copies[pair] - 1
    return bool(meet.all() and (sharing == graph.degrees).all())
