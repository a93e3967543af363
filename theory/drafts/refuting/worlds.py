"""A finite world of numbers, sequences, classes and outcomes, drawn as they are asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple, TypeAlias

from flint import arb, fmpq

from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.shapes import SET
from theory.logic.kernel.enclosures import Real, Undecided, exact
from theory.logic.kernel.evaluation import World, program
from theory.logic.terms.core import Term, Var
from theory.logic.terms.sorts import BOOL, OUTCOME, REAL, Sort

_ROUND = [
    exact(Fraction(text)) for text in (
        "1", "2", "0", "1/2", "3", "1/4", "1/10", "3/4", "10", "9/10", "1/3", "5", "3/5", "4/5",
        "1/100",
    )
]  # fmt: skip
_MEMBERS_OF_A_FAMILY = 3  # How many variables of one independent family a world can hold.
_TESTED = Var("§tested")

Definition: TypeAlias = tuple[Sequence[Var], Term]  # The parameters, and the meaning.
Routine: TypeAlias = Callable[..., Any]  # Takes the trial and the values of the arguments.


class Cell(NamedTuple):
    """One value that the search may change: a symbol at some arguments, or a part of the space."""

    owner: Any
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Member:
    """A function in a class, which has no name of its own."""

    among: Var
    place: tuple[Any, ...]  # The subscripts of the class, and then its own number.

    def __str__(self) -> str:
        return f"{self.among.name}_{self.place[-1]}"


@dataclass(frozen=True)
class Partial:
    """A function that has only its first arguments, as the vector xₜ lacks its coordinate."""

    head: Var
    arguments: tuple[Any, ...]


class ValueRange(NamedTuple):
    """The set in which all values of a function lie."""

    contains: Term
    candidates: Sequence[Term]  # Numbers that may lie in it, such as its ends. The last does.


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What all the worlds for one step have in common."""

    whole: Set[Var]
    limits: Set[Var]
    signed: Set[Var]  # Limits that are declared integers, and so may make a sum empty.
    definitions: Mapping[Var, Definition]
    routines: Mapping[Var, Routine]
    assumed: Assumed
    belonging: Mapping[Var, Sequence[Var]]  # The named functions that each class must hold.
    ranges: Mapping[Var, ValueRange]  # Of a function, or of each member of a class.
    longest: int  # The most terms that a sum is given.
    prefers_round: bool  # Where equations tie many values together, none can be rounded later.
    # Counted, not timed, so that every run ends alike.
    work: Counter[str] = field(default_factory=Counter)

    # The symbols that have turned out to be mere tables of values, which is the common case.
    plain_arities: dict[Var, int] = field(default_factory=dict)

    @cached_property
    def coordinates(self) -> list[tuple[Var, int]]:
        """A product space gives each independent variable a coordinate of its own."""
        return [
            (variable, slot)
            for variable in dict.fromkeys(self.assumed.independent)
            for slot in range(_MEMBERS_OF_A_FAMILY if variable.subscripts else 1)
        ]

    @cached_property
    def independent(self) -> frozenset[Var]:
        return frozenset(self.assumed.independent)


def decimal(value: float, digits: int) -> Real:
    return exact(Fraction(f"{value:.{digits - 1}e}"))


