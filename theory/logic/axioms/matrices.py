"""Determinants and inverses. Products, transposes and traces are sums, and need no axiom."""

from theory.logic.axioms.axiom import Axiom, c, i, n
from theory.logic.terms.core import Var
from theory.logic.terms.language import ForAll, Range, Sum, lambdas, natural
from theory.logic.terms.matrices import (
    IDENTITY,
    MATRIX,
    column,
    determinant,
    form,
    inverse,
    row,
    same_entries,
    times,
    transposed,
)
from theory.logic.terms.sorts import REAL, sequence_of

A, B, C = (Var(name, MATRIX) for name in "ABC")
u, v = (Var(name, sequence_of(REAL)) for name in "uv")

inverse_law = Axiom(
    "inverse-law",
    "A matrix whose determinant is not 0 has an inverse on both sides.",
    (determinant(n, A).ne(0),),
    same_entries(n, times(n, A, inverse(n, A)), IDENTITY)
    & same_entries(n, times(n, inverse(n, A), A), IDENTITY),
)
determinant_of_product = Axiom(
    "determinant-of-product",
    "The determinant of a product is the product of the determinants.",
    (same_entries(n, C, times(n, A, B)),),
    determinant(n, C).eq(determinant(n, A) * determinant(n, B)),
)
determinant_of_transpose = Axiom(
    "determinant-of-transpose",
    "A transpose has the same determinant.",
    (same_entries(n, C, transposed(A)),),
    determinant(n, C).eq(determinant(n, A)),
)
determinant_of_multiple = Axiom(
    "determinant-of-multiple",
    "The determinant is homogeneous of degree n.",
    (same_entries(n, C, lambdas([row, column], c * A(row, column))), natural(n)),
    determinant(n, C).eq(c**n * determinant(n, A)),
)
determinant_of_rank_one = Axiom(
    "determinant-of-rank-one",
    "The determinant of I + uvᵀ is 1 + ⟨u, v⟩.",
    (same_entries(n, C, lambdas([row, column], IDENTITY(row, column) + u(row) * v(column))),),
    determinant(n, C).eq(1 + Sum(i, Range(1, n), u(i) * v(i))),
)
determinant_positive = Axiom(
    "determinant-positive",
    "A positive definite matrix has a positive determinant.",
    (ForAll(v, (Sum(i, Range(1, n), v(i) ** 2) > 0).implies(form(n, A, v, v) > 0)),),
    determinant(n, A) > 0,
)
