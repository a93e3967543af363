"""What training rows certify."""

from dataclasses import dataclass, field

from numeric.evaluation.rounding import level, rounded_up
from numeric.evaluation.sentences import counted, with_probability
from numeric.training.certificates import Certificate, Terms

PRINTED = {"ranking": "thm7b", "classification": "thm7a"}
UNIFORM = {"ranking": "thm7b-uniform", "classification": "thm7a-uniform"}
_KEYS = (
    "delta",
    "n_positive",
    "n_negative",
    "auc",
    "empirical",
    "complexity",
    "confidence",
    "risk_bound",
)


@dataclass(frozen=True, kw_only=True)
class MarginBound:
    """An upper bound on risk that holds with probability at least ``1 - delta``.

    It is never clipped.
    """

    method: str
    """On training rows, a method goes by the id of its theorem."""
    delta: float
    n_positive: int
    n_negative: int
    auc: float
    """Of the scores on this sample. A tie counts one half here, but is a full error in the risk."""
    empirical: float
    """The mean ramp loss."""
    complexity: float
    confidence: float
    risk_bound: float
    """On the chance of misranking a fresh pair, or of misclassifying a fresh example."""
    radius: float
    """The one given, or else the one chosen, to which the scorer was rescaled."""
    weights: tuple[float, ...] | None
    """Of the linear scorer whose loss is `empirical`, less any intercept.

    None with any other kernel.
    """
    scales: tuple[float, ...] | None = None
    """If the features were rescaled, what each was multiplied by.

    The radius is then the norm of weights / scales.
    """
    warnings: tuple[str, ...]
    """What the bound rests on that could not be checked, or that there is reason to doubt."""
    _certificate: Certificate = field(repr=False, compare=False)

    @property
    def theorem(self) -> str:
        """The id of the result that was evaluated, under the name that every bound gives it."""
        return self.method

    @property
    def task(self) -> str:
        return task_of(self.method)

    @property
    def vacuous(self) -> bool:
        """Whether a loss in [0, 1] would satisfy the bound anyway."""
        return self.risk_bound >= 1

    @property
    def auc_lower_bound(self) -> float | None:
        """On the population's AUC. None for classification."""
        return 1 - self.risk_bound if self.task == "ranking" else None

    @property
    def beats_chance(self) -> bool | None:
        """Whether the AUC is certified to exceed ½. None for classification."""
        return None if self.auc_lower_bound is None else self.auc_lower_bound > 0.5

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound bound --json` prints."""
        chosen = ("radius", "weights", "scales") if self.method in UNIFORM.values() else ()
        keys = (
            "method",
            "theorem",
            *_KEYS,
            "vacuous",
            "auc_lower_bound",
            "beats_chance",
            *chosen,
            "warnings",
        )
        return {
            key: value for key in keys if (value := getattr(self, key)) is not None and value != ()
        }

    def latex(self) -> str:
        """A sentence for a paper."""
        bound = rounded_up(self.risk_bound)
        claim = f"true AUC is at least ${1 - bound:f}$"
        if self.task != "ranking":
            claim = f"error rate is at most ${bound:f}$"
        radius = ", made uniform in the radius" if self.method in UNIFORM.values() else ""
        scales = "" if self.scales is None else " and in the choice and scales of the features"
        return (
            f"The scorer has a mean ramp loss of ${self.empirical:.4f}$ on its "
            f"{counted(self.n_positive)} positive and {counted(self.n_negative)} negative training "
            f"examples. {with_probability(self.delta)}, its {claim}, by the margin bound of "
            f"Usunier, Amini and Gallinari (2005, Theorem~7){radius}{scales}."
        )

    def _repr_latex_(self) -> str:
        event = r"h(x_+) \le h(x_-)" if self.task == "ranking" else r"y\,h(x) \le 0"
        terms = " + ".join(
            rf"\underbrace{{{getattr(self, name):.4f}}}_{{\text{{{name}}}}}"
            for name in Terms._fields
        )
        chance = rf"\text{{with probability at least }} {level(self.delta)}"
        total = rf"\approx {rounded_up(self.risk_bound):f} \quad {chance}"
        doubt = r" \quad \text{(see warnings)}" if self.warnings else ""
        return rf"$$\mathbb{{P}}\bigl({event}\bigr) \le {terms} {total}{doubt}$$"


def task_of(method: str) -> str:
    return "ranking" if method in (PRINTED["ranking"], UNIFORM["ranking"]) else "classification"


def terms_at(result: MarginBound, factor: float) -> Terms:
    """The three terms for a sample `factor` times as large, with the same means and radius."""
    return result._certificate.enlarged(factor).terms  # noqa: SLF001
