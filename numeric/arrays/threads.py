"""Keeps BLAS to one thread, around work that is made of many small matrix products.

More threads gain little on those, and on a busy machine they wait for each other, which takes ten
times as long.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


@contextmanager
def one_thread() -> Iterator[None]:
    with _libraries(len(sys.modules)).limit(limits=1, user_api="blas"):
        yield


@lru_cache(maxsize=1)
def _libraries(imported_modules: int) -> Any:
    """Finding them takes milliseconds, so it is repeated only after an import."""
    return ThreadpoolController()
