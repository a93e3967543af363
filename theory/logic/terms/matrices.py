"""Square matrices of order n, as functions of a row and a column from 1 to n."""

from theory.logic.terms.core import Const, Term, Var
from theory.logic.terms.language import ForAll, Range, Sum, indicator, lambdas
from theory.logic.terms.sorts import REAL, function

MATRIX = function(REAL, REAL, REAL)
determinant = Const("determinant", function(REAL, MATRIX, REAL))
inverse = Const("inverse", function(REAL, MATRIX, MATRIX))  # Of no meaning if the determinant is 0.

row, column, _between = Var("i§row"), Var("j§column"), Var("k§between")
IDENTITY = lambdas([row, column], indicator(row.eq(column)))


def times(n: Term, left: Term, right: Term) -> Term:
    """The product, where the left factor has n columns."""
    entry = Sum(_between, Range(1, n), left(row, _between) * right(_between, column))
    return lambdas([row, column], entry)


def transposed(matrix: Term) -> Term:
    return lambdas([row, column], matrix(column, row))


def same_entries(n: Term, left: Term, right: Term) -> Term:
    equal = left(row, column).eq(right(row, column))
    return ForAll(row, ForAll(column, equal, within=Range(1, n)), within=Range(1, n))


def form(n: Term, matrix: Term, left: Term, right: Term) -> Term:
    """leftᵀ · matrix · right."""
    applied = Sum(column, Range(1, n), matrix(row, column) * right(column))
    return Sum(row, Range(1, n), left(row) * applied)
