"""Which symbols of a step are its sample, its ghost sample, one more draw, and its signs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from theory.drafts.families.distributions import phrases
from theory.drafts.formulas.tree import Item, Listing, written
from theory.drafts.reading.properties import members
from theory.drafts.reading.sentences import sentence_of

COPY, APART = "independent copy of #", "independent of #"
_SYNONYMS = {"independent copies of #": COPY, "iid copy of #": COPY}


class Tie(NamedTuple):
    """“Z' is an independent copy of Z”, or “σ is independent of Z”."""

    subjects: Sequence[Item]
    words: str
    others: Sequence[Item]


def tie_of(assumption: Listing) -> Tie | None:
    sentence = sentence_of(assumption)
    words = _SYNONYMS.get(sentence.words, sentence.words) if sentence else ""
    if sentence is None or words not in (COPY, APART) or len(sentence.subjects) > 1:
        return None
    subjects, others = members(sentence.subjects[0]), members(sentence.parts[0])
    is_paired = words == APART or len(subjects) == len(others)
    return Tie(subjects, words, others) if subjects and others and is_paired else None


class Independent(NamedTuple):
    """A family of variables or of tuples, numbered from 1."""

    names: frozenset[str]
    last: str  # Empty, if it has no last member.
    is_iid: bool


def _independent(assumption: Listing) -> Independent | None:
    statement = phrases.statement_of(assumption)
    words = statement.words if statement else assumption.entries
    if "iid" not in words and "independent" not in words:
        return None
    subjects = statement.subjects if statement else assumption.split("iid", "independent", "is")[0]
    parts = subjects.split(",") if isinstance(subjects, Listing) else subjects
    listed = [found for part in parts if part.entries and (found := members(part))]
    names = {frozenset(item.name for item in found) for found in listed}
    scripts = [written(item.below) if item.below else "" for item in chain(*listed)]
    has_dots = any(part.item and part.item.kind == "DOTS" for part in parts)
    if len(names) != 1 or not all(scripts) or any("," in script for script in scripts):
        return None
    if (scripts[0] != "1") if has_dots else (len(listed) > 1 or not scripts[0].isalpha()):
        return None
    return Independent(names.pop(), scripts[-1] * has_dots, "iid" in words)


def signs_in(assumptions: Sequence[Listing]) -> set[str]:
    """The symbols that are said to be Rademacher variables."""
    return {name for assumption in assumptions for name in _signs(assumption)}


def _signs(assumption: Listing) -> Iterator[str]:
    statement = phrases.statement_of(assumption)
    is_uniform = statement and statement.law == phrases.UNIFORM and len(statement.parameters) == 1
    if statement and (
        statement.law == phrases.RADEMACHER
        or (is_uniform and phrases.are_signs(statement.parameters[0]))
    ):
        yield from statement.names


@dataclass
class Draws:
    sample: frozenset[str]
    counts: set[str]  # How long the sample and the signs are said to be.
    signs: str = ""
    are_signs_apart: bool = False  # Whether they are said to be independent of all the rest.
    # Each symbol of an independent copy, with that of the sample which it copies.
    ghost: dict[str, str] = field(default_factory=dict)
    single: dict[str, str] = field(default_factory=dict)


def draws_of(step: Listing, assumptions: Sequence[Listing]) -> Draws | None:
    """None unless exactly one family of the step is i.i.d., besides one of Rademacher signs."""
    signs = signs_in(assumptions)
    families = [found for found in map(_independent, assumptions) if found]
    of_signs = [family for family in families if family.names <= signs & step.names]
    samples = [f for f in families if f.is_iid and f.names.isdisjoint(signs)]
    ties = [tie for tie in map(tie_of, assumptions) if tie]
    copies = {item.name for tie in ties if tie.words == COPY for item in tie.subjects}
    copied = {item.name for tie in ties if tie.words == COPY for item in tie.others}
    samples = [
        f for f in samples if f.names & (step.names | copied) and f.names - (copies - copied)
    ]
    if len({f.names for f in samples}) != 1 or len({f.names for f in of_signs}) > 1:
        return None
    draws = Draws(samples[0].names, {f.last for f in (*samples, *of_signs)} - {""})
    draws.signs = next((name for family in of_signs for name in family.names), "")
    indexed = {item.name for item in step.items() if item.below is not None}
    for subjects, words, others in ties:
        if not draws.sample <= {item.name for item in others}:
            continue
        if words == APART:
            is_of_all = copies & step.names <= {item.name for item in others}
            draws.are_signs_apart |= is_of_all and [s.name for s in subjects] == [draws.signs]
        elif draws.sample == {item.name for item in others}:
            pairs = {one.name: other.name for one, other in zip(subjects, others, strict=True)}
            is_ghost = pairs.keys() <= indexed - draws.sample
            # Two copies are each independent of the sample, but maybe not of each other.
            if is_ghost and not draws.ghost:
                draws.ghost = pairs
            elif not is_ghost and not draws.single:
                draws.single = pairs
    return draws
