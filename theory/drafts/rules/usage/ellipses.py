"""Lists and sums that are written with dots, such as x_1, ..., x_n."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.drafts.rules.usage.atoms import Kind, Row, walk
from theory.drafts.rules.usage.uses import Written

_JOINTS = (
    ",",
    "+",
    r"\le",
    "<",
    r"\ge",
    ">",
    "=",
    r"\cup",
    r"\cap",
    r"\times",
    r"\otimes",
    r"\oplus",
)
_CLAIM_ENDS = (Kind.SEPARATOR, Kind.DOTS, Kind.TEXT)
_ENDS = (Kind.RELATION, *_CLAIM_ENDS)


class Elision(NamedTuple):
    """The terms on either side of the dots. Each may run on into what stands round the list."""

    before: Row
    after: Row
    row: Row  # All that the list stands in.


def ellipses(formula: Written) -> Iterator[Elision]:
    if r"\dots" not in formula.pieces:
        return
    for clause in formula.clauses:
        for row in [clause, *(row for atom in walk(clause) for row in atom.rows())]:
            for at in range(2, len(row) - 2):
                joint = row[at - 1].text
                if row[at].kind is Kind.DOTS and joint == row[at + 1].text and joint in _JOINTS:
                    before = _term(row, range(at - 2, -1, -1), joint)[::-1]
                    after = _term(row, range(at + 2, len(row)), joint)
                    if joint == "," and _are_claims(row, at - 2 - len(before), at + 2 + len(after)):
                        before = _term(row, range(at - 2, -1, -1), joint, _CLAIM_ENDS)[::-1]
                        after = _term(row, range(at + 2, len(row)), joint, _CLAIM_ENDS)
                    if before and after:
                        yield Elision(before, after, row)


def _are_claims(row: Row, left: int, right: int) -> bool:
    """Whether relations end both terms, as in X_1 = x_1, ..., X_n = x_n."""
    is_inside = left >= 0 and right < len(row)
    return is_inside and row[left].kind is row[right].kind is Kind.RELATION


def _term(row: Row, places: range, joint: str, ends: Sequence[Kind] = _ENDS) -> Row:
    term = []
    for at in places:
        if row[at].kind in ends or row[at].text in (joint, "|"):
            break
        term.append(row[at])
    return term
