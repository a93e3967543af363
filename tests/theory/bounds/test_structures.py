"""The closed forms, covers and duals, against the linear program over all independent sets."""

from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import theory
from theory.bounds.structures.kinds import KINDS


def size(low, high):
    return st.integers(low, high).map(str)


def listing(item, fewest, most):
    return st.lists(item, min_size=fewest, max_size=most).map(",".join)


def up_to_n(largest, part=99):
    return st.integers(1, largest).flatmap(
        lambda n: size(1, min(n, part)).map(lambda k: f"{n},{k}")
    )


def joined(sign, *parts):
    return st.tuples(*parts).map(sign.join)


QUERIES = listing(joined("x", size(1, 3), size(1, 3)), 1, 3)
SIZES = {
    "iid:n": size(1, 8),
    "bipartite:n+,n-": listing(size(1, 5), 2, 2),
    "pairs:n": size(2, 8),
    "ordered-pairs:n": size(2, 6),
    "u-statistic:n,k": up_to_n(8),
    "ordered-tuples:n,k": up_to_n(6, 3),
    "multipartite:n1,n2,...": listing(size(1, 3), 2, 3) | listing(size(1, 2), 4, 5),
    "multiclass:n,K": joined(",", size(1, 4), size(2, 5)),
    "one-against-all:n,K": joined(",", size(1, 4), size(2, 5)),
    "windows:n,width": up_to_n(14),
    "windows:n,width,stride": joined(",", up_to_n(14), size(1, 4)),
    "cyclic-windows:n,width": up_to_n(14),
    "clusters:m1,m2,...": listing(size(1, 4), 1, 4),
    "equal-clusters:G,m": listing(size(1, 4), 2, 2),
    "fixed-queries:a1xb1,a2xb2,...": QUERIES,
    "random-queries:a1xb1,a2xb2,...": QUERIES,
    "user-item:u-i,u-i,...": listing(joined("-", size(1, 5), size(1, 5)), 1, 16),
    "multigraph:u-v,u-v,...": listing(
        st.sampled_from([f"{u}-{v}" for u, v in combinations(range(7), 2)]), 1, 16
    ),
}


def independent_sets(supports):
    """The maximal ones, which hold all the others."""
    compatible = nx.empty_graph(len(supports))
    compatible.add_edges_from(
        (i, k)
        for i, k in combinations(range(len(supports)), 2)
        if set(supports[i]).isdisjoint(supports[k])
    )
    return list(nx.find_cliques(compatible))


def assert_exact_cover(structure):
    supports, totals = structure.supports(), [0] * structure.examples
    assert len(supports) == structure.examples
    for weight, members in structure.cover():
        inputs = [p for member in members for p in supports[member]]
        assert weight > 0 and len(inputs) == len(set(inputs))
        for member in members:
            totals[member] += weight
    assert set(totals) == {1}
    assert sum(weight for weight, _ in structure.cover()) == structure.chi


def assert_optimal(structure):
    assert_exact_cover(structure)
    sets, dual = independent_sets(structure.supports()), structure.dual()
    matrix = np.zeros((structure.examples, len(sets)))
    for column, members in enumerate(sets):
        matrix[members, column] = 1
    assert linprog(np.ones(len(sets)), -matrix, -np.ones(len(matrix))).fun == pytest.approx(
        structure.chi, abs=1e-7
    )
    assert sum(dual.values()) == structure.chi and min(dual.values()) > 0
    assert all(sum(dual.get(member, 0) for member in members) <= 1 for members in sets)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.usage)
@settings(max_examples=15)
@given(data=st.data())
def test_closed_form_agrees_with_the_linear_program(kind, data):
    structure = theory.structure(f"{kind.name}:{data.draw(SIZES[kind.usage])}")
    assert structure.kind is kind
    assert_optimal(structure)


@settings(max_examples=30)
@given(st.lists(st.sets(st.integers(0, 8), min_size=1, max_size=3), min_size=1, max_size=12))
@example([(p, (p + 1) % 5) for p in range(5)])
def test_structure_from_supports_is_solved(supports):
    assert_optimal(theory.structure(supports))


