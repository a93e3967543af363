"""Which symbols are functions, sets and projections, and which of those are about vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from theory.drafts.conventions import (
    BREGMAN_DIVERGENCES,
    BREGMAN_GENERATORS,
    PROJECTIONS,
    is_calligraphic,
    is_capital,
    letter_of,
)
from theory.drafts.families.convex.phrases import (
    GRADIENT,
    Statement,
    dimension_of,
    function_under,
    space_of_signature,
)
from theory.drafts.formulas.tree import Item, Listing, expression, plain_symbol
from theory.drafts.reading import vectors
from theory.drafts.reading.symbols import Symbols, vector_key

DUAL_MARKS = ("_*", r"_{\star}")
_PARTINGS = (",", ";", r"\|")
_VECTOR = ("", 0)  # Stands for being a vector, among the places.

# An argument of a function, by its position; or a member of a set, or one symbol, at −1 and −2.
Place: TypeAlias = tuple[str, int]


@dataclass
class Kinds:
    functions: set[str] = field(default_factory=set)
    differentiated: set[str] = field(default_factory=set)
    divergences: set[str] = field(default_factory=set)  # The ψ of each D_ψ.
    sets: set[str] = field(default_factory=set)
    convex_sets: set[str] = field(default_factory=set)
    projections: dict[str, str] = field(default_factory=dict)  # With the set of each.
    has_general_norm: bool = False
    has_dual_norm: bool = False
    _links: list[set[Place]] = field(default_factory=list)
    _occupants: dict[Place, list[Listing]] = field(default_factory=dict)
    _vectorial: set[Place] = field(default_factory=lambda: {_VECTOR})

    def takes_vectors(self, name: str) -> bool:
        return (name, 0) in self._vectorial

    def holds_vectors(self, name: str) -> bool:
        return name in self.sets and (name, -1) in self._vectorial

    def onto(self, item: Item) -> str | None:
        """The set, if the item is a projection: declared so, or written like Π_K."""
        script = plain_symbol(item.below.item) if item.below else None
        if item.name in PROJECTIONS and script in self.convex_sets:
            return script
        return self.projections.get(item.name) if item.below is None else None

    def generator(self, item: Item, bracket: Item) -> Item | None:
        """ψ, if this is its Bregman divergence."""
        script = (
            item.below.item if item.below and letter_of(item.name) in BREGMAN_DIVERGENCES else None
        )
        is_pair = len(bracket.parts[0].split(*_PARTINGS)) == 2
        return script if script and is_pair and script.name in self.divergences else None

    def survey(
        self, said: Sequence[Statement], listings: Sequence[Listing], symbols: Symbols
    ) -> list[str]:
        """Notes the vectors among the symbols. Returns those that could only be guessed."""
        calls = list(_calls(listings))
        for item, bracket in calls:
            if item.name.startswith(GRADIENT) and len(bracket.parts[0].split(*_PARTINGS)) == 1:
                self.differentiated.add(function_under(item).name)
        self.functions |= self.differentiated
        self._note_norms(listings, symbols)
        for statement in said:
            self._note(statement, symbols)
        guessed = vectors.survey(symbols, listings) if self.is_in_use(said) else []
        for item, bracket in calls:
            self._note_call(item, bracket, symbols)
        for member, collection in _memberships(listings):
            self._occupants.setdefault((collection, -1), []).append(member)
        symbols.functions |= self.functions
        symbols.declared_functions |= self.functions
        for _ in range(3 if self.is_in_use(said) else 0):
            guessed += self._spread(symbols) + vectors.survey(symbols, listings)
        return guessed

    def is_in_use(self, said: Sequence[Statement]) -> bool:
        return bool(said or self.functions or self.has_general_norm)

    def _note_norms(self, listings: Sequence[Listing], symbols: Symbols) -> None:
        norms = [n for listing in listings for n in map(vectors.as_norm, listing.items())]
        duals = [n for n in norms if n.text == vectors.NORM and n.marks in DUAL_MARKS]
        names = {name for dual in duals for name in dual.parts[0].names}
        is_nuclear = any(
            is_capital(name) and name not in self.functions and GRADIENT not in name
            for name in names
        )
        self.has_dual_norm = bool(duals) and not is_nuclear and names.isdisjoint(symbols.matrices)
        self.has_general_norm = self.has_dual_norm

    def _note(self, statement: Statement, symbols: Symbols) -> None:
        said = statement.said
        name = statement.item.name
        domain = statement.part("domain") or space_of_signature(statement.part("signature"))
        norm = statement.part("norm")
        if "a-norm" in said or (norm and norm.item and norm.item.is_plain and not norm.item.marks):
            self.has_general_norm = True
        if onto := statement.part("projection"):
            self.projections[name] = plain_symbol(onto.item) or ""
            self._link(symbols, onto, (name, 0), _VECTOR)
        elif named := said.get("minimiser") or said.get("maximiser") or said.get("subgradient"):
            self._note_point(statement, named, symbols)
        elif is_set(statement, symbols, self.differentiated):
            self.sets.add(name)
            self.convex_sets |= {name} if "convex" in said else set()
            self._link(symbols, domain, (name, -1))
        elif "a-norm" not in said:
            self.functions.add(name)
            self._link(symbols, domain, (name, 0), *([_VECTOR] if norm else []))
            if statement.part("domain") and said.keys() & {"convex", "concave"} and domain:
                self.convex_sets |= {plain_symbol(domain.item) or ""} & self.sets

    def _note_point(self, statement: Statement, named: Listing, symbols: Symbols) -> None:
        """A minimiser or a subgradient is of a kind with the argument of its function."""
        own = (f"{len(self._links)}", -2)
        points = self._occupants[own] = [statement.subject, *filter(None, [statement.part("at")])]
        operator = statement.part("over")
        if operator is None or operator.item is None or operator.item.below is None:
            name = next(named.products())[0].name
            self.functions.add(name)
            self._link(symbols, statement.part("domain"), own, (name, 0))
            return
        clause = operator.item.below.relations[:1]
        sides = [expression(side) for relation in clause for side in relation.sides]
        is_membership = [sign.text for relation in clause for sign in relation.signs] == [r"\in"]
        points += sides[:1] if is_membership or len(sides) == 1 else []
        self._link(symbols, sides[1] if is_membership else None, own)

    def _link(self, symbols: Symbols, space: Listing | None, *places: Place) -> None:
        """What stands in these places, and lies in the space, is all numbers or all vectors."""
        linked = set(places)
        name = plain_symbol(space.item) if space else None
        if dimension := dimension_of(space):
            symbols.dimensions.append(dimension)
            linked.add(_VECTOR)
        elif name is not None and not name.startswith(r"\mathbb"):
            self.sets.add(name)
            linked.add((name, -1))
        self._links.append(linked)

    def _note_call(self, item: Item, bracket: Item, symbols: Symbols) -> None:
        arguments = bracket.parts[0].split(*_PARTINGS)
        name = function_under(item).name
        script = item.below.item if item.below and letter_of(name) in BREGMAN_DIVERGENCES else None
        if (onto := self.onto(item)) is not None:
            symbols.functions.add(name)
            symbols.vectors.add(vector_key(item))
            self._links.append({(name, 0), (onto, -1), _VECTOR})
        elif script and len(arguments) == 2 and self._is_divergence(item, bracket, symbols):
            self.divergences.add(script.name)
            self.functions.add(script.name)
            symbols.functions.add(name)
            self._links.append({(name, 0), (name, 1), (script.name, 0), _VECTOR})
        elif name in self.differentiated:
            self._links.append({(name, 0), _VECTOR})
        elif name not in self.functions | symbols.defined:
            return
        for at, argument in enumerate(arguments):
            self._occupants.setdefault((name, at), []).append(argument)

    def _is_divergence(self, item: Item, bracket: Item, symbols: Symbols) -> bool:
        script = item.below.item if item.below else None
        if script is None or item.name in symbols.defined or script.kind != "NAME":
            return False
        if script.name == "f" and r"\|" in bracket.parts[0].entries:  # An f-divergence.
            return False
        arguments = bracket.parts[0].split(*_PARTINGS)
        has_vectors = any(vectors.is_vector(argument, symbols) for argument in arguments)
        is_customary = letter_of(script.name) in BREGMAN_GENERATORS
        if script.name in self.functions:
            return has_vectors or is_customary
        return has_vectors and is_customary

    def _spread(self, symbols: Symbols) -> list[str]:
        for place, occupants in self._occupants.items():
            is_ours = place[1] != -1 or place[0] in self.sets
            if is_ours and any(vectors.is_vector(one, symbols) for one in occupants):
                self._vectorial.add(place)
        for _ in self._links:
            for linked in self._links:
                self._vectorial |= linked if linked & self._vectorial else set()
        places = [
            one for p, ones in self._occupants.items() if p in self._vectorial for one in ones
        ]
        return [
            name
            for may_guess in (False, True)
            for place in places
            for name in vectors.note(place, symbols, may_guess)
        ]


def is_set(statement: Statement, symbols: Symbols, differentiated: set[str]) -> bool:
    """Whether “convex” is said of a set, and not of a function."""
    said = statement.said
    name = statement.item.name
    if "set" in said:
        return True
    is_called = name in symbols.arity or name in differentiated
    looks_so = name in symbols.members or is_capital(name) or is_calligraphic(name)
    is_plain = statement.item.is_plain and said.keys() <= {"convex", "closed"}
    return is_plain and looks_so and not is_called and name not in BREGMAN_GENERATORS


def _calls(listings: Sequence[Listing]) -> Iterator[tuple[Item, Item]]:
    for listing in listings:
        for run in listing.products():
            for item, bracket in pairwise(run):
                if item.kind == "NAME" and bracket.is_bracket("()"):
                    yield item, bracket


def _memberships(listings: Sequence[Listing]) -> Iterator[tuple[Listing, str]]:
    """Each symbol that is said to lie in a named set, as x and y are in “x, y ∈ K”."""
    inner = [part for listing in listings for item in listing.items() for part in item.listings()]
    for listing in (*listings, *inner):
        listed: list[Listing] = []
        for entry in listing.entries:
            if isinstance(entry, str):
                listed = listed if entry == "," else []
                continue
            listed.append(expression(entry.sides[0]))
            name = plain_symbol(expression(entry.sides[-1]).item)
            if name and [sign.text for sign in entry.signs] == [r"\in"]:
                yield from ((member, name) for member in listed)
            listed = [] if entry.signs else listed
