"""`fracbound server`, driven by a real client."""

import asyncio
import os
import re
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from queue import Queue

from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

from tests.support.documents import PATIENT
from theory.drafts import steps
from theory.drafts.editor.session import Session
from theory.drafts.results import Options

ROOT = Path(__file__).parents[3]
PROGRAM = [sys.executable, "-c", "from numeric.cli.main import main; main()", "server"]
SQUARE = "Text.\r\n% assume: a > 0\r\n𝑥 é \\[ \\sq{a+1} = a^2 + 2a + 1 \\]\r\n"


class Editor:
    """It counts columns in UTF-16, as most do."""

    def __init__(self, client):
        self.client = client
        self.texts = {}
        self.version = 0

    def open(self, path, text):
        self.texts[path] = text
        item = types.TextDocumentItem(path.as_uri(), "latex", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        self.texts[path] = text
        self.version += 1
        name = types.VersionedTextDocumentIdentifier(self.version, path.as_uri())
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, changes))

    def offset(self, path, position):
        lines = re.findall(r".*\n|.+", self.texts[path])
        units = lines[position.line].encode("utf-16-le")[: 2 * position.character]
        return sum(map(len, lines[: position.line])) + len(units.decode("utf-16-le"))

    def under(self, path, extent):
        return self.texts[path][self.offset(path, extent.start) : self.offset(path, extent.end)]

    async def shown(self, path, *codes):
        """The diagnostics, once they are those of these rules."""
        async with asyncio.timeout(PATIENT):
            while True:
                found = self.client.diagnostics.get(path.as_uri())
                if found is not None and tuple(one.code for one in found) == codes:
                    return found
                await asyncio.sleep(0.02)

    async def hover(self, path, line, character, verdict):
        name = types.TextDocumentIdentifier(path.as_uri())
        params = types.HoverParams(name, types.Position(line, character))
        async with asyncio.timeout(PATIENT):
            while True:
                hover = await self.client.text_document_hover_async(params)
                if hover and f"\n{verdict}: " in hover.contents.value:
                    return hover.contents.value
                await asyncio.sleep(0.1)

    async def actions(self, path, line):
        extent = types.Range(types.Position(line, 0), types.Position(line, 0))
        name = types.TextDocumentIdentifier(path.as_uri())
        params = types.CodeActionParams(name, extent, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def apply(self, path, line, title):
        action = next(one for one in await self.actions(path, line) if title in one.title)
        (edit,) = action.edit.changes[path.as_uri()]
        start, end = (self.offset(path, at) for at in (edit.range.start, edit.range.end))
        self.type(path, self.texts[path][:start] + edit.new_text + self.texts[path][end:])


@asynccontextmanager
async def editing(*flags):
    client = make_test_lsp_client()
    await client.start_io(*PROGRAM, *flags, env=os.environ | {"PYTHONPATH": str(ROOT)})
    capabilities = client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(capabilities))
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


def test_a_slip_in_an_unsaved_chapter_is_found_explained_and_fixed(tmp_path):
    (tmp_path / "main.tex").write_text(
        r"\documentclass{book}\newcommand{\sq}[1]{(#1)^2}\begin{document}\input{é a}\end{document}"
    )
    path = tmp_path / "é a.tex"
    path.touch()

    async def session():
        async with editing() as editor:
            editor.open(path, SQUARE)
            assert "(a + 1)² = a² + 2a + 1" in await editor.hover(path, 2, 12, "proved")
            editor.type(path, SQUARE.replace("+ 2a", "- 2a"))
            (found,) = await editor.shown(path, "false-step")
            assert editor.under(path, found.range) == "-"
            assert "a > 0" in editor.under(path, found.related_information[0].location.range)
            hover = await editor.hover(path, 2, 12, "refuted")
            assert ("left side" in hover, "from line 2: a > 0" in hover) == (True, True)
            await editor.apply(path, 2, "Write `+`")
            assert editor.texts[path] == SQUARE
            await editor.shown(path)

            editor.type(path, SQUARE + "\\[ y / y = 1 \\]\r\n")
            await editor.hover(path, 3, 5, "conditional")
            await editor.apply(path, 3, "% given")
            assert editor.texts[path].endswith("% given: y \\ne 0\r\n\\[ y / y = 1 \\]\r\n")
            await editor.hover(path, 4, 5, "proved")

    asyncio.run(session())
    assert path.read_text() == ""


def test_notation_follows_other_buffers_settings_and_comments(tmp_path):
    main, macros, chapter = (tmp_path / name for name in ("main.tex", "m.sty", "c.tex"))
    chapter.write_text(r"\[ y := (a + b . \]")
    text = r"\usepackage{m}\input{c} If $z := \half$ and $r := \ln(2/delta)$, stop."

    async def session():
        async with editing("--quick") as editor:
            editor.open(macros, r"\def\half{(1/2}")
            editor.open(main, text)
            await editor.shown(main, "unbalanced-bracket", "lost-backslash")
            await editor.shown(chapter, "unbalanced-bracket")
            editor.type(macros, r"\def\half{1/2}")
            await editor.shown(main, "lost-backslash")
            await editor.apply(main, 0, "Ignore lost-backslash")
            await editor.shown(main)

            name = types.TextDocumentIdentifier(main.as_uri())
            (tmp_path / "fracbound.toml").write_text("ignore = 3")
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(name))
            assert "fracbound.toml" in (await editor.shown(main, None))[0].message
            editor.client.text_document_did_close(types.DidCloseTextDocumentParams(name))
            await editor.shown(main)
            await editor.shown(chapter)

    asyncio.run(session())


def test_an_edit_ends_stale_work_and_keeps_the_findings_of_other_formulas(tmp_path, monkeypatch):
    decide = steps.outcomes_of
    events = Queue()

    def slow_on_z(tasks, seconds, checkpoint):
        if any("z" in task.claim.texts for task in tasks):
            events.put("started")
            try:
                while True:
                    checkpoint()
                    time.sleep(0.01)
            finally:
                events.put("ended")
        yield from decide(tasks, seconds, checkpoint)

    def until(wanted):
        """The events up to this one."""
        return list(iter(lambda: events.get(timeout=PATIENT), wanted))

    monkeypatch.setattr(steps, "outcomes_of", slow_on_z)
    path = tmp_path / "a.tex"
    false = "% assume: nothing\n\\[ 2 < 1 \\]\n"
    session = Session(
        Options(timeout=PATIENT), lambda views: events.put([f.line for f in views[path].findings])
    )
    try:
        session.edit(path, false)
        until([2])
        session.edit(path, "\\[ z^2 \\ge 0 \\]\n" + false)
        seen = until("started")
        assert (seen[-1], [] in seen) == ([3], False)
        session.edit(path, "\\[ z^2 \\ge 0 \\]\n" + false.replace("2 < 1", "0 < 1"))
        assert until([]) == ["ended"]
    finally:
        session.close()
