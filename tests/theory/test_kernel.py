"""Attempts to prove something false through the public rules."""

import copy
import pickle
from fractions import Fraction

import pytest

from theory.axioms import AXIOMS, suprema
from theory.errors import ProofError
from theory.kernel import rules
from theory.kernel.rules import Theorem
from theory.lemmas.bounded import STANDARD
from theory.lemmas.linear import linearity
from theory.lemmas.order import sup_upper
from theory.proof.calc import Proof, StepError
from theory.terms.core import ADD, Const, Lambda, Number, Term, Var, substitute
from theory.terms.language import (
    FALSE,
    E,
    Exists,
    ForAll,
    Range,
    Sum,
    Sup,
    define,
    exp,
    floor,
    integer,
    ln,
    natural,
    sqrt,
)
from theory.terms.sorts import ALPHA, BOOL, REAL, function, law_of

x, y, n = Var("x"), Var("y"), Var("n")


def follows(claim, *premises):
    try:
        rules.arithmetic(claim, *map(rules.assume, premises))
    except ProofError:
        return False
    return True


def test_theorems_cannot_be_built_outside_the_kernel():
    true = rules.reflexivity(x)
    for attempt in (
        lambda: Theorem(frozenset(), FALSE),
        lambda: type("Forged", (Theorem,), {}),
        lambda: copy.copy(true),
        lambda: copy.deepcopy(true),
        lambda: pickle.dumps(true),
        lambda: object.__new__(Theorem).claim,
        lambda: rules.generalize(x, object.__new__(Theorem)),
        lambda: rules.axiom("everything"),
    ):
        with pytest.raises(ProofError):
            attempt()


def test_a_lookalike_is_no_premise():
    class Lookalike:
        hypotheses, claim, axioms = frozenset(), FALSE, frozenset()

    with pytest.raises(ProofError):
        rules.arithmetic(Number(0).eq(1), Lookalike())


def test_theorems_terms_and_axioms_cannot_be_changed():
    true = rules.reflexivity(x)
    for attempt in (
        lambda: setattr(true, "claim", FALSE),
        lambda: object.__setattr__(true, "claim", FALSE),
        lambda: setattr(x, "name", "y"),
        lambda: x.__init__("y"),
        lambda: setattr(suprema.sup_upper, "premises", ()),
    ):
        with pytest.raises(AttributeError):
            attempt()
    with pytest.raises(TypeError):
        AXIOMS["mine"] = suprema.sup_upper
    with pytest.raises(TypeError):
        type("Agreeable", (Term,), {"__eq__": lambda *_: True})


def test_terms_keep_their_form():
    assert x / x != Number(1)
    assert x + y != y + x
    assert Sum(x, Range(1, n), x) == Sum(y, Range(1, n), y)
    with pytest.raises(ProofError):
        bool(x > 0)
    with pytest.raises(ProofError):
        x + 0.1
    with pytest.raises(ProofError):
        x + (x > 0)


def test_substitution_does_not_capture():
    assert substitute(Exists(y, y > x), {x: y}) == Exists(n, n > y)
    everything_exceeded = rules.assume(ForAll(x, Exists(y, y > x)))
    assert rules.specialize(everything_exceeded, y).claim != Exists(y, y > y)


def test_a_body_cannot_leave_its_binder():
    body = Lambda(x, x > 0).body
    for attempt in (
        lambda: rules.assume(body),
        lambda: Lambda(y, body),
        lambda: substitute(x > 0, {x: body.operands[0]}),
    ):
        with pytest.raises(ProofError):
            attempt()


def test_a_constrained_variable_cannot_be_generalized():
    with pytest.raises(ProofError, match="constrains it"):
        rules.generalize(x, rules.assume(x > 0))


def test_instantiation_reaches_the_hypotheses():
    assert rules.instantiate(rules.assume(x > 0), {x: Number(-1)}).hypotheses == {Number(-1) > 0}


