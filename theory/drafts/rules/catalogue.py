"""The rules, found by their files, and what silences them."""

import pkgutil
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from textwrap import dedent
from types import ModuleType

from theory.drafts.document.blocks import Document
from theory.drafts.findings import Finding, Slip
from theory.drafts.latex.spans import Notice, Span
from theory.drafts.rules import notation, steps
from theory.errors import InputError


@dataclass(frozen=True)
class Rule:
    """Its module's docstring says what it finds, then why that matters, then `Example:`."""

    module: ModuleType

    @property
    def id(self) -> str:
        return self.module.__name__.rpartition(".")[2].replace("_", "-")

    @property
    def severity(self) -> str:
        return str(self.module.SEVERITY)

    @property
    def needs_prover(self) -> bool:
        return self.module.__package__ == steps.__name__

    @property
    def summary(self) -> str:
        return (self.module.__doc__ or "").partition("\n")[0]

    @property
    def explanation(self) -> str:
        return (self.module.__doc__ or "").partition("\n")[2].partition("Example:")[0].strip()

    @property
    def example(self) -> str:
        return dedent((self.module.__doc__ or "").partition("Example:")[2]).strip("\n")

    def finding(self, slip: Slip) -> Finding:
        fixes = [fix for fix in slip.fixes if fix.span.source is slip.span.source]
        return Finding(
            slip.span, slip.message, slip.related, fixes, rule=self.id, severity=self.severity
        )


@cache
def rules() -> dict[str, Rule]:
    found = [
        Rule(import_module(f"{package.__name__}.{module.name}"))
        for package in (steps, notation)
        for module in pkgutil.iter_modules(package.__path__)
    ]
    return {rule.id: rule for rule in found}


def rule_named(name: str) -> Rule:
    if name not in rules():
        raise InputError(_no_such_rule(name))
    return rules()[name]


def _no_such_rule(name: str) -> str:
    nearest = "".join(f"; did you mean {id}?" for id in get_close_matches(name, rules(), 1))
    return f"there is no rule {name!r}{nearest or '; `fracbound rules` lists them'}"


def notation_findings(document: Document, ignored: Collection[str] = ()) -> list[Finding]:
    """Those of the rules that need no prover. One place gets one: the severest, or with a fix."""
    by_place: dict[Span, Finding] = {}
    for rule in sorted(rules().values(), key=lambda rule: rule.severity):
        if not rule.needs_prover and rule.id not in ignored:
            for slip in rule.module.check(document):
                first = by_place.setdefault(slip.span, rule.finding(slip))
                if slip.fixes and not first.fixes and first.severity == rule.severity:
                    by_place[slip.span] = rule.finding(slip)
    return Silencer(document, ignored).unsilenced(by_place.values())


class Silencer:
    """Obeys `--ignore RULE` and `% fracbound: ignore RULE`."""

    def __init__(self, document: Document, ignored: Collection[str] = ()) -> None:
        self.ignored = ignored
        self.places: dict[str, list[Span]] = {}
        self.notices: list[Notice] = []
        for math in document.maths:
            for comment in math.comments:
                if comment.kind == "fracbound":
                    for name in self._named(comment.text, comment.span):
                        self.places.setdefault(name, []).append(math.span)

    def _named(self, text: str, span: Span) -> Iterator[str]:
        order, *names = re.split(r"[\s,]+", text.strip())
        if order.lower() != "ignore" or not names:
            self.notices.append(Notice(span, "write `% fracbound: ignore RULE`"))
            return
        for name in names:
            if name in rules():
                yield name
            else:
                self.notices.append(Notice(span, _no_such_rule(name)))

    def unsilenced(self, findings: Iterable[Finding]) -> list[Finding]:
        return [
            finding
            for finding in findings
            if finding.rule not in self.ignored
            and not any(place.holds(finding.span) for place in self.places.get(finding.rule, ()))
        ]
