"""One peer on one DIMACS graph: `python cover_peers.py networkx|sage FILE` prints the value and the
CPU seconds.

It imports nothing from fracbound, so it can run in the peers' own environment. Imports and reading
are not timed.
"""

import sys
import time
from pathlib import Path


def read(path):
    lines = [line.split() for line in Path(path).read_text().splitlines()]
    (order,) = [int(line[2]) for line in lines if line[:1] == ["p"]]
    return order, sorted(
        {tuple(sorted((int(line[1]) - 1, int(line[2]) - 1))) for line in lines if line[:1] == ["e"]}
    )


def with_networkx(order, edges):
    import networkx as nx
    import numpy as np
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    graph = nx.empty_graph(order)
    graph.add_edges_from(edges)

    def solve():
        sets = list(nx.find_cliques(nx.complement(graph)))
        members, starts = np.concatenate(sets), np.cumsum([0, *map(len, sets)])
        matrix = csc_array((-np.ones(len(members)), members, starts), shape=(order, len(sets)))
        return linprog(np.ones(len(sets)), A_ub=matrix, b_ub=-np.ones(order)).fun

    return solve


def with_sage(order, edges):
    from passagemath_graphs import Graph, graphs

    graphs.CycleGraph(5).fractional_chromatic_number()  # Sage imports its solvers on first use.
    return Graph([range(order), edges], format="vertices_and_edges").fractional_chromatic_number


if __name__ == "__main__":
    solve = {"networkx": with_networkx, "sage": with_sage}[sys.argv[1]](*read(sys.argv[2]))
    start = time.process_time()
    value = float(solve())
    print(value, time.process_time() - start)
