"""The foundation: terms, the kernel, lemmas and proof search. It knows no LaTeX."""
