"""A step that may lean on the prose around it. Usual conditions can rescue it, and a failure is seldom an alarm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from theory.drafts.conventions import letter_of
from theory.drafts.deciding.deciding import Haste, Step
from theory.drafts.deciding.glossary import parsed
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.shapes import COORDINATE, OPAQUE
from theory.drafts.reading.steps import Reading
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms.core import NOT, Term, Var, contract
from theory.logic.terms.language import INF, SUP, Range
from theory.logic.terms.sorts import OUTCOME, REAL
from theory.logic.terms.unstated import UNSTATED
from theory.printing.plain import plain

_POSITIVE, _LARGE, _SMALL = _USUAL = ("{} > 0", r"{} \ge 1", "0 < {} < 1")
_MOST_USUAL = 3  # For more symbols than this, only some mixtures of the usual conditions are tried.
_COUNTS = (*"nmNTKdk",)
_CUSTOMARY = dict.fromkeys(_COUNTS, _LARGE) | dict.fromkeys([r"\delta", "p", "q"], _SMALL)
_NEVER_LARGE = (r"\delta", r"\epsilon", r"\varepsilon", r"\gamma")
_MOST_ATTEMPTS = 2


def is_plain(reading: Reading) -> bool:
    """Whether both sides hold the same few plain numbers, so that context could hardly save a failure."""
    claim = reading.claim
    sides = _sides(claim)
    are_numbers = (
        all(v.sort == REAL and "§" not in v.name for v in claim.free)
        and len(claim.free) <= _MOST_USUAL
    )
    return are_numbers and sides[0].free == sides[1].free


def _sides(claim: Term) -> Sequence[Term]:
    return claim.operands[0].operands if claim.operator is NOT else claim.operands


def in_prose(step: Step, nearby: Sequence[str]) -> Verdict:
    verdict = step.closed
    if verdict.verdict not in ("refuted", "open"):
        return verdict
    reading = step.readings[0][-1]
    if step.haste is None and not is_plain(reading):
        step = replace(step, haste=Haste())
    symbols, counts = _symbols(reading), [rf"{name} \in \mathbb{{N}}" for name in _limits(reading)]
    attempts, survives = _MOST_ATTEMPTS if step.fails else 1, False
    for conditions, is_fair in _rescues(
        reading,
        symbols,
        _own(step, nearby),
        tries_all=len(symbols) <= _MOST_USUAL - bool(step.haste),
    ):
        conditions = [
            *counts,
            *(c for c in conditions if c.split()[0] + r" \in \mathbb{N}" not in counts),
        ]
        if step.haste and not step.haste.allows_rescue():
            break
        try:
            if (step.haste and not is_fair) or step.assuming(conditions).fails:
                continue
        except Unread:
            continue
        survives = True
        if is_fair and (rescued := _rescued(step, conditions)):
            return rescued
        if (attempts := attempts - is_fair) == 0:
            break
    if verdict.verdict == "open" and not step.fails:
        return verdict
    if (
        verdict.verdict == "refuted"
        and is_plain(reading)
        and not survives
        and _fails_in_spite_of(step, nearby)
    ):
        return step.assuming([_POSITIVE.format(name) for name in symbols]).closed
    if reading.opaque:
        return replace(
            verdict,
            verdict="open",
            reason="it depends on notation that is not modelled, or on its context",
        )
    indices = _indices(list(occurrences(reading.claim)))
    names = sorted(
        {
            plain(reading.printer.name(v))
            for v in reading.claim.free
            if plain_name(v) and (v not in indices or not symbols)
        }
    )
    reason = f"it does not hold for all values, so it needs context on {', '.join(names)}"
    return replace(verdict, verdict="open", counterexample=None, reason=reason)


def _rescued(step: Step, conditions: Sequence[str]) -> Verdict | None:
    """With as few of the conditions as will do."""
    rescued, fewer = step.given(conditions), list(conditions)
    if rescued is not None and (fewer := step.fewest(conditions)) != conditions:
        return replace(step, haste=step.haste and Haste()).given(fewer) or rescued
    return rescued


def _symbols(reading: Reading) -> dict[str, Term]:
    """The unknown numbers of a step, by how they are written. A subscript is not among them."""
    found: dict[str, Term] = {}
    parts = list(occurrences(reading.claim))
    values = {
        operand
        for part, _ in parts
        if part.operator not in (None, Range)
        for operand in part.operands
    }
    for part, givens in parts:
        head = head_of(part)
        is_unknown = (
            isinstance(head, Var)
            and head in reading.claim.free
            and not head.name.startswith(("§", OPAQUE))
        )
        is_call = isinstance(head, Var) and any(
            a.sort != OUTCOME for a in part.operands[head.subscripts :]
        )
        is_used = part in values or any(isinstance(given, Var) for given in givens)
        if (
            is_unknown
            and is_used
            and part.sort == REAL
            and not is_call
            and part not in _indices(parts)
        ):
            text = reading.printer.general(part, givens)
            found |= (
                {}
                if any(plain_name(v) == plain_name(COORDINATE) for v in part.free)
                else {text: part}
            )
    return dict(sorted(found.items()))


def _indices(parts: Sequence[tuple[Term, object]]) -> set[Term]:
    used = {
        operand
        for part, _ in parts
        if part.operator not in (None, Range)
        for operand in part.operands
    }
    return {
        operand for part, _ in parts if part.operator in (None, Range) for operand in part.operands
    } - used


def _limits(reading: Reading) -> list[str]:
    ends = [
        end
        for part, _ in occurrences(reading.claim)
        if part.operator is Range
        for end in part.operands[:2]
    ]
    variables = {v for end in ends for v in end.free if v in reading.claim.free and v.sort == REAL}
    return sorted(reading.printer(v) for v in variables if not v.name.startswith(UNSTATED))


def _memberships(reading: Reading) -> list[str]:
    """ĥ, h* and h₀ lie in the class that a supremum over h runs over."""
    parts, printer = list(occurrences(reading.claim)), reading.printer
    passed = [
        (contract(a), givens)
        for part, givens in parts
        if part.operator is None
        for a in part.operands
    ]
    members = {
        printer.general(a, givens): head.name
        for a, givens in passed
        if (head := head_of(a)) in reading.claim.free and isinstance(head, Var)
    }
    found = []
    for part, _ in parts:
        if (
            part.operator in (SUP, INF)
            and isinstance(among := contract(part.operands[0]), Var)
            and plain_name(among)
        ):
            letter = letter_of(plain_name(bound_variable(part.operands[1], "")))
            found += [
                rf"{text} \in {printer(among)}"
                for text, name in members.items()
                if letter_of(name) == letter
            ]
    return sorted(set(found))


def _own(step: Step, nearby: Sequence[str]) -> list[str]:
    """The inequalities of the prose that speak of nothing but the step's symbols."""
    names = parsed(step.text).names
    return [
        text
        for text in nearby
        if parsed(text).names <= names and "=" not in text and len(text) < 60
    ]


