"""Checks a user's steps: proof, counterexample, or an honest `open`."""
