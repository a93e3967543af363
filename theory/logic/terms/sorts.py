"""The sorts of terms. Every sort is non-empty, and integers are reals that meet a predicate."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NoReturn, final

from theory.errors import ProofError

_SORTS: dict[tuple[str, tuple[Sort, ...]], Sort] = {}


@final
class Sort:
    """A sort. One whose name starts with a quote is a variable, and stands for any sort.

    Each sort exists once, so two are equal only if they are the same object.
    """

    __slots__ = ("is_function", "is_variable", "name", "parts")
    name: str
    parts: tuple[Sort, ...]
    is_variable: bool
    is_function: bool

    def __new__(cls, name: str, parts: tuple[Sort, ...] = ()) -> Sort:
        parts = tuple(parts)
        if type(name) is not str or any(type(part) is not Sort for part in parts):
            raise ProofError(f"{name!r} with the parts {parts} is not a sort")
        if (name, parts) in _SORTS:
            return _SORTS[name, parts]
        is_variable = name.startswith("'")
        is_function = name == "function"
        if (is_variable and parts) or (is_function and len(parts) != 2):
            raise ProofError(f"the sort {name} cannot have {len(parts)} parts")
        new = object.__new__(Sort)
        object.__setattr__(new, "name", name)
        object.__setattr__(new, "parts", parts)
        object.__setattr__(new, "is_variable", is_variable)
        object.__setattr__(new, "is_function", is_function)
        return _SORTS.setdefault((name, parts), new)

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Sort cannot be subclassed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("sorts are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("sorts are immutable")

    def __reduce__(self) -> tuple[type[Sort], tuple[str, tuple[Sort, ...]]]:
        return Sort, (self.name, self.parts)

    def variables(self) -> set[Sort]:
        return {self} if self.is_variable else {v for part in self.parts for v in part.variables()}

    def substitute(self, sorts: Mapping[Sort, Sort]) -> Sort:
        if self.is_variable:
            return sorts.get(self, self)
        if not self.parts:
            return self
        return Sort(self.name, tuple([part.substitute(sorts) for part in self.parts]))

    def match(self, other: Sort, sorts: dict[Sort, Sort]) -> bool:
        """Extend `sorts` so that it turns this sort into `other`, if that can be done."""
        if not self.parts:
            return (sorts.setdefault(self, other) if self.is_variable else self) is other
        if self.name != other.name or len(self.parts) != len(other.parts):
            return False
        return all(
            mine.match(theirs, sorts) for mine, theirs in zip(self.parts, other.parts, strict=True)
        )

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.parts))})" if self.parts else self.name


def checked_sort(sort: object) -> Sort:
    """The argument, if it is a sort."""
    if type(sort) is not Sort:
        raise ProofError(f"{sort!r} is not a sort")
    return sort


REAL = Sort("real")
BOOL = Sort("bool")
VECTOR = Sort("vector")
OUTCOME = Sort("outcome")  # The unnamed probability space of a user's step.
ALPHA, BETA, GAMMA = Sort("'a"), Sort("'b"), Sort("'c")


@cache
def function(first: Sort, *rest: Sort) -> Sort:
    """Curried functions: `function(a, b, c)` takes an a and a b, and gives a c."""
    return Sort("function", (first, function(*rest))) if rest else first


def set_of(element: Sort) -> Sort:
    return function(element, BOOL)


def sequence_of(element: Sort) -> Sort:
    return function(REAL, element)


def law_of(outcome: Sort) -> Sort:
    return Sort("law", (outcome,))


def pair_of(first: Sort, second: Sort) -> Sort:
    return Sort("pair", (first, second))
