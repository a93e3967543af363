"""χ of a graph: try a colouring, set aside what always fits, and solve each component left."""

from dataclasses import dataclass, field, replace

import numpy as np

from numeric.covers.greedy import peeled, quick, recoloured
from numeric.covers.shapes import recognised
from theory.covers.graph import MOST_SOLVED, Graph
from theory.covers.solution import (
    Dual,
    Exact,
    Layout,
    Search,
    Solution,
    coloured,
    first_free,
    stronger,
)

_LONG = 1_000_000  # Vertices and ends of edges, from which a second colouring takes seconds.


@dataclass
class _Component:
    graph: Graph
    colours: list[int]
    best: Solution
    copies: list[list[int]] = field(default_factory=list)
    """The vertices of each component that is numbered alike. They are solved once."""


def solve(graph: Graph, search: Search, known: Dual | None = None) -> Solution:
    """`known` is a lower bound that the caller has already."""
    colours, clique = quick(graph)
    start = coloured(colours, stronger(Dual.uniform(clique), known))
    if start.optimal or not search.remaining:
        return start
    search.report(float(start.dual.value), float(start.weight))
    aside = peeled(graph, int(start.dual.value))
    components = _components(graph, aside, colours, clique, search)
    if components is None:
        return start
    _improve(
        components, max([start.dual.value, *(one.best.dual.value for one in components)]), search
    )

    def layout() -> Layout:
        shares: Layout = {}
        for component in components:
            own = component.best.layout()
            shares.update(
                (vertices[v], share) for vertices in component.copies for v, share in own.items()
            )
        for v in reversed(aside):
            shares[v] = first_free(
                {span for u in graph.neighbours(v) for span in shares.get(u, ())}
            )
        return shares

    dual = stronger(start.dual, *(one.best.dual.renamed(one.copies[0]) for one in components))
    weight, method = max(
        ((one.best.weight, one.best.method) for one in components), default=(0, start.method)
    )
    if weight > start.weight:
        return replace(start, dual=dual)
    return Solution(max(weight, dual.value), dual, method, layout)


def _components(
    graph: Graph, aside: list[int], colours: list[int], clique: list[int], search: Search
) -> list[_Component] | None:
    """The distinct components of what is not set aside. None if time runs out."""
    alike: dict[bytes, _Component] = {}
    for vertices, part in graph.components(np.delete(np.arange(len(graph)), aside)):
        if not search.remaining:
            return None
        if (key := part.starts.tobytes() + part.targets.tobytes()) not in alike:
            if len(part) == len(graph):
                alike[key] = _first_look(part, colours, clique, search)
            elif len(part) + len(part.targets) > _LONG:
                alike[key] = _first_look(part, [colours[v] for v in vertices], [0], search)
            else:
                alike[key] = _first_look(part, *quick(part), search)
        alike[key].copies.append(vertices)
    return list(alike.values())


def _first_look(graph: Graph, colours: list[int], clique: list[int], search: Search) -> _Component:
    start = coloured(colours, Dual.uniform(clique))
    found = None if start.optimal else recognised(graph, search)
    best = (
        found if isinstance(found, Solution) else replace(start, dual=stronger(start.dual, found))
    )
    return _Component(graph, colours, best)


def _improve(components: list[_Component], enough: Exact, search: Search) -> None:
    """χ is the largest over the components, so none need be lighter than the best lower bound."""
    for one in components:
        if len(one.graph) > MOST_SOLVED and one.best.weight > enough:
            # Without a timeout, a refusal must not be long in coming.
            colours = recoloured(
                one.graph, one.colours, enough, search if search.limited else Search(2)
            )
            one.best = coloured(colours, one.best.dual)
            if one.best.weight > enough:
                limit = f"a component with no closed form may have at most {MOST_SOLVED:,} examples"
                search.settle(f"{limit}, and one has {len(one.graph):,}")
    waiting = sorted(
        (one for one in components if len(one.graph) <= MOST_SOLVED),
        key=lambda one: one.best.weight,
    )
    while waiting and search.remaining:
        if (one := waiting.pop()).best.weight > enough:
            # Only this needs HiGHS and FLINT.
            from theory.covers.generation import generate_columns

            rivals = sum(other.best.weight > enough for other in waiting[-3:])
            one.best = generate_columns(
                one.graph, one.best, enough, search.portion(1 / (1 + rivals))
            )
            enough = max(enough, one.best.dual.value)
