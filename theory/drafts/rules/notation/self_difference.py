r"""A term is subtracted from itself.

One of the two has lost the star, prime or index that set it apart. A term that is added and
subtracted in a longer sum, a difference that its chain calls 0, and a difference set A − A are in
order.

Example:
    \[ R_T = \sum_{t=1}^T \big( f_t(x_t) - f_t(x_t) \big) . \]
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand, alone, written
from theory.printing.plain import plain

SEVERITY = WARNING

_SUMMING = (r"\sum", r"\sup", r"\max", r"\inf", r"\min")


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for chain in math.clauses:
            for formula in chain.formulas:
                if "-" in formula.texts:
                    for left, right in _self_differences(formula.tree, _defines(chain)):
                        if not _is_meant(chain):
                            yield _slip(formula, left, right)


def _is_meant(chain: Chain) -> bool:
    return any(side.texts == ("0",) for side in chain.formulas)


def _defines(chain: Chain) -> bool:
    return [sign.text for sign in chain.signs] == [":="]


def _self_differences(
    tree: Listing, is_defined: bool
) -> Iterator[tuple[Sequence[Item], Sequence[Item]]]:
    """A bare x − x is a step of a calculation. In a distance or a definition it is not."""
    holders = [(tree, is_defined)]
    holders += [(part, _is_distance(item)) for item in tree.items() for part in item.listings()]
    for listing, is_distance in holders:
        for side in (side for relation in listing.relations for side in relation.sides):
            if len(side) == 2 and (left := _cancelled(side[0], side[1])):
                if is_distance or len(left) < len(side[0].items) or _is_call(left):
                    yield left, side[1].items


def _is_call(term: Sequence[Item]) -> bool:
    return len(term) > 1 and any(item.parts for item in term)


def _is_distance(item: Item) -> bool:
    is_squared = item.is_bracket() and item.above is not None
    return is_squared or item.is_bracket("||", r"\|\|", r"\langle\rangle")


def _cancelled(first: Summand, second: Summand) -> Sequence[Item]:
    """The items of the first that the second takes away, if that leaves nothing."""
    if first.signs or second.signs != "-":
        return []
    items = first.items
    extra = len(items) - len(second.items)
    if extra > 0 and items[extra - 1].text in _SUMMING:
        items = items[extra:]
    if [item.text for item in items] != [item.text for item in second.items]:
        return []
    term = alone(*items)
    is_same = written(term) == written(alone(*second.items))
    is_vague = any(item.kind in ("DOTS", "SYMBOL") for item in term.items())
    is_vague |= items[-1].kind == "NAME" and items[-1].text.lstrip("\\")[:1].isupper()
    return items if is_same and term.names - {r"\infty"} and not is_vague else []


def _slip(formula: Formula, left: Sequence[Item], right: Sequence[Item]) -> Slip:
    term = formula.part(right[0].position, right[-1].end)
    first = Related(formula.span_at(left[0].position, left[-1].end), "it stands here too")
    return Slip(term.span, f"{plain(term.text)} is subtracted from itself", [first])
