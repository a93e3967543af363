"""Atoms as a message shows them, and the edits that replace them."""

from theory.drafts.findings import Fix
from theory.drafts.formulas.formula import Formula
from theory.drafts.latex.lexer import Token
from theory.drafts.latex.spans import Span
from theory.drafts.rules.usage.atoms import Atom, Kind, Row
from theory.drafts.rules.usage.commands import FONTS
from theory.drafts.rules.usage.uses import Use, Written
from theory.printing.plain import plain


def latex(row: Row) -> str:
    return " ".join(_latex(atom) for atom in row)


def _latex(atom: Atom) -> str:
    if atom.kind is Kind.BRACKETS:
        middle = atom.text.rfind("\\") if atom.text[-1] not in ")]" else len(atom.text) - 1
        text = f"{atom.text[:middle]} {latex(atom.parts[0])} {atom.text[middle:]}{atom.marks}"
    else:
        text = atom.name + "".join(f"{{{latex(part)}}}" for part in atom.parts)
    for sign, script in (("_", atom.below), ("^", atom.above)):
        if script:
            text += f"{sign}{{{latex(script)}}}"
    return text


def shown(*atoms: Atom) -> str:
    """With their scripts."""
    return plain(latex(atoms))


def named(atom: Atom) -> str:
    """Without its scripts."""
    return plain(atom.name)


def told_apart(one: Atom, other: Atom) -> tuple[str, str]:
    """The two names, in LaTeX if plain text would lose what sets them apart."""
    if named(one) == named(other) or {*one.styles, *other.styles} & FONTS:
        return one.name, other.name
    return named(one), named(other)


def subscripted(atom: Atom) -> str:
    """With its subscript alone."""
    return plain(f"{atom.name}_{{{latex(atom.below)}}}" if atom.below else atom.name)


def editable(formula: Written, first: Token, last: Token) -> Span | None:
    """The text that writes the tokens from one to another, unless a macro writes more."""
    tokens = formula.math.tokens
    places = [at for at, token in enumerate(tokens) if token is first or token is last]
    return Formula(tokens).editable(places[0], places[-1] + 1) if places else None


def replacing(formula: Written, first: Token, last: Token, text: str) -> list[Fix]:
    """The fix that puts this text in place of the tokens, if they can be edited."""
    span = editable(formula, first, last)
    if span is None:
        return []
    source = span.source.text
    if len(text) > 1 and source[span.start - 1] in "_^" and not text[1:].isalpha():
        text = f"{{{text}}}"
    elif text[0].isalpha() and first.is_command and source[span.start - 1].isalpha():
        text = " " + text
    if text[0] == "\\" and text[-1].isalpha() and source[span.end : span.end + 1].isalpha():
        text += " "
    return [Fix(span, text)]


def renaming(formula: Written, atom: Atom, model: Use) -> list[Fix]:
    """The fix that makes a letter that of another use, spelled as the author spelled it there."""
    if model.atom.marks != atom.marks and not atom.is_bare:
        return []
    span = editable(model.formula, model.atom.first, model.atom.last)
    is_spelled = span is not None and not (model.atom.marks and model.atom.below)
    text = span.text if span is not None and is_spelled else model.name
    return replacing(formula, atom.first, atom.last, text)
