"""A draft as a tree of sections, statements, proofs and sentences."""
