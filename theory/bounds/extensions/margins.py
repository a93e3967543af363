"""Equation (8) and Theorem 7 for one radius, by the paper's arguments from Theorem 4c."""

from dataclasses import replace
from functools import partial

from theory.bounds.extensions.thm4c import thm4c
from theory.bounds.paper import eq8, thm7a, thm7b
from theory.bounds.paper.events import confidence_term
from theory.bounds.paper.pairs import n_minus, n_plus
from theory.bounds.paper.setting import delta, n
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Term, substitute
from theory.logic.terms.language import Min, ln, sqrt


def confidence(count: Term, odds: Term = 1 / delta) -> Term:
    return 2 * sqrt(ln(odds) / (2 * count))


def with_last_term(statement: Statement, term: Term) -> Term:
    risk, bound = statement.inequality.operands
    return risk <= bound.operands[0] + term


for_any_map = replace(
    eq8.eq8,
    inequality=with_last_term(eq8.eq8, confidence_term(thm4c)),
    argument=partial(eq8.margin_bound, uniform=thm4c, name="Theorem 4c"),
)
classification = replace(
    thm7a.thm7a,
    inequality=with_last_term(thm7a.thm7a, confidence(n)),
    argument=partial(thm7a.classification_bound, general=for_any_map),
)
_for_pairs = confidence(Min(n_plus, n_minus))
ranking = replace(
    thm7b.thm7b,
    inequality=with_last_term(thm7b.thm7b, substitute(_for_pairs, thm7b.observed)),
    argument=partial(thm7b.ranking_bound, general=for_any_map, last_term=_for_pairs),
)
