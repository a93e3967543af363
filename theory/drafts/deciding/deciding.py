"""The verdict on one step: a counterexample if there is one, else a proof, else what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flint import ctx

from theory.drafts.deciding.glossary import parsed
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.prover import Prover
from theory.drafts.reading.problem import Obligation, Problem
from theory.drafts.reading.steps import Display, Reading, Usage
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.display import shown
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.proof.formulas import RELATIONS, oriented
from theory.logic.proof.matching import plain_name
from theory.logic.search.polynomials import constant_value, gap
from theory.logic.search.scope import Budget
from theory.logic.terms.core import LE, LT, NOT, Term
from theory.logic.terms.language import EXPECTATION, PROBABILITY, Range, integer, natural, size
from theory.logic.terms.sorts import OUTCOME, REAL
from theory.logic.terms.unstated import UNSTATED
from theory.printing.plain import plain

_WORK, _WORK_BEFORE_HUNT = 1100, 350
_WORK_WITH_EVIDENCE, _WORK_WITHOUT, _WORK_ON_THE_SIDE = 300, 60, 100
_WORK_IF_UNRELATED = 25
_MOST_PRUNED = 6
_BITS, _BITS_FOR_CONSTANTS = 256, 8192  # More decide closer calls. Rigour does not depend on them.


@dataclass
class Haste:
    """Most steps of an unprepared paper need their prose. All attempts on one share this work, and seek no finding."""

    work: float = 600
    is_fresh: bool = True  # Until a condition of our own is tried.

    def allows_rescue(self) -> bool:
        self.work, self.is_fresh = self.work - 20, False
        return self.work > 0


@dataclass(eq=False)
class Step:
    """One relation, under the assumptions given for it. Raises `Unread`."""

    text: str
    assume: Sequence[str] = ()
    usage: Usage | None = None
    by: Sequence[str] = ()
    haste: Haste | None = None
    may_add_conditions: bool = True

    def __post_init__(self) -> None:
        self.readings = Display(
            Formula.of(self.text), [Formula.of(a) for a in self.assume], self.usage
        ).readings(0)

    def assuming(self, conditions: Sequence[str], may_add_conditions: bool = True) -> "Step":
        if not conditions:
            return self
        return replace(
            self, assume=[*self.assume, *conditions], may_add_conditions=may_add_conditions
        )

    @property
    def blank(self) -> Verdict:
        return _blank(self.readings[0][0])

    @cached_property
    def fails(self) -> bool:
        """Whether a quick search breaks it, with as much taken to be constant as may be."""
        with ctx.workprec(_BITS):
            return Hunt(Problem(self.readings[0][-1])).fails(is_hasty=self.haste is not None)

    @cached_property
    def closed(self) -> Verdict:
        """The verdict when the assumptions are all the context that there is."""
        verdicts = [self._with_constants(variants) for variants in self.readings]
        # No author means a reading under which the step is nowhere defined.
        meant = [
            at for at, verdict in enumerate(verdicts) if not at or verdict.verdict != "vacuous"
        ]
        if len({verdicts[at].verdict for at in meant}) == 1:
            first, *rest = (_reading(self.readings[at][0], self.readings[0][0]) for at in meant)
            others = [f"also if read as {text}" for text in dict.fromkeys(rest) if text != first]
            return replace(
                verdicts[0], reason="; ".join(filter(None, [verdicts[0].reason, *others]))
            )
        each = [
            f"as {_reading(r[0], self.readings[1][0] if not at else self.readings[0][0])} it is {v.verdict}"
            for at, (r, v) in enumerate(zip(self.readings, verdicts, strict=True))
        ]
        return Verdict(
            verdict="unread",
            claim=verdicts[0].claim,
            opaque=verdicts[0].opaque,
            reason="it can be read in more than one way: " + "; ".join(each),
        )

    def fewest(self, conditions: Sequence[str]) -> list[str]:
        """The conditions, without those that no quick counterexample calls for."""
        kept = list(conditions)
        if not self.fails:  # Then it needs no more than to be defined.
            obligations = Problem(self.readings[0][-1]).obligations
            delicate = {
                plain_name(v) for obligation in obligations for v in obligation.condition.free
            }
            return [
                condition
                for condition in kept
                if next((i.name for i in parsed(condition).items() if i.kind == "NAME"), "")
                in delicate
            ]
        for condition in reversed(conditions):
            fewer = [other for other in kept if other != condition]
            kept = kept if self.assuming(fewer).fails else fewer
        return kept

    def given(self, conditions: Sequence[str], is_last: bool = False) -> Verdict | None:
        """`conditional`, if the step with these conditions pasted in is proved, and they are fair ones."""
        try:
            step = self.assuming(conditions, may_add_conditions=not is_last)
        except Unread:
            return None
        verdict = step._with_constants(step.readings[0][: 1 if is_last else None])  # noqa: SLF001
        conditions = list(dict.fromkeys([*conditions, *verdict.conditions]))
        if verdict.verdict not in ("proved", "conditional") or step is self:
            return None
        if not _are_fair(self.assuming(conditions).readings[0][0], self.readings[0][0]):
            return None
        return replace(
            verdict, verdict="conditional", conditions=conditions, claim=self.readings[0][0].latex
        )

    def _with_constants(self, variants: Sequence[Reading]) -> Verdict:
        """A symbol under E that was not declared may be random. If the step needs it constant, that is a condition."""
        verdict = self._judge(variants[0])
        for variant in (
            variants[1:]
            if verdict.verdict in ("refuted", "open") and not (self.haste and self.fails)
            else ()
        ):
            other = self._judge(variant)
            if other.verdict in ("proved", "conditional"):
                constant = rf"{', '.join(variant.constants)} \text{{ constant}}"
                return replace(
                    other, verdict="conditional", conditions=[constant, *other.conditions]
                )
            verdict = other if verdict.verdict == "refuted" else verdict
        return verdict

    def _judge(self, reading: Reading) -> Verdict:
        with ctx.workprec(_BITS if reading.claim.free else _BITS_FOR_CONSTANTS):
            return (
                self._search(reading) if self.haste is None else self._glance(reading, self.haste)
            )

    def _glance(self, reading: Reading, haste: Haste) -> Verdict:
        problem = Problem(reading)
        hunt, base = (
            Hunt(problem),
            replace(
                _blank(reading),
                reason="a short search found no proof; a comment on the display brings a long one",
            ),
        )
        if haste.work <= 0 or hunt.fails(is_hasty=True):
            return base
        hunt.gather(8, 20)
        if not hunt.samples and self.assume:
            haste.work -= _WORK_ON_THE_SIDE
            reason = haste.is_fresh and _why_vacuous(problem, hunt)
            if reason or not haste.is_fresh:
                return replace(base, verdict="vacuous", reason=reason) if reason else base
        # With no sample on which it holds, the search has no guide and little reason to hope.
        allowed = min(haste.work, _WORK_WITH_EVIDENCE if hunt.has_defined_point else _WORK_WITHOUT)
        allowed, surcharge = (
            (allowed, 1)
            if _sides_are_related(reading.claim)
            else (min(allowed, _WORK_IF_UNRELATED), 2)
        )
        verdict, conditions = _attempt(base, Prover(problem, hunt), hunt, budget := Budget(allowed))
        haste.work -= allowed - budget.left + surcharge * _WORK_ON_THE_SIDE
        return self._mended(reading, conditions) or (base if budget.left < 0 else verdict)

    def _mended(self, reading: Reading, conditions: Sequence[str]) -> Verdict | None:
        """`conditional`, if it is proved once it is defined."""
        constants = (
            [rf"{', '.join(reading.constants)} \text{{ constant}}"] if reading.constants else []
        )
        found = (
            self.given([*constants, *conditions], is_last=True)
            if conditions and self.may_add_conditions
            else None
        )
        return found and replace(found, conditions=list(conditions))

    def _search(self, reading: Reading) -> Verdict:
        problem = Problem(reading)
        hunt, base = Hunt(problem), _blank(reading)
        if (trial := hunt.at_first()) is not None:
            return _refuted(base, hunt, trial)
        hunt.gather()
        if not hunt.has_defined_point and (reason := _why_vacuous(problem, hunt)):
            return replace(base, verdict="vacuous", reason=reason)

        def hunt_at_length() -> None:
            if not hunt.is_spent and (trial := hunt.at_last() or _at_equality(problem, hunt)):
                raise _Found(trial)

        try:
            verdict, conditions = _attempt(
                base,
                Prover(problem, hunt),
                hunt,
                Budget(_WORK, _WORK - _WORK_BEFORE_HUNT, hunt_at_length),
            )
            if verdict.verdict == "open" and reading.assumed.structural and not conditions:
                # What independence says of each mean can crowd out a proof that does not need it.
                plainer = Problem(replace(reading, assumed=replace(reading.assumed, structural=[])))
                second = _attempt(base, Prover(plainer, hunt), hunt, Budget(_WORK_WITH_EVIDENCE))[0]
                verdict = second if second.verdict == "proved" else verdict
            if conditional := self._mended(reading, conditions):
                return conditional
            if verdict.verdict != "proved":
                hunt_at_length()
        except _Found as found:
            return _refuted(base, hunt, found.args[0])
        return verdict


class _Found(Exception):
    """A counterexample has turned up while the proof search was paused."""


def _attempt(
    base: Verdict, prover: Prover, hunt: Hunt, budget: Budget
) -> tuple[Verdict, list[str]]:
    """The verdict of the proof search, and conditions that might mend its failure."""
    problem = prover.problem
    undeclared = [
        v
        for v in problem.limits
        if not v.name.startswith(UNSTATED) and not prover.prove(integer(v), Budget(20))
    ]
    counts = [problem.reading.printer(natural(variable)) for variable in undeclared]
    if unmet := prover.unmet_obligations:
        unmet = _fewest(unmet, [natural(variable) for variable in undeclared], problem, hunt)
        conditions = list(
            dict.fromkeys(obligation.latex(problem.reading.printer) for obligation in unmet)
        )
        return replace(
            base,
            reason=f"it is not known to be defined: that needs {', '.join(map(plain, conditions or counts))}",
        ), counts + conditions
    finite, unbounded = prover.finiteness
    if unbounded is not None:
        kind = "an expectation" if unbounded.operator is EXPECTATION else "a supremum or infimum"
        return replace(
            base,
            reason=f"{kind} in it is not known to be finite; assume bounds on what stands under it",
        ), counts
    theorem = prover.prove(problem.claim, budget)
    if theorem is None:
        return replace(base, reason="neither a proof nor a counterexample was found"), counts + [
            problem.reading.printer(size(A) >= 1) for A in problem.summed_sets
        ]
    relied_on = {
        problem.defaults[h]
        for t in (theorem, *finite)
        for h in t.hypotheses
        if h in problem.defaults
    }
    if relied_on and not hunt.has_defined_point and prover.contradiction():
        return replace(
            base, reason=f"the assumptions do not let {_listed(relied_on)} be bounded"
        ), []
    reasons = [f"taking {_listed(relied_on)} to be bounded"] if relied_on else []
    reasons += [] if hunt.samples else ["no values that meet the assumptions were found"]
    return replace(
        base,
        verdict="proved",
        uses=sorted(theorem.lemmas - {""}) or ["algebra"],
        reason="; ".join(reasons),
    ), []


def _fewest(
    unmet: Sequence[Obligation], known: Sequence[Term], problem: Problem, hunt: Hunt
) -> list[Obligation]:
    """Without the conditions that follow from the others, as x ≠ 0 does from x > 0."""
    kept = list(unmet)
    for obligation in unmet if 1 < len(unmet) + len(known) <= _MOST_PRUNED else ():
        others = [other for other in kept if other is not obligation]
        prover = Prover(
            problem, hunt, [*known, *(other.suggested for other in others)], defaults=False
        )
        prover.samples = []
        kept = others if prover.prove(obligation.formula, Budget(2)) else kept
    return kept


def _sides_are_related(claim: Term) -> bool:
    """If only one side speaks of some sequence, function or random variable, the other bounds it by a known theorem."""
    left, right = (
        {v for v in side.free if v.sort.is_function}
        for side in (claim.operands[0], claim.operands[-1])
    )
    return not (left or right) or not left.isdisjoint(right)


def _blank(reading: Reading) -> Verdict:
    return Verdict(verdict="open", claim=reading.latex, opaque=list(reading.opaque))


def _listed(names: set[str]) -> str:
    return " and ".join(plain(name) for name in sorted(names))


def _refuted(base: Verdict, hunt: Hunt, trial: Trial) -> Verdict:
    if unknown := {*base.opaque, *hunt.problem.reading.unverifiable}:
        return replace(
            base, reason=f"it depends on the meaning of {_listed(unknown)}, which is not modelled"
        )
    reason = (
        ""
        if hunt.claim == hunt.problem.claim
        else "the supremum or infimum is shown at one of its points"
    )
    return replace(base, verdict="refuted", counterexample=shown(hunt, trial), reason=reason)


def _at_equality(problem: Problem, hunt: Hunt) -> Trial | None:
    """Balls cannot show that ln 4 < 2 ln 2 fails, but a proof that the two sides are equal can."""
    claim = problem.claim
    if claim.operator is not NOT and oriented(claim).operator is not LT:
        return None
    left, right = (claim.operands[0] if claim.operator is NOT else claim).operands
    defined = [
        trial for trial in hunt.samples if hunt.meets_all(trial) and hunt.score(trial) is not None
    ]
    prover = Prover(problem, hunt, extra=[obligation.formula for obligation in problem.obligations])
    return defined[0] if defined and prover.prove(left.eq(right)) else None


def _why_vacuous(problem: Problem, hunt: Hunt) -> str | None:
    # Only an assumption for all numbers can force something to be unbounded, and so clash with the defaults.
    parts = [part for hypothesis in problem.hypotheses for part in Constraint.parts_of(hypothesis)]
    is_harmless = not any(
        v.sort != OUTCOME and guard.operator not in (Range, None)
        for c in parts
        for v, guard in c.binders
    )
    if not hunt.samples and Prover(problem, hunt, defaults=is_harmless).contradiction():
        return "the assumptions contradict each other"
    extra = [obligation.formula for obligation in problem.obligations]
    if (extra or problem.conventions) and Prover(
        problem, hunt, extra, defaults=False
    ).contradiction():
        return "the assumptions leave no point at which the step is defined"
    return None


def _are_fair(with_conditions: Reading, without: Reading) -> bool:
    """Conditions can all hold with room to spare, and none is the step itself with its terms moved."""
    added = [formula for formula in with_conditions.hypotheses if formula not in without.hypotheses]
    plain_ones = [
        oriented(f) for f in added if f.operator in RELATIONS and f.operands[0].sort == REAL
    ]
    claim = oriented(without.claim)
    for condition in plain_ones if claim.operator in (LE, LT) else ():
        if constant_value(gap(condition) / gap(claim)) is not None:
            return False
    strict = [f.operands[0] < f.operands[1] for f in plain_ones if f.operator is LE]
    hunt = Hunt(
        Problem(replace(with_conditions, hypotheses=[*with_conditions.hypotheses, *strict]))
    )
    if (
        claim.operator not in (LE, LT)
        or all(side.operator is not PROBABILITY for side in claim.operands)
        or not added
    ):
        hunt.gather(1, 8)
        return bool(hunt.samples)
    # Nor may they leave nothing to say, as δ ≥ 1 would of P(A) ≤ δ.
    hunt.gather()
    small, large = oriented(with_conditions.claim).operands
    return any(
        hunt.evaluate(trial, (small > 0) & (large < 1)) is not False for trial in hunt.samples
    ) or (bool(hunt.samples) and all(PROBABILITY is side.operator for side in (small, large)))


def _reading(reading: Reading, other: Reading) -> str:
    """What tells one reading from another."""
    printer = reading.printer
    differing = [h for h in reading.hypotheses if h not in other.hypotheses]
    if sum(v.name.startswith(UNSTATED) for v in reading.claim.free) > sum(
        v.name.startswith(UNSTATED) for v in other.claim.free
    ):
        return f"{plain(reading.latex)} with a range for each index"
    if reading.claim != other.claim or not differing:
        return plain(reading.latex)
    return (
        f"{plain(reading.latex)} given {', '.join(plain(printer.sentence(h)) for h in differing)}"
    )
