"""What `check` says of one step."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from theory.printing.plain import plain

VERDICTS = ("proved", "conditional", "refuted", "vacuous", "open", "definition", "unread")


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
    inline: bool = False
    facts: list[dict[str, Any]] = field(default_factory=list)
    """What it took from the text and the comments: each a `claim`, with its `file` and `line`."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_latex_(self) -> str | None:
        return (
            rf"$${self.claim} \qquad \text{{{self.verdict}}}$$"
            if self.verdict != "unread"
            else None
        )


def example_lines(example: Mapping[str, Any] | None) -> Iterator[str]:
    if example is None:
        return
    if values := [f"{plain(name)} {_equals(value)}" for name, value in example["values"].items()]:
        yield "at " + ", ".join(values)
    yield f"left side {_equals(example['left'])}, right side {_equals(example['right'])}"


def _equals(value: str) -> str:
    if value.startswith("{"):  # The members of a class are named in LaTeX.
        return f"= {{{plain(value[1:-1])}}}"
    return f"≈ {value[1:]}" if value.startswith("≈") else f"= {value}"
