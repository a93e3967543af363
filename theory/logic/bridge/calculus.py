"""Questions for SymPy. Its answers are suggestions, which a proof must then confirm."""

import sympy

from theory.errors import InputError, ProofError
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.bridge.nodes import Node
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.terms.core import Term, Var, substitute


def stationary_point(objective: Term, variable: Var) -> Term:
    """The one value of the variable at which the derivative vanishes."""
    names = {
        atom: Var(f"constant{at}")
        for at, atom in enumerate(atoms(objective))
        if variable not in atom.free
    }

    def hide(term: Term) -> Term:
        return names[term] if term in names else head_of(term)(*map(hide, term.operands))

    unknown = to_sympy(variable)
    points = sympy.solve(
        sympy.diff(to_sympy(hide(objective)), unknown), unknown, simplify=False, check=False
    )
    if len(points) != 1:
        raise ProofError(f"{objective} has {len(points)} stationary points in {variable}")
    return substitute(from_sympy(points[0]), {name: atom for atom, name in names.items()})


def closed_form(total: Term) -> Term | None:
    """SymPy's value for a sum, in the case that it takes for the general one."""
    names = {variable: Var(f"v{at}") for at, variable in enumerate(sorted(total.free, key=repr))}
    expression = to_sympy(substitute(total, names))
    if not isinstance(expression, sympy.Sum) or expression.has(Node):
        return None
    try:
        value = expression.doit().replace(
            lambda node: isinstance(node, sympy.Piecewise), lambda node: node.args[-1].expr
        )
        found = None if value.has(sympy.Sum) else from_sympy(value)
    except (InputError, ValueError, TypeError, NotImplementedError):
        return None
    return (
        None
        if found is None
        else substitute(found, {name: variable for variable, name in names.items()})
    )
