"""`rules`."""

from textwrap import indent
from typing import Annotated

import typer

from theory.cli.output import Json, say, say_json, say_wrapped


def rules(
    name: Annotated[str | None, typer.Argument(metavar="[RULE]", help="Explain this one.")] = None,
    as_json: Json = False,
) -> None:
    """List what `check` looks for, or explain one rule."""
    from theory.drafts.rules import catalogue

    chosen = [catalogue.rule_named(name)] if name else list(catalogue.rules().values())
    if as_json:
        keys = ("id", "severity", "summary", "explanation", "example")
        say_json({"rules": [{key: getattr(rule, key) for key in keys} for rule in chosen]})
        return
    width = max(len(rule.id) for rule in chosen)
    for rule in chosen:
        say_wrapped(rule.summary, f"{rule.id:{width}}  {rule.severity:7}  ")
    if name:
        say(f"\n{chosen[0].explanation}\n\nFor example:\n{indent(chosen[0].example, '    ')}")
