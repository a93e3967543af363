"""The numeric half of fracbound: the expressions of `theory`, evaluated on data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numeric.covers.api import cover as cover
    from numeric.covers.api import verify_cover as verify_cover
    from numeric.covers.result import Cover as Cover
    from numeric.evaluation import evaluate as evaluate
    from numeric.holdout import AucBound as AucBound
    from numeric.holdout import LossBound as LossBound
    from numeric.holdout import auc_bound as auc_bound
    from numeric.holdout import loss_bound as loss_bound
    from numeric.margin import MarginBound as MarginBound
    from numeric.margin import margin_bound as margin_bound
    from numeric.plots import plot as plot
    from numeric.rademacher import Complexity as Complexity
    from numeric.rademacher import complexity as complexity
    from numeric.simulation import Simulation as Simulation
    from numeric.simulation import simulate as simulate
    from numeric.training import fit_ranker as fit_ranker

_EXPORTS = {
    "covers.api": ["cover", "verify_cover"],
    "covers.result": ["Cover"],
    "evaluation": ["evaluate"],
    "holdout": ["AucBound", "LossBound", "auc_bound", "loss_bound"],
    "margin": ["MarginBound", "margin_bound"],
    "plots": ["plot"],
    "rademacher": ["Complexity", "complexity"],
    "simulation": ["Simulation", "simulate"],
    "training": ["fit_ranker"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return sorted(_HOMES)


def __getattr__(name: str) -> object:
    # Imported on first use, so that `fracbound --help` does not wait for NumPy and SymPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'numeric' has no attribute {name!r}")
    return getattr(import_module(f"numeric.{_HOMES[name]}"), name)
