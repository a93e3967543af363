"""Statements that `numeric` evaluates, though they are no bounds to print."""

from dataclasses import replace

import pytest

from tests.support.variants import swapped, with_bound
from theory.bounds.extensions import massart, sharing
from theory.bounds.paper.setting import D, delta
from theory.logic.proof.calc import StepError


def at_whole_risk(statement, share):
    hypotheses = [swapped(h, share, delta) if D in h.free else h for h in statement.hypotheses]
    return replace(statement, hypotheses=hypotheses)


@pytest.mark.parametrize(
    ("statement", "false"),
    [
        (massart.massart, with_bound(massart.massart, lambda side: side / 2)),
        (sharing.feature_choice, at_whole_risk(sharing.feature_choice, sharing.for_a_choice)),
        (sharing.paired, at_whole_risk(sharing.paired, sharing.for_a_side)),
    ],
)
def test_the_kernel_proves_the_statement_and_not_a_stronger_one(statement, false):
    assert statement.theorem.claim == statement.claim
    with pytest.raises(StepError):
        false.theorem  # noqa: B018
