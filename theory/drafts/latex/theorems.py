"""The commands that declare an environment for theorems, and the title that each gives it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.stream import Stream, key_values


class Declaration(NamedTuple):
    names: Sequence[str]
    title: Sequence[Token] = ()  # If it is empty, each name is its own title.


def _like_newtheorem(stream: Stream) -> Declaration:
    """`{lem}[thm]{Lemma}[section]`, after a star or the options of a frame."""
    stream.accept("*")
    stream.optional()
    name = stream.word()
    stream.optional()
    title = stream.argument()
    stream.optional()
    return Declaration([name], title)


def _with_styles(stream: Stream) -> Declaration:
    """The same, and then two fonts, or the options and the prefix of a box."""
    declaration = _like_newtheorem(stream)
    stream.argument()
    stream.argument()
    return declaration


def _with_starred_twin(declare: Callable[[Stream], Declaration]) -> Callable[[Stream], Declaration]:
    def declare_both(stream: Stream) -> Declaration:
        (name,), title = declare(stream)
        return Declaration([name, name + "*"], title)

    return declare_both


def _by_keys(stream: Stream) -> Declaration:
    """`[name=Lemma]{lem}`, with the keys on either side."""
    keys = key_values(stream.optional() or [])
    names = [name.strip() for name in text_of(stream.argument()).split(",")]
    keys |= key_values(stream.optional() or [])
    return Declaration(names, keys.get("name") or keys.get("title") or keys.get("heading", []))


_FORMS = {
    "newtheorem renewtheorem newmdtheoremenv newshadedtheorem newframedtheorem newproof "
    "newdefinition newremark newsiamthm newsiamremark newtheoremrep": _like_newtheorem,
    "spnewtheorem spn@wtheorem": _with_styles,
    "mdtheorem": _with_starred_twin(_like_newtheorem),
    "newtcbtheorem renewtcbtheorem NewTcbTheorem RenewTcbTheorem DeclareTcbTheorem "
    "ProvideTcbTheorem": _with_starred_twin(_with_styles),
    "declaretheorem newkeytheorem renewkeytheorem declarekeytheorem": _by_keys,
}
DECLARERS = {"\\" + name: form for names, form in _FORMS.items() for name in names.split()}
