"""Each use of a symbol in one formula: what binds it, and whether it is introduced there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from theory.drafts.document import blocks
from theory.drafts.document.blocks import Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.rules.usage.atoms import (
    Atom,
    Kind,
    Row,
    arguments,
    letters,
    sides,
    spelling,
    split,
)
from theory.drafts.rules.usage.binders import Binder, binder_at
from theory.drafts.rules.usage.parsing import parsed

_DIVISIONS = (blocks.Kind.SECTION, blocks.Kind.DOCUMENT)
_MOST_BINDERS = 100
_BREAKS = (r"\quad", r"\implies", r"\iff", r"\forall", r"\exists", ";")


@dataclass(eq=False, slots=True)
class Use:
    atom: Atom
    name: str
    formula: Written
    row: Row  # The atom is row[at].
    at: int
    place: int  # Among the formula's pieces.
    clause: int
    side: int
    holder: Atom | None  # The nearest atom in whose subscript or arguments it stands.
    role: str  # In the holder: "below", "argument" or "range".
    under: Binder | None  # The innermost binder over it.
    binder: Binder | None  # The one that binds it.
    place_after: int = 0  # After its scripts.
    introduces: bool = False

    @property
    def full_name(self) -> str:
        return f"{self.name}_{spelling(self.atom.below)}" if self.atom.below else self.name

    @property
    def arguments(self) -> list[Row] | None:
        return arguments(self.row, self.at)

    @property
    def is_defined(self) -> bool:
        """Whether it is alone on the left of its clause, or in the middle of one like 0 < c < 1."""
        if not self.introduces or not self.side:
            return self.introduces
        parts, signs = sides(self.formula.clauses[self.clause])
        return signs[self.side - 1] == "=:" or not letters(parts[0])

    @property
    def shape(self) -> tuple[bool, bool]:
        """Whether it has a subscript, and whether it has arguments."""
        return bool(self.atom.below), self.arguments is not None

    @property
    def is_free(self) -> bool:
        return self.binder is None


class Written:
    """A formula as it is written."""

    def __init__(self, math: Math, number: int, sentence: Sentence) -> None:
        self.math = math
        self.number = number  # Its place among the formulas of the draft.
        self.sentence = sentence
        self.section = next(
            block for block in sentence.block.outwards() if block.kind in _DIVISIONS
        )
        self.clauses = _clauses(parsed(math.tokens))
        self.uses: list[Use] = []
        self.named: list[Use] = []  # Of names such as err, which are not among the uses.
        self.binders: list[Binder] = []
        self.pieces: list[str] = []
        _Walk(self).formula()
        # Each may reach to the end of the formula, so that looking at all would be quadratic.
        del self.binders[_MOST_BINDERS:]

    @cached_property
    def words(self) -> tuple[str, str]:
        """The words of its sentence before it and after it."""
        mark = f"⟦{self.sentence.maths.index(self.math)}⟧"
        before, _, after = self.sentence.text.partition(mark)
        return before[-200:], after[:200]

    @cached_property
    def by_name(self) -> dict[str, list[Use]]:
        found: dict[str, list[Use]] = {}
        for use in self.uses:
            found.setdefault(use.name, []).append(use)
        return found

    def is_used(self, binder: Binder) -> bool:
        """Whether anything that it binds occurs under it."""
        return any(use.binder is binder for use in self.under(binder))

    def use_of(self, atom: Atom) -> Use:
        return next(use for use in self.by_name[atom.name] if use.atom is atom)

    def under(self, binder: Binder) -> list[Use]:
        return self.uses[binder.start : binder.stop]


def _clauses(row: Row) -> list[Row]:
    """The separate claims of a formula. A chain is one claim, however many rows it takes."""
    clauses: list[list[Atom]] = [[]]
    for line in split(row, "\\\\"):
        shown = [atom for atom in line if atom.text != "&"]
        while shown and shown[0].text == r"\quad":
            del shown[0]
        goes_on = not shown or shown[0].kind in (Kind.RELATION, Kind.OPERATION)
        if not goes_on and sides(shown)[1] and sides(clauses[-1])[1]:
            clauses.append([])
        for at, atom in enumerate(shown):
            if _is_break(shown, at):
                clauses.append([atom] if atom.kind is Kind.TEXT or atom.text == r"\forall" else [])
                clauses.append([])
            else:
                clauses[-1].append(atom)
    trimmed = [_trimmed(part) for clause in clauses for part in _at_commas(clause)]
    return [clause for clause in trimmed if clause]


def _at_commas(clause: list[Atom]) -> list[list[Atom]]:
    """The parts of `a = 1, b = 2`. Lists such as `a, b > 0` and `i = 1, 2` stay whole."""
    last = max((at for at, atom in enumerate(clause) if atom.kind is Kind.RELATION), default=0)
    parts: list[list[Atom]] = [[]]
    has_relation = False
    for at, atom in enumerate(clause):
        is_listed = any(near.kind is Kind.DOTS for near in clause[max(0, at - 1) : at + 2])
        if atom.text == "," and has_relation and at < last and not is_listed:
            parts.append([])
            has_relation = False
        else:
            parts[-1].append(atom)
            has_relation |= atom.kind is Kind.RELATION
    return parts


def _is_break(row: Row, at: int) -> bool:
    atom = row[at]
    if atom.text == r"\quad" and at + 1 < len(row):
        return row[at + 1].kind not in (Kind.RELATION, Kind.OPERATION)
    return atom.text in _BREAKS or (atom.kind is Kind.TEXT and not atom.below)


def _trimmed(clause: list[Atom]) -> Row:
    while clause and clause[-1].text in (".", ",", r"\quad"):
        clause.pop()
    return clause


def _heads(side: Row) -> list[Atom]:
    """The symbols that a side just names, as do `x`, `f(x)`, `a, b` and `(z_1, ..., z_m)`."""
    heads = []
    for item in split(side, ",", ":", r"\dots"):
        if len(item) == 1 and item[0].text in ("()", "[]", r"\{\}"):
            heads += _heads(item[0].parts[0])
        elif (
            item and item[0].kind in (Kind.LETTER, Kind.NAME) and len(item) == 1 + _is_called(item)
        ):
            heads.append(item[0])
    return heads


def _is_called(item: Row) -> bool:
    return len(item) > 1 and item[1].kind is Kind.BRACKETS


def _is_own_name(atom: Atom) -> bool:
    return atom.kind is Kind.NAME and len(atom.text) > 1 and atom.text.isalpha()


class _Walk:
    def __init__(self, written: Written) -> None:
        self.written = written
        self.clause = 0
        self.side = 0
        self.heads: set[Atom] = set()
        self.under: Binder | None = None
        self.bound: dict[str, Binder] = {}

    def formula(self) -> None:
        for number, clause in enumerate(self.written.clauses):
            self.clause = number
            self.side = 0
            self.heads = {head for side in sides(clause)[0] for head in _heads(side)}
            self.row(clause, None, "", is_top=True)
            self.written.pieces.append(";")

    def row(self, row: Row, holder: Atom | None, role: str, is_top: bool = False) -> None:
        outer = self.under
        bound = self.bound
        for at, atom in enumerate(row):
            if atom.kind is Kind.RELATION:
                self.close(outer, bound)
                self.side += is_top
            self.written.pieces.append(atom.name)
            if atom.kind in (Kind.LETTER, Kind.LARGE, Kind.NAME) or atom.parts or not atom.is_bare:
                self.atom(row, at, holder, role)
        self.close(outer, bound)

    def close(self, outer: Binder | None, bound: dict[str, Binder]) -> None:
        while self.under is not outer and self.under is not None:
            self.under.stop = len(self.written.uses)
            self.under = self.under.outer
        self.bound = bound

    def atom(self, row: Row, at: int, holder: Atom | None, role: str) -> None:
        atom = row[at]
        written = self.written
        if (binder := binder_at(row, at)) is not None:
            self.binder(binder)
            return
        use = None
        if atom.kind is Kind.LETTER or _is_own_name(atom):
            name = written.pieces[-1]
            use = Use(
                atom, name, written, row, at, len(written.pieces) - 1, self.clause, self.side,
                holder, role, self.under, self.bound.get(name), introduces=atom in self.heads,
            )  # fmt: skip
            found = written.uses if atom.kind is Kind.LETTER else written.named
            found.append(use)
        is_call = at and atom.text == "()" and row[at - 1].kind in (Kind.LETTER, Kind.NAME)
        for part in atom.parts:
            self.row(part, row[at - 1] if is_call else holder, "argument" if is_call else role)
            written.pieces.append("}")
        self.script("_", atom.below, atom, "below")
        self.script("^", atom.above, holder, role)
        if use is not None:
            use.place_after = len(written.pieces)

    def script(self, sign: str, row: Row, holder: Atom | None, role: str) -> None:
        if row:
            self.written.pieces.append(sign)
            self.row(row, holder, role)
            self.written.pieces.append("}")

    def binder(self, binder: Binder) -> None:
        """Opens its scope, which the row closes; that of a bracket ends with the bracket."""
        atom = binder.atom
        outer = binder.outer = self.under
        bound = self.bound
        self.written.binders.append(binder)
        self.under = binder
        self.bound = bound | {variable.name: binder for variable in binder.candidates}
        binder.start = len(self.written.uses)
        for part in atom.parts:
            self.row(part, None, "")
            self.written.pieces.append("}")
        self.script("_", atom.below, atom, "range")
        self.script("^", atom.above, atom, "range")
        if atom.parts:
            self.close(outer, bound)
        else:
            binder.start = len(self.written.uses)
