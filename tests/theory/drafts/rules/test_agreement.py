import pytest

from tests.support.rules import findings_in, with_fix


def proved(stated, reached, hypothesis="", ending=""):
    return (
        rf"\begin{{lemma}} {hypothesis} Always \[ {stated} . \] \end{{lemma}}"
        rf"\begin{{proof}} We get \[ {reached} . \] {ending} \end{{proof}}"
    )


def places(text, rule):
    return [finding.span.text for finding in findings_in(text, rule)]


@pytest.mark.parametrize(
    ("stated", "reached", "place"),
    [
        (r"R_T \le 2 G \sqrt{T}", r"R_T \le S_T \le 3 G \sqrt{T}", "2"),
        (r"R_T \le 2 G \sqrt{T}", r"R_T \le (1 + \sqrt2) G \sqrt{T}", "2"),
        (r"R_T \le 2 G \sqrt{T}", r"3 G \sqrt{T} \ge R_T", "2"),
        (r"R_T \ge 3 G", r"R_T \ge 2 G", "3"),
        (r"p_n \le e^{-2 n t^2}", r"p_n \le e^{-n t^2}", r"e^{-2 n t^2}"),
        (r"r_n \le L / n^3", r"r_n \le L / n^2", "3"),
        (r"V(X) = a^2 + b", r"V(X) = a^2 - b", "+"),
        (r"r_n \le \frac{G D}{2}", r"r_n \le D G", r"\frac{G D}{2}"),
        (r"p \le 2 \exp(-2 t^2 / n)", r"p \le 2 \exp(-t^2 / (2n))", "-2 t^2 / n"),
        (r"V(X) \le 1/4", r"V(X) \le 1/2", "4"),
        (r"r_n \le 2 \ln n", r"r_n \ge 2 \ln n", r"\le"),
    ],
)
def test_a_proof_that_falls_short(stated, reached, place):
    assert places(proved(stated, reached), "proof-mismatch") == [place]


@pytest.mark.parametrize(
    "text",
    [
        proved(r"R_T \le 4 G \sqrt{T}", r"R_T \le (1 + 2\sqrt2) G \sqrt{T}"),
        proved(r"r_n \le L / n", r"r_n \le L / n^2"),
        proved(r"r_n \le 4 (f(x) - f(y))", r"r_n \le 2 (f(x) - f(y))"),
        proved(r"r_n \le 4 \ln a", r"r_n \le 2 \ln a"),
        proved(r"r_n \le -2 a", r"r_n \le -3 a"),
        proved(r"r_n \le a L^3", r"r_n \le a L^2", hypothesis=r"Let $L \ge 1$."),
        proved(r"r_n \le a L^2", r"r_n \le a L^3", hypothesis=r"Let $L \in (0, 1)$."),
        proved(r"r_n \le M \|p - q\|", r"r_n \le M \|q - p\|"),
        proved(r"V(X) = a / 2", r"V(X) = 0.5 a"),
        proved(r"r_n \le \epsilon", r"r_n \le 2\epsilon", ending=r"Now rescale $\epsilon$."),
        proved(r"r_n \le 2 a", r"r_n \le 3 a", ending=r"A finer count gives $r_n \le 2 a$."),
        proved(r"r_n \le 2 a", r"s_n \le 3 a"),
    ],
)
def test_a_proof_that_gives_enough(text):
    assert places(text, "proof-mismatch") == []


def test_the_statement_is_offered_the_constant_of_its_proof():
    text = proved(r"r_n \le \frac{a}{4}", r"r_n \le \frac{a}{2}")
    assert with_fix(text, findings_in(text, "proof-mismatch")[0]) == text.replace("4", "2")


WORDS = r"Under the conditions above, every iterate of the method satisfies $r_t \le %s L / t$."
ORIGINAL = rf"\section{{Results}} \begin{{theorem}}[Rate]\label{{a}} {WORDS % 2} \end{{theorem}}"


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (r"\begin{theorem}[Restatement of Theorem~\ref{a}] $r_t \le 3 L / t$.", ["3"]),
        (r"We restate Theorem~\ref{a}. \begin{theorem} $r_t \le 3 L / t$.", ["3"]),
        (r"\section{Proofs} \begin{theorem} " + WORDS % 3, ["3"]),
        (r"\section{Proofs} \begin{theorem} " + WORDS % 2, []),
        (r"\begin{theorem}[Rate, restated] $r_t \ge 2 L / t$.", [r"\ge"]),
        (r"\begin{theorem}[Sharper form of Theorem~\ref{a}] $r_t \le 1.5 L / t$.", []),
        (r"\begin{theorem}[Theorem~\ref{a}, restated] $r_t \le \frac{2 L}{t}$.", []),
    ],
)
def test_a_restated_theorem(copy, expected):
    assert places(ORIGINAL + copy + r"\end{theorem}", "restatement-mismatch") == expected


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (r"By \eqref{a}, $\|g\| \le 2 G$.", ["2"]),
        (r"\[ \|g\| \overset{\eqref{a}}{\le} 2 G \]", ["2"]),
        (r"By \eqref{a}, $\|g\| \le 4 G$.", []),
        (r"Recall from \eqref{a} that $\|g\| \le 4 G$.", ["4"]),
        (r"By \eqref{a} and convexity, $\|g\| \le 2 G$.", []),
        (r"We improve \eqref{a} to $\|g\| \le 2 G$.", []),
    ],
)
def test_a_quoted_equation(use, expected):
    text = rf"\begin{{equation}}\label{{a}} \|g\| \le 3 G . \end{{equation}} {use}"
    assert places(text, "citation-mismatch") == expected


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        (r"Recall that $V = \sum_i w_i x_i^3$.", ["3"]),
        (r"Here $V := \sum_i w_i x_i^3$.", ["3"]),
        (r"Now take instead $V := \sum_i w_i x_i^3$.", []),
        (r"\begin{example} Let $V := \sum_i w_i x_i^3$. \end{example}", []),
        (r"Recall that $V = \sum_i w_i x_i^2$.", []),
    ],
)
def test_a_repeated_definition(again, expected):
    text = rf"Define $V := \sum_i w_i x_i^2$. {again}"
    assert places(text, "definition-mismatch") == expected
