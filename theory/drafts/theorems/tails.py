"""Bounds the probability that one random quantity passes a threshold."""

from collections.abc import Collection, Iterator, Sequence, Set
from functools import cache
from itertools import product
from typing import NamedTuple

from theory.drafts.conventions import ESTIMATES, letter_of
from theory.drafts.reading.problem import boundedness
from theory.drafts.reading.shapes import LAW
from theory.drafts.theorems import guesses
from theory.drafts.theorems.facts import Facts, Reread, Unfit, is_test
from theory.drafts.theorems.forms import (
    W,
    affine,
    count_of,
    holds_operator,
    is_own_mean,
    is_symbol,
    parts,
    unknowns,
)
from theory.drafts.theorems.hypotheses import (
    Option,
    Source,
    Stable,
    Summed,
    counts_in,
    family_name,
    subjects,
)
from theory.drafts.theorems.means import Normaliser, identity
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.concentration import gaussian, scaled_tail
from theory.logic.lemmas.order import probability_monotone
from theory.logic.proof import logic
from theory.logic.proof.calc import by_arithmetic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of, match, plain_name
from theory.logic.proof.occurrences import closed_over
from theory.logic.search.normal import then, value
from theory.logic.search.polynomials import ONE, ZERO, as_quotient, simplified
from theory.logic.terms import language as L
from theory.logic.terms.core import DIVIDE, EQ, MULTIPLY, Lambda, Term, Var, substitute
from theory.logic.terms.language import E

HOEFFDING = "hoeffding"
MCDIARMID = "mcdiarmid"
THEOREM_2 = "thm2"
JANSON = "janson"
UNION = "union"
_a = Var("a")
_b = Var("b")
_c = Var("c")
_transitive = by_arithmetic("transitivity", _a <= _b, _b <= _c, _a <= _c)


class Centre(NamedTuple):
    """A guess at a mean: of each term of a sum, or of the whole."""

    equation: Term
    is_termwise: bool


def tail_bound(facts: Facts, event: Term, target: Term, theorems: Set[str]) -> Theorem:
    """⊢ P(event) ≤ what the theorem gives. The target guides the guesses at what is missing."""
    whole = subjects(facts)
    low, high = oriented(event).operands
    if theorems.isdisjoint([MCDIARMID, THEOREM_2]):
        _fix_estimates(facts, high - low, whole)
    _name_means(facts, high - low, whole)
    sides = Normaliser(facts, [*whole, *(u for u in unknowns(high - low) if is_own_mean(u))])(
        high - low
    )
    scale, quantity, shift = affine(value(sides), W, whole)
    if W not in quantity.free:
        raise Unfit
    terms = [shift, _rough(facts, target, whole)]
    source = _source(facts, quantity, terms, theorems, whole)
    if isinstance(source, Stable) and quantity not in whole:
        # The function is named as the author wrote it, with its factor.
        multiples = [
            p
            for p in parts(value(sides))
            if p.operator in (MULTIPLY, DIVIDE) and affine(p)[1:] == (quantity, ZERO)
        ]
        whole = [*whole, [quantity, *multiples][-1]]
        scale, quantity, shift = affine(value(sides), W, whole)
        source = _source(facts, quantity, terms, theorems, whole)
    threshold = -shift - scale * E(W, LAW, quantity)
    option, centre = _guessed(source, scale, threshold, terms, whole)
    if isinstance(source, Summed):
        option = source.around(
            option, _mean_of_terms(source, centre, whole), is_guessed=centre is not None
        )
    source.settle(option)
    if centre is not None:
        text = facts.printed(centre.equation) + facts.for_all(centre.equation)
        (source.inside if centre.is_termwise else facts).suppose(text, centre.equation)
    for part, formula in boundedness(event):
        if _is_assumed(facts, part):
            continue  # An assumption asserts that its own expressions are defined.
        facts.case.finite.append(
            facts.finite(closed_over([W], formula) if W in formula.free else formula)
        )

    normal = Normaliser(facts, whole)
    exact = normal(threshold)
    spread = normal(source.spread(option))
    exact = then(exact, identity(facts, value(exact), simplified(value(exact))))
    reached = value(exact)
    variance = scale**2 * value(spread)
    positive = facts.need(variance > 0, variance)
    tails = source.tails(option, rules.arithmetic(source.spread(option) > 0, positive, spread))
    tails = rules.rewrite(spread, head_of(tails.claim)(*tails.claim.operands[:2]), tails)
    rule = scaled_tail(mu=LAW, f=Lambda(W, quantity), V=value(spread), a=scale, t=reached)
    tail = logic.detach(rule, tails, positive, _not_negative(facts, reached))
    passed = tail.claim.operands[0].operands[1](W)
    return within(event, passed, tail, sides, exact)


