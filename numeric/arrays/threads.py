"""Keeps BLAS to one thread, around work that is made of many small matrix products.

More threads gain little on those, and on a busy machine they wait for each other, which takes ten times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def one_thread() -> Iterator[None]:
    with threadpool_limits(1, "blas"):
        yield
