"""From a parsed formula to terms, read as its author would read it."""
