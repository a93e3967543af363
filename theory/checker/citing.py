"""`% by: \\eqref{label}`: another display as a premise, which costs no condition once it is proved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from theory.checker.jobs import Job
from theory.checker.planning import Plan
from theory.checker.verdict import Verdict
from theory.documents.expansion import Notice


def cite(plan: Plan) -> dict[int, dict[str, int]]:
    """Gives each job its premises. Returns, by step, the step that each premise is."""
    cited: dict[int, dict[str, int]] = {}
    for at, step in enumerate(plan.steps):
        for label in step.references if isinstance(step.task, Job) else ():
            assert isinstance(step.task, Job)
            others = [k for k in plan.labelled.get(label, ()) if k != at]
            found = {job.text: k for k in others if isinstance(job := plan.steps[k].task, Job)}
            if not others:
                plan.notices.append(Notice(step.place, f"no other display has the label {label}"))
            doubt = "" if others and len(found) == len(others) else f"its premise {label} could not be used"
            step.task = step.task._replace(premises=[*step.task.premises, *found], doubt=step.task.doubt or doubt)
            cited.setdefault(at, {}).update(found)
    return cited


def discharged(
    plan: Plan,
    cited: dict[int, dict[str, int]],
    verdicts: list[Verdict],
    decide: Callable[[Sequence[Job]], list[Verdict]],
) -> list[Verdict]:
    """A proved premise holds under its own assumptions, so the step that cites it owes those instead."""
    debts = {at: [debt for k in premises.values() for debt in _debts(plan, at, k)] for at, premises in cited.items()}
    jobs = [
        (at, debt) for at, own in debts.items() for debt in dict.fromkeys(own) if verdicts[at].verdict == "conditional"
    ]
    outcomes = decide([Job(debt, _context(plan.steps[at].task)) for at, debt in jobs])
    paid = {job for job, outcome in zip(jobs, outcomes, strict=True) if outcome.verdict == "proved"}
    for at in _premises_first(cited):
        if at in cited and verdicts[at].verdict == "conditional":
            verdicts[at] = _settled(plan, at, cited[at], verdicts, {debt for owner, debt in paid if owner == at})
    return verdicts


def _premises_first(cited: dict[int, dict[str, int]]) -> list[int]:
    try:
        return list(TopologicalSorter({at: premises.values() for at, premises in cited.items()}).static_order())
    except CycleError:  # Steps that cite each other stay conditional in any order.
        return sorted(cited)


def _context(task: object) -> list[str]:
    assert isinstance(task, Job)
    parts = (part.strip() for text in (*task.assume, *task.remarks, *task.definitions) for part in _parted(text))
    return [part for part in parts if part not in ("", "nothing")]


def _parted(text: str) -> Iterator[str]:
    depth, start = 0, 0
    for at, character in enumerate(text + ";"):
        depth += (character in "([{") - (character in ")]}")
        if character == ";" and not depth and text[at - 1 : at] != "\\":
            yield text[start:at]
            start = at + 1


def _debts(plan: Plan, at: int, premise: int) -> list[str]:
    own = {text.replace(" ", "") for text in _context(plan.steps[at].task)}
    return [text for text in _context(plan.steps[premise].task) if text.replace(" ", "") not in own]


def _settled(plan: Plan, at: int, premises: dict[str, int], verdicts: Sequence[Verdict], paid: set[str]) -> Verdict:
    verdict, conditions, uses = verdicts[at], list[str](), list[str]()
    for condition in verdict.conditions:
        premise = premises.get(condition)
        if premise is None:
            conditions.append(condition)
            continue
        other, where = verdicts[premise], f"the step on line {plan.steps[premise].place.line}"
        if other.verdict in ("refuted", "vacuous"):
            return replace(
                verdict, verdict="open", conditions=[], uses=[], reason=f"it rests on {where}, which is {other.verdict}"
            )
        task = plan.steps[premise].task
        is_outright = other.verdict == "definition" and ":=" in condition
        uses.append(where)
        if isinstance(task, Job) and (other.verdict == "proved" or is_outright):
            conditions += [debt for debt in _debts(plan, at, premise) if debt not in paid]
        else:
            conditions.append(condition)
    conditions = list(dict.fromkeys(conditions))
    return replace(
        verdict, verdict="conditional" if conditions else "proved", conditions=conditions, uses=[*verdict.uses, *uses]
    )
