"""What the text says at each of its claims: scopes, and the facts in them."""
