"""A statement and its proof as a reader meets them, with the user's values and names."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from theory.bounds.paper import complexity, setting
from theory.bounds.results.naming import (
    NOTATION,
    Naming,
    by_symbol,
    open_subterms,
    printed_variables,
    require_among,
)
from theory.bounds.results.narration import narrated
from theory.bounds.results.possible import implied_ranges
from theory.bounds.results.values import exact, settled, tidied, with_values
from theory.bounds.structures.corollary import Corollary, restated
from theory.bounds.structures.simplifying import TIDYING, simplification
from theory.errors import InputError
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation, Gloss, fold, own_variable
from theory.logic.proof.context import Context
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Definition, Entry, Remark, terms_of
from theory.logic.terms.core import EQ, MULTIPLY, Const, Lambda, Number, Term, Var, subterms
from theory.logic.terms.language import FORALL
from theory.logic.terms.sorts import BOOL, REAL
from theory.printing.outline import Outline, is_step
from theory.printing.page import ROOMS, widest_root
from theory.printing.printer import Printer


class Presentation:
    def __init__(
        self,
        statement: Statement,
        values: Mapping[str, object] | None = None,
        names: Mapping[str, str] | None = None,
    ) -> None:
        self.source = statement
        self.statement = statement if isinstance(statement, Corollary) else restated(statement)
        self.values: dict[Var, Term] = {}
        stated = [self.shown(term) for term in (*statement.hypotheses, statement.claim)]
        numbers = {v.name: v for term in stated for v in term.free if v.sort == REAL}
        given = by_symbol(values, "set")
        for name in given:
            require_among(numbers, name, "set")
        chosen = {numbers[name]: Number(exact(name, value)) for name, value in given.items()}
        settled(implied_ranges(statement), chosen)
        # A symbol that is defined, such as r̂, cannot be fixed. The claim is then about the samples
        # on which it has its value, and the value goes into the conclusion alone.
        defined = {abbreviation.symbol for abbreviation in statement.abbreviations}
        self.observed: dict[Var, Term] = {v: x for v, x in chosen.items() if v in defined}
        self.values = {v: x for v, x in chosen.items() if v not in defined}
        self.met = settled(statement.hypotheses, self.values)
        self.naming = Naming(names)

    def shown(self, term: Term, abbreviations: Sequence[Abbreviation] = ()) -> Term:
        return tidied(
            with_values(fold(term, [*self.statement.abbreviations, *abbreviations]), self.values)
        )

    def concluded(self, term: Term, abbreviations: Sequence[Abbreviation] = ()) -> Term:
        """A part of the conclusion, which also takes the values of defined symbols."""
        return tidied(with_values(self.shown(term, abbreviations), self.observed))

    def printer(self, inline: bool = False, room: float = ROOMS[1]) -> Printer:
        drawn = [self.statement.confidence.law] if self.statement.confidence else []
        laws = [
            part
            for part in self.statement.setting
            if isinstance(part, Term) and part.sort.name == "law"
        ]
        # A law that the sample has nothing to do with, such as a prior, is always named.
        laws = [law for law in laws if all(law in subterms(whole) for whole in drawn)]
        understood = [self.shown(law) for law in (*drawn, *laws)]
        return Printer(
            self.naming.notation,
            self.naming.names,
            understood,
            inline,
            widest_root(room),
            typeset=True,
        )

    @cached_property
    def outline(self) -> Outline:
        statement = self.statement
        confidence, for_all = statement.confidence, statement.for_all
        short = statement.shorthands
        hypotheses = [
            self.shown(h, short)
            for h in statement.hypotheses
            if h not in (*self.met, *statement.told)
        ]
        claims = [statement.inequality, *statement.also]
        observed = [symbol.eq(value) for symbol, value in self.observed.items()]
        provided = [] if statement.provided is None else [self.concluded(statement.provided)]
        named = [
            part.operands[0]
            for part in statement.setting
            if isinstance(part, Term) and part.operator is EQ
        ]
        conclusions = [self.concluded(claim, short) for claim in claims]
        solution = None
        if statement.solution is not None:
            solution = self.concluded(statement.solution)
        stated = [*hypotheses, *(self.shown(claim, short) for claim in claims)]
        if statement.solution is not None:
            stated.append(self.shown(statement.solution))
        definitions = self._definitions(stated)
        return Outline(
            title=statement.title,
            setting=self.gloss(statement.setting),
            values=[v.eq(x) for v, x in self.values.items() if v not in named],
            hypotheses=hypotheses,
            confidence=None
            if confidence is None
            else (confidence.sample, self.shown(confidence.level)),
            provided=observed + [condition for condition in provided if condition.free],
            for_all=None if for_all is None else for_all[1](for_all[0]),
            conclusions=conclusions,
            glosses=[
                *self.averaged_over([*conclusions, *terms_of(definitions)]),
                *(a.gloss for a in statement.abbreviations if a.gloss),
            ],
            definitions=definitions,
            assumed=self.gloss(statement.assumed),
            solution=solution,
            rounded=None if solution is None else _rounded(solution),
        )

    def averaged_over(self, terms: Sequence[Term]) -> Iterator[Gloss]:
        """The laws that the subscripts of E and P leave out."""
        variables = printed_variables(terms)
        drawn = self.statement.confidence
        if (ghost := variables.get(setting.ghost.name)) is not None and drawn is not None:
            yield (ghost, " is an independent copy of ", drawn.sample)
        if (signs := variables.get(complexity.sigma.name)) is not None:
            yield (signs, " is a sequence of independent uniform signs")

    def _definitions(self, terms: Sequence[Term]) -> list[Definition]:
        """Of the abbreviations and notions that the terms use, and of those that these use."""
        short = self.statement.shorthands
        waiting = [a for a in (*self.statement.abbreviations, *short) if a.gloss is None]
        seen = set[Const]()
        definitions: list[Definition] = []
        while terms:
            symbols = {variable for term in terms for variable in term.free}
            more = [
                *(self.definition(a, short) for a in waiting if a.symbol in symbols),
                *self.recalled(terms, seen, short),
            ]
            # The classes of a cover come last.
            more.sort(key=lambda definition: definition.meaning.sort.is_function)
            waiting = [a for a in waiting if a.symbol not in symbols]
            definitions = definitions + more
            terms = [definition.meaning for definition in more]
        return definitions

    def gloss(self, parts: Sequence[str | Term]) -> Gloss:
        return [
            part if isinstance(part, str) else _said(with_values(part, self.values))
            for part in parts
        ]

    def definition(self, abbreviation: Abbreviation, earlier: Sequence[Abbreviation]) -> Definition:
        others = [
            a for a in (*self.statement.abbreviations, *earlier) if a.symbol != abbreviation.symbol
        ]
        meaning = tidied(with_values(fold(abbreviation.meaning, others), self.values))
        parameters = abbreviation.parameters
        if meaning.sort == BOOL and parameters and parameters[-1].sort == REAL:
            return Definition(
                abbreviation.symbol(*parameters[:-1]), Lambda(parameters[-1], meaning)
            )
        return Definition(abbreviation.symbol(*parameters), meaning)

    def recalled(
        self, terms: Sequence[Term], seen: set[Const], named: Sequence[Abbreviation]
    ) -> Iterator[Definition]:
        """The definition of each of the paper's notions that the terms use, at its first use."""
        parts = [part for term in terms for part in open_subterms(term)]
        for part in parts:
            constant = part.operator
            if constant in NOTATION and NOTATION[constant].explained and constant not in seen:
                if constant.definition is not None and len(part.operands) == 1:
                    part = constant(own_variable(constant.definition))
                if part.operands and not part.sort.is_function:
                    seen.add(constant)
                    uses = [
                        use for use in parts if use.operator is constant and use.sort == part.sort
                    ]
                    part = (
                        part
                        if part not in uses
                        else min(uses, key=lambda use: len(list(subterms(use))))
                    )
                    meaning = self.shown(self._meaning(part), named)
                    yield Definition(part, meaning)
                    yield from self.recalled([meaning], seen, named)

    def _meaning(self, notion: Term) -> Term:
        """Its definition, with sizes and fractions of counts worked out by the kernel."""
        counts = [
            with_values(h, self.values)
            for h in self.statement.hypotheses
            if h.operator is not FORALL
        ]
        context = Context(self.statement.library).assuming(*counts)
        meaning = logic.unfolding(notion).claim.operands[1]
        if meaning.operator is MULTIPLY and rational(meaning.operands[0]) is None:
            factor, rest = meaning.operands
            meaning = simplification(context, factor, TIDYING).claim.operands[1] * rest
        return meaning

    @cached_property
    def proof(self) -> list[Entry]:
        """The transcript in the reader's notation, without the parts that would show nothing."""
        if self.values and any(map(is_step, self.source.proof.transcript)):
            # A later step uses an earlier one at other values, such as δ/2 for δ.
            symbols = [word for symbol in self.values for word in (", ", symbol)][1:]
            general = Remark(("We prove this for all values of ", *symbols, "."))
            return [general, *narrated(Presentation(self.source))]
        return narrated(self)

    def check_names(self, with_proof: bool) -> None:
        self.naming.check(list(self.outline.terms()), terms_of(self.proof) if with_proof else ())


def _said(term: Term) -> Term:
    """An equation whose name has been given a value says what its other side comes to."""
    is_given = term.operator is EQ and isinstance(term.operands[0], Number)
    return term.operands[1].eq(term.operands[0]) if is_given else term


def _rounded(solution: Term) -> Term | None:
    if not solution.operands[0].free:
        raise InputError("cannot both set a symbol and solve for it")
    if solution.operands[1].free:
        return None
    # This needs SymPy, which printing does not.
    from theory.bounds.structures.rounding import rounded_up

    return rounded_up(solution)