def _rescues(
    reading: Reading, symbols: Mapping[str, Term], stated: Sequence[str], tries_all: bool
) -> Iterator[tuple[list[str], bool]]:
    """Conditions to try, each with whether it may be offered."""
    members, sides = _memberships(reading), _sides(reading.claim)
    if members or _limits(reading):
        yield members, True
    customary = [_CUSTOMARY.get(name, _POSITIVE) for name in symbols]
    others = (
        product(_USUAL, repeat=len(symbols))
        if tries_all
        else ([usual] * len(symbols) for usual in _USUAL)
    )
    for mixture in (
        dict.fromkeys(map(tuple, [[_POSITIVE] * len(symbols), customary, *others]))
        if symbols
        else ()
    ):
        usual = dict(zip(symbols.values(), mixture, strict=True))
        conditions = [form.format(name) for form, name in zip(mixture, symbols, strict=True)]
        large = [
            name for name in symbols if _LARGE.format(name) in conditions and name not in _COUNTS
        ]
        is_odd = any(name in _NEVER_LARGE or _SMALL in mixture for name in large)
        if not any(_SMALL.format(name) in conditions for name in _COUNTS):
            yield (
                [*members, *conditions],
                not is_odd and not _compares_through_one(usual, sides[0], sides[-1]),
            )
    if stated:
        yield [*members, *stated], True


def _compares_through_one(usual: Mapping[Term, str], left: Term, right: Term) -> bool:
    """R < 1 ≤ T would rescue R ≤ T, by assuming in effect what is claimed."""
    if left is right:
        return False
    parts = [{part for part, _ in occurrences(side)} for side in (left, right)]
    own = [{usual.get(part) for part in one - other} for one, other in (parts, parts[::-1])]
    return any(_LARGE in large and _SMALL in small for large, small in (own, own[::-1]))


def _fails_in_spite_of(step: Step, nearby: Sequence[str]) -> bool:
    """Whether it still fails under each relation that the prose states of its symbols, and under all at once."""
    try:
        return all(
            step.assuming(texts).fails
            for texts in ([*([text] for text in nearby), nearby] if nearby else [])
        )
    except Unread:
        return False
