"""`derive`, with the options that need numbers: `theory` may not import them."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from numeric.cli.options import Plot
from theory.cli.derive import derive as print_derived
from theory.cli.output import say, say_json, say_wrapped
from theory.cli.paper import pairs
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.curves import Curves

_Compare = Annotated[
    bool, typer.Option("--compare", help="Tabulate the class's bounds against the sample's size.")
]
_SHARED = inspect.signature(print_derived, eval_str=True).parameters
_PARTS = ("range", "two_sided", "margin")
_COMPARED = {"class_", "inequality", "structure", "values", "as_json", *_PARTS}


def derive(*, compare: bool, plot: Path | None, **options: Any) -> None:
    if compare:
        _compare(options, plot)
    elif plot is not None:
        raise InputError("--plot goes with --compare")
    else:
        print_derived(**options)


derive.__doc__ = print_derived.__doc__
# Typer finds a command's options in its signature and annotations.
_OPTIONS = [
    *_SHARED.values(),
    *(
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, kind, default in (("compare", _Compare, False), ("plot", Plot, None))
    ),
]
vars(derive)["__signature__"] = inspect.Signature(_OPTIONS)
derive.__annotations__ = {option.name: option.annotation for option in _OPTIONS}


def _compare(options: dict[str, Any], plot: Path | None) -> None:
    from numeric.curves import curves
    from theory.bounds.derived.recipe import INEQUALITIES, chosen

    chosen("inequality", options["inequality"], INEQUALITIES)
    if any(options[n] and options[n] != _SHARED[n].default for n in options.keys() - _COMPARED):
        raise InputError("--compare prints a table, so it takes none of the options for LaTeX")
    if plot is not None:
        from numeric import plots

        plots.require_drawable(plot)
    found = curves(
        options["class_"],
        options["structure"],
        pairs("--set", options["values"]),
        **{name: options[name] for name in _PARTS},
    )
    if plot is not None:
        plots.save(found, plot)
    if options["as_json"]:
        say_json(found.as_dict())
    else:
        _tabulate(found)


def _tabulate(found: Curves) -> None:
    from numeric.evaluation.rounding import rounded_up

    values = ", ".join(f"{name} = {value:.12g}" for name, value in found.values.items())
    say_wrapped(f"Upper bounds on the risk, at {values}")
    columns = [
        [found.axis, *(f"{n:,}" for n in found.n)],
        [
            "N/χ",
            *(f"{float(N / chi):,.1f}" for N, chi in zip(found.examples, found.chi, strict=True)),
        ],
        *(
            [name, *("-" if bound is None else f"{rounded_up(bound):f}" for bound in curve)]
            for name, curve in found.bounds.items()
        ),
    ]
    widths = [2 + max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        say("".join(map(str.rjust, row, widths)))
    if any(None in curve for curve in found.bounds.values()):
        say("A dash marks a size at which a hypothesis fails.")
    for name, symbols in found.needs.items():
        say(f"{name} needs {' '.join(f'--set {symbol}=...' for symbol in symbols)}")
