r"""A symbol appears in one link of a chain, and is gone in the next.

It is not introduced, and the links beside it have another symbol in its place.

Example:
    For $B > 0$,
    \[ \frac{B}{n} \sqrt{x} \le \frac{C}{n} \sqrt{n} = \frac{B}{\sqrt{n}} . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import sides
from theory.drafts.rules.usage.edits import renaming, told_apart
from theory.drafts.rules.usage.index import FAR, is_chosen, likeness, usage_of
from theory.drafts.rules.usage.twins import slip_between
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_SHORTEST = 12  # In fewer pieces, two links look alike by chance.


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for use in usage.strangers:
        meant = _replaced(use) if _is_passing(use) else None
        if meant is not None and (
            _are_twins(use, meant) or not usage.elsewhere(use.name, use.formula, FAR)
        ):
            stray, wanted = told_apart(use.atom, meant.atom)
            yield Slip(
                use.atom.span,
                f"{stray} is not introduced and stands in this link only; the chain has {wanted} "
                "in its place",
                [Related(meant.atom.span, f"{wanted} stands here")],
                renaming(use.formula, use.atom, meant),
            )


def _is_passing(use: Use) -> bool:
    formula = use.formula
    if not use.side or use.introduces or use.atom.marks or use.atom.styles:
        return False
    if len(formula.pieces) < _SHORTEST or any(
        other.side != use.side for other in formula.by_name[use.name]
    ):
        return False
    return use.side < len(sides(formula.clauses[use.clause])[1])


def _are_twins(one: Use, other: Use) -> bool:
    return bool(slip_between(one.atom, other.atom) or slip_between(other.atom, one.atom))


def _link(use: Use, step: int) -> list[Use]:
    place = (use.clause, use.side + step)
    return [other for other in use.formula.uses if (other.clause, other.side) == place]


def _replaced(use: Use) -> Use | None:
    """The symbol that a neighbouring link has in the same place, and each neighbour has."""
    before = _link(use, -1)
    after = _link(use, 1)
    kept = {other.name for other in before} & {other.name for other in after}
    fitting = [
        other
        for other in before + after
        if other.name in kept
        and other.shape == use.shape
        and is_chosen(other)
        and likeness(use, other) >= 2
    ]
    return max(fitting, key=lambda other: likeness(use, other), default=None)
