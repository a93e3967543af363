"""Random variables with named laws, sub-Gaussian variables, and martingale differences."""

from collections.abc import Iterable, Mapping, Sequence

from theory.drafts.families.calculus import values as integrals
from theory.drafts.families.distributions import methods, notions, phrases, reading, shapes, values
from theory.drafts.families.distributions.notions import MEAN, NAMED_LAWS
from theory.drafts.families.distributions.phrases import Statement
from theory.drafts.formulas.tree import Listing, alone, written
from theory.drafts.reading import assumptions, indices
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.averages import AVERAGES, drawn_names
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import LAW, OMEGA, OPAQUE, Unmodelled
from theory.drafts.reading.symbols import Symbols
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import Routine, signature
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.matching import bound_variable, head_of, match, plain_name
from theory.logic.proof.occurrences import OVER_OUTCOMES
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.terms import language as L
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import EQ, GE, LE, POWER, Lambda, Term, Var, substitute, subterms
from theory.logic.terms.sorts import BOOL, OUTCOME
from theory.printing.notation import Binding
from theory.printing.printer import Piece

_BOUNDED = (phrases.BERNOULLI, phrases.RADEMACHER, phrases.UNIFORM, phrases.BINOMIAL)
_WHOLE_SPACE = Var("§law of all", LAW.sort)
_TEMPLATES = {
    notions.Gaussian: r"{0} \sim \mathcal{{N}}({1}, ({2})^2)",
    notions.Uniform: r"{0} \sim \mathrm{{Unif}}[{1}, {2}]",
    notions.Exponential: r"{0} \sim \mathrm{{Exp}}({1})",
    notions.DiscreteUniform: r"{0} \sim \mathrm{{Unif}}\{{{1}, \dots, {2}\}}",
    notions.Binomial: r"{0} \sim \mathrm{{Bin}}({1}, {2})",
    notions.SubGaussian: r"{0} \text{{ is sub-Gaussian with variance proxy }} {2}",
    HasMean: r"{0} \text{{ has a mean}}",
}


