"""How a goal about matrices is proved: by normal forms, and by arithmetic on the laws in sight."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, permutations

from theory.drafts.families.matrices import lemmas, notions
from theory.drafts.families.matrices.algebra import Algebra, chained, replaced
from theory.drafts.families.matrices.determinants import of_determinant, updated
from theory.drafts.families.matrices.laws import Sight, closed_parts, inner_atoms
from theory.drafts.families.matrices.networks import is_contraction
from theory.drafts.families.matrices.notions import VECTOR, Definite, Semidefinite
from theory.logic.axioms import basics
from theory.logic.axioms import matrices as axioms
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import RELATIONS, atoms, oriented
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.proof.rule import reorient
from theory.logic.search import methods, scalar_facts
from theory.logic.search.normal import normal, value
from theory.logic.search.polynomials import ZERO, as_quotient, gap, simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms.core import (
    DIVIDE,
    EQ,
    LE,
    MULTIPLY,
    NOT,
    Const,
    Lambda,
    Term,
    Var,
    substitute,
    subterms,
)
from theory.logic.terms.language import EXPECTATION, sqrt
from theory.logic.terms.matrices import column, determinant, inverse, row
from theory.logic.terms.sorts import REAL

_EXTREMES = (notions.operator_norm, notions.largest_eigenvalue, notions.least_eigenvalue)


def algebra_for(scope: Scope, goal: Term) -> Algebra:
    """With the laws of each inverse in the goal, and its divisors known not to be 0."""
    if Algebra not in scope.memo:
        scope.memo[Algebra] = Algebra(scope.context, scope.budget.spend)
    algebra: Algebra = scope.memo[Algebra]
    for inverted in closed_parts([goal], inverse):
        if (key := (inverse, inverted)) not in scope.memo:
            scope.memo[key] = True
            _learn_inverse(scope, algebra, *inverted.operands)
    for part in arithmetic_parts(goal):
        if part.operator is DIVIDE and any(map(is_contraction, atoms(part.operands[1]))):
            if (key := (DIVIDE, part.operands[1])) not in scope.memo:
                scope.memo[key] = True
                _learn_divisor(scope, algebra, part.operands[1])
    return algebra


def _learn_inverse(scope: Scope, algebra: Algebra, order: Term, matrix: Term) -> None:
    invertible = scope.side(determinant(order, matrix).ne(0))
    if invertible is None:
        return
    algebra.learn(
        cite("the inverse", logic.detach(law(axioms.inverse_law)(n=order, A=matrix), invertible))
    )
    if symmetric := algebra.entrywise(notions.symmetric(order, matrix)):
        algebra.learn(
            logic.detach(lemmas.inverse_of_symmetric(n=order, A=matrix), symmetric, invertible)
        )


def _learn_divisor(scope: Scope, algebra: Algebra, divisor: Term) -> None:
    if nonzero := scope.prove(divisor.ne(0), 0):
        for form in (algebra.normal(nonzero.claim), algebra.reduced(nonzero.claim)):
            algebra.context.learn(logic.transport(form, nonzero))


def _is_ours(scope: Scope, goal: Term) -> bool:
    """Whether the goal has a matrix or a sum in it, and is not about one coordinate of a vector."""
    parts = list(inner_atoms(goal))
    lone = [part for part in parts if part.operator is None and scope.focus in part.operands]
    if any(part.operands.count(scope.focus) == 1 for part in lone):
        return False
    return any(len(part.operands) > 1 for part in parts)


def _past_means(scope: Scope, claim: Term) -> Theorem:
    has_means = any(part.operator is EXPECTATION for part in subterms(claim))
    return normal(scope, claim) if has_means else rules.reflexivity(claim)


def by_multiplying_out(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Both sides have one normal form, perhaps once they are multiplied by an inverted matrix."""
    if not _is_ours(scope, goal) or goal.operator not in (EQ, LE):
        return None
    same = _past_means(scope, goal)
    left, right = value(same).operands
    algebra = algebra_for(scope, goal)
    found = algebra.equal(left, right) or _by_cancelling(scope, algebra, left, right)
    found = found and through(scope, value(same), [left, right], found)
    return found and logic.transport(logic.symmetric(same), found)


def _by_cancelling(scope: Scope, algebra: Algebra, left: Term, right: Term) -> Theorem | None:
    difference = left - right
    rows = [
        v
        for v in sorted(difference.free, key=repr)
        if v.name.endswith("§coordinate") and v.sort == REAL
    ]
    for inverted in closed_parts([difference], inverse) if rows else ():
        order, matrix = inverted.operands
        rule = lemmas.cancelling(n=order, A=matrix, v=Lambda(rows[0], difference), j=rows[0])
        killed = algebra.entrywise(rule.claim.operands[0])
        if killed and (found := scope.meet(cite("the inverse", rule), -1, killed)):
            return through(scope, left.eq(right), [left, right], found)
    return None


