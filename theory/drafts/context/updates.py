"""Update rules, such as xₜ₊₁ = xₜ − ηgₜ, which hold long after the place that states them."""

from theory.drafts.context.symbols import name_of, raised_index
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing

_GIVING = ("=", ":=", r"\gets")


def _is_shifted(script: Listing | None) -> bool:
    """Whether it is like t + 1, or starts so."""
    relation = script.split(",")[0].relation if script else None
    terms = relation.sides[0] if relation and not relation.signs else []
    return [[item.kind for item in term.items] for term in terms] == [["NAME"], ["NUMBER"]]


def _index(item: Item) -> Listing | None:
    return raised_index(item) or item.below


def shifted_in(formula: Formula) -> set[str]:
    """The names that have an index such as t + 1."""
    named = (item for item in formula.tree.items() if item.kind == "NAME")
    return {name_of(item) for item in named if _is_shifted(_index(item))}


def update_in(link: Formula) -> Formula | None:
    """The link as an equation, if it gives a sequence its next member."""
    relation = link.tree.relation
    if link.error or relation is None or [s.text in _GIVING for s in relation.signs] != [True]:
        return None
    (signs, (member, *call)), *others = relation.sides[0]
    is_alone = not signs and not others and [item.text for item in call] in ([], ["()"])
    is_power = member.above is not None and _index(member) is member.below
    if not is_alone or member.kind != "NAME" or is_power or _index(member) is None:
        return None
    sign = relation.signs[0]
    is_recursive = name_of(member) in shifted_in(link.part(sign.end, len(link.tokens)))
    if not (_is_shifted(_index(member)) or is_recursive):
        return None
    return link.with_text(sign.position, sign.end, " = ")
