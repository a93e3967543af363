r"""A list jumps to its last member without dots.

As it is written, it has just the members that it shows.

Example:
    The sample is $(z_1, z_2, z_n)$.
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, only_letter, spelling
from theory.drafts.rules.usage.edits import editable, shown
from theory.drafts.rules.usage.index import usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_SIZES = (*"nmdNMKT",)


def check(document: Document) -> Iterator[Slip]:
    for formula in usage_of(document).formulas:
        for use in formula.uses:
            if use.at >= 4 and _is_last(use) and _follows_a_run(use):
                joint = use.row[use.at - 1].text
                span = editable(formula, use.atom.first, use.atom.end)
                yield Slip(
                    use.atom.whole_span,
                    f"this list jumps from {shown(use.row[use.at - 2])} to {shown(use.atom)} "
                    "without dots",
                    fixes=[Fix(span, rf"\dots{joint} {span.text}")] if span else [],
                )


def _is_last(use: Use) -> bool:
    size = only_letter(use.atom.below)
    goes_on = any(atom.kind is Kind.DOTS for atom in use.row[use.at : use.at + 5])
    return size is not None and size.name in _SIZES and not goes_on


def _follows_a_run(use: Use) -> bool:
    """Whether two consecutive members of its family stand before it."""
    first, joint, second, last_joint = use.row[use.at - 4 : use.at]
    if joint.text != last_joint.text or joint.text not in (",", "+"):
        return False
    is_one_family = first.name == second.name == use.name
    size = spelling(use.atom.below)
    return is_one_family and _is_next(first, second) and size not in spelling(second.below).split()


def _is_next(first: Atom, second: Atom) -> bool:
    index = spelling(first.below)
    following = str(int(index) + 1) if index in (*"0123",) else f"{index} + 1"
    return spelling(second.below) == following
