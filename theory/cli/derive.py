"""`derive`."""

from typing import Annotated

import typer

import theory
from theory.cli.output import Json, say, say_json
from theory.cli.paper import (
    Columns,
    Document,
    Names,
    Numbered,
    SolveFor,
    StructureName,
    Values,
    WithProof,
    pairs,
)


def derive(
    class_: Annotated[
        str,
        typer.Option(
            "--class",
            metavar="CLASS",
            help="fixed, finite, vc, linear (or kernel), l1, rademacher or pac-bayes.",
        ),
    ] = "fixed",
    inequality: Annotated[
        str, typer.Option(metavar="NAME", help="hoeffding (or mcdiarmid), bernstein or kl.")
    ] = "hoeffding",
    range: Annotated[
        str, typer.Option(metavar="A,B", help="The range of the loss: numbers or letters.")
    ] = "0,1",
    two_sided: Annotated[
        bool, typer.Option("--two-sided", help="Bound the risk from below too.")
    ] = False,
    margin: Annotated[
        bool, typer.Option("--margin", help="Bound the error rate by the ramp loss at margin rho.")
    ] = False,
    structure: StructureName = None,
    solve_for: SolveFor = None,
    values: Values = None,
    names: Names = None,
    proof: WithProof = False,
    numbered: Numbered = False,
    document: Document = False,
    columns: Columns = 2,
    as_json: Json = False,
) -> None:
    """Derive the bound for your class, loss and structure, and print it as LaTeX.

    For example, for M models with a loss in [0, c], on sliding windows:

    \b
    fracbound derive --class finite --range 0,c --structure windows:T,w --proof
    """
    result = theory.derive(
        class_,
        inequality=inequality,
        range=range,
        two_sided=two_sided,
        margin=margin,
        structure=structure,
        solve_for=solve_for,
        set=pairs("--set", values),
        rename=pairs("--rename", names),
    )
    text = result.latex(proof=proof, numbered=numbered, document=document, columns=columns)
    if as_json:
        assumed = {"assumed": result.assumed} if result.assumed else {}
        say_json({"latex": text} | result.as_dict() | assumed)
    else:
        say(text.rstrip("\n"))
