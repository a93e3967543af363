"""The decision procedure for quantifier-free arithmetic: z3, with all else as opaque atoms."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cache, lru_cache
from operator import add, mul, neg, sub, truediv

import z3
from flint import fmpz

from theory.logic.terms import core
from theory.logic.terms.core import App, Const, Number, Term, subterms
from theory.logic.terms.language import (
    FALSE,
    TRUE,
    Abs,
    If,
    Max,
    Min,
    ceil,
    floor,
    indicator,
    integer,
    sign,
)
from theory.logic.terms.sorts import BOOL, REAL

_OPERATORS = {
    core.ADD: "+", core.SUBTRACT: "-", core.MULTIPLY: "*", core.NEGATE: "-",
    core.LE: "<=", core.LT: "<", core.GE: ">=", core.GT: ">", core.EQ: "=",
    core.AND: "and", core.OR: "or", core.NOT: "not", core.IMPLIES: "=>", If: "ite",
}  # fmt: skip
_COMPARISONS = (core.LE, core.LT, core.GE, core.GT, core.EQ)
_KEEP_WHOLE = (
    core.ADD,
    core.SUBTRACT,
    core.MULTIPLY,
    core.NEGATE,
    core.POWER,
    If,
    Abs,
    Min,
    Max,
    indicator,
    sign,
)
_EXACT: dict[Const | None, Callable[..., Fraction]] = {
    core.ADD: add,
    core.SUBTRACT: sub,
    core.MULTIPLY: mul,
    core.DIVIDE: truediv,
    core.NEGATE: neg,
}
_LARGEST_POWER = 200
_LARGEST_ROOT = 12
# z3 counts operations on numbers, whatever their length. In nlsat at a high degree the numbers grow
# as it works, so that six times the units can take a hundred times as long. It then gets fewer.
_LOW_DEGREE = 6
_HIGH_DEGREE_EFFORT = 100_000
# In the SMT solver's Gröbner bases and its own calls of nlsat, such growth starts sooner and no
# budget stops it. Above this degree it gets less work and does without them.
_LOW_DEGREE_IN_SMT = 4


class Effort(IntEnum):
    """A budget in z3's own units of work, which unlike seconds are the same on every machine."""

    QUICK = 30_000
    BRIEF = 100_000
    NORMAL = 1_000_000


@cache
def is_arithmetic(constant: Const) -> bool:
    """Whether the procedure sees through this constant: max and the ramp, say, but not sup."""
    if constant.definition is None:
        return constant in _OPERATORS or constant in (core.DIVIDE, floor, TRUE, FALSE)
    return all(
        is_arithmetic(t.declared) for t in subterms(constant.definition) if isinstance(t, Const)
    )


def rational(term: Term) -> Fraction | None:
    """The value of a term that is built from numerals by + − × and /."""
    if isinstance(term, Number):
        return term.value
    if term.free or term.sort != REAL or term.operator not in _EXACT:
        return None
    values = [value for operand in term.operands if (value := rational(operand)) is not None]
    if len(values) < len(term.operands) or (term.operator is core.DIVIDE and not values[1]):
        return None
    return _EXACT[term.operator](*values)


def is_atom(term: Term) -> bool:
    """Whether the procedure knows nothing of this term's value."""
    if term.operator is core.POWER and term.sort == REAL:
        exponent = rational(term.operands[1])
        return (
            exponent is None
            or abs(exponent.numerator) > _LARGEST_POWER
            or exponent.denominator > _LARGEST_ROOT
        )
    if term.operator is If:
        return len(term.operands) != 3
    if term.operator is None or term.sort not in (REAL, BOOL):
        return not isinstance(term, Number)
    return not is_arithmetic(term.operator)


