"""The text that a file's bytes hold, and writing a file whole or not at all."""

import math
import secrets
from collections.abc import Iterable
from pathlib import Path

from theory.errors import InputError

# Text is valid UTF-8 only on purpose, whereas nearly any bytes are valid in those after it.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
_MISREAD_MARKS = ("ï»¿", "ÿþ", "þÿ")


def decoded(content: bytes, name: str) -> str:
    """The text in UTF-8, UTF-16 or Windows-1252, less a byte-order mark. Line endings are kept."""
    from charset_normalizer import from_bytes

    # Formulas and tables are a mess by the library's measure, which is made for prose: it would
    # reject or outrank valid UTF-8. So it says which encodings fit, and their order is ours.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    for match in sorted(matches, key=lambda match: _ENCODINGS.index(match.encoding)):
        if _is_text(text := str(match), match.encoding):
            return text
    raise InputError(
        f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252: "
        "it is binary, damaged or in another encoding"
    )


def _is_text(text: str, encoding: str) -> bool:
    if "\0" in text or text.startswith(_MISREAD_MARKS):
        return False
    # With no mark to vouch for it, UTF-16 makes Chinese characters of almost any bytes.
    return not encoding.startswith("utf_16_") or text[0] <= "ÿ"


def write_whole(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Replace the file in one move, unless it is an input that the content was made from."""
    draft = path.parent / f".fracbound-{secrets.token_hex(8)}"
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is an input, and is never overwritten; choose another name")
        try:
            draft.write_bytes(
                content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
            )
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
