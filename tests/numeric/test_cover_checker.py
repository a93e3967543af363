import ast
import itertools
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import numeric
from theory import InputError
from theory.covers import checker

PENTAGON = nx.cycle_graph(5)


def pentagon(**changes):
    cover = [{"weight": "1/2", "members": [v, (v + 2) % 5]} for v in range(5)]
    content = dict(format=1, examples=5, chi="5/2", lower_bound="5/2", optimal=True, cover=cover)
    return content | {"dual": dict.fromkeys("01234", "1/2")} | changes


def first_class(**changes):
    first, *others = pentagon()["cover"]
    return pentagon(cover=[first | changes, *others])


def test_a_certificate_written_by_hand_is_accepted():
    result = numeric.verify_cover(pentagon(), PENTAGON)
    assert (result.chi, result.optimal) == (Fraction(5, 2), True)


@pytest.mark.parametrize(
    ("certificate", "message"),
    [
        (first_class(weight=f"{10**30 - 1}/{2 * 10**30}"), "gives example 0 the weight"),
        (first_class(weight="2/3"), "gives example 0 the weight 7/6"),
        (first_class(members=[0]), "gives example 2 the weight 1/2"),
        (first_class(members=[0, 2, 0]), "names an example twice"),
        (first_class(members=[0, 2, 9]), "names 9, which is no example"),
        (first_class(members="02"), "must be a list"),
        *(
            (first_class(weight=bad), "must be exact")
            for bad in (0.5, "0.5", "-1/2", "1/0", "1e999999999", None, True)
        ),
        (
            pentagon(cover=[{"weight": 1, "members": [0, 1, 3]}, {"weight": 1, "members": [2, 4]}]),
            "holds 0 and 1",
        ),
        (pentagon(chi="2"), "chi is 2, but the weights of the cover add up to 5/2"),
        (pentagon(dual={"0": "1", "1": "1"}), "lower_bound is 5/2"),
        (pentagon(dual={"0": "1", "1": "1"}, lower_bound="2"), "optimal must be false"),
        (
            pentagon(dual={"0": "1", "1": "1", "2": "1/2"}),
            r"independent set \{0, 2\} the weight 3/2",
        ),
        (pentagon(dual={"0": "5/2"}), r"independent set \{0\}"),
        (pentagon(format=2), "has format 2, and this version reads format 1"),
        (pentagon(examples=6), "is for 6 examples"),
        ({"chi": "5/2"}, "needs the keys"),
        ([], "needs the keys"),
    ],
)
def test_a_tampered_certificate_is_rejected(certificate, message):
    with pytest.raises(InputError, match=message):
        numeric.verify_cover(certificate, PENTAGON)


def test_a_dual_must_fit_the_independent_sets_that_are_not_listed():
    listed = [[0, 2], [1, 3], [4]]
    dual = {"0": "1", "1": "1", "4": "1"}
    assert all(sum(int(dual.get(str(v), 0)) for v in members) == 1 for members in listed)
    forged = pentagon(
        cover=[{"weight": "1", "members": part} for part in listed],
        dual=dual,
        chi="3",
        lower_bound="3",
    )
    with pytest.raises(
        InputError, match=r"the dual gives the independent set \{1, 4\} the weight 2"
    ):
        numeric.verify_cover(forged, PENTAGON)
    with pytest.raises(
        InputError, match="one of the cliques holds two examples that are independent"
    ):
        numeric.verify_cover(forged | {"cliques": [[0, 1, 4]]}, PENTAGON)
    with pytest.raises(InputError, match="the dual gives"):
        numeric.verify_cover(forged | {"cliques": [[0, 1], []]}, PENTAGON)


def test_a_certificate_holds_only_for_its_own_dependencies():
    table = {"user": [1, 1, 2, 2], "item": [1, 2, 1, 2], "day": [1, 2, 2, 1]}
    result = numeric.cover(table, dependent_by="user,item", certificate=True)
    with pytest.raises(InputError, match="which are dependent"):
        numeric.verify_cover(result, table, dependent_by="user,item,day")


groups = st.lists(st.lists(st.integers(0, 8), min_size=1, max_size=3, unique=True), max_size=20)


@settings(max_examples=300)
@given(
    groups, st.lists(st.integers(0, 9), min_size=9, max_size=9) | st.just([1] * 9), st.booleans()
)
def test_a_dual_is_accepted_just_when_no_independent_set_is_too_heavy(groups, weights, tight):
    graph = nx.empty_graph(9)
    graph.add_edges_from(pair for group in groups for pair in itertools.combinations(group, 2))
    heaviest = (
        max(sum(weights[v] for v in members) for members in nx.find_cliques(nx.complement(graph)))
        or 1
    )
    one = Fraction(heaviest) - (0 if tight else Fraction(1, 10**20))
    lower = sum(weights) / one
    certificate = dict(format=1, examples=9, chi=9, lower_bound=str(lower), optimal=lower == 9)
    certificate["cover"] = [{"weight": 1, "members": [v]} for v in graph]
    certificate["dual"] = {v: str(weight / one) for v, weight in enumerate(weights)}
    try:
        checker.check(certificate, list("012345678"), lambda: groups)
    except checker.Rejected as error:
        assert not tight and "above 1" in str(error)
    else:
        assert tight or not any(weights)


def test_the_checker_imports_nothing_of_the_solver():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {name for name in modules if name.split(".")[0] not in sys.stdlib_module_names} == {
        "theory.errors"
    }
