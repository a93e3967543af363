"""`simulate`: the bounds against a known truth."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from numeric.cli.options import Delta, Plot, Seed
from numeric.cli.progress import progress_bar
from theory.cli.output import Json, say, say_json, say_wrapped

if TYPE_CHECKING:
    from numeric.simulation import Simulation


def simulate(
    structure: Annotated[
        str, typer.Option(metavar="NAME:SIZES", help="Such as bipartite:100,100 or windows:500,10.")
    ],
    risk: Annotated[float, typer.Option(help="The true risk; for bipartite, 1 − AUC.")] = 0.2,
    delta: Delta = 0.05,
    trials: Annotated[
        int | None, typer.Option(help="How many samples: 10,000 by default, or 200 with --fit.")
    ] = None,
    fit: Annotated[
        bool,
        typer.Option(
            "--fit", help="For bipartite: also train a ranker on each sample, and bound it."
        ),
    ] = False,
    seed: Seed = 0,
    jobs: Annotated[int | None, typer.Option(help="How many cores to use; by default all.")] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Measure how often each bound fails, and how loose it is."""
    from numeric import simulation

    if plot is not None:
        from numeric import plots

        plots.require_drawable(plot)
    with progress_bar("Drawing samples") as progress:
        result = simulation.simulate(
            structure,
            risk=risk,
            delta=delta,
            trials=trials,
            fit=fit,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    if plot is not None:
        plots.save(result, plot)
    if as_json:
        say_json(result.as_dict())
    else:
        _describe(result)


def _describe(result: Simulation) -> None:
    say(
        f"{result.trials:,} samples of {result.structure}: "
        f"N = {result.examples:,}, χ = {result.chi}"
    )
    say(
        f"The true risk is {result.risk:.12g}, "
        f"and a bound may fail in {100 * result.delta:.12g}% of samples.\n"
    )
    say(f"  {'method':15}{'failed':>8}  {'95% interval':>17}{'mean bound':>12}{'slack':>9}")
    for outcome in result.methods:
        low, high = outcome.failure_interval
        verdict = "guaranteed" if outcome.guaranteed else "no guarantee"
        verdict += ", fails too often" if low > result.delta else ""
        interval = f"{low:.2%} to {high:.2%}"
        numbers = f"{outcome.failure_rate:8.2%}  {interval:>17}{outcome.mean_bound:12.4f}"
        say(f"  {outcome.method:15}{numbers}{outcome.mean_slack:9.4f}  {verdict}")
    if result.chi > 1:
        say()
        say_wrapped(
            "iid-kl and iid-hoeffding wrongly take the examples to be independent, "
            "with 1 in place of χ."
        )
    if all(outcome.method != "tail-mean" for outcome in result.methods):
        say_wrapped("tail-mean does not apply: it needs a cover whose classes all have one size.")
