"""The solver and its closed forms, against the whole linear program and known values."""

import itertools
import random
from fractions import Fraction
from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import numeric
import theory
from numeric.covers import rows, solver, supports
from theory import InputError
from theory.covers import checker, generation, solution
from theory.covers.graph import Graph
from theory.covers.master import Basis
from theory.covers.pricing import all_maximal


def by_enumeration(graph):
    sets = list(nx.find_cliques(nx.complement(graph)))
    return linprog(
        np.ones(len(sets)),
        [[-(v in members) for members in sets] for v in graph],
        -np.ones(len(graph)),
    ).fun


def dependency_graph(inputs):
    graph = nx.empty_graph(len(inputs))
    graph.add_edges_from(
        (i, k) for i, k in itertools.combinations(graph, 2) if set(inputs[i]) & set(inputs[k])
    )
    return graph


def shuffled(graph, seed=0):
    nodes = list(graph)
    random.Random(seed).shuffle(nodes)
    return nx.to_scipy_sparse_array(graph, nodes)


def assert_solves(graph, source=None, **options):
    """With and without a certificate, which is checked here by other means than the checker's."""
    source = graph if source is None else source
    plain, certified = (
        numeric.cover(source, certificate=wanted, **options) for wanted in (False, True)
    )
    assert (plain.examples, plain.optimal, certified.optimal) == (len(graph), True, True)
    assert plain.chi == certified.chi == sum(certified.dual.values())
    assert float(plain.chi) == pytest.approx(by_enumeration(graph), abs=1e-7)
    assert all(
        sum(part.weight for part in certified.cover if v in part.members) == 1 for v in graph
    )
    assert not any(graph.subgraph(part.members).size() for part in certified.cover)
    assert all(
        sum(certified.dual.get(v, 0) for v in part) <= 1
        for part in nx.find_cliques(nx.complement(graph))
    )
    return plain


graphs = st.builds(
    nx.gnp_random_graph,
    st.integers(1, 16),
    st.sampled_from([0.2, 0.35, 0.5, 0.7]),
    st.integers(0, 10**6),
)
# Random graphs seldom have a fractional χ, and these have.
hard = st.builds(
    nx.mycielskian,
    st.builds(nx.gnp_random_graph, st.integers(2, 7), st.just(0.5), st.integers(0, 999)),
)
edges = st.lists(st.permutations(range(7)).map(lambda order: order[:2]), min_size=1, max_size=16)


@settings(max_examples=150)
@given(graphs | hard)
def test_drawn_graphs(graph):
    chi = assert_solves(graph).chi
    with mock.patch.object(
        generation, "_SMALL", 0
    ):  # Price the sets, although they are few enough to list.
        assert numeric.cover(graph, certificate=True).chi == chi


@given(graphs)
def test_all_maximal_sets_are_listed_once(graph):
    listed = all_maximal(nx.to_numpy_array(graph, dtype=bool), 10**6)
    expected = sorted(map(sorted, nx.find_cliques(nx.complement(graph))))
    assert sorted(np.flatnonzero(row).tolist() for row in listed) == expected


@given(hard, st.integers(3, 7), st.lists(st.lists(st.integers(0, 99), max_size=2), max_size=4))
def test_components_and_the_vertices_that_hang_on_them(graph, cycle, hanging):
    whole = nx.disjoint_union_all([graph, nx.cycle_graph(cycle)])
    for neighbours in hanging:
        whole.add_edges_from([(len(whole), v % len(whole)) for v in neighbours])
    assert_solves(whole)


@settings(max_examples=100)
@given(edges)
def test_line_graphs_and_tables_of_pairs(pairs):
    graph = dependency_graph(pairs)
    assert_solves(graph)
    assert_solves(graph, dict(zip("ab", zip(*pairs, strict=True), strict=True)), dependent_by="a=b")


@given(
    st.integers(2, 14),
    st.integers(1, 6),
    st.sampled_from(["windows", "cyclic-windows"]),
    st.integers(0, 99),
)
def test_windows_in_any_order(n, width, name, seed):
    inputs = theory.structure(f"{name}:{n},{min(n, width)}").supports()
    random.Random(seed).shuffle(inputs)
    assert_solves(dependency_graph(inputs))


@settings(max_examples=150)
@given(st.integers(1, 4), st.integers(1, 18), st.integers(0, 10**6))
def test_drawn_tables(width, length, seed):
    generator = np.random.default_rng(seed)
    table = {
        name: generator.integers(generator.integers(2, 9), size=length) for name in "abcd"[:width]
    }
    graph = dependency_graph(
        [[(name, column[row]) for name, column in table.items()] for row in range(length)]
    )
    assert_solves(graph, table, dependent_by=list(table))


@given(st.lists(st.sets(st.integers(0, 8), min_size=1, max_size=3), min_size=1, max_size=14))
def test_drawn_supports(inputs):
    assert_solves(dependency_graph(inputs), theory.structure(inputs))


