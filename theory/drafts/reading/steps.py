"""A display with its assumptions, as steps that each have one reading or a few."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from theory.drafts.conventions import COUNTS, DIMENSIONS, is_capital, is_decorated, is_estimate
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Listing, chain_of
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import assumptions, events, indices
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.family import Family, all_families
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.randomness import Dependence, evident_signs, ways_to_be_constant
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import DIMENSION, OMEGA
from theory.drafts.reading.symbols import Choices, Symbols
from theory.drafts.reading.unfolding import unfolded
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.matching import bound_variable, plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms.core import IMPLIES, POWER, Term, Var
from theory.logic.terms.language import FORALL, ForAll
from theory.logic.terms.sorts import REAL
from theory.logic.terms.unstated import UNSTATED

MOST_AMBIGUITIES = 3
HIGHEST_DEGREE = 1000


class Usage(NamedTuple):
    """What the rest of a document shows about the symbols of a step."""

    beside: Sequence[Formula] = ()  # The other sides of its chain.
    numbers: Sequence[str] = ()
    functions: Sequence[str] = ()
    declares_all: bool = True  # Whether a symbol that is not declared random is constant.


@dataclass(frozen=True, kw_only=True)
class Reading:
    claim: Term
    as_written: Term  # With defined symbols left as they are.
    hypotheses: Sequence[Term]
    assumed: Assumed
    opaque: Sequence[str]
    unverifiable: Sequence[str] = ()  # Read more generally than meant, so a failure may be none.
    random: frozenset[str] = frozenset()
    is_declared: bool = False  # Whether the step says which symbols are random.
    constants: Sequence[str] = ()  # Symbols under E that it takes to be constant, unasked.
    scripts: str = ""  # Those that every E and P has.
    families: Sequence[Family] = ()  # Those whose notation or assumptions it uses.

    @property
    def printer(self) -> StepPrinter:
        return StepPrinter(self.scripts, self.families)

    @property
    def latex(self) -> str:
        return self.printer(self.as_written)

    @property
    def unsaid(self) -> list[str]:
        return [text for family in self.families for text in family.unsaid(self)]

    def doubting(self, unverifiable: Sequence[str]) -> "Reading":
        return replace(self, unverifiable=[*self.unverifiable, *unverifiable])


class Display:
    """Raises `Unread` if the text or an assumption cannot be read."""

    def __init__(
        self, claim: Formula, assume: Sequence[Formula] = (), usage: Usage | None = None
    ) -> None:
        self._listing = claim.read()
        self._chain = chain_of(self._listing)
        self._symbols = Symbols(families=all_families())
        self._assumptions: list[tuple[int, Listing]] = []
        for which, source in enumerate(assume):
            with _in_assumption(which):
                parts = [] if source.text == "nothing" else source.read().split(";")
                self._assumptions += [(which, part) for part in parts if part.entries]
        self._owners: list[int | None] = []  # Which family, if any, reads each assumption.
        for which, listing in self._assumptions:
            with _in_assumption(which):
                self._owners.append(assumptions.owner(listing, self._symbols))
                if self._owners[-1] is None:
                    assumptions.declare(listing, self._symbols)
        self._symbols.defined = {
            subject.name
            for _, part in self._assumptions
            if (subject := assumptions.subject_of(part))
        }
        self._symbols.survey(self._listing)
        self._declares_all = usage is None or usage.declares_all
        if usage is not None:
            self._symbols.numbers = set(usage.numbers)
            self._symbols.functions |= set(usage.functions) - self._symbols.bare
            for side in usage.beside:
                with suppress(Unread):
                    self._symbols.survey(side.read())

    @property
    def signs(self) -> list[tuple[str, int]]:
        """Each step's relation sign, and its position."""
        return [(sign.text, sign.position) for sign in self._chain.signs]

    def readings(self, step: int) -> list[list[Reading]]:
        """The plausible readings: each with all that may be random so, and then with constants."""
        probe = Choices()
        found = [self._with_constants(step, probe)]
        if len(probe.asked) > MOST_AMBIGUITIES:
            raise Unread(f"too much is unclear: {'; '.join(probe.asked)}", self.signs[step][1])
        for size in range(1, len(probe.asked) + 1):
            for changed in combinations(list(probe.asked), size):
                try:
                    other = self._with_constants(step, Choices(changed))
                except Unread:
                    continue
                if all(
                    (other[0].claim, other[0].hypotheses) != (r[0].claim, r[0].hypotheses)
                    for r in found
                ):
                    found.append(other)
        return found

    def with_random(self, random: Iterable[str]) -> Reading:
        """The first reading of the first step, in which just these symbols are random."""
        return self._read(0, Choices(), set(random))[0]

    def _with_constants(self, step: int, choices: Choices) -> list[Reading]:
        reading, reader, dependence = self._read(step, choices, self._symbols.random)
        constant = self._symbols.constant
        averaged = [dependence.sources(names) - constant for names in reader.averaged]
        declared = self._symbols.random | reader.laws.declared
        if declared and (self._declares_all or reader.laws.declared):
            # An estimate is hardly meant to be constant, nor is all that stands under an E.
            averaged = [
                names & declared
                | {n for n in names if is_estimate(n) or (is_capital(n) and not names & declared)}
                for names in averaged
            ]
        readings = []
        ends = {v.name for domain in reader.all_ranges for v in domain.free if v.sort == REAL}
        limits = dependence.sources(ends)
        ways = ways_to_be_constant(averaged, reader.unaveraged, declared, limits)
        signs = evident_signs(self._listing)
        for constants in dict.fromkeys(frozenset(way - signs) for way in ways):
            random = dependence.affected(declared.union(*averaged) - constants) - constant
            readings.append(
                reading
                if random == reading.random and not constants
                else self._read(step, choices, random, sorted(constants))[0]
            )
        return readings

    def _read(
        self, step: int, choices: Choices, random: set[str], constants: Sequence[str] = ()
    ) -> tuple[Reading, Reader, Dependence]:
        symbols = deepcopy(self._symbols)
        symbols.random = set(random)
        stated = [listing for _, listing in self._assumptions]
        universal = {name for listing in stated for name in assumptions.varying_names(listing)}
        reader = Reader(symbols, choices, [self._listing, *stated], universal)
        sides = self._chain.sides
        as_written = events.compared(reader, sides[step], self._chain.signs[step], sides[step + 1])
        as_written = _at_any_one(as_written, reader)
        assumed, dependence = self._assumed(reader)
        claim, *formulas = (
            unfolded(formula, assumed.definitions) for formula in (as_written, *assumed.formulas)
        )
        assumed.structural = [
            unfolded(formula, assumed.definitions) for formula in assumed.structural
        ]
        _check_degree(claim, self.signs[step][1])
        families = [family for family in symbols.families if family.is_used]
        for family in families:
            formulas += list(family.implied(reader, [claim, *formulas]))
        modelled = {name for family in families for name in family.modelled}
        hypotheses, general = self._instances(formulas, claim, reader, assumed)
        for family in families:
            claim = family.restated(reader, claim, hypotheses)
        opaque = [*reader.opaque, *_related_symbols(claim, formulas), *general]
        unverifiable = [*reader.unverifiable, *_unstated_beside_stated(reader.all_ranges, claim)]
        if reader.passes_vectors and not _taking_functions([claim, *formulas]) <= modelled:
            unverifiable.append("functions of vectors")
        reading = Reading(
            claim=claim,
            as_written=as_written,
            hypotheses=[
                ForAll(OMEGA, h) if OMEGA in h.free else h
                for h in dict.fromkeys([*hypotheses, *reader.facts])
            ],
            assumed=assumed,
            opaque=[name for name in dict.fromkeys(opaque) if name not in modelled],
            unverifiable=unverifiable,
            random=frozenset(random),
            is_declared=bool(self._symbols.random or reader.laws.declared),
            constants=constants,
            scripts=reader.laws.only or "",
            families=families,
        )
        for family in families:
            reading = family.remodelled(reading)
        return reading, reader, dependence

    def _assumed(self, reader: Reader) -> tuple[Assumed, Dependence]:
        """Reads the assumptions, once the reader has read the claim."""
        assumed = Assumed()
        ingredients: dict[str, set[str]] = {}
        outside = reader.unaveraged
        dummies = reader.ever_bound.difference(*reader.averaged)
        for (which, listing), owner in zip(self._assumptions, self._owners, strict=True):
            reader.unaveraged = set()
            with _in_assumption(which):
                if owner is None:
                    assumptions.read(listing, reader, assumed)
                else:
                    assumptions.read_by(reader.symbols.families[owner], listing, reader, assumed)
            subject = assumptions.subject_of(listing)
            if subject is not None and subject.name not in self._symbols.random:
                own = assumptions.universal_names(listing) | {subject.name}
                ingredients.setdefault(subject.name, set()).update(reader.unaveraged - own)
            else:
                outside |= reader.unaveraged
        reader.unaveraged = outside
        # Where the step runs over h, an assumption on a free h speaks of each, not of a random one.
        reader.averaged = [names - dummies for names in reader.averaged]
        return assumed, Dependence(ingredients)

    def _instances(
        self, formulas: Sequence[Term], claim: Term, reader: Reader, assumed: Assumed
    ) -> tuple[list[Term], list[str]]:
        """The assumptions at each index in use, and the functions they say too much of to check."""
        general = {formula: self._indices(formula, claim, reader, assumed) for formula in formulas}
        hypotheses: list[Term] = []
        functions: list[str] = []
        for formula, own in general.items():
            others = [
                (claim, frozenset[Var]()),
                *((f, frozenset(theirs)) for f, theirs in general.items() if f != formula),
            ]
            hypotheses += indices.instances(formula, own, others) if own else [formula]
            calls = {
                (f, use.value)
                for f, _, use in indices.places(formula)
                if not f.subscripts and use.value.free & set(own)
            }
            if len(calls) > len(own) or any(value not in own for _, value in calls):
                # Values at a few points need not extend to a function that meets it everywhere.
                functions += sorted({plain_name(f) for f, _ in calls} - {""})
        return hypotheses, functions

    def _indices(self, formula: Term, claim: Term, reader: Reader, assumed: Assumed) -> list[Var]:
        found = []
        for family, position, use in indices.places(formula):
            index = indices.shifted(use.value)[0]
            if (
                not isinstance(index, Var)
                or index not in formula.free
                or index in found
                or index.name in reader.pinned
            ):
                continue
            is_bound, is_subscript = index.name in reader.ever_bound, position < family.subscripts
            # A capital subscript is a label, as in L_S. An argument ĥ or x* is one value.
            is_particular = is_capital(index.name) if is_subscript else is_decorated(index.name)
            if index.name in assumed.universal or (
                index not in claim.free
                and (is_bound or not is_particular)
                and (
                    is_bound
                    or is_subscript
                    or not reader.choices.other_way(
                        f"whether the assumption holds for every {index.name}"
                    )
                )
            ):
                found.append(index)
        return found


