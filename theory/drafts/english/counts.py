"""Phrases that say how long a list is. ⟦k⟧ stands for a formula."""

import re

_COUNT_BEFORE = re.compile(
    r"(?:\b(?:of|have|has|are|given|with|consider|take) )"
    r"⟦(\d+)⟧ (?:[a-z.-]+ ){0,2}(?<!the )[a-z]{2,}[^i\W]s,? $",
    re.IGNORECASE,
)
_COUNT_AFTER = re.compile(
    r" (?:is|be|are|denote) (?:an? |the )?(?:(?:[a-z.]+ )?(?:set|sample|sequence|list) of )?"
    r"(?:(?:size|length) ⟦(\d+)⟧|⟦(\d+)⟧ (?:[a-z.-]+ ){0,2}[a-z]{3,}s\b)"
)


def count_of_list(before: str, after: str) -> int | None:
    """Which formula of the sentence counts the list that stands between these words."""
    found = _COUNT_BEFORE.search(before) or _COUNT_AFTER.match(after)
    return int(found[found.lastindex or 1]) if found else None
