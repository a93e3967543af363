"""A dependency structure as users name it or define it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from itertools import count
from numbers import Integral, Rational
from typing import Any

from theory.bounds.structures import kinds
from theory.bounds.structures.covers import CoverClass, Support, star
from theory.bounds.structures.kinds import KINDS, Kind
from theory.bounds.structures.sizes import Size, Values, read_size, value_at
from theory.errors import InputError
from theory.logic.terms.core import Term, as_term

MOST_LISTED = 2_000_000  # Entries of the supports: the number of examples times the inputs of each.
MOST_SYMBOLS = 20


@dataclass(frozen=True, repr=False)
class Structure:
    """Which inputs each example uses. `theory.structure` makes one.

    Inputs are numbered from 0, and so is each example, by its place in `supports()`.
    Users rely on `name`, `symbolic`, `examples`, `chi`, `supports`, `cover` and `dual`; the rest
    serves this package.
    """

    kind: Kind
    sizes: tuple[Any, ...] = ()
    """The values of the kind's symbols, or nothing if they all stay symbols."""
    listed: tuple[Support, ...] = ()
    """The supports, for a structure that is given by them."""
    own_cover: tuple[CoverClass, ...] = ()
    spelling: str = ""

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def symbolic(self) -> bool:
        """Whether N or χ is a SymPy expression, not a number."""
        return any(form.free for form in self.forms)

    @property
    def examples(self) -> Any:
        """N: an `int`, or a SymPy expression."""
        return _public(self.forms[0]) if self.forms[0].free else int(_public(self.forms[0]))

    @property
    def chi(self) -> Any:
        """χ: a `Fraction`, or a SymPy expression. With a cover of the user's own, its weight."""
        return _public(self.forms[1])

    def supports(self) -> list[Support]:
        """The inputs that each example uses."""
        self._require_small()
        return list(self.listed or self.kind.supports(*self.sizes))

    def cover(self) -> list[CoverClass]:
        """An exact cover of weight `chi`, as pairs of a weight and its members."""
        self._require_small()
        if self.own_cover or self.kind.cover is None:
            return list(self.own_cover or self._solution[0])
        return list(self.kind.cover(*(self.sizes or [self.listed])))

    def dual(self) -> dict[int, Fraction]:
        """Weights on examples that add up to χ, and to at most 1 on every independent set."""
        if self.listed and self.kind is not kinds.USER_ITEM:
            return dict(self._listed_dual)
        clique = star(self.supports())
        if self.kind is kinds.USER_ITEM or len(clique) == self.chi:
            return dict.fromkeys(clique, Fraction(1))
        return dict.fromkeys(range(self.examples), self.chi / self.examples)

    @cached_property
    def values(self) -> Values:
        """What the sizes put for the kind's symbols."""
        values = dict(zip(self.kind.symbols, self.sizes, strict=False))
        return (
            values | {kinds.G: len(self.sizes[0])}
            if values and self.kind.symbols[0].subscripts
            else values
        )

    @cached_property
    def forms(self) -> tuple[Term, Term]:
        """N and χ as terms."""
        if not self.listed:
            return as_term(value_at(self.kind.examples, self.values)), as_term(
                value_at(self.kind.chi, self.values)
            )
        weights = [weight for weight, _ in self.own_cover] or self.dual().values()
        return as_term(len(self.listed)), as_term(sum(weights))

    @cached_property
    def _solution(self) -> tuple[list[CoverClass], dict[int, Fraction]]:
        from theory.bounds.structures.packing import optimal_cover

        return optimal_cover(self.listed or self.supports())

    @cached_property
    def _listed_dual(self) -> dict[int, Fraction]:
        from theory.bounds.structures.packing import MOST_VERTICES, edge_dual

        are_edges = all(len(support) == 2 and support[1] < MOST_VERTICES for support in self.listed)
        return (
            edge_dual(self.listed)
            if are_edges or self.kind is kinds.MULTIGRAPH
            else self._solution[1]
        )

    def _require_small(self) -> None:
        if self.listed:
            return
        if self.symbolic:
            raise InputError(
                f"structure {str(self)!r}: to list examples, give numbers for {self.kind.usage}"
            )
        if self.examples * value_at(self.kind.width, self.values) > MOST_LISTED:
            raise InputError(
                f"structure {str(self)!r} is too large to list: the supports of its "
                f"{self.examples:,} examples may hold at most {MOST_LISTED:,} inputs in all"
            )

    def __str__(self) -> str:
        return _short(self.spelling) or f"{len(self.listed)} supports"

    def __repr__(self) -> str:
        return f"<structure {self}>"

    def _repr_latex_(self) -> str:
        from theory.printing.printer import Printer

        examples, chi = map(Printer(typeset=True), self.forms)
        return rf"$$N = {examples}, \qquad \chi = {chi}$$"


def _public(form: Term) -> Any:
    if not form.free:
        return value_at(form, {})
    from theory.logic.bridge.to_sympy import to_sympy

    return to_sympy(form)


