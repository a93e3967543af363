"""The reader gives the author's meaning, or says where it stopped."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.parser import parser
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.shapes import LAW, OMEGA
from theory.drafts.reading.steps import Display
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.sorts import OUTCOME, REAL, function, set_of
from theory.printing.printer import Printer

a, b, c, n, x, i = (Var(name) for name in "abcnxi")
family, f = Var("w", function(REAL, REAL), 1), Var("f", function(REAL, REAL))
X = Var("X", function(OUTCOME, REAL))(OMEGA)
DECLARED = [r"X \text{ random}", r"f \text{ function}", r"\hat{L} \text{ constant}"]


def readings(text, assume=DECLARED):
    return [
        variants[0].claim.operands[0]
        for variants in Display(
            Formula.of(text + " = 0"), [Formula.of(a) for a in assume]
        ).readings(0)
    ]


def test_the_grammar_has_no_conflicts():
    assert parser().options.strict


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a/bc", a / (b * c)),
        (r"a/b \cdot c", a / b * c),
        ("-a^2", -(a**2)),
        ("x^23", x**2 * 3),
        (r"\frac12x", Number(1) / 2 * x),
        (r"{a \over b}", a / b),
        ("{a + b}c", a + b * c),
        (r"1{,}000 + 0.25", Number(1000) + Fraction(1, 4)),
        (r"\ln(x)^2", L.ln(x) ** 2),
        (r"\ln x^2", L.ln(x**2)),
        (r"\log_2(x)", L.ln(x) / L.ln(2)),
        (r"\mathrm{e}^x", L.exp(x)),
        ("||a| - |b||", L.Abs(L.Abs(a) - L.Abs(b))),
        ("|a|b|c|", L.Abs(a) * b * L.Abs(c)),
        ("|1 - 2|x||", L.Abs(1 - 2 * L.Abs(x))),
        ("(x)_+", L.Max(x, 0)),
        (r"\sum_{i=1}^n w_i + a", L.Sum(i, L.Range(1, n), family(i)) + a),
        (r"\sum_{i=1}^n w_i - i", L.Sum(i, L.Range(1, n), family(i) - i)),
        (
            r"\sum_{i \in [n]} w_i + \sum_{1 \le i \le n} i",
            L.Sum(i, L.Range(1, n), family(i)) + L.Sum(i, L.Range(1, n), i),
        ),
        (r"\max_{i=1,\dots,n} -w_i", L.Sup(i, L.Range(1, n), -family(i))),
        (r"\mathbb{E}[X]^2", L.E(OMEGA, LAW, X) ** 2),
        (r"\Pr[X > a, X < b]", L.P(OMEGA, LAW, (X > a) & (X < b))),
        (r"\mathbf{1}_{[a,b)}(x)", L.indicator((a <= x) & (x < b))),
        ("f(a + b)", f(a + b)),
        ("a(a + b)", a * (a + b)),
        (r"\widehat L + \hat{L}", Var(r"\hat{L}") + Var(r"\hat{L}")),
        ("n_+ n_{-}", Var("n_+") * Var("n_-")),
        ("α · β", Var(r"\alpha") * Var(r"\beta")),
    ],
)
def test_the_meaning(text, meaning):
    assert readings(text) == [meaning]


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        (r"\ln n/n", [L.ln(n) / n, L.ln(n / n)]),
        (r"\ln n x", [L.ln(n * x), L.ln(n) * x]),
        (
            r"1/n \sum_{i=1}^n i",
            [1 / n * L.Sum(i, L.Range(1, n), i), 1 / (n * L.Sum(i, L.Range(1, n), i))],
        ),
        (r"\mathbb{E}(X - a)^2", [L.E(OMEGA, LAW, (X - a) ** 2), L.E(OMEGA, LAW, X - a) ** 2]),
        (r"\mathbb{E}(X)^2", [L.E(OMEGA, LAW, X) ** 2, L.E(OMEGA, LAW, X**2)]),
    ],
)
def test_two_plausible_readings_are_both_kept(text, meanings):
    assert readings(text) == meanings


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("a + b) + x", ") + x"),
        ("(a + b", "(a + b"),
        ("(a + b] + c", "(a + b]"),
        (r"a + \foo{b}", r"\foo"),
        ("a + * b", "* b"),
        (r"2\frac12", r"\frac12"),
        ("{a + b}^2", "^2"),
        ("a + 1e-3", "1e-3"),
        ("a + log(x)", "log"),
        ("(" * 50 + "x" + ")" * 50, "(" * 10 + "x"),
        ("1" * 101, "1"),
        pytest.param(r"\nabla " * 1200 + "x", r"\nabla", id="gradients"),
        ("x+" * 200 + "x", "x"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(text, culprit):
    with pytest.raises(Unread) as error:
        readings(text)
    assert text[error.value.position :].startswith(culprit)


def test_the_degree_is_limited():
    with pytest.raises(Unread, match="up to 1000"):
        readings("((x + 1)^{200})^{200}")


def compound(parts):
    one = st.sampled_from(
        [
            Term.__neg__,
            L.sqrt,
            L.exp,
            L.ln,
            L.Abs,
            L.floor,
            L.ceil,
            L.factorial,
            L.tanh,
            L.signum,
            f,
            family,
        ]
    )
    two = st.sampled_from(
        [
            Term.__add__,
            Term.__sub__,
            Term.__mul__,
            Term.__truediv__,
            Term.__pow__,
            L.Min,
            L.Max,
            L.binomial,
            L.root,
        ]
    )
    domains = st.sampled_from(
        [
            L.Range(1, n),
            L.Range(a, b + 1),
            Var(r"\mathcal{H}", set_of(REAL)),
            Lambda(c, c.eq(1) | c.eq(a)),
        ]
    )
    relations = st.sampled_from([Term.__le__, Term.__gt__, Term.eq, Term.ne])
    simple = st.builds(lambda relation, u, v: relation(u, v), relations, parts, parts)
    conditions = (
        simple | st.builds(Term.__and__, simple, simple) | st.builds(Term.__or__, simple, simple)
    )
    return st.one_of(
        st.builds(lambda operation, u: operation(u), one, parts),
        st.builds(lambda operation, u, v: operation(u, v), two, parts, parts),
        st.builds(lambda operation, u, v: operation(u, v), two, parts, parts),
        st.builds(
            lambda op, domain, u: op(domain, Lambda(i, u)),
            st.sampled_from([L.SUM, L.PRODUCT, L.SUP, L.INF]),
            domains,
            parts,
        ),
        st.builds(
            lambda op, u: op(LAW, Lambda(OMEGA, u)),
            st.sampled_from([L.EXPECTATION, L.VARIANCE]),
            parts,
        ),
        st.builds(lambda event: L.P(OMEGA, LAW, event), conditions),
        st.builds(L.indicator, conditions),
        st.builds(L.If, conditions, parts, parts),
    )


symbols = st.sampled_from(
    [a, n, i, X, Var(r"\delta"), Var(r"\hat{L}"), Var("n_+"), Var("x'"), Var("y^*"), L.PI]
)
numerals = st.sampled_from([0, 1, 2, 10, Fraction(1, 4)]).map(Number)


@settings(max_examples=600)
@given(st.recursive(symbols | numerals, compound, max_leaves=8))
def test_printing_and_then_reading_gives_the_term_back(term):
    assert readings(Printer()(term)) == [term]


PIECES = [
    r"x",
    r"y",
    r"1",
    r"2",
    r".",
    r"+",
    r"-",
    r"/",
    r"^",
    r"_",
    r"{",
    r"}",
    r"(",
    r")",
    r"[",
    r"]",
    r"|",
    r"'",
    r"!",
    r",",
    r";",
    r"=",
    r"<",
    r"\le",
    r"\frac",
    r"\sqrt",
    r"\sum",
    r"\max",
    r"\ln",
    r"\left",
    r"\right",
    r"\in",
    r"\dots",
    r"\{",
    r"\}",
    r"\hat",
]
PIECES += [
    r"\mathbb{E}",
    r"\mathbb{1}",
    r"\Pr",
    r"\text{ for all }",
    r"\text{ random}",
    r"\begin{cases}",
    r"\end{cases}",
    "&",
    r"\\",
]
soup = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)


@settings(max_examples=1500)
@given(soup, st.just("nothing") | soup)
def test_any_text_is_read_or_refused(text, assumption):
    try:
        assert readings(text, [assumption])
    except Unread as error:
        assert str(error)