class Trial(World):
    """Wildness 0 draws from a few integers, where ties are common; 2 draws from many magnitudes."""

    def __init__(
        self,
        setting: Setting,
        random: Random,
        cells: Mapping[Cell, Any] | None = None,
        wildness: int = 1,
    ) -> None:
        super().__init__()
        self.setting = setting
        self.random = random
        self.cells = dict(cells or {})
        self.wildness = wildness
        self.read: dict[Cell, None] = {}
        self.witness: dict[str, Any] | None = None  # A refutation that is no single point.

    def copy(self) -> Trial:
        return Trial(self.setting, self.random, self.cells, self.wildness)

    def cell(self, cell: Cell) -> Any:
        self.read[cell] = None
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self.draw(cell)
        return value

    def is_whole(self, cell: Cell) -> bool:
        return cell.owner in ("size", "mass", "index") or cell.owner in self.setting.whole

    def draw(self, cell: Cell) -> Any:
        random = self.random
        owner = cell.owner
        if owner == "size":
            return fmpq(random.choice([2, 2, 3]))
        if owner == "index":
            return fmpq(random.randint(1, 4))
        if owner == "mass":
            return fmpq(random.choice([1, 1, 1, 2, 3, 9] if self.wildness == 2 else [1, 1, 2]))
        if isinstance(owner, Var) and signature(owner.sort)[-1] == BOOL:
            return random.random() < 0.5
        if not self.wildness:
            is_count = owner in self.setting.limits and owner not in self.setting.signed
            return fmpq(random.choice([1, 2] if is_count else [0, 1, 1, -1, 2]))
        if owner in self.setting.limits:
            return fmpq(self._some_length())
        sign = -1 if random.random() < 0.3 else 1
        return self._some_integer(sign) if owner in self.setting.whole else self._some_real(sign)

    def _some_length(self) -> int:
        if self.wildness == 2 and self.random.random() < 0.15:
            return self.random.randint(5, min(60, self.setting.longest))
        return self.random.choice([1, 2, 2, 3, 3, 4, 6])

    def _some_integer(self, sign: int) -> Real:
        random = self.random
        near_a_power = 2 ** random.randint(3, 20) + random.randint(-1, 1)
        large = [near_a_power, round(10 ** random.uniform(1, 7))]
        if self.wildness == 2 and random.random() < 0.4:
            return fmpq(random.choice(large))
        return fmpq(sign * random.randint(0, 7))

    def _some_real(self, sign: int) -> Real:
        random = self.random
        if self.wildness < 2 or random.random() < 0.35:
            return sign * random.choice(_ROUND)
        spread = random.choice([1, 1, 1, 3, 7])
        size = decimal(10 ** random.uniform(-spread, spread), 3)
        return 1 + sign * size / (1 + size) if random.random() < 0.15 else sign * size

    def value(self, head: Any, arguments: tuple[Any, ...]) -> Any:
        self.setting.work["values"] += 1
        if isinstance(head, Var):
            if self.values and head in self.values:
                return self.value(self.values[head], arguments) if arguments else self.values[head]
            if self.setting.plain_arities.get(head) == len(arguments):
                return self._tabulated(head, arguments) if arguments else self.cell(Cell(head))
            return self._of_a_symbol(head, arguments)
        if isinstance(head, Partial):
            return self.value(head.head, (*head.arguments, *arguments))
        return self._tabulated(head, arguments)

    def _of_a_symbol(self, head: Var, arguments: tuple[Any, ...]) -> Any:
        setting = self.setting
        sorts = signature(head.sort)
        if len(arguments) < len(sorts) - 1:
            return Partial(head, arguments) if arguments else head
        if head in setting.definitions:
            return self._defined(*setting.definitions[head], arguments)
        if head in setting.routines:
            return setting.routines[head](self, *arguments)
        if head.sort == OUTCOME:
            return self.outcomes()[0][0]
        if arb in map(type, arguments):
            raise Undecided
        if arguments and head in setting.independent:
            return self._independent(head, arguments)
        if _is_set(head, len(arguments)):
            return arguments[-1] in self.members(head, arguments[:-1])
        setting.plain_arities[head] = len(arguments)
        return self._tabulated(head, arguments)

    def _tabulated(self, head: Any, arguments: tuple[Any, ...]) -> Any:
        cell = Cell(head, _as_key(arguments))
        value = self.cell(cell)
        owner = head.among if isinstance(head, Member) else head
        if (allowed := self.setting.ranges.get(owner)) and not self._lies_in(allowed, value):
            value = self.cells[cell] = self._nearest(allowed, value)
        return value

    def _lies_in(self, allowed: ValueRange, value: Real) -> bool:
        return bool(self._defined([_TESTED], allowed.contains(_TESTED), (value,)))

    def _nearest(self, allowed: ValueRange, value: Real) -> Real:
        """A value in the range, near this one."""
        candidates = [program(candidate)(self) for candidate in allowed.candidates]
        inside = [c for c in candidates if isinstance(c, fmpq) and self._lies_in(allowed, c)]
        if not inside:
            raise Undecided
        return min(inside, key=lambda candidate: abs(candidate - value))

    def _defined(self, parameters: Sequence[Var], meaning: Term, arguments: tuple[Any, ...]) -> Any:
        outer = self.values
        self.values = outer | dict(zip(parameters, arguments, strict=True))
        try:
            return program(meaning)(self)
        finally:
            self.values = outer

    def members(self, collection: Var, arguments: tuple[Any, ...] = ()) -> Sequence[Any]:
        is_indexed_set = _is_set(collection, len(arguments) + 1)
        if collection in self.setting.definitions or (arguments and not is_indexed_set):
            raise Undecided
        key = _as_key(arguments)
        count = max(1, min(4, int(self.cell(Cell("size", (collection, *key))))))
        if signature(collection.sort)[-2] == REAL:
            owner = "index" if arguments else "member"
            numbers = (self.cell(Cell(owner, (collection, *key, at))) for at in range(count))
            return list(dict.fromkeys(numbers))
        named = self.setting.belonging.get(collection, ())
        return [*named, *(Member(collection, (*key, at + 1)) for at in range(count - len(named)))]

    def _independent(self, head: Var, arguments: tuple[Any, ...]) -> Any:
        *indices, outcome = _as_key(arguments)
        slots = self.cells.get(Cell("slots", (head,)), ())
        if tuple(indices) not in slots:
            slots = self.cells[Cell("slots", (head,))] = (*slots, tuple(indices))
        if len(slots) > _MEMBERS_OF_A_FAMILY:
            raise Undecided
        point = outcome[self.setting.coordinates.index((head, slots.index(tuple(indices))))]
        is_alike = any(head in group for group in self.setting.assumed.alike)
        return self.cell(Cell("alike", (point,)) if is_alike else Cell(head, (*indices, point)))

    def outcomes(self) -> Sequence[tuple[Any, Real]]:
        count = max(1, len(self.setting.coordinates))
        size = 2 if count > 2 else max(1, min(4, int(self.cell(Cell("size")))))
        owners = [0 if self.setting.assumed.alike else coordinate for coordinate in range(count)]
        self.setting.work["values"] += count * size
        return _product_space(
            tuple(tuple(self.cell(Cell("mass", (own, at))) for at in range(size)) for own in owners)
        )


