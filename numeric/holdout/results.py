"""What a held-out sample certifies."""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal

from numeric.evaluation.rounding import level, rounded_up
from numeric.evaluation.sentences import counted, of, powers_of_ten, typed, with_probability
from numeric.holdout.evidence import Difference, MeanLoss
from theory.errors import InputError

_UNEVEN = (
    "tail-mean needs a cover whose classes all have one size, and none is known for these rows. "
    "On clusters of unequal sizes it fails more often than δ: use kl"
)
_INEQUALITIES = {
    "tail-mean": "a comparison with the tail of the binomial law",
    "kl": "the relative-entropy form of Hoeffding's inequality",
    "hoeffding": "Hoeffding's inequality",
}


@dataclass(frozen=True, kw_only=True)
class HoldoutBound:
    """An upper bound on risk that holds with probability at least ``1 - delta``, never clipped."""

    method: str
    """`tail-mean`, `kl` or `hoeffding`."""
    theorem: str
    """The id of the result that was evaluated."""
    delta: float
    examples: int
    """N: the rows of losses, or the pairs of a positive and a negative."""
    chi: Fraction
    """The weight of the cover. For the pairs of grouped rows, the most that share a group."""
    empirical: float
    """The mean loss. For ranking it is 1 − AUC, so a tie costs one half."""
    risk_bound: float
    column: str | None = field(default=None, compare=False)
    """The name of the column of scores or losses, if it was given by name."""
    evidence: MeanLoss | Difference = field(repr=False, compare=False)
    """For plots, and for the other methods' bounds. It is no part of the interface."""

    @property
    def effective_size(self) -> float:
        """N/χ: the bound is at most that of so many independent examples."""
        return float(self.examples / self.chi)

    @property
    def vacuous(self) -> bool:
        """Whether the range of the loss gives the bound anyway."""
        return self.risk_bound >= self.evidence.high

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound bound --json` prints."""
        shown = {key.name: getattr(self, key.name) for key in fields(self) if key.repr}
        return shown | {
            "chi": str(self.chi),
            "effective_size": self.effective_size,
            "vacuous": self.vacuous,
        }

    def _with_confidence(self, claim: str) -> str:
        return (
            rf"$${claim} \quad "
            rf"\text{{with probability at least {level(self.delta)} ({self.method})}}$$"
        )

    def _reason(self, examples: str) -> str:
        """Which inequality, and how it allows for the dependence."""
        design = self.evidence.design
        if self.method == "hoeffding" and design.squares is not None:
            how = "applied to the totals of independent clusters"
        elif design.read_k:
            how = (
                f"with Finner's inequality for {counted(self.examples)} pairs of which at most "
                f"{counted(int(self.chi))} share a group"
            )
        elif self.chi == 1:
            how = f"for {counted(self.examples)} independent {examples}"
        else:
            weight = counted(int(self.chi)) if self.chi.denominator == 1 else f"${self.chi}$"
            how = (
                f"for {counted(self.examples)} dependent {examples} with a fractional cover of "
                f"weight {weight}"
            )
        return f"by {_INEQUALITIES[self.method]}, {how}"


def certified(evidence: MeanLoss | Difference, method: str | None, delta: float) -> dict[str, Any]:
    """The fields that all held-out bounds have."""
    design = evidence.design
    method = method or evidence.default(delta)
    if method not in design.methods:
        raise InputError(_UNEVEN)
    return {
        "method": method,
        "theorem": design.theorem(method),
        "delta": delta,
        "examples": design.examples,
        "chi": design.chi,
        "empirical": evidence.mean,
        "risk_bound": evidence.limit(method, delta),
        "evidence": evidence,
    }


def side_by_side(result: HoldoutBound) -> dict[str, float]:
    """The bound of each method that is known to apply, where looking at all costs nothing."""
    methods = [result.method] if isinstance(result, Comparison) else result.evidence.design.methods
    return {method: result.evidence.limit(method, result.delta) for method in methods}


@dataclass(frozen=True, kw_only=True)
class LossBound(HoldoutBound):
    """The risk is the expected loss, averaged over the rows."""

    optimal: bool
    """Whether no cover is lighter. The bound holds either way."""
    range: tuple[float, float]
    """In which every loss lies."""

    def as_dict(self) -> dict[str, object]:
        return super().as_dict() | {"range": list(self.range)}

    def latex(self) -> str:
        """A sentence for a paper."""
        low, high = (powers_of_ten(f"{end:.12g}") for end in self.range)
        return (
            f"The mean{of(self.column) or ' loss'} on the held-out data is ${self.empirical:.4f}$. "
            f"{with_probability(self.delta)}, the expected loss is at most "
            f"${rounded_up(self.risk_bound):f}$, {self._reason('losses')}; "
            f"each loss lies in $[{low}, {high}]$."
        )

    def _repr_latex_(self) -> str:
        return self._with_confidence(
            rf"\mathbb{{E}}[\text{{loss}}] \le {rounded_up(self.risk_bound):f}"
        )


@dataclass(frozen=True, kw_only=True)
class AucBound(HoldoutBound):
    """The risk is 1 − AUC in the population."""

    n_positive: int
    n_negative: int
    groups: int | None
    """How many independent groups the rows are in. None if the rows themselves are independent."""
    auc: float
    """On this sample, less any pairs within a group."""
    delong_interval: tuple[float, float] | None
    """Two-sided, at the nominal level 1 − δ. It is approximate, and no guarantee.

    None for groups, or if a class has one example.
    """
    auc_lower_bound: float = field(init=False)
    """On the population's AUC. A field, so that printing shows it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "auc_lower_bound", 1 - self.risk_bound)

    @property
    def beats_chance(self) -> bool:
        """Whether the AUC is certified to exceed ½."""
        return self.auc_lower_bound > 0.5

    def as_dict(self) -> dict[str, object]:
        return super().as_dict() | {"beats_chance": self.beats_chance}

    def latex(self) -> str:
        """A sentence for a paper."""
        groups = "" if self.groups is None else f" in {counted(self.groups)} independent groups"
        return (
            f"On {counted(self.n_positive)} positive and {counted(self.n_negative)} negative "
            f"held-out examples{groups}, the AUC{of(self.column)} is ${self.auc:.4f}$. "
            f"{with_probability(self.delta)}, the true AUC is at least "
            f"${1 - rounded_up(self.risk_bound):f}$, {self._reason('pairs')}."
        )

    def _repr_latex_(self) -> str:
        return self._with_confidence(rf"\mathrm{{AUC}} \ge {1 - rounded_up(self.risk_bound):f}")


@dataclass(frozen=True, kw_only=True)
class Comparison(HoldoutBound):
    """The risk is the model's less the other's, so one below 0 is in the model's favour."""

    against: str | None = field(default=None, compare=False)
    """The name of the other model's column, if it was given by name."""
    measure: Literal["loss", "auc"]
    value: float
    """The model's mean loss, or its AUC, on this sample."""
    value_against: float
    advantage_lower_bound: float = field(init=False)
    """On how much lower the model's expected loss is, or how much higher its true AUC."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "advantage_lower_bound", -self.risk_bound)

    @property
    def beats_other(self) -> bool:
        """Whether the model is certified to be the better one."""
        return self.risk_bound < 0

    @property
    def claim(self) -> tuple[str, str, str]:
        """What is compared, and how, and by how much, rounded towards the safe side."""
        is_loss = self.measure == "loss"
        side = "below" if is_loss == self.beats_other else "above"
        amount = f"{abs(rounded_up(self.risk_bound)):f}"
        extent = "at least" if self.beats_other else "at most"
        return ("expected loss" if is_loss else "true AUC"), f"{extent} {{}} {side}", amount

    def as_dict(self) -> dict[str, object]:
        return super().as_dict() | {"beats_other": self.beats_other}

    def latex(self) -> str:
        """A sentence for a paper."""
        one = "the model" if self.column is None else typed(self.column)
        other = "the baseline" if self.against is None else typed(self.against)
        measured, examples = (
            ("mean loss", "differences") if self.measure == "loss" else ("AUC", "pairs")
        )
        quantity, relation, amount = self.claim
        return (
            f"On the same held-out data, the {measured} is ${self.value:.4f}$ for {one} and "
            f"${self.value_against:.4f}$ for {other}. {with_probability(self.delta)}, the "
            f"{quantity} of {one} is {relation.format(f'${amount}$')} that of {other}, "
            f"{self._reason(examples)}."
        )

    def _repr_latex_(self) -> str:
        return self._with_confidence(rf"\text{{advantage}} \ge {-rounded_up(self.risk_bound):f}")