def _at_any_one(claim: Term, reader: Reader) -> Term:
    """A claim of all values, as an equation of vectors is of all coordinates, at any one."""
    while claim.operator is FORALL:
        claim = claim.operands[0](bound_variable(claim.operands[0], "§coordinate"))
        if claim.operator is IMPLIES:
            guard, claim = claim.operands
            reader.facts[guard] = None
    return claim


def _taking_functions(formulas: Sequence[Term]) -> set[str]:
    """The names of the symbols that take a vector or another function as an argument."""
    found = set()
    for variable in {variable for formula in formulas for variable in formula.free}:
        sort = variable.sort
        while sort.is_function:
            if sort.parts[0].is_function:
                found.add(plain_name(variable))
            sort = sort.parts[1]
    return found


@contextmanager
def _in_assumption(which: int) -> Iterator[None]:
    try:
        yield
    except Unread as error:
        raise Unread(str(error), error.position, which) from None


def _unstated_beside_stated(ranges: Sequence[Term], claim: Term) -> list[str]:
    """A range or a dimension that is left out may be meant to be one that the step names."""
    stated = [
        domain for domain in ranges if not any(v.name.startswith(UNSTATED) for v in domain.free)
    ]
    counts = {
        v.name for v in claim.free.difference(*(domain.free for domain in stated)) if v.sort == REAL
    }
    if len(stated) < len(ranges) and (stated or counts & COUNTS):
        return [r"\text{a range that is left out}"]
    return [r"\text{the dimension}"] if DIMENSION in claim.free and counts & DIMENSIONS else []


