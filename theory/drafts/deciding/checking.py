"""From documents to verdicts: one for each relation sign, at its line."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from theory.drafts.deciding import citing
from theory.drafts.deciding.jobs import Job
from theory.drafts.deciding.planning import Planned, plan
from theory.drafts.deciding.pool import decide_all
from theory.drafts.deciding.verdict import FINDINGS, VERDICTS, Verdict
from theory.drafts.document.scanner import Document, read_claim
from theory.drafts.formulas.unread import Unread
from theory.drafts.latex.spans import Notice
from theory.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Checked:
    steps: list[Verdict]
    notices: list[Notice]
    inline_relations: int  # These are counted, and not checked.

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(step.verdict for step in self.steps)
        return {name: counts[name] for name in VERDICTS}

    @property
    def totals(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.summary.items())
        return f"{counts}; {self.inline_relations} inline relation{'s' * (self.inline_relations != 1)} not checked"

    @property
    def findings_first(self) -> list[Verdict]:
        return sorted(self.steps, key=lambda step: step.verdict not in FINDINGS)

    def as_dict(self) -> dict[str, object]:
        return {
            "steps": [step.as_dict() for step in self.steps],
            "summary": self.summary,
            "inline_relations": self.inline_relations,
            "warnings": [
                {"file": n.span.file, "line": n.span.line, "message": n.message}
                for n in self.notices
            ],
        }


def check_claim(claim: object, assume: object, timeout: float) -> Verdict:
    texts, implied = [], list[str]()
    for part in (
        claim,
        *(assume if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]),
    ):
        if not isinstance(part, str):
            from theory.drafts.deciding.sympy_input import as_latex

            part, more = as_latex(part)
            implied += more
        texts.append(part)
    document = read_claim(texts[0], [*texts[1:], *dict.fromkeys(implied)])
    if (count := len(plan(document).steps)) > 1:
        raise InputError(
            f"this chain has {count} steps; check them one at a time, or with `fracbound check`"
        )
    return check_all([document], timeout).steps[0]


def check_all(
    documents: Sequence[Document],
    timeout: float,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Checked:
    if not 0 < timeout < 10**6 or math.isnan(timeout):
        raise InputError(
            f"the timeout must be a positive number of seconds below a million, not {timeout}"
        )
    plans = [plan(document) for document in documents]
    citations = [citing.cite(one) for one in plans]
    jobs = [step.task for one in plans for step in one.steps if isinstance(step.task, Job)]
    done = iter(range(1, len(jobs) + 1))
    outcomes = iter(decide_all(jobs, timeout, lambda: progress(next(done), len(jobs))))

    def decide(more: Sequence[Job]) -> list[Verdict]:
        return [
            found if isinstance(found, Verdict) else Verdict(verdict="unread")
            for found in decide_all(more, timeout)
        ]

    steps: list[Verdict] = []
    for one, cited in zip(plans, citations, strict=True):
        verdicts = [
            _placed(step, next(outcomes) if isinstance(step.task, Job) else step.task)
            for step in one.steps
        ]
        steps += citing.discharged(one, cited, verdicts, decide)
    notices = [
        n
        for document, one in zip(documents, plans, strict=True)
        for n in (*document.notices, *one.notices)
    ]
    inline = sum(document.inline_relations for document in documents)
    return Checked(steps=steps, notices=list(dict.fromkeys(notices)), inline_relations=inline)


def _placed(step: Planned, outcome: Verdict | Unread) -> Verdict:
    verdict = _unread(step, outcome) if isinstance(outcome, Unread) else outcome
    return replace(
        verdict, claim=verdict.claim or step.text[:500], file=step.span.file, line=step.span.line
    )


def _unread(step: Planned, error: Unread) -> Verdict:
    if error.assumption is None or error.assumption >= len(step.assumptions):
        text, place = step.text, step.culprit or step.place_of(error.position)
        where = f"line {place.line}" if place.file else f"character {place.start + 1}"
    else:
        text, place = (
            step.assumptions[error.assumption].text,
            step.assumptions[error.assumption].span,
        )
        where = f"the assumption on line {place.line}" if place.file else place.source.title
    ahead = " ".join(text[error.position : error.position + 24].split())
    return Verdict(
        verdict="unread",
        reason=f"{error} ({where})" if step.culprit else f"{error} ({where}, at “{ahead}”)",
    )
