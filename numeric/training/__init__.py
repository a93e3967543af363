"""A linear ranker, trained without forming the pairs, and certified on the rows that trained it."""

from numeric.training.search import fit_ranker

__all__ = ["fit_ranker"]
