"""The numeric half of fracbound: the expressions of `theory`, evaluated on data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numeric.covers.api import cover, verify_cover
    from numeric.covers.result import Cover
    from numeric.evaluation import evaluate
    from numeric.margin import MarginBound, margin_bound
    from numeric.training import fit_ranker

__all__ = ["Cover", "MarginBound", "cover", "evaluate", "fit_ranker", "margin_bound", "verify_cover"]
_HOMES = {
    "cover": "covers.api",
    "verify_cover": "covers.api",
    "Cover": "covers.result",
    "evaluate": "evaluation",
    "MarginBound": "margin",
    "margin_bound": "margin",
    "fit_ranker": "training",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `fracbound --help` does not wait for NumPy and SymPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'numeric' has no attribute {name!r}")
    return getattr(import_module(f"numeric.{_HOMES[name]}"), name)
