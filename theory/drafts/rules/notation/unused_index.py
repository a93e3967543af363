r"""A sum, maximum, integral, expectation or set ranges over one letter, and uses another.

What stands under it is then a constant, and the other letter means nothing.

Example:
    \[ s := \sum_{j=1}^n x_i^2 . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, letters, only_letter, split, walk
from theory.drafts.rules.usage.binders import Binder
from theory.drafts.rules.usage.edits import named, renaming
from theory.drafts.rules.usage.index import Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
# After d, any other letter is likely to be a measure or an integrator.
_COORDINATES = (*"rstuvwxyz", r"\theta", r"\tau", r"\xi", r"\epsilon", r"\varepsilon")
_AVERAGES = {r"\bar", r"\hat"}
_OPAQUE = (Kind.UNKNOWN, Kind.TEXT)


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for binder in formula.binders:
            if (variable := _unused(formula, binder)) is None:
                continue
            if strangers := _strangers(usage, formula, binder, variable):
                yield _slip(formula, binder, variable, strangers)


def _unused(formula: Written, binder: Binder) -> Atom | None:
    """A variable that is not under its binder in any font or case."""
    if not binder.variables or any(atom.kind in _OPAQUE for atom in walk(binder.body)):
        return None
    if binder.noun == "limit" and any(_AVERAGES & {*atom.styles} for atom in letters(binder.body)):
        return None  # An estimate depends on the sample's size unseen.
    present = [atom for atom in letters(binder.body) if atom not in binder.variables]
    missing = [
        variable
        for variable in binder.variables
        if not variable.below and not any(_may_depend(atom, variable) for atom in present)
    ]
    is_partly_used = len(missing) < len(binder.variables) and not binder.is_repeated
    conditions = [atom.text for atom in letters(binder.atom.below)]
    if not missing or is_partly_used or conditions.count(missing[0].text) > 1:
        return None
    return missing[0]


def _may_depend(atom: Atom, variable: Atom) -> bool:
    """Whether it is the variable, or is named after it, as an element i_1 of the set I is."""
    if atom.text == variable.text:
        return True
    if variable.marks and atom.marks == variable.marks and atom.text in "xyz":
        return True  # The coordinates of a point p' are x' and y'.
    is_derived = bool(atom.below or atom.styles or variable.styles) or atom.text.isupper()
    return is_derived and atom.text.lower() == variable.text.lower()


def _strangers(usage: Usage, formula: Written, binder: Binder, variable: Atom) -> list[Use]:
    """The free letters under the binder that could be its variable, and that nothing fixes."""
    under = [use for use in formula.under(binder) if use.is_free and use.role != "range"]
    if binder.noun == "set":
        body = set(letters(binder.body))
        uses = [use for use in formula.under(binder) if use.atom in body]
        elements = [use for use in uses if _may_be_element(use, variable)]
        return [use for use in elements if not usage.is_fixed(use.name, formula)] or uses
    candidates = [use for use in under if _may_vary(use, binder, variable)]
    last = only_letter(binder.atom.above)
    if last is not None and binder.is_repeated:
        lasts = [use for use in candidates if use.name == last.name and _is_whole_index(use)]
        if lasts and len(binder.body) == 1:
            return lasts
    inside = set(under)
    outside = {use.name for use in formula.uses if use.is_free and use not in inside}
    outside |= {use.name for use in formula.uses if use.role == "range" and use.is_free}
    reach = (6, 3) if binder.is_repeated or binder.noun == "limit" else (14, 6)
    return [
        use
        for use in candidates
        if use.name not in outside and not usage.is_fixed(use.name, formula, reach)
    ]


def _is_whole_index(use: Use) -> bool:
    return use.role == "below" and len(use.row) == 1


def _may_vary(use: Use, binder: Binder, variable: Atom) -> bool:
    atom = use.atom
    if not is_chosen(use) or atom.below or atom.styles != variable.styles:
        return False
    if atom.marks or not _is_same_sort(atom, variable):
        return False
    is_argument = use.role == "argument" and [atom] in split(use.row, ",", ";")
    if binder.noun in ("expectation", "probability"):
        return is_argument or use.role == "below"
    if binder.noun == "integral":
        return _is_integration_variable(use, binder, variable)
    if use.arguments is not None:
        return {atom.text, variable.text} <= {*"fgh"}
    return bool(use.role) or len(atom.text) == 1


def _is_same_sort(atom: Atom, variable: Atom) -> bool:
    return atom.text.isupper() == variable.text.isupper() or atom.text == variable.text.lower()


def _is_integration_variable(use: Use, binder: Binder, variable: Atom) -> bool:
    """The f of ∫ f dx depends on x unseen, and the μ of ∫ x dμ is a measure."""
    if variable.text not in _COORDINATES or variable.styles or use.role == "below" or use.arguments:
        return False
    return use.role == "argument" or (use.name in _COORDINATES and bool(binder.atom.above))


def _may_be_element(use: Use, variable: Atom) -> bool:
    is_alike = use.atom.text.isupper() == variable.text.isupper()
    return is_alike and is_chosen(use) and use.atom.is_bare and use.role != "below"


def _kin(atom: Atom) -> str:
    """The run of the alphabet whose letters are used for the same things as this one."""
    return next(
        (run for run in ("abc", "fgh", "ijkl", "mn", "rst", "uvw", "xyz") if atom.text in run),
        atom.text,
    )


def _slip(formula: Written, binder: Binder, variable: Atom, strangers: list[Use]) -> Slip:
    alike = [use for use in strangers if _kin(use.atom) == _kin(variable)]
    indices = alike or [use for use in strangers if use.role == "below"] or strangers
    stranger = indices[0]
    message = f"this {binder.noun} ranges over {named(variable)}, which does not occur in it"
    if binder.noun == "set" and len({use.name for use in indices}) > 1:
        return Slip(variable.span, message)
    message += f", while {named(stranger.atom)} is free there"
    is_clear = all(use.name == stranger.name for use in indices) and _is_same_sort(
        stranger.atom, variable
    )
    is_limit = any(atom.name == stranger.name for atom in letters(binder.atom.above))
    fixes = renaming(formula, variable, stranger) if is_clear and not is_limit else []
    return Slip(variable.span, message, [Related(stranger.atom.span, "it is free here")], fixes)
