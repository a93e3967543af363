"""The empirical fractional Rademacher complexity of Definition 3, beside Theorem 6's bound."""
