"""The only code that makes theorems. Trusted."""
