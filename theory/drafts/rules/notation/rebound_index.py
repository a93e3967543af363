r"""An index is bound twice, or stands in its own limit.

The inner sum hides the index of the outer one, and a range cannot end at the letter that runs
through it.

Example:
    \[ L := \sum_{t=1}^{t} \ell_t . \]
"""

from collections.abc import Iterator
from itertools import zip_longest

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Kind, letters, sides, spelling, walk
from theory.drafts.rules.usage.binders import Binder
from theory.drafts.rules.usage.edits import named
from theory.drafts.rules.usage.index import usage_of

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    for formula in usage_of(document).formulas:
        for binder in formula.binders:
            if binder.noun not in ("integral", "set", "family", "expectation", "probability"):
                for variable in binder.variables:
                    yield from _in_own_limit(binder, variable)
                    yield from _bound_twice(binder, variable)


def _is_same(atom: Atom, variable: Atom) -> bool:
    return atom is not variable and not atom.word and spelling([atom]) == spelling([variable])


def _in_own_limit(binder: Binder, variable: Atom) -> Iterator[Slip]:
    # A limit may hold a set or a sum with a variable of its own, or a label as a subscript.
    plain = [atom for limit in binder.limits for atom in limit]
    if any(atom.text in (",", ":") or atom.kind in (Kind.LARGE, Kind.UNKNOWN) for atom in plain):
        return
    if any(atom.text == "=" for atom in binder.atom.above):
        return  # Some write the upper limit as i = n.
    if len(sides(binder.atom.below)[1]) > 1 and len(binder.variables) > 1:
        return  # A condition such as i ≠ j follows the range.
    plain += [inner for atom in plain if atom.text == "[]" for inner in atom.parts[0]]
    for atom, sequel in zip_longest(plain, plain[1:]):
        is_called = sequel is not None and sequel.text == "()"
        if _is_same(atom, variable) and not is_called:
            message = f"{named(variable)} is the index of this {binder.noun}, and in its own limit"
            yield Slip(atom.span, message, [Related(variable.span, "it is bound here")])
            return


def _bound_twice(binder: Binder, variable: Atom) -> Iterator[Slip]:
    outer = binder.outer
    if outer is None or outer.atom.parts or not outer.body:
        return
    twin = next((atom for atom in outer.variables if _is_same(atom, variable)), None)
    if twin is not None and _encloses(outer, binder, variable):
        message = f"{named(variable)} is already the index of the {outer.noun} round this one"
        yield Slip(variable.span, message, [Related(twin.span, "it is first bound here")])


def _encloses(outer: Binder, inner: Binder, variable: Atom) -> bool:
    """Whether the outer binder has nothing to range over but the inner one."""
    if not outer.is_repeated or not inner.is_repeated:
        return False
    for atom in outer.body:
        if atom is inner.atom:
            return True
        if atom.kind in (Kind.OPERATION, Kind.UNKNOWN) or inner.atom in walk([atom]):
            return False
        if any(letter.text == variable.text for letter in letters([atom])):
            return False
    return False
