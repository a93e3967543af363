"""`bound`: what a theorem certifies about a table."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

import numeric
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
from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.cli.verdicts import Bound
    from numeric.tables.table import Table


class Task(StrEnum):
    ranking = "ranking"
    classification = "classification"


class Method(StrEnum):
    tail_mean = "tail-mean"
    kl = "kl"
    hoeffding = "hoeffding"
    pac_bayes = "pac-bayes"


_MOST_LISTED = 20
# For each way to call the command: the options that it needs, and those that it also takes.
_MODES = {
    "score": (("label",), ("positive", "method", "dependent_by", "against")),
    "loss": ((), ("method", "structure", "dependent_by", "timeout", "against", "range")),
    "fit": (("label", "features"), ("positive", "rescale", "method")),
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
        str | None, typer.Option(metavar="COLUMN", help="Held-out losses: bound their mean.")
    ] = None,
    range: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Limits on the loss, fixed in advance; 0,1 by default."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Another model's scores or losses: is it beaten?"),
    ] = None,
    method: Annotated[
        Method | None,
        typer.Option(help="For held-out rows, by default the tightest. pac-bayes goes with --fit."),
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
    latex: Annotated[bool, typer.Option("--latex", help="Print a sentence for a paper.")] = False,
    as_json: Json = False,
) -> None:
    """Certify a model's AUC or risk from a table.

    \b
    Rows that the model has not seen:
      fracbound bound test.csv --label y --score s
      fracbound bound test.csv --label y --positive ill --score s --dependent-by patient
      fracbound bound test.csv --loss error --dependent-by user,item
      fracbound bound test.csv --loss new --against old --range 0,5 --latex
    Rows that it is trained on:
      fracbound bound train.csv --label y --features a,b --fit
      fracbound bound train.csv --label y --features a,b --fit --method pac-bayes
      fracbound bound train.csv --label y --features a,b --weights 0.5,0 --radius 0.5
    """
    given = {
        name
        for name, value in context.params.items()
        if value is not None and value is not False and value != ()
    }
    _require_one_mode(given - {"task"} if task == Task.ranking and loss is None else given)
    from numeric.tables.sources import names_in
    from numeric.tables.table import Table

    if plot is not None:
        from numeric import plots

        plots.require_drawable(plot)
    inputs = [] if features is None else names(features)
    keys = joined(dependent_by)
    wanted = [*(name for name in (label, score, loss, against) if name is not None), *inputs]
    rows = Table(table, [*wanted, *names_in(keys)], sheet=sheet, decimal=decimal)
    _require_distinct(rows, label, against, wanted)
    common: dict[str, Any] = {"dependent_by": keys, "table": rows, "delta": delta, "method": method}
    if loss is not None:
        limits: dict[str, Any] = {} if timeout is None else {"timeout": timeout}
        result = _of_losses(loss, against, range=range, structure=structure, **limits, **common)
    elif score is not None:
        result = _of_scores(wanted[0], score, against, positive=positive, **common)
    elif weights is not None:
        y = rows.labels(wanted[0], positive)
        result = _of_weights(rows.frame(inputs), y, weights, radius, task, delta)
    else:
        y = rows.labels(wanted[0], positive)
        chosen = None if method is None else method.value
        result = numeric.fit_ranker(
            rows.frame(inputs), y, delta=delta, rescale=rescale, method=chosen
        )
    if plot is not None:
        plots.save(result, plot, [table])
    others = [] if label is None or positive is None else rows.rest(label, positive)
    _report(result, inputs, positive, others, latex, as_json)
    if not (latex or as_json):
        _advise(given, len(inputs))


def _require_distinct(
    rows: Table, label: str | None, against: str | None, wanted: list[str]
) -> None:
    places = list(map(rows.position, wanted))
    if label is not None and places[0] in places[1:]:
        raise InputError(f"{label!r} is the label, so it cannot also be a score or a feature")
    if against is not None and places[-1] == places[-2]:
        raise InputError(f"{against!r} cannot be compared with itself")


def _of_losses(loss: str, against: str | None, **options: Any) -> Bound:
    if against is None:
        return numeric.loss_bound(loss, **options)
    return numeric.compare(loss, against, **options)


def _of_scores(label: str, score: str, against: str | None, **options: Any) -> Bound:
    if against is None:
        return numeric.auc_bound(label, score, **options)
    return numeric.compare(score, against, labels=label, **options)


def _of_weights(
    X: Any, y: Any, weights: str, radius: float | None, task: Task | None, delta: float
) -> Bound:
    return numeric.margin_bound(
        X,
        y,
        weights=_numbers(weights),
        radius=radius,
        task="classification" if task == Task.classification else "ranking",
        delta=delta,
    )


def _report(
    result: Bound,
    features: list[str],
    positive: str | None,
    others: list[str],
    latex: bool,
    as_json: bool,
) -> None:
    """`others` are the classes that count as negative."""
    keys = result.as_dict()
    if len(others) > 1:
        keys["rest"] = others
        listed = ", ".join(repr(other[:40]) for other in others[:_MOST_LISTED])
        more = ", ..." if others[_MOST_LISTED:] else ""
        if not as_json:
            say(f"{positive!r} is set against the rest: {listed}{more}", err=latex)
    if as_json:
        say_json(keys | {"latex": result.latex()} if latex else keys)
    elif latex:
        say(result.latex())
        for warning in getattr(result, "warnings", ()):
            say(f"Warning: {warning}", err=True)
    else:
        describe(result, features)


def _advise(given: set[str], features: int) -> None:
    if not features and given.isdisjoint({"dependent_by", "structure"}):
        say_wrapped(
            "If several rows come from one patient or user, name that column with --dependent-by."
        )
    if "fit" in given and given.isdisjoint({"rescale", "method"}):
        say_wrapped("Where few features matter, --method pac-bayes certifies more.")
    if "fit" in given and features > 1 and given.isdisjoint({"rescale", "method"}):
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
