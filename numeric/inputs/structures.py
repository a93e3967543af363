"""A structure that is to describe data, and so needs numbers for its sizes."""

from typing import Any

import theory
from theory.bounds.structures.structure import Structure
from theory.errors import InputError


def sized(structure: Structure) -> Structure:
    if structure.symbolic:
        raise InputError(
            f"structure {str(structure)!r} needs numbers for its sizes, "
            f"as in {structure.kind.usage}"
        )
    return structure


def structure_of_rows(source: Any, rows: int, noun: str) -> Structure:
    """One with an example for each row. Without a source, the rows are independent."""
    structure = theory.structure("iid" if source is None else source)
    if structure.symbolic and structure.name == "iid":
        structure = theory.structure(f"iid:{rows}")
    if sized(structure).examples != rows:
        raise InputError(
            f"structure {str(structure)!r} has {structure.examples:,} examples, "
            f"but there are {rows:,} {noun}"
        )
    return structure


def require_one_dependence(structure: Any, dependent_by: Any) -> None:
    if structure is not None and dependent_by is not None:
        raise InputError("give a structure or the columns that make rows dependent, not both")
