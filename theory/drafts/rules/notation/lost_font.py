r"""A plain E, P, R, N or Z stands for the expectation, the probability or a set of numbers.

The draft sets these in a font of their own everywhere else, so the plain letter reads as a new
quantity. Often the backslash of a macro is lost.

Example:
    For $x \in \mathbb{R}^d$ and $y \in \mathbb{R}$, let $w \in R^d$.
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind
from theory.drafts.rules.usage.edits import renaming
from theory.drafts.rules.usage.index import Usage, usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_OPERATORS = ("E", "P")
_NUMBERS = ("R", "N", "Z", "C")
_BEFORE_SETS = (r"\in", r"\to", r"\subset", r"\subseteq")


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for letter in (*_OPERATORS, *_NUMBERS):
        for use in usage.uses(letter):
            if _looks_the_part(use) and (model := _model(usage, use)) is not None:
                yield Slip(
                    use.atom.span,
                    f"{letter} is not introduced; is it {model.name}?",
                    [Related(model.atom.span, f"{model.name} is used here")],
                    renaming(use.formula, use.atom, model),
                )


def _looks_the_part(use: Use) -> bool:
    if use.atom.word or not use.is_free:
        return False
    if use.atom.text in _NUMBERS:
        is_set = use.at > 0 and use.row[use.at - 1].text in _BEFORE_SETS
        return is_set and not use.atom.below and use.arguments is None
    following = use.row[use.at + 1 : use.at + 2]
    if not following or following[0].kind is not Kind.BRACKETS:
        return False
    if any(atom.text == "," for atom in following[0].parts[0]) and use.atom.text == "E":
        return False
    is_event = any(atom.kind is Kind.RELATION for atom in following[0].parts[0])
    return is_event if use.atom.text == "P" else not is_event


def _model(usage: Usage, use: Use) -> Use | None:
    """The nearest use of the letter in its font, if that is the rule and the plain one is not."""
    plain = usage.near(use.name, use.formula)
    if len(plain) > 2 or not all(
        _looks_the_part(other) and not other.is_defined for other in plain if other is not use
    ):
        return None
    if use.is_defined and use.formula.pieces.count(":="):
        return None
    fonts = ("mathbb", "mathbf", "mathrm") if use.name in _OPERATORS else ("mathbb",)
    for font in fonts:
        styled = usage.near(f"\\{font}{{{use.name}}}", use.formula)
        if sum(_looks_the_part(other) for other in styled) >= 2 * len(plain):
            return min(styled, key=lambda other: abs(other.formula.number - use.formula.number))
    return None