@pytest.mark.parametrize(
    ("name", "examples", "chi"),
    [
        ("bipartite:40000,25000", 10**9, 40000),
        ("pairs:1e12", 10**12 * (10**12 - 1) // 2, 10**12 - 1),
        ("u-statistic:1000,3", 166167000, 499000),
        ("multipartite:1,1,1", 3, 3),
        ("multipartite:2,2,3", 16, Fraction(16, 3)),
        ("multipartite:3,3,3", 27, Fraction(27, 4)),
        ("multigraph:a-b,b-c,c-d,d-e,e-a,e-f,f-g", 7, 3),
        ("multigraph:a-b,a-b,b-c,b-c,c-a,c-a,c-d,d-e", 8, 6),
        ("user-item:1-1,1-2,2-1,2-2", 4, 2),
        ("windows: 100, 10, 3", 31, 4),
    ],
)
def test_known_values(name, examples, chi):
    structure = theory.structure(name)
    assert (structure.examples, structure.chi, structure.symbolic) == (examples, chi, False)


@pytest.mark.parametrize(
    "name", ["u-statistic:14,3", "u-statistic:11,4", "pairs:31", "multipartite:3,4,4"]
)
def test_covers_too_large_for_the_linear_program_are_exact(name):
    assert_exact_cover(theory.structure(name))


def test_sizes_may_be_symbols():
    def plain(expression):
        return expression.subs(
            {symbol: sympy.Symbol(symbol.name) for symbol in expression.free_symbols}
        )

    n, m_1, m_2 = sympy.symbols("n m_1 m_2")
    assert all(theory.structure(kind.name).symbolic for kind in KINDS)
    assert all(isinstance(theory.structure(kind.name).examples, sympy.Expr) for kind in KINDS)
    assert plain(theory.structure("multiclass:n,10").examples) == 9 * n
    assert theory.structure("multiclass:n,10").chi == 9
    assert plain(theory.structure("clusters:m1,m2,7").chi) == sympy.Max(m_1, m_2, 7)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("bipartite:0,3", "'bipartite:0,3': the size 0 is below 1"),
        ("iid:-4", "below 1"),
        ("iid:2.5", "'2.5' is neither"),
        ("iid:", "'' is neither"),
        ("iid:1e99", "at most 30 digits"),
        ("bipartite:3", "takes 2 sizes, not 1"),
        ("pairs:1", "at least 2 inputs"),
        ("windows:3,4", "width of at most n"),
        ("u-statistic:3,4", "at most n"),
        ("u-statistic:1e20,1e10", "more than 1000 digits"),
        ("ordered-tuples:1e20,1e20", "more than 1000 digits"),
        ("multiclass:5,1", "at least 2 classes"),
        ("multipartite:5", "at least 2 classes"),
        ("clusters:200x5", "see also equal-clusters:G,m"),
        ("fixed-queries:3,4", "such as 3x20"),
        ("user-item:100,20", "'100' is not an edge"),
        ("multigraph:1-2,2-2", "2-2 is a self-loop"),
        ("queries", "fixed-queries or random-queries"),
        ([], "non-empty list"),
        (7, "non-empty list"),
        ([(1, 2), ()], r"supports\[1\]"),
        (["ann", "bob"], r"supports\[0\]"),
    ],
)
def test_bad_structures_are_refused(source, message):
    with pytest.raises(theory.InputError, match=message):
        theory.structure(source)


@pytest.mark.parametrize(
    ("name", "message"), [("pairs", "give numbers"), ("bipartite:40000,25000", "too large")]
)
def test_only_small_structures_are_listed(name, message):
    for method in ("supports", "cover", "dual"):
        with pytest.raises(theory.InputError, match=message):
            getattr(theory.structure(name), method)()


@pytest.mark.parametrize("name", ["cyclic-windows:999999,2", "u-statistic:151,3"])
def test_a_cover_that_would_take_too_long_is_refused(name):
    with pytest.raises(theory.InputError, match="too large to list"):
        theory.structure(name).cover()


def test_supports_that_are_edges_need_no_linear_program():
    assert theory.structure(list(combinations(range(41), 2))).chi == 41


def test_own_cover_is_checked():
    path = [(0, 1), (1, 2), (2, 3)]
    assert theory.structure(path, cover=[(1, [0]), (1, [1]), (1, [2])]).chi == 3
    for cover, message in [
        ([(1, [0, 1]), (1, [2])], "0 and 1 share an input"),
        ([(1, [0, 2])], "example 1 the weight 0"),
        ([(1, [0, 3])], "3 is not an example"),
        ([(0.5, [0])], "positive int or Fraction"),
        ([1], "a weight and a list"),
    ]:
        with pytest.raises(theory.InputError, match=message):
            theory.structure(path, cover=cover)
