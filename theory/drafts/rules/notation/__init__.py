"""The rules that need no prover. Each has a function `check`, from a document to slips."""
