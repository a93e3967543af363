"""The words that tell what kind of thing a formula is. ⟦k⟧ stands for a formula."""

import re

_FORMULAS = r"⟦\d+⟧(?:(?:,|,? and) ⟦\d+⟧)*"
_NUMBERS = r"(?:real number|real|scalar|positive number|positive constant)s?"
_VECTORS = r"(?:unit |random |column |nonzero )?vectors?"


def _declaring(noun: str) -> re.Pattern[str]:
    named = rf"\b{noun} ({_FORMULAS})"
    called = (
        rf"(?:\b[Ll]et|\b[Ww]here|\b[Ii]f|\band) ({_FORMULAS}) (?:be|is|are) (?:an? |two )?{noun}"
    )
    return re.compile(rf"{named}|{called}(?=[,.;]| in | and | with | such )")


DECLARES_VECTORS = _declaring(_VECTORS)
DECLARES_NUMBERS = _declaring(_NUMBERS)
# After these, a formula that ends its sentence must say something.
ANNOUNCES_CLAIM = re.compile(
    r"(\b(holds|follows|shows?|impl(y|ies)|such|see|know|note|conclude|have|prove|claim) that"
    r"|\b(inequality|lemma) (gives|yields|implies)"
    r"|\b[Ff]or (all|every|any|each) [^.]{1,60}(we have|⟧,))[:,]? ?$"
)


def declared_by(pattern: re.Pattern[str], text: str) -> list[int]:
    """The numbers of the formulas that the sentence declares so."""
    lists = [found[1] or found[2] for found in pattern.finditer(text)]
    return [int(number) for number in re.findall(r"\d+", " ".join(lists))]
