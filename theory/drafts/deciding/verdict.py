"""What `check` says of one step."""

from dataclasses import asdict, dataclass, field
from typing import Any

VERDICTS = ("proved", "conditional", "refuted", "vacuous", "open", "definition", "unread")
FINDINGS = ("refuted", "vacuous")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    verdict: str
    """One of `VERDICTS`."""
    claim: str = ""
    """The step as it was read, in LaTeX."""
    reason: str = ""
    uses: list[str] = field(default_factory=list)
    """The lemmas in its proof."""
    conditions: list[str] = field(default_factory=list)
    """Assumptions, in LaTeX, that make a conditional step proved."""
    counterexample: dict[str, Any] | None = None
    """`values` by symbol, and the `left` and `right` side there."""
    opaque: list[str] = field(default_factory=list)
    """Notation whose meaning is not modelled. A step that holds any is never refuted."""
    file: str | None = None
    line: int | None = None
    """Of the relation sign."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_latex_(self) -> str | None:
        return (
            rf"$${self.claim} \qquad \text{{{self.verdict}}}$$"
            if self.verdict != "unread"
            else None
        )
