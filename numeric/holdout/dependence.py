"""What a held-out bound needs to know of the dependence between rows."""

from collections.abc import Callable, Mapping, Sequence, Sized
from fractions import Fraction
from typing import Any, NamedTuple

import theory
from numeric.inputs import columns
from numeric.inputs.columns import row_number
from theory.errors import InputError
from theory.results.values import exact
from theory.structures.structure import Structure

TIMEOUT = 10.0
# Any example of these can be mapped to any other, so their covers are even at every size.
_SYMMETRIC = frozenset(
    {"iid", "bipartite", "pairs", "ordered-pairs", "u-statistic", "ordered-tuples", "multiclass", "one-against-all"}
)


class Dependence(NamedTuple):
    chi: Fraction
    optimal: bool
    even: Callable[[], bool]
    """Whether a cover of this weight is known whose classes all have one size."""


def dependence_of(rows: int, structure: Any, dependent_by: Any, table: Any, timeout: float) -> Dependence:
    if structure is not None and dependent_by is not None:
        raise InputError("give a structure or the columns that make rows dependent, not both")
    if dependent_by is None:
        return of_structure(rows, "iid" if structure is None else structure)
    if table is not None:
        names = dependent_by
    elif isinstance(dependent_by, Mapping) or hasattr(dependent_by, "columns"):
        table = {
            f"{name}".replace("=", ":"): dependent_by[name] for name in getattr(dependent_by, "columns", dependent_by)
        }
        names = list(table)
    elif not isinstance(dependent_by, str) and isinstance(dependent_by, Sized) and len(dependent_by) == rows:
        table, names = {"dependent_by": dependent_by}, ["dependent_by"]
    else:
        raise InputError(f"dependent_by must be a column of {rows} values, a data frame, or names of columns of table=")

    def column(name: str) -> Any:
        if len(values := columns.identifiers(name, named(table, name))) != rows:
            raise InputError(f"there are {rows} losses but {len(values)} values in {name!r}")
        return values

    return of_columns(column, names, timeout)


def named(table: Any, name: str) -> Any:
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        raise InputError(f"the column {name!r} needs table=, a data frame or a mapping of columns")
    if name not in (known := list(getattr(table, "columns", table))):
        raise InputError(f"the table has no column {name!r}: its columns are {known[:20]}")
    return table[name]


def of_structure(rows: int, source: Any) -> Dependence:
    structure = theory.structure(source)
    if structure.symbolic and structure.name == "iid":
        structure = theory.structure(f"iid:{rows}")
    if sized(structure).examples != rows:
        raise InputError(
            f"structure {str(structure)!r} has {structure.examples:,} examples, but there are {rows:,} losses"
        )
    return Dependence(structure.chi, not structure.own_cover, lambda: has_even_cover(structure))


def of_columns(
    column: Callable[[str], Any], names: Sequence[str], timeout: float, place: Callable[[int], str] = row_number
) -> Dependence:
    from numeric.covers.rows import cover_rows, kinds_of

    if exact("timeout", timeout) <= 0:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout}")
    cover = cover_rows(column, names, place=place, timeout=float(exact("timeout", timeout)))

    def even() -> bool:
        first, *others = (name for kind in kinds_of(names) for name in kind)
        return bool(cover.chi == 1 or (not others and column(first).n_unique() * cover.chi == cover.examples))

    return Dependence(cover.chi, cover.optimal, even)


def sized(structure: Structure) -> Structure:
    if structure.symbolic:
        raise InputError(f"structure {str(structure)!r} needs numbers for its sizes, as in {structure.kind.usage}")
    return structure


def has_even_cover(structure: Structure) -> bool:
    size = structure.examples / structure.chi
    if size.denominator != 1:
        return False
    if structure.name in _SYMMETRIC | {"windows", "cyclic-windows"}:  # Windows are coloured in turn.
        return True
    try:
        return all(len(members) == size for _, members in structure.cover())
    except InputError:  # It is too large to list.
        return False
