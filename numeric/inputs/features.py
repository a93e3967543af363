"""A user's table of features, from lists, NumPy, pandas or polars.

It is read in blocks and never copied whole.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices
from numeric.inputs.columns import collected, numbers, row_number
from theory.errors import InputError

_BLOCK_NUMBERS = 1 << 16  # Few enough for the processor's cache.
_MOST_SEPARATE_COLUMNS = 256
_MOST_SPARSE_CELLS = 10**8


class Features:
    def __init__(self, values: Any, noun: str = "feature") -> None:
        self._noun = noun
        values = collected(values)
        self.names: list[str] | None = (
            [str(name) for name in values.columns] if _is_frame(values) else None
        )
        self._columns: list[NDArray[Any]] = []
        if self.names and len(values):
            series = (
                values.get_columns()
                if hasattr(values, "get_columns")
                else (s for _, s in values.items())
            )
            self._columns = [self._real(column, at) for at, column in enumerate(series)]
            self.count, self.width = len(values), len(self.names)
            if self.width > _MOST_SEPARATE_COLUMNS:
                self._matrix, self._columns = np.column_stack(self._columns), []
        else:
            self._matrix = self._table(values)
            self.count, self.width = self._matrix.shape
        self.block_rows = min(self.count, max(16, _BLOCK_NUMBERS // self.width))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice | Indices) -> Floats:
        """Those rows, which may be the user's own memory: never write to them."""
        if self._columns:
            return np.array([column[rows] for column in self._columns], dtype=float).T
        return np.asarray(self._matrix[rows], dtype=float)

    def cells(self, rows: Indices, columns: Indices) -> Floats:
        """The entries at rows and columns that broadcast together."""
        matrix = self[:] if self._columns else self._matrix
        return np.asarray(matrix[rows, columns], dtype=float)

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, self.count, self.block_rows):
            rows = slice(start, min(start + self.block_rows, self.count))
            yield rows, self[rows]

    def origin(self) -> Floats:
        """A point among the rows, from which their differences keep their digits.

        It is 0 if that will do.
        """
        some = np.sort(self[:: max(1, self.count // 200)], axis=0)
        low, typical, high = (some[(len(some) - 1) * quarter // 4] for quarter in (1, 2, 3))
        return (
            np.zeros(self.width) if (abs(typical) / 8 <= high - low).all() else np.asarray(typical)
        )

    def name(self, column: int) -> str:
        return f"{self._noun} {self.names[column]!r}" if self.names else f"{self._noun} {column}"

    def require_finite(self) -> None:
        for rows, block in self.blocks():
            if not np.isfinite(block).all():
                row, column = np.argwhere(~np.isfinite(block))[0]
                raise InputError(
                    f"{self.name(column)} is missing or not finite in "
                    f"{row_number(rows.start + row)}"
                )

    def _real(self, column: Any, at: int) -> NDArray[Any]:
        array = np.asarray(column)
        return array if array.dtype.kind in "biuf" else numbers(self.name(at), array)

    def _table(self, values: Any) -> NDArray[Any]:
        if hasattr(values, "toarray"):
            if values.shape[0] * values.shape[-1] > _MOST_SPARSE_CELLS:
                raise InputError(
                    f"a sparse matrix may have {_MOST_SPARSE_CELLS:,} cells, "
                    f"not shape {values.shape}"
                )
            values = values.toarray()
        try:
            matrix = (
                np.ma.filled(values.astype(float), np.nan)
                if np.ma.is_masked(values)
                else np.asarray(values)
            )
        except (TypeError, ValueError):
            raise InputError(
                f"the {self._noun}s must be a table of numbers, with rows of one length"
            ) from None
        matrix = matrix[:, None] if matrix.ndim == 1 else matrix
        if matrix.ndim != 2 or not matrix.size:
            raise InputError(
                f"the {self._noun}s must be a non-empty table, not an array of shape {matrix.shape}"
            )
        if matrix.dtype.kind in "biuf":
            return np.asarray(matrix)
        return np.column_stack([self._real(column, at) for at, column in enumerate(matrix.T)])


def _is_frame(values: Any) -> bool:
    return hasattr(type(values), "columns")


def require_same_length(features: Features, labels: NDArray[np.bool_]) -> None:
    if len(features) != len(labels):
        raise InputError(f"there are {len(features)} rows of features but {len(labels)} labels")
