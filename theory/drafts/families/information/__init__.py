"""Distributions on a finite set: entropy, relative entropy and total variation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from theory.drafts.conventions import letter_of
from theory.drafts.families.information import lemmas, methods
from theory.drafts.families.information.lemmas import ENTROPY, KL, VARIATION
from theory.drafts.formulas.tree import Item, Listing, Relation, Summand, alone, expression, written
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.reading import domains, indices, vectors
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.sentences import sentence_of
from theory.drafts.reading.shapes import COORDINATE
from theory.drafts.reading.symbols import Symbols, vector_key
from theory.logic.lemmas.divergence import kl
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.matching import plain_name
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.sorts import REAL
from theory.printing.printer import Piece

_WORDING = re.compile(r"(?:probability )?(?:distributions?|vectors?|mass functions?) (?:over|on) #")
_NAMES = {KL: ("KL", "D_KL", "d_KL"), VARIATION: ("TV", "d_TV", "D_TV"), ENTROPY: ("H",)}
_NOTION_OF_NAME = {name: notion for notion, names in _NAMES.items() for name in names}
_BERNOULLI = ("Ber", "Bern", "Bernoulli")
_POINT = Var("i§point")


class Declared(NamedTuple):
    subjects: Sequence[Item]
    domain: Listing


def _declared(listing: Listing) -> Declared | None:
    """From “p, q distributions over [K]”, and from p, q ∈ Δ_K."""
    sentence = sentence_of(listing)
    if sentence is not None:
        subjects = sentence.subjects
        domain = sentence.parts[0] if _WORDING.fullmatch(sentence.words) else None
    else:
        last = listing.entries[-1]
        if not isinstance(last, Relation) or [sign.text for sign in last.signs] != [r"\in"]:
            return None
        subjects = listing.of([*listing.entries[:-1], Relation(last.sides[:1], [])]).split(",")
        domain = _of_simplex(last.sides[1])
    items = [item for subject in subjects if (item := subject.item) and item.kind == "NAME"]
    if domain is None or len(items) < len(subjects) or any(item.above for item in items):
        return None
    return Declared(items, domain)


def _of_simplex(side: Sequence[Summand]) -> Listing | None:
    """The [K] of Δ_K, of Δ^{K−1} and of Δ([K])."""
    delta, *rest = side[0].items
    if len(side) > 1 or side[0].signs or delta.name != r"\Delta":
        return None
    if rest:
        is_call = len(rest) == 1 and rest[0].is_bracket("()") and delta.is_plain
        return rest[0].parts[0] if is_call else None
    scripts = [script for script in (delta.below, delta.above) if script is not None]
    if len(scripts) != 1 or scripts[0].relation is None or scripts[0].is_formula:
        return None
    count, *less = scripts[0].relation.sides[0]
    if less and written(expression(less)) != "- 1":
        return None
    return alone(Item("fenced", "[]", delta.position, [expression([count])]))


def _spelling(item: Item) -> str:
    """D_KL, however its letters are set."""
    return re.sub(r"\\(?:math\w\w|text)|[{} ]", "", written(alone(replace(item, above=None))))


class Information(Family):
    search = methods.SEARCH

    def __init__(self) -> None:
        self._said: list[Declared] = []
        self._is_in_bits = False
        self._domains: dict[Term, Term] = {}  # Of each function i ↦ pᵢ.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        found = _declared(assumption)
        if found is None or found.domain.item is None:
            return False
        self._said.append(found)
        symbols.subjects |= {item.name for item in found.subjects}
        return True

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        items = [item for listing in listings for item in listing.items()]
        self._is_in_bits = any(item.text == r"\ln" and item.below is not None for item in items)
        if not self._said:
            return ()
        wholes = [item for item in items if item.text in (vectors.NORM, vectors.INNER)]
        inside = {name for item in wholes for name in item.parts[0].names}
        if any(TRANSPOSED in item.marks for item in items):
            inside |= {item.name for said in self._said for item in said.subjects}
        for subjects, domain in self._said:
            symbols.declared_functions |= {item.name for item in subjects} & symbols.arity.keys()
            count = domain.item.parts[0] if domain.item and domain.item.text == "[]" else None
            if count is not None and any(item.name in inside for item in subjects):
                symbols.vectors |= set(map(vector_key, subjects))
                symbols.dimensions.append(count)
        return ()

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        found = _declared(assumption)
        assert found is not None
        if not _is_finite(reader, found.domain):
            return [reader.opaque_term(assumption, L.TRUE.sort)]
        domain = domains.collection(reader, found.domain, REAL)
        masses = [lemmas.is_distribution(domain, _masses(reader, item)) for item in found.subjects]
        self._domains |= {_masses(reader, item): domain for item in found.subjects}
        counts = [L.natural(domain.operands[1])] if domain.operator is L.Range else []
        return [
            *(part for both in masses for part in both.operands),
            *(counts or [L.Finite(domain)]),
        ]

    def factor(self, product: Product) -> Term | None:
        item = product.items[0]
        if item.kind != "NAME" or len(product.items) < 2 or not product.items[1].is_bracket("()"):
            return None
        reader, bracket = product.reader, product.items[1]
        if item.text not in ("H", "D", "d") and letter_of(item.text) not in ("KL", "kl", "TV"):
            return None
        is_own = item.name in reader.symbols.defined | reader.symbols.declared_functions
        if is_own or item.above is not None or self._is_in_bits:
            return None
        name, arguments = _spelling(item), bracket.parts[0].split(",", r"\|", r"\mid")
        term = self._of_distributions(reader, name, arguments)
        term = _of_coins(reader, name, arguments) if term is None else term
        if term is not None:
            term = product.scripted(term, bracket)
            product.items.popleft()
            product.items.popleft()
        return term

    def _of_distributions(self, reader: Reader, name: str, given: Sequence[Listing]) -> Term | None:
        notion = _NOTION_OF_NAME.get(name)
        sets = {
            vector_key(subject): said.domain for said in self._said for subject in said.subjects
        }
        items = [item for part in given if (item := part.item) and vector_key(item) in sets]
        if notion is None or not len(items) == len(given) == (1 if notion is ENTROPY else 2):
            return None
        over = [sets[vector_key(item)] for item in items]
        if len(set(map(written, over))) > 1 or not _is_finite(reader, over[0]):
            return None
        if any(item.above is not None for item in items):
            return None
        domain = domains.collection(reader, over[0], REAL)
        return notion(domain, *(_masses(reader, item) for item in items))

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        # Written in any other way, as in p · ℓ, a distribution is read as an unrelated symbol.
        own = {variable for masses in self._domains for variable in masses.free}
        names = {item.name for said in self._said for item in said.subjects}
        others = {plain_name(v) for formula in formulas for v in formula.free - own}
        reader.unverifiable |= dict.fromkeys(sorted(names & others))
        return list(indices.free_indices_within(formulas[0], self._domains))

    def conditions(self, problem: Problem) -> Iterable[Term]:
        return indices.kept_within([problem.claim, *problem.hypotheses], self._domains)

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        if part.operator is KL:
            domain, p, q = part.operands
            point = own_variable(q, domain)
            yield (
                L.ForAll(point, lemmas.supports(q(point), p(point)), within=domain),
                L.ForAll(point, q(point) > 0, within=domain),
            )
        elif part.operator is kl:
            p, q = part.operands
            yield from ((claim, claim) for claim in (p >= 0, p <= 1, q > 0, q < 1))

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        """Written out, so that the echo shows which convention is meant."""
        is_own = term.operator in (*_NAMES, kl)
        return printer.piece(logic.unfolding(term).claim.operands[1]) if is_own else None

    def computable(self, part: Term) -> Term | None:
        if part.operator is kl:
            p, q = part.operands
            return _weighted(p, p / q) + _weighted(1 - p, (1 - p) / (1 - q))
        if part.operator not in (KL, ENTROPY):
            return None
        domain, p, *others = part.operands
        if others:
            return L.Sum(_POINT, domain, _weighted(p(_POINT), p(_POINT) / others[0](_POINT)))
        return -L.Sum(_POINT, domain, _weighted(p(_POINT), p(_POINT)))


def _weighted(mass: Term, ratio: Term) -> Term:
    return L.If(mass.eq(0), Number(0), mass * L.ln(ratio))


def _is_finite(reader: Reader, domain: Listing) -> bool:
    """A named set may be a continuum, unless it is summed over or declared finite."""
    item = domain.item
    if item is None or item.kind != "NAME":
        is_interval = item is not None and item.text == "[]" and len(item.parts[0].split(",")) > 1
        return (
            item is not None and item.text in ("[]", r"\{\}") and item.is_plain and not is_interval
        )
    sums = (i for listing in reader.listings for i in listing.items() if i.text == r"\sum")
    return any(i.below is not None and item.name in i.below.names for i in sums) or any(
        "finite" in listing.entries and item.name in listing.names for listing in reader.listings
    )


def _masses(reader: Reader, subject: Item) -> Term:
    """The function i ↦ pᵢ, which the step may write as p(i), or use as a vector."""
    if reader.symbols.is_vector(subject):
        return Lambda(COORDINATE, vectors.coordinate_of(reader, alone(subject)))
    name = next(n for n in ("i", "j", "k", "l") if n not in alone(subject).names)
    index = alone(Item("NAME", name, subject.position))
    if subject.name in reader.symbols.arity:
        reader.symbols.functions.add(subject.name)
        member = alone(subject, Item("fenced", "()", subject.position, [index]))
    else:
        before = [*subject.below.entries, ","] if subject.below is not None else []
        member = alone(replace(subject, below=index.of([*before, *index.entries])))
    with reader.binding(Var(name)):
        return Lambda(Var(name), reader.value(member))


def _of_coins(reader: Reader, name: str, given: Sequence[Listing]) -> Term | None:
    """kl(p, q) of two numbers that the assumptions speak of, and KL(Ber(p) ‖ Ber(q))."""
    runs = [next(part.products(), ()) for part in given]
    are_coins = all(len(run) == 2 and letter_of(run[0].text) in _BERNOULLI for run in runs)
    if len(given) != 2 or not (name == "kl" or (are_coins and _NOTION_OF_NAME.get(name) is KL)):
        return None
    chances = [run[1].parts[0] for run in runs if run[1].parts] if are_coins else given
    known = {name for listing in reader.listings[1:] for name in listing.names}
    if len(chances) != 2 or not all(chance.names <= known for chance in chances):
        return None
    return kl(*map(reader.value, chances))


FAMILY = Information
