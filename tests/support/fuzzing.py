"""Chains the kernel's rules at random, and evaluates every theorem that they make."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from random import Random

from tests.support.semantics import MOST_STEPS, Interpretation
from theory.errors import ProofError
from theory.logic.axioms import AXIOMS
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort
from theory.logic.proof.logic import with_hole
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import Const, Lambda, Number, Var, subterms
from theory.logic.terms.sorts import ALPHA, BETA, BOOL, REAL, Sort, function, pair_of, set_of

# How often each rule is tried.
WEIGHTS = {
    "assume": 8, "axiom": 1, "definition": 4, "discharge": 5, "modus_ponens": 6, "generalize": 6,
    "specialize": 10, "instantiate": 6, "instantiate_sorts": 6, "reflexivity": 1, "rewrite": 9,
    "arithmetic": 3, "field": 2, "intervals": 3, "mean_value": 1, "differentiate": 1, "cite": 1,
}  # fmt: skip
THEOREMS_PER_SEED = 250
MODELS = 4  # For each theorem.
LARGEST = 120  # A theorem with more parts is evaluated, but is not used as a premise.
MISFIT = 0.25  # How often a rule is given an argument that is not made to suit it.

SORTS = [ALPHA, ALPHA, ALPHA, BETA, BETA, BOOL, REAL, REAL, Sort("input")]
NUMBERS = [0, 0, 1, 1, -1, 2, 3, Fraction(1, 2)]
LOGIC = (
    *[core.EQ, L.FORALL] * 4, L.EXISTS, core.NOT, core.AND, core.OR, core.IMPLIES, L.If, L.pair,
)  # fmt: skip
ELEMENTARY = (
    *[core.ADD, core.SUBTRACT, core.MULTIPLY, core.DIVIDE] * 2,
    core.NEGATE, core.POWER, L.sqrt, L.exp, L.ln,
)  # fmt: skip
ARITHMETIC = (*ELEMENTARY, core.LE, core.LT, core.GE, L.integer, L.floor, L.Abs, L.Max, L.indicator)
OPERATORS = (L.SUM, L.PRODUCT, L.SUP, L.EXPECTATION, L.Range, L.first, L.second, L.Subset)
LANGUAGE = (*LOGIC, *LOGIC, *ARITHMETIC, *OPERATORS)


class Unsound(Exception):
    """A theorem's hypotheses are true in some model, and its claim is false there."""


@cache
def uses(constants, sort):
    """Each constant, number of arguments and choice of sorts that give a term of this sort."""
    found = []
    for constant in constants:
        result = constant.sort
        count = 0
        while True:
            if result.match(sort, sorts := {}):
                found.append((constant, count, sorts))
            if not result.is_function:
                break
            result = result.parts[1]
            count += 1
    return found


