"""The classes of a cover, as row numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import theory
from numeric.arrays import Floats, Indices
from numeric.inputs.structures import require_one_dependence, structure_of_rows
from numeric.tables.sharing import shared
from theory.bounds.structures.structure import Structure
from theory.errors import InputError

Members: TypeAlias = tuple[Indices, ...]
"""The rows of some examples, with a column for each class.

For pairs: the positive rows, then the negative ones.
"""


@dataclass(frozen=True, eq=False)
class Classes:
    examples: int
    chi: Fraction
    weights: Floats
    sizes: Indices
    members: Callable[[Indices], Members]
    """Of some classes that have one size."""


def of_pairs(is_positive: NDArray[np.bool_], structure: Any) -> Classes:
    """All positive-negative pairs.

    Unless the structure has a cover of its own, they are never listed.
    """
    ones, others = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)
    bipartite = theory.structure(f"bipartite:{len(ones)},{len(others)}")
    given = bipartite if structure is None or _is_cover(structure) else theory.structure(structure)
    is_same = given.name == "bipartite" and (given.symbolic or given.sizes == bipartite.sizes)
    if _is_cover(structure) or not (is_same or given.own_cover):
        raise InputError(
            f"with labels the examples are the pairs, so the structure is {bipartite}: leave it out"
        )
    if given.own_cover:
        listed = _listed(
            bipartite.examples, theory.structure(bipartite, cover=given.own_cover).cover()
        )

        def members(classes: Indices) -> Members:
            i, j = np.divmod(listed.members(classes)[0], len(others))
            return ones[i], others[j]

        return Classes(listed.examples, listed.chi, listed.weights, listed.sizes, members)
    count, size = max(len(ones), len(others)), min(len(ones), len(others))

    def cyclic(classes: Indices) -> Members:
        """Class c has the pairs (i, j) with j − i = c, modulo the number of classes."""
        place = np.arange(size)[:, None]
        if len(ones) == size:
            return ones[:, None], others.take(place + classes, mode="wrap")
        return ones.take(place - classes, mode="wrap"), others[:, None]

    return Classes(bipartite.examples, bipartite.chi, np.ones(count), np.full(count, size), cyclic)


def of_rows(rows: int, structure: Any, dependent_by: Any, timeout: float) -> Classes:
    require_one_dependence(structure, dependent_by)
    if dependent_by is not None:
        from numeric.covers.rows import cover_rows

        structure = cover_rows(
            shared(dependent_by).require_rows(rows, "rows"), timeout, certificate=True
        )
    if _is_cover(structure):
        if structure.cover is None:
            raise InputError(
                "the cover must list its classes: call numeric.cover with certificate=True"
            )
        if structure.examples != rows:
            raise InputError(
                f"the cover has {structure.examples:,} examples, but there are {rows:,} rows"
            )
        return _listed(rows, structure.cover)
    given = structure_of_rows(structure, rows, "rows")
    if given.name == "iid":
        return Classes(
            rows, Fraction(1), np.ones(1), np.array([rows]), lambda _: (np.arange(rows)[:, None],)
        )
    return _listed(rows, _cover_of_structure(given, timeout))


def _is_cover(structure: Any) -> bool:
    return hasattr(structure, "lower_bound")


def _cover_of_structure(structure: Structure, timeout: float) -> Iterable[Any]:
    if structure.own_cover or structure.kind.cover is not None:
        return structure.cover()
    from numeric.covers.api import cover

    return cover(structure=structure, certificate=True, timeout=timeout).cover or ()


def _listed(examples: int, cover: Iterable[tuple[Fraction, Sequence[Any]]]) -> Classes:
    weights, members = zip(*cover, strict=True)
    sizes = np.array([len(part) for part in members])
    rows = np.array([member for part in members for member in part])
    if rows.ndim != 1 or rows.dtype.kind != "i" or (rows.min(), rows.max()) != (0, examples - 1):
        raise InputError(
            f"the members of the cover must be the row numbers from 0 to {examples - 1}"
        )
    starts = sizes.cumsum() - sizes

    def of(classes: Indices) -> Members:
        return (rows[starts[classes] + np.arange(sizes[classes[0]])[:, None]],)

    return Classes(examples, Fraction(sum(weights)), np.array(weights, dtype=float), sizes, of)
