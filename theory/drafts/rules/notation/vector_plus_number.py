r"""A vector is added to a number.

A norm, an inner product or a direction was lost. The vector must be declared nearby, as in
x ∈ ℝᵈ or "a vector x"; the number is a norm, an inner product, or declared too.

Example:
    Let $w \in \mathbb{R}^d$ and $\eta > 0$. Then \[ L = \|w\|^2 + \eta w . \]
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.english.shapes import DECLARES_NUMBERS, DECLARES_VECTORS, declared_by
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand, alone, plain_symbol, written
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.latex.spans import Span
from theory.printing.names import LETTERS
from theory.printing.plain import plain

SEVERITY = WARNING

_REALS = r"\mathbb{R}"
_MEASURES = (r"\|\|", r"\langle\rangle")
_REACH = 12  # A declaration in running text holds for so many sentences with mathematics.


class _Shape(Enum):
    NUMBER = auto()
    VECTOR = auto()
    UNKNOWN = auto()


_WORDED = ((DECLARES_VECTORS, _Shape.VECTOR), (DECLARES_NUMBERS, _Shape.NUMBER))


class _Declaration(NamedTuple):
    shape: _Shape
    span: Span
    block: Block
    sentence: int


def check(document: Document) -> Iterator[Slip]:
    scope = _Scope()
    for sentence in document.root.sentences():
        if sentence.maths:
            scope.enter(sentence)
            for math in sentence.maths:
                for formula in math.formulas():
                    if scope.has_vectors and ("+" in formula.texts or "-" in formula.texts):
                        yield from scope.slips(formula)


def _declared_shape(clause: Chain) -> _Shape:
    if clause.signs[0].text in ("<", ">"):
        # For a Latin letter, x > 0 is as often meant for each entry.
        is_greek = all(name[1:] in LETTERS for name in clause.formulas[0].names)
        return _Shape.NUMBER if clause.side(1) == "0" and is_greek else _Shape.UNKNOWN
    item = clause.formulas[1].tree.item
    if clause.signs[0].text != r"\in" or item is None or item.text != _REALS:
        return _Shape.UNKNOWN
    if item.above is None:
        return _Shape.NUMBER
    dimension = item.above.item
    is_space = dimension is not None and dimension.kind in ("NAME", "NUMBER")
    return _Shape.VECTOR if is_space and written(item.above) != "1" else _Shape.UNKNOWN


class _Scope:
    def __init__(self) -> None:
        self.declared: dict[str, _Declaration] = {}
        self.blocks: list[Block] = []
        self.sentences = 0
        self.has_vectors = False

    def enter(self, sentence: Sentence) -> None:
        self.sentences += 1
        self.blocks = list(sentence.block.outwards())
        self.blocks += [block.proves for block in self.blocks if block.proves]
        for pattern, shape in _WORDED:
            for number in declared_by(pattern, sentence.text):
                for side in list(sentence.maths[number].formulas())[:1]:
                    self.declare(side, shape, sentence)
        for clause in (clause for math in sentence.maths for clause in math.clauses):
            if clause.signs and clause.signs[0].text in (r"\in", "<", ">"):
                self.declare(clause.formulas[0], _declared_shape(clause), sentence)

    def declare(self, symbols: Formula, shape: _Shape, sentence: Sentence) -> None:
        self.has_vectors |= shape is _Shape.VECTOR
        found = _Declaration(shape, symbols.span, sentence.block, self.sentences)
        for part in symbols.tree.split(","):
            if part.item is not None and part.item.kind == "NAME":
                self.declared[written(part)] = found

    def declaration(self, item: Item) -> _Declaration | None:
        found = self.declared.get(plain_symbol(item) or written(alone(item)))
        if found is None or found.block not in self.blocks:
            return None
        is_local = found.block.kind in (Kind.STATEMENT, Kind.PROOF)
        return found if is_local or self.sentences - found.sentence <= _REACH else None

    def slips(self, formula: Formula) -> Iterator[Slip]:
        for side in _sums(formula.tree):
            shapes = [self.of_product(summand.items) for summand in side]
            if _Shape.VECTOR in shapes and _Shape.NUMBER in shapes:
                vector = side[shapes.index(_Shape.VECTOR)]
                number = side[shapes.index(_Shape.NUMBER)]
                if self.is_no_broadcast(number):
                    yield self.slip(formula, vector, number)

    def is_no_broadcast(self, number: Summand) -> bool:
        """Whoever writes x − 1 may mean it for each entry."""
        items = alone(*number.items).items()
        return any(item.is_bracket(*_MEASURES) or item.kind == "NAME" for item in items)

    def slip(self, formula: Formula, vector: Summand, number: Summand) -> Slip:
        first, second = (
            formula.part(part.items[0].position, part.items[-1].end) for part in (vector, number)
        )
        declarations = (self.declaration(item) for item in alone(*vector.items).items())
        related = [
            Related(found.span, "it is declared a vector here")
            for found in declarations
            if found and found.shape is _Shape.VECTOR
        ]
        message = f"{plain(first.text)} is a vector, and {plain(second.text)} is a number"
        return Slip(first.span, message, related[:1])

    def of_product(self, items: Sequence[Item]) -> _Shape:
        shapes = [self.of_item(item) for item in items]
        if len(items) > 1 and shapes[-1] is _Shape.VECTOR and self.is_row(items[-2]):
            shapes[-2:] = [_Shape.NUMBER]
        if _Shape.UNKNOWN in shapes or shapes.count(_Shape.VECTOR) > 1:
            return _Shape.UNKNOWN
        if _Shape.VECTOR not in shapes:
            return _Shape.NUMBER
        # What follows a vector may be its index, as in x(1).
        return _Shape.VECTOR if shapes[-1] is _Shape.VECTOR else _Shape.UNKNOWN

    def is_row(self, item: Item) -> bool:
        column = replace(item, marks=item.marks.removesuffix(TRANSPOSED))
        return column.marks != item.marks and self.of_item(column) is _Shape.VECTOR

    def of_item(self, item: Item) -> _Shape:
        if item.kind == "NUMBER" or item.text == r"\cdot" or item.is_bracket(*_MEASURES):
            return _Shape.NUMBER
        if item.kind == "NAME":
            found = self.declaration(item)
            return found.shape if found else _Shape.UNKNOWN
        if item.text == r"\frac":
            above, below = map(self.of_listing, item.parts)
            return above if below is _Shape.NUMBER else _Shape.UNKNOWN
        if item.is_bracket("()") and item.is_plain and not item.marks:
            return self.of_listing(item.parts[0])
        return _Shape.UNKNOWN

    def of_listing(self, listing: Listing) -> _Shape:
        relation = listing.relation
        if relation is None or relation.signs:
            return _Shape.UNKNOWN
        shapes = {self.of_product(summand.items) for summand in relation.sides[0]}
        return shapes.pop() if len(shapes) == 1 else _Shape.UNKNOWN


def _sums(tree: Listing) -> Iterator[Sequence[Summand]]:
    for listing in (tree, *(part for item in tree.items() for part in item.parts)):
        for relation in listing.relations:
            yield from (side for side in relation.sides if len(side) > 1)
