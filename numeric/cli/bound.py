"""`bound`: what a theorem certifies about a table."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from numeric.cli.options import Decimal, Delta, Plot, Positive, Sheet, names
from numeric.cli.verdicts import describe
from theory.cli.output import Json, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.holdout.results import AucBound, LossBound
    from numeric.tables import Table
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
    "score": (("label",), ("positive", "method")),
    "loss": ((), ("method", "structure", "dependent_by", "timeout")),
    "fit": (("label", "features"), ("positive", "rescale")),
    "weights": (("label", "features"), ("positive", "radius", "task")),
}


def bound(
    context: typer.Context,
    table: Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or Parquet file with one example a row.")],
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of labels.")] = None,
    positive: Positive = None,
    score: Annotated[str | None, typer.Option(metavar="COLUMN", help="Held-out scores: bound their AUC.")] = None,
    loss: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Held-out losses in [0, 1]: bound their mean.")
    ] = None,
    method: Annotated[Method | None, typer.Option(help="By default tail-mean for --score, and kl for --loss.")] = None,
    structure: Annotated[
        str | None, typer.Option(metavar="NAME:SIZES", help="How the losses depend on each other, as windows:500,10.")
    ] = None,
    dependent_by: Annotated[
        str | None, typer.Option(metavar="A,B", help="Losses are dependent if they share a value in such a column.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For the cover of three columns or more; 10 by default.")
    ] = None,
    features: Annotated[str | None, typer.Option(metavar="A,B", help="The columns of features.")] = None,
    fit: Annotated[bool, typer.Option("--fit", help="Train a linear ranker on these rows, and certify it.")] = False,
    rescale: Annotated[
        bool, typer.Option("--rescale", help="With --fit: also choose and scale the features, and pay for that.")
    ] = False,
    weights: Annotated[str | None, typer.Option(metavar="0.5,0", help="A linear scorer: one weight a feature.")] = None,
    radius: Annotated[
        float | None, typer.Option(metavar="B", help="A limit on their norm, if one was fixed before seeing the data.")
    ] = None,
    task: Annotated[Task | None, typer.Option(help="Which half of Theorem 7; ranking by default.")] = None,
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
      fracbound bound test.csv --loss error --dependent-by user,item
    Rows that it is trained on:
      fracbound bound train.csv --label y --features a,b --fit
      fracbound bound train.csv --label y --features a,b --weights 0.5,0 --radius 0.5
    """
    given = {name for name, value in context.params.items() if value is not None and value is not False}
    _require_one_mode(given - {"task"} if task == Task.ranking and loss is None else given)
    from numeric.tables import Table

    if plot is not None:
        from numeric import plots

        plots.require_drawable(plot)
    inputs, keys = ([] if listed is None else names(listed) for listed in (features, dependent_by))
    wanted = [name for name in (label, score, loss) if name is not None]
    rows = Table(
        table, [*wanted, *inputs, *(n.strip() for key in keys for n in key.split("="))], sheet=sheet, decimal=decimal
    )
    result: AucBound | LossBound | MarginBound
    if loss is not None:
        result = _of_losses(rows, loss, structure, keys, method or Method.kl, delta, timeout)
    else:
        labels = rows.labels(wanted[0], positive)
        if any(rows.position(name) == rows.position(wanted[0]) for name in (*wanted[1:], *inputs)):
            raise InputError(f"{label!r} is the label, so it cannot also be a score or a feature")
        if score is not None:
            from numeric.holdout.api import auc_bound

            result = auc_bound(labels, rows.numbers([score]), method=method or Method.tail_mean, delta=delta)
        elif weights is None:
            from numeric.training.ranker import fit_ranker

            result = fit_ranker(rows.frame(inputs), labels, delta=delta, rescale=rescale)
        else:
            from numeric.training.margin import margin_bound

            kind: Literal["ranking", "classification"] = "classification" if task == Task.classification else "ranking"
            result = margin_bound(
                rows.frame(inputs), labels, weights=_numbers(weights), radius=radius, task=kind, delta=delta
            )
    if plot is not None:
        plots.save(result, plot, [table])
    if as_json:
        say_json(result.as_dict())
    else:
        describe(result, inputs)
        if fit and len(inputs) > 1 and not rescale:
            say_wrapped("Features in unlike units loosen this bound; --rescale chooses their scales, and pays for it.")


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
        reason = ": its bound is for independent rows, and only --loss takes dependent ones"
        dependent = {"structure", "dependent_by"}.intersection(unused)
        raise InputError(f"--{modes[0]} does not take {flags(unused, 'or')}{reason if dependent else ''}")
    if {"structure", "dependent_by"} <= given:
        raise InputError("--structure and --dependent-by cannot be used together")


def _of_losses(
    rows: Table, loss: str, structure: str | None, keys: list[str], method: str, delta: float, timeout: float | None
) -> LossBound:
    from numeric.holdout import api as bounds
    from numeric.holdout import dependence, methods

    method, delta = methods.checked_method(method), methods.checked_delta(delta)
    losses = bounds.checked_losses(rows.numbers([loss])[:, 0], rows.place)
    if keys:
        cover = dependence.of_columns(
            rows.identifiers, keys, dependence.TIMEOUT if timeout is None else timeout, rows.place
        )
    else:
        cover = dependence.of_structure(len(rows), "iid" if structure is None else structure)
    return bounds.certified_loss(losses, cover, method, delta)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"--weights must be numbers between commas, such as 0.5,0, not {text!r}") from None
