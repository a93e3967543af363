"""Examples that use two inputs each: edges of a multigraph, independent if they are a matching."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

import theory
from theory.bounds.structures import covers
from theory.covers.graph import Graph, Integers
from theory.covers.solution import Dual, Layout, Search, Solution, laid_out

_MOST_FLOW_WORK = 5_000_000  # Vertices times edges, for the search for an odd set.


def two_sided(busiest: Integers, ends: Callable[[], Integers]) -> Solution:
    """König: a bipartite multigraph's edges need as many colours as meet at its busiest vertex."""
    star = Dual.uniform(busiest.tolist())
    return Solution(
        len(busiest), star, "user-item", lambda: laid_out(covers.konig(ends().tolist()))
    )


def matchings(ends: Integers, search: Search) -> Solution | Dual:
    """The solution if a closed form gives it, and otherwise a lower bound.

    `ends` has a row for each edge.
    """
    degrees = np.bincount(ends.ravel())
    busiest, order = np.flatnonzero((ends == degrees.argmax()).any(axis=1)), len(degrees)
    # An odd cycle is a path between the two copies of a vertex.
    doubled = Graph.from_edges(2 * order, ends.ravel(), ends[:, ::-1].ravel() + order)
    _, parts = connected_components(doubled.matrix, connection="strong")
    if (parts[:order] != parts[order:]).all():
        return two_sided(busiest, lambda: ends)
    codes = np.sort(ends).astype(np.int64) @ [order, 1]
    pairs, copies = np.unique(codes, return_counts=True)
    if len(pairs) == order * (order - 1) // 2 and copies.min() == copies.max():
        return _all_pairs(order, int(copies[0])).renamed(np.argsort(codes, kind="stable").tolist())
    from theory.bounds.structures import packing

    if order > packing.MOST_VERTICES or order * len(ends) > _MOST_FLOW_WORK or not search.remaining:
        return Dual.uniform(busiest.tolist())
    dual = Dual.of(packing.edge_dual(list(map(tuple, ends.tolist()))))
    # Edmonds' theorem says that a cover of this weight exists, but does not write it down.
    return dual if search.listing else Solution(dual.value, dual, "multigraph", dict)


def _all_pairs(order: int, copies: int) -> Solution:
    def layout() -> Layout:
        return laid_out(covers.repeated(covers.round_robin(order), copies))

    pairs = theory.structure(f"pairs:{order}")
    dual = Dual.uniform(range(pairs.examples * copies), order // 2)
    return Solution(pairs.chi * copies, dual, "pairs", layout)


def with_stars(found: Solution | Dual, ends: Integers) -> Solution | Dual:
    """Add the edges at each vertex as cliques, for a checker that is not given this multigraph."""
    dual = found if isinstance(found, Dual) else found.dual
    if dual.denominator == 1:
        return found
    stars: dict[int, list[int]] = {}
    for edge in dual.numerators:
        for end in ends[edge].tolist():
            stars.setdefault(end, []).append(edge)
    dual = replace(dual, cliques=list(stars.values()))
    return dual if isinstance(found, Dual) else replace(found, dual=dual)
