"""Bounds for a scorer or a loss that was fixed before the sample was drawn."""
