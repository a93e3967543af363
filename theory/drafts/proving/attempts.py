"""A step under just its assumptions: a counterexample, a proof, or what it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import ctx

from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.conditions import are_fair, fewest_obligations
from theory.drafts.proving.proofs import Attempt, Proof
from theory.drafts.proving.prover import Prover
from theory.drafts.proving.step import BITS, Glance, Step, blank
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.display import shown
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.drafts.tasks import Outcome, Result
from theory.logic.kernel import arithmetic
from theory.logic.proof.formulas import RELATIONS, oriented
from theory.logic.search.scope import Budget
from theory.logic.terms.core import LT, NOT, Term, subterms
from theory.logic.terms.language import EXPECTATION, PROBABILITY, Range, integer, natural, size
from theory.logic.terms.sorts import OUTCOME
from theory.logic.terms.unstated import UNSTATED
from theory.printing.plain import plain
from theory.printing.printer import NoNotation

_WORK, _WORK_BEFORE_HUNT = 1100, 350
_WORK_WITH_EVIDENCE, _WORK_WITHOUT, _WORK_ON_THE_SIDE = 300, 60, 60
_WORK_IF_UNRELATED = 25
_BITS_FOR_CONSTANTS = 8192
_SHORT = "a short search found no proof; a comment on the display brings a long one"


@dataclass
class Effort:
    """The work that is left for all the attempts on one step, unless they are thorough."""

    is_thorough: bool
    work: float = 500
    is_prompted: bool = False  # Whether the text names a lemma that would relate the sides.

    @property
    def is_spent(self) -> bool:
        return not self.is_thorough and self.work <= 0


def attempt(step: Step, effort: Effort) -> Attempt:
    """The one result that all plausible readings have."""
    attempts = [_with_constants(step, variants, effort) for variants in step.readings]
    # No author means a reading under which the step is nowhere defined.
    meant = [
        at for at, one in enumerate(attempts) if not at or one.result is not Result.CONTRADICTION
    ]
    first = attempts[0]
    likeliest = step.readings[0][0]
    if len({_word(attempts[at].outcome) for at in meant}) > 1:
        if first.result is Result.PROOF and not effort.is_thorough and (read := _as_read(step)):
            return first._replace(as_read=read)
        each = [
            f"as {_told_apart(variants[0], likeliest if at else step.readings[1][0])} "
            f"it is {_word(one.outcome)}"
            for at, (variants, one) in enumerate(zip(step.readings, attempts, strict=True))
        ]
        reason = "it can be read in more than one way: " + "; ".join(each)
        return Attempt(replace(step.blank, result=Result.UNREAD, reason=reason))
    own, *rest = (_told_apart(step.readings[at][0], likeliest) for at in meant)
    others = [f"also if read as {text}" for text in dict.fromkeys(rest) if text != own]
    reason = "; ".join(filter(None, [first.outcome.reason, *others]))
    proofs = [proof for at in meant for proof in attempts[at].proofs]
    return Attempt(replace(first.outcome, reason=reason), proofs)


def _as_read(step: Step) -> list[str]:
    """The assumptions that have several readings, in the likeliest; none if the claim has too."""
    likeliest, *others = (variants[0] for variants in step.readings)
    if any(other.claim != likeliest.claim for other in others):
        return []
    unclear = [
        h for h in likeliest.hypotheses if any(h not in other.hypotheses for other in others)
    ]
    are_plain = all(hypothesis.operator in RELATIONS for hypothesis in unclear)
    return list(map(likeliest.printer, unclear)) if are_plain else []


def _word(outcome: Outcome) -> str:
    if outcome.result is Result.PROOF:
        return "conditional" if outcome.conditions else "proved"
    if outcome.result is Result.CONTRADICTION:
        return "vacuous"
    return "refuted" if outcome.is_verified else "open"


def given(
    step: Step, conditions: Sequence[str], effort: Effort, is_last: bool = False
) -> Attempt | None:
    """A proof of the step with these conditions pasted in, if they are fair ones."""
    try:
        pasted = step.assuming(conditions)
    except Unread:
        return None
    if pasted is step:
        return None
    variants = pasted.readings[0][:1] if is_last else pasted.readings[0]
    found = _with_constants(pasted, variants, effort, may_add_conditions=not is_last)
    if found.result is not Result.PROOF:
        return None
    needed = list(dict.fromkeys([*conditions, *found.outcome.conditions]))
    with ctx.workprec(BITS):
        is_fair = are_fair(step.assuming(needed).readings[0][0], step.readings[0][0])
    return found.but(conditions=needed, claim=step.blank.claim) if is_fair else None


def _with_constants(
    step: Step, variants: Sequence[Reading], effort: Effort, may_add_conditions: bool = True
) -> Attempt:
    """An undeclared symbol under E may be random. If it must be constant, that is a condition."""
    if not effort.is_thorough and variants[1:]:
        return _easiest_first(step, variants, effort, may_add_conditions)
    found = _judged(step, variants[0], effort, may_add_conditions)
    if found.result in (Result.PROOF, Result.CONTRADICTION):
        return found
    for variant in variants[1:]:
        other = _judged(step, variant, effort, may_add_conditions)
        if other.result is Result.PROOF:
            return _given_constants(other, variant)
        if found.outcome.is_verified:
            found = other
    return found


def _easiest_first(
    step: Step, variants: Sequence[Reading], effort: Effort, may_add_conditions: bool
) -> Attempt:
    """With little work to spend, a variant is tried only if none with more constants has failed."""
    *others, easiest = variants
    before = effort.work
    found = _given_constants(_judged(step, easiest, effort, may_add_conditions), easiest)
    if found.result is Result.PROOF:
        # With fewer constants the same proof is wanted, which should take no more work.
        effort = replace(effort, work=min(effort.work, before - effort.work))
    for variant in () if step.fails else others:
        if found.result is Result.PROOF or not {*variant.constants} <= {*easiest.constants}:
            other = _judged(step, variant, effort, may_add_conditions)
            if other.result is Result.PROOF:
                return _given_constants(other, variant)
    return found


def _given_constants(found: Attempt, reading: Reading) -> Attempt:
    if found.result is not Result.PROOF:
        return found
    return found.but(conditions=[*_constancy(reading), *found.outcome.conditions])


def _constancy(reading: Reading) -> list[str]:
    return [rf"{', '.join(reading.constants)} \text{{ constant}}"] if reading.constants else []


def _judged(step: Step, reading: Reading, effort: Effort, may_add_conditions: bool) -> Attempt:
    with ctx.workprec(BITS if reading.claim.free else _BITS_FOR_CONSTANTS):
        hunt = Hunt(Problem(reading))
        search = _thoroughly if effort.is_thorough else _briefly
        found, missing = search(hunt, effort)
        if missing and may_add_conditions:
            if mended := given(step, [*_constancy(reading), *missing], effort, is_last=True):
                return mended.but(conditions=missing)
        if effort.is_thorough and found.result is Result.UNKNOWN and (trial := _at_last(hunt)):
            return refuted(hunt, trial)
        return found


def _briefly(hunt: Hunt, effort: Effort) -> tuple[Attempt, list[str]]:
    problem = hunt.problem
    nothing = Attempt(replace(blank(problem.reading), reason=_SHORT))
    if effort.is_spent or hunt.fails(is_hasty=True):
        return nothing, []
    hunt.gather(8, 16, work=10_000)
    for trial in hunt.samples:
        hunt.score(trial)
    # With no sample on which it holds, the search has no guide and little reason to hope.
    is_hopeful = hunt.has_defined_point or effort.is_prompted
    allowed = min(effort.work, _WORK_WITH_EVIDENCE if is_hopeful else _WORK_WITHOUT)
    if not effort.is_prompted and not sides_are_related(problem.reading):
        allowed = min(allowed, _WORK_IF_UNRELATED)
        effort.work -= _WORK_ON_THE_SIDE
    prover = Prover(problem, hunt)
    prover.effort = arithmetic.Effort.BRIEF
    budget = Budget(allowed, effort=prover.effort)
    found, missing = _search(prover, hunt, budget)
    effort.work -= allowed - budget.left + _WORK_ON_THE_SIDE
    if found.result is Result.PROOF and not hunt.samples:
        return _vacuous(hunt) or found, []
    return nothing if budget.left < 0 else found, missing


class _Found(Exception):
    """A counterexample has turned up while the proof search was paused."""


def _thoroughly(hunt: Hunt, _: Effort) -> tuple[Attempt, list[str]]:
    reading = hunt.problem.reading
    if (trial := hunt.at_first()) is not None:
        return refuted(hunt, trial), []
    hunt.gather()
    if not hunt.has_defined_point and (vacuous := _vacuous(hunt)):
        return vacuous, []

    def pause() -> None:
        if trial := _at_last(hunt):
            raise _Found(trial)

    try:
        budget = Budget(_WORK, _WORK - _WORK_BEFORE_HUNT, pause)
        found, missing = _search(Prover(hunt.problem, hunt), hunt, budget)
    except _Found as failure:
        return refuted(hunt, failure.args[0]), []
    if found.result is Result.UNKNOWN and reading.assumed.structural and not missing:
        # What independence says of each mean can crowd out a proof that does not need it.
        plainer = Problem(replace(reading, assumed=replace(reading.assumed, structural=[])))
        second = _search(Prover(plainer, hunt), hunt, Budget(_WORK_WITH_EVIDENCE))[0]
        found = second if second.result is Result.PROOF else found
    return found, missing


def _at_last(hunt: Hunt) -> Trial | None:
    return None if hunt.is_spent else hunt.at_last() or _at_equality(hunt)


def _search(prover: Prover, hunt: Hunt, budget: Budget) -> tuple[Attempt, list[str]]:
    """The result of the proof search, and conditions that might mend its failure."""
    problem = prover.problem
    printer = problem.reading.printer
    unknown = Attempt(blank(problem.reading))
    undeclared = [
        natural(v)
        for v in problem.limits
        if not v.name.startswith(UNSTATED) and not prover.prove(integer(v), Budget(20))
    ]
    counts = [*map(printer, undeclared), *problem.reading.unsaid]
    if unmet := prover.unmet_obligations:
        fewest = fewest_obligations(unmet, undeclared, hunt)
        needs = list(dict.fromkeys(obligation.latex(printer) for obligation in fewest))
        listed = ", ".join(map(plain, needs or counts))
        return unknown.but(
            reason=f"it is not known to be defined: that needs {listed}"
        ), counts + needs
    finite, unbounded = prover.finiteness
    if unbounded is not None:
        kind = "an expectation" if unbounded.operator is EXPECTATION else "a supremum or infimum"
        reason = f"{kind} in it is not known to be finite; assume bounds on what stands under it"
        return unknown.but(reason=reason), counts
    if undeclared and prover.effort is arithmetic.Effort.BRIEF:
        # Few laws of sums hold without whole limits, so the work is kept for the next attempt.
        budget = Budget(min(budget.left, _WORK_ON_THE_SIDE), effort=prover.effort)
    theorem = prover.prove(problem.claim, budget)
    if theorem is None:
        filled = [printer(size(among) >= 1) for among in problem.summed_sets]
        return unknown.but(reason="neither a proof nor a counterexample was found"), counts + filled
    proof = Proof(problem, [theorem, *finite, *prover.definedness])
    if proof.bounded and not hunt.has_defined_point and prover.contradiction():
        return unknown.but(
            reason=f"the assumptions do not let {_listed(proof.bounded)} be bounded"
        ), []
    found = Attempt.of(unknown.outcome, [proof])
    if not hunt.samples:
        notes = [found.outcome.reason, "no values that meet the assumptions were found"]
        found = found.but(reason="; ".join(filter(None, notes)))
    return found, []


def sides_are_related(reading: Reading) -> bool:
    """Whether the sides share a sequence, function or random variable, or an assumption ties two.

    If not, the one bounds the other by a known theorem.
    """
    sides = _sides(reading.claim)
    left, right = ({v for v in side.free if v.sort.is_function} for side in (sides[0], sides[-1]))
    is_tied = any(left | right <= hypothesis.free for hypothesis in reading.hypotheses)
    if not any(part.operator is PROBABILITY for side in sides for part in subterms(side)):
        said = frozenset[Term]().union(*(hypothesis.free for hypothesis in reading.hypotheses))
        is_tied |= not (left and right) and not said.isdisjoint(left | right)
    return not (left or right) or not left.isdisjoint(right) or is_tied


def _sides(claim: Term) -> Sequence[Term]:
    return (claim.operands[0] if claim.operator is NOT else claim).operands


def _listed(names: Sequence[str]) -> str:
    return " and ".join(plain(name) for name in sorted(set(names)))


def refuted(hunt: Hunt, trial: Trial) -> Attempt:
    reading = hunt.problem.reading
    found = Attempt(replace(blank(reading), result=Result.COUNTEREXAMPLE))
    if unknown := [*reading.opaque, *reading.unverifiable]:
        return found.but(
            reason=f"it depends on the meaning of {_listed(unknown)}, which is not modelled"
        )
    is_whole = hunt.claim == hunt.problem.claim
    reason = "" if is_whole else "the supremum or infimum is shown at one of its points"
    return found.but(counterexample=shown(hunt, trial), is_verified=True, reason=reason)


def _at_equality(hunt: Hunt) -> Trial | None:
    """Balls cannot show that ln 4 < 2 ln 2 fails, but a proof that the two sides are equal can."""
    problem = hunt.problem
    claim = problem.claim
    if claim.operator is not NOT and oriented(claim).operator is not LT:
        return None
    left, right = _sides(claim)
    defined = [t for t in hunt.samples if hunt.meets_all(t) and hunt.score(t) is not None]
    prover = Prover(problem, hunt, extra=[obligation.formula for obligation in problem.obligations])
    return defined[0] if defined and prover.prove(left.eq(right)) else None


def _speaks_of_all_numbers(problem: Problem) -> bool:
    return any(
        variable.sort != OUTCOME and guard.operator not in (Range, None)
        for hypothesis in problem.hypotheses
        for part in Constraint.parts_of(hypothesis)
        for variable, guard in part.binders
    )


def vacuous(step: Step) -> Attempt | None:
    """The contradiction among a step's assumptions, if the kernel finds one."""
    if step.glance is not Glance.UNMET:
        return None
    hunt = Hunt(Problem(step.readings[0][0]))
    hunt.gather()
    return None if hunt.samples else _vacuous(hunt)


