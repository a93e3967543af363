"""A zip or a tar file as a set of sources. It is read in memory, and nothing is unpacked."""

import gzip
import io
import lzma
import os
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from theory.drafts.latex.sources import DRAFT_SUFFIXES, LARGEST_FILE, MOST_ENTRIES, Sources
from theory.errors import InputError

LARGEST_ARCHIVE = 500_000_000  # As it is, and for a tar file when it is uncompressed too.
MOST_TEXT = 100_000_000
_LARGEST_READ = 2 * LARGEST_FILE  # A tar header can ask for any amount of memory.
_TEXT_SUFFIXES = {
    *DRAFT_SUFFIXES, "", ".sty", ".cls", ".clo", ".cfg", ".def", ".inc", ".txt", ".bbl", ".tikz",
    ".pgf", ".pdf_tex", ".pdf_t", ".pstex_t",
}  # fmt: skip
_ZIP, _GZIP, _TAR = b"PK", b"\x1f\x8b", b"ustar"
_TAR_MARK = slice(257, 262)
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError,
    NotImplementedError, UnicodeError,
)  # fmt: skip

Members = Iterator[tuple[str, bytes | None]]  # None for what is no text file.


class Archive(Sources):
    """Its files have paths such as paper.zip/main.tex, and no other file exists for \\input."""

    def __init__(self, path: Path, overlays: Mapping[Path, str] | None = None) -> None:
        super().__init__(overlays)
        self._home = self.identify(path)
        self._files = {self._home / name: content for name, content in _text_files(path).items()}

    def identify(self, path: Path) -> Path:
        absolute = os.path.normpath(path.absolute())
        return Path(unicodedata.normalize("NFC", absolute))

    def exists(self, path: Path) -> bool:
        return self.identify(path).is_relative_to(self._home) and super().exists(path)

    def _is_stored(self, path: Path) -> bool:
        return self.identify(path) in self._files

    def _read(self, path: Path) -> bytes:
        """A file outside the archive is read only if the user names it, as with --macros."""
        content = self._files.get(self.identify(path))
        return super()._read(path) if content is None else content

    def _stored(self, folder: Path, is_deep: bool) -> Iterator[Path]:
        home = self.identify(folder)
        return (path.relative_to(home) for path in self._files if path.is_relative_to(home))


def is_archive(path: Path) -> bool:
    """Told by its first bytes, since arXiv serves sources under names with no suffix."""
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        head = file.read(512)
        return head.startswith((_ZIP + b"\3\4", _ZIP + b"\5\6", _GZIP)) or head[_TAR_MARK] == _TAR
    return False


def _text_files(path: Path) -> dict[PurePosixPath, bytes]:
    files = {}
    size = 0
    try:
        for count, (name, content) in enumerate(_members(path), 1):
            size += len(content or b"")
            if count > MOST_ENTRIES or size > MOST_TEXT:
                limits = f"{MOST_ENTRIES:,} files, with {MOST_TEXT:,} bytes of text"
                raise InputError(f"{path}: an archive may hold {limits}")
            if content is not None:
                files[_member_path(name)] = content
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or no zip or tar file: {error}") from None
    return files


def _member_path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _is_text_file(name: str) -> bool:
    path = _member_path(name)
    is_inside = not path.is_absolute() and ".." not in path.parts
    return is_inside and (path.suffix.lower() in _TEXT_SUFFIXES or path.stem == "00README")


def _members(path: Path) -> Members:
    if path.stat().st_size > LARGEST_ARCHIVE:
        raise _too_large(path)
    with path.open("rb") as file:
        mark = file.read(2)
        file.seek(0)
        if mark == _ZIP:
            yield from _zip_members(file, path)
            return
        with gzip.GzipFile(fileobj=file) if mark == _GZIP else file as plain:
            is_tar = plain.read(512)[_TAR_MARK] == _TAR
            plain.seek(0)
            if is_tar:
                yield from _tar_members(_Bounded(plain, path))
            else:  # arXiv serves a paper of one file compressed, and in no archive.
                yield "main.tex", plain.read(LARGEST_FILE + 1)


def _zip_members(file: IO[bytes], path: Path) -> Members:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            name = _zip_name(member)
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            if name.endswith("/") or is_link or not _is_text_file(name):
                yield name, None
            elif member.flag_bits & 1:
                raise InputError(f"{path} is protected by a password; unpack it first")
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # The library puts no bound on what one read of the other methods uncompresses.
                raise InputError(f"{path} is compressed in an unusual way; unpack it first")
            else:
                with archive.open(member) as content:
                    yield name, content.read(LARGEST_FILE + 1)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8, and does not set the flag that says so."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _tar_members(file: "_Bounded") -> Members:
    with tarfile.open(fileobj=file, mode="r:") as archive:
        for member in archive:
            is_wanted = member.isfile() and _is_text_file(member.name)
            content = archive.extractfile(member) if is_wanted else None
            yield member.name, content.read(LARGEST_FILE + 1) if content else None
    # The library takes a damaged header for the end, and gzip's checksum comes after the end.
    while padding := file.read(LARGEST_FILE):
        if padding.strip(b"\0"):
            raise tarfile.ReadError("a file's header cannot be read")


class _Bounded(io.RawIOBase):
    """An uncompressed tar file that refuses to be read past the limits."""

    def __init__(self, file: io.BufferedIOBase, path: Path) -> None:
        self._file = file
        self._path = path

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if offset > LARGEST_ARCHIVE:
            raise _too_large(self._path)
        return self._file.seek(offset, whence)

    def read(self, size: int = -1, /) -> bytes:
        if not 0 <= size <= _LARGEST_READ or self.tell() > LARGEST_ARCHIVE:
            raise _too_large(self._path)
        return self._file.read(size)


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path} is larger than the limit of {LARGEST_ARCHIVE:,} bytes for an archive"
    )
