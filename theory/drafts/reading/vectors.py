"""Vectors, norms and inner products, all read through coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from theory.drafts import conventions
from theory.drafts.conventions import is_bold, is_capital, is_likely_vector, letter_of
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    alone,
    expression,
    only_item,
    plain_symbol,
    written,
)
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.reading.shapes import ALL_COORDINATES, COORDINATE, NON_NEGATIVE, Unmodelled
from theory.drafts.reading.symbols import Symbols, vector_key
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms import language as L
from theory.logic.terms.core import ADD, DIVIDE, MULTIPLY, NEGATE, SUBTRACT, Number, Term, Var

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

NORM, INNER = r"\|\|", r"\langle\rangle"

_OF_MATRICES = ("tr", "Tr", "trace", "rank", r"\det")


def as_norm(item: Item) -> Item:
    """||x|| is ‖x‖."""
    inside = item.parts[0].item if item.text == "||" else None
    is_double = inside is not None and inside.text == "||" and inside.is_plain and not inside.marks
    return (
        replace(item, text=NORM, parts=inside.parts) if inside is not None and is_double else item
    )


def untransposed(item: Item, following: Item | None) -> Item | None:
    """The item without its mark of transposition, if it has one. A plain T may be one."""
    if TRANSPOSED in item.marks:
        return replace(item, marks=item.marks.replace(TRANSPOSED, ""))
    if (
        item.above is None
        or plain_symbol(item.above.item) != "T"
        or item.kind not in ("NAME", "fenced")
    ):
        return None
    plain = alone(replace(item, above=None, below=None))
    is_followed = following is not None and (following.kind == "NAME" or following.is_bracket("()"))
    is_likely = any(map(conventions.may_be_transposed, plain.names))
    has_constant = any(
        len(run) == 1 and run[0].text == "1"
        for part in item.parts
        for run in islice(part.products(), 1)
    )
    is_transposed = (
        is_likely
        and not has_constant
        and (is_followed or is_capital(item.name) or is_bold(item.name))
    )
    return replace(item, above=None) if is_transposed else None


def survey(symbols: Symbols, listings: Sequence[Listing]) -> list[str]:
    """Notes which symbols are vectors and matrices. Returns those that could only be guessed."""
    dotted = _always_dotted(listings)
    for item, following in (
        pair for listing in listings for run in listing.products() for pair in pairwise(run)
    ):
        if letter_of(item.text) in _OF_MATRICES:
            symbols.matrices |= set(filter(is_capital, alone(following).names))
    places = [
        place
        for listing in listings
        for run in listing.products()
        for place in _vector_places(run, symbols, dotted)
    ]
    guessed: list[str] = []
    for may_guess in (False, True):
        for place in places:
            guessed += note(place, symbols, may_guess)
    for listing in listings if symbols.vectors else ():
        symbols.vectors |= {
            vector_key(item) for item in listing.items() if item.name.startswith(r"\nabla ")
        }
        for sides in _equations(listing):
            is_scalar = any(
                not carriers
                for side in sides
                if side.names
                for carriers in _summands(side, symbols)
            )
            if not is_scalar and any(is_vector(side, symbols) for side in sides):
                guessed += [
                    name
                    for guess in (False, True)
                    for side in sides
                    for name in note(side, symbols, guess)
                ]
    names = {name for listing in listings for name in listing.names} - {*conventions.IDENTITIES}
    symbols.matrices |= {name for name in names if is_bold(name) and is_capital(name)} - {
        n for n, _ in symbols.vectors
    }
    return guessed


def _equations(listing: Listing) -> Iterator[list[Listing]]:
    for entry in listing.entries:
        if (
            isinstance(entry, Relation)
            and entry.signs
            and {sign.text for sign in entry.signs} <= {"=", ":="}
        ):
            yield [expression(side) for side in entry.sides]


def _vector_places(run: Sequence[Item], symbols: Symbols, dotted: set[str]) -> Iterator[Listing]:
    for at, item in enumerate(map(as_norm, run)):
        rest = run[at + 1 :]
        if item.text in (NORM, INNER):
            yield from item.parts[0].split(",", r"\mid")
        elif (left := untransposed(item, next(iter(rest), None))) is not None:
            is_call = left.kind == "fenced" and at and run[at - 1].name in symbols.functions
            sides = [
                [run[at - 1], left] if is_call else [left],
                *([rest[: _length(rest, symbols)]] if rest else []),
            ]
            capitals = {
                side[0].name
                for side in sides
                if side[0].kind == "NAME"
                and is_capital(side[0].name)
                and not symbols.is_vector(side[0])
            }
            symbols.matrices |= capitals - symbols.functions
            yield from (alone(*side) for side in sides if side[0].name not in symbols.matrices)
        elif item.text == r"\cdot" and at and rest:
            before = (
                run[at - 2 : at]
                if at > 1 and _length(run[at - 2 :], symbols) == 2
                else run[at - 1 : at]
            )
            pair = [before, rest[: _length(rest, symbols)]]
            names = [side[0].name for side in pair]
            if all(map(is_likely_vector, names)) and any(
                is_bold(name) or name.startswith(r"\nabla") or name in dotted for name in names
            ):
                yield from (alone(*side) for side in pair)


def _always_dotted(listings: Sequence[Listing]) -> set[str]:
    """w and θ are vectors if they never stand but beside a dot."""
    found = set(conventions.DOTTED_VECTORS)
    for run in (run for listing in listings[:1] for run in listing.products()):
        for at, item in enumerate(run):
            is_dotted = any(other.text == r"\cdot" for other in run[max(0, at - 1) : at + 2])
            found -= (
                set()
                if is_dotted and not (item.below and item.below.names & conventions.INDICES)
                else {item.name}
            )
    return found


def _length(items: Sequence[Item], symbols: Symbols) -> int:
    """How many items make up the first factor."""
    is_function = items[0].name in symbols.functions or items[0].name.startswith(r"\nabla ")
    return 2 if is_function and items[1:] and items[1].is_bracket("()") else 1


def _carriers(items: Sequence[Item], symbols: Symbols) -> list[Item | Listing]:
    """The factors of a product that could be its vector."""
    found: list[Item | Listing] = []
    at = 0
    while at < len(items) and items[at].text != "/":
        item = items[at]
        at += _length(items[at:], symbols)
        following = next(iter(items[at:]), None)
        if _is_matrix(item, symbols):
            found.clear()  # A vector stands to the right of the matrices that act on it.
        elif untransposed(items[at - 1], following) is not None:
            while items[at:] and _is_matrix(items[at], symbols):
                at += 1
            if not items[at:]:
                return []
            at += _length(items[at:], symbols)  # With that, it makes a number.
        elif _is_dotted(item, items[at:], symbols):
            at += 1 + _length(items[at + 1 :], symbols)
        elif item.kind == "OPERATOR" and item.text not in (r"\sum", r"\E"):
            at += 1
        elif item.kind == "NAME":
            found += [] if letter_of(item.text) in _OF_MATRICES else [item]
        elif (item.is_bracket() and item.above is None) or item.text == r"\frac":
            found += [item.parts[0]] if item.parts[0].names else []
    return found


def _is_dotted(item: Item, rest: Sequence[Item], symbols: Symbols) -> bool:
    is_product = len(rest) > 1 and rest[0].kind == "TIMES"
    return is_product and symbols.is_vector(item) and symbols.is_vector(rest[1])


def _is_matrix(item: Item, symbols: Symbols) -> bool:
    """Whether it is one, or is a bracket in which a summand ends in one."""
    if item.is_bracket() and item.parts[0].relation:
        return any(_is_matrix(s.items[-1], symbols) for s in item.parts[0].relations[0].sides[0])
    return item.kind == "NAME" and item.name.replace(TRANSPOSED, "") in symbols.matrices


def _summands(listing: Listing, symbols: Symbols) -> list[list[Item | Listing]]:
    relation = listing.relation
    return (
        [_carriers(summand.items, symbols) for summand in relation.sides[0]]
        if relation and not relation.signs
        else []
    )


def is_vector(part: Item | Listing, symbols: Symbols) -> bool:
    if isinstance(part, Item):
        return symbols.is_vector(part)
    return any(
        is_vector(inner, symbols) for carriers in _summands(part, symbols) for inner in carriers
    )


def note(part: Item | Listing, symbols: Symbols, may_guess: bool) -> Iterator[str]:
    if isinstance(part, Item):
        symbols.vectors.add(vector_key(part))
        return
    for carriers in _summands(part, symbols):
        known = [carrier for carrier in carriers if is_vector(carrier, symbols)]
        sure = known or _without_step_sizes(carriers)
        if known or len(sure) == 1:
            yield from note(sure[-1], symbols, may_guess)
        elif carriers and may_guess:
            guess = max(
                reversed(carriers), key=lambda carrier: any(map(is_likely_vector, _names(carrier)))
            )
            yield from (*_names(guess), *note(guess, symbols, may_guess))


def _without_step_sizes(carriers: list[Item | Listing]) -> list[Item | Listing]:
    """The factors, or just the last if it looks like a vector and the others like step sizes."""
    others = [name for carrier in carriers[:-1] for name in _names(carrier)]
    are_steps = all(letter_of(name) in conventions.STEP_SIZES for name in others)
    is_plain = carriers and are_steps and all(map(is_likely_vector, _names(carriers[-1])[:1]))
    return carriers[-1:] if is_plain else carriers


def _names(part: Item | Listing) -> list[str]:
    return [part.name] if isinstance(part, Item) else sorted(part.names)


def with_subjects(listing: Listing) -> Iterator[tuple[list[Item], Relation]]:
    """Each relation with the symbols that it is about, as x₁, …, xₙ ∈ ℝᵈ is about x₁ and xₙ."""
    listed: list[Item] = []
    for entry in listing.entries:
        if isinstance(entry, str):
            listed = listed if entry in (",", "and") else []
            continue
        subject = only_item(entry.sides[0])
        listed += [subject] if subject is not None and subject.kind == "NAME" else []
        if entry.signs:
            yield listed, entry
            listed = []


def _space_in(relation: Relation) -> Item | None:
    member, space = (only_item(side) for side in (relation.sides[0], relation.sides[-1]))
    is_listed = member is not None and member.kind in ("NAME", "DOTS")
    return space if is_listed and [sign.text for sign in relation.signs] == [r"\in"] else None


def is_declaration(relation: Relation) -> bool:
    """Whether it says no more than x ∈ ℝᵈ or A ∈ ℝᵐˣⁿ."""
    space = _space_in(relation)
    return bool(space and space.name == r"\mathbb{R}" and space.above and space.below is None)


def declare(relation: Relation, listed: Sequence[Item], symbols: Symbols) -> None:
    """Takes note of x ∈ ℝᵈ, and of matrices in any set that is written like ℝᵐˣⁿ or 𝕊ⁿ₊."""
    space = _space_in(relation)
    if space is None or space.above is None:
        return
    is_cone = letter_of(space.text) == "S" and "+" in space.marks
    if is_cone or any(item.text == r"\cdot" for item in space.above.items()):
        symbols.matrices |= {item.name for item in listed}
    elif is_declaration(relation):
        symbols.vectors |= {vector_key(item) for item in listed}
        symbols.dimensions.append(space.above)


def coordinate_of(reader: Reader, listing: Listing) -> Term:
    """The general coordinate of a vector."""
    with reader.scoped(in_vector=True):
        term = reader.value(listing)
    if not _is_linear(term):
        raise Unmodelled("this is not a linear combination of vectors", listing.position)
    return term


def vector(reader: Reader, listing: Listing) -> Term:
    """In a place where only a vector can stand, a summand such as Ax is an opaque one."""
    try:
        return coordinate_of(reader, listing)
    except Unmodelled:
        summands = (
            listing.relation.sides[0] if listing.relation and not listing.relation.signs else ()
        )
        if not summands or any(
            item.kind == "OPERATOR" for summand in summands[:-1] for item in summand.items
        ):
            raise
    total: Term | None = None
    for signs, items in summands:
        try:
            term = coordinate_of(reader, alone(*items))
        except Unmodelled:
            if items[-1].kind == "NAME" and is_capital(
                items[-1].name
            ):  # Perhaps a matrix, which has other norms.
                raise
            term = reader.opaque_term(alone(*items), more=[COORDINATE])
        term = -term if signs[1:] == "-" else term
        total = (
            (-term if signs[:1] == "-" else term)
            if total is None
            else total - term
            if signs[:1] == "-"
            else total + term
        )
    assert total is not None
    return total


def _is_linear(term: Term) -> bool:
    operator, operands = term.operator, term.operands
    if COORDINATE not in term.free:
        return term == Number(0)
    if operator in (ADD, SUBTRACT, NEGATE):
        return all(map(_is_linear, operands))
    if operator in (MULTIPLY, DIVIDE):
        is_first = COORDINATE in operands[0].free or operator is DIVIDE
        carrier, scalar = operands if is_first else operands[::-1]
        return (
            COORDINATE not in scalar.free
            and _is_linear(carrier)
            and not (carrier is operands[1] and _may_be_matrix(scalar))
        )
    if operator in (L.SUM, L.EXPECTATION):
        return _is_linear(operands[1](bound_variable(operands[1], "§linear")))
    return operator is None


def _may_be_matrix(term: Term) -> bool:
    if term.operator is None or term.operator is DIVIDE:
        return isinstance(head := head_of(term), Var) and is_capital(head.name)
    return term.operator.name in ("add", "subtract", "multiply", "negate", "power") and any(
        map(_may_be_matrix, term.operands)
    )


def coordinates(reader: Reader) -> Term:
    declared = {written(listing): listing for listing in reader.symbols.dimensions}
    if len(declared) != 1:
        reader.unverifiable |= dict.fromkeys(declared)
        return ALL_COORDINATES
    with reader.scoped(in_vector=False, averages=()):
        dimension = reader.value(*declared.values())
    reader.facts[L.natural(dimension)] = None
    return L.Range(1, dimension)


def inner_product(reader: Reader, left: Listing, right: Listing) -> Term:
    return L.Sum(COORDINATE, coordinates(reader), vector(reader, left) * vector(reader, right))


def norm(reader: Reader, item: Item) -> tuple[Term, Item]:
    """The norm, and its item with the scripts that are still to be read."""
    kind, rest = (
        item.marks + (written(item.below) if item.below else ""),
        replace(item, below=None, marks=""),
    )
    # The norms of a function or a random variable are integrals, which compare the other way round.
    are_coordinates = bool(reader.symbols.dimensions) or not any(
        conventions.has_integral_norms(name)
        for name, _ in reader.symbols.vectors
        if name in item.parts[0].names
    )
    try:
        if kind == "2" or (not kind and not reader.has_dual_norm):
            squares = L.Sum(COORDINATE, coordinates(reader), vector(reader, item.parts[0]) ** 2)
            is_squared = item.above is not None and written(item.above) == "2"
            return (squares, replace(rest, above=None)) if is_squared else (L.sqrt(squares), rest)
        if kind in ("1", r"\infty") and are_coordinates:
            size = L.Abs(vector(reader, item.parts[0]))
            return (L.Sum if kind == "1" else L.Sup)(COORDINATE, coordinates(reader), size), rest
    except Unmodelled:
        pass
    return reader.opaque_term(
        alone(replace(item, above=None, factorials=0)), mark=NON_NEGATIVE
    ), rest
