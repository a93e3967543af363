"""The files that a document is read from."""

from collections.abc import Mapping
from pathlib import Path

from theory.drafts.latex.spans import Source
from theory.errors import InputError
from theory.files import decoded

LARGEST_FILE = 5_000_000


class Sources:
    """The files on disk, except where an overlay holds text that has not been saved."""

    def __init__(self, overlays: Mapping[Path, str] | None = None) -> None:
        self._overlays = {path.resolve(): text for path, text in (overlays or {}).items()}

    def identify(self, path: Path) -> Path:
        """What all the paths to one file share."""
        return path.resolve()

    def exists(self, path: Path) -> bool:
        try:
            return path.resolve() in self._overlays or path.is_file()
        except (OSError, ValueError):
            return False

    def load(self, path: Path) -> Source:
        if path.resolve() in self._overlays:
            return Source(self._overlays[path.resolve()], str(path))
        try:
            with path.open("rb") as file:
                content = file.read(LARGEST_FILE + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes")
        if content.startswith(b"%PDF-"):
            raise InputError(f"{path} is not a text file, but a PDF; give its LaTeX source")
        return Source(decoded(content, str(path)), str(path))
