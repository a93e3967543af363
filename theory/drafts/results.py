"""What a check is asked for, and all that it finds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from theory.drafts.document.blocks import Document
from theory.drafts.findings import ERROR, Finding
from theory.drafts.latex.spans import Notice, Span
from theory.drafts.verdict import VERDICTS, Verdict
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.drafts.context.claims import Claim
    from theory.drafts.tasks import Outcome, Task


@dataclass(frozen=True, kw_only=True)
class Options:
    timeout: float  # For each step.
    is_quick: bool = False
    has_notation: bool = True
    seeks_slips: bool = True  # Whether to look for the edit that mends a step.
    ignored: Collection[str] = ()
    has_cache: bool = False
    outcomes: dict[Task, Outcome] = field(default_factory=dict)  # Known already; a run adds to it.
    checkpoint: Callable[[], object] = lambda: None  # Called often. It may raise, to end the run.
    on_finding: Callable[[Finding], object] = lambda finding: None
    on_progress: Callable[[int, int], object] = lambda done, total: None

    def __post_init__(self) -> None:
        if not 0 < self.timeout < 10**6 or math.isnan(self.timeout):
            raise InputError(
                "the timeout must be a positive number of seconds below a million, "
                f"not {self.timeout}"
            )


@dataclass(kw_only=True)
class Checked:
    documents: Sequence[Document] = field(repr=False)
    steps: list[Verdict] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list, repr=False)  # One for each step.
    findings: list[Finding] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    is_quick: bool = False
    left_out: list[Verdict] = field(default_factory=list, repr=False)  # By `--since`.

    def add(self, other: Checked) -> None:
        self.documents = [*self.documents, *other.documents]
        self.steps += other.steps
        self.claims += other.claims
        self.findings += other.findings
        self.notices += other.notices
        self.left_out += other.left_out
        self.sort()

    @property
    def places(self) -> list[Span]:
        """Of each step's relation sign."""
        return [claim.span for claim in self.claims]

    def sort(self) -> None:
        """Put the findings in the order of the text."""
        files = [str(file) for document in self.documents for file in document.files]
        order = {file: at for at, file in reversed(list(enumerate(files)))}
        self.findings.sort(
            key=lambda finding: (order.get(finding.file or "", 0), finding.span.start)
        )
        # Two drafts of one project may include the same file.
        self.findings = list({(f.rule, f.file, f.span.start): f for f in self.findings}.values())
        self.notices = list(dict.fromkeys(self.notices))

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(step.verdict for step in self.steps)
        return {name: counts[name] for name in VERDICTS}

    @property
    def inline_relations(self) -> int:
        """How many were not checked."""
        inline = (math for document in self.documents for math in document.maths if math.is_inline)
        signs = sum(len(chain.signs) for math in inline for chain in math.claims)
        return signs - sum(step.inline for step in (*self.steps, *self.left_out))

    @property
    def has_error(self) -> bool:
        return any(finding.severity == ERROR for finding in self.findings)

    @property
    def unproved(self) -> list[Verdict]:
        """The displayed steps that `--strict` does not let pass."""
        return [s for s in self.steps if not s.inline and s.verdict not in ("proved", "definition")]

    @property
    def warnings(self) -> list[dict[str, object]]:
        return [
            {"file": span.file, "line": span.line, "message": message}
            for span, message in self.notices
        ]

    def as_dict(self) -> dict[str, object]:
        return {
            "findings": [finding.as_dict() for finding in self.findings],
            "steps": [step.as_dict() for step in self.steps],
            "summary": self.summary,
            "inline_relations": self.inline_relations,
            "warnings": self.warnings,
        }
