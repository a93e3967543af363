"""`bound`: what a theorem certifies about a table."""

from __future__ import annotations

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from numeric.margin import MarginBound


class Task(StrEnum):
    ranking = "ranking"
    classification = "classification"


def bound(
    table: Annotated[Path, typer.Argument(help="A CSV file with a header, and one i.i.d. example a row.")],
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column of labels.")],
    features: Annotated[str, typer.Option(metavar="A,B", help="The columns of features.")],
    weights: Annotated[str, typer.Option(metavar="0.5,0", help="The linear scorer: one weight a feature.")],
    radius: Annotated[float, typer.Option(metavar="B", help="A limit on their norm, fixed before seeing the data.")],
    task: Annotated[Task, typer.Option(help="Which half of Theorem 7.")] = Task.ranking,
    positive: Annotated[str | None, typer.Option(help="The positive label, unless 0/1, -1/+1 or true/false.")] = None,
    delta: Annotated[float, typer.Option(help="The chance that the bound may fail.")] = 0.05,
    as_json: Json = False,
) -> None:
    """Evaluate Theorem 7 for a linear scorer on a table."""
    names = [name.strip() for name in features.split(",")]
    result = on_table(table, label, names, _numbers(weights), radius, task, positive, delta)
    if as_json:
        say_json(result.as_dict())
    else:
        describe(result)


def on_table(
    path: Path,
    label: str,
    features: list[str],
    weights: list[float],
    radius: float,
    task: Task = Task.ranking,
    positive: str | None = None,
    delta: float = 0.05,
) -> MarginBound:
    from numeric.margin import margin_bound
    from numeric.tables import Table

    table = Table(path, [label, *features])
    labels = table.labels(label, positive)
    return margin_bound(table.numbers(features), labels, weights=weights, radius=radius, task=task.value, delta=delta)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"--weights must be numbers between commas, such as 0.5,0, not {text!r}") from None


def describe(result: MarginBound) -> None:
    task = Task.classification if result.auc_lower_bound is None else Task.ranking
    say(f"Theorem 7 for {task}, on {result.n_positive:,} positive and {result.n_negative:,} negative examples")
    say(f"    empirical ramp loss  {result.empirical:.7f}")
    say(f"  + complexity           {result.complexity:.7f}")
    say(f"  + confidence           {result.confidence:.7f}")
    say(f"  = risk bound           {result.risk_bound:.7f}")
    chance = f"With probability at least {1 - result.delta:.12g}"
    # Rounded towards the safe side, so that the sentence is as true as the bound.
    safe = math.ceil(result.risk_bound * 10_000) / 10_000 if not result.vacuous else 1
    if result.vacuous:
        say_wrapped("This bound tells you nothing: it is 1 or more, and no risk exceeds 1.")
    elif task is Task.classification:
        say_wrapped(f"{chance}, the error rate is at most {safe:.4f}.")
    else:
        say_wrapped(f"{chance}, the true AUC is at least {1 - safe:.4f}. On this sample it is {result.auc:.4f}.")
    if not result.vacuous and result.risk_bound >= 0.5:
        say_wrapped("That does not show the scorer to be better than a coin toss.")