def test_rules_check_the_shape_of_their_premises():
    for attempt in (
        lambda: rules.modus_ponens(rules.assume((x > 1).implies(x > 0)), rules.assume(x > 2)),
        lambda: rules.modus_ponens(rules.assume((x > 1) | FALSE), rules.assume(x > 1)),
        lambda: rules.specialize(rules.assume(Exists(x, x > 0)), Number(0)),
        lambda: rules.rewrite(rules.assume(x <= y), Lambda(n, n > 0), rules.assume(x > 0)),
        lambda: rules.rewrite(rules.assume(x.eq(y)), Lambda(n, n > 1), rules.assume(x > 0)),
        lambda: rules.assume(x),
        lambda: rules.definition(ADD),
    ):
        with pytest.raises(ProofError):
            attempt()


def test_a_definition_cannot_hide_a_variable_or_a_sort():
    a, b = Var("a", ALPHA), Var("b", ALPHA)
    for body in (x + 1, ForAll(a, ForAll(b, a.eq(b)))):
        with pytest.raises(ProofError):
            define("c", [], body)


def test_constants_of_one_name_are_not_confused():
    zero, one = define("c", [], Number(0)), define("c", [], Number(1))
    assert not follows(zero.eq(one))
    assert not follows(Const("add", ADD.sort)(1, 1).eq(2))


@pytest.mark.parametrize(
    ("claim", "premises", "expected"),
    [
        ((x / x).eq(1), [], False),
        ((x / x).eq(1), [x.ne(0)], True),
        ((Number(1) / 0).eq(0), [], False),
        ((1 / n).eq(0), [natural(n), n >= 2], False),
        (n >= 2, [natural(n), n > 1], True),
        (x >= 2, [x > 1], False),
        (integer(n / 2), [integer(n)], False),
        (integer(n * n - n), [integer(n)], True),
        (integer(x + y), [integer(x)], False),
        (floor(x + n).eq(floor(x) + n), [integer(n)], True),
        (floor(x + y).eq(floor(x) + floor(y)), [], False),
        (floor(Number(Fraction(-1, 2))).eq(-1), [], True),
        ((x ** Fraction(1, 2)).eq(1), [], False),
        ((x**-1 * x).eq(1), [], False),
        (exp(x) > 0, [], False),
        (Var("p", BOOL) | ~Var("p", BOOL), [], True),
    ],
)
def test_arithmetic(claim, premises, expected):
    assert follows(claim, *premises) is expected


def test_names_do_not_reach_the_solver():
    hostile = Var("a0) (assert false) (")
    assert not follows(hostile > 0)


@pytest.mark.parametrize(
    ("claim", "hints"),
    [
        # An unbounded supremum is no upper bound.
        (Number(5) <= Sup(x, Lambda(x, x > 0), x), sup_upper.at(u=5)),
        # The supremum over nothing is below nothing.
        (Sup(x, Lambda(x, FALSE), x) <= 0, suprema.sup_least),
        # A mean that may not exist is not linear.
        (E(x, Var("D", law_of(REAL)), x + 1).eq(E(x, Var("D", law_of(REAL)), x) + 1), linearity),
        # Nor is an infinite sum.
        (Sum(x, Lambda(x, natural(x)), 2 * x).eq(2 * Sum(x, Lambda(x, natural(x)), x)), linearity),
        (sqrt(x) >= 0, ()),
        (exp(ln(x)).eq(x), AXIOMS["exp-of-ln"]),
    ],
)
def test_premises_of_axioms_are_enforced(claim, hints):
    with pytest.raises(StepError):
        Proof([], STANDARD).note(claim, by=hints)


def test_a_bounded_supremum_is_an_upper_bound():
    f = Var("f", function(REAL, REAL))
    proof = Proof([ForAll(x, (f(x) >= 0) & (f(x) <= 1))], STANDARD)
    assert "sup-upper" in proof.note(f(5) <= Sup(x, Lambda(x, x > 0), f(x)), by=sup_upper).axioms
