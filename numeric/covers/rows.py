"""The rows of a table, which are dependent if they share a value in one of the named columns."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from numeric.covers.multigraphs import two_sided
from numeric.covers.problem import Problem, sharing
from numeric.covers.result import Cover, answer
from numeric.covers.supports import solve_columns
from numeric.tables.sharing import Shared
from theory.covers.graph import Integers
from theory.covers.solution import Search, Solution, by_colour
from theory.errors import InputError

_HASH_BITS = 16


def cover_rows(columns: Shared, timeout: float, certificate: bool = False) -> Cover:
    """N and the best cover that is found in time. Its members are counted from 0."""
    return answer(from_columns(columns._replace(first_row=0)), Search(timeout, certificate))


def from_columns(shared: Shared) -> Problem:
    kinds, place, first = shared
    columns = [column for kind in kinds for column in kind]
    if len(lengths := {len(column) for column in columns}) > 1 or 0 in lengths:
        found = ", ".join(f"{column.name!r} has {len(column):,}" for column in columns)
        raise InputError(f"the columns must have the same number of rows, at least 1: {found}")
    for kind in kinds:
        for one, other in combinations(kind, 2):
            if len(loops := (one == other).arg_true()):
                raise InputError(
                    f"{place(loops[0])} is a self-loop: "
                    f"{one.name!r} and {other.name!r} are the same"
                )

    def solved(search: Search) -> Solution:
        if len(columns) > len(kinds) or len(columns) > 2:
            return solve_columns(_inputs(kinds), search)
        # Counting gives χ. Only a certificate needs the values numbered.
        solution = two_sided(_commonest(columns), lambda: _inputs(kinds))
        if len(columns) == 2:
            return solution
        return replace(
            solution, method="clusters", layout=lambda: by_colour(_earlier_alike(columns[0]))
        )

    def groups() -> list[list[int]]:
        named = [
            [(number, value) for value in column]
            for number, kind in enumerate(kinds)
            for column in kind
        ]
        return list(sharing(zip(*named, strict=True)))

    return Problem(range(first, first + len(columns[0])), groups, solved)


def _earlier_alike(column: pl.Series) -> pl.Series:
    """For each row, how many rows above it have its value."""
    return column.to_frame("value").select(pl.int_range(pl.len()).over("value")).to_series()


def _commonest(columns: list[pl.Series]) -> Integers:
    """The rows that hold the most frequent value of any column.

    Counting hashes is quicker than counting values. No value is more frequent than its hash, so
    values are compared only under the fullest hash, and then under those that could still beat the
    best.
    """
    hashed = []
    for column in columns:
        buckets = (column.hash().to_numpy() >> np.uint64(64 - _HASH_BITS)).view(np.int64)
        hashed.append((column, buckets, np.bincount(buckets)))
    best: Integers = np.arange(0)
    for column, buckets, counts in sorted(hashed, key=lambda entry: -entry[2].max()):
        for allowed in (np.arange(len(counts)) == counts.argmax(), True):
            if (chosen := allowed & (counts > len(best))).any():
                rows = np.flatnonzero(chosen[buckets])
                values = column.gather(rows)
                best = max(best, rows[(values == values.mode().min()).to_numpy()], key=len)
                counts[chosen] = 0
    return best


def _inputs(kinds: list[list[pl.Series]]) -> Integers:
    """A row for each row, with a number for each thing that it names."""
    blocks, used = [], 0
    for kind in kinds:
        values = pl.concat(kind).alias("value")
        things = values.unique(maintain_order=True)
        numbers = values.replace_strict(things, pl.int_range(used, used + len(things), eager=True))
        blocks.append(numbers.to_numpy().reshape(len(kind), -1))
        used += len(things)
    return np.vstack(blocks).T
