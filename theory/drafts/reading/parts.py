"""The parts of a formula, with those inside the vectors and functions that it passes on."""

from collections.abc import Iterator

from theory.logic.proof.matching import bound_variable
from theory.logic.proof.occurrences import BINDERS, occurrences
from theory.logic.terms.analysis import DERIVATIVE
from theory.logic.terms.core import Lambda, Term, Var, contract

_BINDERS = BINDERS | {DERIVATIVE}
_PASSED = "§p"


def all_parts(term: Term, outer: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each part with its givens, as from `occurrences`. Inner parts come first."""
    for part, givens in occurrences(term, outer):
        if part.operator not in _BINDERS:
            for operand in part.operands:
                yield from _inside(operand, givens)
        yield part, givens


def _inside(passed: Term, givens: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    if not isinstance(contract(passed), Lambda):
        return
    while passed.sort.is_function:
        index = bound_variable(passed, f"{_PASSED}{len(givens)}")
        givens = (*givens, index)
        passed = passed(index)
    yield from all_parts(passed, givens)


def is_passed(variable: Var) -> bool:
    """Whether it is the argument of a function that is passed whole."""
    return variable.name.rstrip("0123456789").endswith(_PASSED)


def without_idle(givens: tuple[Term, ...], condition: Term) -> tuple[Term, ...]:
    """The givens, less each variable that nothing mentions."""
    used = condition.free.union(*(given.free for given in givens if not isinstance(given, Var)))
    return tuple(g for g in givens if not isinstance(g, Var) or g in used)
