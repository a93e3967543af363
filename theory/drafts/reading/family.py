"""The hooks by which a branch of mathematics in `families` plugs into the checker."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from theory.logic.search import methods

if TYPE_CHECKING:
    from theory.drafts.formulas.tree import Item, Listing
    from theory.drafts.reading.assumptions import Assumed
    from theory.drafts.reading.expressions import Product
    from theory.drafts.reading.printing import StepPrinter
    from theory.drafts.reading.problem import Problem
    from theory.drafts.reading.reader import Reader
    from theory.drafts.reading.steps import Reading
    from theory.drafts.reading.symbols import Symbols
    from theory.drafts.refuting.hunt import Hunt
    from theory.drafts.refuting.worlds import Routine, Trial
    from theory.logic.terms.core import Term, Var
    from theory.printing.printer import Piece

_PLUG_INS = "theory.drafts.families"
EXAMPLE = "§example"  # Starts the name of a parameter of an example, which is not shown by itself.


class Family:
    """One instance serves one reading of one step, and may keep notes from hook to hook.

    The reader's hooks are offered every step, and return None or False for what is not theirs. A
    family that takes anything is `is_used`, and only then do the later hooks run.
    """

    is_used = False
    unbounded: frozenset[Var] = frozenset()  # Symbols that are never taken to be bounded.

    # Reading. These are trusted to say what the notation means.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        """Whether the assumption is this family's. If so, note the kinds of its symbols."""
        return False

    def survey(self, listings: Sequence[Listing], symbols: Symbols) -> Iterable[str]:
        """Note kinds from how the step (the first listing) and its assumptions use symbols.

        Returns the symbols whose kind is only a guess, so that the step cannot be refuted.
        """
        return ()

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        """The formulas that an assumption stands for, once `declare` has taken it."""
        raise NotImplementedError

    def relation(self, reader: Reader, left: Listing, sign: Item, right: Listing) -> Term | None:
        """The formula for one relation, in a step or in an assumption."""
        return None

    def factor(self, product: Product) -> Term | None:
        """The value of the factor at the front of `product.items`, whose items it then removes."""
        return None

    def implied(self, reader: Reader, formulas: Sequence[Term]) -> Iterable[Term]:
        """What the notation takes for granted, given the claim and then the assumptions."""
        return ()

    def restated(self, reader: Reader, claim: Term, hypotheses: Sequence[Term]) -> Term:
        """The claim, where its meaning depends on what is assumed. The echo stays as written."""
        return claim

    def remodelled(self, reading: Reading) -> Reading:
        """The whole reading, where the family gives its random symbols a space of their own."""
        return reading

    def unsaid(self, reading: Reading) -> Sequence[str]:
        """Assumptions that authors leave out of such a step, to be offered as conditions."""
        return ()

    def needs(self, part: Term) -> Iterable[tuple[Term, Term]]:
        """Each condition for the part to be defined, with a simple one that is enough."""
        return ()

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        """The LaTeX of a term in this family's notation."""
        return None

    # Proving. Whatever these find goes through the kernel.

    search: methods.Family = methods.Family()

    # Refuting. These are trusted too.

    # Python functions that give a symbol's value, exactly or as a ball: f(trial, *arguments). An
    # argument that is a function is evaluated by `trial.value(argument, (x,))`.
    routines: Mapping[Var, Routine] = MappingProxyType({})

    @property
    def modelled(self) -> Iterable[str]:
        """The names of the functions and sets that `examples` gives a value to."""
        return ()

    def examples(self, problem: Problem) -> Mapping[Var, Term]:
        """An explicit value for each symbol that needs one, in parameters that the hunt varies."""
        return {}

    def conditions(self, problem: Problem) -> Iterable[Term]:
        """What every world must meet besides the assumptions."""
        return ()

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        """A checkable formula that, for the examples, implies a condition that is not checkable.

        The condition is a part of an assumption, under the bound variables and guards `givens`.
        The result is required for all values of those of the variables that it mentions.
        """
        return None

    def computable(self, part: Term) -> Term | None:
        """An equal term that a world can evaluate, such as a symbol from `routines` applied."""
        return None

    def refutation(self, hunt: Hunt) -> dict[str, Any] | None:
        """A verified failure that is no single world, as `values`, `left` and `right`."""
        return None

    def shown(self, hunt: Hunt, trial: Trial) -> Mapping[str, str]:
        """The examples as they are in a counterexample, by the LaTeX of their names."""
        return {}


@cache
def _classes() -> tuple[type[Family], ...]:
    folders = import_module(_PLUG_INS).__path__
    names = sorted(module.name for module in pkgutil.iter_modules(folders))
    return tuple(import_module(f"{_PLUG_INS}.{name}").FAMILY for name in names)


def all_families() -> list[Family]:
    """A fresh instance of each family, in the order of their names."""
    return [kind() for kind in _classes()]
