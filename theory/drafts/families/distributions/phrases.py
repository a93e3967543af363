"""Recognises an assumption that gives variables a law: `X ∼ N(0, 1)`, or the same in words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from theory.drafts.conventions import is_word, letter_of
from theory.drafts.formulas.tree import Item, Listing, Relation, alone, written
from theory.drafts.reading.sentences import sentence_of

BERNOULLI, RADEMACHER, GAUSSIAN, UNIFORM = "Bernoulli", "Rademacher", "Gaussian", "uniform"
EXPONENTIAL, BINOMIAL, SUB_GAUSSIAN = "exponential", "binomial", "sub-Gaussian"
FAIR_GAME, UNBOUNDED = "martingale differences", "some unbounded law"
PROXY = "variance proxy"  # Said where a sub-Gaussian parameter is plainly a variance.

_NAMES = {
    BERNOULLI: "ber bern bernoulli",
    RADEMACHER: "rad rademacher",
    GAUSSIAN: "n normal gaussian",
    UNIFORM: "u unif uniform",
    EXPONENTIAL: "exp exponential",
    BINOMIAL: "bin binom binomial",
    SUB_GAUSSIAN: "subg",
    UNBOUNDED: "poi pois poisson geom geo geometric cauchy lap laplace gamma gumbel pareto chi",
}
_LAW_OF_NAME = {name: law for law, names in _NAMES.items() for name in names.split()}
_WITH = r"(?: with| of)?"
_WORDINGS = [
    (RADEMACHER, r"rademacher(?: signs?)?"),
    (BERNOULLI, rf"bernoulli(?:{_WITH}(?: parameter| mean| success probability)? #)?"),
    (GAUSSIAN, r"standard (?:gaussian|normal)s?"),
    (GAUSSIAN, r"(?:gaussian|normal(?:ly)?)s? with mean # variance #"),
    (UNIFORM, r"uniform(?:ly)? (?:on|over|in) #"),
    (SUB_GAUSSIAN, r"# sub ?gaussian"),
    (SUB_GAUSSIAN, rf"sub ?gaussian{_WITH} (?:variance (?:proxy|factor|parameter)|parameter) #"),
    (FAIR_GAME, r"(?:form )?martingale differences?(?: sequence)?"),
    (
        UNBOUNDED,
        r"(?:conditionally |# )*(?:gaussian|normal|sub ?gaussian|sub ?exponential|poisson)",
    ),
]
_IDLE = re.compile(r"\b(?:random|variables?|distributed|mutually)\b")
_IID = re.compile(r"\b(?:iid|i i d|independent identically)\b")
_CENTRED = re.compile(r"\b(?:with )?(?:zero mean|mean zero|cent(?:e?red))\b")


class Statement(NamedTuple):
    subjects: Sequence[Listing]
    law: str
    parameters: Sequence[Listing]
    words: Sequence[str] = ()  # Any of "iid", "independent", "centred" and `PROXY`.

    @property
    def items(self) -> list[Item]:
        return [item for subject in self.subjects if (item := subject.item) is not None]

    @property
    def names(self) -> set[str]:
        return {item.name for item in self.items if item.kind == "NAME"}


def statement_of(listing: Listing) -> Statement | None:
    found = _with_a_tilde(listing) or _in_words(listing)
    if found is None or len(found.items) < len(found.subjects) or not found.names:
        return None
    are_symbols = all(item.kind in ("NAME", "DOTS") and item.above is None for item in found.items)
    return found if are_symbols else None


def _named(items: Sequence[Item]) -> tuple[str, list[Listing]] | None:
    """The law that N(0, 1) or U[a, b] names, with its parameters."""
    name, *rest = items
    is_named = is_word(name.text) or letter_of(name.text) in ("N", "U", r"\chi")
    law = _LAW_OF_NAME.get(letter_of(name.text).lstrip("\\").lower()) if is_named else None
    if name.kind != "NAME" or law is None or len(rest) > 1 or any(i.kind != "fenced" for i in rest):
        return None
    if law == UNBOUNDED or not (name.is_plain and all(item.is_plain for item in rest)):
        return (UNBOUNDED, []) if law in (UNBOUNDED, GAUSSIAN, EXPONENTIAL) else None
    if law == UNIFORM and rest:
        inside = rest[0].parts[0].item
        is_wrapped = rest[0].text == "()" and inside is not None and inside.kind == "fenced"
        return law, [rest[0].parts[0] if is_wrapped else alone(rest[0])]
    return law, rest[0].parts[0].split(",") if rest else []


def _with_a_tilde(listing: Listing) -> Statement | None:
    entries = list(listing.entries)
    at = next((at for at, e in enumerate(entries) if isinstance(e, Relation) and e.signs), None)
    relation = entries[at] if at is not None else None
    if at is None or not isinstance(relation, Relation):
        return None
    words = [word for word in entries[at + 1 :] if word not in (",", "is", "and")]
    law = relation.sides[-1]
    if [sign.text for sign in relation.signs] != [r"\sim"] or len(law) > 1 or law[0].signs:
        return None
    named = _named(law[0].items)
    if named is None or any(word not in ("iid", "independent") for word in words):
        return None
    subjects = listing.of([*entries[:at], Relation(relation.sides[:1], [])]).split(",", "and")
    proxy = [PROXY] if named[0] == SUB_GAUSSIAN else []
    return Statement(subjects, *named, [*map(str, words), *proxy])


def _in_words(listing: Listing) -> Statement | None:
    sentence = sentence_of(listing)
    if sentence is None:
        return None
    text = _IID.sub("iid", _CENTRED.sub("centred", _IDLE.sub("", sentence.words)))
    words = [word for word in text.split() if word in ("iid", "independent", "centred")]
    text = " ".join(word for word in text.split() if word not in words)
    if text == "#" and (only := sentence.parts[0].relation) and not only.signs:
        named = _named(only.sides[0][0].items) if len(only.sides[0]) == 1 else None
        return named and Statement(sentence.subjects, *named, words)
    law = next((law for law, wording in _WORDINGS if re.fullmatch(wording, text)), None)
    if law is None:
        return None
    proxy = [PROXY] if "variance" in text else []
    return Statement(sentence.subjects, law, sentence.parts, [*words, *proxy])


def are_signs(values: Listing) -> bool:
    """Whether it is the set {−1, 1}."""
    members = sorted(written(values).replace(" ", "").replace("+", "")[2:-2].split(","))
    return members in (["-1", "1"], [r"\pm1"])


def base_of_square(variance: Listing) -> Listing | None:
    """The σ of σ²."""
    item = variance.item
    if item is None or item.above is None or written(item.above) != "2":
        return None
    return alone(replace(item, above=None))
