"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from theory.errors import InputError

TableFile = Annotated[
    Path,
    typer.Argument(metavar="TABLE", help="A CSV, TSV, xlsx or Parquet file, one example a row."),
]
Features = Annotated[str | None, typer.Option(metavar="A,B", help="The columns of features.")]
Structure = Annotated[
    str | None,
    typer.Option(
        metavar="NAME:SIZES", help="How the examples depend on each other, as windows:500,10."
    ),
]
DependentBy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A,B",
        help="Rows are dependent if they share a value in one of these columns, "
        "such as a patient's. "
        "Write home=away for two columns that name the same kind of thing.",
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Then settle for the best cover found; 10 by default."),
]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sheet of a workbook, if several would do.")
]
Decimal = Annotated[
    str | None, typer.Option(metavar=".|,", help="The decimal mark, where 1,234 leaves it open.")
]
Positive = Annotated[
    str | None,
    typer.Option(
        metavar="VALUE", help="The positive label, unless 1 or true; all others are negative."
    ),
]
Delta = Annotated[float, typer.Option(help="The chance that the bound may fail.")]
Seed = Annotated[int, typer.Option(min=0, help="Fixes the random draws.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the result, as .png, .svg or .pdf.")
]


def names(listed: str) -> list[str]:
    """The columns of a list such as `a,b`."""
    found = [name.strip() for name in listed.split(",")]
    if not all(found):
        raise InputError(f"{listed!r} must be names of columns between commas, such as a,b")
    return found


def joined(dependent_by: list[str] | None) -> str | None:
    """A repeated --dependent-by adds columns. Keeping only the last would make χ too small."""
    return ",".join(dependent_by) if dependent_by else None
