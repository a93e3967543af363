"""The verdict on one step: a counterexample if there is one, else a proof, else what is missing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from flint import ctx

from theory.checker.constraints import Constraint
from theory.checker.counterexamples import Hunt
from theory.checker.problem import Problem
from theory.checker.proving import Prover
from theory.checker.showing import shown
from theory.checker.trial import Trial
from theory.checker.verdict import Verdict
from theory.proof.formulas import RELATIONS, oriented
from theory.reading.steps import Display, Reading
from theory.search.polynomials import constant_value, gap
from theory.search.scope import Budget
from theory.terms.core import LE, LT, NOT, Term, Var
from theory.terms.language import EXPECTATION, Range, integer, natural
from theory.terms.sorts import OUTCOME, REAL
from theory.tex.names import UNSTATED
from theory.tex.plain import plain
from theory.tex.printer import Printer
from theory.tex.tokens import Unread

_WORK, _WORK_BEFORE_HUNT = 1100, 350
_BITS, _BITS_FOR_CONSTANTS = 256, 8192  # More decide closer calls. Rigour does not depend on them.
_USUAL = ("{} > 0", r"{} \ge 1", "0 < {} < 1")
_MOST_USUAL = 3  # For more symbols than this, only some mixtures of the usual conditions are tried.


class Step:
    """One relation of a display, under the assumptions given for it."""

    def __init__(self, text: str, assume: Sequence[str], position: int, may_add_conditions: bool = True) -> None:
        self.text, self.assume, self.position, self.may_add_conditions = (
            text,
            list(assume),
            position,
            may_add_conditions,
        )
        self.readings = Display(text, assume).readings(position)

    def closed(self) -> Verdict:
        """The verdict when the assumptions are all the context that there is."""
        verdicts = [self._with_constants(variants) for variants in self.readings]
        if len({verdict.verdict for verdict in verdicts}) == 1:
            first, *rest = (_reading(variants[0], self.readings[0][0]) for variants in self.readings)
            others = [f"also if read as {text}" for text in dict.fromkeys(rest) if text != first]
            return replace(verdicts[0], reason="; ".join(filter(None, [verdicts[0].reason, *others])))
        each = [
            f"as {_reading(r[0], self.readings[1][0] if not at else self.readings[0][0])} it is {v.verdict}"
            for at, (r, v) in enumerate(zip(self.readings, verdicts, strict=True))
        ]
        return Verdict(
            verdict="unread", claim=verdicts[0].claim, reason="it can be read in more than one way: " + "; ".join(each)
        )

    def in_prose(self) -> Verdict:
        """The verdict when the text around the display may say more, so that a failure is seldom an alarm."""
        verdict = self.closed()
        if verdict.verdict not in ("refuted", "open"):
            return verdict
        claim, printer = self.readings[0][0].claim, Printer()
        symbols = sorted((v for v in claim.free if v.sort == REAL and not v.name.startswith("§")), key=repr)
        sides = claim.operands[0].operands if claim.operator is NOT else claim.operands
        mixtures = (
            product(_USUAL, repeat=len(symbols))
            if len(symbols) <= _MOST_USUAL
            else ([u] * len(symbols) for u in _USUAL)
        )
        rescues = {
            tuple(usual.format(printer(v)) for usual, v in zip(m, symbols, strict=True)): dict(
                zip(symbols, m, strict=True)
            )
            for m in mixtures
        }
        survivors = [conditions for conditions in rescues if conditions and not self._fails_with(conditions)]
        for conditions in [c for c in survivors if not _compares_through_one(rescues[c], *sides)][:3]:
            if rescued := self._given(conditions):
                return rescued
        is_plain = sides[0].free == sides[1].free == set(symbols) and len(symbols) <= _MOST_USUAL
        if verdict.verdict == "refuted" and is_plain and not survivors:
            return self._adding(next(iter(rescues))).closed() if symbols else verdict
        if verdict.verdict == "open":
            return verdict
        names = ", ".join(plain(printer(v)) for v in sorted(claim.free, key=repr) if not v.name.startswith("§"))
        return replace(
            verdict,
            verdict="open",
            counterexample=None,
            reason=f"it does not hold for all values, so it needs context on {names}: add a % assume: line",
        )

    def _adding(self, conditions: Sequence[str]) -> "Step":
        return Step(self.text, [*self.assume, *conditions], self.position, may_add_conditions=False)

    def _fails_with(self, conditions: Sequence[str]) -> bool:
        return Hunt(Problem(self._adding(conditions).readings[0][0])).at_first() is not None

    def _given(self, conditions: Sequence[str]) -> Verdict | None:
        """`conditional`, if the step with these conditions pasted in is proved, and they are fair ones."""
        try:
            step = self._adding(conditions)
            verdict = step._judge(step.readings[0][0])  # noqa: SLF001
        except Unread:
            return None
        if verdict.verdict != "proved" or not _are_fair(step.readings[0][0], self.readings[0][0]):
            return None
        return replace(verdict, verdict="conditional", conditions=list(conditions), claim=self.readings[0][0].latex)

    def _with_constants(self, variants: Sequence[Reading]) -> Verdict:
        """A symbol under E that was not declared may be random. If the step needs it constant, that is a condition."""
        verdict = self._judge(variants[0])
        for variant in variants[1:] if verdict.verdict in ("refuted", "open") else ():
            other = self._judge(variant)
            if other.verdict in ("proved", "conditional"):
                constant = rf"{', '.join(variant.constants)} \text{{ constant}}"
                return replace(other, verdict="conditional", conditions=[constant, *other.conditions])
            verdict = other if verdict.verdict == "refuted" else verdict
        return verdict

    def _judge(self, reading: Reading) -> Verdict:
        with ctx.workprec(_BITS if reading.claim.free else _BITS_FOR_CONSTANTS):
            return self._search(reading)

    def _search(self, reading: Reading) -> Verdict:
        problem = Problem(reading)
        hunt, base = Hunt(problem), Verdict(verdict="open", claim=reading.latex, opaque=list(reading.opaque))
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
                base, Prover(problem, hunt), hunt, Budget(_WORK, _WORK - _WORK_BEFORE_HUNT, hunt_at_length)
            )
            if conditions and self.may_add_conditions:
                constants = [rf"{', '.join(reading.constants)} \text{{ constant}}"] if reading.constants else []
                if conditional := self._given([*constants, *conditions]):
                    return replace(conditional, conditions=conditions)
            if verdict.verdict != "proved":
                hunt_at_length()
        except _Found as found:
            return _refuted(base, hunt, found.args[0])
        return verdict


class _Found(Exception):
    """A counterexample has turned up while the proof search was paused."""


def _attempt(base: Verdict, prover: Prover, hunt: Hunt, budget: Budget) -> tuple[Verdict, list[str]]:
    """The verdict of the proof search, and conditions that might mend its failure."""
    problem = prover.problem
    undeclared = [
        v for v in problem.limits if not v.name.startswith(UNSTATED) and not prover.prove(integer(v), Budget(20))
    ]
    counts = [Printer()(natural(variable)) for variable in undeclared]
    if unmet := prover.unmet_obligations:
        conditions = list(dict.fromkeys(obligation.latex for obligation in unmet))
        return replace(
            base, reason=f"it is not known to be defined: that needs {', '.join(map(plain, conditions))}"
        ), counts + conditions
    finite, unbounded = prover.finiteness
    if unbounded is not None:
        kind = "an expectation" if unbounded.operator is EXPECTATION else "a supremum or infimum"
        return replace(
            base, reason=f"{kind} in it is not known to be finite; assume bounds on what stands under it"
        ), counts
    theorem = prover.prove(problem.claim, budget)
    if theorem is None:
        return replace(base, reason="neither a proof nor a counterexample was found"), counts
    relied_on = {problem.defaults[h] for t in (theorem, *finite) for h in t.hypotheses if h in problem.defaults}
    if relied_on and not hunt.has_defined_point and prover.contradiction():
        return replace(base, reason=f"the assumptions do not let {_listed(relied_on)} be bounded"), []
    reasons = [f"taking {_listed(relied_on)} to be bounded"] if relied_on else []
    reasons += [] if hunt.samples else ["no values that meet the assumptions were found"]
    return replace(
        base, verdict="proved", uses=sorted(theorem.lemmas - {""}) or ["algebra"], reason="; ".join(reasons)
    ), []


def _compares_through_one(usual: Mapping[Var, str], left: Term, right: Term) -> bool:
    """R < 1 ≤ T would rescue R ≤ T, by assuming in effect what is claimed."""
    own = [{usual.get(v) for v in one.free - other.free} for one, other in ((left, right), (right, left))]
    return any(_USUAL[1] in large and _USUAL[2] in small for large, small in (own, own[::-1]))


def _listed(names: set[str]) -> str:
    return " and ".join(plain(name) for name in sorted(names))


def _refuted(base: Verdict, hunt: Hunt, trial: Trial) -> Verdict:
    if base.opaque:
        return replace(base, reason=f"it depends on the meaning of {_listed(set(base.opaque))}, which is not modelled")
    reason = "" if hunt.claim == hunt.problem.claim else "the supremum or infimum is shown at one of its points"
    return replace(base, verdict="refuted", counterexample=shown(hunt, trial), reason=reason)


def _at_equality(problem: Problem, hunt: Hunt) -> Trial | None:
    """Balls cannot show that ln 4 < 2 ln 2 fails, but a proof that the two sides are equal can."""
    claim = problem.claim
    if claim.operator is not NOT and oriented(claim).operator is not LT:
        return None
    left, right = (claim.operands[0] if claim.operator is NOT else claim).operands
    defined = [trial for trial in hunt.samples if hunt.meets_all(trial) and hunt.score(trial) is not None]
    prover = Prover(problem, hunt, extra=[obligation.formula for obligation in problem.obligations])
    return defined[0] if defined and prover.prove(left.eq(right)) else None


def _why_vacuous(problem: Problem, hunt: Hunt) -> str | None:
    # Only an assumption for all numbers can force something to be unbounded, and so clash with the defaults.
    parts = [part for hypothesis in problem.hypotheses for part in Constraint.parts_of(hypothesis)]
    is_harmless = not any(
        v.sort != OUTCOME and guard.operator not in (Range, None) for c in parts for v, guard in c.binders
    )
    if not hunt.samples and Prover(problem, hunt, defaults=is_harmless).contradiction():
        return "the assumptions contradict each other"
    extra = [obligation.formula for obligation in problem.obligations]
    if (extra or problem.conventions) and Prover(problem, hunt, extra, defaults=False).contradiction():
        return "the assumptions leave no point at which the step is defined"
    return None


def _are_fair(with_conditions: Reading, without: Reading) -> bool:
    """Conditions can all hold with room to spare, and none is the step itself with its terms moved."""
    added = [formula for formula in with_conditions.hypotheses if formula not in without.hypotheses]
    plain_ones = [oriented(f) for f in added if f.operator in RELATIONS and f.operands[0].sort == REAL]
    claim = oriented(without.claim)
    for condition in plain_ones if claim.operator in (LE, LT) else ():
        if constant_value(gap(condition) / gap(claim)) is not None:
            return False
    strict = [f.operands[0] < f.operands[1] for f in plain_ones if f.operator is LE]
    hunt = Hunt(Problem(replace(with_conditions, hypotheses=[*with_conditions.hypotheses, *strict])))
    hunt.gather(1)
    return bool(hunt.samples)


def _reading(reading: Reading, other: Reading) -> str:
    """What tells one reading from another."""
    printer = Printer()
    differing = [h for h in reading.hypotheses if h not in other.hypotheses]
    if sum(variable.name.startswith(UNSTATED) for variable in reading.claim.free) > 1:
        return f"{plain(reading.latex)} with a range for each index"
    if reading.claim != other.claim or not differing:
        return plain(reading.latex)
    return f"{plain(reading.latex)} given {', '.join(plain(printer.sentence(h)) for h in differing)}"
