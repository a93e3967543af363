"""`% by: Theorem 6`, and the assumption that states its hypotheses."""

import pytest

from tests.support.documents import checked, closed, step_of, word
from theory.drafts.english.theorems import results_in
from theory.drafts.theorems import applied

RATE = r"\hat R^*(F) \le M \sqrt{\chi / N}"
GIVEN = [r"\hat R^*(F) \text{ as in Theorem 6.2}", "M > 0", r"N \in \mathbb{N}", r"\chi \ge 1"]


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        (r"R(\phi \circ F) \le L R(F)", "6.1"),
        (RATE, "6.2"),
        (r"A \le \frac{2B}{N} \sqrt{\chi} \sqrt{\sum_{j=1}^N K(z_j, z_j)}", "6.3"),
    ],
)
def test_each_part_is_conditional_on_its_setting_and_then_proved(claim, part):
    conditions = applied(step_of(claim), ["Theorem 6"]).outcome.conditions
    assert conditions[0].endswith(f"as in Theorem {part}}}")
    found = applied(step_of(claim, conditions), [])
    assert word(found.outcome) == "proved"
    assert found.proofs[0].covers(step_of(claim, conditions).readings[0][0])
    assert not found.proofs[0].covers(step_of(claim, conditions[1:]).readings[0][0])


def test_a_draft_ties_its_own_letters_to_the_theorem(tmp_path):
    given = "; ".join([*GIVEN, "N = m"])
    text = f"% by: Theorem 6\n% given: {given}\n\\[ {RATE.replace('N', 'm')} \\]"
    (step,) = checked(tmp_path, text).steps
    assert (step.verdict, step.uses[0][:11]) == ("proved", "Theorem 6.2")


def test_a_better_constant_is_neither_proved_nor_refuted():
    claim = RATE.replace("/ N", "/ (2N)")
    outcome = applied(step_of(claim, GIVEN), ["thm6.2"]).outcome
    assert (word(outcome), "gives only" in outcome.reason) == ("open", True)
    assert word(closed(claim, GIVEN)) == "open"


def test_the_setting_of_one_symbol_says_nothing_of_another():
    assert word(applied(step_of(RATE.replace("F", "G"), GIVEN), []).outcome) == "open"


def test_a_step_without_its_letters_is_left_to_the_search():
    assert applied(step_of(r"x \le x + 1"), ["Theorem 6"]) is None


def test_names():
    names = ["Theorem 6", "thm6.2", "Theorem 6.4", "Theorem 6.21", "Theorem 16", "Theorem 61"]
    assert [len(results_in(name)) for name in names] == [3, 1, 0, 0, 0, 0]
