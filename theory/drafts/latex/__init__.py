"""From files to expanded tokens, as TeX would see them."""
