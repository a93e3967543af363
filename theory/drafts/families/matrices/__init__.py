"""Linear algebra: products, transposes, inverses, traces, the semidefinite order and norms."""

import re
from collections.abc import Iterable, Sequence

from theory.drafts.families.matrices import notions, routines
from theory.drafts.families.matrices.kinds import ORDERS, Kind, Kinds
from theory.drafts.families.matrices.methods import SEARCH
from theory.drafts.families.matrices.reading import Reading
from theory.drafts.formulas.tree import Item, Listing, expression
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.sentences import sentence_of
from theory.drafts.reading.shapes import Unmodelled
from theory.drafts.reading.symbols import Symbols
from theory.drafts.reading.unfolding import unfolded
from theory.logic.proof import logic
from theory.logic.terms.core import Term
from theory.logic.terms.language import FORALL
from theory.logic.terms.matrices import MATRIX, determinant, inverse
from theory.printing.notation import Binding
from theory.printing.printer import Piece

_WORDS = re.compile(
    r"(?:(?P<semidefinite>positive semi ?definite|psd)|(?P<definite>positive definite)"
    r"|(?P<symmetric>symmetric)|(?P<invertible>invertible|non ?singular)"
    r"|(?P<orthogonal>orthogonal matri(?:x|ces))|(?P<matrix>matri(?:x|ces)|square)|real)(?: |$)"
)
_MOST_ROWS = 2  # In a counterexample, unless the step gives the number.


def _said(assumption: Listing) -> tuple[list[Listing], list[str]]:
    """The subjects, and the properties of matrices that the words give them."""
    sentence = sentence_of(assumption)
    if sentence is None or _WORDS.sub("", sentence.words):
        return [], []
    said = [found.lastgroup for found in _WORDS.finditer(sentence.words) if found.lastgroup]
    subjects = [expression(subject.relations[0].sides[0]) for subject in sentence.subjects]
    signs = [[s.text for s in subject.relations[0].signs] for subject in sentence.subjects]
    return (subjects, said) if said and all(one in ([], [r"\in"]) for one in signs) else ([], [])


class LinearAlgebra(Family):
    search = SEARCH
    routines = routines.ROUTINES

    def __init__(self) -> None:
        self._kinds = Kinds()
        self._readings: list[Reading] = []

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        subjects, _ = _said(assumption)
        for subject in subjects:
            if subject.item is not None and subject.item.kind == "NAME":
                self._kinds.note(subject.item, symbols)
                symbols.subjects.add(subject.item.name)
        return bool(subjects)

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        guessed = self._kinds.survey(listings, symbols)
        self.is_used |= bool(symbols.matrices or self._kinds.has_outer_products)
        return guessed

    def _read_by(self, reader: Reader) -> Reading:
        if not self._readings:
            self._readings.append(Reading(self._kinds, reader))
        return self._readings[0]

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        subjects, said = _said(assumption)
        return [f for subject in subjects for f in self._read_by(reader).properties(subject, said)]

    def relation(self, reader: Reader, left: Listing, sign: Item, right: Listing) -> Term | None:
        if not self.is_used or sign.text not in (*ORDERS, "=", ":=", "=:"):
            return None
        reading = self._read_by(reader)
        is_claimed = any(sign is own for r in reader.listings[0].relations for own in r.signs)
        if sign.text in ORDERS:
            return reading.ordering(left, sign, right, is_claimed)
        if {self._kinds.of(side, reader.symbols) for side in (left, right)} == {Kind.NUMBER}:
            return None
        try:
            return reading.equation(left, right, is_claimed)
        except Unmodelled:
            return reader.opaque_term(left).eq(reader.opaque_term(right))

    def factor(self, product: Product) -> Term | None:
        if not self.is_used:
            return None
        reading = self._read_by(product.reader)
        found = reading.factor(product)
        return reading.chain(product) if found is None else found

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        if part.operator is inverse:
            invertible = determinant(*part.operands[:2]).ne(0)
            yield invertible, invertible
        elif part.operator in (notions.largest_eigenvalue, notions.least_eigenvalue):
            symmetric = notions.symmetric(*part.operands)
            yield symmetric, symmetric

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        spellings = self._readings[0].spellings if self._readings else {}
        if term in spellings:
            return spellings[term]
        if term.operator is determinant and term.operands[1] in spellings:
            return Piece(rf"\det({spellings[term.operands[1]].text})")
        for matrix, (text, *_) in spellings.items() if term.operator is FORALL else ():
            if any(
                matrix.sort == MATRIX and term == notions.symmetric(n, matrix)
                for n in self._readings[0].counts
            ):
                return Piece(rf"{text} \text{{ symmetric}}", Binding.RELATION)
        return None

    def conditions(self, problem: Problem) -> Iterable[Term]:
        for reading in self._readings:
            yield from (count <= _MOST_ROWS for count in reading.counts if count.free)
            yield from (unfolded(c, problem.reading.assumed.definitions) for c in reading.customary)

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        is_equation = condition.operator is notions.Zero
        return logic.unfolding(condition).claim.operands[1] if is_equation else None

    def computable(self, part: Term) -> Term | None:
        return routines.computable(part)


FAMILY = LinearAlgebra
