"""Pictures of a bound or of a simulation. They need matplotlib, the extra `plots`."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from numeric.arrays import Floats
from numeric.curves import Curves
from numeric.evaluation.rounding import rounded_up
from numeric.holdout.evidence import Design
from numeric.holdout.methods import THEOREMS
from numeric.holdout.results import AucBound, Comparison, HoldoutBound, side_by_side
from numeric.simulation import Simulation
from numeric.training.pac_bayes import PacBayesBound, risk_bound
from numeric.training.result import MarginBound, terms_at
from theory.errors import InputError
from theory.files import write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_Bound = HoldoutBound | MarginBound | PacBayesBound
FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = dict(zip(THEOREMS, ("#0072B2", "#009E73", "#E69F00"), strict=True))
_TERM_COLOURS = {"empirical": "#BBBBBB", "complexity": "#CC79A7", "confidence": "#56B4E9"}
_GREY = "#555555"


class _Bar(NamedTuple):
    label: str
    value: float
    colour: str | None
    """None for a figure that carries no guarantee, which is hatched."""


def require_drawable(path: Path) -> None:
    """Refuses before the work is done, not after."""
    if path.suffix.lower()[1:] not in FORMATS:
        raise InputError(f"cannot draw {path}: a plot's name must end in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    _require_matplotlib()


def _require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError("plots need the extra fracbound[plots]: run pip install matplotlib")


def save(result: _Bound | Simulation | Curves, path: Path, inputs: Iterable[Path] = ()) -> None:
    picture = io.BytesIO()
    plot(result).savefig(picture, format=path.suffix.lower()[1:], dpi=150)
    write_whole(path, picture.getvalue(), inputs)


def plot(result: _Bound | Simulation | Curves) -> Figure:
    """A bound's terms against the sample's size, and its methods; or a simulation's outcomes."""
    if not isinstance(result, _Bound | Simulation | Curves):
        raise InputError(f"plot takes a bound or a simulation, not {type(result).__name__}")
    _require_matplotlib()
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.2), layout="constrained")
    if isinstance(result, Curves):
        figure.set_figwidth(6.5)
        _curves(figure.subplots(), result)
        return figure
    left, right = figure.subplots(
        1, 2, width_ratios=(1, 1) if isinstance(result, Simulation) else (4, 3)
    )
    if isinstance(result, Simulation):
        figure.suptitle(
            f"{result.trials:,} samples of {result.structure}, χ = {result.chi}", parse_math=False
        )
        _simulation(left, right, result)
    elif isinstance(result, MarginBound):
        _training(left, right, result)
    elif isinstance(result, PacBayesBound):
        _pac_bayes(left, right, result)
    else:
        _held_out(left, right, result)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _curves(axes: Axes, result: Curves) -> None:
    for name, curve in result.bounds.items():
        colour = _COLOURS.get(name, _TERM_COLOURS["complexity"])
        axes.plot(result.n, np.array(curve, dtype=float), ".-", color=colour, label=name)
    axes.axhline(result.values["r_hat"], color=_GREY, linestyle="--", label="empirical")
    label = f"bound on the risk at δ = {result.values['delta']:.12g}"
    axes.set(xscale="log", xlabel=result.axis, ylabel=label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(edgecolor="none")


def _factors(effective_size: float) -> Floats:
    """From a hundredth of the sample, or one independent example, to a hundred times it."""
    return np.geomspace(max(0.01, 1 / effective_size), 100, 50)


def _rows(result: _Bound) -> int:
    if isinstance(result, Comparison) and _compares_scores(result):
        return round(result.effective_size)
    return (
        result.n_positive + result.n_negative
        if isinstance(result, AucBound | MarginBound | PacBayesBound)
        else result.examples
    )


def _held_out(left: Axes, right: Axes, result: HoldoutBound) -> None:
    bounds, size = side_by_side(result), result.effective_size
    sizes = np.unique(np.round(size * _factors(size)))
    rows = sizes / size * _rows(result)
    evidence = result.evidence
    shade: dict[str, Any] = {"color": _TERM_COLOURS["empirical"], "alpha": 0.5, "lw": 0}
    left.fill_between(rows, result.empirical, label="empirical", **shade)
    others = [replace(evidence, design=evidence.design.resized(int(m))) for m in sizes]
    for method in bounds:
        curve = [other.limit(method, result.delta) for other in others]
        left.plot(rows, curve, color=_COLOURS[method], label=method)
    _against_size(left, result, rows, "With more or fewer rows like these")
    bars = [_Bar(method, bound, _COLOURS[method]) for method, bound in bounds.items()]
    if isinstance(result, AucBound) and result.delong_interval:
        bars.append(_Bar("DeLong, two-sided\n(no guarantee)", 1 - result.delong_interval[0], None))
    _bars(right, bars, _safe, {f"empirical, {result.empirical:.4f}": result.empirical})
    right.set(title="The methods on this sample", xlabel=_risk_label(result))


def _training(left: Axes, right: Axes, result: MarginBound) -> None:
    factors = _factors(min(result.n_positive, result.n_negative))
    terms = np.array([terms_at(result, factor) for factor in factors])
    left.stackplot(
        factors * _rows(result),
        terms.T,
        labels=list(_TERM_COLOURS),
        colors=list(_TERM_COLOURS.values()),
    )
    _against_size(
        left,
        result,
        factors * _rows(result),
        f"The terms of {result.method}, for the same means and radius",
    )
    if result.task == "ranking":
        _beside_held_out(right, result)
    else:
        _bars(
            right,
            [_Bar(term, getattr(result, term), colour) for term, colour in _TERM_COLOURS.items()],
            "{:.4f}".format,
            {},
        )
        right.set(title="The terms on this sample", xlabel="share of the " + _risk_label(result))


def _pac_bayes(left: Axes, right: Axes, result: PacBayesBound) -> None:
    factors = _factors(min(result.n_positive, result.n_negative))
    sizes = np.outer(factors, (result.n_positive, result.n_negative)).round().astype(int).tolist()
    curve = [risk_bound(result.empirical, result.divergence, a, b, result.delta) for a, b in sizes]
    rows = factors * _rows(result)
    left.fill_between(rows, result.empirical, color=_TERM_COLOURS["empirical"], label="empirical")
    left.plot(rows, curve, color=_TERM_COLOURS["complexity"], label=result.method)
    _against_size(left, result, rows, "With more or fewer rows like these, and the same ranker")
    _beside_held_out(right, result)


def _beside_held_out(axes: Axes, result: MarginBound | PacBayesBound) -> None:
    smaller, larger = sorted((result.n_positive, result.n_negative))
    pairs = Design(smaller * larger, Fraction(larger), even=True)
    bars = [_Bar(result.method, result.risk_bound, _TERM_COLOURS["complexity"])]
    for method in pairs.methods:
        bound = float(pairs.limit(method, 1 - result.auc, result.delta))
        bars.append(_Bar(f"{method}, had these\nrows been held out", bound, None))
    _bars(axes, bars, _safe, {f"1 − AUC, {1 - result.auc:.4f}": 1 - result.auc})
    axes.set(title="The methods on this sample", xlabel=_risk_label(result))


def _safe(bound: float) -> str:
    return f"{rounded_up(bound):f}"


def _risk_label(result: _Bound) -> str:
    risk = "1 − AUC" if isinstance(result, AucBound | PacBayesBound) else "the risk"
    if isinstance(result, Comparison):
        risk = "the other's AUC less this one" if _compares_scores(result) else "the excess risk"
    return f"bound on {risk} at δ = {result.delta:.12g}"


def _compares_scores(result: _Bound) -> bool:
    return isinstance(result, Comparison) and result.measure == "auc"


def _against_size(axes: Axes, result: _Bound, rows: Floats, title: str) -> None:
    axes.plot(_rows(result), result.risk_bound, "o", color="black", label="this sample")
    low = 0.0
    high = 1.0
    if isinstance(result, HoldoutBound):
        low = min(0.0, 1.1 * result.empirical)
        high = result.evidence.high
    top = min(axes.get_ylim()[1], low + max(1.1 * (high - low), 1.3 * (result.risk_bound - low)))
    if top > high:
        axes.axhline(high, color=_GREY, linestyle=":", label="vacuous above")
    axes.set(
        xscale="log",
        xlim=(rows[0], rows[-1]),
        ylim=(low, top),
        xlabel="effective size, N/χ" if _compares_scores(result) else "rows, n",
        ylabel=_risk_label(result),
    )
    axes.set_title(title)
    axes.legend(loc="best", framealpha=1, edgecolor="none")


def _simulation(left: Axes, right: Axes, result: Simulation) -> None:
    def bars(values: Iterable[float]) -> list[_Bar]:
        return [
            _Bar(
                o.method if o.guaranteed else f"{o.method}\n(no guarantee)",
                value,
                _COLOURS.get(o.method),
            )
            for o, value in zip(result.methods, values, strict=True)
        ]

    allowed = {f"δ = {100 * result.delta:.12g}%": 100 * result.delta}
    _bars(left, bars(100 * o.failure_rate for o in result.methods), "{:.2f}%".format, allowed)
    left.set(title="How often it fails", xlabel="% of samples whose bound is below the true risk")
    _bars(
        right,
        bars(o.mean_bound for o in result.methods),
        "{:.4f}".format,
        {f"true risk, {result.risk:.12g}": result.risk},
    )
    right.set(title="How loose it is", xlabel="mean bound")


def _bars(
    axes: Axes, bars: Sequence[_Bar], form: Callable[[float], str], marks: Mapping[str, float]
) -> None:
    for bar in bars:
        hatch, edge = (None, bar.colour) if bar.colour else ("//", _GREY)
        drawn = axes.barh(
            bar.label, bar.value, 0.6, color=bar.colour or "white", hatch=hatch, edgecolor=edge
        )
        axes.bar_label(drawn, [form(bar.value)], padding=5, bbox={"color": "white", "pad": 1})
    values = [*(bar.value for bar in bars), *marks.values()]
    start = 1.25 * min(*values, 0)
    end = 1.25 * max(*values, 1e-6)
    for label, value in marks.items():
        axes.axvline(value, color="black", linestyle="--", linewidth=1)
        side, offset = ("left", 4) if value < (start + end) / 2 else ("right", -4)
        axes.annotate(
            label,
            (value, 1),
            (offset, -2),
            ("data", "axes fraction"),
            "offset points",
            ha=side,
            va="top",
        )
    axes.set(xlim=(start, end), ylim=(len(bars) - 0.5, -0.85))
