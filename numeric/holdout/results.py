"""What a held-out sample certifies."""

from dataclasses import asdict, dataclass, field
from fractions import Fraction

from numeric.evaluation.rounding import level, rounded_up


@dataclass(frozen=True, kw_only=True)
class HoldoutBound:
    """An upper bound on risk that holds with probability at least ``1 - delta``.

    It is never clipped.
    """

    method: str
    """`tail-mean`, `kl` or `hoeffding`."""
    theorem: str
    """The id of the result that was evaluated."""
    delta: float
    examples: int
    """N: the rows of losses, or the pairs of a positive and a negative."""
    chi: Fraction
    """The weight of the cover."""
    empirical: float
    """The mean loss. For ranking it is 1 − AUC, so a tie costs one half."""
    risk_bound: float
    column: str | None = field(default=None, compare=False)
    """The name of the column of scores or losses, if it was given by name."""

    @property
    def effective_size(self) -> float:
        """N/χ: the bound is that of so many independent examples."""
        return float(self.examples / self.chi)

    @property
    def vacuous(self) -> bool:
        """Whether a loss in [0, 1] would satisfy the bound anyway."""
        return self.risk_bound >= 1

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound bound --json` prints."""
        return asdict(self) | {
            "chi": str(self.chi),
            "effective_size": self.effective_size,
            "vacuous": self.vacuous,
        }

    def _with_confidence(self, claim: str) -> str:
        return (
            rf"$${claim} \quad "
            rf"\text{{with probability at least {level(self.delta)} ({self.method})}}$$"
        )


@dataclass(frozen=True, kw_only=True)
class LossBound(HoldoutBound):
    """The risk is the expected loss, averaged over the rows."""

    optimal: bool
    """Whether no cover is lighter. The bound holds either way."""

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
    """On the population's AUC."""

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "auc_lower_bound", 1 - self.risk_bound
        )  # A field, so that printing shows it.

    @property
    def beats_chance(self) -> bool:
        """Whether the AUC is certified to exceed ½."""
        return self.auc_lower_bound > 0.5

    def as_dict(self) -> dict[str, object]:
        return super().as_dict() | {"beats_chance": self.beats_chance}

    def _repr_latex_(self) -> str:
        return self._with_confidence(rf"\mathrm{{AUC}} \ge {1 - rounded_up(self.risk_bound):f}")
