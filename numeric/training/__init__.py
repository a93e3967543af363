"""Bounds on the rows that a scorer was trained on, and a ranker trained for its bound."""
