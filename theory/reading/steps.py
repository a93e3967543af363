"""A display with its assumptions, as steps that each have one reading or a few."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations

from theory.kernel.arithmetic import rational
from theory.proof.occurrences import occurrences
from theory.reading import assumptions, indices
from theory.reading.assumptions import Assumed
from theory.reading.expressions import OMEGA
from theory.reading.reader import Reader
from theory.reading.symbols import Choices, Symbols
from theory.reading.syntax import Listing, chain_of, syntax
from theory.terms.core import POWER, Term, Var
from theory.terms.language import ForAll
from theory.tex.printer import Printer
from theory.tex.tokens import Unread

MOST_AMBIGUITIES = 3
HIGHEST_DEGREE = 1000


@dataclass(frozen=True, kw_only=True)
class Reading:
    claim: Term
    hypotheses: Sequence[Term]
    assumed: Assumed
    opaque: Sequence[str]
    constants: Sequence[str] = ()  # Symbols under E that this reading takes to be constant, unasked.

    @property
    def latex(self) -> str:
        return Printer()(self.claim)


class Display:
    """Raises `Unread` if the text or an assumption cannot be read."""

    def __init__(self, text: str, assume: Sequence[str] = ()) -> None:
        self._listing = syntax(text)
        self._chain, self._symbols = chain_of(self._listing), Symbols()
        self._assumptions: list[tuple[int, Listing]] = []
        for which, source in enumerate(assume):
            with _in_assumption(which):
                parts = [] if source.strip() == "nothing" else syntax(source).split(";")
                self._assumptions += [(which, part) for part in parts if part.entries]
        self._declared_functions: set[str] = set()
        for which, listing in self._assumptions:
            with _in_assumption(which):
                assumptions.declare(listing, self._symbols)
                if "function" in listing.entries:
                    self._declared_functions |= {item.name for run in listing.products() for item in run}
        self._symbols.survey(self._listing)

    @property
    def signs(self) -> list[tuple[str, int]]:
        """Each step's relation sign, and its position."""
        return [(sign.text, sign.position) for sign in self._chain.signs]

    def readings(self, step: int) -> list[list[Reading]]:
        """The plausible readings. Each comes first with all that may be random taken so, then with constants."""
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
                if all((other[0].claim, other[0].hypotheses) != (r[0].claim, r[0].hypotheses) for r in found):
                    found.append(other)
        return found

    def _with_constants(self, step: int, choices: Choices) -> list[Reading]:
        reading, reader = self._read(step, choices, self._symbols)
        candidates = set().union(*reader.averaged) - self._symbols.constant
        if self._symbols.random or not candidates:
            return [reading]
        readings, seen = [], []
        outside = candidates & reader.unaveraged
        small = {name for name in candidates if not _is_capital(name)}
        for constants in (set(), outside & small, outside, small, outside | small):
            leaves_something_random = all(names - constants or not names for names in reader.averaged)
            if constants not in seen and leaves_something_random:
                seen.append(constants)
                symbols = deepcopy(self._symbols)
                symbols.random = candidates - constants
                readings.append(self._read(step, choices, symbols, sorted(constants))[0])
        return readings

    def _read(
        self, step: int, choices: Choices, symbols: Symbols, constants: Sequence[str] = ()
    ) -> tuple[Reading, Reader]:
        listings = [self._listing, *(listing for _, listing in self._assumptions)]
        reader, assumed = Reader(symbols, choices, listings, self._declared_functions), Assumed()
        claim = reader.link(self._chain, step)
        _check_degree(claim, self.signs[step][1])
        for which, listing in self._assumptions:
            with _in_assumption(which):
                assumptions.read(listing, reader, assumed)
        opaque = [*reader.opaque, *_related_symbols(claim, assumed.formulas)]
        general = {formula: self._indices(formula, claim, reader, assumed) for formula in assumed.formulas}
        hypotheses = []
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
                # Values at a few points need not extend to a function that meets such an assumption everywhere.
                opaque += sorted({f.name for f, _ in calls})
        hypotheses = [ForAll(OMEGA, h) if OMEGA in h.free else h for h in dict.fromkeys(hypotheses)]
        reading = Reading(
            claim=claim, hypotheses=hypotheses, assumed=assumed, opaque=list(dict.fromkeys(opaque)), constants=constants
        )
        return reading, reader

    def _indices(self, formula: Term, claim: Term, reader: Reader, assumed: Assumed) -> list[Var]:
        found = []
        for family, position, use in indices.places(formula):
            index = indices.shifted(use.value)[0]
            if not isinstance(index, Var) or index not in formula.free or index in found:
                continue
            if index.name in assumed.universal or (
                index not in claim.free
                and (
                    position < family.subscripts
                    or index.name in reader.ever_bound
                    or not reader.choices.other_way(f"whether the assumption holds for every {index.name}")
                )
            ):
                found.append(index)
        return found


@contextmanager
def _in_assumption(which: int) -> Iterator[None]:
    try:
        yield
    except Unread as error:
        raise Unread(str(error), error.position, which) from None


def _is_capital(name: str) -> bool:
    return name.rstrip("'}*^+-_")[-1:].isupper() or name[:1].isupper()


def _related_symbols(claim: Term, formulas: Sequence[Term]) -> list[str]:
    """f' beside f is its derivative, and x^+ beside x its positive part, unless an assumption says what they are."""
    variables = {v.name: v for v in claim.free if not v.subscripts}
    explained = {v.name for formula in formulas for v in formula.free}
    derivatives = [n for n, v in variables.items() if n.endswith("'") and n[:-1] in variables and _is_function(v)]
    parts = [n for n in variables if n[-2:] in ("^+", "^-") and n[:-2] in variables and n not in explained]
    return sorted(derivatives + parts)


def _is_function(variable: Var) -> bool:
    return variable.sort.is_function and variable.sort.parts[0] != OMEGA.sort


def _check_degree(claim: Term, position: int) -> None:
    degrees: dict[Term, int] = {}
    for part, _ in occurrences(claim):
        degree = max((degrees.get(operand, 1) for operand in part.operands), default=1)
        if part.operator is POWER and part.operands[0].free:
            degree *= max(1, abs(int(rational(part.operands[1]) or 1)))
        if degree > HIGHEST_DEGREE:
            raise Unread(f"the powers of a symbol may multiply up to {HIGHEST_DEGREE}", position)
        degrees[part] = degree
