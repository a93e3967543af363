r"""A function has another number of arguments than everywhere else.

An argument has been dropped or added, or a comma is lost.

Example:
    With $\ell(h, z) \le 1$ and $L(h) = \mathbb{E}[\ell(h, z)]$, put
    \[ V(h) := \sum_{i=1}^n \ell(z_i)^2 . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind, letters, sides, spelling
from theory.drafts.rules.usage.edits import subscripted
from theory.drafts.rules.usage.index import FAR, Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
# Densities and entropies take any number of variables.
_VARIADIC = ("p", "q", "H", "h", "Q", r"\sigma", "poly", "diag", "span")


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for use in formula.uses + formula.named:
            count = _count(use)
            if count and (usual := _usual(usage, use, count)) is not None:
                yield Slip(
                    use.atom.span.to(use.row[use.at + 1].span),
                    f"{subscripted(use.atom)} has {count} argument{'s' if count > 1 else ''} "
                    f"here, and {_count(usual)} elsewhere",
                    [Related(usual.atom.span, "as it has here")],
                )


def _count(use: Use) -> int:
    """The number of its arguments, or 0 if it has none or they cannot be counted."""
    arguments = use.arguments
    if arguments is None:
        return 0
    is_open = any(
        atom.kind in (Kind.DOTS, Kind.UNKNOWN, Kind.RELATION) or atom.text in ("|", r"\mid", r"\|")
        for argument in arguments
        for atom in argument
    )
    return 0 if is_open else len(arguments)


def _usual(usage: Usage, use: Use, count: int) -> Use | None:
    """A use close by with the number of arguments that all the others have."""
    if (
        use.name in _VARIADIC
        or not is_chosen(use)
        or (use.introduces and (not use.side or use.atom.kind is Kind.NAME))
    ):
        return None
    if _defines_its_namesake(use):
        return None
    others = []
    for other in usage.near(use.name, use.formula, FAR):
        if other is not use and (found := _count(other)):
            if found == count:
                return None
            others.append(other)
    others = [other for other in others if _is_same_function(use, other)]
    if len(others) < 2 or len({_count(other) for other in others}) > 1:
        return None
    if count > _count(others[0]) and (
        len(others) < 3 or use.atom.below or _is_overloaded(usage, use)
    ):
        return None
    close = [other for other in others if -2 <= use.formula.number - other.formula.number <= 6]
    return next((other for other in close if _share_arguments(use, other)), None)


def _defines_its_namesake(use: Use) -> bool:
    """Whether it stands in the definition of a function of the same name, which is overloaded."""
    clause = use.formula.clauses[use.clause]
    return clause[0].name == use.name and sides(clause)[1][:1] == [":="]


def _is_overloaded(usage: Usage, use: Use) -> bool:
    """Whether the letter is busy enough to stand for several functions."""
    return len(usage.uses(use.name)) > 8


def _is_same_function(one: Use, other: Use) -> bool:
    return spelling([one.atom]) == spelling([other.atom])


def _share_arguments(one: Use, other: Use) -> bool:
    """Whether the shorter list of arguments is the longer one with some left out."""
    names = [
        [{atom.name for atom in letters(argument)} for argument in use.arguments or []]
        for use in (one, other)
    ]
    shorter, longer = sorted(names, key=len)
    return all(any(argument & whole for whole in longer) for argument in shorter)
