"""What a held-out bound needs to know of the dependence between rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from numeric.holdout.evidence import Design
from numeric.inputs.structures import structure_of_rows
from numeric.tables.sharing import Shared
from theory.bounds.structures.structure import Structure
from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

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
    design: Design
    optimal: bool
    """Whether no cover is lighter."""


def of_structure(rows: int, source: Any, wants_even: bool) -> Dependence:
    """An even cover is looked for only if it is wanted, since that may mean listing one."""
    structure = structure_of_rows(source, rows, "losses")
    even = wants_even and has_even_cover(structure)
    design = Design(rows, structure.chi, even, squared_sizes(structure))
    return Dependence(design, not structure.own_cover)


def squared_sizes(structure: Structure) -> int | None:
    """Their sum, if the structure is clusters of unequal sizes."""
    return _squares(structure.sizes[0]) if structure.name == "clusters" else None


def of_columns(columns: Shared, timeout: float, wants_even: bool) -> Dependence:
    from numeric.covers.rows import cover_rows

    cover = cover_rows(columns, timeout)
    clusters = _clusters(columns)
    squares = None if clusters is None else _squares(clusters.unique_counts().to_numpy())
    even = wants_even and (cover.chi == 1 or (clusters is not None and squares is None))
    return Dependence(Design(cover.examples, cover.chi, even, squares), cover.optimal)


def _clusters(columns: Shared) -> pl.Series | None:
    """The column that all others are nested in, as visits are in patients."""
    if any(len(kind) > 1 for kind in columns.kinds):
        return None
    keys = [kind[0] for kind in columns.kinds]
    for key in keys:
        others = [other for other in keys if other is not key]
        # The first rows settle it for most columns that are not nested.
        if all(_within(other[:rows], key[:rows]) for rows in (1000, None) for other in others):
            return key
    return None


def _within(fine: pl.Series, coarse: pl.Series) -> bool:
    return fine.to_frame("fine").with_columns(coarse=coarse).n_unique() == fine.n_unique()


def _squares(sizes: Any) -> int | None:
    """The sum of the squared sizes of clusters, unless all have one size."""
    sizes = np.asarray(sizes, dtype=np.int64)
    return int(sizes @ sizes) if sizes.min() < sizes.max() else None


def has_even_cover(structure: Structure) -> bool:
    size = structure.examples / structure.chi
    if size.denominator != 1:
        return False
    # Windows are coloured in turn.
    if structure.name in _SYMMETRIC | {"windows", "cyclic-windows"}:
        return True
    try:
        return all(len(members) == size for _, members in structure.cover())
    except InputError:  # It is too large to list.
        return False
