"""Derives a step, pastes the conditions that this supposed, and repeats until none is needed."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from theory.bounds.extensions.covered import Covered, Splits
from theory.drafts.english.theorems import named_in, results_in
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.conditions import minimise
from theory.drafts.proving.proofs import Attempt, Proof
from theory.drafts.proving.prover import Prover
from theory.drafts.proving.step import Step
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.theorems.as_in import Results
from theory.drafts.theorems.deriving import Derived, derive
from theory.drafts.theorems.facts import NO_CLAIM, Case, Reread, Unfit
from theory.drafts.theorems.forms import holds_operator, sides_of
from theory.drafts.theorems.random_symbols import random_symbols, unstated_count, with_one_law
from theory.drafts.theorems.tails import HOEFFDING, JANSON, MCDIARMID, THEOREM_2, UNION
from theory.errors import ProofError
from theory.logic.lemmas.concentration import HasDifferences
from theory.logic.proof.formulas import oriented
from theory.logic.terms import language as L
from theory.logic.terms.core import LE
from theory.printing.plain import plain

_THEOREMS = {
    "hoeffding": HOEFFDING,
    "mcdiarmid": MCDIARMID,
    "theorem 2": THEOREM_2,
    "janson": JANSON,
    "union": UNION,
}
_MOST_ROUNDS = 7
# What may be supposed for a theorem that is not named: signs, counts and what is random.
_IS_MILD = re.compile(r"[^=]*(<|>|\\text\{ random\}|\\in \\mathbb\{N\})[^=]*")
_RANDOM = r" \text{ random}"


def theorems_named(names: Sequence[str]) -> set[str]:
    return {_THEOREMS[key] for name in names for key in named_in(name)}


def _fits(reading: Reading) -> bool:
    claim = oriented(reading.claim)
    if claim.operator is not LE:
        return False
    return (
        holds_operator(claim.operands[0], L.PROBABILITY)
        or claim.operands[1].operator is L.PROBABILITY
    )


class _Completion(NamedTuple):
    """The conditions under which every reading of a step is proved, and the proofs."""

    conditions: list[str]
    proofs: list[Derived]


def _completed(
    step: Step, theorems: Collection[str], pasted: Sequence[str], rounds: int, declares: bool = True
) -> _Completion:
    def again(*texts: str) -> _Completion:
        if rounds == 1 or set(texts) <= set(pasted):
            raise Unfit
        return _completed(
            step, theorems, list(dict.fromkeys([*pasted, *texts])), rounds - 1, declares
        )

    proofs = []
    for variants in step.assuming(pasted).readings:
        if not _fits(variants[0]):
            raise Unfit
        declared = (
            [name + _RANDOM for name in random_symbols(variants, theorems)] if declares else []
        )
        if not set(declared) <= set(pasted):
            return again(*declared)
        try:
            derived = derive(with_one_law(variants[0]), theorems)
        except Reread as reread:
            return _first_to_fit(again, reread.args)
        except Unfit:
            if (counted := unstated_count(variants[0])) is None or counted in pasted:
                raise
            return again(counted)
        if derived.case.supposed:
            return again(*derived.case.supposed)
        proofs.append(_checked(derived))
    return _Completion(list(pasted), proofs)


def _first_to_fit(again: Callable[..., _Completion], choices: Sequence[list[str]]) -> _Completion:
    """The completion under the first choice of conditions that has one."""
    failures = []
    for texts in choices:
        try:
            return again(*texts)
        except Unfit as failure:
            failures.append(failure)
    raise failures[0] from None


def _checked(derived: Derived) -> Derived:
    """The same, if it proves the reading's claim from the reading's assumptions."""
    case, theorem = derived
    allowed = {*case.given, *case.problem.defaults}
    assumes_more = any(t.hypotheses - allowed for t in (theorem, *case.finite))
    if theorem.claim != case.reading.claim or assumes_more:
        raise Unfit
    return derived


def _best(step: Step, theorems: Collection[str]) -> _Completion:
    """The union bound may hold whatever is random, and then nothing need be declared."""
    undeclared = None
    if theorems == {UNION}:
        with suppress(Unfit):
            undeclared = _completed(step, theorems, [], _MOST_ROUNDS, declares=False)
    if undeclared is None:
        return _completed(step, theorems, [], _MOST_ROUNDS)
    found = [undeclared]
    if undeclared.conditions:
        with suppress(Unfit):
            found.append(_completed(step, theorems, [], _MOST_ROUNDS))
    return min(found, key=lambda one: sum(not text.endswith(_RANDOM) for text in one.conditions))


def _can_hold(case: Case, is_suggested: bool) -> bool:
    """Whether values meet the assumptions. The user's own need only show no contradiction."""
    hunt = Hunt(case.problem)
    hunt.gather(1)
    if hunt.samples:
        return True
    numbers = Hunt(case.numeric(NO_CLAIM))
    numbers.gather(1)
    return (bool(numbers.samples) or not is_suggested) and not Prover(
        case.problem, hunt
    ).contradiction()


