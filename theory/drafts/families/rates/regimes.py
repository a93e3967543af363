"""Which symbols of a rate grow, which vary freely, and which are constant."""

from collections.abc import Sequence, Set

from theory.drafts.conventions import COUNTS, is_parameter, is_word
from theory.drafts.families.rates.claims import Limit, Rate
from theory.drafts.families.rates.notation import Written
from theory.drafts.reading.problem import obligations
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.formulas import conjuncts, oriented
from theory.logic.proof.matching import plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, LT, Term, Var
from theory.logic.terms.sorts import REAL

HORIZONS = frozenset("TnNmt")  # Where one stands in a rate, every reading has it grow.
_LARGE = COUNTS | HORIZONS
_SMALL = frozenset({r"\epsilon", r"\varepsilon", r"\delta"})


def rate_of(
    written: Written, stated: Sequence[Limit], constants: Set[str], hypotheses: Sequence[Term]
) -> Rate:
    """The reading under which a rate is proved. Unless told otherwise, every symbol may vary."""
    sides = [side for pair in written.comparisons for side in pair]
    facts = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
    symbols = _linked({v for side in sides for v in side.free} | {m.symbol for m in stated}, facts)
    fixed = {v for v in symbols if plain_name(v) in constants and v.sort == REAL}
    if stated:
        moving = _linked({limit.symbol for limit in stated}, facts, fixed)
        fixed |= {v for v in symbols - moving if _is_a_parameter(v, facts)}
        fixed -= _defined_by(symbols - fixed, facts) | {limit.symbol for limit in stated}
    else:
        fixed -= _defined_by(symbols - fixed, facts)
    varying = symbols - fixed
    shown = sorted(varying & {v for side in sides for v in side.free}, key=repr)
    defined = [o.formula for side in sides for o in obligations(side >= 0)]
    guards = [fact for fact in facts if fact.free & varying]
    return Rate(
        comparisons=tuple(written.comparisons),
        varying=tuple(sorted(varying, key=lambda v: (v.name, repr(v.sort), v.subscripts))),
        limits=tuple(_one_sided(stated, facts) or _usual_limits(shown, facts)),
        guards=tuple(dict.fromkeys([*guards, *_counts(sides), *defined])),
        is_little=written.is_little,
        hides_logarithms=written.hides_logarithms,
    )


def _linked(symbols: Set[Var], facts: Sequence[Term], apart: Set[Var] = frozenset()) -> set[Var]:
    found = set(symbols)
    for _ in facts:
        found |= {v for fact in facts if fact.free & found for v in fact.free - apart}
    return found


def _is_a_parameter(symbol: Var, facts: Sequence[Term]) -> bool:
    """Whether it is introduced by a range, and is unlikely to be the very quantity in question."""
    name = plain_name(symbol)
    is_plain = symbol.sort == REAL and is_parameter(name) and not is_word(name) and name != "R"
    return is_plain and "§" not in symbol.name and any(symbol in fact.free for fact in facts)


def definitions(facts: Sequence[Term]) -> dict[Var, Term]:
    equations = (fact.operands for fact in facts if fact.operator is EQ)
    return {a: b for a, b in equations if isinstance(a, Var) and a.sort == REAL and a not in b.free}


def _defined_by(varying: Set[Var], facts: Sequence[Term]) -> set[Var]:
    found = set(varying)
    for _ in facts:
        found |= {v for v, meaning in definitions(facts).items() if meaning.free & found}
    return found


def _bounds(symbol: Var, facts: Sequence[Term]) -> list[tuple[Term, Term]]:
    orders = (oriented(fact) for fact in facts if fact.free == {symbol})
    return [(o.operands[0], o.operands[1]) for o in orders if o.operator in (LE, LT)]


def _one_sided(limits: Sequence[Limit], facts: Sequence[Term]) -> list[Limit]:
    return [
        limit._replace(is_two_sided=False)
        if limit.symbol.name in _SMALL
        or any(rational(low) == 0 for low, _ in _bounds(limit.symbol, facts))
        else limit
        for limit in limits
    ]


def _usual_limits(symbols: Sequence[Var], facts: Sequence[Term]) -> list[Limit]:
    """Counts are large and tolerances small, unless an assumption holds them back."""
    found = []
    for symbol in (v for v in symbols if v.sort == REAL and v not in definitions(facts)):
        bounds = _bounds(symbol, facts)
        if symbol.name in _LARGE and all(high.free for _, high in bounds):
            found.append(Limit(symbol))
        elif symbol.name in _SMALL and not any(rational(low) for low, _ in bounds):
            found.append(Limit(symbol, is_to_zero=True))
    return found


def _counts(sides: Sequence[Term]) -> list[Term]:
    """That a symbol which ends a sum is a whole number."""
    parts = (found for side in sides for found in occurrences(side))
    ends = [(p.operands[1], givens) for p, givens in parts if p.operator is L.Range]
    return [L.integer(end) for end, givens in ends if isinstance(end, Var) and end not in givens]
