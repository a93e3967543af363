"""The sorts of terms. Every sort is non-empty, and integers are reals that meet a predicate."""

from collections.abc import Mapping
from typing import NamedTuple


class Sort(NamedTuple):
    """A sort. One whose name starts with a quote is a variable, and stands for any sort."""

    name: str
    parts: tuple["Sort", ...] = ()

    @property
    def is_variable(self) -> bool:
        return self.name.startswith("'") and not self.parts

    @property
    def is_function(self) -> bool:
        return self.name == "function"

    def variables(self) -> set["Sort"]:
        return {self} if self.is_variable else {v for part in self.parts for v in part.variables()}

    def substitute(self, sorts: Mapping["Sort", "Sort"]) -> "Sort":
        if self.is_variable:
            return sorts.get(self, self)
        return (
            Sort(self.name, tuple(part.substitute(sorts) for part in self.parts))
            if self.parts
            else self
        )

    def match(self, other: "Sort", sorts: dict["Sort", "Sort"]) -> bool:
        """Extend `sorts` so that it turns this sort into `other`, if that can be done."""
        if not self.parts:
            return (sorts.setdefault(self, other) if self.is_variable else self) == other
        return (self.name, len(self.parts)) == (other.name, len(other.parts)) and all(
            mine.match(theirs, sorts) for mine, theirs in zip(self.parts, other.parts, strict=True)
        )

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.parts))})" if self.parts else self.name


REAL = Sort("real")
BOOL = Sort("bool")
VECTOR = Sort("vector")
OUTCOME = Sort("outcome")  # The unnamed probability space of a user's step.
ALPHA, BETA, GAMMA = Sort("'a"), Sort("'b"), Sort("'c")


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
