"""Words by which a sentence brings in a symbol, and keeps it for the sentences that follow."""

import re

_FIXING = re.compile(
    r"\b(?:fix\w*|let|given|consider|suppose|assume|choose|pick|take|denotes?|write|defined?"
    r"|exists?|there (?:is|are)|some|any|each|every|an?)\b",
    re.IGNORECASE,
)
_QUANTIFIER = re.compile(r"\bfor (?:all|each|every|any) $")
_TENDING = re.compile(r"\b(?:as|when|letting) $", re.IGNORECASE)
_GROWING = re.compile(r" (?:(?:goes|tends|grows) to|approaches) infinity")


def lets_tend(before: str) -> bool:
    """Whether the words end as in "... converges as"."""
    return bool(_TENDING.search(before))


def says_it_grows(after: str) -> bool:
    return bool(_GROWING.match(after))


def brings_in(before: str) -> bool:
    """Whether what follows these words of a sentence may be new."""
    return bool(_FIXING.search(before))


def quantifies(before: str) -> bool:
    """Whether the words end as in "... for all"."""
    return bool(_QUANTIFIER.search(before))
