"""Which examples are positive."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.errors import InputError

_POSITIVE_OF = ({"0": False, "1": True}, {"-1": False, "1": True}, {"false": False, "true": True})
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "<na>", "inf", "-inf"})


def row_number(position: int) -> str:
    return f"row {position} (counted from 0)"


def _key(label: object) -> str:
    """One spelling for 1, 1.0 and +1, and for Yes and yes."""
    text = str(label).strip().casefold()
    try:
        return repr(float(text)).removesuffix(".0")
    except ValueError:
        return text


def positives(labels: Any, positive: object = None, place: Callable[[int], str] = row_number) -> NDArray[np.bool_]:
    """True for each positive label. `place` words the position of a bad one."""
    column = np.asarray(labels)
    if column.ndim != 1 or not len(column):
        raise InputError(f"the labels must be one non-empty column, not an array of shape {column.shape}")
    column = np.array(["" if x is None else str(x) for x in column]) if column.dtype == object else column
    distinct = np.unique(column)
    keys = [_key(label) for label in distinct]
    if _MISSING.intersection(keys):
        position = next(at for at, label in enumerate(column) if _key(label) in _MISSING)
        raise InputError(f"the label is missing in {place(position)}")
    classes = sorted(set(keys))
    listed = ", ".join(map(repr, classes[:6])) + (", ..." if classes[6:] else "")
    if len(classes) == 1:
        raise InputError(f"there is one class only: every label is {listed}")
    if len(classes) > 2:
        rarest = min(distinct[:100], key=lambda label: int((column == label).sum()))
        where = place(int((column == rarest).argmax()))
        raise InputError(f"the labels must take two values, not {len(classes)} ({listed}); see {where}")
    if positive is None:
        convention = next((known for known in _POSITIVE_OF if sorted(known) == classes), None)
        if convention is None:
            raise InputError(f"the labels are {listed}: say which is positive, with --positive or positive=")
        positive = next(key for key in convention if convention[key])
    if _key(positive) not in classes:
        raise InputError(f"the positive label {positive!r} does not occur: the labels are {listed}")
    return np.isin(column, distinct[[key == _key(positive) for key in keys]])