class Terms:
    """Draws sorts, terms and definitions. Names are few, so that variables often clash."""

    def __init__(self, random):
        self.random = random
        self.own = []  # The constants that were declared here.

    def sort(self):
        if self.random.random() < 0.85:
            return self.random.choice(SORTS)
        return self.random.choice([function, function, pair_of])(self.sort(), self.sort())

    def variable(self, sort):
        return Var(self.random.choice("xyz"), sort)

    def instance(self, constant, sorts, nearby=()):
        choices = [*(variable.sort for variable in nearby), self.sort()]
        variables = sorted(constant.sort.variables(), key=repr)
        drawn = {variable: self.random.choice(choices) for variable in variables}
        return constant.at(constant.sort.substitute(drawn | sorts))

    def term(self, sort, depth=2, bound=(), constants=LANGUAGE):
        random = self.random
        if constants is LANGUAGE and random.random() < 0.3:
            found = [use for constant in self.own for use in uses((constant,), sort)]
            if found := [use for use in found if depth > 0 or not use[1]]:
                return self.applied(*random.choice(found), depth, bound, constants)
        if sort.is_function and random.random() < 0.7:
            variable = self.variable(sort.parts[0])
            return Lambda(variable, self.term(sort.parts[1], depth, (*bound, variable), constants))
        if depth > 0 and constants is LANGUAGE and random.random() < 0.1:
            argument = self.term(self.sort(), depth - 1, bound)
            return self.variable(function(argument.sort, sort))(argument)
        if depth > 0 and uses(constants, sort) and (sort is BOOL or random.random() < 0.6):
            return self.applied(*random.choice(uses(constants, sort)), depth, bound, constants)
        return self.leaf(sort, bound)

    def applied(self, constant, count, sorts, depth, bound, constants):
        term = self.instance(constant, sorts, bound)
        for _ in range(count):
            term = term(self.term(term.sort.parts[0], depth - 1, bound, constants))
        return term

    def leaf(self, sort, bound):
        fitting = [variable for variable in bound if variable.sort is sort]
        if fitting and self.random.random() < 0.9:
            return self.random.choice(fitting)
        if sort is REAL and self.random.random() < 0.4:
            return Number(self.random.choice(NUMBERS))
        return self.variable(sort)

    def suiting(self, sort):
        return self.term(self.sort() if self.random.random() < MISFIT else sort, 1)

    def some_set(self):
        sort = set_of(self.sort())
        named = [constant for constant in self.own if constant.sort.match(sort, {})]
        return self.random.choice([self.term(sort, 1), *(constant.at(sort) for constant in named)])

    def declare(self):
        """Try a new constant. Its body may hide a variable or a sort, which must be refused."""
        sort = function(self.sort(), self.random.choice([BOOL, self.sort()]))
        sort = self.random.choice([sort, sort, sort, BOOL])
        body = self.term(sort, self.random.randint(1, 3))
        meaning = self.random.choice([body, body, body, self.predicate()])
        if self.random.random() < 0.08:  # A primitive, which a model may give any value.
            meaning = meaning.sort
        self.own.append(Const(self.random.choice("cd"), meaning))

    def predicate(self):
        """A closed property of the members of any sort. It may say how large the sort is."""
        variables = [Var(name, ALPHA) for name in "xyz"]
        body = self.term(BOOL, 2, variables, (core.EQ, core.EQ, core.NOT, core.OR))
        for variable in sorted(body.free - {variables[0]}, key=lambda v: (v.name, repr(v.sort))):
            body = self.random.choice([L.ForAll, L.Exists])(variable, body)
        return Lambda(variables[0], body)


