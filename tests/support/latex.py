"""Reads a draft as far as its events, from text that is on no disk."""

from pathlib import Path
from typing import NamedTuple

from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.modes import Stretch, events, with_macros
from theory.drafts.latex.sources import Sources


class Reading(NamedTuple):
    events: list
    expander: Expander

    @property
    def shown(self):
        """The text without spaces, with «» round each display and ‹› round inline formulas."""
        parts = []
        for event in self.events:
            if isinstance(event, Stretch):
                parts.append(("‹{}›" if event.is_inline else "«{}»").format(text_of(event.tokens)))
            elif isinstance(event, Token):
                parts.append(event.text)
        return "".join(parts).replace(" ", "")

    @property
    def stretches(self):
        return [event for event in self.events if isinstance(event, Stretch)]

    @property
    def displays(self):
        found = [stretch for stretch in self.stretches if not stretch.is_inline]
        return [text_of(stretch.tokens).replace(" ", "") for stretch in found]

    @property
    def warnings(self):
        return [(notice.span.line, notice.message) for notice in self.expander.notices]


def read_from(sources, path, macros=()):
    expander = with_macros(sources, macros, path)
    return Reading(list(events(expander, path)), expander)


def read(text, **files):
    """The reading of main.tex. The keyword `a__b_tex` gives the file a/b.tex."""
    folder = Path("unsaved")
    overlays = {folder / "main.tex": text}
    for name, content in files.items():
        overlays[folder / name.replace("__", "/").replace("_", ".")] = content
    return read_from(Sources(overlays), folder / "main.tex")
