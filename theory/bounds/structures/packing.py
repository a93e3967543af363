"""Optimal covers and lower bounds for small structures that have no cover in closed form."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from theory.bounds.structures.covers import CoverClass, Support, first_fit, merged, star
from theory.covers.graph import MOST_SOLVED, Graph
from theory.covers.solution import Dual, Search, Solution, classes, laid_out
from theory.errors import InputError

MOST_SECONDS = 30
MOST_VERTICES = 1000


def optimal_cover(supports: Sequence[Support]) -> tuple[list[CoverClass], dict[int, Fraction]]:
    """An exact cover and a dual solution of the same weight, by column generation."""
    greedy = first_fit(supports)
    clique = star(supports)
    if len(greedy) == len(clique):
        return greedy, dict.fromkeys(clique, Fraction(1))
    advice = "`numeric.cover` with a timeout gives a valid cover of any size"
    if len(supports) > MOST_SOLVED:
        raise InputError(
            f"a cover with no closed form is found for at most {MOST_SOLVED:,} examples; {advice}"
        )
    from theory.covers.generation import generate_columns  # Only this needs HiGHS and FLINT.

    start = Solution(len(greedy), Dual.uniform(clique), "colouring", lambda: laid_out(greedy))
    best = generate_columns(Graph.from_supports(supports), start, 0, Search(MOST_SECONDS))
    if not best.optimal:
        raise InputError(f"no optimal cover was found in {MOST_SECONDS} seconds; {advice}")
    dual = {i: Fraction(y, best.dual.denominator) for i, y in best.dual.numerators.items()}
    return merged(classes(best.layout())), dual


def edge_dual(edges: Sequence[Support]) -> dict[int, Fraction]:
    """An optimal dual solution for a multigraph: the edges at a vertex, or within an odd set.

    By Edmonds' theorem nothing else binds. Each round finds an odd set that beats the bound so far.
    """
    if max(map(max, edges)) >= MOST_VERTICES:
        raise InputError(f"a multigraph may have at most {MOST_VERTICES} vertices")
    dual = dict.fromkeys(star(edges), Fraction(1))
    while odd := _denser_odd_set(edges, Fraction(sum(dual.values()))):
        dual = {
            e: Fraction(2, len(odd) - 1) for e, ends in enumerate(edges) if odd.issuperset(ends)
        }
    return dual


def _denser_odd_set(edges: Sequence[Support], bound: Fraction) -> set[int]:
    """An odd set U with 2e(U)/(|U| − 1) above the bound, or the empty set (Padberg and Rao).

    Join each vertex to a root by its slack. The cut around U is then bound·|U| − 2e(U), and the
    least odd cut is among those of a Gomory-Hu tree, which is built here by Gusfield's method.
    """
    degrees = Counter(end for ends in edges for end in ends)
    root = len(degrees)
    arcs = [(u, v, bound.denominator) for u, v in edges]
    arcs += [
        (v, root, bound.numerator - bound.denominator * degree) for v, degree in degrees.items()
    ]
    tails, heads, capacities = zip(*arcs, strict=True)
    half = coo_array(
        (capacities, (tails, heads)), shape=(root + 1, root + 1), dtype="int32"
    ).tocsr()
    network, parent = half + half.T, [root] * (root + 1)
    for vertex in range(root):
        other = parent[vertex]
        residual = (network - maximum_flow(network, vertex, other).flow) > 0
        side = set(breadth_first_order(residual, vertex, return_predecessors=False).tolist())
        for neighbour in side - {vertex}:
            if parent[neighbour] == other:
                parent[neighbour] = vertex
        if parent[other] in side:
            parent[vertex], parent[other] = parent[other], vertex
    below = [{vertex} for vertex in range(root)]
    for vertex in range(root):
        above = vertex
        while (above := parent[above]) != root:
            below[above].add(vertex)
    gains = {
        frozenset(odd): 2 * sum(map(odd.issuperset, edges)) - bound * (len(odd) - 1)
        for odd in below
        if len(odd) % 2
    }
    best = max(gains, key=gains.__getitem__)
    return set(best) if gains[best] > 0 else set()
