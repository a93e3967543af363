"""Higher-order matching: find values for a pattern's variables that turn it into a given term."""

from collections.abc import Mapping, Set

from theory.logic.terms.core import App, Const, Lambda, Term, Var, contract
from theory.logic.terms.language import lambdas
from theory.logic.terms.sorts import Sort


def head_of(term: Term) -> Term:
    return term.head if isinstance(term, App) else term


def bound_variable(function: Term, mark: str) -> Var:
    """A variable to apply `function` to, named after its own with `mark` appended."""
    if not isinstance(function, Lambda):
        return Var("x" + mark, function.sort.parts[0])
    own = function.variable
    return Var(plain_name(own) + mark, own.sort, own.subscripts)


def plain_name(variable: Var) -> str:
    """The name without the mark that made it fresh."""
    return variable.name.partition("§")[0]


def match_sorts(pattern: Term, term: Term, sorts: dict[Sort, Sort]) -> bool:
    """Infer sorts from the constants that both terms show. False means that they cannot match."""
    guesses: dict[Sort, Sort] = {}

    def visit(pattern: Term, term: Term) -> bool:
        if not pattern.sort.match(term.sort, sorts):
            return False
        if isinstance(pattern, Lambda) and isinstance(term, Lambda):
            return visit(pattern.body, term.body)
        head = head_of(pattern)
        if not isinstance(head, Const) or isinstance(term, Lambda):
            # f(a) need not match argument for argument, but this fixes a's sort if need be.
            for mine, theirs in zip(
                reversed(pattern.operands), reversed(term.operands), strict=False
            ):
                mine.sort.match(theirs.sort, guesses)
            return True
        same_shape = term.operator is head.declared and len(term.operands) == len(pattern.operands)
        return same_shape and all(map(visit, pattern.operands, term.operands))

    fits = visit(pattern, term)
    sorts |= guesses | sorts
    return fits


def match(
    pattern: Term, term: Term, variables: Set[Var], known: Mapping[Var, Term] | None = None
) -> dict[Var, Term] | None:
    """The values of `variables` that make the pattern equal to the term, extending `known`."""
    matcher = _Matcher(variables, dict(known or {}))
    return matcher.values if matcher.visit(pattern, term) and matcher.finish() else None


class _Matcher:
    def __init__(self, variables: Set[Var], values: dict[Var, Term]) -> None:
        self.variables, self.values = variables, values
        self.opened: set[Var] = set()
        self.postponed: list[tuple[Term, Term]] = []

    def visit(self, pattern: Term, term: Term) -> bool:
        if pattern.sort != term.sort:
            return False
        if self.variables.isdisjoint(pattern.free):
            return pattern == term
        pattern = contract(pattern)
        head = head_of(pattern)
        if isinstance(head, Var) and head in self.variables:
            return self.assign(head, pattern, term)
        if isinstance(pattern, Lambda) or isinstance(contract(term), Lambda):
            variable = bound_variable(term, f"§m{len(self.opened)}")
            self.opened.add(variable)
            return self.visit(pattern(variable), term(variable))
        term = contract(term)
        return head == head_of(term) and all(map(self.visit, pattern.operands, term.operands))

    def assign(self, head: Var, pattern: Term, term: Term) -> bool:
        if head in self.values:
            value = self.values[head]
            if not self.variables.isdisjoint(value.free):  # Its symbols are no part of the pattern.
                return value(*pattern.operands) == term
            return self.visit(value(*pattern.operands), term)
        arguments = [contract(argument) for argument in pattern.operands]
        parameters = [a for a in arguments if isinstance(a, Var) and a in self.opened]
        if len(set(parameters)) < len(arguments):
            # f(a) has many solutions; another occurrence of f may pick one.
            self.postponed.append((pattern, term))
            return True
        self.values[head] = value = lambdas(parameters, term)
        return self.opened.isdisjoint(value.free)

    def finish(self) -> bool:
        while self.postponed:
            self.postponed.sort(key=lambda pair: head_of(pair[0]) in self.values)
            pattern, term = self.postponed.pop()
            if head_of(pattern) in self.values:
                pairs = [(pattern, term)]
            else:
                count, term = len(pattern.operands), contract(term)
                if len(term.operands) < count:
                    return False
                function = head_of(term)(*term.operands[:-count])
                pairs = [
                    (head_of(pattern), function),
                    *zip(pattern.operands, term.operands[-count:], strict=True),
                ]
            if not all(self.visit(*pair) for pair in pairs):
                return False
        return True
