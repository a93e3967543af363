"""The parts that a user chooses, and the theorem that they make."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from theory.bounds.derived.finite import finite_class
from theory.bounds.derived.losses import two_sided, with_range
from theory.bounds.extensions.hoeffding import holdout_hoeffding
from theory.bounds.extensions.kl import holdout_kl
from theory.bounds.structures.corollary import restated
from theory.errors import InputError
from theory.logic.lemmas.divergence import kl_inverse
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Number, Term, Var
from theory.logic.terms.sorts import REAL, function

UNIT_RANGE: tuple[Term, Term] = (Number(0), Number(1))
_TITLES = {"hoeffding": "Hoeffding bound", "kl": "Relative-entropy bound"}
_SINGLE = {"hoeffding": holdout_hoeffding, "kl": holdout_kl}
_q, _c = Var("q"), Var("c")
_KL_INVERSE = Abbreviation(
    Var(r"\operatorname{kl}^{-1}", function(REAL, REAL, REAL)), (_q, _c), kl_inverse(_q, _c)
)


class Class(NamedTuple):
    """A kind of class, with its one-sided bound for a loss in [0, 1] by each inequality."""

    title: str
    inequalities: Sequence[str]
    bound: Callable[[str], Statement]
    why_not: str = ""  # Why it has no bound by the other inequalities.


CLASSES: Mapping[str, Class] = {
    "fixed": Class("one fixed function", tuple(_SINGLE), _SINGLE.__getitem__),
    "finite": Class("a finite class", tuple(_SINGLE), lambda name: finite_class(_SINGLE[name])),
}
INEQUALITIES = tuple(_TITLES)
_SYNONYMS = {"mcdiarmid": "hoeffding", "kernel": "linear"}


def chosen(what: str, name: object, choices: Sequence[str]) -> str:
    """The choice that a user's word names."""
    typed = str(name)[:60].strip().lower().replace("_", "-")
    typed = _SYNONYMS.get(typed, typed)
    if typed not in choices:
        (nearest,) = get_close_matches(typed, choices, n=1, cutoff=0.0)
        raise InputError(
            f"there is no {what} {name!r:.60}; did you mean {nearest}? "
            f"The choices are {', '.join(choices)}"
        )
    return typed


@dataclass(frozen=True, kw_only=True)
class Recipe:
    class_: str = "fixed"
    inequality: str = "hoeffding"
    range: tuple[Term, Term] = UNIT_RANGE
    two_sided: bool = False

    def __post_init__(self) -> None:
        kind = CLASSES[self.class_]
        if self.inequality not in kind.inequalities:
            others = [name for name in CLASSES if self.inequality in CLASSES[name].inequalities]
            raise InputError(
                f"there is no {self.inequality} bound for {kind.title}: {kind.why_not}. "
                f"The nearest are the inequality {' or '.join(kind.inequalities)} for this class, "
                f"and {self.inequality} for the class {' or '.join(others)}"
            )


@lru_cache(maxsize=64)
def derived(recipe: Recipe) -> Statement:
    """The bound for any cover."""
    kind = CLASSES[recipe.class_]
    bound = kind.bound(recipe.inequality)
    title = f"{_TITLES[recipe.inequality]} for {kind.title}"
    if recipe.two_sided:
        bound = two_sided(bound)
        title += ", two-sided"
    if recipe.range != UNIT_RANGE:
        bound = with_range(bound, *recipe.range)
    return retitled(bound, f"{recipe.class_}-{recipe.inequality}", title)


def retitled(bound: Statement, id: str, title: str) -> Statement:
    def argue(proof: Proof, _: Statement) -> None:
        proof.transcript += bound.proof.transcript
        proof.know(bound.theorem)

    return restated(bound, id=id, title=title, argument=argue, shorthands=[_KL_INVERSE])
