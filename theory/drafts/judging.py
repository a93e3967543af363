"""Takes the claims of a paper to their verdicts and findings, each in the light of the others."""

from collections.abc import Iterator
from dataclasses import replace

from theory.drafts.context.claims import Claim
from theory.drafts.context.facts import Fact
from theory.drafts.context.walker import Paper
from theory.drafts.findings import Finding
from theory.drafts.rules.policy import Case, ruling_on
from theory.drafts.rules.wording import blank_verdict, finding_of, place_of, verdict_of
from theory.drafts.tasks import Aim, Origin, Outcome, Premise, Result, Role, Task
from theory.drafts.verdict import Verdict

_MOST_JOINED = 16  # Earlier claims and their assumptions, in one theorem.


class Judge:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.by_link = {claim.link: claim for claim in paper.claims}
        self.cases: dict[Claim, Case] = {}

    def note(self, claim: Claim, outcome: Outcome) -> None:
        assert isinstance(claim.task, Task)
        self.cases[claim] = Case(claim, claim.task, outcome)

    def steps_of(self, fact: Fact) -> list[Claim]:
        return [self.by_link[link] for link in fact.steps if link in self.by_link]

    def used(self, case: Case) -> list[tuple[Fact, Premise]]:
        return [(case.claim.facts[at], case.task.premises[at]) for at in case.outcome.used]

    def finding(self, claim: Claim) -> Finding | None:
        """The claim's own, unless it only inherits a slip. Those before it must be decided."""
        case = self.cases.get(claim)
        if case is None or not (ruling := ruling_on(case)).rule:
            return None
        chain, at = claim.link
        sources = [step for fact, _ in self.used(case) for step in self.steps_of(fact)[-1:]]
        before = self.by_link.get((chain, at - 1))
        if any(map(self.is_slip, sources)) or self.is_restated(case):
            return None
        if before and self.is_slip(before) and self.shares_slip(before, case):
            return None
        return finding_of(case, ruling)

    def is_restated(self, case: Case) -> bool:
        """Whether it says again what an earlier slip said, with the same meanings."""
        earlier = (fact for fact in case.claim.facts if fact.role is Role.EARLIER)
        same = (step for fact in earlier for step in self.steps_of(fact))
        return any(s.formula.key == case.claim.formula.key and self.is_slip(s) for s in same)

    def is_slip(self, claim: Claim) -> bool:
        return claim in self.cases and bool(ruling_on(self.cases[claim]).rule)

    def shares_slip(self, before: Claim, case: Case) -> bool:
        """Whether the side that two links share may be all that is wrong in both."""
        edits = (self.cases[before].outcome.edits, case.outcome.edits)
        if case.task.aim is Aim.CLOSED and not any(edits):
            return False
        kinds = [edit.kind for own in edits for edit in own]
        return "direction" not in kinds

    def conclusions(self) -> dict[Claim, tuple[Task, list[Fact]]]:
        """For each open conclusion of a statement, the task of deriving it from its proof."""
        found = {}
        for claim, case in self.cases.items():
            ruling = ruling_on(case)
            if claim.in_proof and ruling.verdict == "open" and not (ruling.rule or claim.hazard):
                more = (Premise(fact.formula, Role.CITED, fact.origin) for fact in claim.in_proof)
                premises = (*case.task.premises, *more)
                task = replace(case.task, premises=premises, seeks_slip=False, may_be_certain=False)
                found[claim] = task, [*claim.facts, *claim.in_proof]
        return found

    def note_conclusion(self, claim: Claim, task: Task, facts: list[Fact], found: Outcome) -> None:
        if found.result is Result.PROOF:
            self.cases[claim] = Case(replace(claim, facts=facts), task, found)

    def joins(self) -> dict[Claim, tuple[Task, list[Fact]]]:
        """For each proof from proved steps, the task of making them all one theorem."""
        found = {}
        for claim, case in self.cases.items():
            if case.has(Result.PROOF) and not claim.hazard:
                lemmas: dict[Fact, Premise] = {}
                self.gather(case, lemmas, {claim})
                if (
                    any(p.role is Role.EARLIER for p in lemmas.values())
                    and len(lemmas) <= _MOST_JOINED
                ):
                    found[claim] = self.join(case, lemmas)
        return found

    def gather(self, case: Case, lemmas: dict[Fact, Premise], open_claims: set[Claim]) -> None:
        """Add what a proof rests on, each after what it rests on in turn."""
        for fact, premise in self.used(case):
            steps = self.steps_of(fact) if premise.role in (Role.EARLIER, Role.CITED) else []
            cases = [self.cases[step] for step in steps if step in self.cases]
            is_proved = len(cases) == len(fact.steps) > 0 and all(map(_is_lemma, cases))
            if fact in lemmas or len(lemmas) > _MOST_JOINED:
                continue
            if not is_proved or open_claims.intersection(steps):
                lemmas[fact] = premise._replace(role=Role.HYPOTHESIS, origin=Origin.DOUBTFUL)
                continue
            for earlier in cases:
                self.gather(earlier, lemmas, {*open_claims, *steps})
                link = Fact(earlier.task.claim, Role.EARLIER, Origin.DOUBTFUL, earlier.claim.span)
                lemmas[link] = Premise(link.formula, link.role, link.origin, earlier.task.by)
            lemmas[fact] = premise._replace(role=Role.EARLIER)

    def join(self, case: Case, lemmas: dict[Fact, Premise]) -> tuple[Task, list[Fact]]:
        own = zip(case.claim.facts, case.task.premises, strict=True)
        sure = {fact: premise for fact, premise in own if premise.origin is not Origin.DOUBTFUL}
        for fact in lemmas:
            if fact in case.claim.also_sure:
                sure.setdefault(fact, Premise(fact.formula, fact.role, Origin.PROSE))
        by_formula: dict[str, tuple[Fact, Premise]] = {}
        for fact, premise in (*sure.items(), *lemmas.items()):
            by_formula.setdefault(premise.formula.key, (fact, premise))
        premises = tuple(premise for _, premise in by_formula.values())
        task = replace(case.task, aim=Aim.JOIN, premises=premises, seeks_slip=False)
        return task, [fact for fact, _ in by_formula.values()]

    def note_join(self, claim: Claim, task: Task, facts: list[Fact], outcome: Outcome) -> None:
        first = self.cases[claim]
        if outcome.result is not Result.PROOF:
            return
        outcome = replace(outcome, claim=first.outcome.claim)
        kept = [fact for fact, _ in self.used(first) if fact.steps]
        places = dict.fromkeys(f"the step on line {fact.span.line}" for fact in kept)
        joined = Case(
            replace(claim, facts=facts), task, replace(outcome, lemmas=[*outcome.lemmas, *places])
        )
        is_owed = any(premise.role is Role.EARLIER for _, premise in self.used(joined))
        if not is_owed or len(joined.conditions) < len(first.conditions):
            self.cases[claim] = joined

    def verdicts(self) -> Iterator[tuple[Claim, Verdict]]:
        for claim in self.paper.claims:
            if not isinstance(claim.task, Task):
                reason = f"{claim.task} ({place_of(claim.task.span)})"
                yield claim, blank_verdict(claim, "unread", reason)
            elif (case := self.cases.get(claim)) is not None:
                case.refuted_premise = self.refuted_premise(case)
                yield claim, verdict_of(case, ruling_on(case))

    def refuted_premise(self, case: Case) -> str:
        for step in (step for fact, _ in self.used(case) for step in self.steps_of(fact)):
            if step in self.cases and ruling_on(self.cases[step]).verdict in ("refuted", "vacuous"):
                return f"the step on line {step.span.line}"
        return ""


def _is_lemma(case: Case) -> bool:
    return case.has(Result.PROOF) and not (
        case.claim.hazard or case.unbounded or case.claim.maybe_not_numbers
    )
