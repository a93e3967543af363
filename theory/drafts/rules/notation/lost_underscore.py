r"""An underscore is missing, so that a subscript is set as a factor, or a factor as a subscript.

TeX sets either without complaint, and the result names a quantity that the draft does not have.

Example:
    The learner plays $w_t$, and then
    \[ w_{t+1} = wt - \eta g_t . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, only_letter, spelling
from theory.drafts.rules.usage.edits import editable, named
from theory.drafts.rules.usage.index import CLOSE, Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for uses in formula.by_name.values():
            bare = [use for use in uses if not use.atom.below]
            indexed = [use for use in uses if use.atom.below]
            slips = [_lost_range(use) for use in bare]
            slips += [_lost_subscript(usage, use) for use in _if_rare(bare)]
            slips += [_lost_product(usage, use) for use in _if_rare(indexed)]
            yield from filter(None, slips)


def _if_rare(uses: list[Use]) -> list[Use]:
    """What one formula does three times is no slip."""
    return uses if len(uses) < 3 else []


def _underscore_after(formula: Written, atom: Atom) -> list[Fix]:
    span = editable(formula, atom.first, atom.last)
    return [Fix(span, span.text + "_")] if span else []


def _lost_range(use: Use) -> Slip | None:
    """For the k of a sum sign that is followed by {k = 1}."""
    sign = use.row[use.at - 1]
    if not (use.atom.follows_brace and use.at and sign.kind is Kind.LARGE and not sign.below):
        return None
    if use.formula.pieces[use.place_after] not in ("=", r"\in"):
        return None
    message = "this range is set as a term; an underscore is missing before it"
    return Slip(sign.span, message, fixes=_underscore_after(use.formula, sign))


def _factor(use: Use) -> Atom | None:
    """The letter or the number that follows a letter which has no subscript."""
    if use.atom.below or use.atom.above or use.at + 1 == len(use.row):
        return None
    following = use.row[use.at + 1]
    return (
        following if following.kind in (Kind.LETTER, Kind.NUMBER) and not following.below else None
    )


def _lost_subscript(usage: Usage, use: Use) -> Slip | None:
    factor = _factor(use)
    if factor is None or factor.styles or use.role == "below" or not is_chosen(use):
        return None
    touches = (
        use.atom.span.end + (factor.follows_brace or use.atom.last.is_command) >= factor.span.start
    )
    if not touches or (model := _indexed_alike(usage, use, factor)) is None:
        return None
    return Slip(
        use.atom.span.to(factor.span),
        f"this is set as a product; is {named(factor)} the subscript of {named(use.atom)}?",
        [Related(model.atom.whole_span, f"{named(use.atom)} has a subscript here")],
        _underscore_after(use.formula, use.atom),
    )


def _indexed_alike(usage: Usage, use: Use, factor: Atom) -> Use | None:
    """A use of the letter that shows the factor to be its subscript."""
    others = [other for other in usage.near(use.name, use.formula, CLOSE) if other is not use]
    is_always_indexed = all(other.atom.below for other in others)
    if factor.follows_brace and factor.kind is Kind.LETTER and others and is_always_indexed:
        if use.under is not None and use.formula.use_of(factor).binder is use.under:
            return others[0]
    if factor.kind is Kind.NUMBER or (is_always_indexed and len(others) >= 2):
        return next((other for other in others if spelling(other.atom.below) == factor.name), None)
    return None


def _lost_product(usage: Usage, use: Use) -> Slip | None:
    index = only_letter(use.atom.below)
    if index is None or not use.is_free or use.introduces:
        return None
    close = usage.elsewhere(use.name, use.formula, (3, 3))
    products = [
        other for other in close if (factor := _factor(other)) and factor.name == index.name
    ]
    if (
        len(products) < 2
        or sum(bool(other.atom.below) for other in usage.near(use.name, use.formula)) > 1
    ):
        return None
    letter = named(use.atom)
    return Slip(
        use.atom.whole_span,
        f"{letter} has a subscript only here; is this the product {letter} {named(index)}?",
        [Related(products[0].atom.span, "the product stands here")],
    )
