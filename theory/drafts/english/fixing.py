"""Words by which a sentence brings in a symbol, and keeps it for the sentences that follow."""

import re

_FIXING = re.compile(
    r"\b(?:fix\w*|let|given|consider|suppose|assume|choose|pick|take|denotes?|write|defined?"
    r"|exists?|there (?:is|are)|some|any|each|every|an?)\b",
    re.IGNORECASE,
)
_QUANTIFIER = re.compile(r"\bfor (?:all|each|every|any) $")


def brings_in(before: str) -> bool:
    """Whether what follows these words of a sentence may be new."""
    return bool(_FIXING.search(before))


def quantifies(before: str) -> bool:
    """Whether the words end as in "... for all"."""
    return bool(_QUANTIFIER.search(before))
