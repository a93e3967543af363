"""Where each symbol of a draft is introduced, bound and used, read without a grammar."""
