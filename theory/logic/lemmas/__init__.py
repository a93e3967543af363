"""General lemmas, derived from the axioms. Each module may use the library of those before it."""
