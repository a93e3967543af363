"""The numeric half of fracbound: the expressions of `theory`, evaluated on data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numeric.evaluation import evaluate
    from numeric.margin import MarginBound, margin_bound
    from numeric.training import fit_ranker

__all__ = ["MarginBound", "evaluate", "fit_ranker", "margin_bound"]
_HOMES = {"evaluate": "evaluation", "MarginBound": "margin", "margin_bound": "margin", "fit_ranker": "training"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `fracbound --help` does not wait for NumPy and SymPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'numeric' has no attribute {name!r}")
    return getattr(import_module(f"numeric.{_HOMES[name]}"), name)
