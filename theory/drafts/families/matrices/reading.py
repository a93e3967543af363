"""The notation of linear algebra, as sums over entries."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import permutations

from theory.drafts.conventions import FREE_VECTORS
from theory.drafts.families.matrices import notions
from theory.drafts.families.matrices.kinds import (
    ORDERS,
    Kind,
    Kinds,
    first_factor,
    norm_kind,
    number_of_a_matrix,
    scripts_of,
    untransposed,
)
from theory.drafts.families.matrices.tensors import COLUMN, ROW, Size, Tensor
from theory.drafts.formulas.tree import Item, Listing, alone, expression, written
from theory.drafts.reading import domains, vectors
from theory.drafts.reading.assumptions import subject_of
from theory.drafts.reading.averages import average
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.names import scripted_name
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import COORDINATE, DIMENSION, NON_NEGATIVE, OMEGA, Unmodelled
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.search.polynomials import ZERO
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.matrices import (
    IDENTITY,
    determinant,
    form,
    inverse,
    same_entries,
    times,
    transposed,
)
from theory.logic.terms.sorts import REAL, function
from theory.printing.notation import Binding
from theory.printing.printer import Piece

_HIGHEST_POWER = 4
_EIGENVALUES = {"largest": notions.largest_eigenvalue, "least": notions.least_eigenvalue}


class Reading:
    """Reads one step. It keeps how each part was written, which its sums no longer show."""

    def __init__(self, kinds: Kinds, reader: Reader) -> None:
        self.kinds = kinds
        self.reader = reader
        self.symbols = reader.symbols
        self.spellings: dict[Term, Piece] = {}
        self.counts: dict[Term, None] = {}  # Of rows and columns.
        self.customary: list[Term] = []  # What no counterexample may break, stated or not.
        self._unchained: Product | None = None
        self._sizes: dict[tuple[str, int], list[Size]] = {}

    def _count(self, listing: Listing) -> Term:
        with self.reader.scoped(in_vector=False, averages=()):
            count = self.reader.value(listing)
        self.counts[count] = None
        self.reader.facts[L.natural(count)] = None
        return count

    def _usual_count(self) -> Term:
        """The one size that is declared, or else an unstated one."""
        declared = {written(size): size for shape in self.kinds.shapes.values() for size in shape}
        if len(declared) == 1:
            return self._count(*declared.values())
        self.reader.unverifiable |= dict.fromkeys(declared)
        self.counts[DIMENSION] = None
        self.reader.facts[L.natural(DIMENSION)] = None
        return DIMENSION

    def _size(self, declared: Listing | None = None) -> Size:
        return Size(None if declared is None else self._count(declared), self._usual_count)

    def _sizes_of(self, item: Item, how_many: int) -> list[Size]:
        key = (item.name, scripts_of(item))
        if key not in self._sizes:
            declared = [self._size(size) for size in self.kinds.shapes.get(key, ())]
            self._sizes[key] = declared or [self._size() for _ in range(how_many)]
            if key not in self.kinds.shapes:
                self._fit_definition(item, Tensor.of(ZERO, self._sizes[key]))
        if len(self._sizes[key]) != how_many:
            raise Unmodelled(f"{item.name} is both a vector and a matrix", item.position)
        return self._sizes[key]

    def _fit_definition(self, item: Item, shape: Tensor) -> None:
        """A symbol has the sizes of what an assumption equates it to."""
        if len({written(size) for sizes in self.kinds.shapes.values() for size in sizes}) < 2:
            return
        for listing in self.reader.listings[1:]:
            subject = subject_of(listing)
            if subject and (subject.name, scripts_of(subject)) == (item.name, scripts_of(item)):
                with suppress(Unmodelled), self.reader.scoped(averages=(set(),)):
                    shape.fit(self.tensor(expression(listing.relations[0].sides[1])), 0)

    def tensor(self, listing: Listing) -> Tensor:
        relation = listing.relation
        if relation is None or relation.signs:
            raise Unmodelled("a value is needed here", listing.position)
        whole: Tensor | None = None
        for at, (signs, items) in enumerate(relation.sides[0]):
            later = [i for summand in relation.sides[0][at + 1 :] for i in summand.items]
            if any(domains.mentioned(item) & self.reader.free_names(later) for item in items):
                raise Unmodelled("it is not clear how far this sum reaches", items[0].position)
            part = self._run(items)
            part = part.mapped(Term.__neg__) if signs[1:] == "-" else part
            if whole is None:
                whole = part.mapped(Term.__neg__) if signs[:1] == "-" else part
                continue
            whole.fit(part, items[0].position)
            entry = whole.entry - part.entry if signs[:1] == "-" else whole.entry + part.entry
            whole = Tensor(entry, whole.rows, whole.columns)
        if whole is None:
            raise Unmodelled("a value is needed here", listing.position)
        return whole

    def _number(self, listing: Listing) -> Term:
        if self.kinds.of(listing, self.symbols) is not Kind.NUMBER:
            raise Unmodelled("a number is needed here", listing.position)
        return self.reader.number(listing)

    def _run(self, items: Sequence[Item]) -> Tensor:
        if self.kinds.of_run(items, self.symbols) is Kind.NUMBER:
            return Tensor(self.reader.number(alone(*items)))
        slash = next((at for at, item in enumerate(items) if item.text == "/"), None)
        if slash is not None and not any(item.kind == "OPERATOR" for item in items[:slash]):
            below = self._number(alone(*items[slash + 1 :]))
            return self._run(items[:slash]).mapped(lambda entry: entry / below)
        pending = deque(items)
        factors = []
        while pending:
            factors += self._next_factor(pending)
        found = _multiplied(factors, items[0].position)
        if found.is_number:
            raise Unmodelled("this function of a matrix is not modelled", items[0].position)
        return found

    def _next_factor(self, items: deque[Item]) -> list[Tensor]:
        first = items[0]
        if first.text == r"\cdot":
            items.popleft()
            return []
        if first.text in (r"\sum", r"\E") and first.kind == "OPERATOR":
            return [self._total(items.popleft(), items)]
        factor = first_factor(list(items), self.symbols)
        following = items[len(factor)] if len(items) > len(factor) else None
        kind = self.kinds.of_factor(factor, following, self.symbols)
        if kind is Kind.NUMBER:
            return [self._coefficient(items)]
        for _ in factor:
            items.popleft()
        plain = untransposed(factor[-1], following, self.symbols)
        found = self._operand([*factor[:-1], plain or factor[-1]])
        return [found if plain is None else found.transposed]

    def _coefficient(self, items: deque[Item]) -> Tensor:
        if items[0].kind in ("TIMES", "SIGN"):
            raise Unmodelled(f"{items[0].text} is not modelled", items[0].position)
        product = Product(self.reader, list(items), deque())
        with self.reader.scoped(in_vector=False):
            found = self._single(product)
        taken = [items.popleft() for _ in range(len(items) - len(product.items))]
        if self.kinds.of_run(taken, self.symbols) is not Kind.NUMBER:
            raise Unmodelled("this function of a matrix is not modelled", taken[0].position)
        return Tensor(found)

    def _single(self, product: Product) -> Term:
        """The first factor as other notation reads it, with no chain starting from it."""
        self._unchained = product
        return product.factor()

    def _total(self, operator: Item, items: deque[Item]) -> Tensor:
        """A sum or a mean of vectors or matrices, entry by entry."""
        is_bracketed = operator.text == r"\E" and items and items[0].is_bracket("[]")
        if not items or operator.marks or (operator.text == r"\sum" and operator.below is None):
            raise Unmodelled(f"{operator.text} is not modelled here", operator.position)
        bracket = items.popleft() if is_bracketed else None
        body = bracket.parts[0] if bracket else alone(*(items.popleft() for _ in list(items)))
        inside: list[Tensor] = []

        def entry(_: object = None) -> Term:
            inside.append(self.tensor(body))
            return inside[0].entry

        if operator.text == r"\E":
            found = average(self.reader, operator, None, entry)
        else:
            ranges, found = domains.over(self.reader, operator, body, entry)
            for variable, domain in reversed(ranges):
                found = L.SUM(domain, Lambda(variable, found))
        whole = Tensor(found, inside[0].rows, inside[0].columns)
        if bracket is None:
            return whole
        plain = untransposed(bracket, None, self.symbols)
        whole = self._raised(whole, plain or bracket)
        return whole if plain is None else whole.transposed

    def _operand(self, factor: Sequence[Item]) -> Tensor:
        item = factor[0]
        if item.text == r"\frac" and item.is_plain and not item.marks:
            below = self._number(item.parts[1])
            return self.tensor(item.parts[0]).mapped(lambda entry: entry / below)
        if item.is_bracket():
            return self._raised(self._named(item.parts[0]), item)
        if item.kind != "NAME":
            raise Unmodelled("this function of a matrix is not modelled", item.position)
        if self.kinds.is_identity(item, self.symbols):
            return Tensor.identity(self._size(item.below))
        if item.name in self.symbols.matrices and len(factor) == 1:
            return self._raised(
                self._named(alone(replace(item, above=None)), item),
                replace(item, below=None, marks=""),
            )
        with self.reader.scoped(in_vector=True):
            product = Product(self.reader, factor, deque())
            entry = self._single(product)
        if product.items or COORDINATE not in entry.free or not self.symbols.is_vector(item):
            raise Unmodelled("this vector is not modelled", item.position)
        return Tensor.of(substitute(entry, {COORDINATE: ROW}), self._sizes_of(item, 1))

    def _named(self, listing: Listing, symbol: Item | None = None) -> Tensor:
        """The tensor, with its spelling kept in case a condition on it is to be shown."""
        found = self.tensor(listing) if symbol is None else self.matrix(symbol)
        self._spelled(found.matrix, listing)
        return found

    def matrix(self, item: Item) -> Tensor:
        reader = self.reader
        if item.name in reader.scope.bound or item.name in reader.scope.within:
            raise Unmodelled("a matrix as a bound variable is not modelled", item.position)
        if (item.name, scripts_of(item)) not in self.kinds.sure:
            if any(
                name == item.name and count < scripts_of(item) for name, count in self.kinds.shapes
            ):
                raise Unmodelled("a row or a column is not modelled", item.position)
            reader.unverifiable[item.name] = None
        arguments: list[Term] = []
        scripted_name(reader, item, False, arguments)
        return Tensor.of(self._entry(item.name, [*arguments, ROW, COLUMN]), self._sizes_of(item, 2))

    def _entry(self, name: str, scripts: Sequence[Term]) -> Term:
        self.reader.may_be_random(name)
        given = [*scripts, *([OMEGA] if name in self.symbols.random else [])]
        return Var(name, function(*(term.sort for term in given), REAL), len(scripts))(*given)

    def _raised(self, base: Tensor, item: Item) -> Tensor:
        if item.marks or item.below is not None or item.factorials:
            raise Unmodelled("this script is not modelled", item.position)
        if item.above is None:
            return base
        if written(item.above) == r"- \top":
            return self._inverse(base, item.position).transposed
        count = rational(self._number(item.above))
        if count is None or count.denominator > 1 or not 0 < abs(count) <= _HIGHEST_POWER:
            raise Unmodelled("this power of a matrix is not modelled", item.position)
        base.order(item.position)
        base = self._inverse(base, item.position) if count < 0 else base
        return _multiplied([base] * abs(int(count)), item.position)

    def _inverse(self, base: Tensor, position: int) -> Tensor:
        return Tensor(inverse(base.order(position), base.matrix, ROW, COLUMN), base.rows, base.rows)

    def _spelled(self, term: Term, listing: Listing, binding: Binding = Binding.PRODUCT) -> Term:
        self.spellings.setdefault(term, Piece(written(listing), binding))
        return term

    def _square(self, listing: Listing) -> tuple[Term, Tensor]:
        found = self._named(listing)
        return found.order(listing.position), found

    def factor(self, product: Product) -> Term | None:
        """A number that is made of matrices, or the coordinate of a vector that is."""
        items = list(product.items)
        first = vectors.as_norm(items[0])
        if first.kind == "NAME" and self.kinds.is_entry(first):
            arguments: list[Term] = []
            scripted_name(self.reader, first, False, arguments)
            product.items.popleft()
            return product.scripted(
                self._entry(first.name, arguments), replace(first, below=None, marks="")
            )
        if first.text in (vectors.NORM, vectors.INNER) or number_of_a_matrix(first):
            return self._measure(product, [first, *first_factor(items, self.symbols)[1:]])
        return None

    def chain(self, product: Product) -> Term | None:
        """A product that starts with a vector or a matrix, as far as makes it a number."""
        if product is self._unchained:
            return None
        items = list(product.items)
        kinds = list(self.kinds.of_factors(items, self.symbols))
        whole = self.kinds.of_run(items, self.symbols)
        if set(kinds) <= {Kind.NUMBER} or (whole is Kind.NUMBER and kinds[0] is Kind.NUMBER):
            return None
        if whole is not Kind.NUMBER and not (whole is Kind.COLUMN and self.reader.scope.in_vector):
            raise Unmodelled("this is no number", items[0].position)
        if whole is Kind.COLUMN:
            if kinds[0] is Kind.NUMBER or (kinds == [Kind.COLUMN] and items[0].kind == "NAME"):
                return None
            found = self._run(items)
            self._usual(found, items[0].position)
            product.items.clear()
            return self._spelled(found.at(COORDINATE), alone(*items))
        pending = deque(items)
        factors = self._next_factor(pending)
        while pending and not (
            factors[-1].rows and factors[-1].columns is None and factors[0].rows is None
        ):
            if kinds[0] is Kind.COLUMN and pending[0].text == r"\cdot" and len(factors) == 1:
                factors = [factors[0].transposed]
            factors += self._next_factor(pending)
        found = _multiplied(factors, items[0].position)
        if not found.is_number:
            raise Unmodelled("this is no number", items[0].position)
        product.items = pending
        return self._spelled(found.entry, alone(*items[: len(items) - len(pending)]))

    def _usual(self, vector: Tensor, position: int) -> None:
        """A vector that other notation takes has the one dimension that that notation knows."""
        if vector.rows is not None:
            count = vectors.coordinates(self.reader).operands[1]
            if vector.rows.count != count:
                self.reader.unverifiable[r"\text{the dimension}"] = None

    def _measure(self, product: Product, factor: Sequence[Item]) -> Term | None:
        """A norm, an inner product, a trace and the like. One that is not modelled is opaque."""
        last = factor[-1]
        is_norm = factor[0].text == vectors.NORM
        is_bare = len(factor) > 1 and not (len(factor) == 2 and last.is_bracket())
        body = alone(*factor[1:]) if is_bare else last.parts[0] if last.parts else None
        if body is None or (
            is_norm
            and norm_kind(last) in ("1", r"\infty")
            and self.kinds.of(body, self.symbols) is Kind.COLUMN
        ):
            return None
        plain = [*factor[:-1], last if is_bare else replace(last, above=None)]
        try:
            found = self._norm(last, body) if is_norm else self._of_a_matrix(factor[0], body)
        except Unmodelled:
            found = self.reader.opaque_term(alone(*plain), mark=NON_NEGATIVE * is_norm)
        for _ in factor:
            product.items.popleft()
        self._spelled(found, alone(*plain), Binding.PRODUCT if is_bare else Binding.ATOM)
        if is_bare:
            return found
        if found.operator is L.sqrt and last.above is not None and written(last.above) == "2":
            return self._spelled(found.operands[0], alone(*factor), Binding.POWER)
        return product.scripted(found, replace(last, below=None, marks=""))

    def _norm(self, item: Item, body: Listing) -> Term:
        kind = norm_kind(item)
        found = self.tensor(body)
        if found.is_number:
            raise Unmodelled("a vector or a matrix is needed here", item.position)
        if found.rows and found.columns and kind in ("", "2", "operator"):
            if not kind:  # A plain norm of a matrix may be meant as another.
                self.reader.unverifiable[written(alone(item))] = None
            return notions.operator_norm(found.rows.count, found.columns.count, found.matrix)
        if kind == "weighted" and item.below is not None:
            weight = self._weight(item.below).times(found, item.position)
            return L.sqrt(found.transposed.times(weight, item.position).entry)
        is_euclidean = kind in ("2", "frobenius") or (not kind and not self.reader.has_dual_norm)
        if not is_euclidean:
            raise Unmodelled("this norm is not modelled", item.position)
        return L.sqrt(found.total(found.entry**2))

    def _weight(self, listing: Listing) -> Tensor:
        """The matrix under a norm or an inner product, which is taken for granted to make one."""
        order, found = self._square(listing)
        matrix = found.entry.operands[1] if found.entry.operator is inverse else found.matrix
        expected = notions.symmetric(order, matrix) & notions.Semidefinite(order, matrix)
        self.customary.append(self.reader.for_all_bound(expected))
        return found

    def _of_a_matrix(self, item: Item, body: Listing) -> Term:
        if item.text == vectors.INNER:
            return self._inner(item, body)
        name = number_of_a_matrix(item)
        if name == "other" or item.above is not None or item.below is not None:
            raise Unmodelled(f"{item.text} is not modelled", item.position)
        order, found = self._square(body)
        if name == "trace":
            return L.Sum(ROW, L.Range(1, order), found.at(ROW, ROW))
        return _EIGENVALUES.get(name or "", determinant)(order, found.matrix)

    def _inner(self, item: Item, body: Listing) -> Term:
        parts = [self.tensor(part) for part in body.split(",")]
        if len(parts) != 2 or parts[0].is_number or item.marks:
            raise Unmodelled("this inner product is not modelled", item.position)
        if item.below is not None and norm_kind(item) != "frobenius":
            parts[1] = self._weight(item.below).times(parts[1], item.position)
        parts[0].fit(parts[1], item.position)
        return parts[0].total(parts[0].entry * parts[1].entry)

    def _sides(self, left: Listing, right: Listing) -> tuple[Tensor, Tensor]:
        one = self.tensor(left)
        other = self.tensor(right)
        if one.entry == ZERO:
            return replace(other, entry=one.entry), other
        if other.entry == ZERO:
            return one, replace(one, entry=other.entry)
        one.fit(other, right.position)
        return one, other

    def equation(self, left: Listing, right: Listing, is_claimed: bool) -> Term:
        """An equation of vectors or matrices, entry by entry."""
        one, other = self._sides(left, right)
        if one.rows and one.columns and not is_claimed and _feeds_itself(one.entry, other.entry):
            difference = Tensor(one.entry - other.entry).matrix
            return notions.Zero(one.rows.count, one.columns.count, difference)
        if one.rows is None:
            one, other = (side.transposed for side in (one, other))
        row = COORDINATE if one.columns is None else Var("i§coordinate")
        column = Var("j§coordinate")
        claim = one.at(row, column).eq(other.at(row, column))
        self.spellings[claim] = Piece(f"{written(left)} = {written(right)}", Binding.RELATION)
        for index, size in ((column, one.columns), (row, one.rows)):
            claim = L.ForAll(index, claim, within=L.Range(1, size.count)) if size else claim
        return claim

    def ordering(self, left: Listing, sign: Item, right: Listing, is_claimed: bool) -> Term:
        """A claim compares two quadratic forms. An assumption also says that they are symmetric."""
        is_strict, direction = ORDERS[sign.text]
        large, small = self._sides(left, right)[::direction]
        order = large.order(sign.position)
        if not is_claimed:
            gap = large if small.entry == ZERO else Tensor(large.entry - small.entry)
            sides = [
                side.matrix
                for side in (large, small)
                if side.entry != ZERO and side.multiple is None
            ]
            notion = notions.Definite if is_strict else notions.Semidefinite
            return reduce(
                Term.__and__,
                [notions.symmetric(order, side) for side in sides],
                notion(order, gap.matrix),
            )
        used = {name for listing in self.reader.listings for name in listing.names}
        name = next((name for name in FREE_VECTORS if name not in used), "v'")
        v = Var(f"{name}§coordinate", notions.VECTOR, 1)
        low, high = (
            ZERO if s.entry == ZERO else form(order, s.matrix, v, v) for s in (small, large)
        )
        claim = low < high if is_strict else low <= high
        self.spellings[claim] = Piece(
            f"{written(left)} {sign.text} {written(right)}", Binding.RELATION
        )
        return L.ForAll(v, (notions.square(order, v) > 0).implies(claim) if is_strict else claim)

    def properties(self, subject: Listing, said: Sequence[str]) -> Iterator[Term]:
        if set(said) <= {"matrix"}:
            return
        order, found = self._square(subject)
        matrix = found.matrix
        if {"symmetric", "definite", "semidefinite"} & set(said):
            yield notions.symmetric(order, matrix)
        for word, notion in (
            ("definite", notions.Definite),
            ("semidefinite", notions.Semidefinite),
        ):
            yield from [notion(order, matrix)] if word in said else []
        if "invertible" in said:
            yield determinant(order, matrix).ne(0)
        for one, other in (
            permutations((matrix, transposed(matrix))) if "orthogonal" in said else ()
        ):
            yield same_entries(order, times(order, one, other), IDENTITY)


def _multiplied(factors: Sequence[Tensor], position: int) -> Tensor:
    """From the right, so that each vector on the way is a part of the term."""
    pending: list[Tensor] = []
    for factor in reversed(factors):
        pending.append(factor)
        while len(pending) > 1 and _can_multiply(pending[-1], pending[-2]):
            pending[-2:] = [pending[-1].times(pending[-2], position)]
    if len(pending) != 1:
        raise Unmodelled("these cannot be multiplied", position)
    return pending[0]


def _feeds_itself(one: Term, other: Term) -> bool:
    """Whether, as in P² = P, an entry is a sum of its like, which would unfold for ever."""
    return any(
        head_of(entry) in total.free
        for left, right in ((one, other), (other, one))
        for entry in atoms(left)
        for total in atoms(right)
        if total.operator is L.SUM and len(entry.operands) == 2
    )


def _can_multiply(left: Tensor, right: Tensor) -> bool:
    return left.is_number or right.is_number or (left.columns is None) == (right.rows is None)
