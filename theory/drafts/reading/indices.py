"""An index in an assumption stands for every subscript at which its family is used."""

from collections.abc import Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple

from theory.drafts.reading.parts import all_parts, is_passed
from theory.drafts.reading.shapes import SET
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.proof.occurrences import closed_over, needed
from theory.logic.terms.core import ADD, SUBTRACT, Number, Term, Var, substitute
from theory.logic.terms.language import Max, Min, Range
from theory.logic.terms.sorts import BOOL, OUTCOME


class Use(NamedTuple):
    """A subscript, with the binders that it runs under."""

    givens: tuple[Term, ...]
    value: Term


def places(term: Term) -> Iterator[tuple[Var, int, Use]]:
    """Each subscript of a family and each argument of an unknown function."""
    for part, givens in all_parts(term):
        head = head_of(part)
        is_membership = part.sort == BOOL and part.operands and part.operands[-1].sort != OUTCOME
        if isinstance(head, Var) and head in term.free and (not is_membership or SET in head.name):
            for position, operand in enumerate(part.operands[: -1 if is_membership else None]):
                if operand.sort != OUTCOME and not any(map(is_passed, operand.free)):
                    yield head, position, Use(needed(givens, operand), operand)


def kept_within(formulas: Sequence[Term], members: Mapping[Term, Term]) -> Iterator[Term]:
    """That each use of a family stays in its range. `members` maps i ↦ xᵢ to that range."""
    index = Var("§member")
    for function, domain in members.items():
        own = [(f, at) for f, at, use in places(function(index)) if use.value == index]
        for family, at, use in (place for formula in formulas for place in places(formula)):
            if (family, at) in own and use.value.sort == index.sort:
                yield closed_over(use.givens, domain(use.value))


def free_indices_within(claim: Term, members: Mapping[Term, Term]) -> Iterator[Term]:
    """That a free index of the claim, as the i of pᵢ ≤ 1, names one of the members."""
    taken = {variable for domain in members.values() for variable in domain.free}
    for formula in kept_within([claim], members):
        if isinstance(index := formula.operands[-1], Var) and index not in taken:
            yield formula


def shifted(term: Term) -> tuple[Term, Fraction]:
    """(i, c) for i + c."""
    if term.operator in (ADD, SUBTRACT) and (amount := rational(term.operands[1])) is not None:
        base, earlier = shifted(term.operands[0])
        return base, earlier + (amount if term.operator is ADD else -amount)
    return term, Fraction(0)


def _plus(term: Term, amount: Fraction) -> Term:
    base, total = shifted(term)
    if isinstance(base, Number):
        return Number(base.value + total + amount)
    total += amount
    return base + total if total > 0 else base - -total if total else base


def _as_range(use: Use) -> tuple[Term, Term] | None:
    """The first and last value, if the use runs over consecutive integers."""
    base, amount = shifted(use.value)
    if not use.givens:
        return use.value, use.value
    if len(use.givens) == 2 and use.givens[0] == base and use.givens[1].operator is Range:
        low, high, _ = use.givens[1].operands
        return _plus(low, amount), _plus(high, amount)
    return None


def _own(use: Use, index: Var) -> Use:
    """The use in variables of its own, so that two indices can share it."""
    if use.givens and (ends := _as_range(use)):
        return Use((index, Range(*ends, index)), index)
    variables = [given for given in use.givens if isinstance(given, Var)]
    fresh = {v: Var(f"{plain_name(v)}§{index.name}{at}", v.sort) for at, v in enumerate(variables)}
    return Use(
        tuple(substitute(given, fresh) for given in use.givens), substitute(use.value, fresh)
    )


def instances(
    formula: Term, indices: Sequence[Var], elsewhere: Sequence[tuple[Term, Set[Var]]]
) -> list[Term]:
    """The formula at each use of its families. `elsewhere` has the others, with their indices."""
    own = {index: Var(f"{index.name}§u", index.sort) for index in indices}
    choices = []
    for index in indices:
        mine = [
            (family, at, use.value)
            for family, at, use in places(formula)
            if shifted(use.value)[0] == index
        ]
        uses = [
            use
            for term, theirs in elsewhere
            for family, at, use in places(term)
            if any(family == f and at == a for f, a, _ in mine)
            and theirs.isdisjoint(use.value.free)
        ]
        options = list(dict.fromkeys(_own(use, own[index]) for use in uses))
        shifts = {shifted(value)[1] for _, _, value in mine}
        ends = [pair for use in uses if (pair := _as_range(use))]
        if len(shifts) > 1 and ends:
            # A recurrence links the subscripts in use through all those between them.
            low, high = (
                _extreme(op, side)
                for op, side in zip((Min, Max), zip(*ends, strict=True), strict=True)
            )
            options.append(
                Use(
                    (
                        own[index],
                        Range(_plus(low, -min(shifts)), _plus(high, -max(shifts)), own[index]),
                    ),
                    own[index],
                )
            )
        choices.append(options)
    return [
        closed_over(
            [g for use in chosen for g in use.givens],
            substitute(formula, {i: use.value for i, use in zip(indices, chosen, strict=True)}),
        )
        for chosen in product(*choices)
    ]


def _extreme(operator: Term, terms: Sequence[Term]) -> Term:
    return reduce(operator, dict.fromkeys(terms))
