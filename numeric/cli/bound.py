"""`bound`: what a theorem certifies about a table."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from numeric.cli.options import (
    Decimal,
    Delta,
    DependentBy,
    Features,
    Plot,
    Positive,
    Sheet,
    Structure,
    TableFile,
    Timeout,
    joined,
    names,
)
from numeric.cli.verdicts import describe
from theory.cli.output import Json, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.holdout.results import AucBound, LossBound
    from numeric.training.result import MarginBound


class Task(StrEnum):
    ranking = "ranking"
    classification = "classification"


class Method(StrEnum):
    tail_mean = "tail-mean"
    kl = "kl"
    hoeffding = "hoeffding"


# For each way to call the command: the options that it needs, and those that it also takes.
_MODES = {
    "score": (("label",), ("positive", "method", "dependent_by")),
    "loss": ((), ("method", "structure", "dependent_by", "timeout")),
    "fit": (("label", "features"), ("positive", "rescale")),
    "weights": (("label", "features"), ("positive", "radius", "task")),
}


def bound(
    context: typer.Context,
    table: TableFile,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of labels.")
    ] = None,
    positive: Positive = None,
    score: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Held-out scores: bound their AUC.")
    ] = None,
    loss: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Held-out losses in [0, 1]: bound their mean."),
    ] = None,
    method: Annotated[
        Method | None, typer.Option(help="By default kl, or tail-mean for independent scores.")
    ] = None,
    structure: Structure = None,
    dependent_by: DependentBy = None,
    timeout: Timeout = None,
    features: Features = None,
    fit: Annotated[
        bool, typer.Option("--fit", help="Train a linear ranker on these rows, and certify it.")
    ] = False,
    rescale: Annotated[
        bool,
        typer.Option(
            "--rescale", help="With --fit: also choose and scale the features, and pay for that."
        ),
    ] = False,
    weights: Annotated[
        str | None, typer.Option(metavar="0.5,0", help="A linear scorer: one weight a feature.")
    ] = None,
    radius: Annotated[
        float | None,
        typer.Option(
            metavar="B", help="A limit on their norm, if one was fixed before seeing the data."
        ),
    ] = None,
    task: Annotated[
        Task | None, typer.Option(help="Which half of Theorem 7; ranking by default.")
    ] = None,
    delta: Delta = 0.05,
    sheet: Sheet = None,
    decimal: Decimal = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Certify a model's AUC or risk from a table.

    \b
    Rows that the model has not seen:
      fracbound bound test.csv --label y --score s
      fracbound bound test.csv --label y --positive ill --score s --dependent-by patient
      fracbound bound test.csv --loss error --dependent-by user,item
    Rows that it is trained on:
      fracbound bound train.csv --label y --features a,b --fit
      fracbound bound train.csv --label y --features a,b --weights 0.5,0 --radius 0.5
    """
    given = {
        name
        for name, value in context.params.items()
        if value is not None and value is not False and value != ()
    }
    _require_one_mode(given - {"task"} if task == Task.ranking and loss is None else given)
    import numeric
    from numeric.inputs.arguments import TIMEOUT
    from numeric.tables.sources import names_in
    from numeric.tables.table import Table

    if plot is not None:
        from numeric import plots

        plots.require_drawable(plot)
    inputs, keys = [] if features is None else names(features), joined(dependent_by)
    wanted = [*(name for name in (label, score, loss) if name is not None), *inputs]
    rows = Table(table, [*wanted, *names_in(keys)], sheet=sheet, decimal=decimal)
    if label is not None and rows.position(label) in map(rows.position, wanted[1:]):
        raise InputError(f"{label!r} is the label, so it cannot also be a score or a feature")
    result: AucBound | LossBound | MarginBound
    if loss is not None:
        result = numeric.loss_bound(
            loss,
            structure=structure,
            dependent_by=keys,
            table=rows,
            delta=delta,
            method=method or Method.kl,
            timeout=TIMEOUT if timeout is None else timeout,
        )
    elif score is not None:
        result = numeric.auc_bound(
            label,
            score,
            dependent_by=keys,
            table=rows,
            delta=delta,
            method=method,
            positive=positive,
        )
    else:
        y, X = rows.labels(wanted[0], positive), rows.frame(inputs)
        if weights is None:
            result = numeric.fit_ranker(X, y, delta=delta, rescale=rescale)
        else:
            kind: Literal["ranking", "classification"] = (
                "classification" if task == Task.classification else "ranking"
            )
            result = numeric.margin_bound(
                X, y, weights=_numbers(weights), radius=radius, task=kind, delta=delta
            )
    if plot is not None:
        plots.save(result, plot, [table])
    if as_json:
        say_json(result.as_dict())
    else:
        describe(result, inputs)
        if not inputs and keys is None and structure is None:
            say_wrapped(
                "If several rows come from one patient or user, "
                "name that column with --dependent-by."
            )
        if fit and len(inputs) > 1 and not rescale:
            say_wrapped(
                "Features in unlike units loosen this bound; "
                "--rescale chooses their scales, and pays for it."
            )


def _require_one_mode(given: set[str]) -> None:
    def flags(options: list[str], joint: str) -> str:
        return f" {joint} ".join("--" + option.replace("_", "-") for option in options)

    modes = [mode for mode in _MODES if mode in given]
    if not modes:
        raise InputError(
            "say what to bound: --score COLUMN or --loss COLUMN for held-out rows, "
            "or --features with --fit or --weights for training rows"
        )
    if len(modes) > 1:
        raise InputError(f"{flags(modes, 'and')} cannot be used together")
    needed, taken = _MODES[modes[0]]
    if missing := [option for option in needed if option not in given]:
        raise InputError(f"--{modes[0]} needs {flags(missing, 'and')}")
    special = {option for groups in _MODES.values() for group in groups for option in group}
    if unused := sorted(given & special - {*needed, *taken}):
        reason = ": only --loss takes a structure, and only --loss and --score take dependent rows"
        dependent = {"structure", "dependent_by"}.intersection(unused)
        raise InputError(
            f"--{modes[0]} does not take {flags(unused, 'or')}{reason if dependent else ''}"
        )
    if {"structure", "dependent_by"} <= given:
        raise InputError("--structure and --dependent-by cannot be used together")


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(
            f"--weights must be numbers between commas, such as 0.5,0, not {text!r}"
        ) from None
