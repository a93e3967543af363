"""From what the user names, be it a file, a folder or an archive, to the documents to check."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from theory.drafts.latex.archives import Archive, is_archive
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Notice, Span
from theory.errors import InputError

LEVELS_UP = 3  # How far above a chapter its root is looked for.
_COMMENT = re.compile(rb"(?<!\\)%[^\r\n]*")
_CLASS = re.compile(rb"\\document(?:class|style)\s*(?:\[[^\]]*\]\s*)?\{\s*([^{}\s]*)")
_BEGINNING = re.compile(rb"\\begin\s*\{document\}")
_INCLUDING = re.compile(rb"\\\w*(?:[Ii]nput|include|import|subfile)(?!graphics)")
_NAMED_ROOT = re.compile(
    r"""%+[ \t]*(?:![ \t]*TEX[ \t]+root[ \t]*=|TeX-master:(?=[ \t]*"))[ \t]*([^\r\n]+)""",
    re.IGNORECASE,
)


class Draft(NamedTuple):
    """One document. `events(expander, draft.root, draft.part)` reads it."""

    root: Path
    part: Path | None = None  # If only this file is to be checked, with those that it includes.


class Project(NamedTuple):
    sources: Sources
    drafts: list[Draft]
    notices: list[Notice]


def open_project(path: Path, overlays: Mapping[Path, str] | None = None) -> Project:
    """The documents of a folder or an archive, or the one that a file is or is part of."""
    if is_archive(path):
        return _whole(Archive(path, overlays), path)
    sources = Sources(overlays)
    if path.is_dir():
        return _whole(sources, path)
    notices: list[Notice] = []
    root = None
    if sources.exists(path):  # A pipe can be read only once.
        root = _named_root(sources, path, notices) or _including_root(sources, path)
    if root is None or sources.identify(root) == sources.identify(path):
        return Project(sources, [Draft(path)], notices)
    return Project(sources, [Draft(root, path)], notices)


def _sketch(sources: Sources, path: Path) -> bytes:
    """Enough to search for commands in: the file undecoded, less the zeros of UTF-16."""
    try:
        return sources.content(path).replace(b"\0", b"")
    except InputError:
        return b""


def _document_class(sources: Sources, path: Path) -> bytes | None:
    """None for a fragment, and empty for a document that takes its class from another file."""
    code = _COMMENT.sub(b"", _sketch(sources, path))
    if found := _CLASS.search(code):
        return found[1]
    return b"" if _BEGINNING.search(code) else None


def _files_of(sources: Sources, root: Path) -> set[Path]:
    """The other files that TeX reads for this one."""
    if not _INCLUDING.search(_sketch(sources, root)):
        return set()
    expander = Expander(sources)
    expander.inclusion.skims = True
    with suppress(InputError):  # It is reported when the document is checked.
        expander.inclusion.open(root)
        while expander.next() is not None:
            pass
    return set(map(sources.identify, expander.files)) - {sources.identify(root)}


# A folder or an archive


def _whole(sources: Sources, folder: Path) -> Project:
    files = sources.drafts(folder, is_deep=True)
    if not files:
        raise InputError(f"{folder} holds no .tex file")
    roots = [path for path in _listed_roots(sources, folder) if path in files]
    if not roots:
        classes = {path: _document_class(sources, path) for path in files}
        documents = [path for path in files if classes[path] is not None]
        mains = [path for path in documents if classes[path] not in (b"subfiles", b"standalone")]
        roots = _outermost(sources, mains or documents or files)
    return Project(sources, [Draft(root) for root in roots], [])


def _listed_roots(sources: Sources, folder: Path) -> list[Path]:
    """Those that a submission to arXiv names in its 00README."""
    names = []
    if sources.exists(listing := folder / "00README.json"):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            entries = json.loads(sources.load(listing).text)["sources"]
            names += [
                str(entry["filename"]) for entry in entries if entry.get("usage") == "toplevel"
            ]
    if sources.exists(listing := folder / "00README.XXX"):
        names += re.findall(r"(?m)^(\S+)[ \t]+toplevelfile", sources.load(listing).text)
    return [folder / name for name in dict.fromkeys(names)]


def _outermost(sources: Sources, candidates: list[Path]) -> list[Path]:
    """Those that no other includes. Of two that include each other, the first stays."""
    included: set[Path] = set()
    if len(candidates) > 1:
        for path in candidates:
            if sources.identify(path) not in included:
                included |= _files_of(sources, path)
    return [path for path in candidates if sources.identify(path) not in included]


# One file


def _named_root(sources: Sources, path: Path, notices: list[Notice]) -> Path | None:
    """The root that `% !TEX root` or Emacs's `TeX-master` names, perhaps by way of other files."""
    root = None
    for _ in range(5):
        source = sources.load(path)
        if (found := _NAMED_ROOT.search(source.text)) is None:
            break
        name = found[1].strip().strip("\"'").replace("\\", "/")
        named = [Path(os.path.normpath(path.parent / (name + end))) for end in (".tex", "")]
        if (existing := next(filter(sources.exists, named), None)) is None:
            message = f"the root file {name} was not found"
            notices.append(Notice(Span(source, *found.span()), message))
            break
        root = path = existing
    return root


def _including_root(sources: Sources, part: Path) -> Path | None:
    """The nearest document that includes the file, or else one that does so in a comment."""
    if _document_class(sources, part) is not None:
        return None
    fallback = None
    for candidate in _documents_around(sources, part):
        if sources.identify(part) in _files_of(sources, candidate):
            return candidate
        if fallback is None and _would_include(sources, candidate, part):
            fallback = candidate
    return fallback


def _would_include(sources: Sources, root: Path, part: Path) -> bool:
    """Whether the root names the file by its path, as in a line that is commented out."""
    name = Path(os.path.relpath(part, root.parent)).with_suffix("").as_posix()
    mention = rb"\s*\{\s*(\./)?" + re.escape(os.fsencode(name)) + rb"(\.tex)?\s*\}"
    return re.search(_INCLUDING.pattern + mention, _sketch(sources, root)) is not None


def _documents_around(sources: Sources, part: Path) -> Iterator[Path]:
    folder = part.parent
    for _ in range(LEVELS_UP + 1):
        for path in sorted(sources.drafts(folder, is_deep=False), key=lambda p: p.stem != "main"):
            if _document_class(sources, path) not in (None, b"standalone", b"subfiles"):
                yield path
        if (folder / ".git").exists():
            return
        folder = Path(os.path.normpath(folder / ".."))
