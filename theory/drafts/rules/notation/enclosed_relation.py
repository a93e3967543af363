r"""A relation stands inside the argument of a function of numbers.

A bracket closes too late: exp(a ≤ b) is meant to be exp(a) ≤ b. Probabilities, indicators,
conditions and sets may hold relations.

Example:
    \[ \ln(1 + x \le x) . \]
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing
from theory.printing.plain import plain

SEVERITY = WARNING

_OF_NUMBERS = {*known.FUNCTIONS.split(), *known.UNMODELLED_FUNCTIONS.split(), r"\Var"}
_COMPARING = {"=", "<", ">", r"\le", r"\ge", r"\lesssim", r"\gtrsim", r"\approx"}
_SPELLINGS = {
    text for text in (*known.ALIASES, *_COMPARING) if known.ALIASES.get(text, text) in _COMPARING
}


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for formula in math.formulas():
            if not _SPELLINGS.isdisjoint(formula.texts):
                for run in formula.tree.products():
                    yield from _slips(formula, run)


def _slips(formula: Formula, run: Sequence[Item]) -> Iterator[Slip]:
    for at, item in enumerate(run):
        signs = [sign for part in item.parts if (sign := _comparison(part))]
        if len(signs) == 1 and (holder := _holder(item, run[at - 1] if at else None)):
            message = f"this {plain(signs[0].text)} stands inside {holder}"
            related = Related(formula.span_at(item.position), "which starts here")
            yield Slip(formula.span_of(signs[0]), message, [related])


def _comparison(listing: Listing) -> Item | None:
    """Its sign, if it is one comparison and no more."""
    relation = listing.relation
    if relation and relation.signs and relation.signs[0].text in _COMPARING:
        return relation.signs[0]
    return None


def _holder(item: Item, before: Item | None) -> str:
    """What a message calls the item, if only a number may stand in it."""
    if item.kind == "root":
        return "a root"
    if item.kind == "fraction" and item.text == r"\frac":
        return "a fraction"
    if item.is_bracket(r"\|\|"):
        return "a norm"
    if before is not None and before.text in _OF_NUMBERS and item.is_bracket("()"):
        return f"the argument of {before.text[1:].replace('ln', 'a logarithm')}"
    if before is not None and before.text == r"\E" and item.is_bracket("()", "[]"):
        return "an expectation, with no indicator round it"
    return ""
