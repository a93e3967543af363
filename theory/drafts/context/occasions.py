"""Whether a sentence gives a symbol its value for one occasion only."""

import re

from theory.drafts.context.sentences import Mention
from theory.drafts.document.blocks import Sentence
from theory.drafts.english import cues
from theory.drafts.english.cues import Mood
from theory.drafts.formulas.chains import Chain


def is_for_one_paragraph(sentence: Sentence, mention: Mention) -> bool:
    """Whether it is the a = 0 of "in this case, a = 0" or "applying the lemma with a = 0"."""
    if not mention.math.is_inline:
        return False
    if mention.mood is Mood.ASSERT and cues.IN_THAT_CASE.search(sentence.text):
        return True
    before = _before(sentence, mention) + "⟦"
    found = cues.APPLYING.search(before)
    return found is not None and not re.search("[a-z]", before[found.end() :].replace("and", ""))


def is_on_an_event(sentence: Sentence, mention: Mention) -> bool:
    """Whether it follows "on the event E" or "given Y = 0"."""
    before = _before(sentence, mention)
    given = (sentence.maths[int(at)] for at in cues.GIVEN.findall(before))
    has_value = any(_gives_a_number(chain) for math in given for chain in math.claims)
    return has_value or cues.CONDITIONING.search(before) is not None


def _before(sentence: Sentence, mention: Mention) -> str:
    return sentence.text[: sentence.place_of(mention.math)]


def _gives_a_number(chain: Chain) -> bool:
    return [sign.text for sign in chain.signs] == ["="] and not chain.formulas[-1].names
