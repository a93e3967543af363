"""Assumptions: declarations such as `X random`, and relations such as `0 < a, b < 1`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations, product

from theory.drafts.conventions import is_capital
from theory.drafts.formulas.tree import Item, Listing, Relation, expression, only_item, plain_symbol
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains, events, properties, vectors
from theory.drafts.reading.family import Family
from theory.drafts.reading.names import symbol
from theory.drafts.reading.properties import Phrase
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.sentences import with_quantifier_apart
from theory.drafts.reading.shapes import COORDINATE, LAW, OMEGA
from theory.drafts.reading.symbols import Symbols, vector_key
from theory.logic.proof.formulas import conjuncts
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, App, Term, Var
from theory.logic.terms.language import E, ForAll, If, Independent, Range, lambdas
from theory.logic.terms.sorts import REAL, function

_KINDS = {
    "random": "random",
    "independent": "random",
    "iid": "random",
    "constant": "constant",
    "function": "functions",
}
_KINDS |= {"matrix": "matrices"}
_PROPERTIES: dict[str, Callable[[Term], Term]] = {
    "integer": L.integer,
    "even": lambda x: L.integer(x) & L.integer(x / 2),
    "odd": lambda x: L.integer(x) & L.integer((x - 1) / 2),
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
}
_DECLARATIONS = {*_KINDS, *_PROPERTIES, "real", "finite", "event", "vector", "is"}
_i, _k = Var("§i"), Var("§k")


@dataclass
class Assumed:
    formulas: list[Term] = field(default_factory=list)
    universal: set[str] = field(default_factory=set)  # Names that come with a bare "for all".
    # Independence, equal laws, differences and covers.
    structural: list[Term] = field(default_factory=list)
    independent: list[Var] = field(default_factory=list)
    alike: list[set[Var]] = field(default_factory=list)
    definitions: list[tuple[Term, Term]] = field(default_factory=list)  # By :=, with meanings.


def _declaration(listing: Listing) -> tuple[list[Item], list[str]] | None:
    entries = list(listing.entries)
    words = [entry for entry in entries if isinstance(entry, str) and entry in _DECLARATIONS]
    if phrase := next(
        (entry for entry in entries if isinstance(entry, str) and entry.startswith(r"\text")), None
    ):
        raise Unread(
            f"“{phrase[7:-2]}” is not an assumption that fracbound knows", listing.position
        )
    if not words:
        return None
    rest = [listing.of([entry]).item for entry in entries if not isinstance(entry, str)]
    subjects = [
        item
        for item in rest
        if item is not None and item.kind in ("NAME", "DOTS") and item.above is None
    ]
    others = {entry for entry in entries if isinstance(entry, str)} - _DECLARATIONS - {",", "and"}
    if others or not subjects or len(subjects) < len(rest):
        raise Unread(
            f"only symbols can be declared {words[-1]}; part assumptions with ;", listing.position
        )
    return subjects, words


def _quantified(listing: Listing) -> tuple[Listing, Listing | None]:
    """A phrase, and the range of a “for all” that follows it."""
    body, *rest = listing.split("for all")
    return (
        (body, rest[0])
        if len(rest) == 1 and body.entries and rest[0].is_formula
        else (listing, None)
    )


def owner(listing: Listing, symbols: Symbols) -> int | None:
    """Which of the families takes the assumption as its own, and so has declared its symbols."""
    body, below = with_quantifier_apart(listing)
    for at, family in enumerate(symbols.families):
        if family.declare(body, symbols):
            family.is_used = True
            symbols.survey(below or Listing([], 0))
            return at
    return None


def read_by(family: Family, listing: Listing, reader: Reader, assumed: Assumed) -> None:
    body, below = with_quantifier_apart(listing)
    if below is None or not below.is_formula:
        assumed.universal |= below.names if below else set()
        assumed.formulas += family.assume(body, reader, assumed)
    else:
        assumed.formulas += _over(below, body, reader, lambda: family.assume(body, reader, assumed))


def _over(
    below: Listing, body: Listing, reader: Reader, read_body: Callable[[], Iterable[Term]]
) -> list[Term]:
    """Each formula of the body, for all values that `below` gives its variables."""
    quantifier = Item("WORD", "", below.position, below=below)
    ranges, claim = domains.over(
        reader, quantifier, body, lambda _: reduce(Term.__and__, [L.TRUE, *read_body()])
    )
    return [_for_all(ranges, formula) for formula in conjuncts(claim)[1:]]


def declare(listing: Listing, symbols: Symbols) -> None:
    """Note what an assumption says about the kinds of its symbols."""
    body, below = _quantified(listing)
    if phrase := properties.phrase_of(body):
        symbols.survey(below or Listing([], 0))
        properties.declare(phrase, symbols)
        return
    if declaration := _declaration(listing):
        names = {item.name for item in declaration[0] if item.kind == "NAME"}
        symbols.subjects |= names
        for word in declaration[1]:
            getattr(symbols, _KINDS.get(word, "subjects")).update(names)
        symbols.declared_functions |= names if "function" in declaration[1] else set()
        if "vector" in declaration[1]:
            symbols.vectors |= {vector_key(item) for item in declaration[0]}
        return
    symbols.survey(listing)
    for listed, relation in vectors.with_subjects(listing):
        vectors.declare(relation, listed, symbols)
    _note_subjects(listing, symbols)


def _note_subjects(listing: Listing, symbols: Symbols) -> None:
    for relation in listing.relations:
        has_symbols = [
            any(
                i.kind == "NAME"
                for run in listing.of([Relation([side], [])]).products()
                for i in run
            )
            for side in relation.sides
        ]
        for at, name in enumerate(plain_symbol(only_item(side)) for side in relation.sides):
            # e is the subject of 0 < e < 1 and of e = x − y, but not of x ≥ e. Of e ≤ x it may be.
            is_defined = at == 0 and all(
                sign.text in ("=", ":=", r"\in") for sign in relation.signs
            )
            if name is not None and (is_defined or sum(has_symbols) == 1):
                symbols.subjects.add(name)
            elif name is not None and at < len(relation.signs):
                symbols.doubtful.add(name)


def subject_of(listing: Listing) -> Item | None:
    """The symbol that an equation such as Y = 2X or f(x) := x² gives a value to."""
    relation = listing.entries[0]
    if not isinstance(relation, Relation) or [sign.text for sign in relation.signs] not in (
        ["="],
        [":="],
    ):
        return None
    (signs, (first, *rest)), *others = relation.sides[0]
    is_symbol = (
        first.kind == "NAME"
        and [item.text for item in rest] in ([], ["()"])
        and not (signs or others)
    )
    return first if is_symbol and first.name not in expression(relation.sides[1]).names else None


def universal_names(listing: Listing) -> set[str]:
    """What an assumption speaks of for all values."""
    entries = list(listing.entries)
    if "for all" in entries:
        return listing.of(entries[entries.index("for all") + 1 :]).names
    return expression(entries[0].sides[0]).names if _defines(listing) else set()  # type: ignore[union-attr]


def varying_names(listing: Listing) -> set[str]:
    """Those of them that can take other values. The S of a definition of L(h, S) cannot."""
    names = universal_names(listing)
    return {name for name in names if not (_defines(listing) and is_capital(name))}


def _defines(listing: Listing) -> bool:
    return listing.relation is not None and [sign.text for sign in listing.relation.signs] == [":="]


def read(listing: Listing, reader: Reader, assumed: Assumed) -> None:
    if phrase := properties.phrase_of(_quantified(listing)[0]):
        _read_phrase(phrase, *_quantified(listing), reader, assumed)
        return
    if declaration := _declaration(listing):
        _read_declaration(*declaration, reader, assumed)
        return
    if (event := events.definition(reader, listing)) is not None:
        assumed.definitions.append(event)
        return
    if listing.relation is not None and _defines(listing):
        equation = events.relation(reader, listing.relation)
        equation = (
            equation.operands[0](COORDINATE).operands[1]
            if equation.operator is L.FORALL
            else equation
        )
        if equation.operator is EQ:
            subject, meaning = equation.operands
            if subject.operator is None and subject.operands:
                assumed.definitions.append((subject, meaning))
                return
    entries = list(listing.entries)
    at = next((at for at, entry in enumerate(entries) if entry in ("for all", "if")), None)
    if at is None or (
        entries[at] == "if" and r"\dots" not in {i.text for run in listing.products() for i in run}
    ):
        if at is not None:
            raise Unread("write 'for all', or an assumption with no condition", listing.position)
        assumed.formulas += _relations(listing, reader)
        return
    end = len(entries) if at else next((at for at, entry in enumerate(entries) if entry == ":"), 2)
    below = listing.of(entries[at + 1 : end])
    body = listing.of(entries[: at - (entries[at - 1] in (",", ":"))] if at else entries[end + 1 :])
    ranged, bare = _without_range(below)
    if ranged.entries:
        formulas = _over(ranged, body, reader, lambda: _relations(body, reader))
    else:
        formulas = _relations(body, reader)
    _read_universal(bare, formulas, reader, assumed)


def _without_range(below: Listing) -> tuple[Listing, list[Listing]]:
    """What follows "for all", parted into what has a range and the symbols that have none."""
    parts = below.split(",")
    if not below.is_formula:
        return below.of([]), parts
    *before, last = parts
    signs = [sign.text for part in before[-1:] for one in part.relations for sign in one.signs]
    if signs == [r"\in"] and plain_symbol(last.item):  # As the z of "for all h ∈ H, z".
        return below.of(below.entries[:-2]), [last]
    return below, []


def _read_universal(
    symbols: Sequence[Listing], formulas: Sequence[Term], reader: Reader, assumed: Assumed
) -> None:
    """Assumptions for all values of some symbols. An index runs over those in use."""
    names = [plain_symbol(part.item) for part in symbols]
    if None in names:
        raise Unread("it is not clear which variable this binds", symbols[0].position)
    for formula in formulas:
        named = sorted((v for v in formula.free if v.name in names), key=repr)
        vectors_ = reader.symbols.vectors
        for variable in (v for v in named if v.subscripts == ((v.name, 0) in vectors_)):
            is_index = variable.name in reader.indices
            assumed.universal |= {variable.name} if is_index else set()
            formula = formula if is_index else ForAll(variable, formula)
        assumed.formulas.append(formula)


def _read_phrase(
    phrase: Phrase, body: Listing, below: Listing | None, reader: Reader, assumed: Assumed
) -> None:
    found: list[tuple[Term, bool]] = []

    def read_body(_: object) -> Term:
        if phrase.is_independence:
            family, limits = properties.independent_family(phrase, reader)
            found.extend(
                (formula, False) for formula in _of_family(family, limits, "iid" in phrase.after)
            )
        else:
            found.extend(properties.statements(phrase, reader))
        return L.TRUE

    if below is None:
        read_body(None)
    ranges = (
        domains.over(reader, Item("WORD", "", below.position, below=below), body, read_body)[0]
        if below
        else []
    )
    for formula, is_plain in found:
        (assumed.formulas if is_plain else assumed.structural).append(_for_all(ranges, formula))


def _for_all(ranges: Sequence[tuple[Var, Term]], formula: Term) -> Term:
    return reduce(
        lambda inner, bound: ForAll(bound[0], inner, within=bound[1]), reversed(ranges), formula
    )


def _relations(listing: Listing, reader: Reader) -> list[Term]:
    """A comma parts two relations, or lists the symbols that share a place in one."""
    parts = [part.relation for part in listing.split(",", "and")]
    if None in parts:
        return [reader.formula(listing)]
    chains: list[tuple[list[list[object]], list[Item]]] = []
    for relation in filter(None, parts):
        if chains and _continues(chains[-1], relation, reader):
            chains[-1][0][-1].append(relation.sides[0])
            chains[-1][0].extend([side] for side in relation.sides[1:])
            chains[-1][1].extend(relation.signs)
        else:
            chains.append(([[side] for side in relation.sides], list(relation.signs)))
    if not chains[-1][1]:
        raise Unread(
            "an assumption needs a relation, or a word such as \\text{ random}", listing.position
        )
    return [
        events.link(reader, pair[0], sign, pair[1])  # type: ignore[arg-type]
        for places, signs in chains
        for at, sign in enumerate(signs)
        for pair in product(places[at], places[at + 1])
        if not vectors.is_declaration(Relation(pair, [sign]))  # type: ignore[arg-type]
    ]


def _continues(
    chain: tuple[list[list[object]], list[Item]], relation: Relation, reader: Reader
) -> bool:
    places, signs = chain
    if not signs or not relation.signs or len(places[-1]) > 1:
        return True
    ends = [only_item(side) for side in (places[0][0], places[-1][0], relation.sides[0])]  # type: ignore[arg-type]
    is_sandwich = [item is not None and item.kind == "NAME" for item in ends] == [False, True, True]
    rising = all(sign.text in ("<", r"\le") for sign in (*signs, *relation.signs))
    short = len(signs) == len(relation.signs) == 1
    return (
        is_sandwich
        and rising
        and short
        and not reader.choices.other_way("whether a comma parts two assumptions")
    )


def _read_declaration(
    subjects: Sequence[Item], words: Sequence[str], reader: Reader, assumed: Assumed
) -> None:
    named = [item for item in subjects if item.kind == "NAME"]
    has_dots = len(named) < len(subjects)
    for word in words:
        if word in _PROPERTIES and has_dots:
            raise Unread(
                "dots are not modelled here; use one subscript that stands for all",
                subjects[0].position,
            )
        if word in _PROPERTIES:
            assumed.formulas += [_PROPERTIES[word](symbol(reader, item)) for item in named]
        if word == "finite":
            assumed.formulas += [L.Finite(domains.named_set(reader, item)) for item in named]
    if {"independent", "iid"} & set(words):
        read_independence(subjects, words, reader, assumed)


def read_independence(
    subjects: Sequence[Item], words: Sequence[str], reader: Reader, assumed: Assumed
) -> None:
    named = [item for item in subjects if item.kind == "NAME"]
    has_dots = len(named) < len(subjects)
    terms = [symbol(reader, item) for item in named]
    variables = [
        term.head for term in terms if isinstance(term, App) and isinstance(term.head, Var)
    ]
    if len(set(terms)) < len(terms):
        raise Unread("a variable is named twice", subjects[0].position)
    if any(OMEGA not in term.free for term in terms):
        raise Unread("a constant is declared independent", subjects[0].position)
    assumed.independent += variables
    assumed.alike += [set(variables)] if "iid" in words else []
    if has_dots or len(terms) == 1:
        if len(set(variables)) > 1 or variables[0].subscripts != 1:
            raise Unread(
                "name two variables or more, or one family such as X_i", subjects[0].position
            )
        limits = [terms[0].operands[0], terms[-1].operands[0]] if has_dots else []
        assumed.structural += _of_family(variables[0], limits, "iid" in words)
    elif any(
        term.free - {variable, OMEGA} for term, variable in zip(terms, variables, strict=True)
    ):
        raise Unread(
            "it is not clear which members of these families are independent", subjects[0].position
        )
    else:
        for one, other in combinations(terms, 2):
            assumed.structural += _of_pair(one, other, "iid" in words)


def _of_pair(one: Term, other: Term, alike: bool) -> Iterator[Term]:
    yield Independent(LAW, Range(1, 2), lambdas([OMEGA, _i], If(_i.eq(1), one, other)))
    if alike:
        test = Var("§g", function(one.sort, REAL))
        yield ForAll(test, E(OMEGA, LAW, test(one)).eq(E(OMEGA, LAW, test(other))))


def _of_family(family: Term, limits: Sequence[Term], alike: bool) -> Iterator[Term]:
    among = Range(*limits) if limits else None
    for formula in _of_pair(family(_k, OMEGA), family(Var("§j"), OMEGA), alike):
        yield ForAll(
            _k, ForAll(Var("§j"), _k.ne(Var("§j")).implies(formula), within=among), within=among
        )
    whole = lambdas([OMEGA, _i], family(_i, OMEGA))
    yield (
        Independent(LAW, among, whole)
        if among is not None
        else ForAll(_k, ForAll(_i, Independent(LAW, Range(_k, _i), whole)))
    )
