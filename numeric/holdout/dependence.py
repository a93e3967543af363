"""What a held-out bound needs to know of the dependence between rows."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from numeric.inputs.structures import structure_of_rows
from numeric.tables.sharing import Shared
from theory.bounds.structures.structure import Structure
from theory.errors import InputError

# Any example of these can be mapped to any other, so their covers are even at every size.
_SYMMETRIC = frozenset(
    {
        "iid",
        "bipartite",
        "pairs",
        "ordered-pairs",
        "u-statistic",
        "ordered-tuples",
        "multiclass",
        "one-against-all",
        "equal-clusters",
    }
)


class Dependence(NamedTuple):
    chi: Fraction
    optimal: bool
    even: Callable[[], bool]
    """Whether a cover of this weight is known whose classes all have one size."""


def of_structure(rows: int, source: Any) -> Dependence:
    structure = structure_of_rows(source, rows, "losses")
    return Dependence(structure.chi, not structure.own_cover, lambda: has_even_cover(structure))


def of_columns(columns: Shared, timeout: float) -> Dependence:
    from numeric.covers.rows import cover_rows

    cover, only = cover_rows(columns, timeout), columns.only_column
    return Dependence(
        cover.chi,
        cover.optimal,
        lambda: bool(
            cover.chi == 1 or (only is not None and only.n_unique() * cover.chi == cover.examples)
        ),
    )


def has_even_cover(structure: Structure) -> bool:
    size = structure.examples / structure.chi
    if size.denominator != 1:
        return False
    if structure.name in _SYMMETRIC | {
        "windows",
        "cyclic-windows",
    }:  # Windows are coloured in turn.
        return True
    try:
        return all(len(members) == size for _, members in structure.cover())
    except InputError:  # It is too large to list.
        return False
