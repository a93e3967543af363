"""Dependencies from any source, in the one form that both the solver and the checker take."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from numeric.covers.solver import solve
from numeric.covers.supports import solve_supports
from theory.bounds.structures import covers, kinds
from theory.bounds.structures.structure import Structure
from theory.covers.checker import Groups
from theory.covers.graph import MOST_EDGES, MOST_VERTICES, Graph
from theory.covers.solution import Dual, Search, Solution, laid_out
from theory.errors import InputError


@dataclass(frozen=True)
class Problem:
    members: Sequence[Hashable]
    """What the user calls each example."""
    groups: Groups
    solve: Callable[[Search], Solution]


def require_size(what: str, vertices: int = 1, edges: int = 0) -> None:
    if vertices < 1:
        raise InputError(f"{what} has no vertices; a graph needs at least 1")
    for count, most, noun in ((vertices, MOST_VERTICES, "vertices"), (edges, MOST_EDGES, "edges")):
        if count > most:
            raise InputError(f"{what} has {count:,} {noun}, and the limit is {most:,}")


def from_edges(members: Sequence[Hashable], tails: Any, heads: Any) -> Problem:
    graph = Graph.from_edges(len(members), tails, heads)
    return Problem(members, graph.edges, lambda search: solve(graph, search))


def from_matrix(matrix: Any) -> Problem:
    """A non-zero entry, on either side of the diagonal, makes its row and column dependent."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    require_size("the matrix", matrix.shape[0])
    entries = coo_array(matrix if matrix.dtype != np.float16 else matrix.astype(float))
    rows, columns, values = (
        part[entries.data != 0] for part in (entries.row, entries.col, entries.data)
    )
    if len(unknown := np.flatnonzero(np.isnan(values))):
        raise InputError(
            f"entry ({rows[unknown[0]]}, {columns[unknown[0]]}) of the matrix is not a number"
        )
    if len(loops := rows[rows == columns]):
        raise InputError(
            f"entry ({loops[0]}, {loops[0]}) of the matrix is a self-loop; the diagonal must be 0"
        )
    require_size("the matrix", edges=max(int((rows < columns).sum()), int((rows > columns).sum())))
    return from_edges(range(matrix.shape[0]), rows, columns)


def from_networkx(graph: Any) -> Problem:
    """Directions, repeated edges and attributes make no difference."""
    require_size("the graph", len(graph), graph.number_of_edges())
    places = {node: place for place, node in enumerate(graph)}
    ends = np.fromiter((places[node] for edge in graph.edges() for node in edge), np.int32)
    members, tails, heads = list(places), ends[::2], ends[1::2]
    if len(loops := tails[tails == heads]):
        raise InputError(f"node {members[loops[0]]!r:.40} of the graph has a self-loop")
    return from_edges(members, tails, heads)


def from_structure(structure: Structure) -> Problem:
    supports = structure.supports()

    def solved(search: Search) -> Solution:
        if structure.kind is kinds.LISTED:
            return solve_supports(supports, search, Dual.uniform(covers.star(supports)))
        dual = Dual.of(structure.dual())
        if structure.kind.cover is None:
            return replace(solve_supports(supports, search, dual), dual=dual)
        return Solution(structure.chi, dual, structure.name, lambda: laid_out(structure.cover()))

    return Problem(range(len(supports)), lambda: sharing(supports), solved)


def sharing(supports: Iterable[Iterable[Hashable]]) -> Iterable[list[int]]:
    """For each input, the examples that use it."""
    users = defaultdict[Hashable, list[int]](list)
    for example, support in enumerate(supports):
        for p in support:
            users[p].append(example)
    return users.values()
