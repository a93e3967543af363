"""Dependency structures: the maps φ with N, χ and covers, and the results specialised to them."""
