"""The decision procedure for quantifier-free arithmetic: z3, with everything else as opaque atoms."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache

import z3

from theory.terms import core
from theory.terms.core import App, Const, Number, Term, subterms
from theory.terms.language import FALSE, TRUE, Abs, If, Max, Min, floor, indicator, integer, sign
from theory.terms.sorts import BOOL, REAL

_OPERATORS = {
    core.ADD: "+", core.SUBTRACT: "-", core.MULTIPLY: "*", core.NEGATE: "-",
    core.LE: "<=", core.LT: "<", core.GE: ">=", core.GT: ">", core.EQ: "=",
    core.AND: "and", core.OR: "or", core.NOT: "not", core.IMPLIES: "=>", If: "ite",
}  # fmt: skip
_COMPARISONS = (core.LE, core.LT, core.GE, core.GT, core.EQ)
_KEEP_WHOLE = (core.ADD, core.SUBTRACT, core.MULTIPLY, core.NEGATE, core.POWER, If, Abs, Min, Max, indicator, sign)
_LARGEST_POWER = 200


class Effort(IntEnum):
    """A budget in z3's own units of work, which unlike seconds are the same on every machine."""

    QUICK = 30_000
    NORMAL = 1_000_000


@cache
def is_arithmetic(constant: Const) -> bool:
    """Whether the procedure sees through this constant: max and the ramp, say, but not sup."""
    if constant.definition is None:
        return constant in _OPERATORS or constant in (core.DIVIDE, floor, TRUE, FALSE)
    return all(is_arithmetic(t.declared) for t in subterms(constant.definition) if isinstance(t, Const))


def is_atom(term: Term) -> bool:
    """Whether the procedure knows nothing of this term's value."""
    if term.operator is core.POWER and term.sort == REAL:
        exponent = term.operands[1]
        return not (isinstance(exponent, Number) and exponent.value in range(_LARGEST_POWER + 1))
    if term.operator is If:
        return len(term.operands) != 3
    if term.operator is None or term.sort not in (REAL, BOOL):
        return not isinstance(term, Number)
    return not is_arithmetic(term.operator)


