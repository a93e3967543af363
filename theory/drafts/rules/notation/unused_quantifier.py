r"""A claim is made for every value of one index, and is written with another.

The quantifier then says nothing, and the other index is left free.

Example:
    We have $x_j \le 1$ for all $i \in [n]$.
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.english.fixing import quantifies
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Kind, sides, walk
from theory.drafts.rules.usage.edits import named, renaming
from theory.drafts.rules.usage.index import Usage, is_chosen, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        for name, uses in formula.by_name.items():
            if len(uses) == 1 and name.islower() and _is_quantified(uses[0]):
                yield from _slips(usage, uses[0])


def _is_quantified(use: Use) -> bool:
    """Whether it is the i of "for all i", or of a closing `i = 1, ..., n`."""
    formula = use.formula
    if not use.is_defined or not use.is_free or not use.atom.is_bare or use.atom.styles:
        return False
    if use.arguments is not None:
        return False
    if not use.clause:
        return quantifies(formula.words[0])
    clause = formula.clauses[use.clause]
    is_listed = sides(clause)[1] == ["="] and any(atom.kind is Kind.DOTS for atom in clause)
    earlier = formula.clauses[use.clause - 1][0]
    is_worded = earlier.text == r"\forall" or quantifies(earlier.text + " ")
    return use.at == 0 and (is_listed or is_worded)


def _slips(usage: Usage, variable: Use) -> Iterator[Slip]:
    formula = variable.formula
    sentence = [
        other for other in usage.around(formula, (6, 6)) if other.sentence is formula.sentence
    ]
    if any(_may_use(other, variable) for other in sentence):
        return
    claim = formula if variable.clause else usage.formulas[max(0, formula.number - 1)]
    if (
        claim.sentence is not formula.sentence
        or not sides(claim.clauses[0] if claim.clauses else ())[1]
    ):
        return
    loose = [use for use in claim.uses if _is_loose(usage, use, variable, sentence)]
    if len({use.name for use in loose}) == 1:
        yield Slip(
            variable.atom.span,
            f"this is claimed for every {named(variable.atom)}, which does not occur in it, "
            f"while {named(loose[0].atom)} is free there",
            [Related(loose[0].atom.span, "it is free here")],
            renaming(formula, variable.atom, loose[0]),
        )


def _may_use(formula: Written, variable: Use) -> bool:
    return any(
        atom.kind is Kind.UNKNOWN or (atom.text == variable.atom.text and atom is not variable.atom)
        for clause in formula.clauses
        for atom in walk(clause)
    )


def _is_loose(usage: Usage, use: Use, variable: Use, sentence: Sequence[Written]) -> bool:
    is_index = use.role == "below" or (use.role == "argument" and use.name in "ijkt")
    if not (
        is_index and use.is_free and is_chosen(use) and use.atom.is_bare and use.name.islower()
    ):
        return False
    in_range = [other.name for other in variable.formula.uses if other.clause == variable.clause]
    return (
        use.name not in in_range
        and not use.atom.styles
        and not usage.is_fixed(use.name, use.formula, (8, 4))
    )
