"""`cover`: the exact χ of a graph, a table or a structure."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numeric.cli.options import DependentBy, Sheet, Structure, joined
from numeric.cli.progress import progress_bar
from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.covers.result import Cover


def cover(
    file: Annotated[
        Path | None,
        typer.Argument(help="A DIMACS .col file, a list of edges, or with --dependent-by a table."),
    ] = None,
    structure: Structure = None,
    dependent_by: DependentBy = None,
    sheet: Sheet = None,
    certificate: Annotated[
        bool,
        typer.Option("--certificate", help="Add an exact cover and a dual solution, both checked."),
    ] = False,
    verify: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.json", help="Check a certificate saved from --certificate --json."
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Then settle for the best cover found, and a lower bound."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Compute the fractional chromatic number of your dependencies, exactly.

    \b
      fracbound cover visits.xlsx --dependent-by patient
      fracbound cover graph.col --certificate
      fracbound cover --structure pairs:10
    """
    from numeric.covers import api

    if verify is not None and certificate:
        raise InputError(
            "--certificate makes a certificate and --verify checks one; give one of them"
        )
    columns = joined(dependent_by)
    with progress_bar("Covering") as show:
        if verify is None:
            result = api.cover(
                file,
                structure=structure,
                dependent_by=columns,
                sheet=sheet,
                certificate=certificate,
                timeout=timeout,
                progress=lambda lower, upper: show(
                    description=f"χ is between {lower:.6g} and {upper:.6g}"
                ),
            )
        else:
            result = api.verify_cover(
                verify,
                file,
                structure=structure,
                dependent_by=columns,
                sheet=sheet,
                timeout=timeout,
            )
    if as_json:
        say_json(result.as_dict() | ({"verified": True} if verify else {}))
        return
    if columns:
        shared = " or ".join(entry.strip().replace("=", "/") for entry in columns.split(","))
        say_wrapped(f"Rows are dependent if they have the same {shared}.")
    _describe(result)
    if columns:
        worth = f"{float(result.examples / result.chi):,.1f}".removesuffix(".0")
        say(f"In a bound, these rows are worth N/χ = {worth} independent ones.")
    if result.cover is not None and result.dual is not None:
        say("Cover (weight: members)")
        for weight, members in result.cover:
            say(f"  {weight}: {', '.join(map(str, members))}")
        say("Dual (member: weight)")
        say("\n".join(f"  {member}: {weight}" for member, weight in result.dual.items()))
    if certificate or verify:
        say("The cover and the dual were verified in exact arithmetic.")


def _describe(result: Cover) -> None:
    say(
        f"N = {result.examples:,}" if isinstance(result.examples, int) else f"N = {result.examples}"
    )
    if result.optimal:
        say(f"χ = {result.chi}{_decimal(result.chi)}  ({result.method})")
        return
    say(f"χ ≤ {result.chi}{_decimal(result.chi, math.ceil)}  ({result.method})")
    say(f"χ ≥ {result.lower_bound}{_decimal(result.lower_bound, math.floor)}")
    say_wrapped(
        "This cover is not known to be optimal. Every theorem holds with its weight in place of χ."
    )


def _decimal(value: object, rounded: Callable[[Fraction], int] = round) -> str:
    if not isinstance(value, Fraction) or value.denominator == 1:
        return ""
    whole, part = divmod(rounded(value * 10**6), 10**6)
    return f" {'≈' if 10**6 % value.denominator else '='} {whole}.{part:06}".rstrip("0").rstrip(".")
