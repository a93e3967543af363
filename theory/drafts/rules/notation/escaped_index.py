r"""An index is bound on one side of a step and free on the other.

The side with the sum or the integral does not depend on the index, so the other side has lost its
sum or its integral sign.

Example:
    \[ \sum_{i=1}^n c \, a_i = c \, a_i . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind, letters, sides, spelling, walk
from theory.drafts.rules.usage.binders import Binder, is_differential
from theory.drafts.rules.usage.edits import named
from theory.drafts.rules.usage.index import Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
_MAY_BIND = (r"\{\}", r"\Pi", r"\Sigma", r"\cup", r"\cap", r"\exists", r"\forall")


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for name in {atom.name: None for binder in formula.binders for atom in binder.variables}:
            uses = formula.by_name.get(name, [])
            free = [use for use in uses if use.is_free]
            bound = _bound_beside(uses, free[0]) if free else None
            if bound and bound.binder and _escapes(usage, free, bound.binder, bound.side):
                yield Slip(
                    free[0].atom.span,
                    f"{named(bound.atom)} is free here, and bound by the {bound.binder.noun} "
                    "on the other side",
                    [Related(bound.binder.atom.span, "it is bound here")],
                )


def _bound_beside(uses: list[Use], free: Use) -> Use | None:
    """A use that is its binder's one variable, on a side next to that of the free one."""
    for use in uses:
        if use.clause == free.clause and abs(use.side - free.side) == 1 and use.binder:
            if [spelling([atom]) for atom in use.binder.variables] == [use.name]:
                return use
    return None


def _escapes(usage: Usage, free: list[Use], binder: Binder, side: int) -> bool:
    first = free[0]
    formula = first.formula
    clause = formula.clauses[first.clause]
    if any(use.clause != first.clause or use.side == side for use in free):
        return False
    if first.under is not None and any(
        use.side == first.side and not use.is_free for use in formula.by_name[first.name]
    ):
        return False  # The letter is a fixed index and a dummy at once.
    if _is_obscure(formula, first) or not is_chosen(first):
        return False
    sign = sides(clause)[1][min(first.side, side)]
    if binder.noun == "integral":
        last = free[-1]
        return sign == "=" and last.row is clause and is_differential(clause[last.at - 1])
    # One term may well be at most its sum, whichever term it is.
    is_wrong_way = sign in ((r"\le", "<") if side < first.side else (r"\ge", ">"))
    if not binder.is_repeated or not (sign in ("=", ":=") or is_wrong_way):
        return False
    if not formula.is_used(binder) or (first.under and not formula.is_used(first.under)):
        return False  # Then the slip is an unused index.
    is_index = first.atom.text.islower() and any(use.role in ("below", "argument") for use in free)
    return is_index and not first.atom.below and not usage.is_fixed(first.name, formula, (3, 2))


def _may_be_random(use: Use) -> bool:
    """Whether it is an argument, as the x of E[f(x)], which a mean binds without naming it."""
    return use.role == "argument"


def _is_obscure(formula: Written, use: Use) -> bool:
    """Whether its side may bind it in a way that we cannot see."""
    side = sides(formula.clauses[use.clause])[0][use.side]
    return any(
        atom.kind in (Kind.UNKNOWN, Kind.TEXT)
        or atom.text in _MAY_BIND
        or (atom.kind is Kind.LARGE and not letters(atom.below))
        or atom.text in (r"\bigcap", r"\bigcup")  # Of events, it reaches past a relation.
        or (atom.text == "E" and (use.atom in letters(atom.below) or _may_be_random(use)))
        for atom in walk(side)
    )