def within(event: Term, larger: Term, bound: Theorem, *reasons: Theorem) -> Theorem:
    """From a bound on the probability of an event that follows from this one by arithmetic."""
    return following(rules.arithmetic(event.implies(larger), *reasons), bound)


def following(implication: Theorem, bound: Theorem) -> Theorem:
    """From A → B at any outcome and P(B) ≤ b conclude P(A) ≤ b."""
    event, larger = implication.claim.operands
    law = bound.claim.operands[0].operands[0]
    rule = probability_monotone(mu=law, A=Lambda(W, event), B=Lambda(W, larger))
    return chained(logic.detach(rule, rules.generalize(W, implication)), bound)


def chained(first: Theorem, second: Theorem) -> Theorem:
    """From a ≤ b and b ≤ c conclude a ≤ c."""
    a, b = first.claim.operands
    c = second.claim.operands[1]
    return logic.detach(_transitive(a=a, b=b, c=c), first, second)


def _is_assumed(facts: Facts, mean: Term) -> bool:
    mean = substitute(mean, {v: W for v in mean.free if v.sort == W.sort})
    claims = [(claim, frozenset[Var]()) for claim in facts.context.facts]
    claims += [(rule.conclusion, rule.variables) for rule in facts.context.rules]
    sides = (
        (side, variables)
        for claim, variables in claims
        if claim.operator is EQ
        for side in claim.operands
    )
    return any(
        not any(map(is_test, variables)) and match(side, mean, variables) is not None
        for side, variables in sides
    )


def _fix_estimates(facts: Facts, gap: Term, whole: Collection[Term]) -> None:
    """The terms ℓ(ĥ, Zᵢ) are independent only if ĥ does not depend on the sample."""
    for total in (u for u in unknowns(_rough(facts, gap, whole)) if u.operator is L.SUM):
        _, index = facts.within(*total.operands)
        random = [
            part
            for part in parts(total.operands[1](index))
            if is_symbol(part) and W in part.operands
        ]
        names = {
            plain_name(head)
            for p in random
            if index not in p.free and isinstance(head := head_of(p), Var)
        } - {""}
        if names and any(index in part.free for part in random):
            raise Reread([rf"{', '.join(sorted(names))} \text{{ constant}}"])


def _name_means(facts: Facts, gap: Term, whole: Collection[Term]) -> None:
    """A mean under another law, such as a risk over z ∼ D, is random until said to be a mean."""
    random = [u for u in unknowns(_rough(facts, gap, whole)) if W in u.free]
    for total in (u for u in random if u.operator is L.SUM and random[1:]):
        facts.as_usual(L.natural(count_of(total.operands[0])))
    gap = _rough(facts, gap, whole)
    random = [u for u in unknowns(gap) if W in u.free]
    if len(random) != 2 or affine(gap, W, whole).core in whole:
        return
    for mean, quantity in (random, random[::-1]):
        is_foreign = mean.operator is L.EXPECTATION
        if quantity.operator is L.SUM and (is_foreign or _is_bare(mean)):
            _, index = facts.within(*quantity.operands)
            quantity = affine(quantity.operands[1](index)).core
        elif is_symbol(mean) and head_of(mean) == head_of(quantity) and _is_of_a_law(mean):
            raise Reread(
                *_as_sums(facts, quantity, [gap, facts.case.problem.claim], is_estimate=True)
            )
        elif not is_foreign:
            continue
        equation = E(W, LAW, quantity).eq(mean)
        raise Reread([facts.printed(equation) + facts.for_all(equation)])


def _is_bare(term: Term) -> bool:
    """A symbol that is random by itself, and not through its arguments."""
    return is_symbol(term) and [operand for operand in term.operands if W in operand.free] == [W]


def _is_of_a_law(term: Term) -> bool:
    """L_D(h), beside L_S(h)."""
    return isinstance(script := term.operands[0], Var) and letter_of(script.name) in ("D", "P")


def _guessed(
    source: Source, scale: Term, threshold: Term, terms: Sequence[Term], whole: Collection[Term]
) -> tuple[Option, Centre | None]:
    """What fills the gaps so as to give the target, or else the likeliest."""
    options = source.options(terms)
    centres = list(_centres(source, threshold, terms, whole))
    if len(options) == len(centres) == 1:
        return options[0], None
    thresholds = {centre: _centred(source, threshold, centre, whole) for centre in centres}
    likeliest = min(centres, key=lambda centre: guesses.clutter(thresholds[centre]))

    @cache
    def spread(sizes: tuple[Term, ...]) -> Term:
        return _rough(source.facts, scale**2 * source.spread(Option(ONE, sizes)), whole)

    bounds = (
        (
            gaussian(thresholds[centre], option.weight * spread(option.sizes)),
            (option, centre),
            centre == likeliest,
        )
        for centre, option in product(dict.fromkeys([likeliest, *centres]), options)
    )
    return guesses.tightest(source.facts.case, bounds, terms[1]) or (options[0], likeliest)


