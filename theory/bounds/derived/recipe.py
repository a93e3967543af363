"""The parts that a user chooses, and the theorem that they make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from theory.bounds.derived.balls import kernel_ball, known_rate, l1_ball
from theory.bounds.derived.building import Derived
from theory.bounds.derived.finite import finite_class
from theory.bounds.derived.losses import two_sided, with_range
from theory.bounds.derived.margin import at_a_margin
from theory.bounds.derived.vc import vc_class
from theory.bounds.extensions.bernstein import holdout_bernstein
from theory.bounds.extensions.hoeffding import holdout_hoeffding
from theory.bounds.extensions.kl import holdout_kl
from theory.bounds.extensions.pac_bayes import pac_bayes_hoeffding, pac_bayes_kl
from theory.bounds.paper.thm6 import L
from theory.bounds.structures.corollary import restated
from theory.errors import InputError
from theory.logic.lemmas.divergence import kl_inverse
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Number, Term, Var
from theory.logic.terms.sorts import REAL, function

UNIT_RANGE: tuple[Term, Term] = (Number(0), Number(1))
_TITLES = {
    "hoeffding": "Hoeffding bound",
    "bernstein": "Bernstein bound",
    "kl": "relative-entropy bound",
}
_SINGLE = {"hoeffding": holdout_hoeffding, "bernstein": holdout_bernstein, "kl": holdout_kl}
_q, _c = Var("q"), Var("c")
_KL_INVERSE = Abbreviation(
    Var(r"\operatorname{kl}^{-1}", function(REAL, REAL, REAL)), (_q, _c), kl_inverse(_q, _c)
)


class Class(NamedTuple):
    """A kind of class, with its one-sided bound for a loss in [0, 1] by each inequality."""

    title: str
    bounds: Mapping[str, Statement]
    why_not: str = ""  # Why it has no bound by the other inequalities.

    @property
    def has_margins(self) -> bool:
        return any(L in bound.claim.free for bound in self.bounds.values())


def _by_complexity(title: str, bound: Statement) -> Class:
    why_not = "its bound is McDiarmid's inequality for a supremum, which sees only the range"
    return Class(title, {"hoeffding": bound}, why_not)


CLASSES: Mapping[str, Class] = {
    "fixed": Class("one fixed function", _SINGLE),
    "finite": Class("a finite class", {name: finite_class(_SINGLE[name]) for name in _SINGLE}),
    "vc": _by_complexity("a VC class", vc_class),
    "linear": _by_complexity("a linear or kernel ball", kernel_ball),
    "l1": _by_complexity("an L1 ball", l1_ball),
    "rademacher": _by_complexity("a class of known Rademacher complexity", known_rate),
    "pac-bayes": Class(
        "a PAC-Bayes posterior",
        {"hoeffding": pac_bayes_hoeffding, "kl": pac_bayes_kl},
        "Bernstein's best rate depends on the posterior, and our proof pays for that only in kl",
    ),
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
    margin: bool = False

    def __post_init__(self) -> None:
        kind = CLASSES[self.class_]
        if self.inequality not in kind.bounds:
            others = [name for name in CLASSES if self.inequality in CLASSES[name].bounds]
            raise InputError(
                f"there is no {self.inequality} bound for {kind.title}: {kind.why_not}. "
                f"The nearest are the inequality {' or '.join(kind.bounds)} for this class, "
                f"and {self.inequality} for the class {' or '.join(others)}"
            )
        if self.margin and not kind.has_margins:
            others = [name for name in CLASSES if CLASSES[name].has_margins]
            raise InputError(
                f"there is no margin bound for {kind.title}: its bound holds for the 0-1 loss "
                f"itself. Leave out the margin, or take the class {' or '.join(others)}"
            )
        if self.margin and (self.two_sided or self.range != UNIT_RANGE):
            raise InputError(
                "a margin bound has one side and the range 0,1: it bounds the rate of errors from "
                "above, by the ramp loss. The nearest is the bound for a Lipschitz loss, which you "
                "get without the margin"
            )


@lru_cache(maxsize=64)
def derived(recipe: Recipe) -> Statement:
    """The bound for any cover."""
    kind = CLASSES[recipe.class_]
    bound = kind.bounds[recipe.inequality]
    name = _TITLES[recipe.inequality] if len(kind.bounds) > 1 else "generalization bound"
    if recipe.margin:
        bound = at_a_margin(bound)
        name = "margin bound"
    if recipe.two_sided:
        bound = two_sided(bound)
        name = f"two-sided {name}"
    if recipe.range != UNIT_RANGE:
        bound = with_range(bound, *recipe.range)
    title = f"{name[0].upper()}{name[1:]} for {kind.title}"
    return retitled(bound, f"{recipe.class_}-{recipe.inequality}", title)


def retitled(bound: Statement, id: str, title: str) -> Statement:
    def argue(proof: Proof, _: Statement) -> None:
        proof.transcript += bound.proof.transcript
        proof.know(bound.theorem)

    named = restated(bound, id=id, title=title, argument=argue, shorthands=[_KL_INVERSE])
    return Derived(**{field.name: getattr(named, field.name) for field in fields(named)})