def _assumed(scope: Scope, goal: Term, *notions_: Const) -> list[Theorem]:
    """The assumed instances of these notions. An index takes the values that the goal gives it."""
    context = scope.context
    found = [fact for claim, fact in context.facts.items() if claim.operator in notions_]
    for rule in context.rules:
        if rule.variables and rule.conclusion.operator in notions_:
            scripts = {
                s
                for part in subterms(goal)
                if isinstance(h := head_of(part), Var)
                for s in part.operands[: h.subscripts]
                if not s.loose
            }
            for script in sorted(scripts, key=repr) if len(rule.variables) == 1 else ():
                if all(v.sort == script.sort for v in rule.variables):
                    found += filter(
                        None,
                        [
                            context.fire(
                                rule, dict.fromkeys(rule.variables, script), NO_HINTS, DEPTH
                            )
                        ],
                    )
    return found


def _proved_of(scope: Scope, notion: Const, order: Term, matrix: Term) -> Theorem | None:
    """⊢ the matrix is definite, or semidefinite."""
    claim = notion(order, matrix)
    if (key := (notion, claim)) not in scope.memo:
        scope.memo[key] = None
        found = scope.context.facts.get(claim)
        if found is None:
            general = _for_any_vector(scope, logic.unfolding(claim).claim.operands[1])
            found = general and logic.folded(claim, general)
        scope.memo[key] = found
    known: Theorem | None = scope.memo[key]
    return known


def _for_any_vector(scope: Scope, claim: Term) -> Theorem | None:
    vector = Var(f"v§any{scope.context.level}", VECTOR, 1)
    body = claim.operands[0](vector)
    guards = list(body.operands[:1]) if body.operator not in RELATIONS else []
    inside = scope.assuming(*guards, fixing=vector)
    found = by_laws_of_matrices(inside, oriented(body.operands[1] if guards else body), 0)
    same = found and reorient(found, body.operands[1] if guards else body)
    return same and logic.close([vector, *guards], same)


