"""Numbers, vectors and matrices, each as its general entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from theory.drafts.reading.shapes import COORDINATE, Unmodelled
from theory.logic.search.polynomials import ONE, product
from theory.logic.terms.core import Term, Var, substitute
from theory.logic.terms.language import Range, Sum, indicator, lambdas

ROW, COLUMN = Var("i§tensor"), Var("j§tensor")


class Size:
    """A number of rows or columns. One that is not declared is found out from its use."""

    def __init__(self, count: Term | None, default: Callable[[], Term]) -> None:
        self.known = count
        self.default = default
        self.same: Size | None = None

    def root(self) -> Size:
        return self if self.same is None else self.same.root()

    @property
    def count(self) -> Term:
        root = self.root()
        if root.known is None:
            root.known = root.default()
        return root.known

    def unite(self, other: Size, position: int) -> None:
        mine = self.root()
        theirs = other.root()
        if mine.known is not None and theirs.known is not None and mine.known != theirs.known:
            raise Unmodelled("the sizes do not fit", position)
        if mine is not theirs:
            theirs.known = mine.known if theirs.known is None else theirs.known
            mine.same = theirs


@dataclass(frozen=True)
class Tensor:
    """`entry` holds ROW if there are rows, and COLUMN if there are columns."""

    entry: Term
    rows: Size | None = None
    columns: Size | None = None
    multiple: Term | None = None  # c, if this is c times the identity.

    @staticmethod
    def of(entry: Term, sizes: Sequence[Size]) -> Tensor:
        return Tensor(entry, sizes[0], sizes[1] if sizes[1:] else None)

    @staticmethod
    def identity(order: Size, multiple: Term = ONE) -> Tensor:
        return Tensor(product([multiple, indicator(ROW.eq(COLUMN))]), order, order, multiple)

    @property
    def is_number(self) -> bool:
        return self.rows is None and self.columns is None

    @property
    def transposed(self) -> Tensor:
        entry = substitute(self.entry, {ROW: COLUMN, COLUMN: ROW})
        return Tensor(entry, self.columns, self.rows, self.multiple)

    @property
    def matrix(self) -> Term:
        return lambdas([ROW, COLUMN], self.entry)

    def at(self, row: Term, column: Term = COLUMN) -> Term:
        return substitute(self.entry, {ROW: row, COLUMN: column})

    def order(self, position: int) -> Term:
        """That of a square matrix."""
        if self.rows is None or self.columns is None:
            raise Unmodelled("a square matrix is needed here", position)
        self.rows.unite(self.columns, position)
        return self.rows.count

    def mapped(self, change: Callable[[Term], Term]) -> Tensor:
        """With a linear change to each entry."""
        multiple = None if self.multiple is None else change(self.multiple)
        return replace(self, entry=change(self.entry), multiple=multiple)

    def fit(self, other: Tensor, position: int) -> None:
        """The two must have one shape."""
        for mine, theirs in ((self.rows, other.rows), (self.columns, other.columns)):
            if mine and theirs:
                mine.unite(theirs, position)
            elif mine or theirs:
                raise Unmodelled("these are of different kinds", position)

    def times(self, other: Tensor, position: int) -> Tensor:
        if self.is_number:
            return other.mapped(lambda entry: self.entry * entry)
        if other.is_number:
            return self.mapped(lambda entry: entry * other.entry)
        if self.columns is None and other.rows is None:
            return Tensor(self.entry * other.entry, self.rows, other.columns)
        if self.columns is None or other.rows is None:
            raise Unmodelled("these cannot be multiplied", position)
        self.columns.unite(other.rows, position)
        for scaling, scaled in ((self.multiple, other), (other.multiple, self)):
            if scaling is not None:
                return scaled if scaling == ONE else Tensor(scaling).times(scaled, position)
        index = COORDINATE if self.rows is None and other.columns is None else Var("k§tensor")
        general = self.at(ROW, index) * other.at(index)
        return Tensor(Sum(index, Range(1, self.columns.count), general), self.rows, other.columns)

    def total(self, general: Term) -> Term:
        """The sum of an expression in the entry, over all rows and columns."""
        if self.columns is not None:
            general = Sum(COLUMN, Range(1, self.columns.count), general)
        if self.rows is not None:
            index = COORDINATE if self.columns is None else ROW
            general = Sum(index, Range(1, self.rows.count), substitute(general, {ROW: index}))
        return general
