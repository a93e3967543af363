import pytest

from tests.support.rules import findings_in

COPYING = ("carried-change", "odd-copy")
TAIL = r"\sqrt{\frac{\ln(2/\delta)}{2n}}"


def places(*sides):
    chain = r" \\ &\le ".join(sides)
    text = rf"\begin{{align*}} R &\le {chain} \end{{align*}}"
    return [finding.span.text for finding in findings_in(text) if finding.rule in COPYING]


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


def odd_copies(*sides):
    """The places found in a chain, in a draft that has its first side twice more."""
    chain = r" \\ &\le ".join(sides)
    text = rf"\[ {sides[0]} \le u \le {sides[0]} \] \begin{{align*}} R &\le {chain} \end{{align*}}"
    findings = findings_in(text, "odd-copy")
    return [(f.span.text, f.fixes[0].text if f.fixes else None) for f in findings]


@pytest.mark.parametrize(
    ("before", "after", "wrong", "right"),
    [
        (r"a (1 - \eta \lambda)^t", r"b c (1 + \eta \lambda)^t", "+", "-"),
        (r"\sum_{i=1}^n a_i", r"2 \sum_{i=1}^m b_i", "m", "n"),
        (r"\sum_{i=1}^n a_i", r"\prod_{i=1}^n b_i", r"\prod", r"\sum"),
        (r"\max_{a \in A} f(a)", r"\min_{a \in A} g(a)", r"\min", r"\max"),
        (r"a \ln(2 K / \delta)", r"b \ln(4 K / \delta)", "4", "2"),
        (r"a (1 - \eta \lambda)^t", r"b (1 - \eta^2 \lambda)^t", "^2", ""),
        (r"a \|w_t - \eta g_t\|", r"b \|w_t - g_t\|", "-", None),
    ],
)
def test_a_phrase_of_the_draft_that_is_miscopied(before, after, wrong, right):
    assert odd_copies(before, after) == [(wrong, right)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"\exp(\sum_{i=1}^n a_i)", r"\prod_{i=1}^n \exp(a_i)"),
        (r"\max_{a \in A} (-f(a))", r"\min_{a \in A} f(a)"),
        (r"\sum_{k=0}^n k p_k", r"\sum_{k=1}^n k p_k"),
        (r"\sum_{i=1}^n a_i", r"\sum_{j=1}^n a_j"),
        (r"(1 - \eta \lambda)^{-1}", r"(1 + \eta \lambda) (1 - \eta \lambda)^{-2}"),
        (r"a_{t-1}^2 + 1", r"a_{t-2}^2 + 2"),
    ],
)
def test_a_phrase_that_a_step_changes_on_purpose(before, after):
    assert odd_copies(before, after) == []


def test_a_phrase_that_the_draft_has_elsewhere_is_no_miscopy():
    changed = r"(1 + \eta \lambda)"
    assert odd_copies(r"a (1 - \eta \lambda)", f"b {changed}", f"c {changed}") == []
