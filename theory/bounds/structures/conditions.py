"""Results that are claimed under a condition, and a condition on the size of the sample."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import COVER
from theory.bounds.structures.corollary import Corollary, cited, is_published, restated
from theory.bounds.structures.simplifying import by_shape, same_fraction, tidier
from theory.bounds.structures.steps import as_steps
from theory.errors import InputError
from theory.logic.axioms.axiom import a, b
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.exponentials import ln_order
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import fold
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.matching import plain_name
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Remark
from theory.logic.terms.core import ADD, DIVIDE, EQ, SUBTRACT, Term, Var, subterms
from theory.logic.terms.language import Min, ceil, floor, ln
from theory.printing.outline import is_step

_SIZE_NAMES = ("n", "N")


def _scope(statement: Statement) -> Iterator[Term]:
    """The variables and assumptions that the conclusion stands under, inside the probability."""
    yield from (term for term in (statement.provided, statement.uniform_in) if term is not None)
    if statement.for_all is not None:
        member, among = statement.for_all
        yield from (member, among(member))


def _know_weight(proof: Proof, statement: Statement) -> None:
    if all(hypothesis in statement.hypotheses for hypothesis in COVER):
        know_weight_positive(proof)


def _follow(
    proof: Proof, old: Statement, new: Corollary, step: Callable[[Theorem], object]
) -> None:
    """The new claim, if the step leads from the old conclusion to the new, under its condition."""
    general = proof.know(old.theorem)
    drawn = old.confidence
    opening = [] if drawn is None else [drawn.sample, old.event]
    likely = ", and that the sample lies in the likely event" if drawn else ""
    source = f" of {cited(old)}" if drawn and not proof.transcript else ""
    saying = [f"Suppose that the condition holds{likely}{source}."]
    conditions = [] if new.solution is None else [new.solution]
    with proof.given(*opening, *_scope(old), *conditions, saying=saying):
        theorem = general if drawn is None else proof.note(old.event)
        for given in _scope(old):
            if isinstance(given, Var):
                theorem = rules.specialize(theorem, given)
            else:
                theorem = logic.detach(theorem, proof.note(given))
        step(theorem)
    if drawn is not None:
        implied = proof.last
        chances = [claim.operands[0] for claim in (general.claim, new.claim)]
        proof.note(chances[0] <= chances[1], "one event implies the other", by=implied)
        proof.note(new.claim, by=[proof.last, general])


def under_condition(
    statement: Statement, shrink: Callable[[Proof], Theorem], opaque: Sequence[Term], **changes: Any
) -> Corollary:
    """The result with a new `solution` and conclusions, which follow from what `shrink` proves."""

    def argue(proof: Proof, new: Statement) -> None:
        if isinstance(statement, Corollary) or not is_published(statement):
            proof.transcript += statement.proof.transcript
        elif statement.confidence is None:
            for claim in (statement.inequality, *statement.also):
                proof.have(claim, cited(statement), by=statement.theorem)
        _know_weight(proof, statement)
        start = len(proof.transcript)

        def conclude(old: Theorem) -> None:
            goal = reduce(Term.__and__, new.also, new.inequality)
            both = proof.know(by_shape(goal, [old, shrink(proof)], opaque))
            for claim in (new.inequality, *new.also):
                proof.have(claim, "the bound, and the line above", by=both)
            proof.know(both)

        _follow(proof, statement, solved, conclude)
        if any(map(is_step, proof.transcript)):
            proof.transcript[start:] = as_steps(proof.transcript[start:], "The condition.")

    solved = restated(statement, argument=argue, **changes)
    return solved


def _undone(condition: Term, statement: Statement) -> Term | None:
    """What implies size ≥ least, with the last operation of the size undone."""
    size, least = condition.operands
    for meaning in _meanings(size, statement):
        return meaning >= least if meaning.operator is ADD else None
    if size.operator is floor:
        return size.operands[0] >= ceil(least)
    if size.operator is DIVIDE:
        count, weight = size.operands
        return count >= _times(_cap(count, weight), _at_the_cap(least, count, weight))
    if size.operator is SUBTRACT:
        return size.operands[0] >= tidier(least + size.operands[1])
    if size.operator is ADD and not size.operands[1].free:
        return size.operands[0] >= tidier(least - size.operands[1])
    return None


def _meanings(total: Term, statement: Statement) -> list[Term]:
    """What the hypotheses say that a named total is."""
    equations = [claim.operands for claim in statement.hypotheses if claim.operator is EQ]
    return [right for left, right in equations if left == total]


def _cap(count: Term, weight: Term) -> Term:
    """The weight for windows is min(N, width): the width, as soon as the bound says anything."""
    return weight.operands[1] if weight.operator is Min and weight.operands[0] == count else weight


def _at_the_cap(least: Term, count: Term, weight: Term) -> Term:
    return logic.with_hole(least, weight)(_cap(count, weight))


def _times(weight: Term, least: Term) -> Term:
    return (
        tidier(weight * least.operands[0] / least.operands[1])
        if least.operator is DIVIDE
        else weight * least
    )


def _chain(statement: Statement, condition: Term) -> list[Term]:
    """The condition, and then stronger ones with less and less beside the size's own symbol."""
    stronger = _undone(condition, statement)
    return [condition] if stronger is None else [condition, *_chain(statement, stronger)]


