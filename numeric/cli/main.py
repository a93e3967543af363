"""The entry point."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from numeric.cli.bound import bound
from numeric.cli.command import Command
from numeric.cli.complexity import complexity
from numeric.cli.cover import cover
from numeric.cli.demo import demo
from numeric.cli.derive import derive
from numeric.cli.simulate import simulate
from theory.cli.check import check
from theory.cli.output import say
from theory.cli.paper import errata, latex, prove
from theory.cli.rules import rules
from theory.cli.server import server
from theory.errors import FracboundError

# As a shell reports a program that Ctrl-C or a closed pipe ended. Status 1 would read as a finding.
_INTERRUPTED, _PIPE_CLOSED = 130, 141

app = typer.Typer(
    help="A proof companion for generalization bounds on interdependent data.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    demo,
    check,
    derive,
    rules,
    server,
    prove,
    errata,
    latex,
    cover,
    bound,
    complexity,
    simulate,
):
    app.command(cls=Command)(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"fracbound {version('fracbound')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Mathematics must not crash a terminal that has no Σ.
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # Proofs make many small objects and few cycles.
    atexit.register(gc.freeze)  # Or the last collection takes a fifth of a quick check.
    try:
        app(prog_name="fracbound")
    except FracboundError as error:
        say(f"fracbound: {error}", err=True)
        sys.exit(2)
    except MemoryError:
        say("fracbound: the input is too large for the memory available", err=True)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):
            sys.exit(_PIPE_CLOSED)
        raise
