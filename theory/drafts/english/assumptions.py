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


_RUN = re.compile(
    r"(?<=\s)(i\.i\.d\.|[a-z][-a-z]+)( (i\.i\.d\.|a(?= [a-z]{3})|[a-z][-a-z]+))*(?=[\s,;]|$)"
)


def with_words_as_text(comment: str) -> str:
    """The comment with \\text round its words, as in `X_i are independent`."""
    if r"\text" in comment or comment.strip() == "nothing":
        return comment
    return _RUN.sub(lambda run: rf"\text{{ {run[0]} }}" if _is_prose(run[0]) else run[0], comment)


def _is_prose(run: str) -> bool:
    is_long = any(re.fullmatch(r"(?=.*[aeou])[a-z]{5,}", word) for word in run.split())
    return is_long or words(run) is not None
