"""The axioms, as formulas. Trusted. The kernel accepts these and no others."""

from types import MappingProxyType

from theory.logic.axioms import (
    basics,
    calculus,
    matrices,
    means,
    probability,
    sums,
    suprema,
    vectors,
)
from theory.logic.axioms.axiom import Axiom

AXIOMS = MappingProxyType(
    {
        entry.name: entry
        for module in (basics, sums, suprema, probability, vectors, matrices, calculus, means)
        for entry in vars(module).values()
        if isinstance(entry, Axiom)
    }
)
