"""Derives a step, pastes the conditions that the derivation supposed, and derives it again until none is needed."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from theory.bounds.extensions.covered import Covered, Splits
from theory.drafts.deciding.deciding import Step
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.prover import Prover
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.theorems.deriving import Derived, derive
from theory.drafts.theorems.facts import NO_CLAIM, Case, Reread, Unfit
from theory.drafts.theorems.forms import holds_operator, sides_of
from theory.drafts.theorems.random_symbols import random_symbols, unstated_count, with_one_law
from theory.drafts.theorems.tails import HOEFFDING, JANSON, MCDIARMID, THEOREM_2, UNION
from theory.errors import ProofError
from theory.logic.lemmas.concentration import HasDifferences
from theory.logic.proof.formulas import oriented
from theory.logic.terms import language as L
from theory.logic.terms.core import LE, Term
from theory.printing.plain import plain

_NAMES = {
    HOEFFDING: r"(?<!azuma )hoeffding(?!(s| s)? lemma)(?! azuma)",
    MCDIARMID: r"mc ?diarmid|bounded differences?",
    THEOREM_2: r"\b(thm|theorem) ?2\b(?! \d)(?! (janson|mcdiarmid))|usunier",
    JANSON: r"janson",
    UNION: r"\bunion|\bboole|bonferroni",
}
_MOST_ROUNDS = 7
_RANDOM = r" \text{ random}"


def theorems_named(names: Sequence[str]) -> set[str]:
    texts = [" ".join(re.findall(r"[a-z]+|\d+", name.lower())) for name in names]
    return {
        theorem for theorem, pattern in _NAMES.items() for text in texts if re.search(pattern, text)
    }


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
            case, theorem = derived = derive(with_one_law(variants[0]), theorems)
        except Reread as reread:
            failures = []
            for texts in reread.args:
                try:
                    return again(*texts)
                except Unfit as failure:
                    failures.append(failure)
            raise failures[0] from None
        except Unfit:
            if (counted := unstated_count(variants[0])) is None or counted in pasted:
                raise
            return again(counted)
        if case.supposed:
            return again(*case.supposed)
        allowed = {*case.given, *case.problem.defaults}
        if theorem.claim != case.reading.claim or any(
            t.hypotheses - allowed for t in (theorem, *case.finite)
        ):
            raise Unfit
        proofs.append(derived)
    return _Completion(list(pasted), proofs)


def _best(step: Step, theorems: Collection[str], premises: Sequence[str]) -> _Completion:
    """The union bound may hold whatever is random, and then nothing need be declared."""
    found = []
    with suppress(Unfit):
        found = (
            [_completed(step, theorems, premises, _MOST_ROUNDS, declares=False)]
            if theorems == {UNION}
            else []
        )
    if found and found[0].conditions == list(premises):
        return found[0]
    with suppress(*[Unfit] * len(found)):
        found.append(_completed(step, theorems, premises, _MOST_ROUNDS))
    return min(
        found,
        key=lambda completion: sum(not text.endswith(_RANDOM) for text in completion.conditions),
    )


def _can_hold(case: Case, is_suggested: bool) -> bool:
    """Whether values meet the assumptions. Those of the user's own need only be free of any contradiction found."""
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


def applied(step: Step, premises: Sequence[str] = (), is_closed: bool = False) -> Verdict | None:
    """`proved` or `conditional` by the theorems that the step names; `open` with a reason if they do not give it.

    The step may rely on the premises, at the price of being conditional on them. If its assumptions are all its
    context, a counterexample counts for more than the hypotheses that would mend it.
    """
    reading = step.readings[0][0]
    if not _fits(reading):
        return None
    named = theorems_named(step.by)
    if not (theorems := named or _suggested_by(reading)):
        return None
    if holds_operator(sides_of(reading.claim)[1], L.PROBABILITY):
        theorems = {UNION}  # The first link of a chain that goes on to the other theorems.
    try:
        completion = (
            _best(step, theorems, premises) if named else _completed(step, theorems, [], rounds=1)
        )
    except (Unfit, Unread, ProofError) as failure:
        return replace(
            step.blank, reason=str(failure) if named and isinstance(failure, Unfit) else ""
        )
    if not _can_hold(completion.proofs[0].case, bool(completion.conditions)):
        return step.blank
    verdict = _verdict(step, completion, premises)
    if (
        is_closed
        and not set(verdict.conditions) <= set(premises)
        and _is_refuted(step.assuming(premises))
    ):
        return replace(
            step.blank,
            reason=f"what it names also needs {'; '.join(map(plain, verdict.conditions))}",
        )
    return verdict


def _is_refuted(step: Step) -> bool:
    reading = step.readings[0][-1]
    if reading.opaque or reading.unverifiable:
        return False
    return (
        step.fails or Hunt(Problem(reading)).at_last() is not None
    ) and step.closed.verdict == "refuted"


def _verdict(step: Step, completion: _Completion, premises: Sequence[str]) -> Verdict:
    conditions, proofs = completion
    used = {
        hypothesis
        for case, theorem in proofs
        for t in (theorem, *case.finite)
        for hypothesis in t.hypotheses
    }
    for condition in [text for text in conditions if text in premises or text.endswith(_RANDOM)]:
        fewer = [other for other in conditions if other != condition]
        conditions = fewer if _suffice(step, fewer, proofs, used) else conditions
    defaults = {
        name
        for case, _ in proofs
        for formula, name in case.problem.defaults.items()
        if formula in used
    }
    reasons = (
        [f"taking {' and '.join(map(plain, sorted(defaults)))} to be bounded"] if defaults else []
    )
    if proofs[0].theorem.claim != step.assuming(conditions).readings[0][0].claim:
        reasons.append(
            "taking E and P over the sample to have one law, with a subscript or without"
        )
    return replace(
        step.blank,
        verdict="conditional" if conditions else "proved",
        conditions=conditions,
        uses=sorted({name for _, theorem in proofs for name in theorem.lemmas} - {""})
        or ["algebra"],
        reason="; ".join(reasons),
    )


def _suffice(
    step: Step, conditions: Sequence[str], proofs: Sequence[Derived], used: set[Term]
) -> bool:
    """Whether the step reads the same under just these conditions, and they hold all that the proofs used."""
    try:
        readings = step.assuming(conditions).readings
    except Unread:
        return False
    cases = [Case(Problem(with_one_law(variants[0]))) for variants in readings]
    return len(cases) == len(proofs) and all(
        case.reading.claim == proof.theorem.claim
        and used & {*proof.case.given, *proof.case.problem.defaults}
        <= {*case.given, *case.problem.defaults}
        for case, proof in zip(cases, proofs, strict=True)
    )