class Derivation:
    """One growing list of theorems. Each method named after a rule tries it on some of them."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.terms = Terms(self.random)
        self.theorems = []
        self.by_operator = defaultdict(list)
        self.by_claim = defaultdict(list)
        self.keep(rules.assume(L.TRUE))

    def keep(self, theorem):
        self.theorems.append(theorem)
        self.by_operator[theorem.claim.operator].append(theorem)
        self.by_claim[theorem.claim].append(theorem)

    def premise(self, operator=None):
        """Some theorem, more likely a late one, and most often one with this operator."""
        fitting = self.by_operator[operator]
        if operator is None or not fitting or self.random.random() < MISFIT / 2:
            fitting = self.theorems
        return self.random.choice(fitting[-self.random.choice([3, 20, len(fitting)]) :])

    def proof_of(self, claim):
        if self.random.random() < MISFIT / 2:
            return self.premise()
        known = self.by_claim[claim]
        return self.random.choice(known) if known else rules.assume(claim)

    def variable_of(self, theorem):
        free = {v for formula in (theorem.claim, *theorem.hypotheses) for v in formula.free}
        ordered = sorted(free, key=lambda variable: (variable.name, repr(variable.sort)))
        return self.random.choice([*ordered, self.terms.variable(self.terms.sort())])

    def assume(self):
        if self.random.random() < 0.3:  # Or `specialize` would see little but its own results.
            return rules.assume(L.FORALL(self.terms.some_set()))
        return rules.assume(self.terms.term(BOOL, self.random.randint(1, 3)))

    def axiom(self):
        return rules.axiom(self.random.choice(list(AXIOMS)))

    def definition(self):
        constant = self.random.choice([*self.terms.own, self.random.choice(LANGUAGE)])
        return rules.definition(self.terms.instance(constant, {}))

    def discharge(self):
        premise = self.premise()
        hypotheses = sorted(premise.hypotheses, key=hash) or [self.terms.suiting(BOOL)]
        return rules.discharge(self.random.choice(hypotheses), premise)

    def modus_ponens(self):
        conditional = self.premise(core.IMPLIES)
        needed = (*conditional.claim.operands, L.TRUE)[0]
        return rules.modus_ponens(conditional, self.proof_of(needed))

    def generalize(self):
        premise = self.premise()
        return rules.generalize(self.variable_of(premise), premise)

    def specialize(self):
        premise = self.premise(L.FORALL)
        is_general = premise.claim.operator is L.FORALL
        sort = premise.claim.operands[0].sort.parts[0] if is_general else REAL
        return rules.specialize(premise, self.terms.suiting(sort))

    def instantiate(self):
        premise = self.premise()
        variables = [self.variable_of(premise) for _ in range(self.random.randint(1, 2))]
        return rules.instantiate(premise, {v: self.terms.suiting(v.sort) for v in variables})

    def instantiate_sorts(self):
        replaced = self.random.sample(SORTS, 2)
        return rules.instantiate_sorts(self.premise(), {old: self.terms.sort() for old in replaced})

    def reflexivity(self):
        return rules.reflexivity(self.terms.term(self.terms.sort()))

    def rewrite(self):
        equation = self.premise(core.EQ)
        left = (*equation.claim.operands, L.TRUE)[0]
        predicate = self.random.choice(
            [
                lambda: with_hole(self.premise().claim, left),
                lambda: self.terms.suiting(set_of(left.sort)),
                lambda: core.EQ(left),
            ]
        )()
        return rules.rewrite(equation, predicate, self.proof_of(predicate(left)))

    def arithmetic(self):
        premises = [self.premise() for _ in range(self.random.randint(0, 2))]
        parts = [part for premise in premises for part in subterms(premise.claim)]
        formulas = [part for part in parts if part.sort is BOOL and not part.loose]
        formulas += [self.terms.term(BOOL, 3, (), (*ARITHMETIC, core.EQ)) for _ in range(2)]
        one, other = self.random.choices(formulas, k=2)
        claim = self.random.choice([one, one | other, one.implies(other)])
        return rules.arithmetic(claim, *premises, effort=Effort.QUICK)

    def field(self):
        a, b, c = (self.terms.term(REAL, 2, (), ELEMENTARY) for _ in range(3))
        forms = [a, a * b / b, a + c - c, 1 / (1 / a), a**2 * a**-1, a * b**0, a * c / b, a - b]
        return rules.field(*self.random.sample(forms, 2))

    def intervals(self):
        claim = self.terms.term(BOOL, 3, (), ARITHMETIC)
        variables = sorted((v for v in claim.free if v.sort is REAL), key=repr)
        lows = {variable: Fraction(self.random.choice(NUMBERS)) for variable in variables}
        # Two wide sides can take thousands of bisections.
        box = {v: (low, low + (v == variables[0])) for v, low in lows.items()}
        return rules.intervals(claim, box)

    def differentiate(self):
        return rules.differentiate(self.terms.term(function(REAL, REAL), 2, (), ELEMENTARY))

    def mean_value(self):
        return rules.mean_value(self.terms.term(function(REAL, REAL), 2, (), ELEMENTARY))

    def cite(self):
        return rules.cite("a lemma", self.premise())


def is_confirmed(theorem, random):
    """Whether some model makes the hypotheses and the claim true. Raises `Unsound`."""
    if theorem.claim in theorem.hypotheses:
        return True
    confirmed = False
    for _ in range(MODELS):
        model = Interpretation(random)
        if all(map(model.truth, sorted(theorem.hypotheses, key=hash))):
            truth = model.truth(theorem.claim)
            if truth is False:
                raise Unsound(f"{theorem}, with {list(model.types.values())}")
            confirmed |= bool(truth)
        if model.steps > MOST_STEPS:  # Another model would be as slow, and say as little.
            break
    return confirmed


def fuzz(seed):
    """Counts by rule of the theorems `made` and `confirmed`, and of the attempts `refused`."""
    derivation = Derivation(seed)
    counts = {"made": Counter(), "confirmed": Counter(), "refused": Counter()}
    while counts["made"].total() < THEOREMS_PER_SEED:
        (name,) = derivation.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        try:
            if derivation.random.random() < 0.3 and len(derivation.terms.own) < 8:
                name = "a new constant"
                derivation.terms.declare()
                continue
            theorem = getattr(derivation, name)()
        except ProofError:
            counts["refused"][name] += 1
            continue
        counts["made"][name] += 1
        try:
            counts["confirmed"][name] += is_confirmed(theorem, derivation.random)
        except Unsound as error:
            raise Unsound(f"seed {seed}: {name} gave {error}") from None
        size = sum(1 for formula in (theorem.claim, *theorem.hypotheses) for _ in subterms(formula))
        if size <= LARGEST:
            derivation.keep(theorem)
    return counts