def _vacuous(hunt: Hunt) -> Attempt | None:
    problem = hunt.problem
    found = Attempt(replace(blank(problem.reading), result=Result.CONTRADICTION))
    # Only an assumption for all numbers can clash with the default bounds.
    has_defaults = not _speaks_of_all_numbers(problem)
    if not hunt.samples and Prover(problem, hunt, defaults=has_defaults).contradiction():
        return found.but(reason="the assumptions contradict each other")
    extra = [obligation.formula for obligation in problem.obligations]
    if (extra or problem.conventions) and Prover(problem, hunt, extra, False).contradiction():
        return found.but(reason="the assumptions leave no point at which the step is defined")
    return None


def _told_apart(reading: Reading, other: Reading) -> str:
    """The reading, in words that tell it from another."""
    text = plain(reading.latex)
    unstated = [sum(v.name.startswith(UNSTATED) for v in r.claim.free) for r in (reading, other)]
    if unstated[0] > unstated[1]:
        return f"{text} with a range for each index"
    differing = [h for h in reading.hypotheses if h not in other.hypotheses]
    if reading.claim != other.claim or not differing:
        return text
    try:
        return f"{text} given {', '.join(plain(reading.printer.sentence(h)) for h in differing)}"
    except NoNotation:
        return f"{text} given another reading of its assumptions"
