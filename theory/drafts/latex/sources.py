"""The files that a document is read from."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from theory.drafts.latex.spans import Source
from theory.errors import InputError
from theory.files import decoded

LARGEST_FILE = 5_000_000
MOST_ENTRIES = 50_000  # Of a folder or an archive.
DRAFT_SUFFIXES = (".tex", ".ltx")


class Sources:
    """The files on disk, except where an overlay holds text that has not been saved."""

    def __init__(self, overlays: Mapping[Path, str] | None = None) -> None:
        self._overlays = {self.identify(path): text for path, text in (overlays or {}).items()}

    def identify(self, path: Path) -> Path:
        """What all the paths to one file share."""
        return Path(os.path.realpath(path))

    def exists(self, path: Path) -> bool:
        try:
            return self.identify(path) in self._overlays or self._is_stored(path)
        except (OSError, ValueError):
            return False

    def content(self, path: Path) -> bytes:
        """The bytes, up to one more than a file may have."""
        overlay = self._overlays.get(self.identify(path))
        return self._read(path) if overlay is None else overlay.encode("utf-8", "replace")

    def load(self, path: Path) -> Source:
        overlay = self._overlays.get(self.identify(path))
        content = self.content(path)
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes")
        if content.startswith(b"%PDF-"):
            raise InputError(f"{path} is not a text file, but a PDF; give its LaTeX source")
        return Source(decoded(content, str(path)) if overlay is None else overlay, str(path))

    def drafts(self, folder: Path, is_deep: bool) -> list[Path]:
        """The .tex files in the folder, and if `is_deep` in those below it, but none hidden."""
        home = self.identify(folder)
        unsaved = [path.relative_to(home) for path in self._overlays if path.is_relative_to(home)]
        return sorted(
            folder / name
            for name in {*unsaved, *self._stored(folder, is_deep)}
            if name.suffix.lower() in DRAFT_SUFFIXES
            and (is_deep or len(name.parts) == 1)
            and not any(map(_is_hidden, name.parts))
            and self.exists(folder / name)
        )

    def _is_stored(self, path: Path) -> bool:
        return path.is_file()

    def _read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                return file.read(LARGEST_FILE + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None

    def _stored(self, folder: Path, is_deep: bool) -> Iterator[Path]:
        """The names of the files, relative to the folder."""
        entries = 0
        for parent, folders, files in os.walk(folder):
            folders[:] = [name for name in folders if is_deep and not _is_hidden(name)]
            entries += len(folders) + len(files)
            if is_deep and entries > MOST_ENTRIES:
                raise InputError(
                    f"{folder} holds over {MOST_ENTRIES:,} files; name the draft itself"
                )
            inner = Path(parent).relative_to(folder)
            yield from (inner / name for name in files if name.lower().endswith(DRAFT_SUFFIXES))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "node_modules")
