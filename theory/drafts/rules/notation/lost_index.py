r"""A member of a family lacks the subscript that it has everywhere else, or has one too many.

Without its subscript the letter names nothing, or names the whole family.

Example:
    \[ \sum_{i=1}^m y_i f(x) \le \sum_{i=1}^m |f(x_i)| . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind, only_letter
from theory.drafts.rules.usage.edits import latex, named, replacing, subscripted
from theory.drafts.rules.usage.index import CLOSE, Usage, is_chosen, likeness, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for uses in formula.by_name.values():
            bare = [use for use in uses if not use.atom.below]
            if len(bare) == 1 and bare[0].is_free and is_chosen(bare[0]):
                model = _in_same_sum(usage, bare[0], uses) or _as_everywhere(usage, bare[0])
                if model is not None:
                    yield _lost(bare[0], model)
        yield from _gained(formula)


def _in_same_sum(usage: Usage, use: Use, uses: list[Use]) -> Use | None:
    """A use in the same surroundings, with the index of the sum that is over both."""
    binder = use.under
    if binder is None or not binder.is_repeated or use.role == "range":
        return None
    indices = [variable.name for variable in binder.variables]
    models = [
        other
        for other in uses
        if (index := only_letter(other.atom.below)) is not None
        and index.name in indices
        and other.side != use.side
    ]
    model = next((other for other in models if likeness(use, other, with_scripts=False) >= 2), None)
    if model is None or not binder.first_term_holds(use.atom):
        return None
    others = usage.elsewhere(use.name, use.formula, CLOSE)
    return None if any(other.introduces and not other.atom.below for other in others) else model


def _as_everywhere(usage: Usage, use: Use) -> Use | None:
    """A function's nearest other use, if all of several have one subscript."""
    if use.arguments is None or use.atom.text.isupper():  # A capital is often a whole vector.
        return None
    others = [other for other in usage.near(use.name, use.formula) if other is not use]
    if len(others) < 3 or use.is_defined or not all(other.atom.below for other in others):
        return None
    close = [other for other in others if abs(other.formula.number - use.formula.number) <= 2]
    called = [other for other in close if other.arguments is not None]
    return (
        called[0] if len(called) >= 2 and len({other.full_name for other in close}) == 1 else None
    )


def _lost(use: Use, model: Use) -> Slip:
    atom = use.atom
    script = latex(model.atom.below)
    script = f"_{script}" if len(script) == 1 else f"_{{{script}}}"
    return Slip(
        atom.span,
        f"{named(atom)} has no subscript here; elsewhere it is {subscripted(model.atom)}",
        [Related(model.atom.whole_span, "it has one here")],
        replacing(use.formula, atom.first, atom.last, atom.span.text + script),
    )


def _gained(formula: Written) -> Iterator[Slip]:
    """The variable of a binder that bears a number wherever it is used, in one link of a chain."""
    for binder in formula.binders:
        if len(binder.variables) != 1 or binder.variables[0].below:
            continue
        uses = [use for use in formula.under(binder) if use.binder is binder]
        if len({use.full_name for use in uses}) == 1 and _is_numbered_only_here(uses[0]):
            atom = uses[0].atom
            yield Slip(
                atom.whole_span,
                f"this {binder.noun} ranges over {named(atom)}, but has {subscripted(atom)} in "
                "its place",
                [Related(binder.atom.whole_span, "it is bound here")],
            )


def _is_numbered_only_here(use: Use) -> bool:
    return [atom.kind for atom in use.atom.below] == [Kind.NUMBER] and any(
        other.side != use.side
        and not other.atom.below
        and not other.is_free
        and likeness(use, other, with_scripts=False) >= 4
        for other in use.formula.by_name[use.name]
    )
