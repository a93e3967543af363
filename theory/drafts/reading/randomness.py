"""Which symbols may be random, where the step does not say."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from theory.drafts.conventions import SIGNS, is_capital
from theory.drafts.formulas.tree import Listing


@dataclass(frozen=True)
class Dependence:
    """A symbol that an equation gives a value to is random just when one of its ingredients is."""

    ingredients: Mapping[str, Set[str]]

    def sources(self, names: Set[str]) -> set[str]:
        found = set(names)
        for _ in self.ingredients:
            found |= {source for name in found for source in self.ingredients.get(name, ())}
        return found - self.ingredients.keys()

    def affected(self, random: Set[str]) -> set[str]:
        return {*random, *(name for name in self.ingredients if self.sources({name}) & random)}


def evident_signs(step: Listing) -> set[str]:
    """The σ of E sup Σ σᵢ aᵢ."""
    texts = {item.text for item in step.items()}
    runs = (run for run in step.products() if any(item.text == r"\sum" for item in run))
    is_summed = any(item.name == SIGNS and item.below is not None for run in runs for item in run)
    return {SIGNS} if is_summed and texts & {r"\sup", r"\max"} else set()


def ways_to_be_constant(
    averaged: Sequence[Set[str]], outside: Set[str], declared: Set[str], limits: Set[str]
) -> Iterator[set[str]]:
    """Sets to take as constant, smallest first. Each leaves every E something random.

    `limits` are the symbols that say how many terms a sum has.
    """
    candidates = set[str]().union(*averaged) - declared
    outside = candidates & outside
    small = {name for name in candidates if not is_capital(name) or name in limits}
    exact = {name for name in candidates if rf"\hat{{{name}}}" in candidates}
    options = (
        set[str](),
        outside & small,
        outside,
        small,
        outside | small,
        exact | (outside & small),
        candidates if declared else set(),
    )
    for constants in dict.fromkeys(map(frozenset, options)):
        if all(names - constants or not names for names in averaged):
            yield set(constants)
