"""Writing a file whole or not at all."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from theory.errors import InputError


def write_whole(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Replace the file in one move, unless it is one of the inputs that the content was made from."""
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
