"""Results beyond the paper, one module each: the statement, then its derivation."""
