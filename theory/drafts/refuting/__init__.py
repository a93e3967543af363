"""The search for counterexamples, and their verification."""
