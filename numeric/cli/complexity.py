"""`complexity`: Definition 3 on a table, beside Theorem 6's bound."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from numeric.cli.options import (
    Decimal,
    DependentBy,
    Features,
    Positive,
    Seed,
    Sheet,
    Structure,
    TableFile,
    Timeout,
    joined,
    names,
)
from numeric.cli.progress import progress_bar
from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.rademacher.api import Complexity


class Kernel(StrEnum):
    linear = "linear"
    gaussian = "gaussian"
    polynomial = "polynomial"
    precomputed = "precomputed"


def complexity(
    table: TableFile,
    features: Features = None,
    radius: Annotated[
        float | None, typer.Option(metavar="B", help="The radius of the kernel's ball.")
    ] = None,
    kernel: Annotated[Kernel | None, typer.Option(help="Linear by default.")] = None,
    gamma: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Gaussian: exp(-gamma |x - x'|^2).")
    ] = None,
    degree: Annotated[
        int | None, typer.Option(help="Polynomial: (gamma <x, x'> + coef0)^degree.")
    ] = None,
    coef0: Annotated[
        float | None, typer.Option(help="For a polynomial; it and gamma are 1 by default.")
    ] = None,
    values: Annotated[
        str | None, typer.Option(metavar="A,B", help="A finite class: a column a function.")
    ] = None,
    ramp: Annotated[
        bool, typer.Option("--ramp", help="Take the ramp losses of those functions.")
    ] = False,
    label: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The examples are then the positive-negative pairs."),
    ] = None,
    positive: Positive = None,
    structure: Structure = None,
    dependent_by: DependentBy = None,
    timeout: Timeout = None,
    draws: Annotated[
        int | None, typer.Option(help="Draws of signs a class; by default 200 to 10,000.")
    ] = None,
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
        raise InputError(
            "give either --features and --radius, for a kernel's ball, or --values, "
            "for a finite class"
        )
    if label is None and positive is not None:
        raise InputError("--positive goes with --label")
    if dependent_by and (label is not None or structure is not None):
        raise InputError("--dependent-by goes with neither --label nor --structure")
    import numeric
    from numeric.inputs.arguments import TIMEOUT
    from numeric.tables.sharing import shared
    from numeric.tables.sources import names_in
    from numeric.tables.table import Table

    columns, keys = names(features or values or ""), joined(dependent_by)
    rows = Table(
        table,
        [*columns, *names_in(keys), *([] if label is None else [label])],
        sheet=sheet,
        decimal=decimal,
    )
    numbers = rows.numbers(columns)
    on_kernel: dict[str, Any] = {"kernel": kernel, "gamma": gamma, "degree": degree, "coef0": coef0}
    with progress_bar("Drawing signs") as progress:
        result = numeric.complexity(
            numbers if values is None else None,
            None if label is None else rows.labels(label, positive),
            radius=radius,
            **on_kernel,
            values=numbers if features is None else None,
            ramp=ramp,
            structure=structure,
            dependent_by=None if keys is None else shared(keys, rows),
            draws=draws,
            seed=seed,
            timeout=TIMEOUT if timeout is None else timeout,
            progress=progress,
        )
    if as_json:
        say_json(result.as_dict())
    else:
        _describe(result, "rows" if label is None else "pairs")


def _describe(result: Complexity, examples: str) -> None:
    classes = "1 class" if result.classes == 1 else f"{result.classes:,} classes"
    say(f"On {result.examples:,} {examples}, with a cover of {classes} and weight {result.chi}")
    error = "exact" if result.exact else f"standard error {result.standard_error:.2g}"
    say(f"  fractional Rademacher complexity  {result.complexity:.7g}  ({error})")
    say(f"  Theorem {result.theorem.removeprefix('thm')}'s bound               {result.bound:.7g}")
    if not result.exact:
        visited = (
            "each class"
            if result.classes_drawn is None
            else f"each of {result.classes_drawn:,} random classes"
        )
        say_wrapped(
            f"The estimate is from {result.draws:,} draws of signs for {visited}, "
            "and is no guarantee."
        )
    if result.theorem == "thm6.2":
        say_wrapped("The theorem's M comes from Massart's lemma.")