def _rough(facts: Facts, term: Term, whole: Collection[Term], *formulas: Term) -> Term:
    return value(Normaliser(facts.lenient(*formulas), whole)(term))


def _centres(
    source: Source, threshold: Term, terms: Sequence[Term], whole: Collection[Term]
) -> Iterator[Centre | None]:
    yield None
    rough = simplified(_rough(source.facts, threshold, whole))
    if not holds_operator(rough, L.EXPECTATION):
        return
    own = unknowns(_rough(source.facts, E(W, LAW, source.quantity), whole))
    if not any(u in unknowns(rough) for u in own if holds_operator(u, L.EXPECTATION)):
        return
    for mean in guesses.centres([rough, terms[1]], source.index, source.domain, source.facts.case):
        if mean not in own:
            yield from (
                [Centre(E(W, LAW, source.core).eq(mean), True)]
                if isinstance(source, Summed)
                else []
            )
            yield from (
                [Centre(E(W, LAW, source.quantity).eq(mean), False)]
                if source.index not in mean.free
                else []
            )


def _mean_of_terms(source: Summed, centre: Centre | None, whole: Collection[Term]) -> Term:
    if centre is not None and (centre.is_termwise or centre.equation.operands[1] == ZERO):
        return centre.equation.operands[1]
    return _rough(source.inside, E(W, LAW, source.core), whole)


def _centred(
    source: Source, threshold: Term, centre: Centre | None, whole: Collection[Term]
) -> Term:
    givens = source.inside.own if centre and centre.is_termwise else ()
    return simplified(
        _rough(
            source.facts,
            threshold,
            whole,
            *([closed_over(givens, centre.equation)] if centre else []),
        )
    )


def _not_negative(facts: Facts, threshold: Term) -> Theorem:
    form = as_quotient(threshold)
    factors = [factor for factor, _ in form.factors()[1]] if form and not form.is_zero else []
    try:
        return facts.need(
            threshold >= 0, *(factor for factor in factors if unknowns(factor) == [factor])
        )
    except Unfit:
        facts.suppose(facts.printed(threshold > 0), threshold > 0)
        return facts.need(threshold >= 0)


def _source(
    facts: Facts,
    quantity: Term,
    terms: Sequence[Term],
    theorems: Collection[str],
    whole: Collection[Term],
) -> Source:
    is_dependent = THEOREM_2 in theorems or JANSON in theorems
    if quantity.operator is L.SUM and quantity not in whole:
        try:
            return Summed(facts, quantity, is_dependent)
        except Unfit:
            if MCDIARMID not in theorems and THEOREM_2 not in theorems:
                raise
    head = head_of(quantity)
    is_bare = _is_bare(quantity)
    is_estimate = is_bare and isinstance(head, Var) and head.name.startswith(ESTIMATES)
    takes_functions = MCDIARMID in theorems or (THEOREM_2 in theorems and not is_estimate)
    if quantity in whole or takes_functions:
        return Stable(facts, quantity, terms, is_dependent)
    if not is_bare:
        raise Unfit("the theorem is about one sum, and the event is not")
    raise Reread(*_as_sums(facts, quantity, terms, is_estimate))


def _as_sums(
    facts: Facts, quantity: Term, terms: Sequence[Term], is_estimate: bool
) -> list[list[str]]:
    """Definitions of a symbol such as X̄, Sₙ or L̂(h) as a mean and as a sum."""
    head = head_of(quantity)
    assert isinstance(head, Var)
    arguments = [facts.printed(a) for a in quantity.operands[head.subscripts : -1]]
    arguments = arguments or [
        facts.printed(v) for v in facts.givens if isinstance(v, Var) and v in quantity.free
    ]
    family = family_name(
        facts,
        ["Z"] if arguments else [letter_of(head.name)] if head.name.startswith(r"\bar") else ["X"],
    )
    used = {plain_name(variable) for variable in (*facts.case.problem.claim.free, *quantity.free)}
    index = next(name for name in ("i", "j", "s", "r", "l", "u") if name not in used)
    term = rf"\ell({', '.join(arguments)}, {family}_{index})" if arguments else f"{family}_{index}"
    definitions = []
    for count in map(facts.printed, counts_in(facts, terms)):
        total = rf"\sum_{{{index}=1}}^{{{count}}} {term}"
        mean = rf"\frac{{1}}{{{count}}} {total}"
        definitions += [mean, total] if is_estimate else [total, mean]
    subject = facts.printed(quantity)
    everywhere = facts.for_all(quantity)
    return [
        [f"{subject} = {definition}{everywhere}", rf"{family} \text{{ random}}"]
        for definition in definitions
    ]
