"""Checks the files, folders and archives that a user names, each under its settings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from theory.drafts.checking import check_all
from theory.drafts.deciding.pool import warm_up
from theory.drafts.document.blocks import Document
from theory.drafts.document.loading import read_project
from theory.drafts.latex.archives import is_archive
from theory.drafts.latex.sources import Sources
from theory.drafts.results import Checked, Options
from theory.drafts.settings import Settings, settings_for
from theory.errors import InputError


def check_paths(
    paths: Sequence[Path], given: Settings, options: Options, since: str | None = None
) -> Checked:
    """What is `given` goes before any `fracbound.toml`, and that before the `options`."""
    if not options.is_quick:
        warm_up()
    groups: dict[Settings, dict[Path, list[Document]]] = {}
    for path in dict.fromkeys(paths):
        settings = given.over(settings_for(path))
        groups.setdefault(settings, {})[path] = read_project(path, settings.macros, settings.assume)
    checked = Checked(documents=[], is_quick=options.is_quick)
    for settings, projects in groups.items():
        own = options_under(settings, options)
        if since is None:
            checked.add(check_all(_documents(projects), own))
        else:
            checked.add(_changed(projects, settings, own, since))
    return checked


def options_under(settings: Settings, options: Options) -> Options:
    timeout = options.timeout if settings.timeout is None else settings.timeout
    return replace(options, timeout=timeout, ignored=[*options.ignored, *settings.ignore])


def _documents(projects: dict[Path, list[Document]]) -> list[Document]:
    """A chapter that is named beside its root, as by `*.tex`, is checked once."""
    identify = Sources().identify
    covered = {}
    for path, documents in projects.items():
        files = {math.span.file for document in documents for math in document.maths}
        covered[path] = {identify(Path(file)) for file in files if file}
    for path in projects:
        if any(identify(path) in files for other, files in covered.items() if other != path):
            del covered[path]
    return [document for path in covered for document in projects[path]]


def _changed(
    projects: dict[Path, list[Document]], settings: Settings, options: Options, since: str
) -> Checked:
    from theory.drafts.changes import Baseline, commit_of, texts_at

    baseline = Baseline()
    for path, documents in projects.items():
        if is_archive(path):
            raise InputError(f"--since needs files in a git repository, and {path} is an archive")
        texts = texts_at(commit_of(since, path), (f for one in documents for f in one.files))
        old: list[Document] = []
        with suppress(InputError):  # Then all that is found now is new.
            old = read_project(path, settings.macros, settings.assume, texts)
        baseline.add(texts, check_all(old, replace(options, on_finding=lambda finding: None)))
    announce = options.on_finding
    options = replace(options, on_finding=lambda found: baseline.is_new(found) and announce(found))
    checked = check_all(_documents(projects), options)
    baseline.subtract_from(checked)
    return checked
