import pytest

from tests.support.rules import document_of


def claims_of(rows):
    return document_of(rf"\begin{{align}} {rows} \end{{align}}").maths[0].claims


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (r"a &\le b \quad \text{or} \quad c \le d", ["", "or"]),
        (r"a &\le b \quad \text{or} \\ c &\le d", ["", "or"]),
        (r"a &\le b \\ \mathrm{or}\quad c &\le d", ["", "or"]),
        (r"a &\le b \\ \text{otherwise } c &\le d", ["", "otherwise"]),
        (r"\min_x\ & f(x) \\ \text{subject to } & Ax \le b \\ & Cx = d", ["subject to"] * 2),
        (r"\text{minimise} & f(x) = x^2 \\ \text{s.t.} & g(x) \le b", ["minimise", "s.t."]),
    ],
)
def test_alternatives_and_constraints_are_doubted(rows, words):
    claims = claims_of(rows)
    assert [claim.words.strip() for claim in claims] == words
    assert all(claim.doubt for claim in claims)


def test_plain_rows_are_not_doubted():
    claims = claims_of(r"a &\le b \\ \text{and } c &\le d")
    assert [claim.doubt for claim in claims] == ["", ""]
