"""Attempts to prove something false through the public rules."""

import copy
import copyreg
import pickle
from fractions import Fraction
from random import Random
from unittest.mock import ANY

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Token

from tests.support.models import Model
from theory.bounds.results.catalogue import STATEMENTS
from theory.errors import ProofError
from theory.logic.axioms import AXIOMS, probability, sums, suprema
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort
from theory.logic.kernel.enclosures import Undecided, exact
from theory.logic.kernel.evaluation import World, program
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained
from theory.logic.lemmas.order import sup_upper
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, StepError
from theory.logic.proof.lemma import law
from theory.logic.terms import language as L
from theory.logic.terms.core import ADD, Const, Lambda, Number, Term, Var, substitute
from theory.logic.terms.language import (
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
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, function, law_of

x, y, n = Var("x"), Var("y"), Var("n")
_law, _S, _b = Var("D", law_of(REAL)), Var("S", function(REAL, BOOL), 1), Var("b", BOOL)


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
        lambda: setattr(suprema.sup_upper, "premises", ()),
    ):
        with pytest.raises(AttributeError):
            attempt()
    x.__init__("y")
    assert x.name == "x"
    with pytest.raises(TypeError):
        AXIOMS["mine"] = suprema.sup_upper
    with pytest.raises(TypeError):
        type("Agreeable", (Term,), {"__eq__": lambda *_: True})
    with pytest.raises(TypeError):
        type("Agreeable", (Var,), {"__eq__": lambda *_: True, "__module__": Var.__module__})


def test_editing_an_axiom_does_not_change_what_the_kernel_accepts(monkeypatch):
    before = rules.axiom("exp-tangent").claim
    monkeypatch.setitem(vars(AXIOMS["exp-tangent"]), "conclusion", Number(0).eq(1))
    assert rules.axiom("exp-tangent").claim == before


def test_a_pickle_cannot_bring_a_theorem_to_life():
    class Disguised:
        def __reduce__(self):
            return copyreg._reconstructor, (Theorem, object, None)  # noqa: SLF001

    revived = pickle.loads(pickle.dumps(Disguised()))
    assert type(revived) is Theorem
    for attempt in (
        lambda: revived.claim,
        lambda: rules.arithmetic(FALSE, revived),
        lambda: rules.cite("a", revived),
    ):
        with pytest.raises(ProofError, match="not a theorem"):
            attempt()


def test_a_new_handle_does_not_inherit_the_record_of_a_dead_one():
    for _ in range(20):
        rules.assume(FALSE)
        with pytest.raises(ProofError):
            object.__new__(Theorem).claim  # noqa: B018


def test_a_variable_keeps_no_foreign_notion_of_equality():
    assert Var(Token("LETTER", "x")) == x == Var(Token("NAME", "x"))
    assert Var(Token("LETTER", "x")) == Var(Token("NAME", "x"))
    with pytest.raises(TypeError):
        Var("x", REAL, ANY)
    with pytest.raises(ProofError):
        Var("x", ANY)


def test_numbers_do_not_overflow():
    large = Number(Fraction(np.int64(2**32)))
    assert not follows(Number(2) ** (large * large) < 2)
    assert rules.field(large * large, Number(2**64)).claim == (large * large).eq(2**64)
    assert follows(Number(10**5000) > 10**5000 - 1)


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


def test_a_constant_of_an_axiom_cannot_become_its_bound_variable():
    """E c = c at c = x must not say that a variable equals its own mean."""
    outcome, law = Var("x", ALPHA), probability.mu
    value = Var("f", function(ALPHA, REAL))(outcome)
    instance = rules.instantiate(rules.axiom("expectation-of-constant"), {Var("c"): value})
    assert instance.claim != E(outcome, law, value).eq(value)
    assert instance.claim == E(Var("y", ALPHA), law, value).eq(value)


def test_instantiating_a_sort_neither_captures_nor_frees_a_variable():
    namesake = Var("x", ALPHA)
    vacuous = rules.instantiate_sorts(
        rules.generalize(namesake, rules.assume(x > 0)), {ALPHA: REAL}
    )
    assert rules.specialize(vacuous, Number(0)).claim == (x > 0)
    merged = rules.instantiate_sorts(rules.assume(namesake.eq(Var("y", ALPHA))), {ALPHA: REAL})
    with pytest.raises(ProofError, match="constrains it"):
        rules.generalize(x, merged)


def test_only_a_sort_variable_can_be_instantiated():
    """The reals have three members and the truth values two."""
    many = rules.assume(Exists(x, Exists(y, Exists(n, x.ne(y) & y.ne(n) & x.ne(n)))))
    assert rules.instantiate_sorts(many, {REAL: BOOL}).claim == many.claim


def test_eta_keeps_a_variable_that_occurs_twice():
    diagonal = Lambda(x, x + x)
    assert diagonal.contracted is None
    assert diagonal != Lambda(y, x + y)
    assert Lambda(x, Lambda(y, y - x)) != Lambda(x, Lambda(y, x - y))


def test_a_witness_cannot_leave_its_block():
    with pytest.raises(ProofError, match="constrains it"):
        logic.exists_elimination(rules.assume(Exists(x, x > 0)), y, rules.assume(y > 0))


def test_the_procedures_own_names_capture_nothing():
    for name in "abx":
        with pytest.raises(ProofError, match="reserved"):
            rules.mean_value(Lambda(y, y * Var(name + "§d")))
    outside = Var("§e0")
    with pytest.raises(ProofError):
        rules.intervals(Sum(x, Range(1, 1), outside).eq(1), {outside: (Fraction(0), Fraction(0))})
    assert rules.intervals(
        Sum(x, Range(1, 1), outside).eq(0), {outside: (Fraction(0), Fraction(0))}
    )


