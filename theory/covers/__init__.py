"""Column generation for the fractional chromatic number, and the checker of its certificates."""
