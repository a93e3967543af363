"""LaTeX: names, formulas, line breaks and whole statements."""
