"""Determinants, inverses, eigenvalues and definiteness of small rational matrices. Trusted."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mat

from theory.drafts.families.matrices import notions
from theory.drafts.refuting.worlds import Routine, Trial
from theory.logic.kernel.enclosures import Real, Undecided, Undefined, maximum, power
from theory.logic.terms.core import Const, Term, Var
from theory.logic.terms.matrices import determinant, inverse

LARGEST_ORDER = 4


def _matrix(trial: Trial, rows: Real, columns: Real, entry: Any) -> Any:
    counts = range(1, LARGEST_ORDER + 1)
    if not all(isinstance(count, fmpq) and count in counts for count in (rows, columns)):
        raise Undecided
    entries = [
        [trial.value(entry, (fmpq(i), fmpq(j))) for j in counts[: int(columns)]]
        for i in counts[: int(rows)]
    ]
    if not all(isinstance(value, fmpq) for row in entries for value in row):
        raise Undecided
    return fmpq_mat(entries)


def _determinant(trial: Trial, order: Real, entry: Any) -> Real:
    return _matrix(trial, order, order, entry).det()


def _inverse(trial: Trial, order: Real, entry: Any, row: Real, column: Real) -> Real:
    matrix = _matrix(trial, order, order, entry)
    if not matrix.det() or not all(index in range(1, int(order) + 1) for index in (row, column)):
        raise Undefined
    return matrix.inv()[int(row) - 1, int(column) - 1]


def _symmetric_part(trial: Trial, order: Real, entry: Any) -> Any:
    """It has the same quadratic form."""
    matrix = _matrix(trial, order, order, entry)
    return (matrix + matrix.transpose()) / 2


def _largest_eigenvalue(symmetric: Any) -> Real:
    """Exact if it is rational, and otherwise a ball. All the roots are real."""
    roots: list[Real] = []
    for factor, _ in symmetric.charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [root.real for root, _ in factor.complex_roots()]
    largest = roots[0]
    for root in roots[1:]:
        largest = maximum(largest, root)
    return largest


def _operator_norm(trial: Trial, rows: Real, columns: Real, entry: Any) -> Real:
    matrix = _matrix(trial, rows, columns, entry)
    return power(_largest_eigenvalue(matrix.transpose() * matrix), fmpq(1, 2))


def _least_minor(trial: Trial, order: Real, entry: Any) -> Real:
    """By Sylvester's criterion, its sign tells whether the matrix is definite or semidefinite."""
    matrix = _symmetric_part(trial, order, entry)

    def minor(chosen: Sequence[int]) -> Real:
        return fmpq_mat([[matrix[i, j] for j in chosen] for i in chosen]).det()

    indices = range(int(order))
    return min(minor(chosen) for size in indices for chosen in combinations(indices, size + 1))


_BY_CONSTANT: dict[Const, Routine] = {
    determinant: _determinant,
    inverse: _inverse,
    notions.operator_norm: _operator_norm,
    notions.largest_eigenvalue: lambda *given: _largest_eigenvalue(_symmetric_part(*given)),
    notions.least_eigenvalue: lambda *given: -_largest_eigenvalue(-_symmetric_part(*given)),
}
_SYMBOLS = {constant: Var(f"§{constant.name}", constant.sort) for constant in _BY_CONSTANT}
_LEAST_MINOR = Var("§least minor", determinant.sort)
ROUTINES = {_LEAST_MINOR: _least_minor} | {_SYMBOLS[c]: f for c, f in _BY_CONSTANT.items()}


def computable(part: Term) -> Term | None:
    if part.operator is notions.Definite:
        return _LEAST_MINOR(*part.operands) > 0
    if part.operator is notions.Semidefinite:
        return _LEAST_MINOR(*part.operands) >= 0
    if part.operator is not None and part.operator in _SYMBOLS:
        return _SYMBOLS[part.operator](*part.operands)
    return None
