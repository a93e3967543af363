"""The variables that a sum, a maximum, an integral, an expectation or a set-builder binds."""

from __future__ import annotations

from dataclasses import dataclass, field

from theory.drafts.rules.usage.atoms import (
    Atom,
    Kind,
    Row,
    letters,
    only_letter,
    sides,
    split,
    walk,
)

_RANGING = ("=", r"\in", r"\sim", r"\to", r"\subseteq", r"\subset")
_EXPECTATIONS = ("E", r"\E", r"\EE", "P", r"\Pr", "Pr", r"\P", "Var", "V")
_NOUNS = {
    r"\sum": "sum", r"\prod": "product", r"\bigcup": "union", r"\bigcap": "intersection",
    r"\max": "maximum", r"\min": "minimum", r"\sup": "supremum", r"\inf": "infimum",
    r"\argmax": "maximum", r"\argmin": "minimum", r"\lim": "limit", r"\limsup": "limit",
    r"\liminf": "limit", r"\int": "integral", r"\bigoplus": "sum", r"\bigotimes": "product",
}  # fmt: skip


@dataclass(eq=False)
class Binder:
    atom: Atom
    noun: str
    variables: list[Atom]  # What it is sure to bind.
    candidates: list[Atom]  # What it may bind, such as both letters of i < j.
    body: Row
    limits: list[Row] = field(default_factory=list)  # The ends of the range, or its set.
    outer: Binder | None = None
    start: int = 0  # Its body's uses, among those of the formula.
    stop: int = 0

    @property
    def is_repeated(self) -> bool:
        """Whether it repeats an operation, as a sum does, over an index."""
        return self.noun in ("sum", "product", "union", "intersection")

    def first_term_holds(self, wanted: Atom) -> bool:
        """Whether the atom is under it however far it reaches: no + or − comes between."""
        for atom in self.body:
            if atom.text in ("+", "-", ",") and atom is not self.body[0]:
                break
            if wanted in walk([atom]):
                return True
        return False


def binder_at(row: Row, at: int) -> Binder | None:
    """The binder whose sign stands here, if one does."""
    atom = row[at]
    if atom.kind is Kind.LARGE and "int" in atom.text:
        return _integral(atom, _body(row, at))
    if atom.kind is Kind.LARGE:
        return _ranging(atom, _NOUNS.get(atom.text, "operator"), _body(row, at))
    if atom.below and atom.text in _EXPECTATIONS and _draws(atom.below):
        noun = "expectation" if "E" in atom.text else "probability"
        return _ranging(atom, noun, _body(row, at))
    if atom.text == r"\{\}":
        return _set_builder(atom)
    if atom.kind is Kind.BRACKETS and sides(atom.below)[1]:
        return _ranging(atom, "family", atom.parts[0])
    return None


def _draws(row: Row) -> bool:
    return any(atom.text in (r"\sim", r"\in", r"\gets") for atom in row)


def _body(row: Row, at: int) -> Row:
    """All up to the next relation, since authors seldom bracket the terms of a sum."""
    for end in range(at + 1, len(row)):
        if row[end].kind is Kind.RELATION or row[end].text in (r"\implies", r"\iff"):
            return row[at + 1 : end]
    return row[at + 1 :]


def _ranging(atom: Atom, noun: str, body: Row) -> Binder:
    binder = Binder(atom, noun, [], [], body, [atom.above] if atom.above else [])
    below = atom.below
    if len(below) == 1 and below[0].text.startswith(r"\begin"):
        below = below[0].parts[0]
    for number, condition in enumerate(split(below, "\\\\", ":", ";", "|", r"\mid")):
        variables, candidates, limits = _ranges(condition)
        binder.candidates += candidates
        is_adjacency = atom.kind is Kind.LARGE and r"\sim" in sides(condition)[1]
        if is_adjacency:
            binder.candidates += letters(condition)
        elif not number:
            binder.variables += variables
            binder.limits += limits
    return binder


def _ranges(row: Row) -> tuple[list[Atom], list[Atom], list[Row]]:
    """The sure and the possible variables of a condition such as `i = 1`, and its limits."""
    parts, signs = sides(row)
    if not signs or signs[0] in _RANGING:
        later = [found for part in parts[1:-1] for found in listed(split(part, ",")[-1])]
        variables = listed(parts[0])
        return variables, [*(variables or letters(parts[0])), *later], parts[1:][-1:]
    if len(parts) > 2:
        variables = [found for part in parts[1:-1] for found in listed(part)]
        is_plain = not any(atom.text == "," for atom in row) and not letters(parts[0])
        if variables and is_plain:
            return variables, variables, [parts[-1]]
    elif not letters(parts[1]):
        return listed(parts[0]), letters(parts[0]), []
    return [], letters(row), []


def listed(row: Row) -> list[Atom]:
    """The letters of a list such as `x`, `(x, y)` or `z_1, ..., z_n`; none for other rows."""
    if len(row) == 1 and row[0].kind is Kind.BRACKETS:
        row = row[0].parts[0]
    found = [atom for atom in row if atom.text != "," and atom.kind is not Kind.DOTS]
    is_list = all(len(item) <= 1 for item in split(row, ",", r"\dots"))
    return found if is_list and all(atom.kind is Kind.LETTER for atom in found) else []


def _integral(atom: Atom, body: Row) -> Binder:
    variables: list[Atom] = []
    candidates: list[Atom] = []
    for row in [body, *(part for inner in body for part in inner.parts)]:
        for at in range(len(row) - 1):
            if is_differential(row[at]):
                measured = letters(row[at + 1 : at + 3])
                candidates += [row[at], *measured]
                is_measure = at + 2 < len(row) and row[at + 2].kind is Kind.BRACKETS
                if row is body and not is_measure and row[at + 1].kind is Kind.LETTER:
                    variables.append(row[at + 1])
    if not candidates:
        candidates = letters(atom.below)
    return Binder(atom, "integral", variables, candidates, body, [atom.below, atom.above])


def is_differential(atom: Atom) -> bool:
    return atom.text in ("d", r"\d", r"\dd", r"\dif", r"\diff") and not atom.below


def _set_builder(atom: Atom) -> Binder | None:
    inside = atom.parts[0]
    halves = next(
        (found for mark in (":", r"\mid", "|") if len(found := split(inside, mark)) == 2), None
    )
    if halves is None:
        return _ranging(atom, "family", inside) if sides(atom.below)[1] else None
    element, condition = halves
    if sides(condition)[1] == [r"\to"]:
        return None  # It is the set of maps h : A → B.
    parts, signs = sides(element)
    candidates = [*listed(parts[0]), *_bound_by(condition, element)]
    binder = Binder(atom, "set", [], candidates, condition)
    named = only_letter(parts[0])
    is_linked = {found.text for found in letters(element)} & {
        found.text for found in letters(condition)
    }
    if is_linked or any(found.text in (r"\exists", r"\forall") for found in element):
        return binder
    if named is not None and named.text == r"\omega":  # Random variables depend on it unseen.
        return binder
    if named is not None and named.is_bare and signs in ([], [r"\in"], [r"\subseteq"]):
        binder.variables = [named]
    elif sides(condition)[1] == [r"\in"]:
        binder.variables = _ranges(condition)[0]
        binder.body = element
    return binder


def _bound_by(condition: Row, element: Row) -> list[Atom]:
    """The letters of a set's condition that it gives a range, or that the element has too."""
    shared = {atom.name for atom in letters(element)}
    found = [atom for atom in letters(condition) if atom.name in shared]
    for part in split(condition, ",", r"\forall", r"\exists", "", "and"):
        found += listed(sides(part)[0][0])
    return found
