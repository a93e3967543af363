import pytest

from tests.support.rules import findings_in

TAIL = r"\sqrt{\frac{\ln(2/\delta)}{2n}}"


def places(*sides):
    chain = r" \\ &\le ".join(sides)
    text = rf"\begin{{align*}} R &\le {chain} \end{{align*}}"
    return [finding.span.text for finding in findings_in(text, "carried-change")]


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        (rf"A(f) + {TAIL}", rf"B(f) - {TAIL}", "-"),
        (rf"A(f) + {TAIL}", rf"B(f) + {TAIL.replace('2n', '4n')}", "4"),
        (r"g + \|x_t - u\|^2", r"G + \|x_t + u\|^2", "+"),
        (r"a + \eta \sum_{t=1}^T \|g_t\|^2", r"D + \eta \sum_{t=2}^T \|g_t\|^2", "2"),
        (r"a + \sum_{t=1}^T b_t c_t", r"D + \prod_{t=1}^T b_t c_t", r"\prod"),
    ],
)
def test_a_carried_part_that_changes(before, after, place):
    assert places(before, after) == [place]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (rf"A(f) + {TAIL}", rf"B(f) + {TAIL}"),
        (rf"A + {TAIL}", rf"A + {TAIL.replace('2n', '1n')}"),  # The one change is the step.
        (r"\langle g(x), d \rangle + \frac{1}{2\beta} \|g(x)\|^2", r"-\frac{1}{2\beta} \|g(x)\|^2"),
        (r"\sum_{t=1}^T f_t(w_t)", r"f_1(w_1) + \sum_{t=2}^T f_t(w_t)"),
        (r"\sum_{k=1}^n k p^k q", r"p \sum_{k=0}^n (k + 1) p^k q"),
        (r"\eta \xi + \|x_{t-1} - u\|^2", r"2 \eta + \|x_{t-2} - u\|^2"),
        (r"1 + \frac{2 B \sqrt{p}}{\epsilon}", r"\frac{3 B \sqrt{p}}{\epsilon}"),
    ],
)
def test_a_change_that_the_step_accounts_for(before, after):
    assert places(before, after) == []


def test_a_change_and_its_undoing_are_one_finding():
    assert places(rf"A + {TAIL}", rf"B - {TAIL}", rf"C + {TAIL}") == ["-"]
