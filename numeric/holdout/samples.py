"""A user's held-out rows, checked: losses or labelled scores, and how they depend on each other."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import theory
from numeric.arrays import Floats, Indices
from numeric.holdout.dependence import Dependence, of_columns, of_structure
from numeric.holdout.evidence import Design
from numeric.holdout.groups import design_across
from numeric.inputs import columns
from numeric.inputs.labels import positives
from numeric.inputs.structures import require_one_dependence
from numeric.tables.sharing import shared
from theory.bounds.results.values import exact
from theory.errors import InputError

_WIDEST = 1e100


class Ranking(NamedTuple):
    is_positive: NDArray[np.bool_]
    groups: Indices | None
    """Numbered from 0. None if the rows are independent."""
    design: Design


def ranking(rows: Any, labels: Any, positive: object, dependent_by: Any) -> Ranking:
    if isinstance(labels, str):
        is_positive = rows.labels(labels, positive)
    else:
        is_positive = positives(labels, positive)
    if dependent_by is None:
        ones = int(np.count_nonzero(is_positive))
        pairs = theory.structure(f"bipartite:{ones},{len(is_positive) - ones}")
        return Ranking(is_positive, None, Design(pairs.examples, pairs.chi, even=True))
    column = shared(dependent_by, rows).require_rows(len(is_positive), "scores").only_column
    if column is None:
        raise InputError("an AUC's rows may be dependent by one column only, such as the patient")
    groups = column.rank("dense").to_numpy().astype(np.intp) - 1
    return Ranking(is_positive, groups, design_across(groups, is_positive))


def scores(rows: Any, given: Any, count: int) -> Floats:
    """One for each of `count` labels."""
    values = rows.scores(given) if isinstance(given, str) else columns.scores("the score", given)
    if len(values) != count:
        raise InputError(f"there are {len(values)} scores but {count} labels")
    return np.asarray(values)


def losses(rows: Any, given: Any, low: float, high: float) -> Floats:
    values = rows.values(given) if isinstance(given, str) else columns.numbers("the loss", given)
    if (outside := (values < low) | (values > high)).any():
        at = int(outside.argmax())
        place = rows.place(at) if isinstance(given, str) else columns.row_number(at)
        name = f" {given!r}" if isinstance(given, str) else ""
        raise InputError(
            f"the loss{name} is {values[at]} in {place}, outside [{low:.12g}, {high:.12g}]: "
            "give limits that were fixed in advance, with --range or range="
        )
    return np.asarray(values)


def dependence(
    rows: Any, count: int, structure: Any, dependent_by: Any, timeout: float, method: str | None
) -> Dependence:
    """Among `count` losses."""
    require_one_dependence(structure, dependent_by)
    if dependent_by is None:
        return of_structure(count, structure, wants_even=method == "tail-mean")
    keys = shared(dependent_by, rows).require_rows(count, "losses")
    return of_columns(keys, timeout, wants_even=method == "tail-mean")


def checked_range(given: Any) -> tuple[float, float]:
    """From two numbers, or from text such as 0,5. None is [0, 1]."""
    if given is None:
        return 0.0, 1.0
    ends = given.replace("−", "-").strip(" []").split(",") if isinstance(given, str) else given
    if not isinstance(ends, Iterable) or len(ends := list(ends)) != 2:
        raise InputError(f"a range is its two ends, such as 0,5 or -1,1, not {given!r:.60}")
    low, high = (exact("an end of the range", end) for end in ends)
    if max(abs(low), abs(high)) > _WIDEST or not float(low) < float(high):
        raise InputError(
            f"the range {given!r:.60} must have its lower end first, and both within ±{_WIDEST}"
        )
    return float(low), float(high)


def name(column: Any) -> str | None:
    return column if isinstance(column, str) else None
