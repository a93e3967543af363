r"""The text lets a letter tend to infinity, and the formulas before it have another.

The statement about the limit is then about nothing.

Example:
    We have $a_n \to 0$ as $m \to \infty$.
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.english.fixing import lets_tend, says_it_grows
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.edits import renaming
from theory.drafts.rules.usage.index import Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
_COUNTERS = (*"nmkjNMT",)


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        if formula.pieces[:1] and formula.pieces[0] in _COUNTERS and _tends_to_infinity(formula):
            use = formula.uses[0]
            if not usage.elsewhere(use.name, formula, (12, 6)) and (meant := _meant(usage, use)):
                yield Slip(
                    use.atom.span,
                    f"{use.name} tends to infinity here, but the formulas before have "
                    f"{meant.name} and no {use.name}",
                    [Related(meant.atom.span, f"{meant.name} stands here")],
                    renaming(formula, use.atom, meant),
                )


def _tends_to_infinity(formula: Written) -> bool:
    rest = formula.pieces[1:]
    if rest not in ([";"], [r"\to", r"\infty", ";"]):
        return False
    before, after = formula.words
    return lets_tend(before) and (len(rest) > 1 or says_it_grows(after))


def _meant(usage: Usage, use: Use) -> Use | None:
    """The one counter that is free in the last few formulas."""
    counters = {
        other.name: other
        for formula in usage.around(use.formula, (3, 0))
        for other in formula.uses
        if other.name in _COUNTERS and other is not use and other.is_free and is_chosen(other)
    }
    return next(iter(counters.values())) if len(counters) == 1 else None
