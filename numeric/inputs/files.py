"""The bytes of a user's file."""

from pathlib import Path

from theory.errors import InputError

MOST_BYTES = 10**9
_PIECE = 1 << 24


def read_bytes(path: Path) -> bytes:
    pieces = []
    try:
        require_bytes(str(path), size := path.stat().st_size)
        with path.open("rb") as file:
            # A pipe does not tell its size.
            while piece := file.read(size or _PIECE):
                pieces.append(piece)
                require_bytes(str(path), sum(map(len, pieces)))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return b"".join(pieces)


def require_bytes(what: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what} is too large: the limit is {MOST_BYTES:,} bytes")
