"""Questions for SymPy. Its answers are suggestions, which a proof must then confirm."""

import sympy

from theory.bridge.from_sympy import from_sympy
from theory.bridge.to_sympy import to_sympy
from theory.errors import ProofError
from theory.proof.formulas import atoms
from theory.proof.matching import head_of
from theory.terms.core import Term, Var, substitute


def stationary_point(objective: Term, variable: Var) -> Term:
    """The one value of the variable at which the derivative vanishes."""
    names = {atom: Var(f"constant{at}") for at, atom in enumerate(atoms(objective)) if variable not in atom.free}

    def hide(term: Term) -> Term:
        return names[term] if term in names else head_of(term)(*map(hide, term.operands))

    unknown = to_sympy(variable)
    points = sympy.solve(sympy.diff(to_sympy(hide(objective)), unknown), unknown, simplify=False, check=False)
    if len(points) != 1:
        raise ProofError(f"{objective} has {len(points)} stationary points in {variable}")
    return substitute(from_sympy(points[0]), {name: atom for atom, name in names.items()})
