"""Proof search. Not trusted: it proposes, the kernel confirms, and sample points only prune."""
