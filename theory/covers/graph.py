"""A simple graph on the vertices 0, 1, ..., in memory linear in its edges."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

MOST_VERTICES = 1_000_000
MOST_EDGES = 5_000_000
MOST_SOLVED = 2000  # Vertices of a graph that needs column generation.

Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]


class Graph:
    """The neighbours of v are `targets[starts[v]:starts[v + 1]]`."""

    def __init__(self, starts: Integers, targets: Integers) -> None:
        self.starts, self.targets = starts, np.ascontiguousarray(targets)
        self._starts: list[int] = starts.tolist()

    @classmethod
    def from_edges(cls, order: int, tails: Any, heads: Any) -> "Graph":
        """An edge may be repeated, in either direction. Loops are dropped."""
        tails, heads = np.asarray(tails, np.int32), np.asarray(heads, np.int32)
        tails, heads = tails[tails != heads], heads[tails != heads]
        ends = np.concatenate([tails, heads]), np.concatenate([heads, tails])
        matrix = coo_array((np.ones(len(ends[0]), bool), ends), shape=(order, order)).tocsr()
        return cls(matrix.indptr, matrix.indices)

    @classmethod
    def from_supports(cls, supports: Sequence[Sequence[int]]) -> "Graph":
        """Two examples are adjacent if they share an input."""
        numbers: dict[int, int] = {}
        inputs = [numbers.setdefault(p, len(numbers)) for support in supports for p in support]
        uses = csr_array((np.ones(len(inputs), bool), inputs, np.cumsum([0, *map(len, supports)])))
        return cls.from_edges(len(supports), *(uses @ uses.T).nonzero())

    def __len__(self) -> int:
        return len(self._starts) - 1

    def neighbours(self, vertex: int) -> list[int]:
        return self.targets[self._starts[vertex] : self._starts[vertex + 1]].tolist()  # type: ignore[no-any-return]

    @cached_property
    def degrees(self) -> Integers:
        return np.diff(self.starts)

    @cached_property
    def sources(self) -> Integers:
        """The vertex that each entry of `targets` is a neighbour of."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    @cached_property
    def matrix(self) -> Any:
        return csr_array(
            (np.ones(len(self.targets), bool), self.targets, self.starts), shape=(len(self),) * 2
        )

    def edges(self) -> Iterator[tuple[int, int]]:
        return ((v, u) for v in range(len(self)) for u in self.neighbours(v) if v < u)

    def components(self, vertices: Integers) -> Iterator[tuple[list[int], "Graph"]]:
        """The connected parts of the subgraph on these vertices, each with its own vertices."""
        matrix = self.matrix if len(vertices) == len(self) else self.matrix[vertices][:, vertices]
        count, labels = connected_components(matrix, connection="strong")
        order = np.argsort(labels, kind="stable")
        matrix = matrix[order][:, order] if count > 1 else matrix
        matrix.sort_indices()
        for first, last in pairwise([0, *np.cumsum(np.bincount(labels)).tolist()]):
            starts = matrix.indptr[first : last + 1]
            part = Graph(starts - starts[0], matrix.indices[starts[0] : starts[-1]] - first)
            yield vertices[order[first:last]].tolist(), part
