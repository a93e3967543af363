"""`% by:` a known theorem: a proof of the step from it, or the hypotheses that remain."""

from theory.checker.applying.rounds import applied

__all__ = ["applied"]
