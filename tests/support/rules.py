"""Runs the rules that need no prover on a text."""

from pathlib import Path

from theory.drafts.document.loading import read_file
from theory.drafts.latex.sources import Sources
from theory.drafts.rules.catalogue import notation_findings


def document_of(text):
    path = Path("draft.tex")
    return read_file(path, sources=Sources({path.resolve(): text}))


def findings_in(text, rule=None):
    found = notation_findings(document_of(text))
    return [finding for finding in found if rule in (None, finding.rule)]


def with_fix(text, finding):
    span, replacement = finding.fixes[0]
    return text[: span.start] + replacement + text[span.end :]
