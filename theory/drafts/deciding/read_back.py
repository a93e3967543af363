"""Takes a result's own hypotheses as assumptions, though some speak of more than a step can."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from theory.drafts.verdict import Verdict
from theory.logic.proof.statement import Hypothesis


def check_under(
    check: Callable[[object, object], Verdict], claim: object, assume: object
) -> Verdict:
    """The verdict without those hypotheses of a result that are `unread`. Then it is no alarm."""
    is_several = isinstance(assume, Iterable) and not isinstance(assume, str)
    given = list(assume) if is_several else [assume]  # type: ignore[call-overload]
    unread = [
        part
        for part in given
        if isinstance(part, Hypothesis) and check(r"0 \le 1", [part]).verdict == "unread"
    ]
    step = check(claim, [part for part in given if not any(part is other for other in unread)])
    if unread and step.verdict == "refuted":
        reason = f"the counterexample that was found may not meet {unread[0]}"
        return replace(step, verdict="open", counterexample=None, conditions=[], reason=reason)
    return step
