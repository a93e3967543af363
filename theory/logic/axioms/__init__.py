"""The axioms, as formulas. Trusted. The kernel accepts these and no others."""

from types import MappingProxyType

from theory.logic.axioms import (
    basics,
    calculus,
    matrices,
    means,
    probability,
    shattering,
    sums,
    suprema,
    vectors,
)
from theory.logic.axioms.axiom import Axiom

_MODULES = (basics, sums, suprema, probability, shattering, vectors, matrices, calculus, means)
AXIOMS = MappingProxyType(
    {
        entry.name: entry
        for module in _MODULES
        for entry in vars(module).values()
        if isinstance(entry, Axiom)
    }
)
