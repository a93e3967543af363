"""The numeric half of fracbound: the expressions of `theory`, evaluated on data."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numeric.covers.api import cover as cover
    from numeric.covers.api import verify_cover as verify_cover
    from numeric.covers.result import Cover as Cover
    from numeric.evaluation.api import evaluate as evaluate
    from numeric.holdout.api import auc_bound as auc_bound
    from numeric.holdout.api import loss_bound as loss_bound
    from numeric.holdout.comparison import compare as compare
    from numeric.holdout.results import AucBound as AucBound
    from numeric.holdout.results import Comparison as Comparison
    from numeric.holdout.results import LossBound as LossBound
    from numeric.plots import plot as plot
    from numeric.rademacher.api import Complexity as Complexity
    from numeric.rademacher.api import complexity as complexity
    from numeric.simulation import Simulation as Simulation
    from numeric.simulation import simulate as simulate
    from numeric.training.margin import margin_bound as margin_bound
    from numeric.training.pac_bayes import PacBayesBound as PacBayesBound
    from numeric.training.ranker import fit_ranker as fit_ranker
    from numeric.training.result import MarginBound as MarginBound

_EXPORTS = {
    "covers.api": ["cover", "verify_cover"],
    "covers.result": ["Cover"],
    "evaluation.api": ["evaluate"],
    "holdout.api": ["auc_bound", "loss_bound"],
    "holdout.comparison": ["compare"],
    "holdout.results": ["AucBound", "Comparison", "LossBound"],
    "plots": ["plot"],
    "rademacher.api": ["Complexity", "complexity"],
    "simulation": ["Simulation", "simulate"],
    "training.margin": ["margin_bound"],
    "training.pac_bayes": ["PacBayesBound"],
    "training.ranker": ["fit_ranker"],
    "training.result": ["MarginBound"],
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
