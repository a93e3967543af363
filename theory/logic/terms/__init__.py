"""Immutable typed terms with binders. Trusted."""
