"""The names by which authors call known theorems."""

import re
from collections.abc import Iterable

_NAMES = {
    "hoeffding": r"(?<!azuma )hoeffding(?!(s| s)? lemma)(?! azuma)",
    "mcdiarmid": r"mc ?diarmid|bounded differences?",
    "theorem 2": r"\b(thm|theorem) ?2\b(?! \d)(?! (janson|mcdiarmid))|usunier",
    "janson": r"janson",
    "union": r"\bunion|\bboole|bonferroni",
}
_TAIL_BOUND = re.compile("Hoeffding|McDiarmid|Chebyshev|Markov|Chernoff|sub-Gaussian")
SAUER = "Sauer's lemma"
SYMMETRIZATION = "symmetrization"
# The search applies these unasked, and cites them by these names.
LEMMAS = {
    "Azuma's inequality": r"azuma",
    "Bernstein's inequality": r"bernstein",
    "Hoeffding's lemma": r"hoeffding(s| s)? lemma",
    "Massart's lemma": r"massart",
    "Pinsker's inequality": r"pinsker",
    SAUER: r"sauer",
    SYMMETRIZATION: r"symmetri[sz]",
    "the contraction lemma": r"contraction (lemma|inequality|principle)|ledoux talagrand",
}


def named_in(text: str) -> list[str]:
    return [theorem for theorem, pattern in _NAMES.items() if re.search(pattern, _words(text))]


def published_in(text: str) -> list[str]:
    """As `named_in`, for prose, in which a numbered theorem is the author's own."""
    lemmas = [lemma for lemma, pattern in LEMMAS.items() if re.search(pattern, _words(text))]
    return [theorem for theorem in named_in(text) if theorem != "theorem 2"] + lemmas


def results_in(text: str) -> list[str]:
    """The ids of the parts of Theorem 6 that the text names: all three, unless it says which."""
    parts = re.findall(r"\b(?:thm|theorem) 6(?: ([123]))?\b(?! \d)", _words(text))
    return [f"thm6.{part}" for named in parts for part in named or "123"]


def setting_in(text: str) -> str | None:
    """The id of the result in the words “as in Theorem 6.2”, if they are the whole text."""
    found = re.fullmatch(r"(?:(?:is|are) )?as in (?:thm|theorem) 6 ([123])", _words(text))
    return f"thm6.{found[1]}" if found else None


def _words(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", text.lower()))


def has_a_known_bound(cited: Iterable[str]) -> bool:
    """Whether what a proof cites holds an inequality whose constants every reader knows."""
    return any(name in LEMMAS or _TAIL_BOUND.search(name) for name in cited)
