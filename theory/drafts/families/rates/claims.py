"""What a statement of a rate says, as a formula of the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from theory.logic.proof.occurrences import closed_over
from theory.logic.search.polynomials import total
from theory.logic.terms import language as L
from theory.logic.terms.core import Const, Term, Var, substitute

FACTOR, THRESHOLD, POWER = (Var(name + "§rate") for name in "CNk")
_FAR = 16


class Comparison(NamedTuple):
    """small ≤ C·large."""

    small: Term
    large: Term


class Limit(NamedTuple):
    """A symbol that tends to infinity, or from above to 0, or from either side to 0."""

    symbol: Var
    is_to_zero: bool = False
    is_two_sided: bool = False

    @property
    def growing(self) -> Term:
        if not self.is_to_zero:
            return self.symbol
        return 1 / L.Abs(self.symbol) if self.is_two_sided else 1 / self.symbol

    @property
    def guards(self) -> list[Term]:
        """What holds once it is well on its way."""
        if not self.is_to_zero:
            return [self.symbol >= _FAR]
        sign = self.symbol.ne(0) if self.is_two_sided else self.symbol > 0
        return [sign, L.Abs(self.symbol) * _FAR <= 1]


@dataclass(frozen=True, kw_only=True)
class Rate:
    """Each comparison holds with one constant, for all values of the varying symbols that meet
    the guards and are far enough towards their limits."""

    comparisons: tuple[Comparison, ...]
    varying: tuple[Var, ...]
    limits: tuple[Limit, ...]
    guards: tuple[Term, ...]
    is_little: bool = False  # For every constant, as in o(·).
    hides_logarithms: bool = False

    @cached_property
    def fixed(self) -> list[Var]:
        terms = [*self.guards, *(side for pair in self.comparisons for side in pair)]
        return sorted({v for term in terms for v in term.free} - set(self.varying), key=repr)

    @property
    def all_guards(self) -> list[Term]:
        return [*self.guards, *(guard for limit in self.limits for guard in limit.guards)]

    def larger_side(self, comparison: Comparison, power: Term) -> Term:
        if not self.hides_logarithms:
            return comparison.large
        used = comparison.small.free | comparison.large.free
        numbers = [v for v in self.varying if v in used and v.sort == FACTOR.sort]
        logarithms = total([L.Abs(L.ln(L.Abs(symbol))) for symbol in numbers])
        return comparison.large * (2 + logarithms) ** power

    def beyond(self, comparison: Comparison, factor: Term, start: Term, power: Term) -> Term:
        """The comparison with its constants given."""
        far = [start <= limit.growing for limit in self.limits]
        bound = comparison.small <= factor * self.larger_side(comparison, power)
        return closed_over([*self.varying, *self.all_guards, *far], bound)

    def formula(self, comparison: Comparison) -> Term:
        eventually = L.Exists(THRESHOLD, self.beyond(comparison, FACTOR, THRESHOLD, POWER))
        if self.is_little:
            return L.ForAll(FACTOR, (FACTOR > 0).implies(eventually))
        return L.Exists(POWER, L.Exists(FACTOR, (FACTOR > 0) & eventually))

    @property
    def claim(self) -> Term:
        """Under a name, since the symbols that it binds are not the step's own."""
        return _named(self)(*self.fixed) <= 0

    def at(self, values: Mapping[Var, Term]) -> "Rate":
        """The same with values for fixed symbols."""
        pairs = (Comparison(*(substitute(s, values) for s in pair)) for pair in self.comparisons)
        guards = (substitute(guard, values) for guard in self.guards)
        return replace(self, comparisons=tuple(pairs), guards=tuple(guards))


def conjunction(claims: Sequence[Term]) -> Term:
    return reduce(Term.__and__, claims)


@lru_cache(maxsize=200)
def _named(rate: Rate) -> Const:
    holds = conjunction([rate.formula(comparison) for comparison in rate.comparisons])
    return L.define("rate_fails", rate.fixed, L.indicator(~holds))
