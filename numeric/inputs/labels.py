"""Which examples are positive."""

import re
import unicodedata
from difflib import SequenceMatcher
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numeric.inputs.columns import UNKNOWN, Place, as_array, row_number
from theory.errors import InputError
from theory.files import decoded

_POSITIVE_OF = ({"0": False, "1": True}, {"-1": False, "1": True}, {"false": False, "true": True})
_MOST_SPELLINGS = 50
_NO_CLASS = UNKNOWN | {"inf", "-inf"}
_SYNONYMS = ({"1", "true", "yes"}, {"0", "false", "no"})


def _text(label: object) -> str:
    if isinstance(label, bytes):
        return decoded(label, f"the label {label!r:.40}")
    return "" if label is None else str(label)


def _key(label: object) -> str:
    """One spelling for 1, 1.0, 1,0 and +1, and for Yes and yes."""
    text = _text(label)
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
        if key in _NO_CLASS and rows.keys() != {"+", "-"}:
            raise InputError(f"the label is missing in {place(int(rows[key].argmax()))}")
    classes = sorted(rows)
    listed = ", ".join(repr(written[key][:40]) for key in classes[:6]) + (
        ", ..." if classes[6:] else ""
    )
    if len(classes) == 1:
        raise InputError(f"there is one class only: every label is {listed}")
    if len(classes) > 2 and positive is not None:
        return _against_the_rest(labels, positive, place)
    if len(classes) > 2:
        where_rarest = place(int(min(reversed(rows.values()), key=np.count_nonzero).argmax()))
        count = "so many" if "..." in rows else len(classes)
        raise InputError(
            f"the labels must take two values, not {count} ({listed}); see {where_rarest}. "
            "To set one class against the rest, name it with --positive or positive="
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


def rest(labels: Any, positive: object) -> list[str]:
    """The classes other than the positive one, each in one of its spellings."""
    written = {_key(label): label.strip() for label in reversed(_distinct(labels)[0])}
    return [written[key] for key in sorted(written.keys() - {_key(positive)})]


def _distinct(labels: Any) -> tuple[list[str], NDArray[np.intp]]:
    """The spellings, and the number of each row's."""
    numbers: dict[object, int] = {}
    cells = as_array("the labels", labels).tolist()
    rows = [numbers.setdefault(_text(cell), len(numbers)) for cell in cells]
    return list(map(str, numbers)), np.array(rows)


def _against_the_rest(labels: Any, positive: object, place: Place) -> NDArray[np.bool_]:
    spellings, numbers = _distinct(labels)
    keys = list(map(_key, spellings))
    if (wanted := _key(positive)) not in keys:
        listed = ", ".join(repr(label[:40]) for label in spellings[:6])
        raise InputError(f"the positive label {positive!r} does not occur: there are {listed}, ...")
    for number, (key, count) in enumerate(zip(keys, np.bincount(numbers), strict=True)):
        if key in _NO_CLASS:
            raise InputError(f"the label is missing in {place(int((numbers == number).argmax()))}")
        if key != wanted and _may_mean(key, wanted, count):
            raise InputError(
                f"the label {spellings[number][:40]!r} in "
                f"{place(int((numbers == number).argmax()))} "
                f"may be another spelling of {positive!r}: correct it, or give it a distinct name"
            )
    return np.asarray(np.array([key == wanted for key in keys])[numbers])


def _may_mean(key: str, wanted: str, count: int) -> bool:
    """A synonym, or a slip of the keys. Either would pass for a negative."""
    if any({key, wanted} <= words for words in _SYNONYMS):
        return True
    is_word = not any(map(str.isdigit, key + wanted))
    return count <= 2 and is_word and SequenceMatcher(None, key[:99], wanted[:99]).ratio() >= 0.75
