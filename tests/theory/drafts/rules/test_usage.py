"""What the rules about symbols share: atoms, uses and edits."""

import random

import pytest

from tests.support.rules import document_of, findings_in, with_fix
from theory.drafts.rules.usage.index import usage_of

WORDS = r"""
    x x i n 1 _ ^ { } ( ) = , + ' d \sum_{i=1}^n \sum \int \dots \frac \hat \mathbf \text \{ \}
    : \\ & \quad \forall \partial \in x_i x_n f(x) \overset \left \right. \max_j \bf mu *
    \text{()} \text{,}
"""


def uses_in(latex):
    (formula,) = usage_of(document_of(f"${latex}$")).formulas
    return formula.uses


@pytest.mark.parametrize(
    "spellings",
    [
        [r"\hat{\mathbf{x}}", r"\boldsymbol{\widehat x}", r"\hat{\bf x}"],
        [r"\mathcal F", r"{\cal F}"],
        [r"x^*", r"x^\star", r"x^{\ast}", r"x^{*\top}"],
        [r"x'", r"x^\prime"],
        [r"\alpha", "α"],
    ],
)
def test_spellings_of_one_symbol_have_one_name(spellings):
    assert len({use.name for latex in spellings for use in uses_in(latex)}) == 1


@pytest.mark.parametrize(
    ("latex", "free"),
    [
        (r"\sum_{i=1}^n a_i = b_i", "nabi"),
        (r"\sum_{i < j} a_{ij}", "a"),
        (r"\{ x \in A : x > c \}", "Ac"),
        (r"\int_0^t f(s) \, ds", "tf"),
        (r"(\max_k a_k) + k", "ak"),
        (r"\sum_{i=1}^n (a_i", "na"),
    ],
)
def test_free_symbols(latex, free):
    assert "".join(use.name for use in uses_in(latex) if use.is_free) == free


def test_a_fix_is_spelled_with_the_authors_macro():
    text = r"\def\cF{\mathcal{F}} Let $\cF$ be a class, $f \in \cF$ and $D := \max_{f \in F} L(f)$."
    (finding,) = findings_in(text)
    assert r"\max_{f \in \cF}" in with_fix(text, finding)


def test_no_fix_reaches_into_a_macro():
    (finding,) = findings_in(r"\newcommand\sumj{\sum_{j=1}^n} $s = \sumj x_i$")
    assert finding.rule == "unused-index"
    assert not finding.fixes


@pytest.mark.parametrize("pair", ["{}", "()", ("x_{", "}"), (r"\hat{", "}")])
def test_deep_nesting_is_passed_over(pair):
    assert not uses_in(pair[0] * 200 + "x" + pair[1] * 200)


def test_jumbled_formulas_get_only_findings_that_lie_in_the_text():
    words = WORDS.split()
    chance = random.Random(0)
    for _ in range(150):
        formulas = [" ".join(chance.choices(words, k=chance.randint(1, 14))) for _ in range(3)]
        text = "\n\n".join(f"for all ${formula}$" for formula in formulas)
        for finding in findings_in(text):
            assert 0 <= finding.span.start < finding.span.end <= len(text)
