import re

import pytest
import sympy
from sympy.core.relational import Relational

import theory
from tests.support.models import sequence
from tests.theory.bounds.test_finite_models import draw_model
from theory.bounds.paper import complexity
from theory.bounds.results.catalogue import STATEMENTS
from theory.bounds.results.errata import errata
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.bridge.nodes import Expectation, Probability, Supremum
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.proof.abbreviation import own_variable
from theory.logic.terms.core import Lambda, Var, subterms

IDS = [
    "eq2", "thm2", "thm2-mcdiarmid", "thm2-janson", "eq4", "thm4a", "thm4b", "thm6.1", "thm6.2",
    "thm6.3", "eq8", "thm7a", "thm7b", "rate-remark", "thm2-sharp", "thm4c", "thm7a-uniform",
    "thm7b-uniform", "holdout-hoeffding", "holdout-kl", "tail-mean", "holdout-clusters",
    "read-k-hoeffding", "read-k-kl",
]  # fmt: skip


def test_the_catalogue_has_these_ids():
    assert list(STATEMENTS) == IDS


@pytest.mark.parametrize("id", IDS)
def test_the_kernel_proves_exactly_the_statement(id):
    statement = STATEMENTS[id]
    assert theory.theorem(id).verdict == "proved"
    assert statement.theorem.claim == statement.claim
    assert statement.theorem.hypotheses <= set(statement.hypotheses)


@pytest.mark.parametrize("id", IDS)
def test_the_inequality_and_each_step_are_sympy_relations(id):
    result = theory.theorem(id)
    assert isinstance(result.inequality, Relational)
    assert result.bound == result.inequality.rhs
    assert sympy.Add(*result.terms) == result.bound
    assert result.steps
    for step in result.steps:
        assert isinstance(step.relation, Relational)
        assert step.reason
        assert "§" not in str(step.relation) + step.claim + sympy.latex(step.relation)


def reasons(id):
    return " | ".join(step.reason for step in theory.theorem(id).steps)


def test_theorem_2_is_the_mcdiarmid_reduction():
    assert re.search("McDiarmid's moment.*Jensen.*Markov.*best λ.*Cauchy-Schwarz", reasons("thm2"))
    assert {"mcdiarmid-moment", "disjoint-blocks"} <= set(theory.theorem("thm2").axioms)


def test_theorem_4_derives_the_symmetrization():
    assert "symmetrization (7)" in reasons("thm4a")
    for id in ("thm4a", "thm4b"):
        assert "exchange-coordinates" in theory.theorem(id).axioms


def test_theorem_6_2_shows_its_jensen_step():
    (step,) = [step for step in theory.theorem("thm6.2").steps if "Jensen" in step.reason]
    M, N, chi = (theory.theorem("thm6.2").symbols[name] for name in ("M", "N", "chi"))
    j = sympy.Symbol("j")
    kappa = step.relation.lhs.atoms(sympy.Sum).pop().limits[0][2]
    share, size = sympy.IndexedBase("w")[j] / chi, sympy.IndexedBase("kappa")[j]
    assert step.relation == sympy.Le(
        M * chi / N * sympy.Sum(share * sympy.sqrt(size), (j, 1, kappa)),
        M * chi / N * sympy.sqrt(sympy.Sum(share * size, (j, 1, kappa))),
        evaluate=False,
    )


def test_theorem_7b_conditions_on_labels_and_builds_its_cover():
    assert re.search(
        "cover is exact.*total weight.*equation \\(8\\).*Theorem 6.3.*tower rule", reasons("thm7b")
    )
    assert not re.search(r"chi|kappa|C_j", " ".join(theory.theorem("thm7b").hypotheses))


@pytest.mark.parametrize(
    ("id", "argument"),
    [
        ("thm2-sharp", "McDiarmid's moment.*Markov.*best λ"),
        ("thm4c", "symmetrization \\(7\\).*at most 1/2.*Theorem 2"),
        ("thm7b-uniform", "Theorem 4c.*union bound"),
        ("holdout-kl", "independent.*Jensen.*Markov.*best rate.*continuity"),
        ("tail-mean", "convex order.*Markov.*continuity"),
    ],
)
def test_a_result_beyond_the_paper_shows_its_argument(id, argument):
    assert re.search(argument, reasons(id))


def test_the_sharper_results_leave_out_the_lossy_step():
    assert "Cauchy-Schwarz" not in reasons("thm2-sharp")
    assert "union bound" not in reasons("thm4c")


def test_only_inverted_and_uniform_bounds_need_continuity():
    needing = [id for id in IDS if "continuity" in theory.theorem(id).axioms]
    assert needing == ["thm7a-uniform", "thm7b-uniform", "holdout-kl", "tail-mean", "read-k-kl"]


def test_operators_are_sympy_classes_with_their_real_arguments():
    tail = theory.theorem("thm2").inequality.lhs
    assert isinstance(tail, Probability)
    assert tail.has(Expectation, theory.theorem("thm2").symbols["epsilon"])
    assert sympy.Symbol("S") not in tail.free_symbols
    assert any(step.relation.has(Supremum) for step in theory.theorem("thm4a").steps)


@pytest.mark.parametrize(
    "id",
    [
        "eq2",
        "thm2",
        "thm2-janson",
        "thm4a",
        "thm6.2",
        "thm6.3",
        "rate-remark",
        "thm2-sharp",
        "holdout-hoeffding",
    ],
)
def test_the_bridge_keeps_the_meaning_both_ways(id):
    for side in STATEMENTS[id].inequality.operands:
        variables = {
            own_variable(part) if isinstance(part, Lambda) else part
            for part in subterms(side)
            if isinstance(part, Lambda | Var)
        }
        back = from_sympy(to_sympy(side), sorted(variables, key=repr))
        for seed in range(3):
            model = draw_model(id, seed)
            model.values |= {"S": sequence([1, 0, 1]), complexity.q: lambda z: z / 2}
            assert model(back) == pytest.approx(model(side))


def test_the_bridge_refuses_what_it_cannot_mean():
    with pytest.raises(theory.InputError, match="no counterpart of sin"):
        from_sympy(sympy.sin(sympy.Symbol("x")))


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("thm7", "thm7a or thm7b or thm7a-uniform or thm7b-uniform"),
        ("thm62", "thm6.2"),
        ("Theorem 4a", "thm4a"),
    ],
)
def test_an_unknown_id_suggests_the_nearest(typed, nearest):
    with pytest.raises(theory.InputError, match=f"did you mean {nearest}\\?"):
        theory.theorem(typed)


def test_the_errata_recompute_their_examples():
    expected = [
        "R_N is 2 and Definition 3 gives 1.*1, 1, 1.5, 1.5",
        "0.0625.*0.00145",
        "0.5.*0.0174",
        "κ = 15.*10, but 20/3",
        "1/3",
        "norm 2.*1 and -1",
        "is 1.*0.00034",
        "is 1 .*441.*42.*of 2",
        "201/200 to 2",
        "0.607",
        "0.907",
        "1.153 and 1.275.*gives 1 and.*0.5",
        "0.019.*0.1",
    ]
    found = errata()
    assert [entry.id for entry in found] == [f"E{number}" for number in range(1, 14)]
    for entry, figures in zip(found, expected, strict=True):
        assert re.search(figures, entry.evidence), entry.id
