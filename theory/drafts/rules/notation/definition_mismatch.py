r"""A definition is repeated with one other constant, exponent or sign.

The reader cannot tell which of the two is meant. A symbol that gets a new value in an example, in
another proof, or with words such as "instead", is in order.

Example:
    Define $V := \frac1n \sum_i x_i^2$. Recall that $V := \frac2n \sum_i x_i^2$.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english.headings import STANDING
from theory.drafts.english.restating import DEFINES, RECALLS, VARIES
from theory.drafts.findings import WARNING, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.rules.likeness import difference, have_one_value, symbols

SEVERITY = WARNING

_FEWEST_SYMBOLS = 2  # A shorter value, such as 1/L, is a choice that may be made anew.
_MOST_KEPT = 8


class _Definition(NamedTuple):
    value: Formula
    sentence: Sentence
    is_marked: bool  # By := or by a definition's environment.


def check(document: Document) -> Iterator[Slip]:
    earlier: dict[str, list[_Definition]] = {}
    for math, sentence in document.sentence_of.items():
        for chain in math.claims:
            if not chain.signs or chain.signs[0].text not in ("=", ":=") or chain.conditions:
                continue
            if chain.is_range:
                continue
            subject, value = chain.formulas[:2]
            is_marked = chain.signs[0].text == ":=" or sentence.block.title == "definition"
            definition = _Definition(value, sentence, is_marked)
            is_recalled = _is_said_before(RECALLS, sentence, math)
            if is_marked or is_recalled or _is_said_before(DEFINES, sentence, math):
                others = earlier.setdefault(subject.key, [])
                if others and subject.names and value.names:
                    yield from _slips(definition, others[-_MOST_KEPT:], is_recalled)
                others.append(definition)


def _is_said_before(words: re.Pattern[str], sentence: Sentence, math: Math) -> bool:
    return bool(words.search(sentence.text.partition(f"⟦{sentence.maths.index(math)}⟧")[0]))


def _slips(new: _Definition, others: list[_Definition], is_recalled: bool) -> Iterator[Slip]:
    old = others[-1]
    if VARIES.search(new.sentence.text) or any(
        other.value.key == new.value.key for other in others
    ):
        return
    is_in_force = _is_standing(old.sentence.block) or any(
        old.sentence.block in (block, block.proves) for block in new.sentence.block.outwards()
    )
    is_repeated = (
        new.is_marked
        and old.is_marked
        and old.sentence is not new.sentence
        and _is_standing(old.sentence.block)
        and _is_standing(new.sentence.block, Kind.PROOF)
        and len(symbols(new.value)) >= _FEWEST_SYMBOLS
    )
    if ((is_recalled and is_in_force) or is_repeated) and (
        found := difference(new.value, old.value)
    ):
        if not have_one_value(new.value, old.value):
            yield found.slip("the earlier definition")


def _is_standing(block: Block, *others: Kind) -> bool:
    """Whether it is running text or a definition, or of one of the other kinds."""
    return block.kind in (Kind.DOCUMENT, Kind.SECTION, *others) or block.title in STANDING
