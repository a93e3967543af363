"""`% by: Theorem 6`: a step that follows from the bound of one of our results."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt, Proof, stated
from theory.drafts.proving.step import Step
from theory.drafts.reading.problem import Problem, obligations
from theory.drafts.reading.steps import Reading
from theory.drafts.tasks import Result
from theory.drafts.theorems.as_in import Results, as_in
from theory.drafts.theorems.settings import Setting, setting
from theory.drafts.theorems.views import Viewed, from_assumptions, with_proved
from theory.logic.proof import logic
from theory.logic.terms.core import Term
from theory.printing.plain import plain


def by_result(step: Step, ids: Sequence[str]) -> Attempt | None:
    """A proof from the settings that the step assumes, or else from that of one of these results.

    None means that no result is about the step's symbols.
    """
    reading = step.readings[0][0]
    choices: list[list[str]] = [[]] if _assumed(reading) else []
    choices += [[condition] for id in ids if (condition := _condition(reading, id))]
    found = None
    for pasted in choices:
        with suppress(Unread):
            found = _under(step, pasted)
            if found.result is Result.PROOF:
                break
    return found


def _condition(reading: Reading, id: str) -> str | None:
    """The assumption that ties the step to the result, if it has the result's symbols."""
    citation = setting(id).citation
    subjects = [subject for subject in citation.subjects(reading.claim) if subject is not None]
    defined = [symbol for symbol, _ in reading.assumed.definitions]
    used = reading.claim.free.union(*(term.free for term in (*reading.hypotheses, *defined)))
    if len(subjects) < len(citation.holes) or not used.issuperset(citation.letters):
        return None
    return as_in(map(reading.printer, subjects), id)


def _assumed(reading: Reading) -> dict[Term, Setting]:
    """Each assumption of a setting."""
    families = [family for family in reading.families if isinstance(family, Results)]
    ids = {predicate: id for family in families for predicate, id in family.assumed.items()}
    return {
        formula: setting(ids[formula.operator])
        for formula in reading.assumed.structural
        if formula.operator in ids
    }


def _with_bounds(reading: Reading) -> Reading:
    """The reading with each setting's bound in its place."""
    settings = _assumed(reading)
    bounds = [cited.bound(formula) for formula, cited in settings.items()]
    structural = [formula for formula in reading.assumed.structural if formula not in settings]
    return replace(
        reading,
        hypotheses=[*reading.hypotheses, *bounds],
        assumed=replace(reading.assumed, structural=structural),
    )


def _under(step: Step, pasted: Sequence[str]) -> Attempt:
    reading = step.assuming(pasted).readings[0][0]
    settings = _assumed(reading)
    needed = [c for formula, cited in settings.items() for c in cited.conditions(formula)]
    lacking = [c for c in dict.fromkeys(needed) if not from_assumptions(reading, c)]
    conditions = [*pasted, *map(reading.printer.sentence, lacking)]
    reading = step.assuming(conditions).readings[0][0]
    for formula, cited in _assumed(reading).items():
        unmet = [
            o for o in obligations(cited.bound(formula)) if not from_assumptions(reading, o.formula)
        ]
        conditions += [obligation.latex(reading.printer) for obligation in unmet]
    found = attempt(Viewed(step.assuming(conditions), _with_bounds), Effort(is_thorough=True))
    unknown = Attempt(step.blank)
    if found.result is not Result.PROOF:
        bounds = [reading.printer(cited.bound(formula)) for formula, cited in settings.items()]
        return unknown.but(reason=f"what it names gives only {'; '.join(map(plain, bounds))}")
    conditions += found.outcome.conditions
    readings = [variants[0] for variants in step.assuming(conditions).readings]
    proofs = []
    for proof in found.proofs:
        viewed = proof.problem.reading
        own = next((r for r in readings if _is_view_of(viewed, r)), None)
        if own is None or not (joined := _joined(proof, own)).covers(own):
            return unknown
        proofs.append(joined)
    return Attempt.of(step.blank, proofs).but(conditions=conditions)


def _is_view_of(viewed: Reading, reading: Reading) -> bool:
    other = _with_bounds(reading)
    return (viewed.claim, viewed.hypotheses) == (other.claim, other.hypotheses)


def _joined(proof: Proof, reading: Reading) -> Proof:
    """The proof with each bound derived from its setting, and not assumed."""
    problem = Problem(reading)
    theorems = []
    for theorem in proof.theorems:
        for formula, cited in _assumed(reading).items():
            if cited.bound(formula) in theorem.hypotheses:
                theorem = logic.cut(cited.proof(formula), theorem)
        owed = theorem.hypotheses - stated(problem) - problem.defaults.keys()
        theorems.append(with_proved(theorem, owed, reading))
    return Proof(problem, theorems)
