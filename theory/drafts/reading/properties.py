"""Assumptions that take a phrase: Lipschitz functions, bounded differences, and covers."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from theory.bounds.extensions.covered import Covered, Splits
from theory.drafts.conventions import ESTIMATES, SAMPLE, is_capital
from theory.drafts.english.assumptions import COVERED, DIFFERENCES, INPUTS, LIPSCHITZ, SPLITS
from theory.drafts.formulas.tree import Item, Listing, alone, plain_symbol
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.ellipses import run_of
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import LAW, OMEGA
from theory.drafts.reading.symbols import Symbols
from theory.logic.lemmas.concentration import HasDifferences
from theory.logic.proof.matching import head_of
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var, subterms
from theory.logic.terms.sorts import REAL

_FORMS = {
    ("is", LIPSCHITZ): r"f \text{ is } L\text{-Lipschitz}",
    (DIFFERENCES,): r"f(X_1, \dots, X_n) \text{ has bounded differences } c_i",
    (COVERED,): r"X_1, \dots, X_N \text{ have a fractional cover of weight } \chi",
    (
        SPLITS,
        DIFFERENCES,
    ): r"f(X_1, \dots, X_N) \text{ splits along a fractional cover of weight } \chi"
    r" \text{ with bounded differences } c_i",
}
_WORDS = {LIPSCHITZ, DIFFERENCES, COVERED, SPLITS, INPUTS}
_INDEPENDENT = frozenset({"independent", "iid"})

_ARGUMENTS = Var("x§lipschitz"), Var("y§lipschitz")
_i = Var("§i")


class Phrase(NamedTuple):
    """A subject, and what follows each of the words."""

    subject: Listing
    after: dict[str, Listing]

    @property
    def is_independence(self) -> bool:
        return not _INDEPENDENT.isdisjoint(self.after)


class Inputs(NamedTuple):
    """X₁, …, Xₙ, as a function of the outcome and the index."""

    family: Term
    indices: Term


def phrase_of(listing: Listing) -> Phrase | None:
    words = [entry for entry in listing.entries if isinstance(entry, str) and entry != ","]
    subject, *parts = listing.split(*words)
    if _WORDS.isdisjoint(words):
        says_no_more = set(words) - _INDEPENDENT <= {"is"} and not any(
            part.entries for part in parts
        )
        is_phrase = says_no_more and _INDEPENDENT & set(words) and _is_compound(subject)
        return Phrase(subject, dict(zip(words, parts, strict=True))) if is_phrase else None
    form = tuple(words[:-1] if words[-2:] == [DIFFERENCES, INPUTS] else words)
    are_filled = [bool(part.entries) for part in (subject, *parts)] == [
        True,
        *(w != LIPSCHITZ for w in words),
    ]
    if form not in _FORMS or not are_filled:
        nearest = max(_FORMS, key=lambda known: len(set(known) & set(words) - {"is"}))
        raise Unread(f"write this assumption like {_FORMS[nearest]}", listing.position)
    return Phrase(subject, dict(zip(words, parts, strict=True)))


def _is_compound(subject: Listing) -> bool:
    """Whether it is a family of tuples, or a dotted list whose members have further scripts."""
    first, *rest = subject.split(",")
    item, has_dots = first.item, any(part.item and part.item.kind == "DOTS" for part in rest)
    if item is None or item.is_bracket("()"):
        return (
            bool(first.entries)
            and not first.is_formula
            and (has_dots or (item is not None and not rest))
        )
    return has_dots and (
        item.above is not None
        or (item.below is not None and item.below.item is None and len(item.below.split(",")) > 1)
    )


def members(listing: Listing) -> list[Item]:
    """The symbols that X₁, …, Xₙ or (x₁, y₁), …, (xₙ, yₙ) lists."""
    items = [next(part.products(), [None])[0] for part in listing.split(",")]
    inner = [m for item in items if item and item.is_bracket("()") for m in members(item.parts[0])]
    return [*(item for item in items if item and item.kind == "NAME"), *inner]


def _dotted(listing: Listing) -> Listing | None:
    """The first list with dots in a formula."""
    lists = (part for item in listing.items() for part in item.parts)
    return next(
        (ls for ls in lists if any(p.item and p.item.kind == "DOTS" for p in ls.split(",")[1:])),
        None,
    )


def _listed_inputs(phrase: Phrase) -> Listing | None:
    if COVERED in phrase.after or phrase.is_independence:
        return phrase.subject
    return phrase.after.get(INPUTS) or _dotted(phrase.subject)


def declare(phrase: Phrase, symbols: Symbols) -> None:
    name = plain_symbol(phrase.subject.item)
    if (
        LIPSCHITZ in phrase.after
    ):  # The family of convex analysis has taken any that is well formed.
        raise Unread("only a function's name can be declared Lipschitz", phrase.subject.position)
    if name and _listed_inputs(phrase) is None:
        symbols.functions.add(name)
        symbols.declared_functions.add(name)
    else:
        symbols.survey(phrase.subject)
    for part in phrase.after.values():
        symbols.survey(part)
    if (inputs := _listed_inputs(phrase)) is not None:
        names = {item.name for item in members(inputs)}
        if phrase.is_independence and (
            drawn := {i.name for i in inputs.items() if i.kind == "NAME" and i.below}
        ):
            names = drawn  # The Z of ℓ(h, Z₁).
        symbols.random |= names | _random_in(phrase.subject, names)


def _random_in(subject: Listing, inputs: set[str]) -> set[str]:
    """What depends on the inputs: an estimate L̂(h) or h_S, else a sample S, else the subject."""
    items = list(subject.items())
    if any(item.name in inputs and item.below is not None for item in items):
        return set()
    scripts = {name for item in items if item.below is not None for name in item.below.names}
    called = {
        one.name
        for run in subject.products()
        for one, other in pairwise(run)
        if other.is_bracket("()")
    }
    names = subject.names - scripts
    estimates = {name for name in names if name.startswith(ESTIMATES)}
    estimates |= {
        item.name
        for item in items
        if item.kind == "NAME" and item.below and SAMPLE in item.below.names
    }
    return estimates or {name for name in names - called if is_capital(name)} or names


def lipschitz(f: Term, constant: Term, universal: set[str]) -> Term:
    """That it holds of any two numbers, which then stand for those at which f is taken."""
    x, y = _ARGUMENTS
    universal |= {x.name, y.name}
    return L.Abs(f(x) - f(y)) <= constant * L.Abs(x - y)


def member(reader: Reader, listing: Listing) -> Term:
    """Xᵢ, or a tuple such as (xᵢ, yᵢ)."""
    item = listing.item
    parts = (
        item.parts[0].split(",") if item and item.is_bracket("()") and item.is_plain else [listing]
    )
    return reduce(L.pair, (reader.argument(part) for part in parts))


def inputs_of(reader: Reader, listing: Listing) -> Inputs:
    *before, dots, last = [listing, listing, *listing.split(",")]
    is_dotted = (
        dots.item is not None
        and dots.item.kind == "DOTS"
        and all(p.entries for p in (*before, last))
    )
    run = (
        run_of([member(reader, part) for part in before[2:]], member(reader, last))
        if is_dotted
        else None
    )
    if run is None or run.before < len(before[2:]):
        raise Unread(r"list these variables as X_1, \dots, X_n", listing.position)
    return Inputs(Lambda(OMEGA, run.family), L.Range(run.low, run.high))


def independent_family(phrase: Phrase, reader: Reader) -> tuple[Term, Sequence[Term]]:
    """The family as a function of index and outcome, and its first and last index if given."""
    subject = phrase.subject
    reader.unverifiable["independent tuples"] = None
    if len(subject.split(",")) > 1:
        family, indices = inputs_of(reader, subject)
        return L.lambdas([_i, OMEGA], family(OMEGA, _i)), indices.operands
    scripts = {plain_symbol(item.below.item if item.below else None) for item in members(subject)}
    if len(scripts) != 1 or (index := scripts.pop()) is None:
        raise Unread("give these variables one subscript, as in (x_i, y_i)", subject.position)
    return L.lambdas([Var(index), OMEGA], member(reader, subject)), []


def _with_its_call(phrase: Phrase, reader: Reader) -> Phrase:
    """A function's bare name stands for its call in the step."""
    name = plain_symbol(phrase.subject.item)
    if name is None or _listed_inputs(phrase) is not None:
        return phrase
    pairs = (pair for run in reader.listings[0].products() for pair in pairwise(run))
    calls = (
        alone(one, other)
        for one, other in pairs
        if plain_symbol(one) == name and other.is_bracket("()")
    )
    return phrase._replace(subject=next(filter(_dotted, calls), phrase.subject))


