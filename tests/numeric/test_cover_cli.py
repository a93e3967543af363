import json

import networkx as nx
import pytest

from tests.support.cli import fracbound

PENTAGON = "c a cycle\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n"
PAIRS = [("ann", "bo"), ("bo", "cy"), ("cy", "di"), ("di", "ed"), ("ed", "ann")]


@pytest.fixture
def cover(tmp_path):
    def run(content, *options, name="graph.col"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return fracbound("cover", tmp_path / name, *options)

    return run


def lines(form):
    return "".join(form.format(*pair) for pair in PAIRS)


def test_the_keys_and_the_text(cover):
    graph = nx.mycielski_graph(4)
    content = "p edge 11 20\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
    expected = dict(
        examples=11, chi="29/10", optimal=True, lower_bound="29/10", method="column generation"
    )
    assert cover(content, "--json").json == expected
    assert cover(content) == (0, "N = 11\nχ = 29/10 = 2.9  (column generation)\n", "")
    assert cover(content, "--timeout", "1e-9").out.startswith("N = 11\nχ ≤ 4  (colouring)\nχ ≥ 2\n")


def test_a_saved_certificate_is_read_and_checked(cover, tmp_path):
    saved, content = tmp_path / "saved.json", cover(PENTAGON, "--certificate", "--json").json
    assert sorted(entry["members"] for entry in content["cover"]) == [
        [1, 3],
        [1, 4],
        [2, 4],
        [2, 5],
        [3, 5],
    ]
    assert (content["format"], content["dual"]) == (1, dict.fromkeys("12345", "1/2"))
    saved.write_text(json.dumps(content), "utf-16")
    assert cover(PENTAGON, "--verify", saved, "--json").json["verified"]
    status, out, err = cover(PENTAGON + "e 1 3\n", "--verify", saved)
    assert (status, out) == (2, "") and "holds 1 and 3, which are dependent" in err
    for damaged in ('{"format": 1', '{"chi": "1", "chi": "2"}', "[" * 100_000):
        saved.write_text(damaged)
        assert "is not valid JSON" in cover(PENTAGON, "--verify", saved).err


@pytest.mark.parametrize(
    "content",
    [
        PENTAGON,
        PENTAGON.replace("\n", "\r").replace(" ", "\t"),
        PENTAGON.upper().encode("utf-16"),
        b"c caf\xe9\n" + PENTAGON.encode() + b"e 2 1",
        "1 2\n2 3\n3 4\n4 5\n5 1",
        lines("{} {} {{'weight': 1, 'kind': 'a'}}\n"),
        "# comment\n" + lines("{}  {} 0.5 # comment\n"),
        "\ufeffSource,Target,Weight\r\n" + lines("{},{},2\r\n"),
        "to;from;\n\n" + lines('"{} x";"{} x";\n'),
        lines("{} x\t{} x\n"),
    ],
)
def test_ways_to_write_a_graph(cover, content):
    assert cover(content, name="graph.txt").out == "N = 5\nχ = 5/2 = 2.5  (cyclic-windows)\n"


def test_vertices_without_edges_count(cover):
    assert cover("p edge 7 0\n").out.startswith("N = 7\nχ = 1 ")
    assert cover("a b\nc d\ne\n", name="graph.txt").out.startswith("N = 5\nχ = 2 ")


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("g.col", "p edge 3 2\ne 1 2\ne 2 2\n", 3, "self-loop"),
        ("g.col", "p edge 3 1\ne 1 4\n", 2, "out of the range 1 to 3"),
        ("g.col", "p edge 3 1\ne 0 1\n", 2, "out of the range"),
        ("g.col", "p edge 3 1\ne 1 x\n", 2, "two vertex numbers"),
        ("g.col", "p edge 3 1\ne 1\n", 2, "'e VERTEX VERTEX'"),
        ("g.col", "p edge 3 2\ne 1 2\n", 1, "declares 2 edges, but the file ends after 1"),
        ("g.col", "c\np edge 0 0\n", 2, "needs at least 1"),
        ("g.col", "p edge 999999999999 0\n", 1, "the limit is 1,000,000"),
        ("g.col", "e 1 2\n", 1, "'p edge VERTICES EDGES'"),
        ("g.col", "p edge 2 0\np edge 3 0\n", 2, "is not of the form"),
        ("g.txt", "a b\nb b\n", 2, "self-loop at 'b'"),
        ("g.txt", "1 2\n2 3 4\n", 2, "has 3 cells"),
        ("g.txt", "1 2 1\n2 3 0\n", 2, "weight 0"),
        ("g.txt", "1,2\n2 3\n", 2, "lacks the separator"),
        ("g.txt", "1 2\n2,3\n", 2, "lacks the space"),
        ("g.csv", "1,2\n,3\n", 2, "empty cell"),
        ("g.csv", "user,item\n1,2\n", 1, "--dependent-by"),
        ("g.csv", "user,item,rating\nann,pen,2\n", 2, "--dependent-by"),
    ],
)
def test_a_bad_line_is_named(cover, name, content, line, message):
    status, out, err = cover(content, "--json", name=name)
    assert (status, out) == (2, "")
    assert f"line {line} of" in err and message in err


@pytest.mark.parametrize("content", ["source,target\n", "7\n7\n8\n"])
def test_a_list_without_edges_is_refused(cover, content):
    assert "no line with the two ends of an edge" in cover(content, name="g.csv").err


def test_a_table(cover):
    table = "user;item;rating\nann;pen;1\nann;ink;2\nbo;pen;3\ncy;pen;4\n"
    content = cover(
        table, "--dependent-by", "user, item", "--certificate", "--json", name="t.csv"
    ).json
    assert (content["examples"], content["chi"], content["dual"]) == (
        4,
        "3",
        dict.fromkeys("134", "1"),
    )
    assert cover(table, "--dependent-by", "item", "--dependent-by", "user", name="t.csv").out == (
        "Rows are dependent if they have the same item or user.\nN = 4\nχ = 3  (user-item)\n"
        "In a bound, these rows are worth N/χ = 1.3 independent ones.\n"
    )
    assert (
        "'item' is missing in row 6"
        in cover(table + "di;;5\n", "--dependent-by", "item", name="t.csv").err
    )


def test_structures():
    content = fracbound("cover", "--structure", "bipartite:40000,25000", "--json").json
    assert (content["examples"], content["chi"], content["optimal"]) == (10**9, "40000", True)
    assert fracbound("cover", "--structure", "multiclass", "--json").json["chi"] == "K - 1"
    assert (
        len(fracbound("cover", "--structure", "pairs:41", "--certificate", "--json").json["cover"])
        == 41
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either"),
        (["g.col", "--structure", "iid"], "give either"),
        (["absent.col"], "cannot read absent.col"),
        (["--structure", "bipartite:0,3"], "'bipartite:0,3': the size 0 is below 1"),
        (["--structure", "bipartite:40000,25000", "--certificate"], "too large to list"),
        (["--structure", "pairs", "--certificate"], "give numbers"),
        (["--structure", "iid", "--dependent-by", "a"], "does not go with --structure"),
        (["g.col", "--timeout", "0"], "timeout must be a positive"),
        (["t.csv", "--dependent-by", "a,,b"], "must name each column once"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    status, out, err = fracbound("cover", *arguments)
    assert (status, out) == (2, "") and message in err
