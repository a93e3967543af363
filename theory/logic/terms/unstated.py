"""The names of the ranges that an author leaves out."""

UNSTATED = "§unstated"  # Starts each such name.
UNSTATED_DIMENSION = UNSTATED + "dimension"
