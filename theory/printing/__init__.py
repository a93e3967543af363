"""Terms as LaTeX and as plain text."""
