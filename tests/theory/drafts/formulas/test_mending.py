import pytest

from tests.support.rules import document_of
from theory.drafts.formulas.formula import Formula


@pytest.mark.parametrize(
    ("latex", "names"),
    [
        (r"(V, +, \cdot)", "V"),
        (r"f(t-) + g()", "fgt"),
        (r"f|_A", "fA"),
        (r"Y | X", "XY"),
        (r"\|x^{\|}\|", "x"),
        (r"{}^t A", "At"),
        (r"A \setminus \cup_{i} B_i", "ABi"),
        (r"L^{+/2} x", "Lx"),
        (r"a \oplus .. \oplus b", "ab"),
        (r"{x^{(i)}}^2", "ix"),
    ],
)
def test_an_unknown_notation_has_a_tree_and_an_error(latex, names):
    formula = Formula.of(latex)
    assert formula.names == set(names)
    assert formula.error is not None


def test_a_fraction_may_be_an_exponent_without_braces():
    formula = Formula.of(r"x^\frac12")
    assert (formula.key, formula.error) == (r"x^{\frac{1}{2}}", None)


@pytest.mark.parametrize(
    ("latex", "last"),
    [
        (r"I = [k, k+1[", "[k, k + 1)"),
        (r"x \in ]0, 1] \cup ]2, 3[", r"(0, 1] \cup(2, 3)"),
        (r"M = (A[i, :], B[:, j])", "(A[i, :{}], B[{}:, j])"),
        (r"\left. \begin{array}{l} a = 1 \\ b = 2 \end{array} \right\}", "2"),
    ],
)
def test_brackets_that_need_no_partner_are_no_fault(latex, last):
    math = document_of(rf"\[ {latex} \]").maths[0]
    assert math.fault is None
    assert math.clauses[-1].formulas[-1].key.replace(" ", "") == last.replace(" ", "")
