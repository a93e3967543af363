"""χ of a graph: try a colouring, set aside what always fits, and solve each component that is left."""

from dataclasses import replace

import numpy as np

from numeric.covers.columns import generate_columns
from numeric.covers.graph import Graph
from numeric.covers.greedy import peeled, quick, recoloured
from numeric.covers.shapes import recognised
from numeric.covers.solution import Dual, Layout, Search, Solution, first_free, stronger

MOST_SOLVED = 2000  # Vertices of a component that needs column generation.


def solve(graph: Graph, search: Search, known: Dual | None = None) -> Solution:
    """`known` is a lower bound that the caller has already."""
    start = quick(graph)
    start = replace(start, dual=stronger(start.dual, known or start.dual))
    if start.optimal or not search.remaining:
        return start
    search.report(float(start.dual.value), float(start.weight))
    aside = peeled(graph, int(start.dual.value))
    # Components that are numbered alike are solved once.
    alike: dict[bytes, tuple[Graph, list[list[int]]]] = {}
    for vertices, part in graph.components(np.delete(np.arange(len(graph)), aside)):
        alike.setdefault(part.starts.tobytes() + part.targets.tobytes(), (part, []))[1].append(vertices)
        if not search.remaining:
            return start
    parts, copies = [part for part, _ in alike.values()], [vertices for _, vertices in alike.values()]
    solutions = []
    for part in parts:
        solutions.append(_without_search(part, start if len(part) == len(graph) else quick(part), search))
        if not search.remaining:
            return start
    _improve(parts, solutions, start.dual, search)

    def layout() -> Layout:
        shares: Layout = {}
        for solution, places in zip(solutions, copies, strict=True):
            own = solution.layout()
            shares.update((vertices[v], share) for vertices in places for v, share in own.items())
        for v in reversed(aside):
            shares[v] = first_free({span for u in graph.neighbours(v) for span in shares.get(u, ())})
        return shares

    duals = (solution.dual.renamed(places[0]) for solution, places in zip(solutions, copies, strict=True))
    dual = stronger(start.dual, *duals)
    heaviest = max(solutions, key=lambda solution: solution.weight, default=start)
    weight = max(heaviest.weight, dual.value) if solutions else dual.value
    return Solution(weight, dual, heaviest.method, layout) if weight <= start.weight else replace(start, dual=dual)


def _without_search(graph: Graph, start: Solution, search: Search) -> Solution:
    found = None if start.optimal else recognised(graph, search)
    return found if isinstance(found, Solution) else replace(start, dual=stronger(start.dual, found or start.dual))


def _improve(parts: list[Graph], solutions: list[Solution], dual: Dual, search: Search) -> None:
    """χ is the largest over the components, so none needs a cover lighter than the best lower bound."""
    enough = max([dual.value, *(solution.dual.value for solution in solutions)])
    for place, part in enumerate(parts):
        if len(part) > MOST_SOLVED and solutions[place].weight > enough:
            # Without a timeout, a refusal must not be long in coming.
            better = recoloured(part, solutions[place], enough, search if search.limited else Search(2))
            solutions[place] = replace(better, dual=solutions[place].dual)
            if better.weight > enough:
                limit = f"a component with no closed form may have at most {MOST_SOLVED:,} examples"
                search.settle(f"{limit}, and one has {len(part):,}")
    waiting = [place for place, part in enumerate(parts) if len(part) <= MOST_SOLVED]
    waiting.sort(key=lambda place: solutions[place].weight)
    while waiting and search.remaining:
        place = waiting.pop()
        if solutions[place].weight > enough:
            rivals = sum(solutions[other].weight > enough for other in waiting[-3:])
            solutions[place] = generate_columns(
                parts[place], solutions[place], enough, search.portion(1 / (1 + rivals))
            )
            enough = max(enough, solutions[place].dual.value)
