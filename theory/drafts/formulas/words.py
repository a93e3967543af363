"""The words that may stand in an assumption or an event, each reduced to one spelling."""

import re

LIPSCHITZ, DIFFERENCES, INPUTS = "-Lipschitz", "has bounded differences", "with respect to"
COVERED, SPLITS = "have a fractional cover of weight", "splits along a fractional cover of weight"
_WORDS = {
    **{word: word for word in (LIPSCHITZ, DIFFERENCES, INPUTS, COVERED, SPLITS)},
    "with bounded differences": DIFFERENCES, "has a fractional cover of weight": COVERED,
    "and": "and", "or": "or", "not": "not", "if": "if", "when": "if", "for": "if", "otherwise": "otherwise",
    "else": "otherwise", "for all": "for all", "for every": "for all", "for each": "for all", "for any": "for all",
    "such that": ":", "s.t.": ":", "o.w.": "otherwise", "otherwise.": "otherwise",
    "random": "random", "random variable": "random", "random variables": "random", "constant": "constant",
    "constants": "constant", "deterministic": "constant", "function": "function", "functions": "function",
    "independent": "independent", "i.i.d.": "iid", "iid": "iid", "real": "real", "integer": "integer",
    "integers": "integer", "even": "even", "odd": "odd", "finite": "finite", "event": "event", "events": "event",
    "positive": "positive", "nonnegative": "nonnegative", "non-negative": "nonnegative", "is": "is", "are": "is",
    "vector": "vector", "vectors": "vector", "matrix": "matrix", "matrices": "matrix", ",": ",",
}  # fmt: skip
_WORD = re.compile(
    r"\s*(" + "|".join(map(re.escape, sorted(_WORDS, key=len, reverse=True))) + r")(?![A-Za-z])"
)


def words(text: str) -> list[str] | None:
    """The known words that make up the text, if it holds no others."""
    return None if _WORD.sub("", text).strip() else [_WORDS[word] for word in _WORD.findall(text)]
