"""An i.i.d. sample with a ghost sample or Rademacher signs, as in symmetrization."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from theory.drafts.conventions import SIGNS
from theory.drafts.families.samples import methods, values
from theory.drafts.families.samples.draws import COPY, Draws, draws_of, signs_in, tie_of
from theory.drafts.families.samples.product import Product, Unfit
from theory.drafts.formulas.tree import Item, Listing, only_item, plain_symbol, written
from theory.drafts.reading import assumptions
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.family import Family
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.properties import members
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.steps import Reading
from theory.drafts.reading.symbols import Symbols
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.proof.matching import plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import Term
from theory.logic.terms.sorts import OUTCOME, REAL, Sort, function

_MEMBER = function(REAL, OUTCOME, REAL)


class Samples(Family):
    search = methods.SEARCH
    routines = values.ROUTINES

    def __init__(self) -> None:
        self._draws: Draws | None = None
        self._signs = SIGNS
        self._is_sample_fixed = False
        self._generic: list[str] = []
        self._tied: list[str] = []  # What only the restated step takes into account.
        self._count: Term | None = None  # The size of the sample, once the step is restated.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        tie = tie_of(assumption)
        if tie is not None:
            names = {item.name for item in (*tie.subjects, *tie.others)}
            symbols.random |= names
            symbols.subjects |= names
        return tie is not None

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        texts = {item.text for listing in listings for item in listing.items()}
        if {r"\E", r"\sum"} <= texts and texts & {r"\sup", r"\max"}:
            self._draws = draws_of(listings[0], listings[1:])
            self._signs = min(signs_in(listings[1:]) & listings[0].names, default=SIGNS)
            self._is_sample_fixed = _averages_only(listings[0], self._signs)
            self.is_used = True
        self._generic = _generic_members(listings) if r"\E" in texts else []
        self.is_used |= bool(self._generic)
        return ()

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        tie = tie_of(assumption)
        assert tie is not None
        pair = [*tie.subjects, *tie.others]
        is_generic = pair[0].below is None and pair[0].name == pair[-1].name
        if len(pair) == 2 and all(_is_one_variable(item, reader) for item in pair[is_generic:]):
            assumptions.read_independence(pair, ["iid"] * (tie.words == COPY), reader, assumed)
        else:
            self._tied.append(written(assumption))
        return ()

    def remodelled(self, reading: Reading) -> Reading:
        draws = self._draws
        if draws is not None and _is_symmetrization(reading.claim, self._signs):
            with suppress(Unfit):
                product = Product(reading, draws)
                reading = product.restated()
                self._count = product.count
                return reading
        return reading.doubting(self._tied)

    def unsaid(self, reading: Reading) -> Sequence[str]:
        claim, signs = reading.claim, self._signs
        if self._count is not None or self._is_sample_fixed:
            return ()
        if not _is_symmetrization(claim, signs):
            return [
                rf"{name} \text{{ is an independent copy of }} {name}_1" for name in self._generic
            ]
        drawn = _named(claim, _MEMBER)
        sample = [name for name in drawn if name != signs and not name.endswith("'")]
        ghost = [name + "'" for name in sample if name + "'" in drawn]
        others = [*_named(claim, function(OUTCOME, REAL)), *_named(claim, REAL)]
        single = [one for name in sample for one in others if one.lower() == name.lower()]
        whole = _listed(sample, "_i")
        found = [] if self._draws else [rf"{whole} \text{{ i.i.d.}}"]
        if signs in (*drawn, *_named(claim, function(REAL, REAL))):
            is_known = self._draws is not None and self._draws.signs
            found += [] if is_known else [rf"{signs}_i \text{{ i.i.d. Rademacher}}"]
            drawn_too = [*(name + "_i" for name in (*sample, *ghost)), *single]
            found += [rf"{signs}_i \text{{ is independent of }} {_listed(drawn_too, '')}"]
        for copy, script in ((ghost, "_i"), (single, "")):
            if len(copy) == len(sample):
                found += [rf"{_listed(copy, script)} \text{{ is an independent copy of }} {whole}"]
        return found if sample else ()

    def conditions(self, problem: Problem) -> Iterable[Term]:
        # A mean over two samples and their signs has exponentially many terms.
        return () if self._count is None else [self._count <= 2]

    def computable(self, part: Term) -> Term | None:
        return values.computable(part)

    def shown(self, hunt: Hunt, trial: Trial) -> Mapping[str, str]:
        names = sorted(self._draws.sample) if self._draws and self._count is not None else []
        return {_listed(names, "_i"): f"i.i.d. copies of {_listed(names, '_1')}"} if names else {}


def _generic_members(listings: Sequence[Listing]) -> list[str]:
    """The Z that stands for any one of an i.i.d. family Zᵢ, where nothing says so."""
    alike = (listing for listing in listings[1:] if "iid" in listing.entries)
    names = {item.name for listing in alike for item in members(listing) if item.below}
    tied = {item.name for tie in map(tie_of, listings[1:]) if tie for item in tie.subjects}
    bare = {item.name for listing in listings for item in listing.items() if item.below is None}
    equations = (r for listing in listings[1:] for r in listing.relations[:1] if r.signs)
    defined = {plain_symbol(only_item(r.sides[0])) for r in equations if "=" in r.signs[0].text}
    return sorted(names & bare - tied - defined)


def _averages_only(step: Listing, signs: str) -> bool:
    """Whether each E has the signs for its subscript."""
    scripts = (item.below for item in step.items() if item.text == r"\E")
    return all(script is not None and script.names == {signs} for script in scripts)


def _is_one_variable(item: Item, reader: Reader) -> bool:
    """Whether it is an X or a Z₁, and not a whole family."""
    if item.below is not None:
        return not item.below.names
    uses = (use for listing in reader.listings for use in listing.items())
    return all(use.below is None for use in uses if use.name == item.name)


def _is_symmetrization(claim: Term, signs: str) -> bool:
    """Whether a mean of a supremum holds a sum over a sample, and not only over signs."""
    for part, givens in occurrences(claim):
        if part.operator is L.SUP and any(given.sort == OUTCOME for given in givens):
            has_sum = any(inner.operator is L.SUM for inner, _ in occurrences(part))
            if has_sum and set(_named(part, _MEMBER)) - {signs}:
                return True
    return False


def _named(term: Term, sort: Sort) -> list[str]:
    return sorted(v.name for v in term.free if v.sort == sort and plain_name(v) == v.name)


def _listed(names: Sequence[str], script: str) -> str:
    listed = ", ".join(name + script for name in names)
    return f"({listed})" if names[1:] else listed


FAMILY = Samples
