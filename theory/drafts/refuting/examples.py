"""Restates a step so that a finite world can evaluate it: explicit examples for its functions."""

from collections.abc import Iterator, Sequence

from theory.drafts.reading.family import EXAMPLE, Family
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import Definition, Routine, signature
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.proof.occurrences import closed_over
from theory.logic.terms.core import Lambda, Term, Var, contract, substitute
from theory.logic.terms.language import TRUE, lambdas


class Examples:
    """What the families of one step put for its symbols, its notation and its assumptions."""

    def __init__(self, problem: Problem) -> None:
        self.families: Sequence[Family] = problem.reading.families
        self.values: dict[Var, Term] = {}
        self.routines: dict[Var, Routine] = {}
        self.conditions: list[Term] = []
        for family in self.families:
            self.values |= family.examples(problem)
            self.routines |= family.routines
            self.conditions += family.conditions(problem)
        # The proof search asks its samples about the symbols themselves.
        self.definitions = {symbol: _as_definition(value) for symbol, value in self.values.items()}
        self._known: dict[Term, Term] = {}

    def computable(self, term: Term) -> Term:
        """A term with the same value, once the symbols have their examples."""
        if not self.families:
            return term
        if term not in self._known:
            self._known[term] = self._rewritten(substitute(term, self.values), ())
        return self._known[term]

    def constraints(self, formula: Term) -> Iterator[Constraint]:
        """Conditions that a finite world can check, and that together imply the formula."""
        if not self.families:
            yield from Constraint.parts_of(formula)
            return
        for part in Constraint.parts_of(formula):
            givens = [given for binder in part.binders for given in binder if given != TRUE]
            options = (family.sufficient(part.body, givens) for family in self.families)
            enough = next((option for option in options if option is not None), None)
            if enough is None:
                binders = tuple((v, self.computable(guard)) for v, guard in part.binders)
                yield from Constraint.parts_of(self.computable(part.body), binders)
            else:
                yield from Constraint.parts_of(self.computable(_under(part, enough)))

    def _rewritten(self, term: Term, bound: tuple[Var, ...]) -> Term:
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§x{len(bound)}")
            return Lambda(variable, self._rewritten(term(variable), (*bound, variable)))
        term = head_of(term)(*(self._rewritten(operand, bound) for operand in term.operands))
        options = (family.computable(term) for family in self.families)
        if (equal := next((option for option in options if option is not None), None)) is not None:
            return self._rewritten(equal, bound)
        if head_of(term) in self.routines:
            return head_of(term)(*(self._named(operand, bound) for operand in term.operands))
        return term

    def _named(self, argument: Term, bound: Sequence[Var]) -> Term:
        """A function as a symbol that is defined to be it, since only a symbol has a value."""
        if not isinstance(contract(argument), Lambda):
            return argument
        outer = [variable for variable in bound if variable in argument.free]
        whole = lambdas(outer, argument)
        symbol = Var(f"{EXAMPLE}function{len(self.definitions)}", whole.sort)
        self.definitions[symbol] = _as_definition(whole)
        return symbol(*outer)


def _under(part: Constraint, condition: Term) -> Term:
    """The condition, for all values of those of the part's variables that it still mentions."""
    for variable, guard in reversed(part.binders):
        if variable in condition.free:
            condition = closed_over([variable] if guard == TRUE else [variable, guard], condition)
    return condition


def _as_definition(function: Term) -> Definition:
    sorts = signature(function.sort)[:-1]
    parameters = [Var(f"§parameter{at}", sort) for at, sort in enumerate(sorts)]
    return parameters, function(*parameters)
