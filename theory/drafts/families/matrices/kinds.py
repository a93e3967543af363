"""Which symbols are matrices, and whether an expression is a number, a vector or a matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice, pairwise, zip_longest

from theory.drafts import conventions
from theory.drafts.conventions import is_capital, letter_of, may_be_operand
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    alone,
    expression,
    plain_symbol,
    written,
)
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.reading import vectors
from theory.drafts.reading.symbols import Symbols, vector_key

ORDERS = {
    r"\succeq": (False, 1),
    r"\preceq": (False, -1),
    r"\succ": (True, 1),
    r"\prec": (True, -1),
}
_NUMBERS_OF_A_MATRIX = {
    **dict.fromkeys(("tr", "Tr", "trace"), "trace"),
    r"\det": "determinant",
    "rank": "other",
}
_EIGENVALUES = {"max": "largest", "min": "least"}


class Kind(Enum):
    """Whether it has rows, and whether it has columns."""

    NUMBER = (False, False)
    COLUMN = (True, False)
    ROW = (False, True)
    MATRIX = (True, True)

    @property
    def transposed(self) -> "Kind":
        return Kind(self.value[::-1])


def number_of_a_matrix(item: Item) -> str | None:
    """What the item makes of the matrix after it: its trace, its determinant, and so on."""
    if item.text in (r"\lambda", r"\sigma") and item.marks.startswith("_"):
        extreme = _EIGENVALUES.get(letter_of(item.marks[1:]).lstrip("\\"))
        return extreme if item.text == r"\lambda" or extreme is None else "other"
    is_named = item.kind == "OPERATOR" or conventions.is_word(item.text)
    return _NUMBERS_OF_A_MATRIX.get(letter_of(item.text)) if is_named else None


def scripts_of(item: Item) -> int:
    """How many subscripts it has, where A_{ij} has two."""
    if item.below is None:
        return 0
    runs = list(item.below.products())
    is_run = len(runs) == 1 and all(part.kind in ("NAME", "NUMBER") for part in runs[0])
    return len(runs[0]) if is_run else len(item.below.split(","))


@dataclass
class Kinds:
    # The declared rows and columns of each matrix, and the rows of each vector.
    shapes: dict[tuple[str, int], Sequence[Listing]] = field(default_factory=dict)
    sure: set[tuple[str, int]] = field(default_factory=set)  # The matrices that are not guessed.
    has_outer_products: bool = False

    def is_identity(self, item: Item, symbols: Symbols) -> bool:
        is_own = item.name in symbols.defined or any(name == item.name for name, _ in self.sure)
        return item.kind == "NAME" and item.name in conventions.IDENTITIES and not is_own

    def is_entry(self, item: Item) -> bool:
        key = (item.name, scripts_of(item))
        return key not in self.sure and (item.name, key[1] - 2) in self.sure

    def of(self, listing: Listing, symbols: Symbols) -> Kind:
        """The kind of a sum: that of its summands, or a matrix if they disagree."""
        runs = [s.items for relation in listing.relations for side in relation.sides for s in side]
        found = {self.of_run(run, symbols) for run in runs} - {Kind.NUMBER}
        return Kind.MATRIX if len(found) > 1 else found.pop() if found else Kind.NUMBER

    def of_run(self, items: Sequence[Item], symbols: Symbols) -> Kind:
        stack: list[Kind] = []
        for kind in self.of_factors(items, symbols):
            stack += [kind] if kind is not Kind.NUMBER else []
            while len(stack) > 1 and (product := _product(*stack[-2:])):
                stack[-2:] = [product] if product is not Kind.NUMBER else []
        return Kind.MATRIX if len(stack) > 1 else stack[0] if stack else Kind.NUMBER

    def of_factors(self, items: Sequence[Item], symbols: Symbols) -> Iterator[Kind]:
        factors = list(_factors(items, symbols))
        # One unknown function of a matrix is taken for a number, but p(A)q(B) need not commute.
        calls = [f[0].name for f in factors if self._is_function_of_a_matrix(f, symbols)]
        if len(calls) > 1 or not symbols.defined.isdisjoint(calls):
            yield Kind.MATRIX
        for factor, following in zip_longest(factors, factors[1:]):
            yield self.of_factor(factor, following[0] if following else None, symbols)

    def _is_function_of_a_matrix(self, factor: Sequence[Item], symbols: Symbols) -> bool:
        if len(factor) != 2 or number_of_a_matrix(factor[0]):
            return False
        argument = factor[1].parts[0]
        is_sure = any(name in argument.names for name, _ in self.sure)
        return is_sure and self.of(argument, symbols) is Kind.MATRIX

    def of_factor(self, factor: Sequence[Item], following: Item | None, symbols: Symbols) -> Kind:
        first = vectors.as_norm(factor[0])
        if number_of_a_matrix(first) or first.text in (vectors.NORM, vectors.INNER):
            return Kind.NUMBER
        if following and following.is_bracket() and following.parts[0].is_formula:
            return Kind.NUMBER  # An indicator, or a probability.
        plain = untransposed(factor[-1], following, symbols)
        item = factor[-1] if plain is None else plain
        if item.above and self.of(item.above, symbols) is Kind.MATRIX and first.kind != "OPERATOR":
            return Kind.MATRIX
        if first.kind == "NAME":
            kind = self._of_a_name(item if len(factor) == 1 else first, len(factor) == 2, symbols)
        else:
            inner = {self.of(part, symbols) for part in item.parts} - {Kind.NUMBER}
            kind = Kind.MATRIX if len(inner) > 1 else inner.pop() if inner else Kind.NUMBER
        return kind if plain is None else kind.transposed

    def _of_a_name(self, item: Item, is_called: bool, symbols: Symbols) -> Kind:
        if item.name in symbols.matrices and not self.is_entry(item):
            return Kind.MATRIX
        if symbols.is_vector(item):
            return Kind.COLUMN
        return Kind.MATRIX if self.is_identity(item, symbols) and not is_called else Kind.NUMBER

    def note(self, item: Item, symbols: Symbols, shape: Sequence[Listing] = ()) -> None:
        """The symbol is surely a matrix."""
        symbols.matrices.add(item.name)
        self.sure.add((item.name, scripts_of(item)))
        if shape:
            self.shapes[item.name, scripts_of(item)] = shape

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> list[str]:
        """Notes the matrices, and the vectors beside them. Returns what is only guessed."""
        runs = [run for listing in listings for run in listing.products()]
        relations = [relation for listing in listings for relation in listing.relations]
        for listing in listings[1:]:
            self._note_shapes(listing, symbols)
        self._note_by_use(runs, relations, symbols)
        if not (symbols.matrices or self.has_outer_products or any(map(_hints_at_matrices, runs))):
            return []
        sizes = {written(size): size for shape in self.shapes.values() for size in shape}
        symbols.dimensions += sizes.values() if len(sizes) == 1 else []
        numbers = _numbers(listings, symbols)
        self._spread(runs, relations, numbers, symbols)
        if symbols.matrices or self.has_outer_products:
            symbols.matrices |= set(conventions.IDENTITIES) - symbols.functions - numbers
        guessed = vectors.survey(symbols, listings)
        self._spread(runs, relations, numbers, symbols)
        for run in runs:
            guessed += self._note_vectors(run, numbers, symbols)
        guessed += vectors.survey(symbols, listings)
        symbols.vectors -= {key for key in symbols.vectors if key[0] in symbols.matrices}
        for relation in relations:
            self._note_definition(relation, symbols)
        return guessed

    def _note_shapes(self, listing: Listing, symbols: Symbols) -> None:
        for listed, relation in vectors.with_subjects(listing):
            shape = _shape_in(relation)
            for item in listed if shape else ():
                if len(shape) == 2:
                    self.note(item, symbols, shape)
                else:
                    self.shapes[vector_key(item)] = shape

    def _note_by_use(
        self, runs: Sequence[Sequence[Item]], relations: Sequence[Relation], symbols: Symbols
    ) -> None:
        """What stands alone in a semidefinite order, or under a norm, is a matrix."""
        places = [
            expression(side)
            for relation in relations
            if any(sign.text in ORDERS for sign in relation.signs)
            for side in relation.sides
        ]
        for run in runs:
            for norm in (item for item in map(vectors.as_norm, run) if item.text == vectors.NORM):
                kind = norm_kind(norm)
                places += norm.parts if kind in ("frobenius", "operator") else []
                is_inverted = norm.below and any(part.above for part in norm.below.items())
                places += [norm.below] if kind == "weighted" and norm.below and is_inverted else []
            places += [
                bracket.parts[0]
                for item, bracket in pairwise(run)
                if number_of_a_matrix(item) in _EIGENVALUES.values() and bracket.is_bracket()
            ]
            last = run[-1]
            is_outer = len(run) > 1 and TRANSPOSED in last.marks and not is_capital(last.name)
            self.has_outer_products |= is_outer and run[-2].kind == last.kind
        for place in places:
            for summand in (s for relation in place.relations for s in relation.sides[0]):
                capitals = [i for i in summand.items if i.kind == "NAME" and is_capital(i.name)]
                if len(capitals) == 1 and not self.is_identity(capitals[0], symbols):
                    self.note(_plain(capitals[0]), symbols)

    def _spread(
        self,
        runs: Sequence[Sequence[Item]],
        relations: Sequence[Relation],
        numbers: set[str],
        symbols: Symbols,
    ) -> None:
        """A capital that is multiplied by a matrix, or added to one, may well be a matrix too."""
        sums = [
            [s.items for side in r.sides for s in side] for r in _all_relations(runs, relations)
        ]
        for _ in range(3):
            count = len(symbols.matrices)
            for group in sums:
                self._spread_in(group, numbers, symbols)
            if len(symbols.matrices) == count:
                return

    def _spread_in(
        self, terms: Sequence[Sequence[Item]], numbers: set[str], symbols: Symbols
    ) -> None:
        capitals = [self._capitals(run, symbols) - numbers - symbols.matrices for run in terms]
        if not any(capitals):
            return
        kinds = [set(self.of_factors(run, symbols)) for run in terms]
        is_matrix = any(self.of_run(run, symbols) is Kind.MATRIX for run in terms)
        for names, own in zip(capitals, kinds, strict=True):
            if is_matrix or own & {Kind.MATRIX, Kind.ROW}:
                symbols.matrices |= names

    def _capitals(self, run: Sequence[Item], symbols: Symbols) -> set[str]:
        found: set[str] = set()
        for first, *called in _factors(run, symbols):
            name = _plain(first).name
            if first.is_bracket() or first.kind == "fraction":
                inner = (s.items for r in first.parts[0].relations for s in r.sides[0])
                found = found.union(*(self._capitals(items, symbols) for items in inner))
            elif first.kind == "NAME" and is_capital(name) and not called:
                is_declared = vector_key(_plain(first)) in self.shapes or name.startswith(r"\nabla")
                found |= set() if is_declared or self.is_identity(first, symbols) else {name}
        return found

    def _note_vectors(self, run: Sequence[Item], numbers: set[str], symbols: Symbols) -> list[str]:
        """What follows a matrix, and is no matrix, is a vector."""
        guessed: list[str] = []
        for before, factor in pairwise(_factors(run, symbols)):
            item = _plain(factor[0])
            if self.of_factor(before, item, symbols) is not Kind.MATRIX or self.is_entry(item):
                continue
            is_symbol = item.kind == "NAME" and item.name not in numbers
            is_operand = item.is_bracket() or (is_symbol and not number_of_a_matrix(item))
            if is_operand and self.of(alone(item), symbols) is Kind.NUMBER:
                guessed += vectors.note(alone(item), symbols, True)
                guessed += [item.name] if is_symbol and not may_be_operand(item.name) else []
        return guessed

    def _note_definition(self, relation: Relation, symbols: Symbols) -> None:
        """What equals a sure matrix is one."""
        subject = expression(relation.sides[0]).item
        if subject is None or subject.name not in symbols.matrices or self.is_entry(subject):
            return
        if [sign.text for sign in relation.signs] not in (["="], [":="]):
            return
        meaning = expression(relation.sides[1])
        named = [item for item in map(_plain, meaning.items()) if item.name in symbols.matrices]
        is_sure = all((item.name, scripts_of(item)) in self.sure for item in named)
        has_identity = any(self.is_identity(item, symbols) for item in named)
        is_matrix = self.of(meaning, symbols) is Kind.MATRIX
        if is_matrix and (is_sure or has_identity) and not self.is_identity(subject, symbols):
            self.note(subject, symbols)


def _product(left: Kind, right: Kind) -> Kind | None:
    if left is right is Kind.COLUMN:
        return Kind.NUMBER  # With a dot between them.
    return Kind((left.value[0], right.value[1])) if left.value[1] == right.value[0] else None


def untransposed(item: Item, following: Item | None, symbols: Symbols) -> Item | None:
    """The item without its mark of transposition. On a bracket of matrices, a plain T is one."""
    has_matrices = item.is_bracket() and not item.parts[0].names.isdisjoint(symbols.matrices)
    return vectors.untransposed(item, item if has_matrices else following)


def _plain(item: Item) -> Item:
    return vectors.untransposed(item, item) or item


def _factors(items: Sequence[Item], symbols: Symbols) -> Iterator[Sequence[Item]]:
    while items:
        yield (factor := first_factor(items, symbols))
        items = items[len(factor) :]


def first_factor(items: Sequence[Item], symbols: Symbols) -> Sequence[Item]:
    """A function with its arguments, or one item. tr AB takes all that follows."""
    first = items[0]
    is_followed = len(items) > 1 and items[1].is_bracket("()", "[]")
    if number_of_a_matrix(first):
        return items[:2] if is_followed else items[: 1 if first.marks else None]
    is_function = first.name in symbols.functions or first.name.startswith(r"\nabla ")
    is_matrix = _plain(first).name in symbols.matrices
    return items[
        : 2 if first.kind == "NAME" and is_followed and is_function and not is_matrix else 1
    ]


def norm_kind(norm: Item) -> str:
    script = norm.marks.removeprefix("_") + (
        written(norm.below).replace(" ", "") if norm.below else ""
    )
    if letter_of(script) in conventions.FROBENIUS:
        return "frobenius"
    if letter_of(script) in conventions.OPERATOR_NORMS:
        return "operator"
    names = norm.below.names if norm.below else set()
    is_space = any(
        conventions.is_calligraphic(n) or letter_of(n) in conventions.FUNCTION_SPACES for n in names
    )
    return "weighted" if any(map(is_capital, names)) and not is_space else script


def _hints_at_matrices(run: Sequence[Item]) -> bool:
    if any(number_of_a_matrix(i) or (TRANSPOSED in i.marks and is_capital(i.name)) for i in run):
        return True
    return any(
        (is_capital(item.name) or is_capital(following.name))
        and following.kind == "NAME"
        and vectors.untransposed(item, following)
        for item, following in pairwise(run)
    )


def _shape_in(relation: Relation) -> list[Listing]:
    """m and n for ℝᵐˣⁿ, and d for ℝᵈ."""
    space = expression(relation.sides[-1]).item
    if [sign.text for sign in relation.signs] != [r"\in"] or space is None or space.above is None:
        return []
    if space.name != r"\mathbb{R}" or space.below is not None:
        return []
    items = next(space.above.products())
    crosses = [at for at, item in enumerate(items) if item.text == r"\cdot"]
    if not crosses:
        return [space.above]
    is_plain = len(crosses) == 1 and space.above == alone(*items)
    return [alone(*items[: crosses[0]]), alone(*items[crosses[0] + 1 :])] if is_plain else []


def _numbers(listings: Sequence[Listing], symbols: Symbols) -> set[str]:
    """The symbols that stand somewhere where only a number can."""
    found = set(symbols.numbers)
    for listing in listings:
        for item in listing.items():
            is_limit = item.kind == "OPERATOR" or item.name == r"\mathbb{R}"
            places = [*item.parts[1:], *(item.listings() if is_limit else ())]
            places += item.parts if item.kind == "root" and item.parts[0].item else []
            found |= {
                i.name for place in places for run in islice(place.products(), 1) for i in run
            }
        for relation in listing.relations:
            is_compared = any(sign.text in ("<", ">", r"\le", r"\ge") for sign in relation.signs)
            found |= {plain_symbol(expression(s).item) or "" for s in relation.sides if is_compared}
    return found


def _all_relations(runs: Sequence[Sequence[Item]], relations: Sequence[Relation]) -> list[Relation]:
    inner = (r for run in runs for item in run for part in item.parts for r in part.relations)
    return [r for r in (*relations, *inner) if r"\in" not in [sign.text for sign in r.signs]]
