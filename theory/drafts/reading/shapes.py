"""Variables for notation that has no term of its own. The name of each says how it is written."""

from collections.abc import Sequence

from theory.drafts.formulas.unread import Unread
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import Range
from theory.logic.terms.sorts import OUTCOME, Sort, function, law_of
from theory.logic.terms.unstated import UNSTATED_DIMENSION

OMEGA, LAW = Var("§outcome", OUTCOME), Var("§law", law_of(OUTCOME))
# A vector is read as its coordinates, of which there is an unknown number.
COORDINATE, DIMENSION = Var("κ§coordinate"), Var(UNSTATED_DIMENSION)
ALL_COORDINATES = Range(1, DIMENSION)
OPAQUE, NON_NEGATIVE, SET, _SHAPE = "§opaque", "§norm", "§set", "§shape"


class Unmodelled(Unread):
    """Well-formed notation whose meaning has no term. What holds it can become opaque."""


def shaped(
    name: str, template: str, arguments: Sequence[Term], gives: Sort, subscripts: int = 0
) -> Term:
    """In the template #{k} is argument k, and @{k} a dotted list: a family and its two ends."""
    variable = Var(
        f"{name}{SET * gives.is_function}{_SHAPE}{template}",
        function(*(argument.sort for argument in arguments), gives),
        subscripts,
    )
    return variable(*arguments)


def template_of(variable: Var) -> str | None:
    _, found, template = variable.name.partition(_SHAPE)
    return template if found else None
