"""`% by: \\eqref{label}`: another display as a premise, which costs no condition once it is proved."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from theory.drafts.deciding.glossary import bound_in, parsed
from theory.drafts.deciding.jobs import Job
from theory.drafts.deciding.planning import Plan
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.tree import Item, Listing, Relation, alone, written
from theory.drafts.latex.spans import Notice
from theory.drafts.reading.averages import AVERAGES

_DECLARES_RANDOM = re.compile(r"random|independent|i\.?i\.?d")


def cite(plan: Plan) -> dict[int, dict[str, int]]:
    """Gives each job its premises. Returns, by step, the step that each premise is."""
    cited: dict[int, dict[str, int]] = {}
    for at, step in enumerate(plan.steps):
        for label in step.references if isinstance(step.task, Job) else ():
            assert isinstance(step.task, Job)
            others = [k for k in plan.labelled.get(label, ()) if k != at]
            found = {job.text: k for k in others if isinstance(job := plan.steps[k].task, Job)}
            if not others:
                plan.notices.append(Notice(step.span, f"no other display has the label {label}"))
            doubt = (
                ""
                if others and len(found) == len(others)
                else f"its premise {label} could not be used"
            )
            step.task = step.task._replace(
                premises=[*step.task.premises, *found], cites=True, doubt=step.task.doubt or doubt
            )
            cited.setdefault(at, {}).update(found)
    return cited


def discharged(
    plan: Plan,
    cited: dict[int, dict[str, int]],
    verdicts: list[Verdict],
    decide: Callable[[Sequence[Job]], list[Verdict]],
) -> list[Verdict]:
    """A proved premise holds under its own assumptions, so the step that cites it owes those instead."""
    debts = {
        at: [debt for k in premises.values() for debt in _debts(plan, at, k)]
        for at, premises in cited.items()
    }
    jobs = [
        (at, debt)
        for at, own in debts.items()
        for debt in dict.fromkeys(own)
        if verdicts[at].verdict == "conditional"
    ]
    outcomes = decide([Job(debt, _context(plan.steps[at].task)) for at, debt in jobs])
    paid = {job for job, outcome in zip(jobs, outcomes, strict=True) if outcome.verdict == "proved"}
    for at in _premises_first(cited):
        if at in cited and verdicts[at].verdict == "conditional":
            verdicts[at] = _settled(
                plan, at, cited[at], verdicts, {debt for owner, debt in paid if owner == at}
            )
    return verdicts


def _premises_first(cited: dict[int, dict[str, int]]) -> list[int]:
    try:
        return list(
            TopologicalSorter(
                {at: premises.values() for at, premises in cited.items()}
            ).static_order()
        )
    except CycleError:  # Steps that cite each other stay conditional in any order.
        return sorted(cited)


def _context(task: object) -> list[str]:
    assert isinstance(task, Job)
    parts = (
        part.strip()
        for text in (*task.assume, *task.remarks, *task.definitions)
        for part in _parted(text)
    )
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


def _carries_over(premise: Job, step: object) -> bool:
    """Whether the premise says no more where it is cited than where it was proved."""
    assert isinstance(step, Job)
    cited, citing, own = parsed(premise.text), parsed(step.text), _context(premise)
    indices = {
        name
        for item in cited.items()
        if item.kind == "NAME" and item.below
        for name in item.below.names
    }
    # Cited, xᵢ ≤ 1 speaks of every i in use, though it may have been proved only for i ≥ 2.
    limited = {
        item.name
        for text in own
        if "for all" not in text
        for side in _top_runs(parsed(text))
        for item in side
    }
    if not (indices - bound_in(cited)) & limited <= citing.names - bound_in(citing):
        return False
    kinds = [
        {written(alone(replace(item, text=""))) for item in one.items() if item.text in AVERAGES}
        for one in (cited, citing)
    ]
    declared = [
        {
            text
            for text in texts
            if _DECLARES_RANDOM.search(text) and parsed(text).names & cited.names
        }
        for texts in (own, _context(step))
    ]
    is_narrow = any(map(_DECLARES_RANDOM.search, own)) or any(
        kinds[0]
    )  # Then what it did not name was constant.
    return not kinds[0] or not is_narrow or (declared[1] <= declared[0] and kinds[1] <= kinds[0])


def _is_outdated(premise: Job, step: object) -> bool:
    assert isinstance(step, Job)
    now = {text.partition("=")[0]: text for text in step.definitions}
    return any(now.get(text.partition("=")[0], text) != text for text in premise.definitions)


def _top_runs(listing: Listing) -> Iterator[Sequence[Item]]:
    relations = [entry for entry in listing.entries if isinstance(entry, Relation)]
    for items in (
        summand.items for relation in relations for side in relation.sides for summand in side
    ):
        yield items
        yield from (run for item in items for part in item.parts for run in _top_runs(part))


def _settled(
    plan: Plan, at: int, premises: dict[str, int], verdicts: Sequence[Verdict], paid: set[str]
) -> Verdict:
    verdict, conditions, uses = verdicts[at], list[str](), list[str]()
    for condition in verdict.conditions:
        premise = premises.get(condition)
        if premise is None:
            conditions.append(condition)
            continue
        other, where = verdicts[premise], f"the step on line {plan.steps[premise].span.line}"
        if other.verdict in ("refuted", "vacuous"):
            return replace(
                verdict,
                verdict="open",
                conditions=[],
                uses=[],
                reason=f"it rests on {where}, which is {other.verdict}",
            )
        task = plan.steps[premise].task
        if isinstance(task, Job) and _is_outdated(task, plan.steps[at].task):
            reason = f"it rests on {where}, since which a symbol has been defined anew"
            return replace(verdict, verdict="open", conditions=[], uses=[], reason=reason)
        is_outright = other.verdict == "definition" and ":=" in condition
        uses.append(where)
        if (
            isinstance(task, Job)
            and (other.verdict == "proved" or is_outright)
            and _carries_over(task, plan.steps[at].task)
            # A part that is opaque only here, as a product of matrices is, was proved of something else.
            and not any(
                part in written(parsed(task.text)) for part in {*verdict.opaque} - {*other.opaque}
            )
        ):
            conditions += [debt for debt in _debts(plan, at, premise) if debt not in paid]
        else:
            conditions.append(condition)
    conditions = list(dict.fromkeys(conditions))
    return replace(
        verdict,
        verdict="conditional" if conditions else "proved",
        conditions=conditions,
        uses=[*verdict.uses, *uses],
    )
