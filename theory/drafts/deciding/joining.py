"""Makes one kernel theorem of a step and the earlier claims that it rests on.

A theorem cannot leave the process that made it, so each earlier claim is proved again here, in the
step's own reading, and then cut out of the step's hypotheses.
"""

from collections.abc import Sequence
from dataclasses import replace

from flint import ctx

from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt, Proof, stated
from theory.drafts.proving.prover import Prover
from theory.drafts.proving.step import BITS, Step
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.tasks import Origin, Outcome, Result, Role
from theory.drafts.theorems import applied
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.search.scope import Budget
from theory.logic.terms.core import Term

_WORK = 600
_WORK_IF_UNPROVED = 20
_WORK_ON_SAMPLES = 5000


def joined(situation: Situation) -> Outcome:
    """Each doubtful premise comes after those that it rests on."""
    numbers = sorted(situation.readable(situation.numbers()))
    step = situation.step(numbers)
    found = applied(step, situation.task.by) if situation.task.by else None
    if found is None or found.result is not Result.PROOF:
        found = attempt(step, Effort(False, 1500))
    if found.result is not Result.PROOF or len(found.proofs) > 1:
        return step.blank
    proof = found.proofs[0]
    doubtful = [at for at in situation.numbers(origins=[Origin.DOUBTFUL]) if at in numbers]
    with ctx.workprec(BITS):
        for at in reversed(doubtful):
            earlier = [other for other in numbers if other < at or other not in doubtful]
            proof = _without(proof, situation, at, earlier, found.outcome.conditions)
    whole = Attempt.of(found.outcome, [proof])
    return situation.with_fewest(whole, numbers)


def _without(
    proof: Proof, situation: Situation, at: int, earlier: Sequence[int], conditions: Sequence[str]
) -> Proof:
    """The proof, with what it owes to one premise proved from the earlier ones where it can be."""
    try:
        before = situation.step(earlier, conditions)
        after = situation.step([*earlier, at], conditions)
    except Unread:
        return proof
    problem = Problem(proof.view(before.readings[0][0]))
    owed = (stated(Problem(proof.view(after.readings[0][0]))) - stated(problem)) & proof.hypotheses
    # Only what has been proved once is worth a long search.
    is_proved = situation.task.premises[at].role is Role.EARLIER
    hunt = Hunt(problem)
    hunt.gather(8, 20 if owed and is_proved else 0, work=_WORK_ON_SAMPLES)
    for hypothesis in sorted(owed, key=repr):
        lemma = _by_theorem(situation, at, before, hypothesis)
        lemma = lemma or _by_search(hunt, hypothesis, _WORK if is_proved else _WORK_IF_UNPROVED)
        if lemma is not None:
            theorems = [
                logic.cut(lemma, t) if hypothesis in t.hypotheses else t for t in proof.theorems
            ]
            proof = proof._replace(theorems=theorems)
    return proof


def _by_theorem(situation: Situation, at: int, before: Step, hypothesis: Term) -> Theorem | None:
    premise = situation.task.premises[at]
    try:
        found = applied(Step(premise.formula, before.assume, before.usage), premise.by)
    except Unread:
        return None
    if found is None or found.result is not Result.PROOF or found.outcome.conditions:
        return None
    theorem = found.proofs[0].theorems[0]
    return theorem if theorem.claim == hypothesis else None


def _by_search(hunt: Hunt, hypothesis: Term, work: int) -> Theorem | None:
    prover = Prover(Problem(replace(hunt.problem.reading, claim=hypothesis)), hunt)
    return prover.prove(hypothesis, Budget(work)) if prover.finiteness[1] is None else None
