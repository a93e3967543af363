"""The rows of a table, which are dependent if they share a value in one of the named columns."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from numeric.covers.graph import Integers
from numeric.covers.multigraphs import two_sided
from numeric.covers.problem import Problem, sharing
from numeric.covers.result import Cover, answer
from numeric.covers.solution import Search, Solution, by_colour
from numeric.covers.supports import solve_columns
from numeric.inputs.columns import identifiers, row_number
from numeric.tables import Table
from theory.errors import InputError

Place = Callable[[int], str]
_HASH_BITS = 16


def cover_rows(
    column: Callable[[str], Any],
    dependent_by: Sequence[str],
    *,
    place: Place = row_number,
    timeout: float | None = None,
) -> Cover:
    """N and the weight of a valid cover, for the columns that `column` gives by name."""
    kinds = [[identifiers(name, column(name), place) for name in kind] for kind in kinds_of(dependent_by)]
    return answer(from_columns(kinds, place), Search(timeout))


def from_table(source: Any, dependent_by: Sequence[str] | str, sheet: str | None) -> Problem:
    """A file's rows are numbered from 1, and those of a data frame or a mapping from 0."""
    kinds = kinds_of(dependent_by)
    if isinstance(source, str | os.PathLike):
        table = Table(Path(source), [name for kind in kinds for name in kind], sheet=sheet)
        return from_columns([list(map(table.identifiers, kind)) for kind in kinds], table.place, first=1)
    if not isinstance(source, Mapping) and not hasattr(source, "columns"):
        raise InputError(f"dependent_by needs a file, a data frame or a mapping, not a {type(source).__name__}")
    known = list(source if isinstance(source, Mapping) else source.columns)
    for name in (name for kind in kinds for name in kind if name not in known):
        raise InputError(f"the table has no column {name!r}: its columns are {known[:20]}")
    return from_columns([[identifiers(name, source[name]) for name in kind] for kind in kinds], row_number)


def kinds_of(dependent_by: Sequence[str] | str) -> list[list[str]]:
    """The columns for each kind of thing: `home=away` says that both name teams."""
    entries = dependent_by.split(",") if isinstance(dependent_by, str) else dependent_by
    if not isinstance(entries, Sequence) or not all(isinstance(entry, str) for entry in entries):
        raise InputError(f"dependent_by must list names of columns, not {dependent_by!r:.60}")
    kinds = [[name.strip() for name in entry.split("=")] for entry in entries]
    names = [name for kind in kinds for name in kind]
    if not names or not all(names) or len(set(names)) < len(names):
        raise InputError(
            f"--dependent-by {','.join(entries)!r} must name each column once, as in user,item or home=away"
        )
    return kinds


def from_columns(kinds: list[list[pl.Series]], place: Place, first: int = 0) -> Problem:
    """The columns hold identifiers. The rows are numbered from `first`."""
    kinds = [kind if len({c.dtype for c in kind}) == 1 else [c.cast(pl.String) for c in kind] for kind in kinds]
    columns = [column for kind in kinds for column in kind]
    if len(lengths := {len(column) for column in columns}) > 1 or 0 in lengths:
        found = ", ".join(f"{column.name!r} has {len(column):,}" for column in columns)
        raise InputError(f"the columns must have the same number of rows, at least 1: {found}")
    for kind in kinds:
        for one, other in combinations(kind, 2):
            if len(loops := (one == other).arg_true()):
                raise InputError(f"{place(loops[0])} is a self-loop: {one.name!r} and {other.name!r} are the same")

    def solved(search: Search) -> Solution:
        if len(columns) > len(kinds) or len(columns) > 2:
            return solve_columns(_inputs(kinds), search)
        # Counting gives χ. Only a certificate needs the values numbered.
        solution = two_sided(_commonest(columns), lambda: _inputs(kinds))
        if len(columns) == 2:
            return solution
        return replace(solution, method="clusters", layout=lambda: by_colour(_earlier_alike(columns[0])))

    def groups() -> list[list[int]]:
        named = [[(number, value) for value in column] for number, kind in enumerate(kinds) for column in kind]
        return list(sharing(zip(*named, strict=True)))

    return Problem(range(first, first + len(columns[0])), groups, solved)


def _earlier_alike(column: pl.Series) -> pl.Series:
    """For each row, how many rows above it have its value."""
    return column.to_frame("value").select(pl.int_range(pl.len()).over("value")).to_series()


def _commonest(columns: list[pl.Series]) -> Integers:
    """The rows that hold the most frequent value of any column.

    Counting hashes is quicker than counting values. No value is more frequent than its hash, so values are
    compared only under the fullest hash, and then under those that could still beat the best.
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