def by_laws_of_matrices(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Arithmetic on the normal forms of the laws, the cheaper laws first."""
    if not _is_ours(scope, goal):
        return None
    comparisons = [
        fact
        for claim, fact in scope.context.facts.items()
        if claim.operator in RELATIONS and claim.operands[0].sort == REAL and _is_ours(scope, claim)
    ]
    claims = [goal, *(fact.claim for fact in comparisons)]
    algebra = algebra_for(scope, goal)
    sight = Sight(scope, algebra, claims)
    assumed = _assumed(scope, goal, Definite, Semidefinite)
    semidefinite = [
        logic.detach(
            lemmas.definite_is_semidefinite(n=f.claim.operands[0], A=f.claim.operands[1]), f
        )
        if f.claim.operator is Definite
        else f
        for f in assumed
    ]
    for inverted in closed_parts([goal], inverse):
        if all(fact.claim.operands != inverted.operands for fact in semidefinite):
            semidefinite += filter(None, [_proved_of(scope, Semidefinite, *inverted.operands)])
    closing = _Closing(scope, algebra, goal)
    roots = (
        law(basics.square_root)(a=a.operands[0])
        for c in claims
        for a in inner_atoms(c)
        if a.operator is sqrt
    )
    closing.add([*comparisons, *roots], most_new=None)
    stages: Sequence[Iterable[Theorem | None]] = (
        chain(sight.definiteness([*assumed, *semidefinite]), sight.squares()),
        sight.bounds(),
        chain(sight.cauchy_schwarz(), sight.weighted_cauchy_schwarz(semidefinite)),
    )
    if found := next(filter(None, map(closing.attempt, stages)), None):
        return found
    if not (images := list(sight.against_images())):
        return None
    closing.waiting = [fact for fact in closing.waiting if "the operator norm" in fact.lemmas]
    closing.add(images, most_new=None)
    return closing.attempt([])


class _Closing:
    """The facts that speak of the same networks as the goal, in reduced form."""

    def __init__(self, scope: Scope, algebra: Algebra, goal: Term) -> None:
        self.scope = scope
        self.algebra = algebra
        self.same = self._reduced(goal)
        self.premises = Premises(scope, value(self.same))
        self.present = self._networks(value(self.same))
        self.waiting: list[Theorem] = []

    def _reduced(self, claim: Term) -> Theorem:
        same = _past_means(self.scope, claim)
        return logic.replace_right(same, self.algebra.reduced(value(same)))

    @staticmethod
    def _networks(claim: Term) -> set[Term]:
        return {atom for atom in inner_atoms(claim) if is_contraction(atom)}

    def add(self, facts: Iterable[Theorem | None], most_new: int | None = 1) -> None:
        """A fact is used once it brings in no more than one new network."""
        self.waiting += [logic.transport(self._reduced(f.claim), f) for f in facts if f]
        for allowed in (most_new, 0):
            brought: set[Term] = set()
            for fact in list(self.waiting):
                theirs = self._networks(fact.claim)
                new = theirs - self.present
                if allowed is None or (len(new) <= allowed and (new != theirs or not theirs)):
                    self.waiting.remove(fact)
                    self.premises.add([fact])
                    brought |= new
            self.present |= brought

    def attempt(self, facts: Iterable[Theorem | None]) -> Theorem | None:
        self.add(facts)
        found = self.premises.about_each(scalar_facts.signs, determinants, wide=False).close()
        return found and logic.transport(logic.symmetric(self.same), found)


def by_all_vectors(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """A bound on a norm or an eigenvalue, from the same bound at every vector."""
    form = as_quotient(gap(goal)) if goal.operator is LE else None
    for atom in (atom for atom in atoms(goal) if atom.operator in _EXTREMES):
        by_degree = form.coefficients(atom) if form else None
        if form is None or by_degree is None or max(by_degree) != 1:
            continue
        bound = simplified(-by_degree.get(0, ZERO) / by_degree[1])
        named = dict(zip("mnA"[-len(atom.operands) :], atom.operands, strict=True))
        rule = _BOUNDS[head_of(atom)](**named, c=bound)
        is_upper = atom.operator is not notions.least_eigenvalue
        slope = by_degree[1] / form.below
        if not scope.side(slope < 0 if is_upper else slope > 0):
            continue
        general = _for_any_vector(scope, rule.claim.operands[0])
        if general and (found := scope.meet(rule, 0, general)):
            return Premises(scope, goal).add([found]).about_each(*scope.search.signs).close()
    return None


_BOUNDS = dict(
    zip(
        map(head_of, _EXTREMES),
        (
            lemmas.operator_norm_below,
            lemmas.largest_eigenvalue_below,
            lemmas.least_eigenvalue_above,
        ),
        strict=True,
    )
)


def norms(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    if atom.operator is notions.operator_norm:
        both = scope.meet(lemmas.operator_bound(**dict(zip("mnA", atom.operands, strict=True))))
        yield both and logic.conjuncts(both)[0]


def forms(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    """The sign of vᵀAv."""
    body = atom.operands[1](row) if is_contraction(atom) else ZERO
    image = body.operands[1] if body.operator is MULTIPLY else ZERO
    if is_contraction(image):
        general = image.operands[1](column)
        if general.operands[1:] == (substitute(body.operands[0], {row: column}),):
            yield by_laws_of_matrices(scope, ZERO <= atom, 0)


def determinants(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    """The determinant by those of the matrix's parts, or else its sign."""
    if atom.operator is not determinant:
        return
    order, matrix = atom.operands
    known = [
        claim.operands[0].operands[0] for claim in scope.context.facts if claim.operator is NOT
    ]
    laws = list(of_determinant(algebra_for(scope, atom), order, matrix))
    yield from laws
    if atom not in known and (definite := _proved_of(scope, Definite, order, matrix)):
        positive = law(axioms.determinant_positive)(n=order, A=matrix)
        yield cite("positive definiteness", logic.detach(positive, logic.unfolded(definite)))


def by_updating(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Two determinants, of matrices that are equal or differ by one of rank one."""
    shown = [atom for atom in dict.fromkeys(inner_atoms(goal)) if atom.operator is determinant]
    facts: list[Theorem] = []
    for new, old in permutations(shown, 2):
        if new.operands[0] == old.operands[0]:
            inverted = inverse(*old.operands, row, column)
            facts += updated(algebra_for(scope, inverted), new, old)
    if not facts:
        return None
    closing = _Closing(scope, algebra_for(scope, goal), goal)
    closing.add(facts, most_new=None)
    return closing.attempt([]) or _by_rewriting(scope, goal, facts, depth)


def _by_rewriting(scope: Scope, goal: Term, facts: Sequence[Theorem], depth: int) -> Theorem | None:
    if by_updating in scope.settled:
        return None
    algebra = algebra_for(scope, goal)
    shown = list(filter(is_contraction, inner_atoms(goal)))
    restated = []
    for fact in facts:
        ours = filter(is_contraction, atoms(value(fact)))
        same = filter(None, (algebra.equal(one, other) for one in ours for other in shown))
        restated.append(chained(fact, replaced(value(fact), list(same))))
    inside = scope.knowing(settled=by_updating)
    return next(filter(None, (inside.rewriting(goal, fact, depth) for fact in restated)), None)


SEARCH = methods.Family(
    methods=(
        methods.Method(by_multiplying_out, is_final=True),
        methods.Method(by_updating),
        methods.Method(by_laws_of_matrices, is_final=True),
        methods.Method(by_all_vectors, is_final=True),
    ),
    signs=(norms, forms, determinants),
)
