"""Reads formulas in one scope of symbols."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import reduce

from theory.reading import domains
from theory.reading.expressions import BINDERS, EULER, OMEGA, Product
from theory.reading.symbols import Choices, Symbols
from theory.reading.syntax import Item, Listing, Relation, Summand, only_item, plain_symbol
from theory.terms import core
from theory.terms import language as L
from theory.terms.core import Lambda, Term, Var
from theory.terms.sorts import BOOL, REAL, Sort, function, set_of
from theory.tex.names import UNSTATED
from theory.tex.tokens import Unread

_RELATIONS = {"=": core.EQ, ":=": core.EQ, "<": core.LT, ">": core.GT, r"\le": core.LE, r"\ge": core.GE}
_FOLDS = {r"\sum": L.SUM, r"\prod": L.PRODUCT, r"\sup": L.SUP, r"\max": L.SUP, r"\inf": L.INF, r"\min": L.INF}


class Reader:
    def __init__(self, symbols: Symbols, choices: Choices, listings: Sequence[Listing], functions: set[str]) -> None:
        self.symbols, self.choices, self.declared_functions = symbols, choices, functions
        self.bound: dict[str, Var] = {}
        self.opaque: dict[str, None] = {}
        self.averaged: list[set[str]] = []  # The symbols under each E, P or Var.
        self.unaveraged: set[str] = set()
        self.ever_bound: set[str] = set()
        self._open_averages: list[set[str]] = []
        self._variables: dict[tuple[str, int], Var] = {}
        items = [item for listing in listings for run in listing.products() for item in run]
        scripts = [item.below for item in items if item.kind == "NAME" and item.below is not None]
        self.indices = {item.name for script in scripts for run in script.products() for item in run}

    def value(self, listing: Listing) -> Term:
        relation = listing.relation
        if relation is None or relation.signs:
            raise Unread("a value is needed here, not a list or a statement", listing.position)
        return self.side(relation.sides[0])

    def argument(self, listing: Listing) -> Term:
        """A value, or a function that is passed to another."""
        name = plain_symbol(listing.item)
        if name is not None and self.symbols.is_function(name, self.choices):
            return self.bound.get(name, self._variables.setdefault((name, 0), self.new_variable(name)))
        return self.value(listing)

    def side(self, summands: Sequence[Summand]) -> Term:
        later, result = deque(summands), None
        while later:
            signs, items = later.popleft()
            term = Product(self, items, later).read()
            term = -term if signs[1:] == "-" else term
            if result is None:
                result = -term if signs[:1] == "-" else term
            else:
                result = result - term if signs[:1] == "-" else result + term
        assert result is not None
        return result

    def symbol(self, item: Item, arguments: Sequence[Term] = (), gives: Sort = REAL) -> Term:
        name = item.name
        if name == r"\infty" or item.text.startswith(r"\mathbb"):
            raise Unread(f"{item.text} is not a real number", item.position)
        if name in self.bound and item.below is None:
            return self._applied(self.bound[name], arguments, item, gives)
        is_own = name in self.symbols.subjects or item.below is not None or bool(arguments)
        if name in ("e", r"\pi") and name in self.symbols.doubtful and not is_own:
            is_own = self.choices.other_way(f"whether {name} is the constant")
        if name == r"\mathrm{e}" or (name in ("e", r"\pi") and not is_own):
            return L.PI if name == r"\pi" else EULER
        if name in self.symbols.members:
            raise Unread(f"{name} is a set elsewhere, so it cannot be a number here", item.position)
        subscripts = self._subscripts(item.below)
        if not arguments:
            for names in self._open_averages or [self.unaveraged]:
                names.add(name)
        given = [*subscripts, *arguments, *([OMEGA] if name in self.symbols.random or gives == BOOL else [])]
        variable = Var(name, function(*(term.sort for term in given), gives), len(subscripts))
        return self._applied(self._variables.setdefault((name, len(subscripts)), variable), given, item, gives)

    def _applied(self, variable: Var, arguments: Sequence[Term], item: Item, gives: Sort) -> Term:
        if variable.sort != function(*(argument.sort for argument in arguments), gives):
            raise Unread(f"{item.name} is used in two ways: as a number and a function, say", item.position)
        return variable(*arguments)

    def _subscripts(self, below: Listing | None) -> list[Term]:
        if below is None:
            return []
        runs = list(below.products())
        letters = len(runs) == 1 and len(runs[0]) > 1 and below.relation and not below.relation.sides[0][0].signs
        if letters and all(item.kind == "NAME" or (at and item.kind == "NUMBER") for at, item in enumerate(runs[0])):
            return [self.side([Summand("", [item])]) for item in runs[0]]
        with self._unaveraged():
            return [self.argument(part) for part in below.split(",")]

    @contextmanager
    def _unaveraged(self) -> Iterator[None]:
        """Indices and limits are not candidates for being random."""
        outer, self._open_averages = self._open_averages, [set()]
        yield
        self._open_averages = outer

    @contextmanager
    def averaging(self) -> Iterator[None]:
        self.averaged.append(set())
        self._open_averages.append(self.averaged[-1])
        yield
        self._open_averages.pop()

    def new_variable(self, name: str) -> Var:
        arity = self.symbols.arity[name] if self.symbols.is_function(name, self.choices) else 0
        return Var(name, function(*[REAL] * arity, REAL))

    @contextmanager
    def binding(self, variable: Var) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | {variable.name: variable}
        self.ever_bound.add(variable.name)
        yield
        self.bound = outer

    def collection(self, item: Item, sort: Sort) -> Term:
        members = domains.collection(self, item, sort)
        if members.sort != set_of(sort):
            raise Unread("this set holds another kind of thing", item.position)
        return members

    def named_set(self, name: str, position: int) -> Term:
        sorts = {self.new_variable(member).sort for member in self.symbols.members.get(name, ())}
        if len(sorts) > 1:
            raise Unread(f"{name} holds both functions and numbers", position)
        return Var(name, set_of(sorts.pop() if sorts else REAL))

    def size_of(self, name: str, position: int) -> Term:
        return L.size(self.named_set(name, position))

    def unstated_domain(self, variable: Var, is_discrete: bool) -> Term:
        """An index with no range has some finite one, and the argument of a function lies in some class."""
        own = variable.name if self.choices.other_way("whether all unstated ranges are the same") else ""
        if is_discrete or variable.name in self.indices:
            return L.Range(1, Var(UNSTATED + own))
        return Var(UNSTATED + own, set_of(variable.sort))

    def binder(self, operator: Item, read_body: Callable[[Item, Sequence[str]], Term]) -> Term:
        if operator.below is None or operator.text not in _FOLDS:
            raise Unread(f"{operator.text} joins events, and belongs under a probability", operator.position)
        ranges, body = self.over(operator, operator.below, lambda names: read_body(operator, names))
        for variable, domain in reversed(ranges):
            if isinstance(domain, Var) and domain.name.startswith(UNSTATED) and _is_calculated_with(variable, body):
                domain = Lambda(variable, L.TRUE)
            body = _FOLDS[operator.text](domain, Lambda(variable, body))
        return body

    def over(
        self, operator: Item, below: Listing, read: Callable[[Sequence[str]], Term]
    ) -> tuple[list[tuple[Var, Term]], Term]:
        with ExitStack() as scopes:
            ranges = []
            with self._unaveraged():
                for variable, domain in domains.ranges(self, operator, below):
                    ranges.append((variable, domain))
                    scopes.enter_context(self.binding(variable))
            return ranges, read([variable.name for variable, _ in ranges])

    def free_names(self, items: Sequence[Item]) -> set[str]:
        """The symbols in a run of items that no operator in it binds."""
        names: set[str] = set()
        for item in reversed(items):
            for part in item.listings():
                sides = (side for entry in part.entries if isinstance(entry, Relation) for side in entry.sides)
                names.update(*(self._free_in_side(side) for side in sides))
            names |= {item.name} if item.kind == "NAME" else set()
            if item.text in BINDERS and item.below is not None:
                names -= set(domains.bound_names(item.below))
        return names

    def _free_in_side(self, side: Sequence[Summand]) -> set[str]:
        return self.free_names([item for summand in side for item in summand.items])

    def relation(self, relation: Relation) -> Term:
        return reduce(Term.__and__, (self.link(relation, at) for at in range(len(relation.signs))))

    def link(self, relation: Relation, at: int) -> Term:
        """One relation sign of a chain, with its two sides."""
        sign, (left, right) = relation.signs[at], relation.sides[at : at + 2]
        if sign.text in (r"\in", r"\notin"):
            if (item := only_item(right)) is None:
                raise Unread("this is not a set that fracbound knows", right[0].items[0].position)
            member = self.argument(Listing([Relation([left], [])], sign.position))
            claim = self.collection(item, member.sort)(member)
            return claim if sign.text == r"\in" else ~claim
        one, other = self.side(left), self.side(right)
        return one.ne(other) if sign.text == r"\ne" else _RELATIONS[sign.text](one, other)

    def formula(self, listing: Listing) -> Term:
        """A condition or an event."""
        entries = listing.entries
        if entries and entries[0] in ("exists", "for all"):
            end = next((at for at, entry in enumerate(entries) if entry == ":"), 2)
            below, rest = listing.of(entries[1:end]), listing.of(entries[end + 1 :])
            return self.quantified(entries[0] == "exists", below, lambda: self.formula(rest))
        if "or" in entries and ("and" in entries or "," in entries):
            raise Unread("'and' and 'or' together need brackets", listing.position)
        for marks, join in ((("or",), Term.__or__), (("and", ","), Term.__and__)):
            if len(parts := listing.split(*marks)) > 1:
                return reduce(join, map(self.formula, parts))
        if entries and entries[0] == "not":
            return ~self.formula(listing.of(entries[1:]))
        relation = listing.relation
        if relation is None:
            raise Unread("a condition is needed here", listing.position)
        return self.relation(relation) if relation.signs else self._event(relation.sides[0], listing)

    def quantified(self, exists: bool, below: Listing, read: Callable[[], Term], operator: Item | None = None) -> Term:
        ranges, claim = self.over(operator or Item("WORD", "", below.position), below, lambda _: read())
        for variable, domain in reversed(ranges):
            claim = (L.Exists if exists else L.ForAll)(variable, claim, within=domain)
        return claim

    def _event(self, side: Sequence[Summand], listing: Listing) -> Term:
        first, *rest = side[0].items
        if len(side) == 1 and not side[0].signs:
            if first.text in (r"\bigcup", r"\bigcap") and first.below is not None and rest:
                body = [Summand("", rest)]
                return self.quantified(first.text == r"\bigcup", first.below, lambda: self._event(body, listing), first)
            is_complement = first.above is not None and plain_symbol(first.above.item) in ("c", "C", r"\mathrm{c}")
            if not rest and is_complement:
                return ~self._event([Summand("", [replace(first, above=None)])], listing)
            if not rest and first.kind == "NAME" and first.text.startswith(r"\bar{"):
                return ~self._event([Summand("", [replace(first, text=first.text[5:-1])])], listing)
            if not rest and first.above is None and (first.is_bracket() or first.kind == "NAME"):
                return self.formula(first.parts[0]) if first.is_bracket() else self.symbol(first, gives=BOOL)
        raise Unread("a condition or an event is needed here", listing.position)

    def cases(self, listing: Listing) -> Term:
        rows = []
        for row in listing.split("\\\\"):
            cells = row.split("&")
            if len(cells) != 2:
                raise Unread("each row of cases needs a value and a condition", row.position)
            value = cells[0].of(cells[0].entries[:-1] if cells[0].entries[-1:] == [","] else cells[0].entries)
            words = [entry for entry in cells[1].entries if entry != "if"]
            words = words[:-1] if words[-1:] in ([","], [";"]) else words
            rows.append((self.value(value), None if words == ["otherwise"] else self.formula(row.of(words))))
        # Where no row applies there is no value, as for 1/0.
        result = core.Number(1) / 0
        for value_, condition in reversed(rows):
            result = value_ if condition is None else L.If(condition, value_, result)
        return result


def _is_calculated_with(variable: Var, term: Term) -> bool:
    """Whether the variable occurs other than as the argument of an unknown function."""
    if variable not in term.free or variable.sort != REAL:
        return False
    if isinstance(term, Lambda):
        return _is_calculated_with(variable, term.body)
    parts = [part for part in term.operands if part != variable or term.operator is not None]
    return term == variable or any(_is_calculated_with(variable, part) for part in parts)
