"""The entry point."""

import gc
import io
import sys

import typer

from numeric.cli.bound import bound
from numeric.cli.cover import cover
from numeric.cli.demo import demo
from theory.cli.check import check
from theory.cli.output import say
from theory.cli.paper import errata, latex, prove
from theory.errors import FracboundError

app = typer.Typer(
    help="A proof companion for generalization bounds on interdependent data.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (demo, check, prove, errata, latex, cover, bound):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Mathematics must not crash a terminal that has no Σ.
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # Proofs make many small objects and few cycles.
    try:
        app(prog_name="fracbound")
    except FracboundError as error:
        say(f"fracbound: {error}", err=True)
        sys.exit(2)
