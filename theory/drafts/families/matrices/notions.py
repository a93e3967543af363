"""Definiteness, extreme eigenvalues and the operator norm, as definitions. Trusted."""

from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import ForAll, Range, Sum, Sup, define, sqrt
from theory.logic.terms.matrices import MATRIX, column, form, row, same_entries, transposed
from theory.logic.terms.sorts import REAL, function, sequence_of

VECTOR = sequence_of(REAL)
m, n = Var("m"), Var("n")
A, B = Var("A", MATRIX), Var("B", MATRIX)
u, v = Var("u", VECTOR), Var("v", VECTOR)
q = Var("q", function(VECTOR, REAL))
_k = Var("k§entry")


def dot(count: Term, left: Term, right: Term) -> Term:
    return Sum(_k, Range(1, count), left(_k) * right(_k))


def square(count: Term, vector: Term) -> Term:
    return Sum(_k, Range(1, count), vector(_k) ** 2)


def applied(columns: Term, matrix: Term, vector: Term) -> Term:
    return Lambda(row, Sum(column, Range(1, columns), matrix(row, column) * vector(column)))


def squared_entries(rows: Term, columns: Term, matrix: Term) -> Term:
    """The square of the Frobenius norm."""
    return Sum(row, Range(1, rows), square(columns, matrix(row)))


def symmetric(order: Term, matrix: Term) -> Term:
    return same_entries(order, matrix, transposed(matrix))


Semidefinite = define("semidefinite", [n, A], ForAll(v, form(n, A, v, v) >= 0))
Definite = define("definite", [n, A], ForAll(v, (square(n, v) > 0).implies(form(n, A, v, v) > 0)))

_is_zero = ForAll(column, A(row, column).eq(0), within=Range(1, n))
Zero = define("zero_matrix", [m, n, A], ForAll(row, _is_zero, within=Range(1, m)))

NONZERO = Lambda(v, square(n, v) > 0)
largest_ratio = define("largest_ratio", [n, q], Sup(v, NONZERO, q(v) / square(n, v)))

# For a symmetric matrix these are eigenvalues, by Rayleigh's principle.
largest_eigenvalue = define(
    "largest_eigenvalue", [n, A], largest_ratio(n, Lambda(v, form(n, A, v, v)))
)
least_eigenvalue = define(
    "least_eigenvalue", [n, A], -largest_ratio(n, Lambda(v, -form(n, A, v, v)))
)
operator_norm = define(
    "operator_norm", [m, n, A], sqrt(largest_ratio(n, Lambda(v, square(m, applied(n, A, v)))))
)
