"""Which examples are positive."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.inputs.columns import UNKNOWN, Place, as_array, row_number
from theory.errors import InputError
from theory.files import decoded

_POSITIVE_OF = ({"0": False, "1": True}, {"-1": False, "1": True}, {"false": False, "true": True})
_MOST_SPELLINGS = 50


def _key(label: object) -> str:
    """One spelling for 1, 1.0, 1,0 and +1, and for Yes and yes."""
    if isinstance(label, bytes):
        label = decoded(label, f"the label {label!r:.40}")
    text = "" if label is None else str(label)
    text = " ".join(
        unicodedata.normalize("NFKC", text).replace("\u200b", "").casefold().split()
    ).strip('"')
    try:
        return repr(float(re.sub(r",0{1,2}$", "", text.replace("−", "-"))) + 0.0).removesuffix(".0")
    except ValueError:
        return text


def _spellings(labels: Any) -> list[tuple[object, NDArray[np.bool_]]]:
    """The first distinct labels, each with its rows.

    A comparison for each is far quicker than sorting.
    """
    if hasattr(labels, "eq_missing") and len(
        labels
    ):  # polars compares text without making Python strings.
        column = labels.cast(str).fill_null("")
    else:
        column = as_array("the labels", labels)
        column = (
            np.array(["" if x is None else str(x) for x in column])
            if column.dtype == object
            else column
        )
    found: list[tuple[object, NDArray[np.bool_]]] = []
    seen = np.zeros(len(column), dtype=bool)
    while not seen[position := int(seen.argmin())] and len(found) < _MOST_SPELLINGS:
        rows = np.array(column == column[position])
        rows[position] = True  # NaN is not equal to itself.
        found.append((column[position], rows))
        seen |= rows
    if not seen.all():
        found.append(("...", ~seen))
    return found


def positives(labels: Any, positive: object = None, place: Place = row_number) -> NDArray[np.bool_]:
    """True for each positive label. `place` words the position of a bad one."""
    rows: dict[str, NDArray[np.bool_]] = {}
    written: dict[str, str] = {}
    for label, where in _spellings(labels):
        key = _key(label)
        written.setdefault(key, label.strip() if isinstance(label, str) else key)
        rows[key] = rows[key] | where if key in rows else where
    for key in rows:
        # A minus sign is a label where the other one is a plus.
        if key in UNKNOWN | {"inf", "-inf"} and rows.keys() != {"+", "-"}:
            raise InputError(f"the label is missing in {place(int(rows[key].argmax()))}")
    classes = sorted(rows)
    listed = ", ".join(repr(written[key][:40]) for key in classes[:6]) + (
        ", ..." if classes[6:] else ""
    )
    if len(classes) == 1:
        raise InputError(f"there is one class only: every label is {listed}")
    if len(classes) > 2:
        where_rarest = place(int(min(reversed(rows.values()), key=np.count_nonzero).argmax()))
        count = "so many" if "..." in rows else len(classes)
        raise InputError(
            f"the labels must take two values, not {count} ({listed}); see {where_rarest}"
        )
    if positive is None:
        convention = next((known for known in _POSITIVE_OF if sorted(known) == classes), None)
        if convention is None:
            raise InputError(
                f"the labels are {listed}: say which is positive, with --positive or positive="
            )
        positive = next(key for key in convention if convention[key])
    if _key(positive) not in classes:
        raise InputError(f"the positive label {positive!r} does not occur: the labels are {listed}")
    return rows[_key(positive)]
