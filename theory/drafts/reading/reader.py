"""Reads formulas in one scope of symbols."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Any

from theory.drafts.conventions import DIFFERENTIALS, INDICES, ORDERS_OF_GROWTH, may_mark_a_dual
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    Summand,
    alone,
    expression,
    plain_symbol,
    written,
)
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains, events, vectors
from theory.drafts.reading.averages import AVERAGES, Laws, drawn_names
from theory.drafts.reading.ellipses import run_of
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.names import member_of_family
from theory.drafts.reading.shapes import COORDINATE, OMEGA, OPAQUE, Unmodelled, shaped
from theory.drafts.reading.symbols import Choices, Symbols
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.sorts import BOOL, REAL, Sort, function


@dataclass(frozen=True)
class Scope:
    bound: Mapping[str, Var] = field(default_factory=dict)
    # Symbols that are parts of what is bound, as x is of (x, y) and aᵢ of a.
    within: Mapping[str, Var] = field(default_factory=dict)
    averages: Sequence[set[str]] = ()  # For each E, P or Var that is open, the symbols under it.
    # Symbols that keep the outcome of an outer E.
    conditioned: Mapping[str, Var] = field(default_factory=dict)
    in_vector: bool = False


class Reader:
    def __init__(
        self, symbols: Symbols, choices: Choices, listings: Sequence[Listing], universal: set[str]
    ) -> None:
        """`universal` names what an assumption states for all values."""
        self.symbols = symbols
        self.choices = choices
        self.listings = listings
        self.scope = Scope()
        self.opaque: dict[str, None] = {}
        self.unverifiable: dict[str, None] = {}  # What is read more generally than it is meant.
        self.passes_vectors = False  # Whether a function or a set is given one.
        self.facts: dict[Term, None] = {}  # What the notation itself says.
        self.averaged: list[set[str]] = []  # The symbols under each E, P or Var.
        self.unaveraged: set[str] = set()
        self.ever_bound: set[str] = set()
        self.ranges: dict[str, Term] = {}  # The latest of each bound variable.
        self.all_ranges: list[Term] = []
        self.unranged: list[str] = []  # The variables whose range is left out.
        self.pinned: set[str] = set()  # Symbols in opaque text, which cannot take other values.
        self.variables: dict[str, set[Var]] = {}
        self._occurrences = 0
        items = [item for listing in listings for item in listing.items()]
        scripts = [item.below for item in items if item.kind == "NAME" and item.below is not None]
        self.indices = {name for script in scripts for name in script.names}
        self._varying = self.indices | universal
        self.has_dual_norm = any(
            item.text == vectors.NORM and may_mark_a_dual(item.marks)
            for item in map(vectors.as_norm, items)
        )
        binders = {
            name
            for item in items
            if item.text in domains.BINDERS
            for name in domains.mentioned(item)
        }
        self.laws = Laws.of(
            listings, symbols, binders | universal | (self.indices if listings[1:] else set())
        )
        for family in symbols.families:
            self.unverifiable |= dict.fromkeys(family.survey(listings, symbols))
        self.unverifiable |= dict.fromkeys(vectors.survey(symbols, listings))

    @contextmanager
    def scoped(self, **changes: Any) -> Iterator[None]:
        outer, self.scope = self.scope, replace(self.scope, **changes)
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def averaging(self, conditioned: Mapping[str, Var]) -> Iterator[None]:
        self.averaged.append(set())
        with self.scoped(
            averages=(*self.scope.averages, self.averaged[-1]), conditioned=conditioned
        ):
            yield

    @contextmanager
    def binding(self, variable: Var, parts: Sequence[str] = ()) -> Iterator[None]:
        self.ever_bound.add(variable.name)
        self.ranges.pop(variable.name, None)
        bound = {name: v for name, v in self.scope.bound.items() if name not in parts} | {
            variable.name: variable
        }
        within = {name: v for name, v in self.scope.within.items() if name != variable.name}
        with self.scoped(bound=bound, within=within | dict.fromkeys(parts, variable)):
            yield

    def for_all_bound(self, formula: Term) -> Term:
        """The formula for each value of the variables that are bound here, and each outcome."""
        for name, variable in reversed(list(self.scope.bound.items())):
            if variable in formula.free:
                formula = L.ForAll(variable, formula, within=self.ranges.get(name))
        return L.ForAll(OMEGA, formula) if OMEGA in formula.free else formula

    def new_variable(self, name: str) -> Var:
        arity = self.symbols.arity[name] if self.symbols.is_function(name, self.choices) else 0
        return Var(name, function(*[REAL] * (arity + ((name, 0) in self.symbols.vectors)), REAL))

    def may_be_random(self, name: str) -> None:
        for names in self.scope.averages or [self.unaveraged]:
            names.add(name)

    def value(self, listing: Listing) -> Term:
        """Raises `Unmodelled` for what may be no number, which need not multiply like one."""
        return self.side(_summands(listing), is_number=False)

    def number(self, listing: Listing) -> Term:
        """A value where only a number can stand, so that any part of it may be opaque."""
        try:
            with self.scoped(in_vector=False):
                return self.side(_summands(listing))
        except Unmodelled:
            return self.opaque_term(listing)

    def argument(self, listing: Listing) -> Term:
        """What a function or a subscript takes: a number, a vector, a set or another function."""
        item, symbols = listing.item, self.symbols
        name = plain_symbol(item)
        if name is not None and item is not None and name not in self.scope.within:
            if name in self.scope.bound and not symbols.is_vector(item):
                return self.scope.bound[name]
            if (
                name in symbols.matrices
                and name not in symbols.random
                and name not in self.scope.bound
            ):
                self.may_be_random(name)
                return Var(name)
            if symbols.is_set(item):
                return domains.named_set(self, item)
        is_whole = (
            item is not None
            and item.kind == "NAME"
            and item.above is None
            and not symbols.is_vector(item)
        )
        if (
            item
            and is_whole
            and item.name not in self.scope.within
            and written(listing) not in self.scope.bound
        ):
            if symbols.is_function(item.name, self.choices):
                return member_of_family(self, item)
        if any(symbols.is_vector(inner) for inner in listing.items()):
            try:
                vector = Lambda(COORDINATE, vectors.coordinate_of(self, listing))
            except Unmodelled:
                return self.number(listing)
            self.passes_vectors = True
            return vector
        return self.number(listing)

    def side(self, summands: Sequence[Summand], is_number: bool = True) -> Term:
        later, terms = deque(summands), list[tuple[str, Term]]()
        while later:
            signs, items = later.popleft()
            if [item.kind for item in items] == ["DOTS"]:
                self._close_run(terms, signs, later, items[0])
                continue
            following = later.copy()
            try:
                term = Product(self, items, later).read()
            except Unmodelled:
                if not is_number or self.scope.in_vector:
                    raise
                later = following
                names = {name for item in items for name in domains.mentioned(item)}
                term = self.opaque_term(
                    expression([Summand("", items), *self.reached(later, names)])
                )
            terms.append((signs[:1], -term if signs[1:] == "-" else term))
        result = -terms[0][1] if terms[0][0] == "-" else terms[0][1]
        for sign, term in terms[1:]:
            result = result - term if sign == "-" else result + term
        return result

    def _close_run(
        self, terms: list[tuple[str, Term]], signs: str, later: deque[Summand], dots: Item
    ) -> None:
        """x₁ + ⋯ + xₙ."""
        is_added = signs == "+" and later and later[0].signs == "+"
        run = (
            run_of([term for _, term in terms], self.side([later.popleft()], False))
            if is_added
            else None
        )
        if run is None or any(sign == "-" for sign, _ in terms[-run.before :]):
            raise Unmodelled("it is not clear what these dots stand for", dots.position)
        terms[-run.before :] = [("+", L.SUM(L.Range(run.low, run.high), run.family))]

    def reached(self, later: deque[Summand], names: set[str], operator: str = "") -> list[Summand]:
        """Takes the later summands in which an operator's variable is free."""
        # What follows another operator with the same variable belongs to that one.
        unclaimed = takewhile(
            lambda summand: not any(names & domains.mentioned(item) for item in summand.items),
            later,
        )
        reaching = [self._holds_any(summand, names, operator) for summand in unclaimed]
        count = reaching.index(False) if False in reaching else len(reaching)
        if any(reaching[count:]) and not (
            operator and self.choices.other_way(f"how far {operator} reaches")
        ):
            count = len(reaching) - reaching[::-1].index(True)
        return [later.popleft() for _ in range(count)]

    def _holds_any(self, summand: Summand, names: set[str], operator: str) -> bool:
        """After a minimum over w, wᵢ may be a coordinate of it, but wₜ is an iterate."""
        held = names & self.free_names(summand.items)
        uses = [item for item in alone(*summand.items).items() if item.name in held]
        if not operator or not uses or any(item.below is None for item in uses):
            return bool(held)
        letters = {name for item in uses if item.below for name in item.below.names}
        return not letters or bool(letters & INDICES) or len(held) > len({i.name for i in uses})

    def free_names(self, items: Sequence[Item]) -> set[str]:
        """The symbols in a run of items that no operator in it binds."""
        names: set[str] = set()
        for item in reversed(items):
            if item.text == r"\int":
                names -= {
                    variable.name
                    for run in alone(*items).products()
                    for d, variable in pairwise(run)
                    if d.text in DIFFERENTIALS
                }
            for part in item.listings():
                names |= self._free_in(part)
            if item.kind == "NAME":
                names |= {
                    item.name,
                    *([written(alone(replace(item, above=None)))] if item.below else []),
                }
            names -= drawn_names(item) if item.text in AVERAGES else domains.mentioned(item)
        return names

    def _free_in(self, listing: Listing) -> set[str]:
        sides = (
            side for entry in listing.entries if isinstance(entry, Relation) for side in entry.sides
        )
        return {
            name
            for side in sides
            for name in self.free_names([item for summand in side for item in summand.items])
        }

    def template(self, listing: Listing, arguments: list[Term]) -> str:
        """The text with a hole for each symbol that may vary. Those are added to the arguments."""
        free, scope = self._free_in(listing), self.scope

        def respell(item: Item) -> str:
            name = item.name
            whole = (
                scope.bound.get(written(alone(replace(item, above=None)))) if item.below else None
            )
            owners = (scope.within.get(name), whole, scope.bound.get(name) if item.below else None)
            hidden = next((owner for owner in owners if owner is not None), None)
            if hidden is not None and hidden not in arguments:
                arguments.append(hidden)
            is_varying = name in scope.bound or (
                name in self._varying and name in free and not self.symbols.is_set(item)
            )
            if (
                item.below is not None
                or hidden is not None
                or not is_varying
                or (name in self.symbols.random and name not in scope.bound)
            ):
                self.pinned |= {name} & free
                return name
            variable = scope.bound[name] if name in scope.bound else self.new_variable(name)
            arguments.extend([] if variable in arguments else [variable])
            return f"#{{{arguments.index(variable)}}}"

        return written(listing, respell)

    def opaque_term(
        self, listing: Listing, gives: Sort = REAL, mark: str = "", more: Sequence[Term] = ()
    ) -> Term:
        """An unknown function of all that varies in the text. The same text gives the same term."""
        arguments: list[Term] = []
        template, text = self.template(listing, arguments), written(listing)
        if any(item.text == r"\infty" for item in next(listing.products(), ())) or self._has_order(
            listing
        ):
            # No two of these need be equal, and each may depend on anything.
            self._occurrences += 1
            mark, names = f"{mark}§{self._occurrences}", {text}
            arguments += [
                variable for variable in self.scope.bound.values() if variable not in arguments
            ]
            is_random = True
        else:
            names = (listing.names - self.scope.bound.keys() - self.indices) or {text}
            is_random = not names.isdisjoint(self.symbols.random) or (
                text in names and bool(self.scope.averages or gives == BOOL)
            )
            is_random |= any(
                item.text in AVERAGES and not item.is_plain for item in listing.items()
            )
        for name in names - {text}:
            self.may_be_random(name)
        self.opaque[text] = None
        return shaped(
            OPAQUE + mark, template, [*arguments, *more, *([OMEGA] if is_random else [])], gives
        )

    def _has_order(self, listing: Listing) -> bool:
        return any(self.is_order(*pair) for run in listing.products() for pair in pairwise(run))

    def is_order(self, item: Item, following: Item) -> bool:
        """Whether this is an order of growth, such as O(n)."""
        name = (
            item.name.replace(r"\tilde", "")
            .replace(r"\mathcal", "")
            .replace(r"\mathrm", "")
            .strip("{}")
        )
        is_own = item.name in self.symbols.declared_functions or item.name in self.scope.bound
        return name in ORDERS_OF_GROWTH and following.is_bracket() and not is_own

    def formula(self, listing: Listing) -> Term:
        """A condition or an event."""
        with self.scoped(in_vector=False):
            return events.formula(self, listing)


def _summands(listing: Listing) -> Sequence[Summand]:
    relation = listing.relation
    if not listing.entries:
        raise Unread("a value is missing here", listing.position)
    if relation is None or relation.signs:
        raise Unmodelled("a value is needed here, not a list or a statement", listing.position)
    return relation.sides[0]
