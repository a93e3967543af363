"""The answer, and its certificate."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from numeric.covers.problem import Problem
from theory.covers.checker import FORMAT, Rejected, check
from theory.covers.solution import Search, classes
from theory.errors import InputError, ProofError


class Class(NamedTuple):
    """Examples that are independent, and their weight in the cover."""

    weight: Fraction
    members: tuple[Any, ...]


@dataclass(frozen=True, kw_only=True)
class Cover:
    """The weight of a fractional cover.

    Every theorem holds with it in place of χ, optimal or not.
    """

    examples: Any
    """N: an `int`, or a SymPy expression for a structure with symbolic sizes."""
    chi: Any
    """The weight, as a `Fraction`, or a SymPy expression likewise."""
    lower_bound: Any
    """No cover is lighter."""
    method: str
    """The structure that was recognised, or else `colouring` or `column generation`."""
    cover: tuple[Class, ...] | None = field(default=None, repr=False)
    """With a certificate: classes whose weights add up to exactly 1 at each example."""
    dual: Mapping[Hashable, Fraction] | None = field(default=None, repr=False, hash=False)
    """With a certificate: weights of sum `lower_bound`, at most 1 on each independent set."""
    cliques: tuple[tuple[Any, ...], ...] = field(default=(), repr=False)
    """Sets of pairwise dependent examples that spare the checker a search."""

    @property
    def optimal(self) -> bool:
        return bool(self.chi == self.lower_bound)

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound cover --json` prints.

        With a certificate, this is the form to save.
        """
        content: dict[str, object] = {
            "examples": self.examples if isinstance(self.examples, int) else str(self.examples),
            "chi": str(self.chi),
            "optimal": self.optimal,
            "lower_bound": str(self.lower_bound),
            "method": self.method,
        }
        if self.cover is None or self.dual is None:
            return content
        content["format"] = FORMAT
        content["cover"] = [
            {"weight": str(weight), "members": _plain(members)} for weight, members in self.cover
        ]
        content["dual"] = {str(member): str(weight) for member, weight in self.dual.items()}
        return content | ({"cliques": list(map(_plain, self.cliques))} if self.cliques else {})

    def _repr_latex_(self) -> str:
        from sympy import Rational, latex

        values = (self.examples, self.chi, self.lower_bound)
        examples, chi, lower = (
            latex(Rational(x) if isinstance(x, Fraction) else x) for x in values
        )
        return rf"$$N = {examples}, \qquad " + (
            rf"\chi = {chi}$$" if self.optimal else rf"{lower} \le \chi \le {chi}$$"
        )


def _plain(members: Sequence[Any]) -> list[int | str]:
    return [member if type(member) is int else str(member) for member in members]


def names(problem: Problem) -> list[str]:
    """How a certificate spells the examples."""
    spelled = list(map(str, problem.members))
    if len(set(spelled)) < len(spelled):
        raise InputError("a certificate needs nodes that differ as text, which 1 and '1' do not")
    return spelled


def answer(problem: Problem, search: Search) -> Cover:
    """A certificate is returned only after the checker has accepted it."""
    members, spelled = problem.members, names(problem) if search.listing else []
    solution = problem.solve(search)
    dual = solution.dual
    result = Cover(
        examples=len(members),
        chi=Fraction(solution.weight),
        lower_bound=dual.value,
        method=solution.method,
    )
    if not search.listing:
        return result
    cover = tuple(
        Class(w, tuple(map(members.__getitem__, part))) for w, part in classes(solution.layout())
    )
    result = replace(
        result,
        chi=sum(
            weight for weight, _ in cover
        ),  # A cover that is not optimal may come out lighter than promised.
        cover=cover,
        dual=MappingProxyType(
            {members[v]: Fraction(y, dual.denominator) for v, y in sorted(dual.numerators.items())}
        ),
        cliques=tuple(tuple(map(members.__getitem__, clique)) for clique in dual.cliques),
    )
    try:
        check(result.as_dict(), spelled, problem.groups)
    except Rejected as error:
        raise ProofError(f"the checker did not accept the solver's certificate: {error}") from None
    return result