def _related_symbols(claim: Term, formulas: Sequence[Term]) -> list[str]:
    """f' beside f is its derivative and x^+ beside x its positive part, unless explained."""
    variables = {v.name: v for v in claim.free}
    explained = {v.name for formula in formulas for v in formula.free}
    stems = {
        name.rstrip("'") for name in variables if name.endswith("''") or not name.endswith("'")
    }
    derivatives = [
        n
        for n, v in variables.items()
        if n.endswith("'") and n.rstrip("'") in stems and _is_function(v)
    ]
    parts = [
        n
        for n in variables
        if n[-2:] in ("^+", "^-") and n[:-2] in variables and n not in explained
    ]
    return sorted(derivatives + parts)


def _is_function(variable: Var) -> bool:
    sort = variable.sort
    for _ in range(variable.subscripts):
        sort = sort.parts[1]
    return sort.is_function and sort.parts[0] != OMEGA.sort


def _check_degree(claim: Term, position: int) -> None:
    degrees: dict[Term, int] = {}
    for part, _ in occurrences(claim):
        degree = max((degrees.get(operand, 1) for operand in part.operands), default=1)
        if part.operator is POWER and part.operands[0].free:
            degree *= max(1, abs(int(rational(part.operands[1]) or 1)))
        if degree > HIGHEST_DEGREE:
            raise Unread(f"the powers of a symbol may multiply up to {HIGHEST_DEGREE}", position)
        degrees[part] = degree
