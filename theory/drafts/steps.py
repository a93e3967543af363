"""Has the steps of some documents decided, and announces each finding as soon as it stands."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeAlias

from theory.drafts.cache import Cache
from theory.drafts.context.claims import Claim
from theory.drafts.context.facts import Fact
from theory.drafts.context.walker import paper_of
from theory.drafts.deciding.pool import outcomes_of
from theory.drafts.findings import ERROR, Finding
from theory.drafts.judging import Judge
from theory.drafts.results import Checked, Options
from theory.drafts.rules.catalogue import Silencer
from theory.drafts.tasks import Outcome, Task

_Asker: TypeAlias = Callable[[Judge], dict[Claim, tuple[Task, list[Fact]]]]
_Noter: TypeAlias = Callable[[Judge, Claim, Task, list[Fact], Outcome], None]


def check_steps(checked: Checked, options: Options) -> None:
    """Add the steps, and their findings, to what has been found of notation."""
    if options.has_cache:
        with closing(Cache()) as cache:
            _Run(checked, options, cache).run()
    else:
        _Run(checked, options, None).run()


class _Run:
    def __init__(self, checked: Checked, options: Options, cache: Cache | None) -> None:
        self.checked = checked
        self.options = options
        wanted = {"false-step", "near-miss", "theorem-mismatch"}.difference(options.ignored)
        seeks_slips = options.seeks_slips and bool(wanted)
        self.judges: list[Judge] = []
        for document in checked.documents:
            self.judges.append(Judge(paper_of(document, seeks_slips, options.checkpoint)))
        self.silencers = {
            judge: Silencer(judge.paper.document, options.ignored) for judge in self.judges
        }
        self.notation = list(checked.findings)
        self.outcomes = options.outcomes
        self.cache = cache
        self.announced: set[tuple[str, str | None, int]] = set()
        self.done = 0
        self.total = 0

    def decided(self, tasks: Iterable[Task]) -> Generator[None, None, None]:
        """Pauses once the known outcomes are there, and after each new one."""
        waiting = [task for task in dict.fromkeys(tasks) if not self.recall(task)]
        self.total += len(waiting)
        yield
        coming = outcomes_of(waiting, self.options.timeout, self.options.checkpoint)
        with closing(coming):
            for task, outcome in coming:
                self.outcomes[task] = outcome
                if self.cache:
                    self.cache.put(task, outcome)
                self.done += 1
                self.options.on_progress(self.done, self.total)
                yield

    def recall(self, task: Task) -> bool:
        """Whether its outcome is known without a worker."""
        if task not in self.outcomes and self.cache and (outcome := self.cache.get(task)):
            self.outcomes[task] = outcome
        return task in self.outcomes

    def run(self) -> None:
        waiting = deque(
            (judge, claim, claim.task)
            for judge in self.judges
            for claim in judge.paper.claims
            if isinstance(claim.task, Task)
        )
        with closing(self.decided([task for _, _, task in waiting])) as pauses:
            for _ in pauses:
                # A slip is reported once, so a finding waits for the steps before it.
                while waiting and waiting[0][2] in self.outcomes:
                    judge, claim, task = waiting.popleft()
                    judge.note(claim, self.outcomes[task])
                    self.announce(judge, claim)
        self.follow_up(Judge.conclusions, Judge.note_conclusion)
        self.follow_up(Judge.joins, Judge.note_join)
        for judge in self.judges:
            self.checked.notices += judge.paper.notices
            for claim, verdict in judge.verdicts():
                if not verdict.inline or verdict.verdict not in ("unread", "definition"):
                    self.checked.steps.append(verdict)
                    self.checked.claims.append(claim)

    def announce(self, judge: Judge, claim: Claim) -> None:
        found = judge.finding(claim)
        for finding in self.silencers[judge].unsilenced([found] if found else []):
            same = [other for other in self.notation if _is_same_slip(other, finding, claim)]
            if not same or finding.severity == ERROR or (finding.fixes and not same[0].fixes):
                self.checked.findings = [f for f in self.checked.findings if f not in same]
                self.checked.findings.append(finding)
                # Two drafts of one project may include the same file.
                key = (finding.rule, finding.file, finding.span.start)
                if finding.file is None or key not in self.announced:
                    self.announced.add(key)
                    self.options.on_finding(finding)

    def follow_up(self, ask: _Asker, note: _Noter) -> None:
        """Decide the tasks that the judges set in the light of the outcomes so far."""
        asked = [(judge, claim, *job) for judge in self.judges for claim, job in ask(judge).items()]
        deque(self.decided([task for _, _, task, _ in asked]), maxlen=0)
        for judge, claim, task, facts in asked:
            note(judge, claim, task, facts, self.outcomes[task])


def _is_same_slip(notation: Finding, step: Finding, claim: Claim) -> bool:
    is_here = claim.formula.span.holds(notation.span) and notation.line == step.line
    return is_here or any(related.span == step.span for related in notation.related)
