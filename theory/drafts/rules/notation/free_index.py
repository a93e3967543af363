r"""A term of a sum has an index that no sum binds and nothing fixes.

The same family has the index of the sum elsewhere, so that index is likely to be meant.

Example:
    With weights $w_i$,
    \[ m := \sum_{i=1}^n w_j x_i . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind, letters, sides
from theory.drafts.rules.usage.binders import Binder
from theory.drafts.rules.usage.edits import named
from theory.drafts.rules.usage.index import Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_INDICES = (*"ijklmnst",)


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for name, uses in formula.by_name.items():
            use = uses[0]
            if (
                name not in _INDICES
                or len(uses) > 4
                or not all(_is_loose_index(other, use) for other in uses)
            ):
                continue
            binder = use.under
            if binder is not None and _is_in_use(use, binder) and _is_unfixed(usage, use):
                yield Slip(
                    use.atom.span,
                    f"the index {name} is free in this {binder.noun} over "
                    f"{named(binder.variables[0])}, and nothing fixes it",
                    [Related(binder.variables[0].span, "this is what is bound")],
                )


def _is_loose_index(use: Use, first: Use) -> bool:
    holder = use.holder
    if holder is None or holder.kind is not Kind.LETTER or holder.text in _INDICES:
        return False
    is_index = use.role == "below" or (use.name in "ijk" and use.role == "argument")
    return (
        is_index
        and is_chosen(use)
        and use.is_free
        and use.under is first.under
        and _is_asserted(use)
    )


def _is_asserted(use: Use) -> bool:
    """Whether it is right of a relation, or a whole subscript. Else it may be a parameter."""
    is_expression = not sides(use.formula.clauses[use.clause])[1]
    return use.side > 0 or (is_expression and use.role == "below" and len(use.row) == 1)


def _is_in_use(use: Use, binder: Binder) -> bool:
    """Whether the binder is a sum whose own index is used; if not, that is the slip."""
    if not binder.is_repeated or len(binder.variables) != 1:
        return False
    if use.name in [atom.name for atom in letters(binder.atom.below)] and binder.variables[0].below:
        return False  # A sum over x_i ∈ I ranges over i.
    return use.formula.is_used(binder) and (
        binder.outer is None or use.formula.is_used(binder.outer)
    )


def _is_unfixed(usage: Usage, use: Use) -> bool:
    return not any(other.is_free for other in usage.elsewhere(use.name, use.formula, (8, 3)))