def _short(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def as_structure(source: Any, cover: Iterable[Any] | None = None) -> Structure:
    if not isinstance(source, str | Structure):
        return from_supports(source, cover)
    named = parse(source) if isinstance(source, str) else source
    return named if cover is None else from_supports(named.supports(), cover)


def parse(text: str) -> Structure:
    """`NAME`, with symbols for its sizes, or `NAME:SIZES`."""
    name, colon, rest = (part.strip() for part in text.partition(":"))
    named = [kind for kind in KINDS if kind.name == name.lower().replace("_", "-")]
    if not named:
        names = list(dict.fromkeys(kind.name for kind in KINDS))
        nearest = [known for known in names if name and name in known] or get_close_matches(
            _short(name), names, 1, 0.0
        )
        raise InputError(
            f"there is no structure {_short(name)!r}; did you mean {' or '.join(nearest)}? "
            f"The structures are {', '.join(names)}"
        )
    if not colon:
        return Structure(named[0], spelling=named[0].name)
    items = [item.strip() for item in rest.split(",")]
    kind = next((kind for kind in named if len(kind.symbols) == len(items)), named[0])
    spelling = f"{kind.name}:{','.join(items)}"
    try:
        if not kind.symbols:
            structure = Structure(kind, listed=_edges(kind, items), spelling=spelling)
        else:
            structure = Structure(kind, _sizes(kind, items), spelling=spelling)
        for condition, words in kind.needs.items():
            if value_at(condition, structure.values) is False:
                raise InputError(f"it needs {words}")
        structure.forms  # noqa: B018  (Sizes that are out of reach are refused here.)
    except InputError as error:
        usage = " or ".join(kind.usage for kind in named)
        usage += "".join(
            f"; see also {other.usage}" for other in KINDS if other.name.endswith(f"-{kind.name}")
        )
        raise InputError(f"structure {_short(text)!r}: {error} (the form is {usage})") from None
    return structure


def _sizes(kind: Kind, items: Sequence[str]) -> tuple[Any, ...]:
    if not kind.symbols[0].subscripts:
        if len(items) != len(kind.symbols):
            plural = "s" if len(kind.symbols) > 1 else ""
            raise InputError(f"it takes {len(kind.symbols)} size{plural}, not {len(items)}")
        return tuple(map(read_size, items))
    rows: list[tuple[Size, ...]] = []
    for item in items:
        parts = item.replace("×", "x").split("x") if len(kind.symbols) > 1 else [item]
        if len(parts) != len(kind.symbols):
            raise InputError(
                f"{_short(item)!r} is not a count of positives and one of negatives, such as 3x20"
            )
        rows.append(tuple(read_size(part.strip()) for part in parts))
    if len(rows) > MOST_SYMBOLS and not all(isinstance(size, int) for row in rows for size in row):
        raise InputError(f"a list with symbols in it may have at most {MOST_SYMBOLS} entries")
    return tuple(zip(*rows, strict=True))


def _edges(kind: Kind, items: Sequence[str]) -> tuple[Support, ...]:
    edges: list[Iterable[Hashable]] = []
    for item in items:
        ends = [end.strip() for end in item.split("-")]
        if len(ends) != 2 or not all(ends):
            raise InputError(f"{_short(item)!r} is not an edge, such as 1-2")
        if kind is kinds.MULTIGRAPH and ends[0] == ends[1]:
            raise InputError(f"the edge {_short(item)} is a self-loop")
        edges.append(list(enumerate(ends)) if kind is kinds.USER_ITEM else ends)
    return _numbered(edges)


def _numbered(supports: Iterable[Iterable[Hashable]]) -> tuple[Support, ...]:
    """The inputs numbered in order of appearance."""
    numbers = defaultdict[Hashable, int](count().__next__)
    numbered = []
    for example, support in enumerate(supports):
        try:
            inputs = (
                ()
                if isinstance(support, str | bytes)
                else tuple(sorted({numbers[p] for p in support}))
            )
        except TypeError:
            inputs = ()
        if not inputs:
            raise InputError(
                f"supports[{example}] must be a non-empty collection of inputs, such as (0, 3) or "
                f"['ann', 'bob'], not {_short(repr(support))}; for a column of cluster ids, pass "
                "[[id] for id in ids]"
            )
        numbered.append(inputs)
    return tuple(numbered)


def from_supports(
    supports: Iterable[Iterable[Hashable]], cover: Iterable[Any] | None = None
) -> Structure:
    """The structure whose examples use these inputs. A given cover is checked exactly."""
    listed = _numbered(supports) if isinstance(supports, Iterable) else ()
    if not listed:
        raise InputError(
            "a structure is a name such as 'pairs:10', or a non-empty list of supports"
        )
    return Structure(
        kinds.LISTED, listed=listed, own_cover=() if cover is None else checked_cover(listed, cover)
    )


def checked_cover(supports: Sequence[Support], cover: Iterable[Any]) -> tuple[CoverClass, ...]:
    """Independent classes, whose positive weights add up to exactly 1 at every example."""
    classes = list[CoverClass]()
    totals = [Fraction(0)] * len(supports)
    for place, entry in enumerate(cover if isinstance(cover, Iterable) else [cover]):
        try:
            weight, members = (entry.weight, entry.members) if hasattr(entry, "members") else entry
            members = tuple(members)
        except (TypeError, ValueError):
            raise InputError(f"cover[{place}] must be a weight and a list of examples") from None
        if not isinstance(weight, Rational) or weight <= 0:
            raise InputError(
                f"cover[{place}]: the weight must be a positive int or Fraction, not {weight!r}"
            )
        weight = Fraction(int(weight.numerator), int(weight.denominator))
        user = dict[int, int]()
        for member in members:
            if not isinstance(member, Integral) or not 0 <= int(member) < len(supports):
                raise InputError(
                    f"cover[{place}]: {member!r} is not an example from 0 to {len(supports) - 1}"
                )
            for p in supports[int(member)]:
                if p in user:
                    raise InputError(
                        f"cover[{place}]: the examples {user[p]} and {member} share an input"
                    )
                user[p] = int(member)
            totals[int(member)] += weight
        classes.append(CoverClass(weight, tuple(map(int, members))))
    for example, total in enumerate(totals):
        if total != 1:
            raise InputError(f"the cover gives example {example} the weight {total}, not 1")
    return tuple(classes)
