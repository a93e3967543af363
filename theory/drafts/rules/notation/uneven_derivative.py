r"""A derivative has one sign above the bar and another below it, or its order is out of place.

A second derivative is written ∂²f/∂x², and neither ∂²f/∂²x nor ∂f/dx.

Example:
    \[ I := \frac{\partial^2 f}{\partial^2 \theta} . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, Row, spelling, walk
from theory.drafts.rules.usage.binders import is_differential
from theory.drafts.rules.usage.edits import named
from theory.drafts.rules.usage.index import usage_of

SEVERITY = WARNING
_PARTIAL = r"\partial"


def check(document: Document) -> Iterator[Slip]:
    for formula in usage_of(document).formulas:
        if _PARTIAL not in formula.pieces:
            continue
        for atom in (atom for clause in formula.clauses for atom in walk(clause)):
            if atom.text == r"\frac" and _is_derivative(*atom.parts):
                above, below = atom.parts
                if message := _fault(above[0], below):
                    yield Slip(
                        below[0].whole_span, message, [Related(above[0].whole_span, "above")]
                    )


def _is_sign(atom: Atom) -> bool:
    return not atom.below and (atom.text in (_PARTIAL, r"\delta") or is_differential(atom))


def _is_derivative(above: Row, below: Row) -> bool:
    if not above or len(below) < 2 or below[1].kind is not Kind.LETTER:
        return False
    return _is_sign(above[0]) and _is_sign(below[0]) and _PARTIAL in (above[0].text, below[0].text)


def _fault(sign: Atom, below: Row) -> str:
    if sign.text != below[0].text:
        return f"this derivative has {named(sign)} above the bar and {named(below[0])} below it"
    if len(below) != 2 or below[1].styles:
        return ""
    if below[0].above:
        return "the order of this derivative belongs on the variable, and not on the ∂ below"
    orders = [spelling(sign.above) or "1", spelling(below[1].above) or "1"]
    if sign.above and all(order.isdigit() for order in orders) and orders[0] != orders[1]:
        return f"this derivative has order {orders[0]} above the bar and {orders[1]} below it"
    return ""
