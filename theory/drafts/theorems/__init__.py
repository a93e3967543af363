"""`% by:` a known theorem: a proof of the step from it, or the hypotheses that remain."""

from theory.drafts.theorems.apply_theorem import applied

__all__ = ["applied"]
