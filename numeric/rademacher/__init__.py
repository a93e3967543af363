"""The empirical fractional Rademacher complexity of Definition 3, beside Theorem 6's bound on it."""

from numeric.rademacher.api import Complexity, complexity

__all__ = ["Complexity", "complexity"]
