"""`fracbound.toml`. It comes with a draft, so it can name no program and no file outside it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from theory.drafts.latex.projects import LEVELS_UP
from theory.drafts.latex.sources import Sources
from theory.drafts.rules.catalogue import rule_named
from theory.errors import InputError

NAME = "fracbound.toml"
LONGEST_TIMEOUT = 600
_BACKSLASH_IN_QUOTES = re.compile(r'"[^"\n]*\\')
_LISTS = ("ignore", "macros", "assume")


@dataclass(frozen=True, kw_only=True)
class Settings:
    ignore: tuple[str, ...] = ()
    macros: tuple[Path, ...] = ()
    assume: tuple[str, ...] = ()
    timeout: float | None = None

    def over(self, other: "Settings") -> "Settings":
        """The lists of both, and this timeout if there is one."""
        return Settings(
            ignore=other.ignore + self.ignore,
            macros=other.macros + self.macros,
            assume=other.assume + self.assume,
            timeout=other.timeout if self.timeout is None else self.timeout,
        )


def settings_for(path: Path) -> Settings:
    """The nearest, beside or above a file or an archive, or in or above a folder."""
    sources = Sources()
    for folder in _outwards(path if path.is_dir() else path.parent):
        if sources.exists(file := folder / NAME):
            try:
                return _read(sources, file)
            except InputError as error:
                raise InputError(f"{file}: {error}") from None
    return Settings()


def _outwards(folder: Path) -> Iterator[Path]:
    for _ in range(LEVELS_UP + 1):
        yield folder
        if os.path.lexists(folder / ".git"):
            return
        folder = Path(os.path.normpath(folder / ".."))


def _read(sources: Sources, file: Path) -> Settings:
    import tomllib

    text = sources.load(_inside(sources, file.parent, NAME)).text
    try:
        table = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        hint = "; write LaTeX in 'single quotes'" if _BACKSLASH_IN_QUOTES.search(text) else ""
        raise InputError(f"{error}{hint}") from None
    for key in table:
        if key not in (*_LISTS, "timeout"):
            raise InputError(f"there is no setting {key!r}, only {', '.join(_LISTS)} and timeout")
    ignore, macros, assume = (_texts(table, key) for key in _LISTS)
    return Settings(
        ignore=tuple(rule_named(name).id for name in ignore),
        macros=tuple(_inside(sources, file.parent, name) for name in macros),
        assume=assume,
        timeout=_timeout(table.get("timeout")),
    )


def _texts(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{key} must be a list of strings")
    # In double quotes, TOML takes the start of \ne, \theta or \beta for a control character.
    if not all(text.isprintable() for text in texts):
        raise InputError(f"{key} holds a control character; write LaTeX in 'single quotes'")
    return tuple(texts)


def _timeout(value: Any) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 < value <= LONGEST_TIMEOUT:
        raise InputError(f"timeout must be a positive number of seconds, up to {LONGEST_TIMEOUT}")
    return float(value)


def _inside(sources: Sources, folder: Path, name: str) -> Path:
    path = folder / name
    if not sources.identify(path).is_relative_to(sources.identify(folder)):
        raise InputError(f"{name} lies outside the folder of the settings")
    if not sources.exists(path):
        raise InputError(f"there is no file {name}")
    return path
