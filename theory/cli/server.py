"""`server`."""

from typing import Annotated

import typer

from theory import DEFAULT_TIMEOUT


def server(
    quick: Annotated[
        bool, typer.Option("--quick", help="Run only the rules that need no prover.")
    ] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Keep no outcomes of steps on disk.")
    ] = False,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # Some clients add it.
) -> None:
    """Check drafts as they are typed: a language server on standard input and output."""
    from theory.drafts.editor.server import serve
    from theory.drafts.results import Options

    serve(Options(timeout=DEFAULT_TIMEOUT, is_quick=quick, has_cache=not no_cache))