@pytest.mark.parametrize(
    "name",
    [
        "iid:4",
        "bipartite:3,4",
        "pairs:5",
        "ordered-pairs:4",
        "u-statistic:7,3",
        "multipartite:2,2,3",
        "multiclass:3,3",
        "windows:9,3,2",
        "cyclic-windows:8,3",
        "clusters:3,1",
        "fixed-queries:2x3,1x2",
        "user-item:1-1,1-2,2-1",
        "multigraph:1-2,2-3,3-1,1-2",
    ],
)
def test_named_structures(name):
    structure = theory.structure(name)
    assert assert_solves(dependency_graph(structure.supports()), structure).chi == structure.chi


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("bipartite:21,34", "user-item"),
        ("pairs:31", "pairs"),
        ("ordered-pairs:15", "pairs"),
        ("cyclic-windows:200,7", "cyclic-windows"),
        ("cyclic-windows:51,20", "cyclic-windows"),
        ("cyclic-windows:101,2", "cyclic-windows"),
        ("windows:3000,9", "colouring"),
        ("clusters:30,40,5", "colouring"),
    ],
)
def test_a_structure_is_recognised_in_its_shuffled_graph(name, method, monkeypatch):
    monkeypatch.setattr(solver, "MOST_SOLVED", 0)
    structure = theory.structure(name)
    graph = nx.from_scipy_sparse_array(Graph.from_supports(structure.supports()).matrix)
    result = numeric.cover(shuffled(graph), certificate=True)
    assert (result.chi, result.optimal, result.method) == (structure.chi, True, method)


def test_an_odd_set_decides_a_line_graph():
    graph = shuffled(nx.line_graph(nx.complete_multipartite_graph(5, 5, 5)))
    assert (numeric.cover(graph).method, numeric.cover(graph).chi) == (
        "multigraph",
        Fraction(75, 7),
    )
    assert numeric.cover(graph, certificate=True).chi == Fraction(75, 7)


def test_a_column_that_adds_nothing_does_not_send_the_checker_on_a_search(monkeypatch):
    monkeypatch.setattr(checker, "MOST_SEARCHED", 0)
    home, away = np.triu_indices(31, 1)
    table = {"home": home, "away": away, "game": np.arange(len(home))}
    assert numeric.cover(table, dependent_by="home=away,game", certificate=True).chi == 31


def test_a_ring_with_two_edges_crossed_is_no_ring():
    graph = nx.circulant_graph(17, [1, 2])
    graph.remove_edges_from([(0, 2), (8, 10)])
    graph.add_edges_from([(0, 8), (2, 10)])
    assert assert_solves(graph).method != "cyclic-windows"


def queens(n):
    return dependency_graph(
        [[("r", r), ("c", c), ("+", r + c), ("-", r - c)] for r in range(n) for c in range(n)]
    )


def test_known_values():
    chi = Fraction(2)
    for order in range(3, 8):
        chi += 1 / chi  # Larsen, Propp and Ullman.
        assert numeric.cover(nx.mycielski_graph(order), certificate=True).chi == chi
    assert [numeric.cover(queens(n), certificate=True).chi for n in (5, 6, 7, 8)] == [
        5,
        7,
        7,
        Fraction(76, 9),
    ]
    assert numeric.cover(nx.kneser_graph(7, 3), certificate=True).chi == Fraction(7, 3)


@given(hard, st.booleans())
def test_exact_pivots_reach_the_optimum_from_a_basis_that_is_far_off(graph, feasible):
    maximal = [[v in members for v in graph] for members in nx.find_cliques(nx.complement(graph))]
    order = len(graph)
    basic = range(order, 2 * order) if feasible else range(order)
    vertex = Basis(np.vstack([np.eye(order, dtype=bool), maximal]), list(basic)).optimum(
        solution.Search()
    )
    assert sum(weight for weight, _ in vertex.classes) == vertex.dual.value
    assert float(vertex.dual.value) == pytest.approx(by_enumeration(graph))


def test_the_answer_is_exact_even_if_floating_point_sees_no_gain(monkeypatch):
    monkeypatch.setattr(generation, "_TOLERANCE", 0.2)
    monkeypatch.setattr(generation, "_SMALL", 0)
    assert numeric.cover(nx.mycielski_graph(5), certificate=True).chi == Fraction(941, 290)


@pytest.mark.parametrize("looks", [1, 5, 20, 60, 200])
def test_a_timeout_leaves_a_valid_cover_and_a_lower_bound(looks, monkeypatch):
    """The clock advances by a second whenever it is read."""
    monkeypatch.setattr(
        solution, "time", type("Clock", (), {"monotonic": itertools.count().__next__})
    )
    graph, chi = nx.mycielski_graph(7), Fraction(1014556267661, 264588959090)
    result = numeric.cover(graph, timeout=looks, certificate=True)
    assert not result.optimal
    assert 2 <= result.lower_bound < chi < result.chi <= (7 if looks < 200 else 4)
    assert result.lower_bound > 2 or looks < 200
    assert numeric.verify_cover(result, graph).chi == result.chi


def test_progress_reports_bounds_that_close_in():
    reports = []
    numeric.cover(nx.mycielski_graph(5), progress=lambda *bounds: reports.append(bounds))
    assert reports[0] == (2, 5)
    assert reports[-1][1] == pytest.approx(941 / 290)