def _as_key(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Equal arguments that are quicker to hash. Raises `Undecided` at a ball."""
    key = []
    for argument in arguments:
        kind = type(argument)
        if kind is arb:
            raise Undecided
        key.append(int(argument.p) if kind is fmpq and argument.q == 1 else argument)
    return tuple(key)


def _is_set(head: Var, arity: int) -> bool:
    """Whether it tests its last argument for membership, as H and Cⱼ do."""
    sorts = signature(head.sort)
    is_test = len(sorts) == arity + 1 > 1 and sorts[-1] == BOOL and sorts[-2] != OUTCOME
    return is_test and (arity == 1 or SET in head.name)


@lru_cache(maxsize=2000)
def _product_space(weights: tuple[tuple[Real, ...], ...]) -> list[tuple[Any, Real]]:
    masses = [[abs(weight) or fmpq(1) for weight in row] for row in weights]
    laws = [[mass / sum(row) for mass in row] for row in masses]
    points = product(*(range(len(law)) for law in laws))
    return [(point, prod(law[at] for law, at in zip(laws, point, strict=True))) for point in points]


@cache
def signature(sort: Sort) -> tuple[Sort, ...]:
    """The sorts of a function's arguments, and then that of its value."""
    return (sort.parts[0], *signature(sort.parts[1])) if sort.is_function else (sort,)
