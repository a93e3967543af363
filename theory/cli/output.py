"""What all commands share: the `--json` flag, and writing to the terminal."""

import json
import shutil
import textwrap
from collections.abc import Mapping
from typing import Annotated

import typer

from theory.printing.inert import inert

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def say(text: str = "", err: bool = False) -> None:
    typer.echo(inert(text), err=err)


def say_wrapped(text: str, first: str = "", later: str = "") -> None:
    width = min(shutil.get_terminal_size((100, 20)).columns, 110)
    say(
        textwrap.fill(
            text,
            width,
            initial_indent=first,
            subsequent_indent=later or " " * len(first),
            break_on_hyphens=False,
            break_long_words=False,
        )
    )


def say_json(content: Mapping[str, object]) -> None:
    typer.echo(json.dumps(content, indent=2, allow_nan=False))
