"""The VC dimension and the growth function of a class of classifiers."""

import re
from collections.abc import Iterable, Mapping, Sequence

from theory.drafts.conventions import GROWTH_FUNCTIONS, is_capital, letter_of
from theory.drafts.families.growth import methods
from theory.drafts.formulas.tree import Item, Listing, alone, plain_symbol, written
from theory.drafts.reading import domains
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.sentences import Sentence, sentence_of
from theory.drafts.reading.shapes import shaped
from theory.drafts.reading.steps import Reading
from theory.drafts.reading.symbols import Symbols
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import Term, Var
from theory.logic.terms.shattering import VCAtMost, growth, small_subsets
from theory.logic.terms.sorts import BOOL, REAL, function
from theory.printing.printer import Piece

_WORDING = re.compile(r"(?:has |with |of )?(?:finite )?vc dimension (at most )?#")
_SPELLINGS = ("vc", "vcdim", "vcd", "d_vc", "dim_vc")


def _sentence(assumption: Listing) -> Sentence | None:
    """That of “H has VC dimension d”."""
    found = sentence_of(assumption)
    is_about_classes = found and all(plain_symbol(subject.item) for subject in found.subjects)
    return found if found and is_about_classes and _WORDING.fullmatch(found.words) else None


def _measured(run: Sequence[Item]) -> Item | None:
    """The H of a VCdim(H) at the front of the items."""
    if len(run) < 2 or run[0].kind != "NAME" or not run[1].is_bracket("()") or run[0].above:
        return None
    spelling = re.sub(r"\\(?:math\w\w|text|operatorname)|[-{} ]", "", written(alone(run[0])))
    inside = run[1].parts[0].item
    return inside if spelling.lower() in _SPELLINGS and plain_symbol(inside) else None


def _counted(run: Sequence[Item]) -> tuple[Item, Listing] | None:
    """The H and the n of a Π_H(n) or an S(H, n) at the front of the items."""
    if len(run) < 2 or letter_of(run[0].name) not in GROWTH_FUNCTIONS or run[0].above:
        return None
    if run[0].kind != "NAME" or not run[1].is_bracket("()"):
        return None
    entries = [*filter(None, [run[0].below]), *run[1].parts[0].split(",", ";")]
    if len(entries) != 2 or not plain_symbol(subject := entries[0].item) or subject is None:
        return None
    # Π_H(S) is the set of the labellings of one sample.
    is_sample = any(is_capital(name) and name not in "NMT" for name in entries[1].names)
    return None if is_sample else (subject, entries[1])


def _label(members: Term) -> Var:
    return Var(f"§label of {head_of(members)}", function(members.sort.parts[0], REAL, BOOL))


class Growth(Family):
    """In an example, a class holds all the sets of at most d points, for which Sauer is tight."""

    search = methods.SEARCH

    def __init__(self) -> None:
        self._classes: set[str] = set()  # Those whose VC dimension is spoken of.
        self._dimensions: dict[Term, Term] = {}  # Of each class that has been read.
        self._names: dict[Term, str] = {}
        self._spellings: dict[Term, str] = {}  # Of its growth function, with # for the count.
        self._uses: list[str] = []  # The name of a class, for each place at which it was read.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        sentence = _sentence(assumption)
        if sentence is None:
            return False
        self._classes |= {name for subject in sentence.subjects for name in subject.names}
        symbols.survey(sentence.parts[0])
        return True

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        runs = [run for listing in listings for run in listing.products()]
        measured = (_measured(run[at:]) for run in runs for at in range(len(run) - 1))
        self._classes |= {item.name for item in measured if item}
        self.is_used |= {r"\sum", r"\binom"} <= {item.text for item in listings[0].items()}
        return ()

    def _class(self, reader: Reader, item: Item) -> Term:
        members = domains.named_set(reader, item)
        spelled = rf"\mathrm{{VCdim}}({item.name})"
        self._dimensions[members] = shaped(r"\mathrm{VCdim}", spelled, [], REAL)
        self._names[members] = item.name
        self._uses.append(item.name)
        return members

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        sentence = _sentence(assumption)
        assert sentence is not None
        bound = reader.number(sentence.parts[0])
        for item in (item for subject in sentence.subjects if (item := subject.item)):
            dimension = self._dimensions[self._class(reader, item)]
            yield dimension <= bound if "at most" in sentence.words else dimension.eq(bound)

    def factor(self, product: Product) -> Term | None:
        reader = product.reader
        run = [product.items[at] for at in range(min(2, len(product.items)))]
        subject, count = _counted(run) or (_measured(run), None)
        if subject is None or subject.name not in self._classes or not _is_fixed(reader, subject):
            return None
        if count is not None and run[0].name in reader.symbols.defined:
            return None
        members = self._class(reader, subject)
        term = self._dimensions[members]
        if count is not None:
            term = growth(members, _label(members), reader.number(count))
            opening = "(" if run[0].below else f"({subject.name}, "
            self._spellings[members] = written(alone(run[0])) + opening
        term = product.scripted(term, run[1])
        product.items.popleft()
        product.items.popleft()
        return term

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        written_ = [item.name for listing in reader.listings for item in listing.items()]
        for members, dimension in self._dimensions.items():
            name = self._names[members]
            if written_.count(name) > self._uses.count(name):
                reader.unverifiable[name] = None  # The example need not fit what else is said.
            yield from (L.NonEmpty(members), L.integer(dimension), dimension >= 0)
            yield VCAtMost(members, _label(members), dimension)

    def unsaid(self, reading: Reading) -> Sequence[str]:
        parts = (part for part, _ in occurrences(reading.claim))
        counts = (p.operands[-1 if p.operator is growth else 0] for p in parts if _is_counting(p))
        symbols = {v for count in counts for v in count.free & reading.claim.free if v.sort == REAL}
        wanted = [L.natural(symbol) for symbol in sorted(symbols, key=repr)]
        return [reading.printer(claim) for claim in wanted if claim not in reading.hypotheses]

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        if part.operator is growth:
            count = part.operands[2]
            yield L.integer(count) & (count >= 0), L.natural(count)

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        if term.operator is not growth:
            return None
        members, _, count = term.operands
        return Piece(f"{self._spellings[members]}{printer.text(count)})")

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        is_own = condition.operator in (VCAtMost, L.NonEmpty)
        return L.TRUE if is_own and condition.operands[0] in self._dimensions else None

    def computable(self, part: Term) -> Term | None:
        if part.operator is not growth:
            return None
        return small_subsets(part.operands[2], self._dimensions[part.operands[0]])

    def shown(self, hunt: Hunt, trial: Trial) -> Mapping[str, str]:
        sizes = {self._names[H]: hunt.evaluate(trial, d) for H, d in self._dimensions.items()}
        return {name: f"all sets of at most {size} integers" for name, size in sizes.items()}


def _is_counting(part: Term) -> bool:
    return part.operator in (growth, L.binomial)


def _is_fixed(reader: Reader, item: Item) -> bool:
    return item.name not in {*reader.scope.bound, *reader.scope.within, *reader.symbols.random}


FAMILY = Growth
