"""Text from a file, made safe to show."""

import unicodedata


def inert(text: str) -> str:
    """Control characters spelled out, so that text from a file cannot drive the terminal."""
    return "".join(
        c if c == "\n" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else ascii(c)[1:-1]
        for c in text
    )