def _suggested_by(reading: Reading) -> set[str]:
    """The theorem whose hypotheses are assumed, for a bound that names none."""
    if not holds_operator(reading.claim, L.exp, L.ln):
        return set()
    kinds = (
        (Splits, THEOREM_2),
        (Covered, JANSON),
        (HasDifferences, MCDIARMID),
        (L.Independent, HOEFFDING),
    )
    stated = reading.assumed.structural
    return next(
        (
            {name}
            for kind, name in kinds
            if any(holds_operator(formula, kind) for formula in stated)
        ),
        set(),
    )


def applied(step: Step, by: Sequence[str], is_closed: bool = False) -> Attempt | None:
    """A proof by the theorems that the step names, or the reason why they do not give it.

    If its assumptions are all its context, a counterexample counts for more than the hypotheses
    that would mend it.
    """
    reading = step.readings[0][0]
    if not _fits(reading):
        return _by_result(step, by)
    named = theorems_named(by)
    if not (theorems := named or _suggested_by(reading)):
        return None
    if holds_operator(sides_of(reading.claim)[1], L.PROBABILITY):
        theorems = {UNION}  # The first link of a chain that goes on to the other theorems.
    unknown = Attempt(step.blank)
    try:
        conditions, derived = _best(step, theorems)
    except (Unfit, Unread, ProofError) as failure:
        return unknown.but(reason=str(failure) if named and isinstance(failure, Unfit) else "")
    is_guessed = not named and not all(map(_IS_MILD.fullmatch, conditions))
    if is_guessed or not _can_hold(derived[0].case, bool(conditions)):
        return unknown
    found = _proved(step, conditions, derived)
    if is_closed and found.outcome.conditions and _is_refuted(step):
        needs = "; ".join(map(plain, found.outcome.conditions))
        return unknown.but(reason=f"what it names also needs {needs}")
    return found


def _by_result(step: Step, by: Sequence[str]) -> Attempt | None:
    ids = [id for name in by for id in results_in(name)]
    if not ids and not any(isinstance(family, Results) for family in step.reading.families):
        return None
    from theory.drafts.theorems.apply_result import by_result  # It loads every result.

    return by_result(step, ids)


def _is_refuted(step: Step) -> bool:
    if step.reading.opaque or step.reading.unverifiable:
        return False
    fails = step.fails_at_length or Hunt(Problem(step.reading)).at_last() is not None
    return fails and attempt(step, Effort(is_thorough=True)).outcome.is_verified


def _proved(step: Step, conditions: Sequence[str], derived: Sequence[Derived]) -> Attempt:
    proofs = [
        Proof(case.problem, [theorem, *case.finite], with_one_law) for case, theorem in derived
    ]
    found = Attempt.of(step.blank, proofs)
    needed = minimise(
        conditions,
        lambda fewer: found.proves(step.assuming(fewer), len(proofs)),
        [text for text in conditions if text.endswith(_RANDOM)],
    )
    reasons = [found.outcome.reason]
    if derived[0].theorem.claim != step.assuming(needed).readings[0][0].claim:
        reasons.append(
            "taking E and P over the sample to have one law, with a subscript or without"
        )
    return found.but(conditions=needed, reason="; ".join(filter(None, reasons)))
