"""Columns are paired by position. pandas pairs them by label, so the two must not disagree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any

from theory.errors import InputError


def require_aligned(given: Mapping[str, Any]) -> None:
    """Of the arguments, by name. A mapping stands for its columns."""
    indexes = [(name, value.index) for name, value in _flattened(given) if has_index(value)]
    for (one, first), (other, second) in combinations(indexes, 2):
        if not first.equals(second):
            require_same_order(f"the indexes of {one} and {other}", first, second)


def require_same_order(what: str, first: Iterable[Any], second: Iterable[Any]) -> None:
    ones = list(first)
    others = list(second)
    if ones != others and Counter(ones) == Counter(others):
        at = next(at for at, label in enumerate(ones) if label != others[at])
        raise InputError(
            f"{what} hold the same labels in another order ({ones[at]!r:.40} and "
            f"{others[at]!r:.40} at position {at}), so it is unclear which values go together: "
            "use .reindex() to pair them by label, or .to_numpy() to pair them by position"
        )


def has_index(value: Any) -> bool:
    return hasattr(type(value), "iloc")


def _flattened(given: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}[{key!r}]", column) for key, column in value.items())
        else:
            yield name, value
