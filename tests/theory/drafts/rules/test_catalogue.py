import pytest

from tests.support.rules import findings_in
from theory.drafts.rules.catalogue import rules

MIXED = r"\[ a \le b \ge c \]"


@pytest.mark.parametrize("id", [id for id, rule in rules().items() if not rule.needs_prover])
def test_a_rule_finds_its_own_example(id):
    assert id in {finding.rule for finding in findings_in(rules()[id].example)}
    assert rules()[id].explanation


def test_a_comment_silences_a_rule_for_the_next_formula_alone():
    found = findings_in(f"% fracbound: ignore mixed-chain\n{MIXED}\n{MIXED}")
    assert [finding.line for finding in found] == [3]
