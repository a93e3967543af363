"""The verdict on a job: with as little of its context as will do, and with no alarm that the rest might explain."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from theory.drafts.deciding.deciding import Haste, Step
from theory.drafts.deciding.glossary import parsed
from theory.drafts.deciding.jobs import Job
from theory.drafts.deciding.prose import in_prose, is_plain
from theory.drafts.deciding.verdict import FINDINGS, Verdict
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.steps import Usage
from theory.drafts.theorems import applied
from theory.logic.terms.core import EQ
from theory.printing.plain import plain


def decide(job: Job, on_read: Callable[[Verdict], object] = lambda _: None) -> Verdict:
    """Raises `Unread`."""
    step = Step(
        job.text,
        job.assume,
        Usage([Formula.of(side) for side in job.beside], job.numbers, job.functions),
        job.by,
    )
    on_read(step.blank)
    if job.is_definition:
        return replace(step.blank, verdict="definition", claim=_as_definition(step))
    if not (job.is_closed or job.is_prepared or is_plain(step.readings[0][0])):
        step.haste = Haste()
    step, remarks, lacks_remark = _with_readable(step, job.remarks)
    defined, definitions, lacks_definition = _with_readable(step, job.definitions)
    if defined is not step:
        defined.haste = step.haste and Haste()
    cited, premises, lacks_premise = _with_readable(defined, job.premises)
    # A symbol that its definition makes random is so even where the definition is not used.
    if (
        (known := step.readings[0][0].random)
        and step.readings[0][0].is_declared
        and (hidden := (cited.readings[0][0].random - known) & parsed(job.text).names)
    ):
        declaration = [rf"{', '.join(sorted(hidden))} \text{{ random}}"]
        step, defined = (
            step.assuming(declaration),
            defined.assuming(declaration) if premises else defined,
        )
    named = applied(defined, premises, job.is_closed)
    if named is not None and named.verdict != "open":
        return _noting(replace(named, claim=step.blank.claim), "under the display's own", remarks)

    @cache
    def judged(with_context: Step) -> Verdict:
        return with_context.closed if job.is_closed else in_prose(with_context, job.nearby)

    verdict = step.closed if definitions or premises else judged(step)
    if verdict.verdict not in ("proved", "vacuous") and (definitions or premises):
        verdict = _with_context([step, defined, cited], definitions, premises, judged)
        # A closed display has all its context, so what the prose may have defined does not excuse a second failure.
        if verdict.verdict == "open" and job.is_closed and not job.cites and cited.fails:
            verdict = defined.closed if defined.closed.verdict == "refuted" else verdict
    verdict = replace(verdict, claim=step.blank.claim)
    if named is not None and named.reason and verdict.verdict in ("open", "refuted"):
        verdict = replace(verdict, reason=named.reason)
    doubt = job.doubt or (
        "it leans on something that could not be read"
        if lacks_remark or lacks_definition or lacks_premise
        else ""
    )
    if remarks and verdict.verdict == "vacuous" and not job.is_closed:
        doubt = "the conditions beside it may not all be meant for it"
    if job.hazard and verdict.verdict in ("proved", "conditional"):
        return replace(step.blank, reason=job.hazard)
    if doubt and verdict.verdict in FINDINGS:
        return replace(
            verdict,
            verdict="open",
            counterexample=None,
            reason=f"it does not hold for all values, but {doubt}",
        )
    return _noting(verdict, "under the display's own", remarks)


def _as_definition(step: Step) -> str:
    reading = step.readings[0][0]
    sign = next((sign for sign in (":=", "=:") if f" {sign} " in step.text), "=")
    return (
        f" {sign} ".join(map(reading.printer, reading.as_written.operands))
        if reading.as_written.operator is EQ
        else reading.latex
    )


def _with_readable(step: Step, texts: Sequence[str]) -> tuple[Step, list[str], bool]:
    """The step under those of the texts that can be read; those; and whether any is left out."""
    taken = []
    for text in texts:
        try:
            step = step.assuming([text])
        except Unread:
            continue
        taken.append(text)
    return step, taken, len(taken) < len(texts)


def _with_context(
    steps: Sequence[Step],
    definitions: Sequence[str],
    premises: Sequence[str],
    judged: Callable[[Step], Verdict],
) -> Verdict:
    bare, defined, cited = steps
    names = [text.partition("=")[0].rstrip(": ") for text in definitions]
    if definitions and defined.closed.verdict == "proved":
        return _noting(defined.closed, "by the definition of", names)
    if judged(bare).verdict == "conditional":
        return judged(bare)
    if premises and cited.closed.verdict == "proved":
        return _noting(_relying(defined, premises, cited.closed), "by the definition of", names)
    verdict = judged(cited)
    if verdict.verdict == "conditional":
        verdict = (
            judged(defined)
            if judged(defined).verdict == "conditional"
            else replace(verdict, conditions=[*premises, *verdict.conditions])
        )
    if verdict.verdict == "vacuous":
        return replace(
            verdict,
            verdict="open",
            reason="the definitions and premises that bear on it cannot all hold",
        )
    if verdict.verdict == "unread" and bare.closed.verdict != "unread":
        return replace(bare.blank, reason=verdict.reason)
    return _noting(verdict, "by the definition of", names if verdict.verdict != "open" else [])


def _relying(step: Step, premises: Sequence[str], proved: Verdict) -> Verdict:
    """Conditional on just the premises that it needs."""
    needed = list(premises)
    for premise in premises if len(premises) > 1 else ():
        fewer = (
            step.assuming([other for other in needed if other != premise]) if needed[1:] else None
        )
        if fewer is not None and not fewer.fails and fewer.closed.verdict == "proved":
            needed.remove(premise)
            proved = fewer.closed
    return replace(proved, verdict="conditional", conditions=needed)


def _noting(verdict: Verdict, words: str, texts: Sequence[str]) -> Verdict:
    note = (
        f"{words} {', '.join(map(plain, texts))}" if texts and verdict.verdict != "unread" else ""
    )
    return replace(verdict, reason="; ".join(filter(None, [verdict.reason, note])))
