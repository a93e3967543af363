"""The rules that word what was decided of a step. `policy.py` says when each applies."""
