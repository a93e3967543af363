"""Assumptions such as "0 ≤ ℓ(z) ≤ 1 for all z", whose instances no world can list.

A world meets one by keeping every value that it gives the function in that range. Elsewhere the
function may take any one value of the range, so it is enough that the range has a member.
"""

from collections.abc import Iterator, Sequence, Set
from functools import reduce

from theory.drafts.reading.family import EXAMPLE
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import ValueRange
from theory.logic.proof.logic import with_hole
from theory.logic.proof.matching import head_of
from theory.logic.terms.core import EQ, Lambda, Term, Var, contract, subterms
from theory.logic.terms.language import Range
from theory.logic.terms.sorts import OUTCOME, REAL

_VALUE = Var("§value")


def is_listed(domain: Term) -> bool:
    """Whether a world can list the members of the set."""
    if not isinstance(contract(domain), Lambda):
        return True
    is_of_numbers = not domain.sort.parts[0].is_function
    return is_of_numbers and any(part.operator in (EQ, Range) for part in subterms(domain))


def ranges_apart(
    constraints: Sequence[Constraint], computed: Set[Var]
) -> tuple[dict[Var, ValueRange], list[Constraint]]:
    """The range of each function, or of all those in a class; and the constraints that remain.

    The `computed` symbols are those whose values a world is not free to choose.
    """
    tests: dict[Var, list[Term]] = {}
    others = []
    for constraint in constraints:
        if found := _as_range(constraint, computed):
            tests.setdefault(found[0], []).append(found[1])
        else:
            others.append(constraint)
    ranges = {}
    for owner, own in tests.items():
        contains = Lambda(_VALUE, reduce(Term.__and__, own))
        member = Var(f"{EXAMPLE} of {owner.name}")
        others += Constraint.parts_of(contains(member))
        ends = [end for test in own for end in _constants(test)]
        ranges[owner] = ValueRange(contains, [*ends, *(-end for end in ends), member])
    return ranges, others


def _constants(test: Term) -> Iterator[Term]:
    """The largest numeric parts that do not depend on the tested value."""
    if test.sort == REAL and _VALUE not in test.free:
        yield test
    else:
        for operand in test.operands:
            yield from _constants(operand)


def _as_range(constraint: Constraint, computed: Set[Var]) -> tuple[Var, Term] | None:
    guards = dict(constraint.binders)
    if all(v.sort == OUTCOME or is_listed(Lambda(v, guard)) for v, guard in guards.items()):
        return None
    calls = {call for call in _calls(constraint.body) if call.free & guards.keys()}
    if len(calls) != 1:
        return None
    (call,) = calls
    test = with_hole(constraint.body, call)(_VALUE)
    owner = head_of(call)
    if isinstance(owner, Var) and owner in guards:
        owner = head_of(guards[owner]) if guards[owner].operands == (owner,) else owner
    is_fixed = all(v.sort == REAL and v not in computed and v not in guards for v in test.free)
    if isinstance(owner, Var) and is_fixed and owner not in computed and owner not in guards:
        return owner, test
    return None


def _calls(term: Term) -> Iterator[Term]:
    """The outermost values of unknown functions."""
    if isinstance(head_of(term), Var) and term.operands and term.sort == REAL:
        yield term
    else:
        for operand in term.operands:
            yield from _calls(operand)
