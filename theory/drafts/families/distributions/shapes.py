"""The steps that this family serves even where no law is named."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from theory.drafts.formulas.tree import Item, Listing, alone, written

_ORDERS = {r"\le", "<"}


def suits_bernstein(listings: Sequence[Listing]) -> bool:
    """Whether it bounds a probability for an independent sum, and speaks of a second moment."""
    texts = {item.text for listing in listings for item in listing.items()}
    is_tail = any(item.text == r"\P" for item in listings[0].items()) and r"\sum" in texts
    is_independent = any(word in one.entries for one in listings for word in ("independent", "iid"))
    powers = (item.above for listing in listings for item in _averaged(listing) if item.above)
    return is_tail and is_independent and (r"\Var" in texts or "2" in map(written, powers))


def suits_hoeffding(listings: Sequence[Listing]) -> bool:
    """Whether it holds the mean of an exponential of a variable that has a range."""
    inside = list(_averaged(listings[0]))
    has_moment = any(item.text == r"\exp" or (item.text == "e" and item.above) for item in inside)
    return has_moment and not {i.name for i in inside}.isdisjoint(_ranged(listings[1:]))


def _averaged(listing: Listing) -> Iterator[Item]:
    """What stands in the first factor under each E."""
    for run in listing.products():
        for at, (item, after) in enumerate(pairwise(run)):
            if item.text == r"\E":
                yield from alone(*run[at + 1 : at + 2 + (after.kind == "OPERATOR")]).items()


def _ranged(assumptions: Sequence[Listing]) -> Iterator[str]:
    """The X of X ∈ [a, b], of a ≤ X ≤ b and of |X| ≤ b."""
    for sides, signs in (relation for listing in assumptions for relation in listing.relations):
        texts = [sign.text for sign in signs]
        first, last = sides[0][0].items[0], sides[-1][0].items[0]
        if texts == [r"\in"] and last.is_bracket("[]"):
            yield first.name
        elif len(texts) == 2 and _ORDERS.issuperset(texts):
            yield sides[1][0].items[0].name
        elif texts and _ORDERS.issuperset(texts) and first.text == "||":
            yield from first.parts[0].names