@lru_cache(maxsize=20_000)
def degree(term: Term) -> int:
    """An estimate of the degree of the polynomials that z3 meets in this term or formula."""
    if is_atom(term):
        return 1
    degrees = [degree(operand) for operand in term.operands]
    if term.operator is core.POWER and (exponent := rational(term.operands[1])) is not None:
        return degrees[0] * abs(exponent.numerator) * exponent.denominator
    if term.operator in (core.MULTIPLY, core.DIVIDE):
        return sum(degrees)
    return max(degrees, default=0)


class Script:
    """An SMT-LIB script. Its names are generated, so no text of the user's reaches z3.

    Atoms of other sorts than real and bool become reals: only equality can be asked of them.
    Without `exact`, integers are reals that differ by at least 1 when compared. z3 can decide that.
    """

    def __init__(self, integers: set[Term], exact: bool) -> None:
        self.integers = integers
        self.exact = exact
        self.degree = 0
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self.unknowns: dict[Term, str] = {}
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
            # FLINT prints integers of any length.
            size = f"(/ {fmpz(abs(term.value.numerator))}.0 {fmpz(term.value.denominator)}.0)"
            return f"(- {size})" if term.value < 0 else size
        if operator is None or is_atom(term):
            whole = self.exact and term in self.integers
            self.unknowns[term] = self.declare("Int" if whole else sort)
            return f"(to_real {self.unknowns[term]})" if whole else self.unknowns[term]
        if operator is TRUE or operator is FALSE:
            return operator.name
        if operator is core.POWER and (exponent := rational(operands[1])) is not None:
            return self.power(operands[0], exponent)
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

    def power(self, base: Term, exponent: Fraction) -> str:
        """Nothing is known of a fractional power of a negative number, or a negative one of 0."""
        value, count = self.name(base), abs(exponent.numerator)
        if exponent.denominator == 1 and exponent >= 0:
            return _repeated(value, count)
        if exponent < 0:
            known, result = f"(not (= {value} 0.0))", self.reciprocal(base ** Number(-exponent))
        elif count > 1:
            known, result = "true", _repeated(self.name(base ** Number(exponent / count)), count)
        else:
            result = self.declare("Real")
            is_root = (
                f"(and (>= {result} 0.0) (= {_repeated(result, exponent.denominator)} {value}))"
            )
            self.lines.append(f"(assert (=> (>= {value} 0.0) {is_root}))")
            return result
        known = known if exponent.denominator == 1 else f"(and {known} (>= {value} 0.0))"
        return f"(ite {known} {result} {self.declare('Real')})"

    def reciprocal(self, term: Term) -> str:
        """a/b is a times the reciprocal of b, of which nothing is known when b is 0."""
        if value := rational(term):
            return self.name(Number(1 / value))
        if 1 / term not in self.names:
            divisor, name = self.name(term), self.declare("Real")
            self.names[1 / term] = name
            self.lines.append(f"(assert (or (= {divisor} 0.0) (= (* {divisor} {name}) 1.0)))")
        return self.names[1 / term]

    def rounding(self, operator: Const, term: Term) -> str:
        value = self.name(term)
        if operator is integer:
            return self.whole.setdefault(
                term, f"(is_int {value})" if self.exact else self.declare("Bool")
            )
        below = f"(to_real {self.declare('Int')})" if self.exact else self.declare("Real")
        self.whole[floor(term)] = "true"
        self.lines.append(f"(assert (and (<= {below} {value}) (< {value} (+ {below} 1.0))))")
        self.name(integer(term))
        quotient = term.operands[0] if term.operator is core.NEGATE else term
        if quotient.operator is core.DIVIDE:
            # The remainder of a division of integers is at most the divisor less 1.
            above, divisor = quotient.operands
            self.comparisons.append(
                (above if quotient == term else -above) < divisor * (floor(term) + 1)
            )
        self.lines.append(f"(assert (= {self.whole[term]} (= {below} {value})))")
        return below

    def whole_if(self, term: Term) -> str:
        """A condition under which the term is an integer."""
        if isinstance(term, Number):
            return "true" if term.value.denominator == 1 else "false"
        if term.operator is ceil:
            return "true"
        is_fractional = term.operator is core.POWER and rational(term.operands[1]) not in range(
            _LARGEST_POWER + 1
        )
        if not (is_atom(term) or is_fractional) and term.operator in _KEEP_WHOLE:
            parts = [self.whole_if(operand) for operand in term.operands if operand.sort == REAL]
            if "false" not in parts:
                return f"(or {self.whole.get(term, 'false')} (and true {' '.join(parts)}))"
        return self.whole.get(term, "false")

    def finish(self) -> str:
        """The text, with what integers have in common: closure, and gaps between them."""
        facts = [f"(assert (=> {self.whole_if(term)} {name}))" for term, name in self.whole.items()]
        for comparison in list(self.comparisons) if self.whole else ():
            left, right = comparison.operands
            gap, both = f"(- {self.name(left)} {self.name(right)})", self.whole_if(left - right)
            if both != "false":
                facts.append(
                    f"(assert (=> {both} (or (<= {gap} (- 1.0)) (= {gap} 0.0) (>= {gap} 1.0))))"
                )
        return "\n".join(self.lines + facts)


