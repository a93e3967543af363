"""The `fracbound` program: the commands of the numeric half, and those of `theory` mounted beside them."""