def _by_index(differences: Term, others: Sequence[Term], position: int) -> Term:
    """cᵢ as a function of i, which is the one subscript that is nobody else's."""
    taken = {variable for term in others for variable in term.free}
    scripts = {
        variable
        for part in subterms(differences)
        if isinstance(head := head_of(part), Var)
        for script in part.operands[: head.subscripts]
        for variable in script.free - taken
    }
    if len(scripts) > 1 or any(variable.sort != REAL for variable in scripts):
        raise Unread("the differences may have one index", position)
    return Lambda(scripts.pop() if scripts else _i, differences)


def statements(phrase: Phrase, reader: Reader) -> Iterator[tuple[Term, bool]]:
    """Each formula that the phrase stands for, with whether it speaks of numbers alone."""
    phrase, position = _with_its_call(phrase, reader), phrase.subject.position
    if (listed := _listed_inputs(phrase)) is None:
        raise Unread(r"name the variables: add \text{ with respect to } X_1, \dots, X_n", position)
    (family, indices), after = inputs_of(reader, listed), phrase.after
    values = {word: reader.number(part) for word, part in after.items() if word != INPUTS}
    if any(OMEGA in value.free for value in values.values()):
        raise Unread("a cover's weight and bounded differences may not be random", position)
    first, count = indices.operands
    if (weight := values.get(COVERED, values.get(SPLITS))) is not None:
        if first != Number(1):
            raise Unread("the variables of a cover are numbered from 1", listed.position)
        yield from ((fact, True) for fact in (L.natural(count), weight >= 1))
    reader.unverifiable["bounded differences" if weight is None else "a fractional cover"] = None
    if COVERED in after:
        yield Covered(LAW, count, family, values[COVERED]), False
        return
    subject = Lambda(OMEGA, reader.number(phrase.subject))
    differences = _by_index(values[DIFFERENCES], [subject, indices], position)
    yield L.ForAll(_i, differences(_i) >= 0, within=indices), True
    if weight is None:
        yield HasDifferences(subject, indices, family, differences), False
    else:
        yield Splits(LAW, subject, count, family, weight, differences), False
