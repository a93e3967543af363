"""Dependency structures: the maps φ with their N, χ and covers, and the results specialised to them."""
