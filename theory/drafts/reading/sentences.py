"""An assumption in words, as a pattern that a family can match."""

import re
from typing import NamedTuple

from theory.drafts.formulas.tree import Listing, Relation

_PHRASE = re.compile(r"\\text\{ (.*) \}")
_FOR_ALL = re.compile(r"(?:(.*) )?for (?:all|every|each|any)")
_FILLERS = {"is", "are", "be", "a", "an", "the", "and", ",", "also", "both"}


class Sentence(NamedTuple):
    """“f, g are μ-strongly convex on K” has the words “# strongly convex on #”.

    The words are in lower case, without hyphens, articles, “is” and “and”. Each # stands for one
    of the parts.
    """

    subjects: list[Listing]
    words: str
    parts: list[Listing]


def sentence_of(listing: Listing) -> Sentence | None:
    """None unless the listing starts with its subjects, and has words after them."""
    entries = list(listing.entries)
    subjects = []
    while entries and isinstance(entries[0], Relation):
        subjects.append(listing.of(entries[:1]))
        goes_on = entries[1:2] in ([","], ["and"]) and not isinstance([*entries, ""][2], str)
        entries = entries[2:] if goes_on else entries[1:]
    words = []
    parts = []
    for entry in entries:
        if isinstance(entry, Relation):
            words.append("#")
            parts.append(listing.of([entry]))
        else:
            text = phrase[1] if (phrase := _PHRASE.fullmatch(entry)) else entry
            words += [w for w in text.lower().replace("-", " ").split() if w not in _FILLERS]
    if not subjects or not words:
        return None
    return Sentence(subjects, " ".join(words), parts)


def with_quantifier_apart(listing: Listing) -> tuple[Listing, Listing | None]:
    """What is said, and what follows the “for all” after it, if there is one."""
    entries: list[Relation | str] = []
    for entry in listing.entries:
        phrase = _PHRASE.fullmatch(entry) if isinstance(entry, str) else None
        if phrase and (ending := _FOR_ALL.fullmatch(phrase[1])):
            entries += [rf"\text{{ {ending[1]} }}", "for all"] if ending[1] else ["for all"]
        else:
            entries.append(entry)
    body, *rest = listing.of(entries).split("for all")
    return (body, rest[0]) if len(rest) == 1 and body.entries else (listing, None)
