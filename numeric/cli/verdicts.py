"""A bound in words.

Each sentence is rounded towards the safe side, so that it is as true as the bound.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theory.cli.output import say, say_wrapped

if TYPE_CHECKING:
    from numeric.holdout.results import AucBound, Comparison, HoldoutBound, LossBound
    from numeric.training.pac_bayes import PacBayesBound
    from numeric.training.result import MarginBound

    Bound = AucBound | LossBound | Comparison | MarginBound | PacBayesBound

_COIN = "That does not show the scorer to be better than a coin toss."


def describe(result: Bound, features: Sequence[str] = ()) -> None:
    from numeric.holdout.results import AucBound, Comparison, LossBound
    from numeric.training.result import MarginBound

    if isinstance(result, AucBound):
        _held_out_auc(result)
    elif isinstance(result, LossBound):
        _held_out_loss(result)
    elif isinstance(result, Comparison):
        _comparison(result)
    elif isinstance(result, MarginBound):
        _training(result, features)
    else:
        _pac_bayes(result, features)


def _mark(method: str, result: HoldoutBound) -> str:
    return "  (used below)" if method == result.method else ""


def _for(result: AucBound | LossBound) -> str:
    return "" if result.column is None else f" for {result.column!r}"


def _held_out_auc(result: AucBound) -> None:
    from numeric.evaluation.rounding import rounded_up
    from numeric.holdout.results import side_by_side

    groups = "" if result.groups is None else f", in {result.groups:,} groups"
    say(
        f"Held-out bounds{_for(result)}, "
        f"on {result.n_positive:,} positive and {result.n_negative:,} "
        f"negative examples{groups}"
    )
    for method, bound in side_by_side(result).items():
        say(f"  {method:11}AUC ≥ {1 - rounded_up(bound):f}{_mark(method, result)}")
    if result.delong_interval:
        low, high = result.delong_interval
        say(f"  {'DeLong':11}{low:.4f} to {high:.4f}  (two-sided; approximate, and no guarantee)")
    _conclude(result, None, result.auc)
    if result.auc < 0.5:
        say_wrapped(
            "Positives score lower than negatives here. "
            "Check --positive, or else negate the scores."
        )
    _assumptions_on_scores(result, "the scorer")


def _assumptions_on_scores(result: HoldoutBound, scorers: str) -> None:
    in_groups = result.evidence.design.read_k
    say_wrapped(
        f"This assumes independent {'groups' if in_groups else 'rows'} "
        f"that played no part in training or choosing {scorers}."
    )
    if in_groups:
        say_wrapped(
            "It also assumes that a group's size, and its other rows' labels, "
            "say nothing about a row's score."
        )


def _held_out_loss(result: LossBound) -> None:
    from numeric.evaluation.rounding import rounded_up
    from numeric.holdout.results import side_by_side

    worth = f"{result.effective_size:,.1f}".removesuffix(".0")
    cover = f"{'χ =' if result.optimal else 'a cover of weight'} {result.chi}"
    say(
        f"Held-out bounds{_for(result)}, on {result.examples:,} losses with {cover}: "
        f"worth {worth} independent"
    )
    say(f"  {'mean loss':11}{result.empirical:.7f}")
    for method, bound in side_by_side(result).items():
        say(f"  {method:11}risk ≤ {rounded_up(bound):f}{_mark(method, result)}")
    _conclude(result, "the expected loss")
    _assumptions_on_losses(result, "the model")
    if not result.optimal:
        say_wrapped(
            "The bound holds for this cover. "
            "A longer --timeout may find a lighter one, and a tighter bound."
        )


def _assumptions_on_losses(result: HoldoutBound, models: str) -> None:
    rows = "no other dependence than that given, and rows" if result.chi > 1 else "independent rows"
    say_wrapped(f"This assumes {rows} that played no part in training or choosing {models}.")
    if result.method == "tail-mean":
        say_wrapped("tail-mean also assumes that every row has the same expected loss.")


def _comparison(result: Comparison) -> None:
    from numeric.evaluation.rounding import level

    one, other = map(repr, (result.column, result.against))
    is_loss = result.measure == "loss"
    examples = f"{result.examples:,} {'rows' if is_loss else 'pairs'}"
    say(f"Held-out comparison by {result.method}, on {examples} with χ = {result.chi}")
    for value, name in ((result.value, one), (result.value_against, other)):
        say(f"  {'mean loss' if is_loss else 'AUC'}  {value:.7f}  {name}")
    quantity, relation, amount = result.claim
    say_wrapped(
        f"With probability at least {level(result.delta)}, "
        f"the {quantity} of {one} is {relation.format(amount)} that of {other}."
    )
    if result.beats_other:
        say_wrapped(f"So {one} beats {other}.")
    else:
        say_wrapped(f"That does not show {one} to beat {other}.")
    if result.empirical > 0:
        say_wrapped("To try the other way round as well, give each of the two half of --delta.")
    if is_loss:
        _assumptions_on_losses(result, "either model")
    else:
        _assumptions_on_scores(result, "either scorer")


def _training(result: MarginBound, features: Sequence[str]) -> None:
    uniform = result.method.endswith("uniform")
    counts = f"{result.n_positive:,} positive and {result.n_negative:,} negative examples"
    say(f"Theorem 7 for {result.task}{', uniform in the radius' if uniform else ''}, on {counts}")
    if features and not uniform:
        say_wrapped(f"The features are {', '.join(map(repr, features))}.")
    say(f"    empirical ramp loss  {result.empirical:.7f}")
    say(f"  + complexity           {result.complexity:.7f}")
    say(f"  + confidence           {result.confidence:.7f}")
    say(f"  = risk bound           {result.risk_bound:.7f}")
    if uniform and result.weights:
        say(f"The weights, scaled to the best radius, {result.radius:.6g}:")
        for name, weight in zip(features, result.weights, strict=True):
            say(f"  {weight:< 14.7g}{name}")
    if result.task == "ranking":
        _conclude(result, None, result.auc)
    else:
        _conclude(result, "the error rate")
        if 0.5 <= result.risk_bound < 1:
            say_wrapped(_COIN)
    fixed = "features" if uniform else "features and a radius"
    say_wrapped(f"This assumes i.i.d. rows, and {fixed} that were fixed before the rows were seen.")
    for warning in result.warnings:
        say_wrapped(warning, "Warning: ")


def _pac_bayes(result: PacBayesBound, features: Sequence[str]) -> None:
    counts = f"{result.n_positive:,} positive and {result.n_negative:,} negative examples"
    say(f"The chromatic PAC-Bayes bound for ranking, on {counts}")
    say(f"  1 − AUC on these rows  {result.empirical:.7f}")
    say(f"  KL(posterior ‖ prior)  {result.divergence:.7f}")
    say(f"  risk bound             {result.risk_bound:.7f}")
    say("The ranker adds up the features with these weights:")
    for name, weight in zip(features, result.weights, strict=True):
        say(f"  {weight:< 24.16g}{name}")
    say_wrapped(
        "The posterior is concentrated on these weights, so the bound is about this very ranker, "
        "and not about a randomised (Gibbs) one."
    )
    _conclude(result, None, result.auc)
    say_wrapped("This assumes i.i.d. rows, and features that were fixed before the rows were seen.")
    for warning in result.warnings:
        say_wrapped(warning, "Warning: ")


def _conclude(result: Bound, risk: str | None, auc: float = 0.0) -> None:
    """About the named risk, or else about the AUC."""
    from numeric.evaluation.rounding import level, rounded_up

    chance = f"With probability at least {level(result.delta)}"
    if result.vacuous:
        most = f"{getattr(result, 'range', (0, 1))[1]:.12g}"
        say_wrapped(
            f"This bound tells you nothing: it is {most} or more, and no risk exceeds {most}."
        )
    elif risk:
        say_wrapped(f"{chance}, {risk} is at most {rounded_up(result.risk_bound):f}.")
    else:
        say_wrapped(
            f"{chance}, the true AUC is at least {1 - rounded_up(result.risk_bound):f}. "
            f"On this sample it is {auc:.4f}."
        )
        if result.risk_bound >= 0.5:
            say_wrapped(_COIN)
