"""Bounds that are put together from a class, a loss, an inequality and a number of sides."""
