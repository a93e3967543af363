"""The language in which proofs are written. Not trusted: whatever it finds, the kernel's rules confirm."""