def _redone(proof: Proof, condition: Term, stronger: Theorem) -> Theorem:
    """⊢ the condition, from the one that `_undone` gave."""
    size, least = condition.operands
    if size.operator is DIVIDE:
        return _divided(proof, condition, stronger)
    if size.operator is floor:
        whole = by_shape(size >= ceil(least), [stronger], [least, size.operands[0]])
        return by_shape(condition, [whole], [least, size])
    facts = [proof.note(size.eq(stronger.claim.operands[0]))] if isinstance(size, Var) else []
    return rules.arithmetic(condition, stronger, *facts)


def _divided(proof: Proof, condition: Term, stronger: Theorem) -> Theorem:
    (count, weight), least = condition.operands[0].operands, condition.operands[1]
    cap, larger = _cap(count, weight), _at_the_cap(least, count, weight)
    same = same_fraction(proof.context, stronger.claim.operands[1], cap * larger)
    facts = [logic.replace_right(stronger, same), proof.note(weight > 0)]
    if cap != weight:
        facts += [proof.note(count > 0), proof.note(weight <= cap)]
        facts.append(proof.note(least <= larger, by=_ln_monotone))
    opaque = [term for term in (least, larger, count, weight, cap) if term.free]
    return by_shape(condition, facts, opaque)


@lemma(STANDARD, a <= b, a > 0, ln(a) <= ln(b))
def _ln_monotone(proof: Proof) -> None:
    proof.note(ln(a) <= ln(b), by=ln_order())


def size_symbols(statement: Statement, size: Term) -> list[Var]:
    """The symbols that count the sample: n in ⌊n/k⌋, and both in min(n₊, n₋)."""
    own = _chain(statement, size >= Var("§least"))[-1].operands[0]
    return [part for part in subterms(fold(own, statement.abbreviations)) if isinstance(part, Var)]


def require_size(statement: Statement, size: Term, name: str) -> None:
    """The name must be that of the sample size, which must be a symbol."""
    names = [plain_name(symbol) for symbol in size_symbols(statement, size)]
    if not names or name not in (*_SIZE_NAMES, *names):
        fixed = " The sample size is fixed here, or is not a factor of the bound."
        raise InputError(
            f"cannot solve {statement.id} for {name!r:.60}: the choices are "
            f"{', '.join(['epsilon', 'delta', *names])}.{fixed if name in _SIZE_NAMES else ''}"
        )


def isolated(statement: Corollary, name: str) -> Corollary:
    """The result under a bound on the size's own symbol, in place of its size ≥ least."""
    if (condition := statement.solution) is None:
        return statement
    require_size(statement, condition.operands[0], name)
    chain = _chain(statement, condition)
    if len(chain) == 1:
        return statement

    def argue(proof: Proof, _: Statement) -> None:
        def undo(old: Theorem) -> None:
            known = proof.note(chain[-1])
            for claim in reversed(chain[:-1]):
                known = _redone(proof, claim, known)
            proof.know(logic.detach(old, known))

        _know_weight(proof, statement)
        _follow(proof, statement, new, undo)
        said = ("The condition was used only through ", condition, ", which it implies.")
        proof.transcript[:] = [*statement.proof.transcript, Remark(said)]

    new = restated(statement, argument=argue, solution=chain[-1])
    return new
