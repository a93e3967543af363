"""fracbound, SymPy and plain z3 on the same cases.

Run as `python -m tests.benchmarks.steps [CASES.jsonl]`.

The peers are given each step as fracbound read it, so that only deciding is compared. Their
verdicts are not verified, and they are not asked whether the step is defined.
"""

import json
import multiprocessing
import sys
import time
from collections import Counter
from pathlib import Path

import sympy
import z3

from tests.benchmarks.timing import sympy_import
from tests.support.documents import claim_verdicts
from theory.drafts.formulas.formula import Formula
from theory.drafts.reading.steps import Display
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.kernel.arithmetic import Effort, script_for, solver_for
from theory.logic.proof.formulas import atoms
from theory.logic.terms.core import Var, subterms
from theory.logic.terms.language import FORALL, natural, sqrt

PEER_SECONDS = 5


def by_sympy(reading):
    """`simplify`, then `ask`, with the signs and integers of the assumptions put on the symbols."""
    facts = [to_sympy(h) for h in reading.hypotheses if h.operator not in (FORALL, natural)]
    relations = [fact for fact in facts if isinstance(fact, sympy.Rel)]
    claim, symbols = to_sympy(reading.claim), {}
    for variable in (v for v in reading.claim.free if isinstance(to_sympy(v), sympy.Symbol)):
        plain, is_count = to_sympy(variable), natural(variable) in reading.hypotheses
        signs = {"positive": is_count or any(r.canonical == (plain > 0) for r in relations)}
        signs |= {
            "nonnegative": any(r.canonical == (plain >= 0) for r in relations),
            "integer": is_count,
        }
        symbols[plain] = sympy.Symbol(
            plain.name, real=True, **{name: True for name in signs if signs[name]}
        )
    for equation in (r for r in relations if isinstance(r, sympy.Eq) and r.lhs.is_Symbol):
        claim = claim.func(
            *(side.subs(equation.lhs, equation.rhs) for side in claim.args), evaluate=False
        )
    answer = claim.func(sympy.simplify((claim.lhs - claim.rhs).subs(symbols).doit()), 0)
    if answer not in (sympy.true, sympy.false):
        answer = sympy.ask(answer, sympy.And(*(relation.subs(symbols) for relation in relations)))
    return "open" if answer is None else "proved" if answer else "refuted"


def by_z3(reading):
    """Real and integer arithmetic with square roots. A model counts only if nothing was opaque."""
    formulas = [*reading.hypotheses, ~reading.claim]
    roots = {
        part
        for formula in formulas
        for part in subterms(formula)
        if part.operator is sqrt and part.operands
    }
    formulas += [(root >= 0) & (root**2).eq(root.operands[0]) for root in roots if not root.loose]
    is_faithful = all(
        isinstance(atom, Var) or atom in roots for formula in formulas for atom in atoms(formula)
    )
    for exact, method in ((False, "qfnra-nlsat"), (True, "smt")):
        script = script_for(formulas, exact)
        solver = solver_for(script, method, Effort.NORMAL)
        solver.set(rlimit=0, timeout=1000 * PEER_SECONDS)  # A peer is limited by time alone.
        answer = solver.check()
        if answer == z3.unsat or (answer == z3.sat and is_faithful and (exact or not script.whole)):
            return "proved" if answer == z3.unsat else "refuted"
    return "open"


def ask(peer, case):
    try:
        return peer(
            Display(Formula.of(case["claim"]), [Formula.of(a) for a in case["assume"]]).readings(0)[
                0
            ][0]
        )
    except Exception:  # A peer that cannot take the step has not decided it.
        return "open"


def with_peer(peer, cases):
    verdicts, pool = [], multiprocessing.Pool(1)
    for case in cases:
        try:
            verdicts.append(pool.apply_async(ask, (peer, case)).get(PEER_SECONDS))
        except multiprocessing.TimeoutError:
            pool.terminate()
            verdicts, pool = [*verdicts, "open"], multiprocessing.Pool(1)
    pool.terminate()
    return verdicts


def with_fracbound(cases):
    return [
        found.verdict for found in claim_verdicts([(c["claim"], c["assume"]) for c in cases], 30)
    ]


if __name__ == "__main__":
    path = (
        Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "cases" / "steps.jsonl"
    )
    cases, unit = [json.loads(line) for line in path.read_text().splitlines()], sympy_import()
    print(f"{len(cases)} cases; import sympy {unit:.2f} s")
    for name, peer in (("fracbound", None), ("SymPy", by_sympy), ("z3", by_z3)):
        start = time.perf_counter()
        verdicts = with_fracbound(cases) if peer is None else with_peer(peer, cases)
        seconds = time.perf_counter() - start
        counts = Counter(
            (case["truth"], verdict) for case, verdict in zip(cases, verdicts, strict=True)
        )
        right = f"{counts[True, 'proved']} proved, {counts[False, 'refuted']} refuted"
        wrong = counts[True, "refuted"] + counts[False, "proved"]
        print(
            f"{name:10} {right}, {wrong} wrong, {seconds:.0f} s "
            f"({seconds / unit:.0f} imports of SymPy)"
        )
