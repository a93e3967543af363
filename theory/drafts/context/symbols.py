"""The symbols that a formula holds, binds and is about."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Relation, only_item, written
from theory.drafts.formulas.vocabulary import TRANSPOSED
from theory.drafts.reading import domains

_NO_SYMBOLS = {r"\infty", r"\mathrm{e}", *(rf"\mathbb{{{letter}}}" for letter in "NZQRC")}


def name_of(item: Item) -> str:
    """The name without a mark that is an operation."""
    name = item.name.replace(TRANSPOSED, "")
    return item.text if item.text in _NO_SYMBOLS else name


def stem_of(item: Item) -> str:
    """c₁ and c₂ are two symbols. xᵢ and xⱼ are one, and it is not x."""
    if item.below is None:
        return name_of(item)
    return f"{name_of(item)}_{'' if item.below.names else written(item.below)}"


class Symbols(NamedTuple):
    names: frozenset[str]  # The free ones, as are the rest.
    stems: frozenset[str]
    indices: frozenset[str]  # The names that stand in subscripts.
    bound: frozenset[str]
    limits: frozenset[str]  # The names that only say how far a sum or a "for all" runs.


@lru_cache(maxsize=5000)
def symbols_of(formula: Formula) -> Symbols:
    tree = formula.tree
    bound = {name for item in tree.items() for name in domains.mentioned(item)}
    for part in tree.split("for all")[1:]:
        bound |= {name_of(item) for item in subjects_in(part)}
    named = [item for item in tree.items() if item.kind == "NAME"]
    free = [
        item for item in named if name_of(item) not in bound and name_of(item) not in _NO_SYMBOLS
    ]
    indices = {name for item in free if item.below for name in item.below.names}
    names = {name_of(item) for item in free}
    # What is said of f bears on its gradient.
    plain = {name.removeprefix(r"\nabla ") for name in names} - names
    stems = {*map(stem_of, free), *plain}
    limits = names - set(_outside_limits(tree.split("for all")[0]))
    return Symbols(*map(frozenset, (names | plain, stems, indices - bound, bound, limits)))


def elements_in(listing: Listing) -> set[str]:
    """The variables of its set-builders, as i is of {i ∈ I : aᵢ > 0}."""
    builders = [item.parts[0] for item in listing.items() if item.is_bracket(r"\{\}")]
    heads = [parts[0] for builder in builders if (parts := builder.split(":", r"\mid"))[1:]]
    return {name_of(item) for head in heads for item in subjects_in(head)}


def _outside_limits(listing: Listing) -> Iterator[str]:
    for relation in listing.relations:
        for item in (item for side in relation.sides for term in side for item in term.items):
            yield name_of(item)
            for part in item.parts if item.kind == "OPERATOR" else item.listings():
                yield from _outside_limits(part)


def _symbol(listing: Listing) -> Item | None:
    """The symbol that this is, as x, xᵢ, x⁽ᵗ⁾ and f(x) are."""
    relation = listing.relation
    if relation is None or relation.signs or relation.sides[0][1:] or relation.sides[0][0].signs:
        return None
    first, *rest = relation.sides[0][0].items
    is_call = [(item.text, item.is_plain) for item in rest] == [("()", True)]
    if first.kind != "NAME" or first.factorials or name_of(first) in _NO_SYMBOLS:
        return None
    if first.above is not None and not (raised_index(first) or is_call):
        return None
    return first if not rest or (is_call and first.name not in ("E", "P")) else None


def raised_index(item: Item) -> Listing | None:
    raised = item.above.item if item.above else None
    return raised.parts[0] if raised is not None and raised.is_bracket("()") else None


def listed_symbols(listing: Listing) -> list[Item]:
    """The symbols of a list such as a, b or x₁, …, xₙ; or none, if it holds anything else."""
    parts = [part for part in listing.split(",") if not (part.item and part.item.kind == "DOTS")]
    found = [_symbol(part) for part in parts]
    return [] if None in found else [item for item in found if item is not None]


def subjects_in(listing: Listing) -> list[Item]:
    """What a list or a relation is about: a and b in a, b > 0, and δ in 0 < δ < 1."""
    subjects: list[Item] = []
    for entry in listing.entries:
        if isinstance(entry, str):
            if entry != ",":
                break
        elif (item := _symbol(listing.of([_subject_side(entry)]))) is not None:
            subjects.append(item)
    return subjects


def _subject_side(relation: Relation) -> Relation:
    first = Listing([Relation(relation.sides[:1], [])], 0)
    at = 1 if relation.signs and (not first.names or len(relation.signs) == 2) else 0
    is_equation = any(sign.text in ("=", ":=") for sign in relation.signs)
    return Relation([relation.sides[0 if is_equation else at]], [])


class Subject(NamedTuple):
    """A symbol with symbols for its subscripts and arguments, as a definition's left side is."""

    name: str
    stem: str
    parameters: Sequence[str]
    is_general: bool  # Whether each subscript is one symbol or numeral.


def defined_by(side: Formula) -> Subject | None:
    if (symbol := _symbol(side.tree)) is None:
        return None
    call = next(side.tree.products())[1:]
    index = raised_index(symbol) or symbol.above
    lists = [*(item.parts[0] for item in call), *([index] if index else [])]
    entries = [entry for part in lists for entry in part.split(",", ";", r"\mid")]
    if any(entry.item is None or entry.item.kind == "NUMBER" for entry in entries):
        return None
    scripts = symbol.below.split(",", ":") if symbol.below else []
    parameters = [name for entry in (*entries, *scripts) for name in sorted(entry.names)]
    is_run = (
        len(scripts) == 1
        and all(item.kind == "NAME" for item in scripts[0].items())
        and not {"+", "-"} & set(written(scripts[0]))
    )
    is_general = is_run or all(script.item for script in scripts)
    return Subject(name_of(symbol), stem_of(symbol), parameters, is_general)


def operands_of(listing: Listing) -> Iterator[str]:
    """The names that are added or multiplied, and not just passed, measured or used as indices."""
    for relation in listing.relations:
        for summand in (summand for side in relation.sides for summand in side):
            for at, item in enumerate(summand.items):
                if item.kind == "NAME":
                    yield name_of(item)
                is_passed = at and summand.items[at - 1].kind in ("NAME", "OPERATOR")
                is_passed = is_passed and summand.items[at - 1].text not in (r"\exp", r"\ln")
                for part in (*item.parts, *([item.above] if item.above else [])):
                    is_lone = all(_is_lone(entry) for entry in part.relations)
                    if not (is_lone and item.kind == "fenced" and (is_passed or item.text == "||")):
                        yield from operands_of(part)


def in_norms(listing: Listing) -> Iterator[str]:
    """The names that stand in a norm or an inner product."""
    for item in listing.items():
        if item.is_bracket(r"\|\|", r"\langle\rangle"):
            yield from item.parts[0].names


def _is_lone(relation: Relation) -> bool:
    return all((item := only_item(side)) and item.above is None for side in relation.sides)
