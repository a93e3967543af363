"""Sets, and what stands under a sum, a supremum or a quantifier."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from theory.drafts import conventions
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    Summand,
    alone,
    expression,
    only_item,
    plain_symbol,
    written,
)
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.shapes import OMEGA, Unmodelled, shaped
from theory.drafts.reading.symbols import set_name
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, OR, Lambda, Number, Term, Var
from theory.logic.terms.sorts import REAL, Sort, set_of
from theory.logic.terms.unstated import UNSTATED

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

BINDERS = (*known.LARGE_OPERATORS.split(), *known.UNMODELLED_OPERATORS.split())
_DISCRETE = (r"\sum", r"\prod", r"\bigcup", r"\bigcap")
_x = Var("§member")
_OTHER_NUMBERS = (r"\mathbb{C}", r"\mathbb{F}", r"\mathbb{H}", r"\mathbb{K}")
_NUMBER_SETS = {r"\mathbb{N}": L.natural(_x), r"\mathbb{Z}": L.integer(_x), r"\mathbb{R}": L.TRUE}
_LESS, _GREATER = ("<", r"\le"), (">", r"\ge")
_PARTINGS = (",", ":", ";", "\\\\", r"\mid", "and")


def collection(reader: Reader, listing: Listing, sort: Sort) -> Term:
    """The membership test of a set. Any that is not modelled is opaque."""
    try:
        members = _collection(reader, listing, sort)
        if members.sort == set_of(sort):
            return members
    except Unmodelled:
        pass
    return reader.opaque_term(listing, set_of(sort))


def _collection(reader: Reader, listing: Listing, sort: Sort) -> Term:
    item, items = listing.item, next(listing.products(), ())
    if [part.kind for part in items] == ["NAME", "fenced"] and listing == alone(*items):
        return named_set(reader, *items)
    if item is None:
        raise Unmodelled("this is not a set that fracbound knows", listing.position)
    if item.name == r"\mathbb{R}" and item.above is not None and sort != REAL:
        return Lambda(Var("§member", sort), L.TRUE)
    if item.text in _OTHER_NUMBERS:
        raise Unread(f"the laws of real numbers may fail in {item.text}", item.position)
    if item.text in _NUMBER_SETS and item.above is None:
        return Lambda(_x, _number_set(reader, item))
    if item.kind == "NAME":
        return named_set(reader, item)
    entries = (
        item.parts[0].split(",", ";")
        if item.kind == "fenced" and item.is_plain and sort == REAL
        else []
    )
    if item.text == "[]" and len(entries) == 1:
        ends = [reader.value(end) for end in entries[0].split(":")]
        return L.Range(*ends[-2:]) if len(ends) == 2 else L.Range(1, reader.value(entries[0]))
    if item.text == r"\{\}" and entries:
        return listed(reader, entries)
    if item.text in ("[]", "()", "(]", "[)") and len(entries) == 2:
        low, high = (None if _is_infinite(entry) else reader.number(entry) for entry in entries)
        above = [] if low is None else [low <= _x if item.text[0] == "[" else low < _x]
        below = [] if high is None else [_x <= high if item.text[1] == "]" else _x < high]
        return Lambda(_x, reduce(Term.__and__, above + below) if above + below else L.TRUE)
    raise Unmodelled("this is not a set that fracbound knows", item.position)


def named_set(reader: Reader, item: Item, *arguments_written: Item) -> Term:
    sorts = {
        reader.new_variable(member).sort
        for member in reader.symbols.members.get(set_name(item), ())
    }
    if len(sorts) > 1:
        raise Unmodelled(f"{item.name} holds both functions and numbers", item.position)
    gives, scope = set_of(sorts.pop() if sorts else REAL), reader.scope
    is_random = item.name in reader.symbols.random
    if (
        item.is_plain
        and not arguments_written
        and not is_random
        and item.name not in scope.bound
        and item.name not in scope.within
    ):
        return Var(item.name, gives)
    arguments: list[Term] = []
    template = reader.template(alone(item, *arguments_written), arguments)
    reader.unverifiable[item.name] = None
    return shaped(item.name, template, [*arguments, *([OMEGA] if is_random else [])], gives)


def _is_infinite(listing: Listing) -> bool:
    return [item.text for item in listing.items()] == [r"\infty"]


def _number_set(reader: Reader, item: Item) -> Term:
    whole = _NUMBER_SETS[item.text]
    part = L.integer(_x) if whole.operator is L.natural else whole
    if item.is_plain and not item.marks:
        return whole
    if item.marks in ("_{>0}", "_{++}", "_+^*") or (
        whole.operator is L.natural and item.marks in ("^*", "^+", "_+")
    ):
        return part & (_x > 0)
    if item.marks in ("_+", "^+"):
        return part & (
            _x > 0 if reader.choices.other_way(f"whether {item.name} holds 0") else _x >= 0
        )
    if item.marks == r"_{\ge0}" or (item.below is not None and written(item.below) == "0"):
        return part & (_x >= 0)
    raise Unmodelled(f"this script on {item.text} is not modelled", item.position)


def listed(reader: Reader, entries: Sequence[Listing]) -> Term:
    """{a, b, c}, {a, ..., b} or {a, a + 1, ..., b}."""
    if [entry.entries[:1] for entry in entries] == [[r"\pm"]]:
        size = reader.value(entries[0].of(entries[0].entries[1:]))
        return Lambda(_x, _x.eq(-size) | _x.eq(size))
    dots = [
        at
        for at, entry in enumerate(entries)
        if entry.item is not None and entry.item.kind == "DOTS"
    ]
    values = [reader.value(entry) for at, entry in enumerate(entries) if at not in dots]
    if not dots:
        return Lambda(_x, reduce(Term.__or__, (_x.eq(value) for value in values)))
    start = values[0] if values else None
    is_counting = isinstance(start, Number) and values[1:-1] == [
        Number(start.value + k) for k in range(1, len(values) - 1)
    ]
    are_members = any(item.below is not None for entry in entries if (item := entry.item))
    if (
        dots != [len(entries) - 2]
        or len(values) < 2
        or (len(values) > 2 and not is_counting)
        or are_members
    ):
        raise Unmodelled(
            "dots may stand only for a run of consecutive integers", entries[0].position
        )
    return L.Range(values[0], values[-1])


class _Clause(NamedTuple):
    """Part of a subscript: what it binds, and where those lie."""

    subjects: list[Item]
    relation: Relation | None
    rest: list[Listing]  # Further conditions, or the rest of i = 1, …, n.


def _clauses(below: Listing, is_new: Callable[[Item], bool]) -> list[_Clause]:
    clauses, is_filter = [_Clause([], None, [])], False
    partings = [
        "",
        *(entry for entry in below.entries if isinstance(entry, str) and entry in _PARTINGS),
    ]
    for parting, entry in zip(partings, below.split(*_PARTINGS), strict=True):
        subjects, last = _subjects(entry), clauses[-1]
        is_filter |= parting in (":", r"\mid")
        earlier = {item.name for clause in clauses for item in clause.subjects}
        if last.relation is None and not is_filter and subjects:
            clauses[-1] = _Clause(
                [*last.subjects, *subjects], entry.relation if entry.is_formula else None, []
            )
        elif (
            not is_filter
            and entry.is_formula
            and subjects
            and all(
                item.name not in earlier and item.is_plain and is_new(item) for item in subjects
            )
            and (written(entry).count(r"\in ") or earlier.isdisjoint(entry.names))
        ):
            clauses.append(_Clause(subjects, entry.relation, []))
        else:
            last.rest.append(entry)
    return clauses


def _subjects(entry: Listing) -> list[Item]:
    """What `i=1`, `1 \\le i < j \\le n`, `(x, y) \\in A` or `\\|w\\| \\le B` could bind."""
    if entry.relation is None:
        return []
    items = [only_item(side) for side in entry.relation.sides]
    is_reversed = len(items) == 2 and (items[0] is None or items[0].kind == "NUMBER")
    chosen = items[1:-1] if len(items) > 2 else items[1:] if is_reversed else items[:1]
    return [item for item in chosen if item is not None] if all(chosen) else []


def _parts(subject: Item) -> set[str]:
    """The names that stand for a subject, or for parts of it."""
    if subject.kind == "NAME":
        return {subject.name}
    return {
        item.name
        for part in subject.parts
        for entry in part.split(",")
        for item in next(entry.products(), ())
        if item.kind == "NAME"
    }


def _key(subject: Item) -> str:
    return written(alone(subject))


def mentioned(operator: Item) -> set[str]:
    """The names that an operator binds, as far as its subscript alone can tell."""
    if operator.text not in BINDERS or operator.below is None or operator.text.endswith("int"):
        return set()
    subjects = [
        subject
        for clause in _clauses(operator.below, lambda _: True)
        for subject in clause.subjects
    ]
    has_dots = any(subject.kind == "DOTS" for subject in subjects)
    return {
        name
        for s in subjects
        for name in ({_key(s)} if s.kind == "NAME" and not has_dots else _parts(s))
    }


def over(
    reader: Reader, operator: Item, body: Listing, read: Callable[[set[str]], Term]
) -> tuple[list[tuple[Var, Term]], Term]:
    """Each variable of an operator with its domain, outermost first, and what is read inside."""
    assert operator.below is not None
    if operator.above is not None and _is_infinite(operator.above):
        raise Unmodelled("infinite sums and products are not modelled", operator.position)
    clauses = _clauses(
        operator.below, lambda item: item.name in body.names and item.name not in reader.scope.bound
    )
    if not clauses[0].subjects:
        raise Unmodelled("it is not clear which variable this binds", operator.below.position)
    ranges, names = list[tuple[Var, Term]](), set[str]()
    with ExitStack() as scopes:
        for clause in clauses:
            found = _ranges(reader, operator, _with_pairs(reader, clause, body), body)
            while True:
                # A limit is no candidate for being random.
                with reader.scoped(in_vector=False, averages=(set(),)):
                    if (step := next(found, None)) is None:
                        break
                variable, domain, parts = step
                if domain.sort != set_of(variable.sort):
                    raise Unmodelled(
                        f"{variable.name} is used both as an index and as something else",
                        operator.position,
                    )
                ranges.append((variable, domain))
                reader.all_ranges.append(domain)
                names |= {variable.name, *parts}
                scopes.enter_context(reader.binding(variable, parts))
                reader.ranges[variable.name] = domain
        return ranges, read(names)


def _with_pairs(reader: Reader, clause: _Clause, body: Listing) -> _Clause:
    """Under i ≠ j or i < j, each of the two is bound unless it is already."""
    relation, bound = clause.relation, reader.scope.bound
    items = (
        [only_item(side) for side in relation.sides]
        if relation and len(clause.subjects) == 1
        else []
    )
    names = [plain_symbol(item) for item in items]
    if (
        relation is None
        or len(names) != 2
        or None in names
        or relation.signs[0].text in (r"\in", "=", r"\to")
    ):
        return clause
    if names[0] in bound and names[1] not in bound and names[1] in body.names:
        return clause._replace(subjects=[item for item in items[1:] if item])
    indexed = {name for item in body.items() if item.below is not None for name in item.below.names}
    is_pair = names[1] in conventions.SECOND_INDICES and (
        set(names) <= indexed or names == ["i", "j"]
    )
    if names[1] not in bound and is_pair and not _is_used_apart(reader, str(names[1])):
        return clause._replace(subjects=[item for item in items if item])
    return clause


def _is_used_apart(reader: Reader, name: str) -> bool:
    """Whether some summand of the step holds the symbol, and no operator in it binds that."""
    relations = [entry for entry in reader.listings[0].entries if isinstance(entry, Relation)]
    summands = [
        alone(*summand.items)
        for relation in relations
        for side in relation.sides
        for summand in side
    ]
    return any(
        name in summand.names
        and not any(
            item.text in BINDERS and item.below and name in item.below.names
            for item in summand.items()
        )
        for summand in summands
    )


def _ranges(
    reader: Reader, operator: Item, clause: _Clause, body: Listing
) -> Iterator[tuple[Var, Term, list[str]]]:
    """Each variable with its domain and parts. The caller binds one before asking for the next."""
    subjects, relation, is_discrete = clause.subjects, clause.relation, operator.text in _DISCRETE
    signs = [sign.text for sign in relation.signs] if relation else []
    if operator.above is not None and signs not in (["="], [r"\ne"]):
        if relation is not None or len(subjects) > 1:
            raise Unmodelled(
                "an upper limit needs a lower one of the form i = a", operator.position
            )
    are_symbols = all(subject.kind == "NAME" and subject.above is None for subject in subjects)
    are_alike = len({(subject.text[0] == "\\", subject.below is None) for subject in subjects}) == 1
    is_chained = (
        relation is not None
        and len(relation.sides) > 2
        and len(subjects) == len(relation.sides) - 2
    )
    shares = relation is None or signs in (["="], [r"\in"]) or is_chained or is_discrete
    is_joint = len(subjects) > 1 and not (
        are_alike and shares and (is_discrete or not clause.rest or signs == ["="])
    )
    if len(set(map(_key, subjects))) < len(subjects):
        raise Unread("it is not clear which variable this binds", operator.position)
    if (
        len(subjects) == 1
        and subjects[0].text in ("||", r"\|\|")
        and relation
        and (inner := subjects[0].parts[0].item)
    ):
        subjects, are_symbols = [inner], inner.kind == "NAME"
    conditions = [*([Listing([relation], 0)] if relation else []), *clause.rest]
    if (
        are_symbols
        and is_joint
        and not any(_key(s) in written(c) for s in subjects[:-1] for c in conditions)
    ):
        # Whether or not the last one's range is meant for the others too, each lies in some set.
        for subject in subjects[:-1]:
            variable = reader.new_variable(_key(subject))
            reader.unverifiable[variable.name] = None
            yield (
                variable,
                Var(
                    f"{UNSTATED} {variable.name}, {written(operator.below or body)}",
                    set_of(variable.sort),
                ),
                [],
            )
        subjects, is_joint = subjects[-1:], False
    if not are_symbols or is_joint:
        yield _jointly(reader, operator, clause)
        return
    for position, subject in enumerate(subjects):
        variable = reader.new_variable(_key(subject))
        domain, extra = _domain(
            reader, operator, clause._replace(subjects=subjects), position, variable
        )
        if extra and position == len(subjects) - 1:
            with reader.binding(variable):
                tests = [reader.formula(entry) for entry in extra]
            guard = domain(variable)
            domain = Lambda(
                variable, reduce(Term.__and__, tests if guard == L.TRUE else [guard, *tests])
            )
        yield variable, domain, [subject.name] if _is_taken_apart(reader, subject, body) else []


def _is_taken_apart(reader: Reader, subject: Item, body: Listing) -> bool:
    """Under max over a, aᵢ is a part of a. If a is used whole too, aᵢ is another symbol."""
    uses = [item for item in body.items() if item.name == subject.name]
    are_coordinates = reader.symbols.is_vector(subject) and any(
        not reader.symbols.is_vector(item) for item in uses
    )
    if are_coordinates:
        raise Unmodelled(
            f"{subject.name} is used both as a vector and through its coordinates", subject.position
        )
    return subject.below is None and bool(uses) and all(item.below is not None for item in uses)


def _jointly(reader: Reader, operator: Item, clause: _Clause) -> tuple[Var, Term, list[str]]:
    """Several symbols that vary together are read as parts of one thing."""
    assert operator.below is not None
    parts = sorted({name for subject in clause.subjects for name in _parts(subject)})
    if not parts or operator.above is not None:
        raise Unmodelled("it is not clear which variable this binds", operator.position)
    variable, relation = Var(", ".join(map(_key, clause.subjects))), clause.relation
    reader.unverifiable[variable.name] = None
    if (
        relation
        and [sign.text for sign in relation.signs] == [r"\in"]
        and len(clause.subjects) == 1
        and not clause.rest
    ):
        return (
            variable,
            _summable(collection(reader, expression(relation.sides[1]), REAL), operator),
            parts,
        )
    arguments: list[Term] = []
    template = reader.template(operator.below, arguments)
    if relation is not None or clause.rest:
        reader.opaque[written(operator.below)] = None
    outcome = (
        [OMEGA]
        if (relation or clause.rest) and not operator.below.names.isdisjoint(reader.symbols.random)
        else []
    )
    return variable, shaped(UNSTATED, template, [*arguments, *outcome], set_of(REAL)), parts


def _summable(domain: Term, operator: Item) -> Term:
    """A sum over all the numbers of some kind is a series, and no finite sum."""
    if (
        operator.text in (r"\sum", r"\prod")
        and isinstance(domain, Lambda)
        and not any(
            p.operator is EQ
            for p in _disjuncts(domain(_x) if domain.variable.sort == REAL else L.TRUE)
        )
    ):
        raise Unmodelled("infinite sums and products are not modelled", operator.position)
    return domain


def _disjuncts(guard: Term) -> list[Term]:
    return (
        [part for side in guard.operands for part in _disjuncts(side)]
        if guard.operator is OR
        else [guard]
    )


def _domain(
    reader: Reader, operator: Item, clause: _Clause, position: int, variable: Var
) -> tuple[Term, list[Listing]]:
    """Where a variable lies, and the conditions that narrow that down."""
    (subjects, relation, rest), is_discrete = clause, operator.text in _DISCRETE
    if relation is None and operator.above:
        return L.Range(1, reader.number(operator.above)), rest
    if relation is None:
        is_filter = is_discrete and rest and not _is_compared(variable.name, rest)
        stated = _stated_elsewhere(reader, variable.name) if is_filter else None
        return _unstated(reader, variable, is_discrete) if stated is None else stated, rest
    signs, sides = [sign.text for sign in relation.signs], relation.sides
    if signs == ["="] and operator.above is not None:
        return L.Range(reader.side(sides[1]), reader.number(operator.above)), rest
    if operator.above is not None:
        return L.Range(1, reader.number(operator.above)), [
            Listing([relation], operator.position),
            *rest,
        ]
    if signs == ["="] and rest and not any(entry.is_formula for entry in rest):
        return listed(reader, [expression(sides[1]), *rest]), []
    if signs == [r"\in"]:
        return _summable(collection(reader, expression(sides[1]), variable.sort), operator), rest
    is_ascending = all(sign in _LESS for sign in signs)
    counts = variable.sort == REAL and (
        is_discrete or (variable.name in reader.indices and is_ascending)
    )
    if counts and is_ascending and len(sides) == len(subjects) + 2:
        return L.Range(
            _step(reader, sides[position], signs[position], 1),
            _step(reader, sides[-1], signs[-1], -1),
        ), rest
    if counts and is_ascending and len(subjects) == 1 and only_item(sides[0]) == subjects[0]:
        start = 0 if reader.choices.other_way("whether an index starts at 0") else 1
        return L.Range(start, _step(reader, sides[1], signs[0], -1)), rest
    whole = _wider_domain(reader, operator, relation, subjects, variable)
    return whole, [Listing([relation], operator.position), *rest]


def _is_compared(index: str, conditions: Sequence[Listing]) -> bool:
    """Whether the index stands outside all subscripts, as in i > n, and so has its own range."""
    scripts = [item.below for listing in conditions for item in listing.items() if item.below]
    inner = {id(item) for script in scripts for item in script.items()}
    uses = (item for listing in conditions for item in listing.items() if item.name == index)
    return any(id(item) not in inner for item in uses)


def _stated_elsewhere(reader: Reader, index: str) -> Term | None:
    """The range of i for a sum over "i : …", if all other sums over i have one and the same."""
    limits = {}
    for item in (item for listing in reader.listings for item in listing.items()):
        start = item.below.relation if item.text in _DISCRETE and item.below else None
        if start and start.signs and plain_symbol(only_item(start.sides[0])) == index:
            limits[written(alone(item))] = start, item.above
    if len(limits) != 1:
        return None
    ((start, end),) = limits.values()
    if end is None or [sign.text for sign in start.signs] != ["="]:
        return None
    return L.Range(reader.side(start.sides[1]), reader.number(end))


def _wider_domain(
    reader: Reader, operator: Item, relation: Relation, subjects: Sequence[Item], variable: Var
) -> Term:
    """Where a variable lies of which only a condition is given."""
    is_discrete = operator.text in _DISCRETE
    signs = [sign.text for sign in relation.signs]
    limits = [only_item(side) for side in relation.sides]
    partners = [
        reader.ranges[item.name]
        for item in limits
        if item and item.name in reader.scope.bound and item.name in reader.ranges
    ]
    if (
        partners
        and variable.sort == partners[0].sort.parts[0]
        and (is_discrete or signs == [r"\ne"])
    ):
        return partners[0]  # j ≠ i runs over what i does.
    ranged = reader.scope.bound.keys() & reader.ranges.keys()
    is_between_indices = all(item and (item in subjects or item.name in ranged) for item in limits)
    if is_discrete and signs != [r"\ne"] and not is_between_indices:
        raise Unmodelled("this sum may be a series", operator.position)
    is_numeric = (
        all(sign in (*_LESS, *_GREATER) for sign in signs)
        and variable.name not in reader.indices
        and not is_discrete
    )
    whole = Lambda(variable, L.TRUE) if is_numeric else _unstated(reader, variable, is_discrete)
    if variable.name in reader.indices and not is_discrete and signs != [r"\ne"]:
        reader.unverifiable[variable.name] = None
        whole = Var(UNSTATED + "indices", whole.sort)
    return whole


def _unstated(reader: Reader, variable: Var, is_discrete: bool) -> Term:
    """An index with no range has some finite one; a function's argument lies in some class."""
    reader.unranged.append(variable.name)
    is_own = variable.name != reader.unranged[0] and reader.choices.other_way(
        "whether all unstated ranges are the same"
    )
    own = variable.name if is_own else ""
    if variable.sort == REAL and (is_discrete or variable.name in reader.indices):
        return L.Range(1, Var(UNSTATED + own))
    return Var(UNSTATED + own, set_of(variable.sort))


def _step(reader: Reader, limit: Sequence[Summand], sign: str, direction: int) -> Term:
    """The nearest integer that a limit allows."""
    value = reader.side(limit)
    if sign == r"\le":
        return value
    is_index = value in reader.scope.bound.values() or (
        isinstance(value, Number) and value.value.denominator == 1
    )
    if direction > 0:
        return (value if is_index else L.floor(value)) + 1
    return (value if is_index else L.ceil(value)) - 1
