r"""The name of a Greek letter or of a command has lost its backslash.

TeX then sets it as a product of italic letters, without complaint.

Example:
    \[ r := \sqrt{\ln(2/delta)} . \]
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Slip
from theory.drafts.rules.usage.commands import GREEK, commands
from theory.drafts.rules.usage.edits import replacing
from theory.drafts.rules.usage.index import Usage, usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_REACH = 3000  # Characters on either side in which the command must be in use.
_COMMANDS = GREEK | {
    *commands("frac sqrt infty cdot cdots ldots leq geq neq nabla langle rangle subseteq"),
    *commands("mathbb mathcal mathbf mathrm qquad quad forall"),
}


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for use in formula.uses:
            word = use.atom.word
            if word and _starts(use) and _is_command(usage, use):
                first = use.atom.first
                last = use.row[use.at + len(word) - 1].last
                yield Slip(
                    first.span.to(last.span),
                    f"{word} is set as {len(word)} letters; \\{word} has lost its backslash",
                    fixes=replacing(formula, first, last, "\\" + word),
                )


def _starts(use: Use) -> bool:
    """Whether its word starts here, and does not stand among other words."""
    word = use.atom.word
    run = use.row[use.at : use.at + len(word)]
    beside = [*use.row[max(0, use.at - 1) : use.at], *use.row[use.at + len(word) :][:1]]
    is_prose = any(len(atom.word) > 2 for atom in beside)
    is_field = any(
        pair[0].text == "." and pair[1].word
        for pair in pairwise(use.row[max(0, use.at - 1) :][: len(word) + 3])
    )
    return not is_prose and not is_field and "".join(atom.name for atom in run) == word


def _is_command(usage: Usage, use: Use) -> bool:
    """Whether the word is no product or pair of indices, as mu and xi may be."""
    word = use.atom.word
    is_standard = "\\" + word in _COMMANDS
    if is_standard and len(word) > 3:
        return True
    if not is_standard and use.atom.follows_brace:
        return False  # It may be a label, or a key that a macro looks up.
    factors = [
        any(not other.atom.word for other in usage.near(letter, use.formula)) for letter in word
    ]
    if all(factors) or (any(factors) and len(word) == 2 and not is_standard):
        return False
    source, start, _ = use.atom.span
    nearby = source.text[max(0, start - _REACH) : start + _REACH]
    commands = len(re.findall(rf"\\{word}(?![A-Za-z])", nearby))
    words = len(re.findall(rf"(?<![A-Za-z\\]){word}(?![A-Za-z])", nearby))
    return not use.atom.first.from_macro and commands >= (1 if is_standard else 3 * words)
