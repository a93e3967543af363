"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from theory.errors import InputError

Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook, if several would do.")]
Decimal = Annotated[str | None, typer.Option(metavar=".|,", help="The decimal mark, where 1,234 leaves it open.")]
Positive = Annotated[str | None, typer.Option(metavar="VALUE", help="The positive label, unless 1 or true.")]
Delta = Annotated[float, typer.Option(help="The chance that the bound may fail.")]
Seed = Annotated[int, typer.Option(min=0, help="Fixes the random draws.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result, as .png, .svg or .pdf.")]


def names(listed: str) -> list[str]:
    """The columns of a list such as `a,b`."""
    found = [name.strip() for name in listed.split(",")]
    if not all(found):
        raise InputError(f"{listed!r} must be names of columns between commas, such as a,b")
    return found
