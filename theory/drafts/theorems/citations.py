"""One of our results in the vocabulary of a step: its letters, and a symbol for each notion."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from theory.bounds.paper.complexity import COMPLEXITIES
from theory.bounds.results.catalogue import RANGES
from theory.bounds.results.result import Result
from theory.drafts.theorems.forms import is_symbol
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import fold
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms.core import MULTIPLY, Lambda, Term, Var, resort, resort_variable, substitute
from theory.logic.terms.language import EXPECTATION, PROBABILITY, SUM
from theory.logic.terms.sorts import REAL, Sort
from theory.printing.names import spell


class Citation:
    """A notion is a number that the result defines, such as a complexity or a risk.

    A step has an unknown symbol for it. The other letters of the result are the step's own.
    """

    def __init__(self, result: Result, numeric: frozenset[Sort] = frozenset()) -> None:
        """The sorts in `numeric` are taken to be numbers, as a step takes every point to be."""
        self.result = result
        shown = result._shown  # noqa: SLF001
        self.statement = shown.source
        self.printer = shown.printer(inline=True)
        self._values = shown.values
        self._sorts = dict.fromkeys(numeric, REAL)
        self._folded = fold(self.statement.inequality, self.statement.abbreviations)
        self._notions = list(dict.fromkeys(self._notions_in(self._folded)))
        self.holes = [Var(f"{at}§notion") for at in range(len(self._notions))]

    def _notions_in(self, term: Term) -> Iterator[Term]:
        abbreviations = self.statement.abbreviations
        is_notion = (
            term.operator in (*COMPLEXITIES, EXPECTATION, PROBABILITY)
            or self._is_sample_mean(term)
            or head_of(term) in [abbreviation.symbol for abbreviation in abbreviations]
            or term in [fold(part, abbreviations) for part in self.statement.parts.values()]
        )
        if is_notion and term.sort == REAL and not term.loose:
            yield term
        else:
            for part in _inner(term):
                yield from self._notions_in(part)

    def _is_sample_mean(self, term: Term) -> bool:
        confidence = self.statement.confidence
        is_mean = term.operator is MULTIPLY and term.operands[1].operator is SUM
        return is_mean and confidence is not None and confidence.sample in term.free

    def _spelled(self, variable: Var) -> Var:
        names = self.printer.names
        name = names.get(variable.name) or spell(variable.name, bool(variable.subscripts), names)
        return Var(name, variable.sort, variable.subscripts)

    def own(self, term: Term) -> Term:
        """A term of the statement, with its values put in and its letters as they are printed."""
        term = resort(substitute(term, self._values), self._sorts)
        letters = term.free - set(self.holes)
        return substitute(term, {letter: self._spelled(letter) for letter in letters})

    @cached_property
    def theorem(self) -> Theorem:
        """The kernel's instance of the result at `own`."""
        theorem = rules.instantiate(self.statement.theorem, self._values)
        theorem = rules.instantiate_sorts(theorem, self._sorts)
        letters = theorem.claim.free.union(*(formula.free for formula in theorem.hypotheses))
        spelled = {letter: self._spelled(letter) for letter in letters}
        return rules.cite(self.statement.title, rules.instantiate(theorem, spelled))

    @cached_property
    def pattern(self) -> Term:
        """The inequality, with a hole for each notion."""
        pattern = self._folded
        for notion, hole in zip(self._notions, self.holes, strict=True):
            pattern = logic.with_hole(pattern, notion)(hole)
        return self.own(pattern)

    @cached_property
    def letters(self) -> list[Var]:
        return sorted(self.pattern.free - set(self.holes), key=repr)

    @property
    def sorts(self) -> frozenset[Sort]:
        """The sorts of the points that its letters speak of, such as the examples in a sum."""
        return frozenset().union(*(letter.sort.variables() for letter in self.letters))

    @cached_property
    def meanings(self) -> list[Term]:
        """What each notion stands for."""
        values = {a.symbol: a.value for a in self.statement.abbreviations}
        return [self.own(substitute(notion, values)) for notion in self._notions]

    @property
    def abbreviated(self) -> Mapping[Var, Term]:
        """What those of its letters stand for that the result defines, such as the labels yᵢ."""
        symbols = {
            self._spelled(resort_variable(a.symbol, self._sorts)): self.own(a.value)
            for a in self.statement.abbreviations
        }
        return {letter: symbols[letter] for letter in self.letters if letter in symbols}

    @cached_property
    def hypotheses(self) -> list[Term]:
        return [self.own(hypothesis) for hypothesis in self.statement.hypotheses]

    @cached_property
    def conditions(self) -> list[Term]:
        """The hypotheses and ranges that speak only of the numbers in the inequality."""
        numbers = {letter for letter in self.letters if letter.sort == REAL}
        formulas = dict.fromkeys([*self.hypotheses, *map(self.own, RANGES)])
        return [formula for formula in formulas if formula.free and formula.free <= numbers]

    @property
    def names(self) -> list[str]:
        """Each notion as the result prints it."""
        return [self.printer(self.own(notion)) for notion in self._notions]

    def subjects(self, claim: Term, known: Collection[Term] = ()) -> list[Term | None]:
        """The claim's symbol for each notion: by its name, and else by the order of appearance.

        Of too many symbols, those are chosen that take arguments or are `known` to be notions.
        """
        symbols = dict.fromkeys(symbols_in(oriented(claim)))
        spare = [symbol for symbol in symbols if head_of(symbol) not in self.letters]
        found: list[Term | None] = []
        for name in self.names:
            namesakes = (s for s in spare if name_of(s) == name.partition("(")[0])
            found.append(next((s for s in namesakes if s not in found), None))
        spare = [symbol for symbol in spare if symbol not in found]
        if len(spare) > found.count(None):
            spare = [symbol for symbol in spare if symbol.operands or symbol in known]
        if len(spare) != found.count(None):
            return found
        return [spare.pop(0) if subject is None else subject for subject in found]

    def about(self, subjects: Sequence[Term]) -> Term:
        """The inequality, with these for its notions."""
        return substitute(self.pattern, dict(zip(self.holes, subjects, strict=True)))


def _inner(term: Term) -> Sequence[Term]:
    return [term.body] if isinstance(term, Lambda) else term.operands


def name_of(symbol: Term) -> str:
    head = head_of(symbol)
    return plain_name(head) if isinstance(head, Var) else ""


def symbols_in(term: Term) -> Iterator[Term]:
    """The outermost unknown numbers, such as x and R(h), that depend on no bound variable."""
    if is_symbol(term) and term.sort == REAL and not term.loose:
        yield term
    else:
        for part in _inner(term):
            yield from symbols_in(part)
