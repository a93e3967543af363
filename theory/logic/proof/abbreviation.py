"""Names for long terms, for the reader only: unfolding them gives back what the kernel saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from theory.logic.proof.matching import bound_variable, head_of, match, plain_name
from theory.logic.terms.core import App, Lambda, Term, Var, contract
from theory.logic.terms.language import Image, lambdas

Gloss: TypeAlias = Sequence[str | Term]


@dataclass(frozen=True, eq=False)
class Abbreviation:
    """symbol(parameters) stands for the meaning. A gloss, of text and terms, says so in words;
    an empty one leaves that to a neighbour's.
    """

    symbol: Var
    parameters: tuple[Var, ...]
    meaning: Term
    gloss: Gloss | None = None

    @property
    def value(self) -> Term:
        return lambdas(self.parameters, self.meaning)

    @cached_property
    def _pattern(self) -> tuple[Term, list[Var]]:
        holes = [Var(parameter.name + "§a", parameter.sort) for parameter in self.parameters]
        return self.value(*holes), holes

    def arguments_in(self, term: Term) -> list[Term] | None:
        pattern, holes = self._pattern
        values = (
            match(pattern, term, set(holes))
            if contract(pattern).operator is contract(term).operator
            else None
        )
        return None if values is None else [values[hole] for hole in holes]


def fold(term: Term, abbreviations: Sequence[Abbreviation]) -> Term:
    """Use the abbreviations wherever they fit, the latest first."""
    for abbreviation in reversed(abbreviations):
        arguments = abbreviation.arguments_in(term)
        if arguments is not None:
            return abbreviation.symbol(*(fold(argument, abbreviations) for argument in arguments))
    if isinstance(term, App) and term.operator is Image and len(term.arguments) == 3:
        # Membership in a named image.
        return fold(Image(*term.arguments[:2]), abbreviations)(
            fold(term.arguments[2], abbreviations)
        )
    if isinstance(term, App):
        return head_of(term)(*(fold(argument, abbreviations) for argument in term.arguments))
    if isinstance(term, Lambda):
        variable = own_variable(term)
        return Lambda(variable, fold(term(variable), abbreviations))
    return term


def own_variable(function: Term, *nearby: Term) -> Var:
    """The variable under the name its author gave it, primed if that name is taken."""
    own, taken = (
        bound_variable(function, ""),
        {variable.name for term in (function, *nearby) for variable in term.free},
    )
    name = plain_name(own)
    while name in taken:
        name += "'"
    return Var(name, own.sort, own.subscripts)
