"""Calculus: derivatives, integrals, series, and sums that integrals bound."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from theory.drafts.families.calculus import integrals, laws, methods, notation, values
from theory.drafts.formulas.tree import Listing
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.family import Family
from theory.drafts.reading.sentences import sentence_of
from theory.drafts.reading.shapes import Unmodelled
from theory.logic.proof import logic
from theory.logic.proof.matching import bound_variable, head_of, match, plain_name
from theory.logic.proof.occurrences import closed_over, occurrences
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.terms import language as L
from theory.logic.terms.analysis import (
    DERIVATIVE,
    EXISTENCE,
    INTEGRAL,
    SERIES,
    Above,
    Below,
    Between,
    Differentiable,
    From,
    Summable,
)
from theory.logic.terms.core import POWER, Lambda, Term, Var, substitute
from theory.logic.terms.sorts import BOOL, REAL, function
from theory.printing.notation import Binding
from theory.printing.printer import Piece

if TYPE_CHECKING:
    from theory.drafts.reading.assumptions import Assumed
    from theory.drafts.reading.expressions import Product
    from theory.drafts.reading.printing import StepPrinter
    from theory.drafts.reading.problem import Problem
    from theory.drafts.reading.reader import Reader
    from theory.drafts.reading.symbols import Symbols
    from theory.drafts.refuting.hunt import Hunt
    from theory.drafts.refuting.worlds import Trial

_CURVE = function(REAL, REAL)
_PRINTERS = {
    INTEGRAL: notation.printed_integral,
    SERIES: notation.printed_series,
    DERIVATIVE: notation.printed_derivative,
}


class Calculus(Family):
    search = methods.SEARCH
    routines = values.ROUTINES

    def __init__(self) -> None:
        self._examples: dict[Var, Term] = {}
        self._proved: list[values.Proved] = []
        self._free: list[Var] = []  # Functions of a number, of which nothing is assumed.
        self._checked: tuple[Term, ...] = ()  # The assumptions that a world checks directly.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        sentence = sentence_of(assumption)
        if sentence is None or sentence.words not in ("converges", "converge"):
            return False
        symbols.survey(assumption)
        return True

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        for subject in assumption.relations:
            total = reader.number(assumption.of([subject]))
            if total.operator not in EXISTENCE:
                raise Unread(
                    "only an integral or a series can be said to converge", assumption.position
                )
            yield laws.existence(total)

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        texts = {item.text for item in listings[0].items()}
        self.is_used |= {r"\sum", r"\binom"} <= texts
        return ()

    def factor(self, product: Product) -> Term | None:
        item = product.items[0]
        if product.reader.scope.in_vector:
            return None
        try:
            if item.text == r"\int":
                return notation.integral(product)
            if item.text == r"\sum" and (start := notation.series_start(item)):
                return notation.series(product, *start)
            if item.kind == "fraction" and (found := notation.leibniz(item)):
                return notation.derivative(product, *found)
            return notation.primed(product) if item.kind == "NAME" and item.marks else None
        except Unmodelled:
            return None

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        parts = [part for formula in formulas for part, _ in occurrences(formula)]
        smooth = {v for part in parts if part.operator in (INTEGRAL, DERIVATIVE) for v in part.free}
        stated = [f for f in formulas[1:] if f.operator not in methods.OF_EXISTENCE]
        constrained = {variable for formula in stated for variable in formula.free}
        self._free = [v for v in smooth - constrained if v.sort == _CURVE and not v.subscripts]
        # Values at the points in use need not extend to a function that meets the assumptions.
        known = filter(_takes_numbers, smooth & constrained)
        reader.unverifiable |= dict.fromkeys(sorted(map(plain_name, known)))
        return ()

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        conditions = []
        if part.operator is DERIVATIVE:
            conditions = [Differentiable(*part.operands)]
        elif part.operator is SERIES:
            conditions = [L.integer(part.operands[0](Var("i")).operands[0]), laws.existence(part)]
        elif part.operator is INTEGRAL:
            low, high = integrals.ends(part.operands[0])
            conditions = [] if low is None or high is None else [low <= high]
            conditions.append(laws.existence(part))
        return [(condition, _simpler(condition)) for condition in conditions]

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        if term.operator in methods.OF_EXISTENCE and len(term.operands) == 2:
            whole = printer.text(methods.OF_EXISTENCE[term.operator](*term.operands))
            word = "exists" if term.operator is Differentiable else "converges"
            return Piece(rf"{whole} \text{{ {word}}}", Binding.RELATION)
        if term.operator in _PRINTERS and len(term.operands) == 2:
            return _PRINTERS[term.operator](printer, *term.operands)
        if term.operator in (Between, Above, Below, From) and term.sort == BOOL:
            return printer.piece(logic.unfolding(term).claim.operands[1])
        return None

    def examples(self, problem: Problem) -> Mapping[Var, Term]:
        formulas = [problem.claim, *problem.reading.hypotheses]
        self._examples = {symbol: values.quadratic(symbol) for symbol in self._free}
        self._examples |= {symbol: values.steady(symbol) for symbol in _summed(formulas)}
        self._proved = []
        hypotheses = [substitute(h, self._examples) for h in problem.hypotheses]
        self._checked = tuple(h for h in hypotheses if not values.is_over_numbers(h))
        explicit = [substitute(formula, self._examples) for formula in formulas]
        for found in values.proved_values(explicit, self._checked):
            # By the time that it is looked up, its inner parts have been made computable.
            inside = map(self._throughout, found.part.operands)
            self._proved.append(found._replace(part=head_of(found.part)(*inside)))
        return self._examples

    def _throughout(self, term: Term, depth: int = 0) -> Term:
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§v{depth}")
            return Lambda(variable, self._throughout(term(variable), depth + 1))
        term = head_of(term)(*(self._throughout(operand, depth) for operand in term.operands))
        found = self.computable(term)
        return term if found is None else found

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        explicit = substitute(condition, self._examples)
        endless = [given.operands[-1] for given in givens if values.is_over_numbers(given)]
        if any(variable.free & explicit.free for variable in endless):
            whole = substitute(closed_over(givens, condition), self._examples)
            return L.TRUE if values.follows(whole, self._checked) else None
        if condition.operator in methods.OF_EXISTENCE:
            # Whatever gives a part a value here also shows that it exists.
            return 0 * methods.OF_EXISTENCE[condition.operator](*explicit.operands) < 1
        return explicit if endless else None

    def computable(self, part: Term) -> Term | None:
        if part.operator not in _PRINTERS or part.sort != REAL:
            return None
        for found in self._proved:
            if (at := match(found.part, part, found.variables)) is not None:
                return substitute(found.value, at)
        return values.computed(part)

    def shown(self, hunt: Hunt, trial: Trial) -> Mapping[str, str]:
        found = {}
        for symbol in sorted(self._free, key=repr):
            numbers = (hunt.evaluate(trial, c) for c in values.coefficients(symbol))
            terms = [
                f"{n}{power}" for n, power in zip(numbers, ("", " x", " x^2"), strict=True) if n
            ]
            found[f"{plain_name(symbol)}(x)"] = " + ".join(terms).replace("+ -", "- ") or "0"
        for symbol in self._examples.keys() - self._free:
            found[plain_name(symbol) + "_i"] = f"{plain_name(symbol)} for every i"
        return found


def _summed(formulas: Sequence[Term]) -> list[Var]:
    """The sequences whose first index runs through a series."""
    found = []
    for part, givens in (found for formula in formulas for found in occurrences(formula)):
        indices = {given.operands[-1] for given in givens if given.operator is From}
        if isinstance(head := head_of(part), Var) and head.subscripts and part.operands:
            found += [head] if part.operands[0].free & indices and head not in givens else []
    return found


def _simpler(condition: Term) -> Term:
    """|r| < 1 for the convergence of a series in rⁱ. A step is proved anew under a suggestion."""
    if condition.operator is not Summable:
        return condition
    index = Var("i§series")
    parts = arithmetic_parts(condition.operands[1](index))
    bases = {p.operands[0] for p in parts if p.operator is POWER and index in p.operands[1].free}
    is_explicit = not any(variable.sort.is_function for variable in condition.free)
    if is_explicit and len(bases) == 1 and (base := bases.pop()).free and index not in base.free:
        return L.Abs(base) < 1
    return condition


def _takes_numbers(variable: Var) -> bool:
    sort = variable.sort
    for _ in range(variable.subscripts):
        sort = sort.parts[1]
    return sort.is_function and sort.parts[0] == REAL


FAMILY = Calculus
