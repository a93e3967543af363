"""The words that may stand in an assumption or an event, each reduced to one spelling."""

import re

LIPSCHITZ, DIFFERENCES, INPUTS = "-Lipschitz", "has bounded differences", "with respect to"
COVERED, SPLITS = "have a fractional cover of weight", "splits along a fractional cover of weight"
_SYNONYMS = {
    DIFFERENCES: ["with bounded differences"],
    COVERED: ["has a fractional cover of weight"],
    "if": ["when", "for"],
    "otherwise": ["else", "o.w.", "otherwise."],
    "for all": ["for every", "for each", "for any"],
    "random": ["random variable", "random variables"],
    "constant": ["constants", "deterministic"],
    "function": ["functions"],
    "iid": ["i.i.d."],
    "integer": ["integers"],
    "event": ["events"],
    "nonnegative": ["non-negative"],
    "is": ["are"],
    "vector": ["vectors"],
    "matrix": ["matrices"],
}
_OTHERS = [LIPSCHITZ, INPUTS, SPLITS, "and", "or", "not", "independent", "real", "even", "odd"]
_WORDS = {word: word for word in (*_SYNONYMS, *_OTHERS, "finite", "positive", ",")}
_WORDS |= {synonym: word for word, synonyms in _SYNONYMS.items() for synonym in synonyms}
_WORDS |= dict.fromkeys(["such that", "s.t."], ":")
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
