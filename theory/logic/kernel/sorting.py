"""Checks the sorts of a formula once more, without relying on the code that built it."""

from theory.errors import ProofError
from theory.logic.terms.core import App, Bound, Const, Lambda, Term
from theory.logic.terms.sorts import BOOL, Sort, function


def check_formula(formula: Term) -> None:
    """Raises `ProofError` unless this is a well sorted truth value, with no binder missing."""
    if not isinstance(formula, Term) or formula.sort is not BOOL or formula.loose:
        raise ProofError(f"{formula} is not a formula")
    if not formula.is_checked:
        _check(formula, ())


def _check(term: Term, binders: tuple[Sort, ...]) -> None:
    """`binders` has the sorts of the enclosing bound variables, the innermost last."""
    if isinstance(term, App):
        fits = _applied_sort(term, binders) is term.sort
    elif isinstance(term, Lambda):
        _check(term.body, (*binders, term.variable.sort))
        fits = function(term.variable.sort, term.body.sort) is term.sort
    elif isinstance(term, Bound):
        fits = 0 < term.loose <= len(binders) and binders[-term.loose] is term.sort
    elif isinstance(term, Const):
        fits = term.declared.sort.match(term.sort, {})
    else:
        fits = True
    if not fits:
        raise ProofError(f"{term} cannot have the sort {term.sort}")
    if not term.loose:  # Then no binder bears on it, and it need not be checked again.
        object.__setattr__(term, "is_checked", True)


def _applied_sort(term: App, binders: tuple[Sort, ...]) -> Sort | None:
    """The sort that the head gives for the arguments, or None if it does not take them."""
    if not term.head.is_checked:
        _check(term.head, binders)
    sort = term.head.sort
    for argument in term.arguments:
        if not argument.is_checked:
            _check(argument, binders)
        if not sort.is_function or sort.parts[0] is not argument.sort:
            return None
        sort = sort.parts[1]
    return sort
