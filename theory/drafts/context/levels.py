"""The probability with which a sentence asserts its formula."""

import re
from typing import NamedTuple

from theory.drafts.context.sentences import Gist, Mention
from theory.drafts.document.blocks import Sentence
from theory.drafts.english import cues
from theory.drafts.english.cues import Mood
from theory.drafts.formulas.formula import Formula

_ONE_LESS = re.compile(r"(\\geq?|>)? ?1 ?-[^=<>]*")


class Level(NamedTuple):
    value: Formula
    quantifiers: list[Formula]  # Those that follow the probability, and so may stand inside it.


def level_of(sentence: Sentence, gist: Gist, mention: Mention) -> Level | None:
    """That of "with probability 1 − δ", unless it is unclear what holds with that probability."""
    found = list(cues.LEVEL.finditer(sentence.text))
    if len(found) != 1:
        return None
    level = sentence.maths[int(found[0][1])]
    start = min(found[0].start(), sentence.place_of(mention.math))
    mentions = [m for own in gist.mentions for m in (own, *own.trailing) if m.math is not level]
    later = [m for m in mentions if sentence.place_of(m.math) >= start]
    claims = [m for m in later if m.mood in (Mood.ASSERT, Mood.NEUTRAL) and m.is_relation]
    quantifiers = [m for m in later if m.mood is Mood.QUANTIFY]
    are_understood = len(cues.UNIVERSAL.findall(sentence.text, start)) <= len(quantifiers)
    is_alone = claims == [mention] and len(mention.math.claims) == 1
    if not (is_alone and are_understood and _ONE_LESS.fullmatch(level.formula.text)):
        return None
    return Level(level.formula, [m.with_range for m in quantifiers])
