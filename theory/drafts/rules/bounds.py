"""What a chain says of its two ends, and whether one such claim falls short of another."""

from collections.abc import Iterable, Iterator, Sequence
from math import isclose
from typing import NamedTuple

from theory.drafts.document.blocks import Block, Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.rules.evaluation import sampled
from theory.drafts.rules.likeness import Difference, difference, symbols

_MOST_RANGES = 30
_WAYS = {"=": 0, ":=": 0, "=:": 0, "<": 1, r"\le": 1, ">": -1, r"\ge": -1}


class Bound(NamedTuple):
    """subject = value, subject ≤ value or subject ≥ value, as `way` is 0, 1 or −1."""

    subject: Formula
    way: int
    value: Formula
    chain: Chain

    def turned(self) -> "Bound":
        return Bound(self.value, -self.way, self.subject, self.chain)


def bounds_in(maths: Iterable[Math], every_side: bool = False) -> Iterator[Bound]:
    """What each claim says of its first side and its last, or of the first and each later one."""
    for chain in (chain for math in maths for chain in math.claims if not chain.faults):
        ways = {0}
        for at, sign in enumerate(chain.signs, 1):
            ways.add(_WAYS.get(sign.text, 2))
            if 2 in ways or len(ways) == 3:
                break
            if every_side or at == len(chain.signs):
                yield Bound(chain.formulas[0], sum(ways), chain.formulas[at], chain)


def own_sentences(block: Block) -> Iterator[Sentence]:
    """Those of the block and its items, without notes, and without the claims and proofs in it."""
    for child in block.children:
        if isinstance(child, Sentence):
            yield child
        elif child.kind is Kind.ITEM:
            yield from own_sentences(child)


def maths_in(block: Block) -> list[Math]:
    return [math for sentence in own_sentences(block) for math in sentence.maths]


def ranges_in(maths: Iterable[Math]) -> list[Chain]:
    """The clauses that say where one symbol lies."""
    return [chain for math in maths for chain in math.clauses if chain.is_range]


def aligned(bound: Bound, model: Bound) -> tuple[Bound, Bound] | None:
    """The two, each turned so that they have the same subject, if they have a side in common."""
    for one in (bound, bound.turned()):
        for other in (model, model.turned()):
            if one.subject.key == other.subject.key and one.subject.names:
                return one, other
    return None


def shortfall(wanted: Bound, known: Bound, ranges: Sequence[Chain] = ()) -> Difference | None:
    """Where `wanted` differs from `known`, if they are alike and it does not follow from that."""
    if known.way not in (0, wanted.way):
        return None
    if not wanted.value.names and not (wanted.way and len(symbols(wanted.subject)) > 1):
        return None  # Such as x = 0 and x = 1, which are cases.
    found = difference(wanted.value, known.value)
    if found is None:
        return None
    names = wanted.value.names
    conditions = [chain for chain in ranges[-_MOST_RANGES:] if chain.formula.names <= names]
    for asked, had in sampled(wanted.value, known.value, conditions):
        if not isclose(asked, had) and (not wanted.way or wanted.way * (had - asked) > 0):
            return found
    return None


def follows(wanted: Bound, known: Bound, ranges: Sequence[Chain] = ()) -> bool:
    """Whether they are the same or alike, and `known` gives `wanted` at all sample points."""
    if known.way not in (0, wanted.way):
        return False
    if wanted.value.key == known.value.key:
        return True
    return bool(difference(wanted.value, known.value)) and not shortfall(wanted, known, ranges)
