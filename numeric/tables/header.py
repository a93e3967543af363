"""Which row is the header, and which column a name means."""

import unicodedata
from collections.abc import Sequence

SEARCHED_ROWS = 100


def folded(text: str) -> str:
    """One spelling, whatever the letter case, the spaces and the way that accents are encoded."""
    visible = "".join(
        c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf"
    )
    return " ".join(visible.casefold().split())


def _name(text: str) -> str:
    return folded(text.replace("_", " "))


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """The positions of the columns that a name may mean. Its exact spelling comes first."""
    exact = [at for at, name in enumerate(names) if name == wanted.strip()]
    return exact or [at for at, name in enumerate(names) if _name(name) == _name(wanted)]


def find_header(
    rows: Sequence[Sequence[str]], wanted: Sequence[str]
) -> tuple[int, tuple[int, int]]:
    """The first row with most of the wanted names, and how well it fits.

    A title has fewer cells than a header.
    """
    names = set(map(_name, wanted))
    fits = [
        (len(names.intersection(map(_name, row))), sum(bool(cell.strip()) for cell in row))
        for row in rows
    ]
    found, filled = max(fits, default=(0, 0))
    if not found:
        # Nothing to go by but width, and a header may leave the name of an index column out.
        at = next(
            (at for at, fit in enumerate(fits) if fit[1] >= max(filled - 1, min(filled, 2))), 0
        )
        return at, fits[at] if fits else (0, 0)
    # A title or a cell of data may happen to be a column's name.
    at = next(at for at, fit in enumerate(fits) if fit[0] == found and fit[1] >= min(filled, 2))
    return at, fits[at]
