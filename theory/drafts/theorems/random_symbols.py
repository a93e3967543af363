"""What is meant to be random in a probability bound, and under which law, where nothing says so."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce

from theory.drafts.conventions import ESTIMATES, LIKELIEST_COUNTS, SAMPLE, SELDOM_RANDOM, is_capital
from theory.drafts.reading.shapes import LAW, template_of
from theory.drafts.reading.steps import Reading
from theory.drafts.theorems.forms import W, sides_of
from theory.drafts.theorems.tails import UNION
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.occurrences import OVER_OUTCOMES, occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, Const, Lambda, Term, Var, substitute, subterms
from theory.logic.terms.sorts import BOOL, REAL
from theory.logic.terms.unstated import UNSTATED


def _names(terms: Iterable[Term]) -> set[str]:
    heads = (head_of(term) for term in terms)
    return {plain_name(head) for head in heads if isinstance(head, Var)} - {""}


def _is_of_a_sample(term: Term) -> bool:
    """h_S."""
    return isinstance(head := head_of(term), Var) and SAMPLE in _names(
        term.operands[: head.subscripts]
    )


def _likeliest(names: set[str]) -> set[str]:
    return {name for name in names if is_capital(name)} or names - SELDOM_RANDOM or names


def random_symbols(variants: Sequence[Reading], theorems: Collection[str]) -> list[str]:
    """The symbols to declare. The first variant takes all to be random that may be."""
    reading = variants[0]
    chances, bound, _ = sides_of(reading.claim)
    events = [
        part.operands[1](W) for part, _ in occurrences(chances) if part.operator is L.PROBABILITY
    ]
    event = reduce(Term.__or__, events)
    everything = [part for part in subterms(event) if not isinstance(part, Const)]
    random = _names(
        part for part in everything if any(operand.sort == W.sort for operand in part.operands)
    )
    sets = _names(
        part
        for part in everything
        if part.sort == BOOL and part.operands and part.operands[-1].sort != W.sort
    )
    sets |= _names(
        part.operands[0] for part in everything if part.operator in (L.SUP, L.INF, L.SUM)
    )
    sets |= {plain_name(variable) for variable in event.free if "§set" in variable.name}
    is_settled = len(variants) == 1 and not variants[0].constants
    if is_settled and W in event.free and set(theorems) == {UNION}:
        return []
    outside = _names(_outside_chances(bound))
    bound_names = _names(event.free - reading.claim.free)
    symbols = (
        _names(part for part in everything if part.sort == REAL or part.operands[-1:] == (W,))
        - sets
        - outside
        - bound_names
    )
    stated = [
        part
        for hypothesis in reading.hypotheses
        for part in subterms(hypothesis)
        if part.operator is EQ
    ]
    estimates = {name for name in symbols if name.startswith(ESTIMATES)} | _names(
        filter(_is_of_a_sample, everything)
    )
    if is_settled and W in event.free and not random <= estimates:
        return sorted(
            estimates - random - _names(side for equation in stated for side in equation.operands)
        )
    meanings = [
        p
        for e in stated
        if _names(e.operands) & symbols
        for p in subterms(e)
        if not isinstance(p, Const)
    ]
    meanings += [
        p for _, t in reading.assumed.definitions for p in subterms(t) if not isinstance(p, Const)
    ]
    symbols |= _names(meanings) - sets - outside
    lists = [
        operand
        for part in (*everything, *meanings)
        if part.operator in (L.SUM, None)
        for operand in part.operands
    ]
    inside = [
        part for operand in lists if isinstance(operand, Lambda) for part in subterms(operand)
    ]
    families = _names(
        p
        for p in inside
        if isinstance(h := head_of(p), Var) and any(s.loose for s in p.operands[: h.subscripts])
    )
    centred = [
        p
        for part in everything
        if part.operator is L.EXPECTATION
        for p in subterms(part.operands[1])
    ]
    called = _names(
        part for part in everything if any(operand.sort == REAL for operand in part.operands)
    )
    found = _likeliest(families & symbols) | estimates
    found = (
        found
        or _likeliest((_names(centred) & symbols) - called)
        or _likeliest(_names(centred) & symbols)
    )
    found = found or _likeliest(symbols & random or symbols)
    return [] if is_settled and found <= random else sorted(found)


def _outside_chances(term: Term) -> Iterable[Term]:
    yield term
    if term.operator is not L.PROBABILITY:
        inner = [term.body] if isinstance(term, Lambda) else term.operands
        for part in inner:
            yield from _outside_chances(part)


def with_one_law(reading: Reading) -> Reading:
    """The reading with one law for the sample, whether or not a subscript names it.

    In a bound on P over S ∼ D, a plain E, an E over S and the assumed independence are all about
    that law. So is an E over the sample S in a bound on a plain P.
    """
    laws = [
        part.operands[0]
        for part, _ in occurrences(sides_of(reading.claim)[0])
        if part.operator is L.PROBABILITY
    ]
    formulas = (reading.claim, *reading.hypotheses, *reading.assumed.structural)
    used = [
        part.operands[0]
        for f in formulas
        for part, _ in occurrences(f)
        if part.operator in OVER_OUTCOMES
    ]

    def scripts(law: Term) -> str:
        template = template_of(head) if isinstance(head := head_of(law), Var) else None
        is_fixed = all(
            operand.free <= reading.claim.free or operand.sort == W.sort for operand in law.operands
        )
        return (
            reading.printer.filled(template, law.operands)
            if template and is_fixed and r"\mid" not in template
            else ""
        )

    own = scripts(laws[-1])
    if set(laws) == {LAW}:
        own = next((text for text in map(scripts, used) if re.match(r"_\{S( \\sim|\}$)", text)), "")
    elif any(scripts(law) != own for law in laws):
        return reading
    if not own:
        return reading
    sample = own.partition(r" \sim")[0].removesuffix("}") + "}"
    same = [law for law in (*laws, *used) if scripts(law) in (own, sample)]
    values = {
        h: L.lambdas([Var("§_", a.sort) for a in law.operands], LAW)
        for law in same
        if isinstance(h := head_of(law), Var)
    }
    structural = [substitute(formula, values) for formula in reading.assumed.structural]
    return replace(
        reading,
        claim=substitute(reading.claim, values),
        hypotheses=[substitute(hypothesis, values) for hypothesis in reading.hypotheses],
        assumed=replace(reading.assumed, structural=structural),
    )


def unstated_count(reading: Reading) -> str | None:
    """An assumption that gives sums with no limits as many terms as the claim's count says."""
    claim = reading.claim
    sums = [
        part
        for part, _ in occurrences(claim)
        if part.operator is L.SUM and part.operands[0].operator is L.Range
    ]
    open_ended = [
        s
        for s in sums
        if isinstance(end := s.operands[0].operands[1], Var) and end.name == UNSTATED
    ]
    counts = [name for name in LIKELIEST_COUNTS if Var(name) in claim.free]
    if not open_ended or not counts:
        return None
    index = plain_name(bound_variable(open_ended[0].operands[1], ""))
    return rf"\sum_{{{index}}} 1 = {counts[0]}"
