"""The value of a term of a statement in `theory`, so that no formula is written here again."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from numeric.evaluation.evaluator import Evaluator
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.terms.core import Term

_in_sympy = cache(to_sympy)


def value_of(term: Term, parts: Mapping[Any, Any]) -> Any:
    """`parts` has a number or an array for each variable, or for a larger part that holds it."""
    values = {_in_sympy(part): np.float64(value) for part, value in parts.items()}
    return Evaluator(values).each(_in_sympy(term))
