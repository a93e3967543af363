"""Keeps checking the files that an editor has open. An edit ends the work on the text before it."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from theory.drafts.checking import check_notation, with_steps
from theory.drafts.document.loading import read_project
from theory.drafts.editor.carrying import carried
from theory.drafts.findings import Finding
from theory.drafts.latex.sources import DRAFT_SUFFIXES, Sources
from theory.drafts.paths import options_under
from theory.drafts.results import Checked, Options
from theory.drafts.rules.catalogue import rule_named
from theory.drafts.settings import settings_for
from theory.errors import FracboundError

_PAUSE = 0.4  # Seconds from the findings of notation to the steps, if no edit comes.
_MOST_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class View:
    """What is known of one open file, and of those that it includes."""

    checked: Checked
    findings: Sequence[Finding] = ()
    failure: str = ""


@dataclass
class _File:
    view: View = field(default_factory=lambda: View(Checked(documents=[])))
    options: Options | None = None  # Those under which it was last read.
    is_read: bool = False
    is_decided: bool = False


class _Stale(BaseException):
    """No `Exception`, so that nothing on its way takes it for a fault."""


def identity(path: Path | str) -> Path:
    return Sources().identify(Path(path))


class Session:
    """`on_change` is called from the session's own thread, with the view of each open file."""

    def __init__(self, options: Options, on_change: Callable[[dict[Path, View]], object]) -> None:
        self._options = replace(options, checkpoint=self._checkpoint)
        self._on_change = on_change
        self._news = threading.Condition()
        self._edits: dict[Path, str | None] = {}  # Not yet taken in. None closes the file.
        self._has_news = False
        self._is_refreshing = False
        self._is_closed = False
        # Only the thread uses these. The file that was edited last is the last.
        self._texts: dict[Path, str] = {}
        self._files: dict[Path, _File] = {}
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def edit(self, path: Path, text: str | None) -> None:
        with self._news:
            self._edits.pop(path, None)
            self._edits[path] = text
            self._interrupt()

    def refresh(self) -> None:
        """Read all again, since files on disk may have changed."""
        with self._news:
            self._is_refreshing = True
            self._interrupt()

    def close(self) -> None:
        with self._news:
            self._is_closed = True
            self._interrupt()
        self._thread.join(timeout=5)

    def _interrupt(self) -> None:
        self._has_news = True
        self._news.notify()

    def _checkpoint(self) -> None:
        if self._has_news:
            raise _Stale

    def _work(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._has_news)
                if self._is_closed:
                    return
                self._take_news()
            with suppress(_Stale):
                self._check_all()

    def _take_news(self) -> None:
        for path, text in self._edits.items():
            file = self._files.pop(path, None) or _File()
            self._texts.pop(path, None)
            if text is not None:
                self._texts[path] = text
                # Another file, such as a package, only lends its text.
                if path.suffix.lower() in DRAFT_SUFFIXES:
                    self._files[path] = file
            elif file.options is not None:
                self._announce()
        for path, file in self._files.items():
            inputs = [path, *(f for d in file.view.checked.documents for f in d.files)]
            if self._is_refreshing or self._edits.keys() & set(map(identity, inputs)):
                file.is_read = file.is_decided = False
        self._edits = {}
        self._has_news = self._is_refreshing = False

    def _check_all(self) -> None:
        files = list(reversed(self._files.items()))
        for number, (path, file) in enumerate(files):
            if not number or file.options is None:
                self._advance(path, file, is_quick=True)
        with self._news:
            self._news.wait_for(lambda: self._has_news, _PAUSE)
        for path, file in files:
            self._advance(path, file, is_quick=self._options.is_quick)

    def _advance(self, path: Path, file: _File, is_quick: bool) -> None:
        try:
            self._checkpoint()
            if not file.is_read:
                self._read(path, file)
            if not (is_quick or file.is_decided):
                self._decide(file)
        except FracboundError as error:
            self._fail(file, str(error))
        except Exception as error:  # The next edit may well be read.
            logging.getLogger(__name__).exception("while checking %s", path)
            self._fail(file, f"fracbound failed on this file ({type(error).__name__})")

    def _fail(self, file: _File, message: str) -> None:
        file.is_read = file.is_decided = True
        file.options = self._options
        self._show(file, View(Checked(documents=[]), failure=message))

    def _read(self, path: Path, file: _File) -> None:
        settings = settings_for(path)
        file.options = options_under(settings, self._options)
        documents = read_project(path, settings.macros, settings.assume, self._texts)
        checked = check_notation(documents, file.options)
        # Findings of steps stay until they are decided again, or they would blink at each key.
        earlier = [found for found in file.view.findings if rule_named(found.rule).needs_prover]
        file.is_read = True
        self._show(file, View(checked, [*checked.findings, *carried(earlier, documents)]))

    def _decide(self, file: _File) -> None:
        assert file.options is not None
        if len(self._options.outcomes) > _MOST_REMEMBERED:
            self._options.outcomes.clear()

        def add(finding: Finding) -> None:
            if all(finding.span != other.span for other in file.view.findings):
                self._show(file, View(file.view.checked, [*file.view.findings, finding]))

        checked = with_steps(file.view.checked, replace(file.options, on_finding=add))
        file.is_decided = True
        self._show(file, View(checked, checked.findings))

    def _show(self, file: _File, view: View) -> None:
        file.view = view
        self._announce()

    def _announce(self) -> None:
        self._on_change({path: file.view for path, file in self._files.items() if file.options})
