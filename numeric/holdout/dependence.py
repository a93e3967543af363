"""What a held-out bound needs to know of the dependence between rows."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import theory
from numeric import columns
from theory.errors import InputError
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


def dependence_of(rows: int, structure: Any, dependent_by: Any, timeout: float) -> Dependence:
    if structure is not None and dependent_by is not None:
        raise InputError("give a structure or the columns that make rows dependent, not both")
    if dependent_by is None:
        return of_structure(rows, "iid" if structure is None else structure)
    if isinstance(dependent_by, Mapping) or hasattr(dependent_by, "columns"):
        given = {str(name): dependent_by[name] for name in getattr(dependent_by, "columns", dependent_by)}
    else:
        given = {"dependent_by": dependent_by}
    if isinstance(dependent_by, str) or not given:
        raise InputError(
            f"dependent_by must hold the columns themselves, as table[['user']] does, not {dependent_by!r}"
        )
    keys = {name: columns.identifiers(name, column) for name, column in given.items()}
    for name, column in keys.items():
        if len(column) != rows:
            raise InputError(f"there are {rows} losses but {len(column)} values in {name!r}")
    return of_columns(keys.__getitem__, list(keys), timeout)


def of_structure(rows: int, source: Any) -> Dependence:
    structure = theory.structure(source)
    if structure.symbolic and structure.name == "iid":
        structure = theory.structure(f"iid:{rows}")
    if sized(structure).examples != rows:
        raise InputError(
            f"structure {str(structure)!r} has {structure.examples:,} examples, but there are {rows:,} losses"
        )
    return Dependence(structure.chi, not structure.own_cover, lambda: has_even_cover(structure))


def of_columns(column: Callable[[str], Any], names: Sequence[str], timeout: float) -> Dependence:
    from numeric.covers.rows import cover_rows

    cover = cover_rows(column, names, timeout=timeout)

    def even() -> bool:
        one_column = len(names) == 1 and "=" not in names[0]
        return bool(cover.chi == 1 or (one_column and column(names[0]).n_unique() * cover.chi == cover.examples))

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
