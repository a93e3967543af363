"""`demo`: the paper proved, printed and evaluated."""

from importlib import resources

import theory
from numeric.cli.verdicts import describe
from theory.cli.output import Json, say, say_json, say_wrapped

_RADIUS = 0.08  # Fixed before the flights were drawn.


def demo(as_json: Json = False) -> None:
    """Re-prove the paper, print Theorem 7 as LaTeX, and evaluate it on 20,000 real flights."""
    from numeric.holdout.api import auc_bound
    from numeric.tables.table import Table
    from numeric.training.margin import margin_bound
    from theory.bounds.results.catalogue import STATEMENTS

    results = [theory.theorem(id) for id in STATEMENTS]
    latex = {id: theory.theorem(id).latex() for id in ("thm7a", "thm7b")}
    with resources.as_file(resources.files("numeric") / "data" / "flights.csv") as flights:
        table = Table(flights, ["delay", "late"])
    delay, late = table.numbers(["delay"]), table.labels("late")
    bound, held_out = (
        margin_bound(delay, late, weights=[_RADIUS], radius=_RADIUS),
        auc_bound(late, delay),
    )
    if as_json:
        bounds = {"bound": bound.as_dict(), "held_out": held_out.as_dict()}
        say_json(
            {"results": [r.as_dict() for r in results], "latex": "\n\n".join(latex.values())}
            | bounds
        )
        return
    say("1. The paper's results, and some beyond it, derived in the kernel\n")
    for result in results:
        say(f"  {result.verdict:7}{result.id:19}{result.title}")
    say("\n2. Theorem 7, as LaTeX\n")
    say("\n\n".join(latex.values()))
    say("\n3. The same expression, on 20,000 flights from New York in 2013\n")
    say_wrapped(
        "Does the delay at departure rank the late arrivals first? The scorer "
        f"is {_RADIUS} × delay."
    )
    describe(bound)
    say("\n4. That scorer was not trained on these flights, so a tighter bound applies\n")
    describe(held_out)
    say("\nNext: fracbound prove thm2 --steps, fracbound errata, fracbound --help")
