"""A user's own derivation: steps in SymPy or LaTeX, joined into one theorem of the kernel."""

from theory.drafts.chains.chain import Chain

__all__ = ["Chain"]