class Distributions(Family):
    search = methods.SEARCH

    def __init__(self) -> None:
        self._said: list[Statement] = []
        self._drawn: Statement | None = None
        self._laws: list[Term] = []  # The formulas that named laws come with.
        self._symbolic: frozenset[Var] = frozenset()  # The variables that have such a law.
        self._ranges: dict[Term, Term] = {}  # Of each function i ↦ Xᵢ that has one.
        self._assumed = Assumed()
        self._proved: list[integrals.Proved] = []

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        statement = phrases.statement_of(assumption)
        if statement is None:
            return False
        self._said.append(statement)
        symbols.random |= statement.names
        symbols.subjects |= statement.names
        symbols.bare |= statement.names
        for parameter in statement.parameters:
            symbols.survey(parameter)
        return True

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        # X ∈ {0, 1} says as much as a named law does.
        sets = (
            relation.sides[1][0].items[0]
            for listing in listings[1:]
            for relation in listing.relations
            if [sign.text for sign in relation.signs] == [r"\in"]
            and relation.sides[0][0].items[0].name in symbols.random
        )
        self.is_used |= any(s.text == r"\{\}" and len(s.parts[0].split(",")) == 2 for s in sets)
        self.is_used |= shapes.suits_bernstein(listings) or shapes.suits_hoeffding(listings)
        averages = [item for item in listings[0].items() if item.text in AVERAGES]
        drawn = [phrases.statement_of(item.below) if item.below else None for item in averages]
        if len({written(item.below) for item in averages if item.below}) == 1 and all(drawn):
            self._drawn = drawn[0]
            self.is_used = True
        return ()

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        return [*self._drawn_law(reader), *indices.free_indices_within(formulas[0], self._ranges)]

    def conditions(self, problem: Problem) -> Iterable[Term]:
        return indices.kept_within([problem.claim, *problem.hypotheses], self._ranges)

    def _drawn_law(self, reader: Reader) -> Iterable[Term]:
        """The law that stands under every E, as in E with the subscript X ∼ N(0, 1)."""
        statement = self._drawn
        if statement is None or any(said.names & statement.names for said in self._said):
            return ()
        self._said.append(statement)
        if not reader.laws.only or not reader.unaveraged.isdisjoint(statement.names):
            return ()
        try:
            found = self._formulas(statement, reader, LAW)
        except Unmodelled:
            return ()
        for item in reader.listings[0].items():
            if item.text in AVERAGES:
                reader.unverifiable.pop(written(alone(item)), None)
        return found

    def _formulas(self, statement: Statement, reader: Reader, law: Term) -> list[Term]:
        found = reading.formulas(statement, reader, law)
        self._ranges |= reading.members(statement, reader, found)
        if any(part.operator in NAMED_LAWS for formula in found for part in subterms(formula)):
            self._laws += found
        return found

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        statement = phrases.statement_of(assumption)
        assert statement is not None
        self._assumed = assumed
        if {"iid", "independent"} & set(statement.words):
            assumptions.read_independence(statement.items, statement.words, reader, assumed)
        try:
            found = self._formulas(statement, reader, self._law(reader))
        except Unmodelled:
            return [reader.opaque_term(assumption, BOOL)]
        if statement.law == phrases.FAIR_GAME:
            # For the hunt alone, whose examples are independent.
            assumed.independent += _random_symbols(found)
        return found

    def _law(self, reader: Reader) -> Term:
        """The law of E, unless its subscript may condition on what these variables are."""
        own = {name for statement in self._said for name in statement.names}
        items = (item for listing in reader.listings for item in listing.items())
        scripted = [item for item in items if item.text in AVERAGES and item.below is not None]
        if not reader.laws.only or all(own >= drawn_names(item) > set() for item in scripted):
            return LAW
        reader.unverifiable[r"\mathbb{E}" + reader.laws.only] = None
        return _WHOLE_SPACE

    def restated(self, reader: Reader, claim: Term, hypotheses: Sequence[Term]) -> Term:
        self._symbolic = frozenset(_random_symbols(self._laws))
        self._doubt(reader, hypotheses)
        names = {name for said in self._said if said.law not in _BOUNDED for name in said.names}
        symbols = _random_symbols([claim, *hypotheses])
        unbounded = {symbol for symbol in symbols if plain_name(symbol) in names}
        if names:
            unbounded |= {symbol for symbol in symbols if symbol.name.startswith(OPAQUE)}
        for _ in hypotheses:
            unbounded |= {*_random_symbols([h for h in hypotheses if h.free & unbounded])}
        self.unbounded = frozenset(unbounded)
        return self._with_means(claim)

    def _doubt(self, reader: Reader, hypotheses: Sequence[Term]) -> None:
        """A world takes a named law for granted, so nothing else may constrain its variable."""
        names = [name for statement in self._said for name in statement.names]
        doubted = {name for name in names if names.count(name) > 1}
        bodies = [part.body for formula in hypotheses for part in Constraint.parts_of(formula)]
        equated = {
            head_of(side) for body in bodies if body.operator is EQ for side in body.operands
        }
        alike = {symbol for group in self._assumed.alike for symbol in group}
        for group in self._assumed.alike:
            if any({plain_name(symbol) for symbol in group} <= said.names for said in self._said):
                alike -= group
        doubted |= {plain_name(symbol) for symbol in self._symbolic if symbol in equated | alike}
        reader.unverifiable |= dict.fromkeys(sorted(doubted))

    def _with_means(self, term: Term, depth: int = 0) -> Term:
        if term.free.isdisjoint(self.unbounded):
            return term
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§m{depth}")
            return Lambda(variable, self._with_means(term(variable), depth + 1))
        if term.operator in (L.VARIANCE, L.COVARIANCE):
            term = unfolded_throughout(term, (L.VARIANCE, L.COVARIANCE)).claim.operands[1]
        parts = [self._with_means(operand, depth) for operand in term.operands]
        return MEAN(*parts) if term.operator is L.EXPECTATION else head_of(term)(*parts)

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        if part.operator in (MEAN, L.EXPECTATION) and not part.free.isdisjoint(self.unbounded):
            yield HasMean(*part.operands), HasMean(*part.operands)

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        if term.operator is MEAN:
            return printer.piece(L.EXPECTATION(*term.operands))
        if term.operator is notions.MartingaleDifferences:
            member = printer.text(term.operands[2](OMEGA, Var("t")))
            return Piece(rf"{member} \text{{ are martingale differences}}", Binding.RELATION)
        if term.operator not in _TEMPLATES:
            return None
        parts = map(printer.text, (term.operands[1](OMEGA), *term.operands[2:]))
        return Piece(_TEMPLATES[term.operator].format(*parts), Binding.RELATION)

    def examples(self, problem: Problem) -> Mapping[Var, Term]:
        routines: dict[Var, Routine] = dict.fromkeys(self._symbolic, values.unavailable)
        self.routines = {
            **routines,
            **integrals.ROUTINES,
            values.GAUSSIAN_TAIL: values.gaussian_tail,
        }
        if self._symbolic:
            given = (*problem.reading.hypotheses, *problem.reading.assumed.structural)
            formulas = (problem.claim, *problem.reading.hypotheses)
            hidden = self._symbolic | _defined_from(self._symbolic, given)
            self._proved = values.proved_values(formulas, given, hidden)
        return {}

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        operator, operands = condition.operator, condition.operands
        if operator is HasMean:
            # A world is finite, and the kernel has shown any other mean with a value to exist.
            return L.TRUE
        if not condition.free.isdisjoint(self._symbolic):
            if not self._comes_with_a_law(condition):
                return None
            return operands[3] > 0 if operator is notions.Gaussian else L.TRUE
        if operator is notions.SubGaussian:
            # A fair sign times the scale is one, however the word is defined.
            _, variable, mean, proxy = operands
            is_square = proxy.operator is POWER and rational(proxy.operands[1]) == 2
            scale = proxy.operands[0] if is_square else L.sqrt(proxy)
            return (scale > 0) & L.ForAll(OMEGA, L.Abs(variable(OMEGA)).eq(scale)) & mean.eq(0)
        if operator is notions.MartingaleDifferences:
            law, count, family = operands
            index = Var("i§fair")
            return L.ForAll(index, L.E(OMEGA, law, family(OMEGA, index)).eq(0), L.Range(1, count))
        return None

    def _comes_with_a_law(self, condition: Term) -> bool:
        for part in (part for formula in self._laws for part in Constraint.parts_of(formula)):
            uses = (use for use in subterms(part.body) if head_of(use) in self._symbolic)
            places = {place for use in uses for place in use.operands if isinstance(place, Var)}
            is_own = part.body.operator in (*NAMED_LAWS, GE, LE)
            if is_own and match(part.body, condition, places) is not None:
                return True
        return False

    def computable(self, part: Term) -> Term | None:
        for found in self._proved if part.operator in (MEAN, *OVER_OUTCOMES) else ():
            if (at := match(found.part, part, found.variables)) is not None:
                return substitute(found.value, at)
        return None


def _random_symbols(formulas: Iterable[Term]) -> list[Var]:
    found = {variable for formula in formulas for variable in formula.free}
    return sorted((v for v in found if OUTCOME in signature(v.sort)[:-1]), key=repr)


def _defined_from(symbols: frozenset[Var], hypotheses: Sequence[Term]) -> set[Var]:
    bodies = (part.body for formula in hypotheses for part in Constraint.parts_of(formula))
    return {
        *_random_symbols(b.operands[0] for b in bodies if b.operator is EQ and b.free & symbols)
    }


FAMILY = Distributions
