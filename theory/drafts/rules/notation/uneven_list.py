r"""The terms on the two sides of the dots of a list are of different families.

Dots stand for terms that differ only in their index, so one of the two letters is a slip.

Example:
    The labels are $y_1, \dots, w_n$.
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, Row, letters, spelling
from theory.drafts.rules.usage.edits import renaming, shown, told_apart
from theory.drafts.rules.usage.ellipses import ellipses
from theory.drafts.rules.usage.index import usage_of
from theory.drafts.rules.usage.uses import Written

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    for formula in usage_of(document).formulas:
        for before, after, row in ellipses(formula):
            if len(before) != len(after):
                continue
            unlike = [pair for pair in _paired(before, after) if pair[0].name != pair[1].name]
            if len(unlike) == 1 and _are_members(*unlike[0]) and not _alternate(row, *unlike[0]):
                yield _slip(formula, *unlike[0])


def _alternate(row: Row, first: Atom, last: Atom) -> bool:
    """Whether two families take turns, as in x_1, y_1, ..., x_n, y_n, or one term is left out."""
    members = [(atom.name, spelling(atom.below)) for atom in letters(row)]
    is_crossed = (last.name, spelling(first.below)) in members
    has_two_gaps = sum(atom.kind is Kind.DOTS for atom in row) > 1
    is_omitted = r"\hat" in {*first.styles} ^ {*last.styles} and (
        has_two_gaps or row[-1] is not last
    )
    return is_crossed or is_omitted or (has_two_gaps and first.text == last.text)


def _paired(one: Row, other: Row) -> Iterator[tuple[Atom, Atom]]:
    """The atoms in the same places of two terms, without their scripts."""
    for first, second in zip(one, other, strict=False):
        yield first, second
        for part, counterpart in zip(first.parts, second.parts, strict=False):
            yield from _paired(part, counterpart)


def _are_members(one: Atom, other: Atom) -> bool:
    """Whether both are members of a family, at different places in it."""
    return _is_indexed(one) and _is_indexed(other) and spelling(one.below) != spelling(other.below)


def _is_indexed(atom: Atom) -> bool:
    """Whether it has a subscript that is an index, and no label such as max."""
    is_label = any(part.kind in (Kind.NAME, Kind.LARGE) or part.word for part in atom.below)
    return atom.kind is Kind.LETTER and bool(atom.below) and not is_label


def _slip(formula: Written, first: Atom, last: Atom) -> Slip:
    before, after = told_apart(first, last)
    return Slip(
        last.span,
        f"this list goes from {shown(first)} to {shown(last)}: {before} has become {after}",
        [Related(first.span, "it starts here")],
        renaming(formula, last, formula.use_of(first)),
    )
