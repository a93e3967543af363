"""From the tokens of a formula to its syntax tree."""