def test_evaluation_drops_no_argument():
    f, g = Var("f", function(REAL, REAL)), Var("g", function(REAL, REAL))
    with pytest.raises(Undecided):
        program(L.If(L.TRUE, f, g)(0))(World({f: exact(3)}))


@pytest.mark.parametrize("id", [id for id, statement in STATEMENTS.items() if statement.confidence])
def test_nothing_in_a_confidence_bound_can_be_chosen_after_the_sample(id):
    statement = STATEMENTS[id]
    inside = {statement.confidence.sample, statement.uniform_in, *(statement.for_all or ())[:1]}
    for term in (statement.claim, *statement.hypotheses):
        assert inside.isdisjoint(term.free)
    chosen = Var("choice", function(statement.confidence.sample.sort, REAL))(
        statement.confidence.sample
    )
    for constant in (
        variable for variable in statement.event.free - inside if variable.sort == REAL
    ):
        adaptive = L.P(*statement.confidence[:2], substitute(statement.event, {constant: chosen}))
        assert (
            rules.instantiate(rules.assume(statement.claim), {constant: chosen}).claim.operands[0]
            != adaptive
        )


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
        # Outside its domain a term has a value, but no particular one.
        (FALSE, [(1 / x).eq(5), x.eq(0)], False),
        (FALSE, [(x**-1).eq(5), x.eq(0)], False),
        (FALSE, [(x ** Fraction(1, 2)).eq(-5), x.eq(-1)], False),
        (FALSE, [(x ** Fraction(2, 3)).eq(-5), x.eq(-1)], False),
        (FALSE, [floor(n / x).eq(9), x.eq(0), n.eq(1)], False),
        (integer(n**-1), [natural(n)], False),
        (integer(n ** Fraction(1, 2)), [natural(n)], False),
        (FALSE, [Range(1, 0, n)], True),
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
        # An empty set has no member, no maximum and no term, and a reversed range is empty.
        (L.NonEmpty(Range(1, 0)), Number(1)),
        (Exists(n, Sup(x, Range(1, 0), x).eq(n), within=Range(1, 0)), maximum_attained),
        (Number(1) <= Sup(x, Range(1, 0), x), sup_upper.at(u=1)),
        (Sum(x, Range(1, 0), L.indicator(x.eq(1)) * x).eq(1), sums.sum_of_one_term),
        (L.size(Range(1, -1)).eq(-1), size_of_range),
        # An infinite set is not finite for lying in another.
        (L.Finite(natural), sums.subset_finite),
        # A bound may not depend on the variable that it bounds.
        (L.Bounded(Lambda(x, x)), L.Abs(x)),
        (L.BoundedAbove(natural, Lambda(x, x)), x),
        (L.BoundedAbove(Lambda(x, x > 0), Lambda(x, 1 / x)), Number(1)),
        # An event of probability 0 gives no law.
        (
            E(x, L.Given(_law, Lambda(x, FALSE)), 1).eq(
                E(x, _law, L.indicator(FALSE) * 1) / L.P(x, _law, FALSE)
            ),
            probability.conditional_law,
        ),
        # A coordinate beyond the last is not drawn.
        (
            E(_S, L.iid(Number(1), L.COIN), L.sign(_S(2))).eq(
                E(
                    _S,
                    L.iid(Number(1), L.COIN),
                    E(_b, L.COIN, L.sign(L.If(Number(2).eq(2), _b, _S(2)))),
                )
            ),
            law(probability.fubini_coordinate).at(p=2, G=Lambda(_S, L.sign(_S(2)))),
        ),
        # 0 to the power 0 is 1, and 0 has no negative power.
        ((Number(0) ** (x - x)).eq(0), AXIOMS["power-of-zero"]),
        ((Number(0) ** (Number(-1) + 1)).eq(Number(0) ** -1 * 0), AXIOMS["integer-power"]),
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


VALUES = [0, 0, 1, -1, 2, 3, Fraction(1, 2), Fraction(-3, 2)]


def random_number(random, depth):
    if not depth:
        return random.choice([x, y, n, n, Number(random.choice(VALUES))])
    a, b = (random_number(random, random.randrange(depth)) for _ in range(2))
    rounded, powers = (
        [floor(a), floor(a / b), L.ceil(a / b)],
        [a**count for count in (-2, -1, 0, 2)],
    )
    piecewise = [L.Abs(a), L.Min(a, b), L.signum(a), L.If(a < b, a, n), L.indicator(integer(a))]
    return random.choice([a + b, a - b, a * b, a / b, a / b, *rounded, *powers, *piecewise])


def random_formula(random):
    a, b = (random_number(random, random.randint(0, 3)) for _ in range(2))
    return random.choice([a < b, a <= b, a.eq(b), integer(a), natural(a), Range(a, b, n)])


@settings(max_examples=200)
@given(st.integers(0, 2**32))
def test_no_procedure_contradicts_what_holds_at_a_point(seed):
    """Divisors are often 0 here. The model that says what holds shares no code with the kernel."""
    random = Random(seed)
    point = {x: random.choice(VALUES), y: random.choice(VALUES), n: random.randint(-2, 3)}
    facts = [
        fact if Model(point)(fact) else ~fact for fact in (random_formula(random) for _ in range(3))
    ]
    fixed = [variable.eq(value) for variable, value in point.items() if random.random() < 0.5]
    with pytest.raises(ProofError):
        rules.arithmetic(
            FALSE, *map(rules.assume, [*facts, *fixed, integer(n)]), effort=Effort.QUICK
        )
    with pytest.raises(ProofError):
        rules.intervals(~facts[0], {variable: (value, value) for variable, value in point.items()})
