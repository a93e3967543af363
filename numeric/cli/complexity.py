"""`complexity`: Definition 3 on a table, beside Theorem 6's bound."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from numeric.cli.options import Decimal, Positive, Seed, Sheet, names
from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.covers.result import Cover
    from numeric.rademacher.api import Complexity
    from numeric.tables import Table


class Kernel(StrEnum):
    linear = "linear"
    gaussian = "gaussian"
    polynomial = "polynomial"
    precomputed = "precomputed"


def complexity(
    table: Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or Parquet file.")],
    features: Annotated[str | None, typer.Option(metavar="A,B", help="The columns that the kernel sees.")] = None,
    radius: Annotated[float | None, typer.Option(metavar="B", help="Of the kernel's ball.")] = None,
    kernel: Annotated[Kernel | None, typer.Option(help="Linear by default.")] = None,
    gamma: Annotated[str | None, typer.Option(metavar="NUMBER", help="In exp(-gamma |x - x'|^2), and below.")] = None,
    degree: Annotated[int | None, typer.Option(help="In (gamma <x, x'> + coef0)^degree.")] = None,
    coef0: Annotated[float | None, typer.Option(help="In that kernel, it and gamma are 1 by default.")] = None,
    values: Annotated[str | None, typer.Option(metavar="A,B", help="A finite class: a column a function.")] = None,
    ramp: Annotated[bool, typer.Option("--ramp", help="Take the ramp losses of those functions.")] = False,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The examples are then the positive-negative pairs.")
    ] = None,
    positive: Positive = None,
    structure: Annotated[
        str | None, typer.Option(metavar="NAME:SIZES", help="How the rows depend on each other, as windows:500,10.")
    ] = None,
    dependent_by: Annotated[
        str | None, typer.Option(metavar="A,B", help="Rows are dependent if they share a value in such a column.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For a cover that needs a search.")] = 10.0,
    draws: Annotated[int | None, typer.Option(help="Of signs for each class; by default, what is affordable.")] = None,
    seed: Seed = 0,
    sheet: Sheet = None,
    decimal: Decimal = None,
    as_json: Json = False,
) -> None:
    """Compute the fractional Rademacher complexity of a kernel's ball or a finite class.

    \b
      fracbound complexity train.csv --features a,b --radius 0.5 --label y
      fracbound complexity losses.csv --values model1,model2 --dependent-by user
    """
    if (features is None) == (values is None):
        raise InputError("give either --features and --radius, for a kernel's ball, or --values, for a finite class")
    if label is None and positive is not None:
        raise InputError("--positive goes with --label")
    if dependent_by is not None and (label is not None or structure is not None):
        raise InputError("--dependent-by goes with neither --label nor --structure")
    if not 0 < timeout < float("inf"):
        raise InputError(f"--timeout must be a positive number of seconds, not {timeout}")
    from rich.console import Console
    from rich.progress import Progress

    import numeric
    from numeric.tables import Table

    columns = names(features or values or "")
    keys = [] if dependent_by is None else names(dependent_by.replace("=", ","))
    rows = Table(table, [*columns, *keys, *([] if label is None else [label])], sheet=sheet, decimal=decimal)
    numbers = rows.numbers(columns)
    dependence: Any = structure
    if dependent_by is not None:
        dependence = _cover(rows, dependent_by, timeout)
    on_kernel: dict[str, Any] = {"kernel": kernel, "gamma": gamma, "degree": degree, "coef0": coef0}
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("drawing signs", total=1)
        result = numeric.complexity(
            numbers if values is None else None,
            None if label is None else rows.labels(label, positive),
            radius=radius,
            **on_kernel,
            values=numbers if features is None else None,
            ramp=ramp,
            structure=dependence,
            draws=draws,
            seed=seed,
            timeout=timeout,
            progress=lambda share: bar.update(task, completed=share),
        )
    if as_json:
        say_json(result.as_dict())
    else:
        _describe(result, "rows" if label is None else "pairs")


def _cover(rows: Table, dependent_by: str, timeout: float) -> Cover:
    from numeric.covers.result import answer
    from numeric.covers.rows import from_columns, kinds_of
    from numeric.covers.solution import Search

    columns = [[rows.identifiers(name) for name in kind] for kind in kinds_of(dependent_by)]
    return answer(from_columns(columns, rows.place), Search(timeout, True))


def _describe(result: Complexity, examples: str) -> None:
    classes = "1 class" if result.classes == 1 else f"{result.classes:,} classes"
    say(f"On {result.examples:,} {examples}, with a cover of {classes} and weight {result.chi}")
    error = "exact" if result.exact else f"standard error {result.standard_error:.2g}"
    say(f"  fractional Rademacher complexity  {result.complexity:.7g}  ({error})")
    say(f"  Theorem {result.method.removeprefix('thm')}'s bound               {result.bound:.7g}")
    if not result.exact:
        visited = "each class" if result.classes_drawn is None else f"each of {result.classes_drawn:,} random classes"
        say_wrapped(f"The estimate is from {result.draws:,} draws of signs for {visited}, and is no guarantee.")
    if result.method == "thm6.2":
        say_wrapped("The theorem's M comes from Massart's lemma, which is not machine-checked.")
