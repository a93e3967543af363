"""Findings as a compiler shows them, and steps with their verdicts."""

from collections.abc import Iterator

from theory.drafts.findings import ERROR, WARNING, Finding, Fix
from theory.drafts.latex.spans import Span
from theory.drafts.results import Checked
from theory.drafts.verdict import Verdict, example_lines
from theory.printing.plain import plain

_WIDEST = 96  # Authors often keep a whole paragraph on one line.


def finding_lines(finding: Finding) -> Iterator[str]:
    first, *more = finding.message.split("\n")
    yield f"{_place(finding.span)}: {finding.severity}: {first} [{finding.rule}]"
    yield from _marked(finding.span)
    yield from (f"    {line}" for line in more)
    for span, message in finding.related:
        yield f"    {_place(span)}: {message}"
    yield from fix_lines(finding)


def fix_lines(finding: Finding) -> Iterator[str]:
    return (f"    fix: {fix_title(fix)}" for fix in finding.fixes)


def step_lines(step: Verdict, has_place: bool = True) -> Iterator[str]:
    place = f"{step.file}:{step.line}: " if has_place and step.file else ""
    yield f"{place}{step.verdict}: {step.claim if step.verdict == 'unread' else plain(step.claim)}"
    if step.uses:
        yield "    by " + "; ".join(step.uses)
    for fact in step.facts:
        if fact["file"] and fact["claim"] not in step.conditions:
            yield f"    from line {fact['line']}: {plain(fact['claim'])}"
    yield from (f"    % given: {condition}" for condition in step.conditions)
    yield from (f"    {line}" for line in example_lines(step.counterexample))
    if step.reason:
        yield f"    {step.reason}"
    if step.opaque and "not modelled" not in step.reason:
        yield "    not modelled: " + "; ".join(map(plain, step.opaque))


def totals(checked: Checked) -> str:
    severities = [finding.severity for finding in checked.findings]
    findings = ", ".join(_counted(severities.count(name), name) for name in (ERROR, WARNING))
    if checked.is_quick:
        return f"{findings}; steps were not checked"
    verdicts = ", ".join(f"{count} {name}" for name, count in checked.summary.items() if count)
    inline = _counted(checked.inline_relations, "inline relation")
    steps = _counted(len(checked.steps), "step")
    old = f"; {_counted(len(checked.left_out), 'step')} unchanged" if checked.left_out else ""
    return f"{findings}; {steps}: {verdicts or 'none'}; {inline} not checked{old}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _place(span: Span) -> str:
    line, column = span.source.position(span.start)
    return str(span) if span.file is None else f"{span.file}:{line}:{column}"


def fix_title(fix: Fix) -> str:
    span, text = fix
    old = " ".join(span.text.split())
    if not old:
        return f"insert `{text}` at column {span.source.position(span.start)[1]}"
    return f"write `{text}` for `{old}`" if text else f"delete `{old}`"


def excerpt(span: Span) -> tuple[str, str, str]:
    """The line on which the span starts, cut to fit: before the span, in it, and after it."""
    number, column = span.source.position(span.start)
    line = span.source.line(number).replace("\t", " ")
    left = max(0, min(column - 1 - _WIDEST // 4, len(line) - _WIDEST))
    shown = line[left : left + _WIDEST]
    if left:
        shown = "…" + shown[1:]
    if left + _WIDEST < len(line):
        shown = shown[:-1] + "…"
    start = column - 1 - left
    end = start + span.end - span.start
    return shown[:start], shown[start:end], shown[end:]


def _marked(span: Span) -> Iterator[str]:
    """The excerpt, and under it carets."""
    before, marked, after = excerpt(span)
    yield f"{span.line:5} | {before}{marked}{after}"
    yield f"{'':5} | {' ' * len(before)}{'^' * max(1, len(marked))}"
