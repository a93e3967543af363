"""The paper's own results, for a step that assumes a symbol to be as in one of them."""

from theory.drafts.theorems.as_in import Results

FAMILY = Results
