"""Reads a relation with O, o, Ω, Θ, Õ, ≲, ≳ or ≍."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from theory.drafts.conventions import letter_of
from theory.drafts.families.rates.claims import Comparison, Limit
from theory.drafts.formulas.tree import Item, Listing, Relation, Summand, alone, expression, written
from theory.drafts.formulas.vocabulary import ORDERS_OF_RATES
from theory.drafts.reading.reader import Reader
from theory.logic.search.polynomials import ZERO, total
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import Abs

OMEGA, THETA = r"\Omega", r"\Theta"
_MIRRORED = {"=": "=", r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_LIMITS = {r"\infty": False, r"+ \infty": False, "0": True, "0^+": True}


class Order(NamedTuple):
    """One summand such as −T·Õ(1/√T)."""

    letter: str
    has_tilde: bool
    is_subtracted: bool
    size: Term


class Side(NamedTuple):
    plain: Term
    orders: Sequence[Order]


class Written(NamedTuple):
    """A relation of rates, before it is known which symbols vary."""

    comparisons: Sequence[Comparison]
    is_little: bool = False
    hides_logarithms: bool = False
    may_hide_logarithms: bool = False  # Some authors let ≲ do so.


def limits_of(listing: Listing) -> list[Limit] | None:
    """From n, T → ∞ and from ε → 0."""
    *before, last = listing.entries
    if not isinstance(last, Relation) or len(last.signs) != 1:
        return None
    if last.signs[0].text not in (r"\to", r"\downarrow"):
        return None
    target = written(expression(last.sides[1]))
    items = [part.item for part in listing.of([*before, Relation(last.sides[:1], [])]).split(",")]
    names = [item.name for item in items if item and item.kind == "NAME" and item.is_plain]
    if target not in _LIMITS or len(names) < len(items):
        return None
    is_two_sided = target == "0" and last.signs[0].text == r"\to"
    return [Limit(Var(name), _LIMITS[target], is_two_sided) for name in names]


def _orders_in(reader: Reader, listing: Listing) -> int:
    return sum(reader.is_order(*pair) for run in listing.products() for pair in pairwise(run))


def _side(reader: Reader, listing: Listing) -> Side | None:
    """None if an order stands anywhere but at the end of a summand, after a plain coefficient."""
    if listing.relation is None or listing.relation.signs:
        return None
    plain: list[Summand] = []
    orders = []
    for signs, items in listing.relation.sides[0]:
        count = _orders_in(reader, alone(*items))
        if not count:
            plain.append(Summand(signs, items))
            continue
        before = items[:-2]
        before = before[:-1] if before and before[-1].text == r"\cdot" else before
        is_last = count == 1 and len(items) > 1 and reader.is_order(items[-2], items[-1])
        is_bare = is_last and items[-1].is_plain and items[-2].is_plain and len(signs) < 2
        if not is_bare or any(item.kind == "OPERATOR" or item.text == "/" for item in before):
            return None
        size = reader.number(items[-1].parts[0])
        size = reader.number(alone(*before)) * size if before else size
        name = items[-2].name
        orders.append(Order(letter_of(name), r"\tilde" in name, signs == "-", size))
    return Side(reader.number(expression(plain)) if plain else ZERO, orders)


def _size(orders: Sequence[Order]) -> Term:
    return total([Abs(order.size) for order in orders])


def relation(reader: Reader, left: Listing, sign: Item, right: Listing) -> Written | None:
    counts = [_orders_in(reader, side) for side in (left, right)]
    if sign.text in ORDERS_OF_RATES and not any(counts):
        one, other = reader.number(left), reader.number(right)
        upper, lower = Comparison(one, other), Comparison(other, one)
        pairs = dict(zip(ORDERS_OF_RATES, ([upper], [lower], [upper, lower]), strict=True))[
            sign.text
        ]
        return Written(pairs, may_hide_logarithms=True)
    if not any(counts) or sign.text not in _MIRRORED:
        return None
    first, second = _side(reader, left), _side(reader, right)
    if first is None or second is None:
        return None
    if not second.orders:
        # O(T) = 2T says no more than which constant was meant.
        return None if sign.text == "=" else _of_orders(second, _MIRRORED[sign.text], first)
    return _of_orders(first, sign.text, second)


def _of_orders(left: Side, sign: str, right: Side) -> Written | None:
    kinds = {(order.letter, order.has_tilde, order.is_subtracted) for order in right.orders}
    if len(kinds) > 1:
        return None
    letter, has_tilde, is_subtracted = kinds.pop()
    excess = left.plain if right.plain == ZERO else left.plain - right.plain
    excess = -excess if is_subtracted else excess
    direction = {"=": 0, r"\le": 1, "<": 1}.get(sign, -1) * (-1 if is_subtracted else 1)
    # Without a term to add it to, an order is a class of functions, whatever their signs.
    signed = Abs(excess) if right.plain == ZERO and not direction else excess
    upper = Comparison(excess if direction else Abs(excess), _size(right.orders))
    lower = Comparison(_size(right.orders), signed)
    if left.orders:
        are_upper = all(o.letter in ("O", THETA) and o.has_tilde <= has_tilde for o in left.orders)
        if not are_upper or letter not in ("O", "o") or direction < 0:
            return None
        upper = upper._replace(small=total([upper.small, _size(left.orders)]))
    is_upper = letter != OMEGA and direction >= 0
    is_lower = letter in (OMEGA, THETA) and direction <= 0
    pairs = [pair for pair, is_meant in ((upper, is_upper), (lower, is_lower)) if is_meant]
    if not pairs or (letter == "o" and has_tilde):
        return None
    return Written(pairs, is_little=letter == "o", hides_logarithms=has_tilde)


def names_in_the_bound(reader: Reader, left: Listing, sign: Item, right: Listing) -> set[str]:
    """The symbols inside the orders of the side that gives the rate, or on the right of ≲."""
    if sign.text in ORDERS_OF_RATES:
        return right.names
    side = right if _orders_in(reader, right) else left
    pairs = (pair for run in side.products() for pair in pairwise(run))
    return {name for pair in pairs if reader.is_order(*pair) for name in pair[1].parts[0].names}
