"""Convex analysis: convex, smooth and Lipschitz functions, minimisers, projections, dual norms."""

from collections.abc import Iterable, Mapping, Sequence

from theory.drafts.families.convex import notions, showing
from theory.drafts.families.convex.examples import Examples
from theory.drafts.families.convex.kinds import Kinds
from theory.drafts.families.convex.methods import SEARCH
from theory.drafts.families.convex.phrases import GRADIENT, Statement, statements
from theory.drafts.families.convex.reading import DUAL_NORM, NORM, Reading
from theory.drafts.formulas.tree import Item, Listing, plain_symbol
from theory.drafts.reading import properties
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import COORDINATE
from theory.drafts.reading.symbols import Symbols
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.proof.matching import head_of
from theory.logic.terms.core import Term, Var
from theory.logic.terms.sorts import OUTCOME, REAL, function
from theory.printing.printer import Piece, Printer


class ConvexAnalysis(Family):
    search = SEARCH
    _reading: Reading
    _examples: Examples

    def __init__(self) -> None:
        self._said: list[Statement] = []
        self._kinds = Kinds()
        self._reader: Reader | None = None

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        found = statements(assumption)
        self._said += found
        for statement in found:
            is_point = statement.said.keys() & {"minimiser", "maximiser", "subgradient"}
            symbols.subjects.add(statement.item.name)
            for name, part in statement.said.items():
                is_a_name = (
                    name in ("subgradient", "minimiser", "maximiser")
                    and "over" not in statement.said
                )
                if part is not None and not is_a_name:
                    symbols.survey(part)
            if is_point:
                symbols.survey(statement.subject)
        return bool(found)

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        guessed = self._kinds.survey(self._said, listings, symbols)
        self.is_used = self._kinds.is_in_use(self._said)
        return guessed

    def _read_by(self, reader: Reader) -> Reading:
        if self._reader is not reader:
            self._reader = reader
            self._reading = Reading(self._kinds, reader)
        return self._reading

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        reading = self._read_by(reader)
        found = [formula for one in statements(assumption) for formula in reading.formulas(one)]
        for formula in list(found):
            if formula.operator is notions.Lipschitz and formula.operands[0] == notions.LINE:
                _, domain, value, constant, _ = formula.operands
                if domain == notions.EVERYWHERE and len(value(notions.u).operands) == 1:
                    found.append(
                        properties.lipschitz(head_of(value(notions.u)), constant, assumed.universal)
                    )
        return found

    def relation(self, reader: Reader, left: Listing, sign: Item, right: Listing) -> Term | None:
        name = plain_symbol(right.item)
        if sign.text != r"\in" or name is None or not self._kinds.holds_vectors(name):
            return None
        reading = self._read_by(reader)
        reader.passes_vectors = True
        return reading.named_set(name)(reading.vector(left))

    def factor(self, product: Product) -> Term | None:
        return self._read_by(product.reader).factor(product) if self.is_used else None

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        reading = self._read_by(reader)
        reader.passes_vectors = True
        reader.unverifiable |= dict.fromkeys(sorted(reading.doubts(formulas)))
        return reading.implied

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        head = head_of(term)
        if head in (NORM, DUAL_NORM) and term.operands:
            bars = printer.fence(r"\lVert ", printer.text(term.operands[0]), r"\rVert")
            return Piece(bars + ("_*" if head == DUAL_NORM else ""))
        is_vector = head in self._reading.projections or (
            isinstance(head, Var) and head.name.startswith(GRADIENT)
        )
        if not isinstance(head, Var) or not is_vector or term.operands[-1:] != (COORDINATE,):
            return None
        given = [operand for operand in term.operands[:-1] if operand.sort != OUTCOME]
        name = Var(head.name, function(*(o.sort for o in given), REAL), head.subscripts)
        return Printer.piece(printer, name(*given))

    @property
    def modelled(self) -> Iterable[str]:
        return [symbol.name for symbol in Examples(self._reading, []).values]

    def examples(self, problem: Problem) -> Mapping[Var, Term]:
        self._examples = Examples(self._reading, problem.hypotheses)
        return self._examples.values

    def conditions(self, problem: Problem) -> Iterable[Term]:
        return self._examples.conditions

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        return self._examples.sufficient(condition, givens)

    def shown(self, hunt: Hunt, trial: Trial) -> Mapping[str, str]:
        return dict(showing.written_out(self._examples, hunt, trial))


FAMILY = ConvexAnalysis
