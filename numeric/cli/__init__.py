"""The `fracbound` program: the numeric commands, with those of `theory` beside them."""
