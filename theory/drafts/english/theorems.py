"""The names by which authors call known theorems."""

import re

_NAMES = {
    "hoeffding": r"(?<!azuma )hoeffding(?!(s| s)? lemma)(?! azuma)",
    "mcdiarmid": r"mc ?diarmid|bounded differences?",
    "theorem 2": r"\b(thm|theorem) ?2\b(?! \d)(?! (janson|mcdiarmid))|usunier",
    "janson": r"janson",
    "union": r"\bunion|\bboole|bonferroni",
}


def named_in(text: str) -> list[str]:
    words = " ".join(re.findall(r"[a-z]+|\d+", text.lower()))
    return [theorem for theorem, pattern in _NAMES.items() if re.search(pattern, words)]
