"""The step of a potential argument: the logarithm of a sum is at most the sum less 1."""

from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.search.lifting import needs_a_bound, totals_in
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms.core import Term
from theory.logic.terms.language import ln


def by_linearising_ln(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Prove the goal with S − 1 for ln S, where S holds a sum or a mean."""
    for atom in atoms(goal):
        if atom.operator is not ln or not totals_in([atom]) or not needs_a_bound(goal, atom):
            continue
        line = atom.operands[0] - 1
        stronger = logic.with_hole(goal, atom)(line)
        # The samples bear it out, so it is worth more than a shallow search.
        found = scope.prove(stronger, max(depth, 1)) if scope.likely(stronger) else None
        if found and (below := scope.prove(atom <= line, 0)):
            return Premises(scope, goal).add([found, below]).about_each(*scope.search.signs).close()
    return None
