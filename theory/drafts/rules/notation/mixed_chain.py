r"""A chain has both ≤ and ≥.

Such a chain says nothing about its two ends, so one of the signs is likely to be turned round.

Example:
    \[ a \le b \ge c . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for chain in math.claims:
            rising = [sign.nodes[0].span for sign in chain.signs if sign.text in ("<", r"\le")]
            falling = [sign.nodes[0].span for sign in chain.signs if sign.text in (">", r"\ge")]
            if rising and falling:
                first, turn = sorted([rising[0], falling[0]], key=lambda span: span.start)
                message = "this chain mixes ≤ and ≥, so it says nothing about its two ends"
                yield Slip(turn, message, [Related(first, "it goes the other way here")])
