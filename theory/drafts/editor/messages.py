"""Findings and steps in the terms of the Language Server Protocol."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lsprotocol import types

from theory.drafts.context.claims import Claim
from theory.drafts.document.mathematics import Math
from theory.drafts.editor.session import View
from theory.drafts.findings import ERROR, Finding, Fix
from theory.drafts.latex.spans import Notice, Source, Span
from theory.drafts.report.terminal import fix_title, step_lines
from theory.drafts.verdict import Verdict
from theory.printing.inert import inert

NAME = "fracbound"
_START = types.Range(types.Position(0, 0), types.Position(0, 0))


def failure(message: str) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Warning
    return types.Diagnostic(_START, inert(message), severity=severity, source=NAME)


@dataclass(frozen=True)
class Translator:
    encoding: str  # In whose units the client counts columns.
    uri_of: Callable[[str], str]

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        before = source.text[offset - column + 1 : offset]
        codec, size = {"utf-8": ("utf-8", 1), "utf-32": ("utf-32-le", 4)}.get(
            self.encoding, ("utf-16-le", 2)
        )
        return types.Position(line - 1, len(before.encode(codec, "surrogatepass")) // size)

    def range(self, span: Span) -> types.Range:
        source, start, end = span
        return types.Range(self.position(source, start), self.position(source, end))

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri_of(span.file), self.range(span)), inert(message)
            )
            for span, message in finding.related
            if span.file
        ]
        levels = types.DiagnosticSeverity
        return types.Diagnostic(
            self.range(finding.span),
            inert(finding.message),
            severity=levels.Error if finding.severity == ERROR else levels.Warning,
            code=finding.rule,
            source=NAME,
            related_information=related,
        )

    def notice(self, notice: Notice) -> types.Diagnostic:
        severity = types.DiagnosticSeverity.Information
        message = inert(notice.message)
        return types.Diagnostic(self.range(notice.span), message, severity=severity, source=NAME)

    def actions(self, view: View, source: Source, asked: types.Range) -> Iterator[types.CodeAction]:
        """Those for the lines that are asked about."""

        def is_asked(span: Span) -> bool:
            own = self.range(span)
            is_near = own.start.line <= asked.end.line and asked.start.line <= own.end.line
            return span.file == source.file and is_near

        maths = [math for document in view.checked.documents for math in document.maths]
        for finding in (finding for finding in view.findings if is_asked(finding.span)):
            about = [self.diagnostic(finding)]
            for number, fix in enumerate(finding.fixes):
                title = fix_title(fix)
                yield self._action(title[0].upper() + title[1:], fix, about, not number)
            for math in (math for math in maths if math.span.holds(finding.span)):
                comment = _comment(math, f"fracbound: ignore {finding.rule}")
                yield self._action(f"Ignore {finding.rule} in this formula", comment, about)
                break
        for step, claim in zip(view.checked.steps, view.checked.claims, strict=True):
            if step.conditions and not step.inline and is_asked(claim.formula.span):
                given = "given: " + " ".join("; ".join(step.conditions).split())
                yield self._action(f"Add % {given}", _comment(claim.math, given), None)

    def _action(
        self, title: str, fix: Fix, about: list[types.Diagnostic] | None, is_first: bool = False
    ) -> types.CodeAction:
        changes = {
            self.uri_of(fix.span.file or ""): [types.TextEdit(self.range(fix.span), fix.text)]
        }
        return types.CodeAction(
            inert(title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=about,
            is_preferred=is_first,
            edit=types.WorkspaceEdit(changes=changes),
        )

    def hover(self, view: View, source: Source, at: types.Position) -> types.Hover | None:
        """Of the steps that hold the position, the one whose sign comes last before it."""
        steps: list[tuple[Verdict, Claim]] = []
        for step, claim in zip(view.checked.steps, view.checked.claims, strict=True):
            if claim.math.span.file == source.file:
                extent = self.range(claim.math.span)
                if extent.start <= at < extent.end:
                    steps.append((step, claim))
        if not steps:
            return None
        passed = [pair for pair in steps if self.range(pair[1].span).start <= at]
        on_line = [pair for pair in steps if pair[1].span.line - 1 == at.line]
        nearest = [pair for pair in passed if pair in on_line][-1:] or on_line or passed[-1:]
        step, _ = (nearest or steps)[0]
        text = inert("\n".join(step_lines(step, has_place=False)))
        # As a block of code, nothing of the draft is taken for Markdown.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        content = f"{fence}text\n{text}\n{fence}"
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, content))


def _comment(math: Math, text: str) -> Fix:
    """Puts a comment just before a formula, so that it is this one's and the PDF is the same."""
    source, start, _ = math.span
    _, column = source.position(start)
    before = source.text[start - column + 1 : start]
    ending = re.search(r"\r\n?|\n", source.text)
    indent = before[: len(before) - len(before.lstrip())]
    return Fix(Span(source, start, start), f"% {text}{ending[0] if ending else chr(10)}{indent}")