def _repeated(factor: str, count: int) -> str:
    return f"(* 1.0 1.0 {' '.join([factor] * count)})"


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


def solver_for(script: Script | str, method: str, effort: int) -> z3.Solver:
    """A solver that holds the script, which as a string must be linear. No clock limits it."""
    if isinstance(script, str):
        return _solver(script, 1, method, effort)
    return _solver(script.finish(), script.degree, method, effort)


def _solver(text: str, degree: int, method: str, effort: int) -> z3.Solver:
    # In a shared context, earlier questions would change the order in which z3 tries things.
    context = z3.Context()
    if method == "integers":
        simplify = z3.With(z3.Tactic("simplify", context), elim_to_real=True)
        solver = z3.Then(simplify, z3.Tactic("smt", context)).solver()
    elif method == "smt":
        solver = z3.SimpleSolver(context)
    else:
        solver = z3.Tactic(method, context).solver()
    if method in ("integers", "smt") and degree > _LOW_DEGREE_IN_SMT:
        solver.set("arith.nl.nra", False, "arith.nl.grobner", False)
        effort = min(effort, Effort.QUICK // 3)
    solver.set("rlimit", effort if degree <= _LOW_DEGREE else min(effort, _HIGH_DEGREE_EFFORT))
    solver.from_string(text)
    return solver


@lru_cache(maxsize=5000)
def _answer(text: str, degree: int, method: str, effort: int) -> z3.CheckSatResult:
    """Steps of one shape give one script, whatever their atoms are."""
    return _solver(text, degree, method, effort).check()


def script_for(formulas: Sequence[Term], exact: bool) -> Script:
    script = Script({term for formula in formulas for term in _asserted_integers(formula)}, exact)
    for formula in formulas:
        script.lines.append(f"(assert {script.name(formula)})")
        script.degree = max(script.degree, degree(formula))
    return script


def entails(premises: Sequence[Term], claim: Term, effort: Effort) -> bool | None:
    """True only if no values of the atoms make the premises true and the claim false.

    None if z3 gives up.
    """
    gave_up = False
    for exact in (False, True):
        script = script_for([*premises, core.NOT(claim)], exact)
        text = script.finish()
        answer = _answer(text, script.degree, "integers" if exact else "smt", Effort.QUICK)
        is_worth_more = effort > Effort.QUICK or script.degree > _LOW_DEGREE_IN_SMT
        if answer == z3.unknown and not exact and is_worth_more:
            answer = _answer(text, script.degree, "qfnra-nlsat", effort)
            gave_up = answer == z3.unknown and effort > Effort.QUICK
        if answer == z3.unsat or not script.whole:
            break
    if answer == z3.unsat:
        return True
    return None if gave_up else False