def test_past_a_limit_only_a_timeout_gets_an_answer(monkeypatch):
    monkeypatch.setattr(solver, "MOST_SOLVED", 10)
    with pytest.raises(InputError, match=r"at most 10 examples, and one has 23; with --timeout"):
        numeric.cover(nx.mycielski_graph(5))
    result = numeric.cover(nx.mycielski_graph(5), timeout=60, certificate=True)
    assert (result.lower_bound, result.chi, result.optimal) == (2, 5, False)


@pytest.mark.parametrize("bits", [0, 10**6])
def test_a_table_too_large_for_its_graph_still_gets_a_cover(bits, monkeypatch):
    monkeypatch.setattr(supports, "MOST_EDGES", 3)
    monkeypatch.setattr(supports, "_MOST_BITS", bits)
    table = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "c": [0, 1, 1, 0]}
    with pytest.raises(InputError, match="3 edges; it has 4 and up to 6"):
        numeric.cover(table, dependent_by="a,b,c")
    result = numeric.cover(table, dependent_by="a,b,c", timeout=60, certificate=True)
    assert (result.lower_bound, result.chi, result.optimal) == (2, 4, False)


def test_users_and_items_need_no_graph(monkeypatch):
    monkeypatch.setattr(Graph, "from_supports", None)
    generator = np.random.default_rng(0)
    user, item = generator.integers(300, size=5000), generator.integers(40, size=5000)
    table = {
        "user": user,
        "item": item,
        "visit": user * 7 + generator.integers(7, size=5000),
        "id": np.arange(5000),
    }
    for names in (["user", "item"], list(table)):
        result = numeric.cover(table, dependent_by=names, certificate=True)
        assert (result.chi, result.optimal, result.method) == (
            np.bincount(item).max(),
            True,
            "user-item",
        )
    assert numeric.cover(table, dependent_by=["visit", "user"]).chi == np.bincount(user).max()


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from("abcdefg")), min_size=1, max_size=40))
def test_values_with_the_same_hash_stay_apart(pairs):
    table = dict(zip("ab", zip(*pairs, strict=True), strict=True))
    with mock.patch.object(rows, "_HASH_BITS", 1):
        result = numeric.cover(table, dependent_by="a,b")
    assert result.chi == max(map((table["a"] + table["b"]).count, table["a"] + table["b"]))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_equal_values_are_one_thing_only_in_columns_that_are_joined(frame):
    table = frame({"home": ["1", "2", "3"], "away": [2, 3, 1]})
    assert [numeric.cover(table, dependent_by=by).chi for by in ("home,away", ["home=away"])] == [
        1,
        3,
    ]


def test_matrices_and_directed_graphs():
    cycle = nx.to_numpy_array(nx.cycle_graph(5))
    stored_zero = scipy.sparse.coo_array(
        ([1, 1, 1, 1, 1, 0], ([0, 1, 2, 3, 4, 0], [1, 2, 3, 4, 0, 0]))
    )
    sources = [
        cycle,
        scipy.sparse.csr_matrix(np.triu(cycle)),
        stored_zero,
        nx.cycle_graph("abcde", nx.MultiDiGraph),
    ]
    assert [numeric.cover(source).chi for source in sources] == [Fraction(5, 2)] * 4
    assert set(numeric.cover(sources[-1], certificate=True).dual) == set("abcde")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (np.eye(3), {}, r"entry \(0, 0\) of the matrix is a self-loop"),
        (np.zeros((2, 3)), {}, "must be square"),
        (np.zeros((0, 0)), {}, "no vertices"),
        (np.array([[0, np.nan], [0, 0]]), {}, r"entry \(0, 1\) of the matrix is not a number"),
        (scipy.sparse.coo_array((10**9, 10**9)), {}, "the limit is 1,000,000"),
        (nx.Graph([("a", "a")]), {}, "node 'a' of the graph has a self-loop"),
        (nx.Graph([(1, "1")]), {"certificate": True}, "differ as text"),
        ([(0, 1)], {}, "not a list"),
        (nx.path_graph(2), {"timeout": float("nan")}, "positive number of seconds"),
        ({"a": [1]}, {"dependent_by": ["b"]}, "no column 'b'"),
        ({"a": [1], "b": [1, 2]}, {"dependent_by": "a,b"}, "the same number of rows"),
        ({"a": pl.Series([], dtype=int)}, {"dependent_by": "a"}, "at least 1"),
        ({"a": [1, None]}, {"dependent_by": "a"}, "'a' is missing in row"),
        ({"a": [1], "b": [1]}, {"dependent_by": "a=b"}, "is a self-loop"),
    ],
)
def test_bad_input(source, options, message):
    with pytest.raises(InputError, match=message):
        numeric.cover(source, **options)


def test_a_result_shows_as_mathematics():
    shown = numeric.cover(nx.cycle_graph(5))._repr_latex_()
    assert shown == r"$$N = 5, \qquad \chi = \frac{5}{2}$$"
