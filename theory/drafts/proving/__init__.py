"""One step under given assumptions: its proof, its counterexample, or what it lacks."""
