"""The language server: what the editor says goes to a session, and what that finds goes back."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from theory.drafts.editor.messages import NAME, Translator, failure
from theory.drafts.editor.session import Session, View, identity
from theory.drafts.latex.spans import Source
from theory.drafts.results import Options


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # With whole texts, client and server cannot disagree on where a line ends.
        super().__init__(
            NAME, version(NAME), text_document_sync_kind=types.TextDocumentSyncKind.Full
        )
        self.session = Session(options, self._hand_over)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._uris: dict[Path, str] = {}  # Of the open files, as the editor spells them.
        self._texts: dict[Path, str] = {}
        self._views: dict[Path, View] = {}
        self._shown: dict[Path, tuple[str, View | None, list[types.Diagnostic]]] = {}

    @property
    def _translator(self) -> Translator:
        encoding = self.workspace.position_encoding
        return Translator(getattr(encoding, "value", encoding) or "utf-16", self._uri_of)

    def _uri_of(self, file: str | Path) -> str:
        path = identity(file)
        return self._uris.get(path) or path.as_uri()

    def on_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._edit(params.text_document.uri, params.text_document.text)

    def on_change(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._edit(uri, self.workspace.get_text_document(uri).source)

    def on_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._edit(params.text_document.uri, None)

    def on_save(self, params: object) -> None:
        self.session.refresh()

    def on_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        current = self._current(params.text_document.uri)
        actions = self._translator.actions(*current, params.range) if current else ()
        return list({(action.title, repr(action.edit)): action for action in actions}.values())

    def on_hover(self, params: types.HoverParams) -> types.Hover | None:
        current = self._current(params.text_document.uri)
        return self._translator.hover(*current, params.position) if current else None

    def _edit(self, uri: str, text: str | None) -> None:
        self._loop = asyncio.get_running_loop()
        if (path := _path_of(uri)) is None:
            return
        if text is None:
            self._uris.pop(path, None)
            self._texts.pop(path, None)
        else:
            self._uris[path] = uri
            self._texts[path] = text
        self.session.edit(path, text)

    def _current(self, uri: str) -> tuple[View, Source] | None:
        """The view of an open file, unless its text has changed since: a fix would then miss."""
        path = _path_of(uri)
        if path is None or (view := self._views.get(path)) is None:
            return None
        source = _sources(view).get(path)
        return (view, source) if source and source.text == self._texts.get(path) else None

    def _hand_over(self, views: dict[Path, View]) -> None:
        if self._loop is not None:
            with suppress(RuntimeError):  # The loop has ended.
                self._loop.call_soon_threadsafe(self._publish, views)

    def _publish(self, views: dict[Path, View]) -> None:
        self._views = views
        found: dict[Path, list[types.Diagnostic]] = {}
        for opened, view in views.items():
            for path, diagnostics in self._diagnostics(opened, view).items():
                if path == opened or path not in views:
                    found[path] = diagnostics
        for path in self._shown.keys() - found.keys():
            self._send(self._shown.pop(path)[0], [])
        for path, diagnostics in found.items():
            shown = (self._uri_of(path), views.get(path), diagnostics)
            if shown != self._shown.get(path) and not self._is_stale(path):
                self._shown[path] = shown
                self._send(shown[0], diagnostics)

    def _is_stale(self, path: Path) -> bool:
        source = _sources(self._views[path]).get(path) if path in self._views else None
        return source is not None and source.text != self._texts.get(path)

    def _diagnostics(self, opened: Path, view: View) -> dict[Path, list[types.Diagnostic]]:
        translator = self._translator
        found: dict[Path, list[types.Diagnostic]] = defaultdict(list)
        found[opened] = [failure(view.failure)] if view.failure else []
        for finding in view.findings:
            if finding.file:
                found[identity(finding.file)].append(translator.diagnostic(finding))
        for notice in view.checked.notices:
            if notice.span.file:
                found[identity(notice.span.file)].append(translator.notice(notice))
        return found

    def _send(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))


def _path_of(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return None if name is None else identity(name)


def _sources(view: View) -> dict[Path, Source]:
    sources = {math.span.source for document in view.checked.documents for math in document.maths}
    return {identity(source.file): source for source in sources if source.file}


def serve(options: Options) -> None:
    """Speak on standard input and output, until the editor says to end."""
    server = Server(options)
    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    for method, handler, offered in (
        (types.TEXT_DOCUMENT_DID_OPEN, Server.on_open, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, Server.on_change, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, Server.on_close, None),
        (types.TEXT_DOCUMENT_DID_SAVE, Server.on_save, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, Server.on_actions, quick_fixes),
        (types.TEXT_DOCUMENT_HOVER, Server.on_hover, None),
    ):
        # pygls sets attributes on a handler, which a bound method does not take.
        server.feature(method, offered)(partial(handler, server))
    try:
        server.start_io()
    finally:
        server.session.close()
