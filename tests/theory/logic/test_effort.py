"""What z3 answers depends on the question alone: not on a clock, nor on earlier questions."""

import ast
from fractions import Fraction
from pathlib import Path

import pytest
import z3

import theory
from theory.errors import TooHard
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort, script_for, solver_for
from theory.logic.terms.core import Var

a, b, c, d = (Var(name) for name in "abcd")
POSITIVE = [variable > 0 for variable in (a, b, c, d)]


def work(formulas, method, effort):
    solver = solver_for(script_for(formulas, exact=False), method, effort)
    return solver.check(), solver.statistics().get_key_value("rlimit count")


@pytest.mark.parametrize("method", ["smt", "qfnra-nlsat"])
def test_a_question_takes_the_same_work_whatever_was_asked_before(method):
    question = [*POSITIVE, a / (b + c) + b / (a + c) + c / (a + b) < Fraction(3, 2)]
    first = work(question, method, Effort.QUICK)
    work([c * b > a, d * d < b], method, Effort.QUICK)
    assert work(question, method, Effort.QUICK) == first


def test_a_high_degree_gets_less_work():
    claim = ((a + b + c + d) / 4) ** Fraction(9, 2) <= 1 + a**9 + b**9 + c**9 + d**9
    answer, units = work([*POSITIVE, ~claim], "qfnra-nlsat", Effort.NORMAL)
    assert answer == z3.unknown
    assert units < Effort.NORMAL / 5
    with pytest.raises(TooHard):
        rules.arithmetic(claim, *map(rules.assume, POSITIVE))


@pytest.mark.parametrize("folder", ["logic", "drafts/refuting", "drafts/theorems"])
def test_no_clock_is_read_or_set(folder):
    paths = list((Path(theory.__file__).parent / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = {getattr(node, field, None) for field in ("module", "arg", "attr")}
            if isinstance(node, ast.Constant):
                names.add(node.value)
            if isinstance(node, ast.alias):
                names.add(node.name)
            assert names.isdisjoint({"time", "datetime", "signal", "timeout", "TryFor"}), path
