"""Progress on standard error.

Where that is no terminal, nothing is shown and nothing is imported.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[..., object]]:
    """Gives a function that takes the share that is done, or a new `description`."""
    if not sys.stderr.isatty():
        yield lambda share=None, description=None: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda share=None, description=None: bar.update(
            task, total=None if share is None else 1, completed=share, description=description
        )
