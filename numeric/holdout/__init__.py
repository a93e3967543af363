"""Bounds for a scorer or a loss that was fixed before the sample was drawn."""

from numeric.holdout.bounds import auc_bound, loss_bound
from numeric.holdout.results import AucBound, LossBound

__all__ = ["AucBound", "LossBound", "auc_bound", "loss_bound"]
