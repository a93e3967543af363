"""Symbols that are one slip of the pen apart."""

from theory.drafts.rules.usage.atoms import Atom
from theory.drafts.rules.usage.commands import ACCENTS

# These make a new quantity of a known one, as a bar over a set and bold over an entry do.
_OPERATIONS = {r"\dot", r"\ddot", r"\underline", r"\mathring"}
_LOOKALIKES = [
    {"a", r"\alpha"}, {"v", r"\nu"}, {"w", r"\omega"}, {"p", r"\rho"}, {"u", r"\mu"},
    {"k", r"\kappa"}, {"l", r"\ell"}, {"n", r"\eta"}, {"t", r"\tau"}, {"v", r"\upsilon"},
    {r"\xi", r"\zeta"}, {r"\phi", r"\psi"},
]  # fmt: skip


def slip_between(stray: Atom, twin: Atom) -> str:
    """What alone sets two symbols apart, or nothing if they are not so near."""
    if stray.text == twin.text:
        return _slip_of_decoration(stray, twin)
    if (stray.styles, stray.marks) != (twin.styles, twin.marks):
        return ""
    if stray.text.lower() == twin.text:
        return "case"
    return "letter" if {stray.text, twin.text} in _LOOKALIKES else ""


def _slip_of_decoration(stray: Atom, twin: Atom) -> str:
    own = {*stray.styles, stray.marks} - {""}
    other = {*twin.styles, twin.marks} - {""}
    added = own - other
    lost = other - own
    if (
        len(added) > 1
        or len(lost) > 1
        or not added | lost
        or {stray.marks, twin.marks} - {"", "^*"}
    ):
        return ""
    if (
        (added | lost) & _OPERATIONS
        or r"\mathbf" in added
        or (r"\bar" in added and stray.text.isupper())
    ):
        return ""
    if not (added | lost) & {*ACCENTS, "^*"}:
        return "font"
    if added and lost:
        return "accent" if added | lost <= {*ACCENTS, "^*"} else ""
    return "plain" if lost else ""
