"""Sets, and what stands under a sum, a supremum or a quantifier."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from theory.reading.syntax import Item, Listing, Relation, Summand, only_item, plain_symbol
from theory.terms import language as L
from theory.terms.core import Lambda, Number, Term, Var
from theory.terms.sorts import REAL, Sort
from theory.tex.tokens import Unread

if TYPE_CHECKING:
    from theory.reading.reader import Reader

_x = Var("§member")
_NUMBER_SETS = {r"\mathbb{N}": L.natural(_x), r"\mathbb{Z}": L.integer(_x), r"\mathbb{R}": L.TRUE}
_LESS, _GREATER = ("<", r"\le"), (">", r"\ge")


def collection(reader: Reader, item: Item, sort: Sort) -> Term:
    """The membership test of a set."""
    if item.text in _NUMBER_SETS:
        return Lambda(_x, _number_set(reader, item))
    if item.kind == "NAME" and item.is_plain:
        return reader.named_set(item.name, item.position)
    entries = item.parts[0].split(",") if item.kind == "fenced" and item.is_plain and sort == REAL else []
    if item.text == "[]" and len(entries) == 1:
        return L.Range(1, reader.value(entries[0]))
    if item.text == r"\{\}" and entries:
        return listed(reader, entries)
    if item.text in ("[]", "()", "(]", "[)") and len(entries) == 2:
        low, high = (None if _is_infinite(entry) else reader.value(entry) for entry in entries)
        above = [] if low is None else [low <= _x if item.text[0] == "[" else low < _x]
        below = [] if high is None else [_x <= high if item.text[1] == "]" else _x < high]
        return Lambda(_x, reduce(Term.__and__, above + below) if above + below else L.TRUE)
    raise Unread("this is not a set that fracbound knows", item.position)


def _is_infinite(listing: Listing) -> bool:
    return [item.text for items in listing.products() for item in items] == [r"\infty"]


def _number_set(reader: Reader, item: Item) -> Term:
    whole = _NUMBER_SETS[item.text]
    part = L.integer(_x) if whole.operator is L.natural else whole
    if item.is_plain and not item.marks:
        return whole
    if item.marks in ("_{>0}", "_{++}") or (whole.operator is L.natural and item.marks in ("^*", "^+", "_+")):
        return part & (_x > 0)
    if item.marks in ("_+", "^+"):
        return part & (_x > 0 if reader.choices.other_way(f"whether {item.name} holds 0") else _x >= 0)
    if item.marks == r"_{\ge0}" or (
        item.below is not None and item.below.item is not None and item.below.item.text == "0"
    ):
        return part & (_x >= 0)
    raise Unread(f"this script on {item.text} is not modelled", item.position)


def listed(reader: Reader, entries: Sequence[Listing]) -> Term:
    """{a, b, c}, {a, ..., b} or {a, a + 1, ..., b}."""
    dots = [at for at, entry in enumerate(entries) if entry.item is not None and entry.item.kind == "DOTS"]
    values = [reader.value(entry) for at, entry in enumerate(entries) if at not in dots]
    if not dots:
        return Lambda(_x, reduce(Term.__or__, (_x.eq(value) for value in values)))
    start = values[0]
    is_counting = isinstance(start, Number) and values[1:-1] == [
        Number(start.value + k) for k in range(1, len(values) - 1)
    ]
    if dots != [len(entries) - 2] or len(values) < 2 or (len(values) > 2 and not is_counting):
        raise Unread("dots may stand only for a run of consecutive integers", entries[0].position)
    return L.Range(start, values[-1])


def bound_names(below: Listing) -> list[str]:
    """The variables that a subscript such as `i=1`, `1 \\le i < j \\le n` or `x, y \\in A` introduces."""
    names: list[str | None] = []
    for entry in below.split(",", ":"):
        relation = entry.relation
        symbols = [plain_symbol(only_item(side)) for side in relation.sides] if relation else [None]
        chosen = symbols[1:-1] if len(symbols) > 2 else symbols[:1] if symbols[0] or len(symbols) == 1 else symbols[1:]
        names += chosen
        if len(symbols) > 1:
            break
    if None in names or len(set(names)) < len(names):
        raise Unread("it is not clear which variable this binds", below.position)
    return [name for name in names if name]


def ranges(reader: Reader, operator: Item, below: Listing) -> Iterator[tuple[Var, Term]]:
    """Each variable with its domain, outermost first. The caller binds one before asking for the next."""
    names, is_discrete = bound_names(below), operator.text in (r"\sum", r"\prod", r"\bigcup", r"\bigcap")
    entries = below.split(",", ":")
    at = next((at for at, entry in enumerate(entries) if entry.is_formula), None)
    relation = None if at is None else entries[at].relation
    rest = [] if at is None else entries[at + 1 :]
    signs = [sign.text for sign in relation.signs] if relation else []
    if operator.above is not None and (signs != ["="] or rest):
        raise Unread("an upper limit needs a lower one of the form i = a", operator.position)
    if operator.above is not None and _is_infinite(operator.above):
        raise Unread("infinite sums and products are not modelled", operator.position)
    for position, name in enumerate(names):
        variable = reader.new_variable(name)
        if relation is None:
            yield variable, reader.unstated_domain(variable, is_discrete)
        elif signs == ["="] and operator.above is not None:
            yield variable, L.Range(reader.side(relation.sides[1]), reader.value(operator.above))
        elif signs == ["="] and rest:
            yield variable, listed(reader, [below.of([Relation(relation.sides[1:], [])]), *rest])
        else:
            domain = _by_condition(reader, relation, names, position, is_discrete)
            if rest and position == len(names) - 1:
                with reader.binding(variable):
                    extra = [reader.formula(entry) for entry in rest]
                domain = Lambda(variable, reduce(Term.__and__, extra, domain(variable)))
            yield variable, domain


def _by_condition(reader: Reader, relation: Relation, names: Sequence[str], position: int, is_discrete: bool) -> Term:
    signs, sides, name = [sign.text for sign in relation.signs], relation.sides, names[position]
    variable, place = reader.new_variable(name), relation.signs[0].position
    if signs == [r"\in"] and (item := only_item(sides[1])) is not None:
        return reader.collection(item, variable.sort)
    is_ascending = all(sign in _LESS for sign in signs)
    counts = is_discrete or (name in reader.indices and is_ascending)
    if counts and is_ascending and len(sides) > 2:
        low, high = _step(reader, sides[position], signs[position], 1), _step(reader, sides[-1], signs[-1], -1)
        return L.Range(low, high)
    if counts and is_ascending and plain_symbol(only_item(sides[0])):
        start = 0 if reader.choices.other_way("whether an index starts at 0") else 1
        return L.Range(start, _step(reader, sides[1], signs[0], -1))
    if counts or name in reader.indices or names[1:] or not (is_ascending or all(sign in _GREATER for sign in signs)):
        raise Unread("this range is not modelled", place)
    with reader.binding(variable):
        return Lambda(variable, reader.relation(relation))


def _step(reader: Reader, limit: Sequence[Summand], sign: str, direction: int) -> Term:
    """The nearest integer that a limit allows."""
    value = reader.side(limit)
    if sign == r"\le":
        return value
    is_index = value in reader.bound.values() or (isinstance(value, Number) and value.value.denominator == 1)
    if direction > 0:
        return (value if is_index else L.floor(value)) + 1
    return (value if is_index else L.ceil(value)) - 1
