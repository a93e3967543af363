"""The checking of drafts: from a LaTeX file to findings."""
