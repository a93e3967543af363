"""The language in which proofs are written. Not trusted: the kernel confirms what it finds."""