class _Script:
    """An SMT-LIB script. Its names are generated, so no text of the user's reaches z3.

    Atoms of other sorts than real and bool become reals: only equality can be asked of them.
    Without `exact`, integers are reals that differ by at least 1 when compared, which z3 can decide.
    """

    def __init__(self, integers: set[Term], exact: bool) -> None:
        self.integers, self.exact = integers, exact
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self.whole: dict[Term, str] = {}  # What says that a term is an integer.
        self.comparisons: list[Term] = []

    def declare(self, sort: str) -> str:
        name = f"a{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def name(self, term: Term) -> str:
        if term not in self.names:
            sort = "Bool" if term.sort == BOOL else "Real"
            text = self.translate(term, sort)
            self.names[term] = f"t{len(self.lines)}"
            self.lines.append(f"(define-fun {self.names[term]} () {sort} {text})")
        return self.names[term]

    def translate(self, term: Term, sort: str) -> str:
        operator, operands = term.operator, term.operands
        if isinstance(term, Number):
            size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
            return f"(- {size})" if term.value < 0 else size
        if operator is None or is_atom(term):
            whole = self.exact and term in self.integers
            return f"(to_real {self.declare('Int')})" if whole else self.declare(sort)
        if operator is TRUE or operator is FALSE:
            return operator.name
        if operator is core.POWER and isinstance(operands[1], Number):
            return f"(* 1.0 1.0 {' '.join([self.name(operands[0])] * int(operands[1].value))})"
        if operator is core.DIVIDE:
            return f"(* {self.name(operands[0])} {self.reciprocal(operands[1])})"
        if operator is integer or operator is floor:
            return self.rounding(operator, operands[0])
        if operator in _COMPARISONS and operands[0].sort == REAL:
            self.comparisons.append(term)
        head = term.head if isinstance(term, App) else term
        if isinstance(head, Const) and head.definition is not None:
            return self.name(head.definition(*operands))
        return f"({_OPERATORS[operator]} {' '.join(map(self.name, operands))})"

    def reciprocal(self, term: Term) -> str:
        """a/b is a times the reciprocal of b, of which nothing is known when b is 0."""
        if isinstance(term, Number) and term.value:
            return self.name(Number(1 / term.value))
        if 1 / term not in self.names:
            divisor, name = self.name(term), self.declare("Real")
            self.names[1 / term] = name
            self.lines.append(f"(assert (or (= {divisor} 0.0) (= (* {divisor} {name}) 1.0)))")
        return self.names[1 / term]

    def rounding(self, operator: Const, term: Term) -> str:
        value = self.name(term)
        if operator is integer:
            return self.whole.setdefault(term, f"(is_int {value})" if self.exact else self.declare("Bool"))
        below = f"(to_real {self.declare('Int')})" if self.exact else self.declare("Real")
        self.whole[floor(term)] = "true"
        self.lines.append(f"(assert (and (<= {below} {value}) (< {value} (+ {below} 1.0))))")
        self.name(integer(term))
        self.lines.append(f"(assert (= {self.whole[term]} (= {below} {value})))")
        return below

    def whole_if(self, term: Term) -> str:
        """A condition under which the term is an integer."""
        if isinstance(term, Number):
            return "true" if term.value.denominator == 1 else "false"
        if not is_atom(term) and term.operator in _KEEP_WHOLE:
            parts = [self.whole_if(operand) for operand in term.operands if operand.sort == REAL]
            if "false" not in parts:
                return f"(or {self.whole.get(term, 'false')} (and true {' '.join(parts)}))"
        return self.whole.get(term, "false")

    def finish(self) -> str:
        """The text, with what integers have in common: closure, and gaps between them."""
        facts = [f"(assert (=> {self.whole_if(term)} {name}))" for term, name in self.whole.items()]
        for comparison in self.comparisons if self.whole else ():
            left, right = comparison.operands
            gap, both = f"(- {self.name(left)} {self.name(right)})", self.whole_if(left - right)
            if both != "false":
                facts.append(f"(assert (=> {both} (or (<= {gap} (- 1.0)) (= {gap} 0.0) (>= {gap} 1.0))))")
        return "\n".join(self.lines + facts)


def _asserted_integers(formula: Term) -> Iterator[Term]:
    """The terms that this formula declares outright to be integers."""
    operator = formula.operator
    if operator is integer:
        yield formula.operands[0]
    elif operator is core.AND:
        for part in formula.operands:
            yield from _asserted_integers(part)
    elif isinstance(formula, App) and isinstance(formula.head, Const) and not is_atom(formula):
        body = formula.head.definition
        if body is not None:
            yield from _asserted_integers(body(*formula.operands))


def _check(script: _Script, tactic: str, effort: int) -> z3.CheckSatResult:
    if tactic == "integers":
        solver = z3.Then(z3.With("simplify", elim_to_real=True), "smt").solver()
    else:
        solver = z3.SimpleSolver() if tactic == "smt" else z3.Tactic(tactic).solver()
    solver.set("rlimit", effort)
    solver.from_string(script.finish())
    return solver.check()


def entails(premises: Sequence[Term], claim: Term, effort: Effort) -> bool:
    """True only if no values of the atoms make the premises true and the claim false."""
    integers = {term for premise in premises for term in _asserted_integers(premise)}
    for exact in (False, True):
        script = _Script(integers, exact)
        for formula in (*premises, core.NOT(claim)):
            script.lines.append(f"(assert {script.name(formula)})")
        answer = _check(script, "integers" if exact else "smt", Effort.QUICK)
        if answer == z3.unknown and not exact:
            answer = _check(script, "qfnra-nlsat", effort)
        if answer == z3.unsat or not script.whole:
            break
    return bool(answer == z3.unsat)
