r"""A relation stands inside the argument of a function of numbers.

A bracket closes too late: exp(a ≤ b) is meant to be exp(a) ≤ b. Probabilities, indicators,
conditions and sets may hold relations.

Example:
    \[ \ln(1 + x \le x) . \]
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, written
from theory.printing.plain import plain

SEVERITY = WARNING

_OF_NUMBERS = {*known.FUNCTIONS.split(), *known.UNMODELLED_FUNCTIONS.split(), r"\Var"}
_COMPARING = {"=", "<", ">", r"\le", r"\ge", r"\lesssim", r"\gtrsim", r"\approx"}
_SPELLINGS = {
    text for text in (*known.ALIASES, *_COMPARING) if known.ALIASES.get(text, text) in _COMPARING
}


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        has_claim = math.is_inline or any(chain.signs for chain in math.clauses)
        for formula in math.formulas():
            if not _SPELLINGS.isdisjoint(formula.texts):
                for run in formula.tree.products():
                    yield from _slips(formula, run, has_claim)


def _slips(formula: Formula, run: Sequence[Item], has_claim: bool) -> Iterator[Slip]:
    for at, item in enumerate(run):
        before = run[at - 1] if at else None
        is_power = item.text in ("e", r"\mathrm{e}") and item.above is not None
        signs = [sign for part in item.listings() if (sign := _comparison(part))]
        signs = [sign for sign in signs if is_power or sign.position < item.head_end]
        if len(signs) != 1:
            continue
        holder = "an exponent" if is_power else _holder(item, before)
        if not holder and not has_claim and _closes_late(item, before):
            holder = "brackets, and the display then says nothing"
        if holder:
            message = f"this {plain(signs[0].text)} stands inside {holder}"
            related = Related(formula.span_at(item.position), "which starts here")
            yield Slip(formula.span_of(signs[0]), message, [related])


def _closes_late(item: Item, before: Item | None) -> bool:
    """Whether the same function stands again after the sign, as in f(x + y ≤ f(x) + f(y))."""
    relation = item.parts[0].relation if item.kind == "fenced" else None
    if relation is None:
        return False
    later = [other.text for summand in relation.sides[1] for other in summand.items]
    if item.is_bracket():
        return before is not None and (before.text, item.text) in pairwise(later)
    return item.text in later


def _comparison(listing: Listing) -> Item | None:
    """Its sign, if it is one comparison and no more."""
    relation = listing.relation
    if relation is None or not relation.signs or relation.signs[0].text not in _COMPARING:
        return None
    # An unknown sign may be a condition's bar.
    items = (item for summand in relation.sides[0] for item in summand.items)
    return None if any(item.kind == "SYMBOL" for item in items) else relation.signs[0]


def _holder(item: Item, before: Item | None) -> str:
    """What a message calls the item, if only a number may stand in it."""
    if item.kind == "root":
        return "a root"
    if item.kind == "fraction" and item.text == r"\frac":
        return "a fraction"
    if item.is_bracket(r"\|\|"):
        return "a norm"
    is_square = item.above is not None and written(item.above) == "2"
    if item.is_bracket("()") and is_square and (before is None or before.text not in (r"\P", "P")):
        return "a square"
    if before is not None and before.text in _OF_NUMBERS and item.is_bracket("()"):
        return f"the argument of {before.text[1:].replace('ln', 'a logarithm')}"
    if before is not None and before.text == r"\E" and item.is_bracket("()", "[]"):
        return "an expectation, with no indicator round it"
    return ""
