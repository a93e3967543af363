r"""A definition does not use its parameter, and uses a letter that comes from nowhere.

One of the two letters was meant in both places.

Example:
    \[ \psi(t) := \ln \mathbb{E}[e^{\lambda X}] . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, Row, only_letter, sides, split, walk
from theory.drafts.rules.usage.edits import named, renaming
from theory.drafts.rules.usage.index import CLOSE, CUSTOMARY, NEAR, Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
_OPAQUE = (Kind.UNKNOWN, Kind.TEXT, Kind.DOTS)
_VARIABLES = (*"stuvwxyz", r"\lambda", r"\theta")


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for number, clause in enumerate(formula.clauses):
            parts, signs = sides(clause)
            if signs[:1] in (["="], [":="]) and (parameters := _parameters(parts[0])):
                if all(atom.kind not in _OPAQUE for atom in walk(clause)):
                    yield from _slips(usage, formula, number, parameters)


def _parameters(head: Row) -> list[Atom]:
    """The letters x and y of a head such as f(x, y)."""
    if len(head) != 2 or head[0].kind not in (Kind.LETTER, Kind.NAME) or head[1].text != "()":
        return []
    found = [only_letter(argument) for argument in split(head[1].parts[0], ",", ";")]
    parameters = [atom for atom in found if atom is not None and atom.is_bare and not atom.marks]
    return parameters if len(parameters) == len(found) else []


def _slips(usage: Usage, formula: Written, clause: int, parameters: list[Atom]) -> Iterator[Slip]:
    right = [use for use in formula.uses if use.clause == clause and use.side and use.is_free]
    present = {use.atom.text.lower() for use in right}
    unused = [atom for atom in parameters if atom.text.lower() not in present]
    if (
        len(unused) != 1
        or unused[0].text.isupper()
        or unused[0].styles
        or unused[0].name in CUSTOMARY
    ):
        return
    parameter = unused[0]
    strangers = [use for use in right if _is_stranger(usage, use, parameter)]
    if len({use.name for use in strangers}) == 1:
        stranger = strangers[0]
        yield Slip(
            parameter.span,
            f"the parameter {named(parameter)} is not used on the right, "
            f"where {named(stranger.atom)} stands without an introduction",
            [Related(stranger.atom.span, "it stands here")],
            renaming(formula, parameter, stranger),
        )


def _is_stranger(usage: Usage, use: Use, parameter: Atom) -> bool:
    atom = use.atom
    if not is_chosen(use) or atom.below or atom.marks or atom.styles != parameter.styles:
        return False
    if use.holder is not None and use.holder.name == use.formula.clauses[use.clause][0].name:
        return False
    if atom.text.lstrip("\\")[0].isupper() or use.introduces or use.role == "range":
        return False
    if any(other.clause != use.clause or not other.side for other in use.formula.by_name[use.name]):
        return False
    if use.arguments is not None or usage.is_fixed(use.name, use.formula, NEAR):
        return False
    close = usage.elsewhere(use.name, use.formula, CLOSE)
    is_unknown = len(usage.uses(use.name)) == len(use.formula.by_name[use.name]) <= 2
    is_unknown |= use.name in _VARIABLES and not any(other.is_free for other in close)
    return is_unknown or any(_is_parameter(other) for other in close)


def _is_parameter(use: Use) -> bool:
    head = sides(use.formula.clauses[use.clause])[0][0]
    return use.atom in _parameters(head)
