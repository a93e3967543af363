"""`prove`, `errata` and `latex`."""

import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import theory
from theory.cli.output import Json, say, say_json, say_wrapped
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.bounds.results.result import Result

# The options that `latex` and `derive` share.
StructureName = Annotated[
    str | None,
    typer.Option(metavar="NAME[:SIZES]", help="Specialise it, as to clusters or bipartite:40,25."),
]
SolveFor = Annotated[
    str | None,
    typer.Option(metavar="SYMBOL", help="Solve for epsilon, delta or the sample size n."),
]
Values = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="SYMBOL=NUMBER", help="Put in a number, as n=1000. Repeatable."),
]
Names = Annotated[
    list[str] | None,
    typer.Option(
        "--rename", metavar="SYMBOL=TEX", help=r"Use your own symbol, as 'delta=\eta'. Repeatable."
    ),
]
WithProof = Annotated[bool, typer.Option("--proof", help="Add the derivation.")]
Numbered = Annotated[
    bool,
    typer.Option("--numbered", help="Rely on the theorem and proof environments of your paper."),
]
Document = Annotated[bool, typer.Option("--document", help="A whole file, ready for pdflatex.")]
Columns = Annotated[
    int, typer.Option(metavar="1|2", help="Break lines for so many columns. 2 fits both.")
]


def prove(
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...", help="Results such as thm2 or thm7b. All, if none is named."
        ),
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Show each derivation, with one reason a line.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Re-prove results of the paper, and show their hypotheses and axioms.

    `fracbound latex --list` shows the ids.
    """
    from theory.bounds.results.catalogue import STATEMENTS

    results = [theory.theorem(id) for id in dict.fromkeys(ids or STATEMENTS)]
    proved = sum(result.verdict == "proved" for result in results)
    if as_json:
        say_json({"results": [result.as_dict(steps=steps) for result in results]})
    else:
        for result in results:
            _show(result, steps)
        say(f"{proved} of {len(results)} proved")
    if proved < len(results):
        raise typer.Exit(1)


def _show(result: "Result", steps: bool) -> None:
    say(f"{result.id}: {result.verdict}  ({result.title})")
    say(textwrap.indent(result.text(proof=steps and not result.failure), "  "))
    axioms = ", ".join(result.axioms) or "none"
    say_wrapped(result.failure or f"Axioms: {axioms}", "  ", "    ")
    say()


def errata(as_json: Json = False) -> None:
    """List the paper's errors, each with its correction and a recomputed example."""
    from theory.bounds.results import errata

    entries = errata.errata()
    if as_json:
        say_json({"errata": [asdict(entry) for entry in entries]})
        return
    for entry in entries:
        say_wrapped(entry.printed, f"{entry.id:4} printed    ")
        say_wrapped(entry.corrected, "     corrected  ")
        say_wrapped(entry.evidence, "     evidence   ")
        say()


def latex(
    id: Annotated[str | None, typer.Argument(metavar="ID", help="A result such as thm7b.")] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Show the results and the structures to choose from.")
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
    """Print a result as LaTeX, for your structure and in your notation.

    For example, how many patients with m visits each a held-out estimate needs:

    \b
    fracbound latex holdout-hoeffding --structure equal-clusters --solve-for n
    """
    if listing:
        _list_choices(as_json)
        return
    if id is None:
        raise InputError(
            "latex needs the id of a result, such as thm4b; `fracbound latex --list` shows them"
        )
    # A bad structure is refused before SymPy loads.
    described = None if structure is None else theory.structure(structure)
    from theory.bounds.results.catalogue import find
    from theory.bounds.results.request import Request
    from theory.bounds.results.result import Result

    settings = {"set": pairs("--set", values), "rename": pairs("--rename", names)}
    result = Result(find(id), Request(structure=described, solve_for=solve_for, **settings))
    text = result.latex(proof=proof, numbered=numbered, document=document, columns=columns)
    if as_json:
        say_json({"latex": text} | ({"assumed": result.assumed} if result.assumed else {}))
    else:
        say(text.rstrip("\n"))


def _list_choices(as_json: bool) -> None:
    from theory.bounds.results.catalogue import SUMMARIES
    from theory.bounds.structures.kinds import KINDS
    from theory.bounds.structures.wording import WORDING

    results = {statement.id: summary for statement, summary in SUMMARIES.items()}
    structures = {kind.usage: WORDING[kind].summary for kind in KINDS}
    if as_json:
        say_json(
            {
                "results": [{"id": id, "summary": summary} for id, summary in results.items()],
                "structures": [
                    {"structure": usage, "summary": summary}
                    for usage, summary in structures.items()
                ],
            }
        )
        return
    for heading, rows in (
        ("Results:", results),
        ("\nStructures (the name alone leaves the sizes as symbols):", structures),
    ):
        say(heading)
        for name, summary in rows.items():
            say_wrapped(summary, f"  {name:{max(map(len, rows))}}  ")


def pairs(flag: str, settings: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in settings or ():
        name, sign, value = setting.partition("=")
        if not sign or name.strip() in found:
            raise InputError(f"{flag} {setting!r:.60}: give each symbol once, as SYMBOL=VALUE")
        found[name.strip()] = value
    return found
